//! Errors that name their file, lines of text, and writing that loses nothing.
//!
//! A file is either replaced in one step, by a [`Draft`], or grows by whole records, as a [`Journal`]. One that
//! holds unfinished work also holds the [`Fingerprint`] of that work's settings.

mod fingerprint;
mod journal;
mod lines;

use std::fmt::{self, Display};
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

pub use fingerprint::Fingerprint;
pub use journal::Journal;
pub use lines::{Lines, MAX_LINE, TextLine};
use tabiya_core::text::quote;

/// What is wrong with a file, and where.
#[derive(Debug)]
pub struct FileError {
    path: String,
    line: Option<usize>,
    cause: String,
}

/// A stream has no name.
impl Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = (!self.path.is_empty()).then(|| quote(&self.path));
        let place: Vec<_> = name.into_iter().chain(self.line.map(|line| format!("line {line}"))).collect();
        write!(f, "{}{}{}", place.join(", "), if place.is_empty() { "" } else { ": " }, self.cause)
    }
}

impl std::error::Error for FileError {}

impl FileError {
    pub fn new(path: &Path, cause: impl Display) -> Self {
        Self { path: path.display().to_string(), line: None, cause: cause.to_string() }
    }

    pub fn at_line(path: &Path, line: usize, cause: impl Display) -> Self {
        Self { line: Some(line), ..Self::new(path, cause) }
    }
}

/// Attaches a file's name to any error.
pub trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T, FileError>;
}

impl<T, E: Display> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T, FileError> {
        self.map_err(|cause| FileError::new(path, cause))
    }
}

/// A file's next contents. They replace the old in one step, so a crash leaves either those or these.
pub struct Draft {
    file: File,
    path: PathBuf,
}

impl Draft {
    /// Where the draft of `path` lies until it is finished. Browsers give their downloads `.part`, so a plainer
    /// name could be that of somebody's file.
    pub fn path_for(path: &Path) -> PathBuf {
        path.with_added_extension("tabiya-draft")
    }

    pub fn create(path: &Path) -> Result<Self, FileError> {
        if path.exists() && !path.is_file() {
            return Err(FileError::new(path, "it is not an ordinary file"));
        }
        let file = open_exclusively(&Self::path_for(path))?;
        file.set_len(0).in_file(path)?;
        // What was private stays so.
        if let Ok(old) = path.metadata() {
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(old.permissions());
        }
        Ok(Self { file, path: path.into() })
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), FileError> {
        self.file.write_all(bytes.as_ref()).in_file(&self.path)
    }

    pub fn finish(self) -> Result<(), FileError> {
        let Self { file, path } = self;
        file.sync_all().in_file(&path)?;
        drop(file);
        std::fs::rename(Self::path_for(&path), &path).in_file(&path)
    }

    /// Leaves the old contents as they are.
    pub fn discard(self) -> Result<(), FileError> {
        drop(self.file);
        std::fs::remove_file(Self::path_for(&self.path)).in_file(&self.path)
    }
}

/// Refuses to write to a file that is also read, or written twice, under whatever name.
pub fn keep_apart(input: Option<&Path>, outputs: &[impl AsRef<Path>]) -> Result<(), FileError> {
    for (place, output) in outputs.iter().map(AsRef::as_ref).enumerate() {
        let is_same = |other: &Path| match [output, other].map(|path| path.is_file()) {
            [true, true] => same_file::is_same_file(output, other).unwrap_or(false),
            _ => std::path::absolute(output).ok() == std::path::absolute(other).ok(),
        };
        if input.is_some_and(is_same) {
            return Err(FileError::new(output, "it is the input, which is never overwritten"));
        }
        if outputs[..place].iter().any(|other| is_same(other.as_ref())) {
            return Err(FileError::new(output, "it is named for two outputs"));
        }
    }
    Ok(())
}

/// Refuses a file that exists and has contents, unless `is_ours` takes it for an earlier output of the same kind.
pub fn spare_others(path: &Path, is_ours: impl FnOnce(File) -> bool) -> Result<(), FileError> {
    let has_contents = path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0);
    if has_contents && !is_ours(File::open(path).in_file(path)?) {
        return Err(FileError::new(
            path,
            "it is not an earlier output of this command: name another file, or add --force",
        ));
    }
    Ok(())
}

/// Whether a file has these words near its start.
pub fn starts_with_mark(file: File, mark: &str) -> bool {
    let mut start = Vec::new();
    file.take(1000).read_to_end(&mut start).is_ok() && String::from_utf8_lossy(&start).contains(mark)
}

/// Refuses an input that is not there, before any work is done.
pub fn check_exists(path: &Path) -> Result<(), FileError> {
    if path == Path::new("-") { Ok(()) } else { path.metadata().map(drop).in_file(path) }
}

/// A file that the user named, where `-` is the standard input.
pub fn open_input(path: &Path) -> Result<Box<dyn Read + Send>, FileError> {
    Ok(if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(File::open(path).in_file(path)?)
    })
}

/// Replaces a file in one step.
pub fn replace(path: &Path, contents: &[u8]) -> Result<(), FileError> {
    let mut draft = Draft::create(path)?;
    draft.write(contents)?;
    draft.finish()
}

/// Options that create a file which only its owner can read.
pub fn private() -> OpenOptions {
    #[allow(unused_mut)]
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Opens or creates a file that this process alone will extend. Others may read it meanwhile.
pub fn open_exclusively(path: &Path) -> Result<File, FileError> {
    let mut options = File::options();
    // On Windows a lock would shut readers out too, so there the file is opened to share with them alone.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
    let file = options.read(true).write(true).create(true).truncate(false).open(path).in_file(path)?;
    // Some network file systems have no locks, which is no reason to refuse them.
    if cfg!(unix) && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
        return Err(FileError::new(path, "another process is writing to it"));
    }
    Ok(file)
}
