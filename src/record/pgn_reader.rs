//! Reading PGN, a game at a time.
//!
//! Text becomes a [`RawGame`] without any rules, and a game's [`Rules`] then read its moves. So a word that
//! is not a move is an error with its line, and never silently dropped.

use std::collections::VecDeque;
use std::io;

use super::{Flaw, Note, Record, Tags, usable};
use crate::game::{History, Outcome, Rules, Variant};
use crate::text::{TextLine, quote};

/// The most text in one game.
const MAX_GAME_BYTES: usize = 16 << 20;
/// The marks after a move that stand for the first six glyphs.
const SUFFIXES: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

#[derive(Clone, Debug)]
struct Word {
    line: usize,
    text: String,
    notes: Vec<Note>,
}

/// A game's tags and main line, as written.
#[derive(Clone, Debug, Default)]
pub struct RawGame {
    /// Where it starts.
    pub line: usize,
    pub tags: Tags,
    preface: Vec<Note>,
    moves: Vec<Word>,
    outcome: Option<Outcome>,
    flaw: Option<Flaw>,
}

impl RawGame {
    /// The variant that its tag names, if it has one.
    pub fn variant(&self) -> Result<Option<Variant>, Flaw> {
        self.tags.get("Variant").map(str::parse).transpose().map_err(|cause| Flaw::new(self.line, cause))
    }

    /// Plays the main line out. It must be a game of `expected`, or of a variant that shares its rules; the tags
    /// may name or imply which.
    pub fn resolve_as_tagged<R: Rules>(self, expected: Variant) -> Result<Record<R>, Flaw> {
        let named = self.variant()?.unwrap_or(expected);
        if named.game() != expected.game() {
            return Err(Flaw::new(self.line, format!("this is a game of {named}, not of {expected}")));
        }
        let implied = self.tags.get("FEN").and_then(|fen| named.infer(|variant| R::parse(fen, variant)).ok());
        let variant = implied.map_or(named, |parsed| parsed.position.variant());
        self.resolve(variant, usize::MAX)
    }

    /// Plays the main line out, for at most `plies`.
    pub fn resolve<R: Rules>(self, variant: Variant, plies: usize) -> Result<Record<R>, Flaw> {
        let start = match self.tags.get("FEN") {
            Some(fen) => R::parse(fen, variant).map_err(|cause| Flaw::new(self.line, cause))?.position,
            None => R::start(variant),
        };
        self.play_from(start, plies)
    }

    fn play_from<R: Rules>(self, start: R, plies: usize) -> Result<Record<R>, Flaw> {
        let (mut history, mut all_notes) = (History::new(start), Vec::new());
        for Word { line, text, notes } in self.moves.into_iter().take(plies) {
            let position = history.position();
            let played = match position.parse_move(&text).or_else(|| position.parse_san(&text)) {
                None if matches!(&text[..], "--" | "Z0" | "0000") => history.pass(),
                mv => mv.map(|mv| history.play(mv)),
            };
            let fault = || format!("{} is not a legal move in {}", quote(&text), history.position().fen());
            played.ok_or_else(|| Flaw::new(line, fault()))?;
            all_notes.push(notes);
        }
        let outcome = self.outcome.or_else(|| self.tags.get("Result").and_then(Outcome::parse));
        Ok(Record { tags: self.tags, history, preface: self.preface, notes: all_notes, outcome })
    }
}

/// Plays moves that a person has typed, with or without their numbers.
pub fn read_moves<R: Rules>(start: R, text: &str) -> Result<History<R>, Flaw> {
    let line = TextLine { number: 1, text: format!("{{}} {}", text.replace(',', " ")), too_long: false };
    let game = pgn_games([Ok(line)].into_iter()).next().transpose()?.unwrap_or_default();
    Ok(game.play_from(start, usize::MAX)?.history)
}

/// The games of a file. One with a flaw is an error, and those after it are still read.
pub fn pgn_games(
    lines: impl Iterator<Item = io::Result<TextLine>>,
) -> impl Iterator<Item = Result<RawGame, Flaw>> {
    let (mut lines, mut reader) = (usable(lines), Reader::default());
    std::iter::from_fn(move || {
        while reader.finished.is_empty() {
            match lines.next() {
                Some(Ok(line)) => reader.read_line(&line),
                Some(Err(flaw)) => reader.game(flaw.line).flaw = Some(flaw.clone()),
                None if reader.game.is_some() => reader.finish(),
                None => return None,
            }
        }
        reader.finished.pop_front()
    })
}

#[derive(Default)]
struct Reader {
    finished: VecDeque<Result<RawGame, Flaw>>,
    game: Option<RawGame>,
    bytes: usize,
    /// The line on which the comment that is still open began.
    open_comment: Option<usize>,
    /// How many variations are open.
    nesting: usize,
    /// The notes before the first move of the game that is being read, or of the next.
    preface: Vec<Note>,
}

