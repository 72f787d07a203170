//! A played game, and the files that hold games and positions: PGN and EPD.

mod annotation;
pub mod epd;
mod pgn_reader;
mod pgn_writer;

pub use annotation::{Annotation, BOOK};
pub use pgn_reader::{RawGame, pgn_games, read_moves};

use std::io;
use std::path::Path;

use crate::files::FileError;
use crate::game::{History, Outcome, Rules};
use crate::text::TextLine;

/// A game with what was said about it.
#[derive(Clone, Debug)]
pub struct Record<R: Rules> {
    pub tags: Tags,
    pub history: History<R>,
    /// What stands before the first move.
    pub preface: Vec<Note>,
    /// For each move, what stands after it.
    pub notes: Vec<Vec<Note>>,
    pub outcome: Option<Outcome>,
}

impl<R: Rules> Record<R> {
    /// With no tags, notes or result.
    pub fn bare(history: History<R>) -> Self {
        Self {
            tags: Tags::default(),
            preface: Vec::new(),
            notes: vec![Vec::new(); history.plies()],
            history,
            outcome: None,
        }
    }
}

/// Anything in a game's text but the moves of its main line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// A numeric annotation glyph: 1 is `!`, and 2 is `?`.
    Glyph(u8),
    Comment(String),
    /// A variation starts, or ends.
    Open,
    Close,
    /// A word of a variation, or a mark such as `+=`, as it was written.
    Word(String),
}

impl Note {
    /// The comments on a move itself, before any variation.
    pub fn comments(notes: &[Self]) -> impl Iterator<Item = &str> {
        let own = notes.iter().take_while(|note| **note != Self::Open);
        own.filter_map(|note| if let Self::Comment(text) = note { Some(text.as_str()) } else { None })
    }
}

/// A game's tags, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags(Vec<(String, String)>);

impl Tags {
    /// The name may be in any case.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    pub fn add(&mut self, name: &str, value: impl ToString) {
        self.0.push((name.into(), value.to_string()));
    }
}

/// What is wrong with one line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    pub line: usize,
    pub cause: String,
}

impl Flaw {
    fn new(line: usize, cause: impl ToString) -> Self {
        Self { line, cause: cause.to_string() }
    }

    pub fn in_file(self, path: &Path) -> FileError {
        FileError::at_line(path, self.line, self.cause)
    }
}

/// The lines of a file that can be read. After one that cannot, there is no telling where the next begins.
fn usable(lines: impl Iterator<Item = io::Result<TextLine>>) -> impl Iterator<Item = Result<TextLine, Flaw>> {
    lines.zip(1..).scan(false, |broken, (line, number)| {
        let line = match line {
            _ if *broken => return None,
            Ok(line) if line.too_long => Err(Flaw::new(number, "the line is too long: the limit is 1 MiB")),
            line => line.map_err(|cause| Flaw::new(number, cause)),
        };
        *broken = line.is_err();
        Some(line)
    })
}
