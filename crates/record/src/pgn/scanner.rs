//! Taking one game's text from the input, with no knowledge of any rules.
//!
//! A game ends at its result. Failing that, it ends where the next begins: at a tag after its moves, at a tag
//! that it already has, or at a second move 1.

use tabiya_core::game::Outcome;
use tabiya_core::text::{is_blank, plain_dashes};

use super::input::{Input, Lines, MOST_GAME_BYTES};
use super::plain::plain_run;
use super::{RawGame, prose};
use crate::Flaw;
use crate::tag::Tag;
use crate::token::{Token, move_number};

const MOST_TAGS: usize = 1000;
/// In bytes, with the line ends between them.
const LONGEST_PLAIN_TAGS: usize = 1 << 16;

pub struct Scanned {
    /// There is none if all that came was a number, such as a page's.
    pub game: Option<Result<RawGame, Flaw>>,
    /// The start of the next game, if some of the tags turned out to be that one's.
    pub next: Option<RawGame>,
    pub end: End,
}

/// What ended a game's text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Result,
    NextGame,
    Input,
}

/// Adds to `game` all that belongs to it, which is at least one token.
pub fn scan(input: &mut Input<impl Lines>, game: RawGame) -> Scanned {
    let mut scanner = Scanner {
        input,
        game,
        flaw: None,
        next: None,
        previous: Token::LineEnd,
        last_block: (0, 0),
        unplayed_result: None,
        plies: 0,
        is_at_move_zero: false,
        nesting: 0,
        variation_line: 0,
    };
    let end = scanner.run();
    let Scanner { game, flaw, next, plies, .. } = scanner;
    let is_game = plies > 0 || game.tags.count() > 0;
    Scanned { game: flaw.map(Err).or(is_game.then_some(Ok(game))), next, end }
}

struct Scanner<'a, I> {
    input: &'a mut Input<I>,
    game: RawGame,
    flaw: Option<Flaw>,
    next: Option<RawGame>,
    /// The last significant token.
    previous: Token,
    /// The place among the tags, and the line, of the first since an empty line.
    last_block: (usize, usize),
    unplayed_result: Option<String>,
    /// The words of the main line that are meant as moves.
    plies: usize,
    /// Some programs number the first move 0, and the move 1 that follows then starts no game.
    is_at_move_zero: bool,
    /// How many variations are open, and the line on which the outermost began.
    nesting: usize,
    variation_line: usize,
}