impl Reader {
    fn read_line(&mut self, line: &TextLine) {
        let mut rest = line.text.trim_matches(is_blank);
        if self.open_comment.is_none() && (rest.starts_with('%') || self.game.is_none() && is_prose(rest)) {
            return;
        }
        self.bytes += rest.len();
        if self.bytes > MAX_GAME_BYTES {
            self.fail(line.number, "the game is too long: the limit is 16 MiB");
            return self.finish();
        }
        while !rest.is_empty() {
            rest = self.read_token(line.number, rest).trim_start_matches(is_blank);
        }
    }

    /// Takes one token from the start of `text`, and returns what follows it.
    fn read_token<'a>(&mut self, line: usize, text: &'a str) -> &'a str {
        if self.open_comment.is_some() {
            let (comment, rest) =
                text.split_once('}').inspect(|_| self.open_comment = None).unwrap_or((text, ""));
            if let Some(Note::Comment(so_far)) = self.notes().last_mut() {
                so_far.push_str(if so_far.is_empty() || comment.is_empty() { "" } else { " " });
                so_far.push_str(comment.trim());
            }
            return rest;
        }
        match text.as_bytes()[0] {
            b'{' => {
                self.open_comment = Some(line);
                self.notes().push(Note::Comment(String::new()));
            }
            b'(' => {
                self.nesting += 1;
                self.notes().push(Note::Open);
            }
            b')' if self.nesting > 0 => {
                self.nesting -= 1;
                self.notes().push(Note::Close);
            }
            b')' => self.fail(line, "')' closes no variation"),
            b';' => {
                self.notes().push(Note::Comment(text[1..].trim().into()));
                return "";
            }
            b'[' => return self.read_tag(line, &text[1..]),
            _ => {
                let first = text.chars().next().map_or(0, char::len_utf8);
                let end = text[first..]
                    .find(|c| is_blank(c) || "{}()[;$".contains(c))
                    .map_or(text.len(), |at| at + first);
                self.read_word(line, &text[..end]);
                return &text[end..];
            }
        }
        &text[1..]
    }

    fn read_tag<'a>(&mut self, line: usize, text: &'a str) -> &'a str {
        let tag = split_tag(text);
        let repeats = |game: &RawGame| {
            tag.as_ref().is_some_and(|tag| tag.0 == "Event" && game.tags.get("Event").is_some())
        };
        if self.game.as_ref().is_some_and(|game| !game.moves.is_empty() || repeats(game)) {
            self.finish();
        }
        let Some((name, value, rest)) = tag else {
            self.fail(line, "a tag must look like [Name \"value\"]");
            return "";
        };
        self.game(line).tags.add(name, value);
        rest
    }

    fn read_word(&mut self, line: usize, word: &str) {
        if self.nesting > 0 {
            return self.notes().push(Note::Word(word.into()));
        }
        if let outcome @ Some(_) = Outcome::parse(word) {
            self.game(line).outcome = outcome;
            return self.finish();
        }
        if word == "*" {
            self.game(line);
            return self.finish();
        }
        let text = without_move_number(word);
        let (bare, suffix) = text.split_at(text.trim_end_matches(['!', '?']).len());
        if let Some(glyph) = bare.strip_prefix('$').and_then(|number| number.parse().ok()) {
            self.notes().push(Note::Glyph(glyph));
        } else if bare == "--" || bare.contains(char::is_alphanumeric) && bare != "e.p." && bare != "N" {
            self.game(line).moves.push(Word { line, text: bare.into(), notes: Vec::new() });
        } else if !bare.is_empty() && bare != "e.p." {
            self.notes().push(Note::Word(bare.into()));
        }
        self.notes().extend(
            SUFFIXES
                .iter()
                .zip(1..)
                .find(|&(&known, _)| known == suffix)
                .map(|(_, glyph)| Note::Glyph(glyph)),
        );
    }

    /// Where the next note belongs.
    fn notes(&mut self) -> &mut Vec<Note> {
        self.game
            .as_mut()
            .and_then(|game| game.moves.last_mut())
            .map_or(&mut self.preface, |word| &mut word.notes)
    }

    fn game(&mut self, line: usize) -> &mut RawGame {
        self.game.get_or_insert_with(|| RawGame { line, ..RawGame::default() })
    }

    fn fail(&mut self, line: usize, cause: &str) {
        self.game(line).flaw.get_or_insert_with(|| Flaw::new(line, cause));
    }

    fn finish(&mut self) {
        if let Some(line) = self.open_comment.take() {
            self.fail(line, "a comment is not closed");
        }
        let Some(mut game) = self.game.take() else { return };
        let unclosed = (std::mem::take(&mut self.nesting) > 0)
            .then(|| Flaw::new(game.line, "a variation is not closed"));
        (self.bytes, game.preface) = (0, std::mem::take(&mut self.preface));
        self.finished.push_back(game.flaw.take().or(unclosed).map_or(Ok(game), Err));
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c.is_control()
}

