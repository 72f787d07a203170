//! The file on disk, which any number of engines add to at once.
//!
//! Nobody waits for a lock. A record is appended in one write, and readers skip whatever is not a whole one.
//! A file that has outgrown its limit is replaced by its best part, under a new *generation*, by which the
//! others notice.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rand::RngExt;
use tabiya_files::{Draft, FileError, InFile, private};

use super::index::Index;
use super::record::Record;
use crate::host::unseeded;

const MAGIC: &[u8; 8] = b"TABIYAAN";
const VERSION: u32 = 2;
const HEADER_BYTES: u64 = 20;
const FOREIGN: &str = "it is not an analysis file of tabiya's, and is left as it is";

/// One engine's view of the file.
pub struct AnalysisFile {
    path: PathBuf,
    limit: usize,
    index: Arc<Index>,
    /// The generation that the index is of, and how far into the file it reaches.
    read: (u64, u64),
}

impl AnalysisFile {
    /// Starts a file that is new or empty, and refuses one that is not ours.
    pub fn open(path: &Path, limit: usize) -> Result<Self, FileError> {
        // A link is followed now, so that replacing the file does not replace the link.
        let path = Handle::open(path).and_then(|_| path.canonicalize()).in_file(path)?;
        let mut file = Self { path, limit, index: Arc::default(), read: (0, HEADER_BYTES) };
        file.keep_in_bounds()?;
        file.index()?;
        Ok(file)
    }

    /// All that any engine has saved until now.
    pub fn index(&mut self) -> Result<Arc<Index>, FileError> {
        Handle::open(&self.path).and_then(|mut handle| self.catch_up(&mut handle)).in_file(&self.path)?;
        Ok(self.index.clone())
    }

    pub fn append(&self, records: &[Record]) -> Result<(), FileError> {
        let mut bytes = Vec::new();
        records.iter().for_each(|record| record.write(&mut bytes));
        self.append_bytes(&bytes).in_file(&self.path)
    }

    /// Cuts a file that has passed its limit down to three quarters of it.
    pub fn keep_in_bounds(&mut self) -> Result<(), FileError> {
        let mut old = Handle::open(&self.path).in_file(&self.path)?;
        if old.file.metadata().in_file(&self.path)?.len() <= self.limit as u64 {
            return Ok(());
        }
        // Only one engine replaces the file. A lock on the file itself would shut the others out, on Windows.
        let path = self.path.with_added_extension("tabiya-lock");
        let turn = File::options().read(true).append(true).create(true).open(&path).in_file(&path)?;
        if matches!(turn.try_lock(), Err(TryLockError::WouldBlock))
            || !self.is_current(&old).in_file(&self.path)?
        {
            return Ok(());
        }
        let mut draft = Draft::create(&self.path)?;
        self.catch_up(&mut old).in_file(&self.path)?;
        draft.write(new_header())?;
        draft.write(self.index.best_part(self.limit / 2, self.limit / 4))?;
        draft.finish()?;
        // What others added meanwhile went to the old file.
        old.read_from(self.read.1).and_then(|late| self.append_bytes(&late)).in_file(&self.path)
    }

    /// If the file was replaced during the write, the bytes may have missed the new one, and go there too.
    fn append_bytes(&self, bytes: &[u8]) -> io::Result<()> {
        loop {
            let mut handle = Handle::open(&self.path)?;
            handle.file.write_all(bytes)?;
            if self.is_current(&handle)? {
                return Ok(());
            }
        }
    }

    fn is_current(&self, handle: &Handle) -> io::Result<bool> {
        Ok(Handle::open(&self.path)?.generation == handle.generation)
    }

    fn catch_up(&mut self, handle: &mut Handle) -> io::Result<()> {
        if self.read.0 != handle.generation {
            (self.index, self.read) = (Arc::default(), (handle.generation, HEADER_BYTES));
        }
        let bytes = handle.read_from(self.read.1)?;
        self.read.1 += Record::read_all(&bytes, |record| Arc::make_mut(&mut self.index).add(record)) as u64;
        Ok(())
    }
}

/// The file as it is now. It is opened for each use, since it may be replaced or deleted in between.
struct Handle {
    file: File,
    generation: u64,
}