impl<I: Lines> Scanner<'_, I> {
    fn run(&mut self) -> End {
        let first_byte = self.input.taken;
        let end = loop {
            self.copy_plain_run();
            if !self.add_plain_tags() {
                break End::NextGame;
            }
            let Some((token, length)) = self.input.next_token() else {
                let Some(flaw) = self.input.take_flaw() else { break End::Input };
                self.flaw = Some(flaw);
                continue;
            };
            if self.input.taken - first_byte > MOST_GAME_BYTES {
                self.fail("the game is too long: the limit is 16 MiB");
            }
            if self.starts_next_game(token, length) {
                break End::NextGame;
            }
            if let Some(length) = self.result_length(token, length) {
                self.game.outcome = Outcome::parse(self.input.take_significant(length));
                break End::Result;
            }
            // Among the tags, brackets need no second look.
            let is_among_tags = self.plies == 0 && self.previous == Token::Tag;
            if token != Token::Tag || !(is_among_tags || self.is_tag()) {
                self.copy(token, length);
            } else if self.add_tag(|text| Tag::first(text)) != Some(true) {
                break End::NextGame;
            }
        };
        if self.nesting > 0 {
            self.flaw.get_or_insert(Flaw::new(self.variation_line, "a variation is not closed"));
        }
        end
    }

    fn fail(&mut self, cause: &str) {
        self.flaw.get_or_insert_with(|| Flaw::new(self.input.line, cause));
    }

    /// Goes on with tags that stand a line each, as programs write them. Says whether they were all this game's.
    fn add_plain_tags(&mut self) -> bool {
        while self.previous == Token::Tag
            && self.plies == 0
            && self.game.weight() < LONGEST_PLAIN_TAGS
            && self.start_line()
        {
            match self.add_tag(|text| Tag::plain(text)) {
                Some(true) => {}
                Some(false) => return false,
                None => break,
            }
        }
        true
    }

    /// If only a line's end is at hand, takes that and reads the next line.
    fn start_line(&mut self) -> bool {
        if self.input.rest() != "\n" || self.flaw.is_some() {
            return false;
        }
        self.copy(Token::LineEnd, 1);
        self.input.read_line().is_some()
    }

    /// Adds the rest of a line, as far as nothing in it could end the game or open a variation.
    fn copy_plain_run(&mut self) {
        let is_amid_moves =
            matches!(self.previous, Token::Move | Token::Number) && self.plies > 1 && self.input.gap() == 0;
        let is_plain = self.nesting == 0
            && self.flaw.is_none()
            && self.unplayed_result.is_none()
            && !self.is_at_move_zero;
        if is_amid_moves && is_plain {
            let (line, length) = (self.input.line, plain_run(self.input.rest()));
            self.game.add_text(line, self.input.take(length));
        }
    }

    /// Adds a token to the movetext.
    fn copy(&mut self, token: Token, length: usize) {
        let (line, is_main) = (self.input.line, self.nesting == 0);
        let (token, length) = match token {
            Token::Word | Token::Remark if let Some(length) = self.sentence_length() => {
                (Token::Remark, length)
            }
            Token::Tag => (Token::Remark, length),
            // Some people number their moves `1)`.
            Token::Close if is_main && self.previous == Token::Number => (Token::Filler, length),
            _ => (token, length),
        };
        match token {
            Token::Move | Token::Word | Token::Pass => self.plies += usize::from(is_main),
            Token::Number if is_main => {
                self.is_at_move_zero = move_number(&self.input.rest()[..length]).0 == 0
            }
            Token::Open if is_main => (self.nesting, self.variation_line) = (1, line),
            Token::Open => self.nesting += 1,
            Token::Close if is_main => self.fail("')' closes no variation"),
            Token::Close => self.nesting -= 1,
            Token::UnclosedComment => self.fail("a comment is not closed"),
            _ => {}
        }
        let text = if token.is_significant() {
            self.previous = token;
            self.input.take_significant(length)
        } else {
            self.input.take(length)
        };
        match token {
            _ if self.flaw.is_some() => {}
            Token::Filler if text == ")" => self.game.add_text(line, " "),
            Token::Remark if is_main => self.game.add_comment(line, text),
            _ => self.game.add_text(line, text),
        }
    }

    fn starts_next_game(&self, token: Token, length: usize) -> bool {
        let rest = self.input.rest();
        match token {
            Token::Tag => (self.plies > 0 || self.previous == Token::Number) && self.is_tag(),
            Token::Number
                if self.plies > 0 && !self.is_at_move_zero && move_number(&rest[..length]) == (1, false) =>
            {
                let follows_move =
                    !matches!(self.previous, Token::Open | Token::Comment | Token::Remark | Token::Glyph(_));
                // Within a line, it could also be in a comment that is not closed, or number Black's first move.
                let is_beyond_doubt = self.nesting == 0 && self.flaw.is_none() && self.plies > 1;
                let starts_line = self.input.gap() > 0 && (self.nesting == 0 || follows_move);
                (is_beyond_doubt || starts_line) && prose::starts_first_move(rest)
            }
            _ => false,
        }
    }

    /// The length of the result, or of a forum's closing mark, if that is what comes next.
    fn result_length(&mut self, token: Token, length: usize) -> Option<usize> {
        match token {
            Token::Fence if self.plies > 0 => Some(length),
            _ if self.nesting > 0 => None,
            Token::Result => Some(length),
            _ => self.unplayed_result_length(),
        }
    }

    /// A result such as `0-0` or `+/-` looks like a move or a mark. It is the result if the tag has it, no
    /// number stands before it, and no more of the game follows.
    fn unplayed_result_length(&mut self) -> Option<usize> {
        let result = self.unplayed_result.as_ref().filter(|_| self.previous != Token::Number)?;
        let rest = self.input.rest();
        let (length, after) = rest.char_indices().nth(result.chars().count())?;
        (plain_dashes(&rest[..length]) == *result && (is_blank(after) || "{[".contains(after)))
            .then_some(())?;
        let mut ahead = length;
        while let Some((token, length)) = self.input.peek(ahead) {
            match token {
                Token::Filler | Token::LineEnd | Token::Comment => ahead += length,
                Token::Number if prose::starts_first_move(&self.input.rest()[ahead..]) => break,
                Token::Tag | Token::Fence | Token::Word | Token::Remark => break,
                _ => return None,
            }
        }
        Some(length)
    }

    /// A sentence among the moves must start a paragraph, or go on with one, or come before them all.
    fn sentence_length(&self) -> Option<usize> {
        let least_gap = if self.plies == 0 || self.previous == Token::Remark { 1 } else { 2 };
        (self.nesting == 0 && self.input.gap() >= least_gap)
            .then(|| prose::sentence_length(self.input.rest()))?
    }

    /// Brackets without quotes hold a tag only where one is to be expected.
    fn is_tag(&self) -> bool {
        Tag::first(self.input.rest()).is_some_and(|tag| match self.plies {
            _ if tag.is_quoted => true,
            0 => self.previous == Token::Tag || tag.is_defining(),
            _ => self.input.gap() > 0 && tag.is_defining(),
        })
    }

    /// Says whether the tag, if there is one, was this game's. A repeated one is the next game's, with those since the last empty
    /// line. Within one block only a defining tag counts as repeated, since a game may have two annotators.
    fn add_tag(&mut self, read: fn(&str) -> Option<Tag<'_>>) -> Option<bool> {
        let tag = read(self.input.rest())?;
        let (tags, name, line) = (&mut self.game.tags, tag.name(), self.input.line);
        if self.input.gap() > 1 {
            self.last_block = (tags.count(), line);
        }
        let next_game = match tags.place(&name) {
            Some(earlier) if earlier < self.last_block.0 => Some(self.last_block),
            Some(_) if tag.is_defining() => Some((tags.count(), line)),
            _ => None,
        };
        if let Some((first_tag, line)) = next_game {
            self.next = Some(RawGame { line, tags: tags.split_off(first_tag), ..RawGame::default() });
            return Some(false);
        }
        let (value, length, is_result) = (tag.value(), tag.length, name.eq_ignore_ascii_case("Result"));
        if tags.count() < MOST_TAGS {
            tags.push(&name, &value);
        } else {
            self.fail("the game has too many tags: the limit is 1000");
        }
        if is_result || self.previous != Token::Tag {
            self.unplayed_result = self.game.tags.unplayed_result().map(plain_dashes);
        }
        self.previous = Token::Tag;
        self.input.take_significant(length);
        Some(true)
    }
}
