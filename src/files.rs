//! Errors that name their file, and writing that loses nothing.

use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::Path;

use crate::text::quote;

/// What is wrong with a file, and where.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", quote(path), line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct FileError {
    path: String,
    line: Option<usize>,
    cause: String,
}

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

/// Replaces a file so that a crash leaves either the old contents or the new.
pub fn replace(path: &Path, contents: &[u8]) -> Result<(), FileError> {
    let folder = std::path::absolute(path).in_file(path)?.with_file_name("");
    let create = |draft: &Path| File::create_new(draft);
    let mut draft = tempfile::Builder::new().make_in(folder, create).in_file(path)?;
    draft.write_all(contents).and_then(|()| draft.as_file().sync_all()).in_file(path)?;
    draft.persist(path).map(drop).in_file(path)
}

/// Opens or creates a file that this process alone will extend.
pub fn open_exclusively(path: &Path) -> Result<File, FileError> {
    let file =
        File::options().read(true).write(true).create(true).truncate(false).open(path).in_file(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(FileError::new(path, "another process is writing to it")),
        // Some network file systems have no locks, which is no reason to refuse them.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}
