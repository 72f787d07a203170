//! A file that grows by whole records, so that a job that is cut off can go on.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::{FileError, InFile, open_exclusively};

/// No line that tabiya writes in a journal is longer.
const LONGEST_LINE: u64 = 64 << 20;

/// This process alone adds to it. What a record looks like is its user's affair.
pub struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Starts a file that is new or empty with `header`. Any other is given to `scan`, which checks that it is
    /// this job's, and returns the length of its whole records. Only then is what follows them cut off.
    pub fn open(
        path: &Path,
        header: &[u8],
        scan: impl FnOnce(&File) -> Result<u64, FileError>,
    ) -> Result<Self, FileError> {
        let mut journal = Self { file: open_exclusively(path)?, path: path.into() };
        if journal.file.metadata().in_file(path)?.len() == 0 {
            journal.append(header)?;
        } else {
            let whole = scan(&journal.file)?;
            journal.file.set_len(whole).and_then(|()| journal.file.seek(SeekFrom::End(0))).in_file(path)?;
        }
        Ok(journal)
    }

    /// The same, where the header and each record are a line. The first record that `keep` refuses is cut off,
    /// with those after it.
    pub fn open_lines(
        path: &Path,
        header: &str,
        check_header: impl FnOnce(&str) -> Result<(), String>,
        mut keep: impl FnMut(&str) -> bool,
    ) -> Result<Self, FileError> {
        Self::open(path, format!("{header}\n").as_bytes(), |file| {
            let mut reader = BufReader::new(file);
            let first = whole_line(&mut reader).in_file(path)?.unwrap_or_default();
            check_header(first.trim_end()).in_file(path)?;
            let mut length = first.len() as u64;
            while let Some(line) = whole_line(&mut reader).in_file(path)?.filter(|line| keep(line)) {
                length += line.len() as u64;
            }
            Ok(length)
        })
    }

    /// Adds a record, in one write.
    pub fn append(&mut self, record: impl AsRef<[u8]>) -> Result<(), FileError> {
        self.file.write_all(record.as_ref()).in_file(&self.path)
    }

    /// The job is done.
    pub fn remove(self) -> Result<(), FileError> {
        drop(self.file);
        std::fs::remove_file(&self.path).in_file(&self.path)
    }
}

/// The next line with its ending, if it has one.
fn whole_line(reader: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    reader.take(LONGEST_LINE).read_until(b'\n', &mut line)?;
    Ok(String::from_utf8(line).ok().filter(|line| line.ends_with('\n')))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(path: &Path, header: &str) -> Result<Journal, FileError> {
        let check = |found: &str| if found == header { Ok(()) } else { Err("another job's".into()) };
        Journal::open_lines(path, header, check, |_| true)
    }

    #[test]
    fn a_torn_record_is_cut_off_but_never_in_another_jobs_file() {
        let file = tempfile::NamedTempFile::new().unwrap();
        open(file.path(), "mine").unwrap().append("one\ntw").unwrap();
        assert!(open(file.path(), "yours").is_err());
        assert_eq!(std::fs::read(file.path()).unwrap(), b"mine\none\ntw");
        open(file.path(), "mine").unwrap().append("two\n").unwrap();
        assert_eq!(std::fs::read(file.path()).unwrap(), b"mine\none\ntwo\n");
    }
}
