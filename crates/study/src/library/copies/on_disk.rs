//! Copies of a library, made and opened in a folder beside it.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use tempfile::TempDir;

use super::{Error, Library, Result, file};

/// A file for its owner alone, in a folder that goes with it.
pub struct Backup {
    folder: TempDir,
}

impl Backup {
    fn beside(path: &Path) -> io::Result<Self> {
        let parent = std::path::absolute(path)?.with_file_name("");
        let backup = Self { folder: TempDir::with_prefix_in("tabiya-backup-", parent)? };
        tabiya_files::private().write(true).create_new(true).open(backup.path())?;
        Ok(backup)
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join("library")
    }

    /// Whether a file is one, and not a library that has been in use.
    pub fn is_one(mut file: File) -> bool {
        let mut header = [0; 72];
        // SQLite notes there whether the file has a write-ahead log, and then whose it is.
        file.read_exact(&mut header).is_ok()
            && header[18] == 1
            && header[68..] == file::APPLICATION_ID.to_be_bytes()
    }
}

impl Library {
    /// The whole library as it is at one moment, without its secret. It is made in the folder of `near`.
    pub fn backup(&self, near: &Path) -> Result<Backup> {
        let backup = Backup::beside(near).map_err(Error::Output)?;
        let name = backup.path().into_os_string().into_string();
        let name =
            name.map_err(|_| Error::Refused("the name of the backup's folder is not Unicode".into()))?;
        file::connect(self.path())?.execute("VACUUM INTO ?", [name])?;
        file::connect(&backup.path())?.execute_batch("PRAGMA secure_delete = ON; DELETE FROM secret")?;
        Ok(backup)
    }

    pub fn write_backup(&self, output: &mut dyn Write) -> Result<()> {
        let backup = self.backup(self.path())?;
        File::open(backup.path())
            .and_then(|mut file| io::copy(&mut file, output))
            .map(drop)
            .map_err(Error::Output)
    }

    /// The connection is to a copy, which lasts as long as what comes with it.
    pub(super) fn open_backup(
        &self,
        mut source: impl Read,
        log: Option<&Path>,
    ) -> Result<(Connection, Backup)> {
        let copy = Backup::beside(self.path()).map_err(Error::Output)?;
        let size = File::create(copy.path())
            .and_then(|mut file| io::copy(&mut source, &mut file))
            .map_err(Error::Output)?;
        if size == 0 {
            return Err(Error::Refused("it is empty".into()));
        }
        if let Some(log) = log {
            fs::copy(log, copy.path().with_file_name("library-wal")).map_err(Error::Output)?;
        }
        let (old, _) = file::open(&copy.path()).map_err(|cause| Error::Refused(cause.to_string()))?;

        Ok((old, copy))
    }
}
