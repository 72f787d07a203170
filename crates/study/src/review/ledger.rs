//! The searches that a review has finished, kept on disk so that it can be resumed without repeating them.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};
use tabiya_core::game::{History, Rules};
use tabiya_files::{FileError, Fingerprint, InFile, Journal};

use super::Evaluation;

/// The settings follow it, on the same line.
const HEADER: &str = "tabiya review progress 2";
/// Has no settings to check.
const VERSION_1: &str = "tabiya review progress 1";

/// A line of JSON for each game, in the order of the games.
pub struct Ledger(Journal);

/// What earlier runs found, read a game at a time.
pub struct Earlier(Box<dyn Iterator<Item = Value> + Send>);

pub(super) fn checksum<R: Rules>(history: &History<R>) -> u32 {
    crc32fast::hash(format!("{} {}", history.start().fen(), history.move_texts().join(" ")).as_bytes())
}

impl Ledger {
    /// Creates the file, or goes on after its last whole line.
    pub fn open(path: &Path, settings: &Fingerprint) -> Result<(Self, Earlier), FileError> {
        let check = |header: &str| match header.strip_prefix(HEADER) {
            Some(saved) => settings.check(saved),
            None if header == VERSION_1 => Ok(()),
            None => Err("it is not the progress of a review, in a version that this tabiya reads".into()),
        };
        let mut games = 0;
        let journal = Journal::open_lines(path, &format!("{HEADER} {settings}"), check, |_| {
            games += 1;
            true
        })?;
        let lines = BufReader::new(File::open(path).in_file(path)?).lines().skip(1).take(games);
        let earlier = lines.map_while(|line| serde_json::from_str(&line.ok()?).ok());
        Ok((Self(journal), Earlier(Box::new(earlier))))
    }

    pub fn append<R: Rules>(
        &mut self,
        history: &History<R>,
        evaluations: &[Evaluation],
    ) -> Result<(), FileError> {
        let entry = json!([checksum(history), evaluations]);
        self.0.append(format!("{entry}\n"))
    }

    /// The review is complete.
    pub fn remove(self) -> Result<(), FileError> {
        self.0.remove()
    }
}

impl Earlier {
    pub fn nothing() -> Self {
        Self(Box::new(std::iter::empty()))
    }

    /// The evaluations on the next game, if it was finished before and has not changed since.
    pub fn next<R: Rules>(&mut self, history: &History<R>) -> Option<Vec<Evaluation>> {
        let entry = self.0.next().filter(|entry| entry[0] == checksum(history))?;
        let evaluations = Vec::<Evaluation>::deserialize(&entry[1]).ok()?;
        (evaluations.len() == history.plies() + 1).then_some(evaluations)
    }
}