impl Handle {
    fn open(path: &Path) -> io::Result<Self> {
        if path.exists() && !path.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let mut file = private().read(true).append(true).create(true).open(path)?;
        // Should two engines start the file at once, the second header is skipped like any damage.
        if file.metadata()?.len() == 0 {
            file.write_all(&new_header())?;
            file.rewind()?;
        }
        let (mut magic, mut version, mut generation) = ([0; 8], [0; 4], [0; 8]);
        for field in [&mut magic[..], &mut version, &mut generation] {
            file.read_exact(field).map_err(|cause| match cause.kind() {
                io::ErrorKind::UnexpectedEof => io::Error::other(FOREIGN),
                _ => cause,
            })?;
        }
        match u32::from_le_bytes(version) {
            _ if magic != *MAGIC => Err(io::Error::other(FOREIGN)),
            1 => {
                // Its records stand as they are. Only the number changes, since an older tabiya would drop the new ones.
                File::options().write(true).open(path)?.write_all(&new_header()[..MAGIC.len() + 4])?;
                Ok(Self { file, generation: u64::from_le_bytes(generation) })
            }
            VERSION => Ok(Self { file, generation: u64::from_le_bytes(generation) }),
            other => Err(io::Error::other(format!("it is of version {other}, which needs a later tabiya"))),
        }
    }

    fn read_from(&mut self, start: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.file.seek(SeekFrom::Start(start))?;
        self.file.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

fn new_header() -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes(), &unseeded().random::<u64>().to_le_bytes()].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn depth(file: &mut AnalysisFile, key: u64) -> Option<u8> {
        file.index().unwrap().deepest(key, 100, 1, |_| true).map(|filed| filed.record.depth)
    }

    #[test]
    fn a_file_that_is_not_ours_is_refused_and_left_as_it_is() {
        let folder = tempfile::tempdir().unwrap();
        let (path, later) = (folder.path().join("notes"), [&MAGIC[..], &[3; 12]].concat());
        for (contents, cause) in [(&b"1. e4"[..], FOREIGN), (&[b'x'; 999], FOREIGN), (&later, "later tabiya")]
        {
            std::fs::write(&path, b"").unwrap();
            let mut open = AnalysisFile::open(&path, 100).unwrap();
            std::fs::write(&path, contents).unwrap();
            assert!(AnalysisFile::open(&path, 100).err().unwrap().to_string().contains(cause));
            assert!(open.append(&[Record::sample(1, 20, 0)]).is_err() && open.keep_in_bounds().is_err());
            assert_eq!(std::fs::read(&path).unwrap(), contents);
        }
        assert!(AnalysisFile::open(folder.path(), 100).is_err());
    }

    #[test]
    fn past_its_limit_it_keeps_the_deepest_lines_and_the_latest_trees() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("analysis");
        let mut file = AnalysisFile::open(&path, 4000).unwrap();
        for key in 0..200 {
            file.append(&[Record::sample(key, if key < 5 { 40 } else { 20 }, 10)]).unwrap();
            file.keep_in_bounds().unwrap();
            assert!(path.metadata().unwrap().len() <= 4000);
        }
        assert_eq!([0, 5, 199].map(|key| depth(&mut file, key)), [Some(40), None, Some(20)]);
        let index = file.index().unwrap();
        assert_eq!(
            [0, 199].map(|key| index.deepest(key, 100, 1, |_| true).unwrap().record.tree.len()),
            [0, 10]
        );
    }

    #[test]
    fn engines_that_write_and_compact_at_once_lose_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("analysis");
        let work = |keys: std::ops::Range<u64>| {
            let mut file = AnalysisFile::open(path, 40_000).unwrap();
            for key in keys {
                file.append(&[Record::sample(key, 20, 100)]).unwrap();
                file.keep_in_bounds().unwrap();
            }
        };
        std::thread::scope(|scope| [0..100, 100..200].map(|keys| scope.spawn(move || work(keys))).len());
        let mut file = AnalysisFile::open(path, 40_000).unwrap();
        assert!((0..200).all(|key| depth(&mut file, key) == Some(20)));
    }
}