/// Whether a line between games is a title or the like: it starts with no tag, comment, move number or move.
fn is_prose(line: &str) -> bool {
    let word = line.split_whitespace().next().unwrap_or_default();
    let is_move = |word: &str| {
        matches!(word.as_bytes(), [b'a'..=b'h', b'1'..=b'8', ..] | [b'N', b'a'..=b'h', b'1'..=b'8'])
    };
    !(word.starts_with(['[', '{']) || word == "1" || word == "1." || is_move(without_move_number(word)))
}

fn without_move_number(word: &str) -> &str {
    let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_number = after_digits.starts_with(['.', '…']) || after_digits.is_empty() && word != "0000";
    if is_number { after_digits.trim_start_matches(['.', '…']) } else { word }
}

/// A tag's name and value, and the text after it. A quote ends the value only before the closing bracket,
/// since many programs do not escape the others.
fn split_tag(text: &str) -> Option<(&str, String, &str)> {
    let (name, rest) = text.split_once(['"', '“'])?;
    let (mut value, mut characters) = (String::new(), rest.chars());
    loop {
        let character = characters.next()?;
        let after = characters.as_str();
        match character {
            '\\' if after.starts_with(['"', '\\']) && after != "\"]" => value.push(characters.next()?),
            '"' | '”' if after.trim_start().starts_with(']') => {
                return Some((name.trim(), value, &after.trim_start()[1..]));
            }
            _ => value.push(character),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::chess::Chess;
    use crate::text::file_lines;

    fn read(text: &str) -> Vec<Result<Record<Chess>, Flaw>> {
        pgn_games(file_lines(text.as_bytes())).map(|game| game?.resolve(Variant::Chess, usize::MAX)).collect()
    }

    fn moves(text: &str) -> Vec<String> {
        read(text).into_iter().map(|game| game.unwrap().history.move_texts().join(" ")).collect()
    }

    #[test]
    fn every_way_of_writing_a_game_gives_the_same_moves() {
        for text in [
            "[Event \"x\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O *\n",
            "\u{feff}My games, 2. round\r\n\r\n[Event \"x\"]\r\n\r\n\r\n[Site \"y\"]\r\n1.e4 e5 2.Nf3\r\n\r\nNc6 3.Bc4 Bc5 4.0-0",
            "{Hello}\n1. e4! $1 {a (b\n[c] } 1... e5$2 (1... c5 {)} (1... d5 1-0)) 2. Nf3 += ; why\n% x\nNc6?! 3. Bc4 Bc5 4. o-o",
            "e2e4 e7e5 Ng1-f3 b8c6 f1c4 Bf8c5 e1g1 1/2-1/2\n\nThe end",
        ] {
            assert_eq!(moves(text), ["e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1"], "{text}");
        }
    }

    #[test]
    fn set_up_positions_promotions_and_passes_are_read() {
        assert_eq!(moves("[FEN \"8/P6k/8/8/8/8/8/K7 b - - 0 9\"]\n9... -- 10. a8Q"), ["0000 a7a8q"]);
    }

    #[test]
    fn games_are_told_apart_by_result_or_by_tags() {
        assert_eq!(
            moves("1. e4 1-0 1. d4\n[Event \"a\"]\n[Event \"b\"] 1. c4"),
            ["e2e4", "d2d4", "", "c2c4"]
        );
    }

    #[test]
    fn tags_keep_their_quotes_escaped_or_not() {
        let game = read(r#"[White "A \"B\" \\"] [black "C "D" E"] *"#).remove(0).unwrap();
        assert_eq!(
            [game.tags.get("White"), game.tags.get("Black")],
            [Some(r#"A "B" \"#), Some(r#"C "D" E"#)]
        );
    }

    #[test]
    fn a_flaw_names_its_line_and_spares_the_other_games() {
        let games =
            read("1. e4\nNf9 *\n[Event x]\n*\n1. d4 (1. c4 *\n[Event \"x\"]\n1. c4 *\n1. e4 {\nnever closed");
        let lines: Vec<_> = games.iter().map(|game| game.as_ref().err().map(|flaw| flaw.line)).collect();
        assert_eq!(lines, [Some(2), Some(3), Some(5), None, Some(8)]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn no_junk_disturbs_the_game_before_it(junk in r#"([\[\]{}()"\\;$.*%\n ]|e4|1-0|0-0|--|FEN|\PC){0,40}"#) {
            let games = read(&format!("1. d4 *\n{junk}"));
            prop_assert_eq!(games[0].as_ref().unwrap().history.move_texts(), ["d2d4"]);
        }
    }
}
