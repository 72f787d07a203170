//! A game as a tree of moves, and the files that hold games and positions: PGN and EPD.

mod annotation;
mod command;
mod date;
pub mod epd;
mod input;
mod notes;
mod opening;
mod pgn;
mod point;
mod reading;
mod tag;
mod tags;
mod time_control;
mod token;
mod tree;
mod unpack;

use std::io;
use std::path::Path;

pub use annotation::{Annotation, BOOK};
pub use command::{Command, Shape};
pub use date::{could_be_one_moment, dotted_date, sortable_date};
pub use input::{Encoding, FileLines, each_file, each_file_in, file_lines, files_at};
pub use notes::{Note, Notes};
pub use opening::Opening;
pub use pgn::{PlainToken, RawGame, holds_positions, pgn_games, read_moves};
pub use point::Point;
use tabiya_core::game::{Outcome, Rules};
use tabiya_files::{FileError, TextLine};
pub use tags::Tags;
pub use time_control::{Speed, TimeControl, parse_seconds};
pub use tree::{NodeId, Tree, check_size};

/// A game with what was said about it.
#[derive(Clone, Debug)]
pub struct Record<R: Rules> {
    pub tags: Tags,
    pub tree: Tree<R>,
    pub outcome: Option<Outcome>,
    /// What was wrong with its text, short of spoiling the main line.
    pub warnings: Vec<Flaw>,
}

impl<R: Rules> Record<R> {
    /// With no tags or result.
    pub fn new(tree: Tree<R>) -> Self {
        Self { tags: Tags::default(), tree, outcome: None, warnings: Vec::new() }
    }

    /// The value of the `Result` tag. One that no play can give, such as `+/-` or `0-0`, stays as it was written.
    pub fn result(&self) -> String {
        let played = || self.outcome.map_or("*".into(), |outcome| outcome.to_string());
        self.tags.unplayed_result().map_or_else(played, String::from)
    }
}

/// What a tag is filled with when nothing is known.
pub const PLACEHOLDERS: &str = "?.:-* ";

/// Whether a tag's value says anything, which `?` and `????.??.??` do not.
pub fn is_known(value: &str) -> bool {
    value.contains(|c: char| !c.is_whitespace() && !PLACEHOLDERS.contains(c))
}

/// What is wrong with one line of a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Flaw {
    pub line: usize,
    pub cause: String,
}

impl Flaw {
    pub const GARBLED: &str = "some bytes are not UTF-8, and are read as '\u{fffd}'; \
        if the file has another encoding, name it with --encoding, such as windows-1252 or windows-1251";

    fn new(line: usize, cause: impl ToString) -> Self {
        Self { line, cause: cause.to_string() }
    }

    fn long_line(line: usize) -> Self {
        Self::new(line, "the line is too long: the limit is 1 MiB")
    }

    /// About text that has bytes which its encoding has no character for, if it has any.
    pub fn garbled(line: usize, text: &str) -> Option<Self> {
        Some(text)
            .filter(|text| !text.is_ascii())?
            .find(char::REPLACEMENT_CHARACTER)
            .map(|at| Self::new(line + text[..at].matches('\n').count(), Self::GARBLED))
    }

    pub fn in_file(self, path: &Path) -> FileError {
        FileError::at_line(path, self.line, self.cause)
    }
}

/// A file's lines, up to and with the first that cannot be read.
pub fn readable(
    mut lines: impl Iterator<Item = io::Result<TextLine>>,
) -> impl Iterator<Item = Result<TextLine, Flaw>> {
    let mut last = Some(0);
    std::iter::from_fn(move || {
        let number = last?;
        let line = lines.next()?.map_err(|cause| Flaw::new(number + 1, cause));
        last = line.as_ref().ok().map(|line| line.number);
        Some(line)
    })
}
