//! PGN, a game at a time. `docs/notation.md` says what is read.
//!
//! Reading takes two steps. With no rules at all, the `input` is cut into [`RawGame`]s: `split` skips the `prose`
//! up to each game, and `scanner` takes the game's text. Then `movetext` plays one out under its game's rules.
//! So a word that is not a move is an error with its line, and never silently dropped.

mod input;
mod movetext;
mod plain;
mod prose;
mod scanner;
mod split;
#[cfg(test)]
mod tests;
mod write;

use std::io;

pub use plain::{PlainToken, PlainTokens};
use tabiya_core::game::{Outcome, Rules, Variant};
use tabiya_core::text::plain_dashes;
use tabiya_files::TextLine;

use super::notes::without_braces;
use super::{Flaw, Record, Tags, epd, readable};
use crate::file_lines;

/// A game as it was written.
#[derive(Clone, Debug, Default)]
pub struct RawGame {
    /// Where it starts.
    pub line: usize,
    pub tags: Tags,
    /// Its moves and notes, without the result.
    movetext: String,
    /// Where they start.
    movetext_line: usize,
    outcome: Option<Outcome>,
}

impl RawGame {
    /// The variant that its tag names, if it has one.
    pub fn variant(&self) -> Result<Option<Variant>, Flaw> {
        self.tags.known("Variant").map(str::parse).transpose().map_err(|cause| Flaw::new(self.line, cause))
    }

    /// A warning if any of its text could not be decoded.
    pub fn garbled(&self) -> Option<Flaw> {
        let in_tags = Flaw::garbled(self.line, self.tags.text());
        in_tags.or_else(|| Flaw::garbled(self.movetext_line, &self.movetext))
    }

    /// The result after its moves, or else in its tag.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome.or_else(|| self.tags.get("Result").and_then(Outcome::parse))
    }

    /// Its moves and comments, as far as they are written plainly. Its result must agree with its tag.
    pub fn plain_tokens(&self) -> Option<PlainTokens<'_>> {
        let tagged = self.tags.get("Result").and_then(Outcome::parse);
        (tagged.is_none() || tagged == self.outcome()).then_some(PlainTokens(&self.movetext))
    }

    /// Roughly the bytes that it takes.
    pub fn weight(&self) -> usize {
        self.movetext.len() + self.tags.text().len()
    }

    /// Plays it out. It must be a game of `expected`, or of a variant that shares its rules; the tags may name
    /// or imply which.
    pub fn resolve_as_tagged<R: Rules>(self, expected: Variant) -> Result<Record<R>, Flaw> {
        let named = self.variant()?.unwrap_or(expected);
        if named.game() != expected.game() {
            return Err(Flaw::new(self.line, format!("this is a game of {named}, not of {expected}")));
        }
        let implied = self.fen().and_then(|fen| named.infer(|variant| R::parse(&fen, variant)).ok());
        let variant = implied.map_or(named, |parsed| parsed.position.variant());
        self.resolve(variant, usize::MAX)
    }

    /// Plays it out, for at most `plies` of its main line.
    pub fn resolve<R: Rules>(self, variant: Variant, plies: usize) -> Result<Record<R>, Flaw> {
        let set_up = self.fen().map(|fen| R::parse(&fen, variant)).transpose();
        let set_up = set_up.map_err(|cause| Flaw::new(self.line, cause))?.map(|parsed| parsed.position);
        // The moves from a set-up position may be numbered from anywhere.
        let is_renumbered = set_up.as_ref().is_some_and(|start| start.key() != R::start(variant).key());
        let start = set_up.unwrap_or_else(|| R::start(variant));
        let (tree, mut warnings) = movetext::play(&self, &start, is_renumbered, plies)?;
        let tagged = self.tags.get("Result").and_then(Outcome::parse);
        if let Some((written, tagged)) =
            self.outcome.zip(tagged).filter(|(written, tagged)| written != tagged)
        {
            let cause = format!("the moves end in {written}, which counts, but the Result tag says {tagged}");
            warnings.push(Flaw::new(self.line, cause));
        }
        let outcome = self.outcome();
        Ok(Record { tags: self.tags, tree, outcome, warnings })
    }

    fn add_text(&mut self, line: usize, text: &str) {
        if self.movetext.is_empty() {
            self.movetext.reserve(512);
            self.movetext_line = line;
        }
        self.movetext.push_str(text);
    }

    fn add_comment(&mut self, line: usize, words: &str) {
        self.add_text(line, &format!("{{{}}}", without_braces(words)));
    }

    fn fen(&self) -> Option<String> {
        let fen = self.tags.known("FEN").map(plain_dashes)?;
        // Some programs give the counters as EPD does.
        let words: Vec<&str> = fen.split([' ', ';']).filter(|word| !word.is_empty()).collect();
        let operand = |opcode: &str| words.iter().skip_while(|&&word| word != opcode).nth(1).copied();
        let Some(end) = words.iter().position(|word| ["hmvc", "fmvn"].contains(word)) else {
            return Some(fen);
        };
        Some(format!(
            "{} {} {}",
            words[..end].join(" "),
            operand("hmvc").unwrap_or("0"),
            operand("fmvn").unwrap_or("1")
        ))
    }
}

/// The games of a file. One with a flaw is an error, and those after it are still read.
pub fn pgn_games(
    lines: impl Iterator<Item = io::Result<TextLine>>,
) -> impl Iterator<Item = Result<RawGame, Flaw>> {
    split::Splitter::new(readable(lines).fuse())
}

/// Plays moves that a person has typed or pasted, with or without their numbers.
pub fn read_moves<R: Rules>(start: &R, text: &str) -> Result<Record<R>, Flaw> {
    let game = format!("[FEN \"{}\"] {text}", start.fen());
    let mut games = pgn_games(file_lines(game.as_bytes()));
    let first = games.next().transpose()?.unwrap_or_default();
    match games.next().transpose()? {
        Some(second) => Err(Flaw::new(second.line, "a second game starts among the moves")),
        None => first.resolve(start.variant(), usize::MAX),
    }
}

/// Whether a file lists positions, as FEN or EPD, and not games. One position may also be where a game starts.
pub fn holds_positions(lines: impl Iterator<Item = TextLine>) -> bool {
    let kind = |line: TextLine| match epd::starts_with_board(&line.text) {
        true => Some(true),
        false => prose::starts_game(&line.text).then_some(false),
    };
    let mut kinds = lines.filter_map(kind);
    kinds.next() == Some(true) && kinds.next() != Some(false)
}
