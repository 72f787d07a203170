//! The searches that a review has finished, kept on disk so that it can be resumed without repeating them.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Opinion;
use crate::files::{FileError, InFile, open_exclusively};
use crate::game::{History, Rules};

const HEADER: &str = "tabiya review progress 1\n";

/// A line of JSON for each game, in the order of the games.
pub struct Ledger {
    file: File,
    path: PathBuf,
}

/// What earlier runs found, read a game at a time.
pub struct Earlier(Box<dyn Iterator<Item = Value> + Send>);

fn checksum<R: Rules>(history: &History<R>) -> u32 {
    crc32fast::hash(format!("{} {}", history.start().fen(), history.move_texts().join(" ")).as_bytes())
}

impl Ledger {
    /// Creates the file, or goes on after its last whole line.
    pub fn open(path: &Path) -> Result<(Self, Earlier), FileError> {
        let mut file = open_exclusively(path)?;
        if file.metadata().in_file(path)?.len() == 0 {
            file.write_all(HEADER.as_bytes()).and_then(|()| file.rewind()).in_file(path)?;
        }
        let (mut reader, mut line, mut whole) = (BufReader::new(&file), Vec::new(), 0);
        while reader.read_until(b'\n', &mut line).in_file(path)? > 0
            && line.ends_with(b"\n")
            && (whole > 0 || line == HEADER.as_bytes())
        {
            whole += std::mem::take(&mut line).len() as u64;
        }
        if whole == 0 {
            return Err(FileError::new(
                path,
                "it is not the progress of a review, in a version that this tabiya reads",
            ));
        }
        file.set_len(whole).and_then(|()| file.seek(SeekFrom::End(0))).in_file(path)?;
        let lines = BufReader::new(File::open(path).in_file(path)?.take(whole)).lines().skip(1);
        let earlier = lines.map_while(|line| serde_json::from_str(&line.ok()?).ok());
        Ok((Self { file, path: path.into() }, Earlier(Box::new(earlier))))
    }

    pub fn append<R: Rules>(&mut self, history: &History<R>, opinions: &[Opinion]) -> Result<(), FileError> {
        let entry = json!([checksum(history), opinions.iter().map(Opinion::to_json).collect::<Value>()]);
        self.file.write_all(format!("{entry}\n").as_bytes()).in_file(&self.path)
    }

    /// The review is complete.
    pub fn remove(self) -> Result<(), FileError> {
        drop(self.file);
        std::fs::remove_file(&self.path).in_file(&self.path)
    }
}

impl Earlier {
    pub fn nothing() -> Self {
        Self(Box::new(std::iter::empty()))
    }

    /// The opinions on the next game, if it was finished before and has not changed since.
    pub fn next<R: Rules>(&mut self, history: &History<R>) -> Option<Vec<Opinion>> {
        let entry = self.0.next().filter(|entry| entry[0] == checksum(history))?;
        let opinions: Vec<_> = entry[1].as_array()?.iter().map(Opinion::from_json).collect::<Option<_>>()?;
        (opinions.len() == history.plies() + 1).then_some(opinions)
    }
}
