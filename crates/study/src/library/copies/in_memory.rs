//! Copies of a library where there are no files to spare, as in a browser.

use std::io::{Read, Write};
use std::path::Path;

use rusqlite::{Connection, MAIN_DB};

use super::{Error, Library, Result, file};

fn in_memory(bytes: &[u8]) -> Result<Connection> {
    let mut copy = Connection::open_in_memory()?;
    copy.deserialize_read_exact(MAIN_DB, bytes, bytes.len(), false)?;
    Ok(copy)
}

impl Library {
    pub fn write_backup(&self, output: &mut dyn Write) -> Result<()> {
        let mut copy = in_memory(&file::connect(self.path())?.serialize(MAIN_DB)?)?;
        copy.execute_batch("PRAGMA secure_delete = ON; DELETE FROM secret")?;
        output.write_all(&copy.serialize(MAIN_DB)?).map_err(Error::Output)
    }

    pub(super) fn open_backup(&self, mut source: impl Read, _log: Option<&Path>) -> Result<(Connection, ())> {
        let mut bytes = Vec::new();
        source.read_to_end(&mut bytes).map_err(Error::Output)?;
        // A copy of a library in use says here that it has a write-ahead log, which SQLite cannot keep in memory.
        bytes.get_mut(18..20).ok_or(Error::Refused("it is empty".into()))?.fill(1);
        let mut copy = in_memory(&bytes)?;
        file::adopt(&mut copy, false).map_err(|cause| Error::Refused(cause.to_string()))?;
        Ok((copy, ()))
    }
}
