//! What is said about one move.

use tabiya_core::text::one_line;

use super::Command;

/// One thing that is said about a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note<'a> {
    /// A numeric annotation glyph: 1 is `!`, and 2 is `?`.
    Glyph(u8),
    /// With any [commands](Command) in it.
    Comment(&'a str),
    /// A comment that stands before the move, at the start of a variation.
    Preamble(&'a str),
}

/// A move's notes, in order.
///
/// A game can have millions of moves, so they are packed into one string: a line each, led by its kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes(Box<str>);

impl Notes {
    /// A comment is kept as PGN can write it: on one line, with no braces. An empty one is dropped.
    pub fn add(&mut self, note: Note<'_>) {
        let writable = |text: &str| without_braces(&one_line(text));
        let (kind, text) = match note {
            Note::Glyph(number) => ("$", number.to_string()),
            Note::Comment(text) => (">", writable(text)),
            Note::Preamble(text) => ("<", writable(text)),
        };
        if !text.is_empty() {
            let mut packed = String::from(std::mem::take(&mut self.0));
            packed.reserve_exact(text.len() + 2);
            packed.extend([kind, &text, "\n"]);
            self.0 = packed.into();
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Note<'_>> {
        self.0.lines().filter_map(|line| match line.split_at(1) {
            ("$", number) => number.parse().ok().map(Note::Glyph),
            ("<", text) => Some(Note::Preamble(text)),
            (_, text) => Some(Note::Comment(text)),
        })
    }

    pub fn glyphs(&self) -> impl Iterator<Item = u8> {
        self.iter().filter_map(|note| if let Note::Glyph(number) = note { Some(number) } else { None })
    }

    pub fn comments(&self) -> impl Iterator<Item = &str> {
        self.iter().filter_map(|note| if let Note::Comment(text) = note { Some(text) } else { None })
    }

    /// What stands between each `[%` and its `]` in the comments.
    pub fn command_texts(&self) -> impl Iterator<Item = &str> {
        self.comments().flat_map(parts).map(|(_, command)| command).filter(|command| !command.is_empty())
    }

    /// Those that tabiya knows.
    pub fn commands(&self) -> impl Iterator<Item = Command> {
        self.command_texts().filter_map(Command::parse)
    }

    /// The comments without their commands, for a person to read.
    pub fn words(&self) -> String {
        one_line(&self.comments().flat_map(parts).map(|(words, _)| words).collect::<Vec<_>>().join(" "))
    }
}

/// PGN has no way to put a brace into a comment.
pub(super) fn without_braces(text: &str) -> String {
    text.replace('{', "(").replace('}', ")")
}

/// Each stretch of words in a comment, with the text of the command that follows it.
fn parts(comment: &str) -> impl Iterator<Item = (&str, &str)> {
    comment
        .split_inclusive(']')
        .map(|part| part.strip_suffix(']').and_then(|part| part.split_once("[%")).unwrap_or((part, "")))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tabiya_core::Score;

    use super::*;
    use crate::Shape;

    #[test]
    fn commands_are_told_from_words() {
        let mut notes = Notes::default();
        notes.add(Note::Comment("[%eval #-2,20] Too [sic]\nlate [%clk 1:02:03.5][%emt 0:00:01]"));
        notes.add(Note::Glyph(4));
        notes.add(Note::Comment("[%cal Ge2e4, Rd16d17] {see} [%csl Yc3] [%eval 0.17] [%clk soon]"));
        let shape = |colour, from: &str, to: &str| Shape { colour, from: from.into(), to: to.into() };
        let commands = [
            Command::Eval(Score::Mate(-2)),
            Command::Clock(Duration::from_millis(3_723_500)),
            Command::Shapes(vec![shape('G', "e2", "e4"), shape('R', "d16", "d17")]),
            Command::Shapes(vec![shape('Y', "c3", "c3")]),
            Command::Eval(Score::Centipawns(17)),
        ];
        assert_eq!(notes.commands().collect::<Vec<_>>(), commands);
        assert_eq!((notes.words().as_str(), notes.glyphs().next()), ("Too [sic] late (see)", Some(4)));
    }
}
