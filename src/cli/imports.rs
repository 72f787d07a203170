//! Which games `datagen --from-pgn` has put into a data file, so that it never puts one in twice.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use tabiya_files::{FileError, Journal};

const HEADER: &str = "tabiya imports 1";

/// A game is known by its number in its PGN file, and a checksum of the positions that it gives.
type Key = (usize, u32);

/// A journal beside the data. A game is noted before it is added, with the count of positions that the data
/// will then hold, so a note that the data does not bear out is dropped, and no moment is a bad one to stop.
pub struct Imports {
    journal: Journal,
    known: HashSet<Key>,
}

fn path_beside(data: &Path) -> PathBuf {
    data.with_added_extension("imports")
}

impl Imports {
    /// `held` is how many positions the data holds.
    pub fn open(data: &Path, held: u64) -> Result<Self, FileError> {
        let check = |header: &str| match header {
            HEADER => Ok(()),
            _ => Err("it is not a list of imports, in a version that this tabiya reads".into()),
        };
        let mut known = HashSet::new();
        let journal = Journal::open_lines(&path_beside(data), HEADER, check, |line| {
            let note = serde_json::from_str::<(Key, u64)>(line).ok().filter(|&(_, end)| end <= held);
            note.map(|(key, _)| known.insert(key)).is_some()
        })?;
        Ok(Self { journal, known })
    }

    /// Before the data grows in another way, drops the notes that its new positions would seem to bear out.
    pub fn settle(data: &Path, held: u64) -> Result<(), FileError> {
        if path_beside(data).exists() { Self::open(data, held).map(drop) } else { Ok(()) }
    }

    /// Says whether a game is new, and if so notes that the data is about to hold `end` positions.
    pub fn admit(&mut self, number: usize, positions: &[u8], end: u64) -> Result<bool, FileError> {
        let key = (number, crc32fast::hash(positions));
        let is_new = self.known.insert(key);
        if is_new {
            self.journal.append(format!("{}\n", serde_json::json!([key, end])))?;
        }
        Ok(is_new)
    }
}
