//! A file's lines as one run of tokens, read no further ahead than is needed.

use tabiya_files::TextLine;

use crate::Flaw;
use crate::token::{LONGEST_NESTED_COMMENT, Token};

/// The most text in one game, and so the furthest that the end of a comment is looked for.
pub const MOST_GAME_BYTES: usize = 16 << 20;
/// Reading stops after so much text in which no game ends, since a stream may never end either.
const MOST_FRUITLESS_BYTES: usize = 4 * MOST_GAME_BYTES;
/// So much of an overlong line is read, which is enough to tell what game it belongs to.
const GLIMPSE: usize = 200;

pub trait Lines: Iterator<Item = Result<TextLine, Flaw>> {}

impl<I: Iterator<Item = Result<TextLine, Flaw>>> Lines for I {}

pub struct Input<I> {
    /// `None` once reading has been given up.
    lines: Option<I>,
    /// Whole lines. Those bytes before `at` have been taken.
    text: String,
    at: usize,
    /// What is wrong after the last of them. Nothing more is read until it has been taken.
    flaw: Option<Flaw>,
    /// The line that the next token is on.
    pub line: usize,
    /// The line on which the last significant token ended.
    last_line: usize,
    /// The count of bytes taken, in all and when the last game ended.
    pub taken: usize,
    taken_at_progress: usize,
}

impl<I: Lines> Input<I> {
    pub fn new(lines: I) -> Self {
        let (lines, text) = (Some(lines), String::new());
        Self { lines, text, at: 0, flaw: None, line: 1, last_line: 0, taken: 0, taken_at_progress: 0 }
    }

    /// The line ends since the last significant token: 1 at the start of a line, and more after an empty one.
    pub fn gap(&self) -> usize {
        self.line - self.last_line
    }

    /// A game has ended.
    pub fn note_progress(&mut self) {
        self.taken_at_progress = self.taken;
    }

    /// The text that is at hand: at least the rest of the line of the last token that was peeked at.
    pub fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    /// The next token, and its length. There is none at the end, or at a flaw. Lines that start with `%` are
    /// private to some program, and are skipped.
    pub fn next_token(&mut self) -> Option<(Token, usize)> {
        let found = self.peek(0)?;
        if self.gap() == 0 || !self.rest().starts_with('%') {
            return Some(found);
        }
        self.take(self.rest().find('\n')?);
        self.peek(0)
    }

    /// The token that starts so many bytes ahead.
    pub fn peek(&mut self, ahead: usize) -> Option<(Token, usize)> {
        loop {
            match Token::first(&self.rest()[ahead..]) {
                None => _ = self.read_line()?,
                Some((Token::UnfinishedComment, length)) if self.read_to_brace().is_none() => {
                    return Some((Token::UnclosedComment, length));
                }
                Some((Token::UnfinishedComment, _)) => {}
                Some((token @ (Token::Comment | Token::UnclosedComment), length))
                    if (token == Token::UnclosedComment || self.rest()[ahead..][1..length].contains('{'))
                        && self.read_ahead(ahead + LONGEST_NESTED_COMMENT) => {}
                found => return found,
            }
        }
    }

    pub fn take(&mut self, length: usize) -> &str {
        let text = &self.text[self.at..self.at + length];
        self.line += match length {
            ..16 => text.bytes().filter(|&byte| byte == b'\n').count(),
            _ => memchr::memchr_iter(b'\n', text.as_bytes()).count(),
        };
        (self.at, self.taken) = (self.at + length, self.taken + length);
        text
    }

    pub fn take_significant(&mut self, length: usize) -> &str {
        self.take(length);
        self.last_line = self.line;
        &self.text[self.at - length..self.at]
    }

    /// Why there is no next token, unless the input has ended.
    pub fn take_flaw(&mut self) -> Option<Flaw> {
        self.flaw.take()
    }

    /// Has so many bytes at hand, if there are. Says whether it read any.
    fn read_ahead(&mut self, bytes: usize) -> bool {
        let before = self.rest().len();
        while self.rest().len() < bytes && self.read_line().is_some() {}
        self.rest().len() > before
    }

    fn read_to_brace(&mut self) -> Option<()> {
        while !self.read_line()?.contains(['{', '}']) {}
        Some(())
    }

    pub fn read_line(&mut self) -> Option<&str> {
        if self.flaw.is_some() || self.rest().len() > MOST_GAME_BYTES {
            return None;
        }
        if self.taken - self.taken_at_progress > MOST_FRUITLESS_BYTES && self.lines.take().is_some() {
            self.flaw = Some(Flaw::new(self.line, "no game ends within 64 MiB, so nothing further is read"));
        }
        let mut line = self.lines.as_mut()?.next()?.map_err(|flaw| self.flaw = Some(flaw)).ok()?;
        if line.too_long {
            line.text = line.text.chars().take(GLIMPSE).take_while(|&c| c != '{').collect();
            self.flaw = Some(Flaw::long_line(line.number));
        }
        if 2 * self.at > self.text.len() {
            self.text.drain(..std::mem::take(&mut self.at));
        }
        let start = self.text.len();
        self.text.extend([&line.text, "\n"]);
        Some(&self.text[start..])
    }
}
