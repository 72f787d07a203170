//! EPD: a position a line, with operations after it. A plain FEN is one too.

use std::io;

use tabiya_core::game::{Language, Parsed, Rules, Variant};
use tabiya_core::text::{is_blank, is_dash, plain_dashes, quote};
use tabiya_files::TextLine;

use super::reading::{Misreading, in_one_language, read_move};
use super::token::{Token, tokens};
use super::{Flaw, readable};

/// The opcodes whose operands are moves or numbers, and those that can follow one with no semicolon between.
const TASKS: [&str; 3] = ["bm", "am", "dm"];
const OPCODES: [&str; 8] = ["bm", "am", "dm", "id", "c0", "ce", "acd", "pv"];

/// A position and its operations.
#[derive(Clone, Debug)]
pub struct Epd<R> {
    pub line: usize,
    pub position: R,
    /// Each opcode, in lower case, with its operands.
    operations: Vec<(String, Vec<String>)>,
}

/// What one line of a file turned out to be.
#[derive(Debug)]
pub enum Item<R> {
    Position(Epd<R>),
    /// Something that was skipped or repaired.
    Warning(Flaw),
    Error(Flaw),
}

impl<R: Rules> Epd<R> {
    /// The operands of every operation with this opcode.
    pub fn operands(&self, opcode: &str) -> impl Iterator<Item = &str> {
        let operations = self.operations.iter().filter(move |(found, _)| found == opcode);
        operations.flat_map(|(_, operands)| operands).map(String::as_str)
    }

    /// The moves that an opcode lists, in any notation that PGN may have.
    pub fn moves(&self, opcode: &str) -> Result<Vec<R::Move>, String> {
        let text = self.task(opcode).0;
        let read = |language: Option<&Language>| {
            let words =
                tokens(&text).filter(|(token, _)| matches!(token, Token::Move | Token::Word | Token::Pass));
            let words = words.filter(|(_, place)| !matches!(&text[place.clone()], "or" | "and"));
            let moves = words.map(|(_, place)| {
                let at = place.start;
                read_move(&self.position, &text[place], language).map_err(|cause| Misreading { at, cause })
            });
            moves.collect::<Result<Vec<_>, _>>()
        };
        in_one_language(&text, read, Vec::clone)
            .map_err(|misreading| format!("{opcode} {}", misreading.cause))
    }

    /// The moves to a mate, from `dm N` or `bm #N`. It is negative for the side that gets mated.
    pub fn mate(&self) -> Result<Option<i16>, String> {
        let direct = self.operands("dm").next().map(|length| length.trim_start_matches('#').into());
        let read = |text: String| {
            let moves = plain_dashes(&text).parse().ok().filter(|&moves| moves != 0);
            moves.ok_or_else(|| format!("{} is not a mate's length", quote(&text)))
        };
        self.task("bm").1.or(direct).map(read).transpose()
    }

    /// An opcode's operands as one text, but for a mate's length among them: `#3`, `# 3` or `M3`.
    fn task(&self, opcode: &str) -> (String, Option<String>) {
        let is_length = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit() || is_dash(c));
        let (mut words, mut moves, mut mate) = (self.operands(opcode).peekable(), Vec::new(), None);
        while let Some(word) = words.next() {
            match word.strip_prefix('#').or(word.strip_prefix('M').filter(is_length)) {
                Some("") => mate = words.next_if(is_length).or(mate),
                Some(length) => mate = Some(length),
                None => moves.push(word),
            }
        }
        (moves.join(" "), mate.map(String::from))
    }

    fn parse(line: &TextLine, variant: Variant) -> Result<Parsed<Self>, Flaw> {
        let mut statements =
            statements(&line.text, R::EPD_FIELDS).map_err(|cause| Flaw::new(line.number, cause))?;
        let words = &mut statements[0];
        let counters =
            words.iter().skip(R::EPD_FIELDS).take(2).take_while(|word| word.parse::<u64>().is_ok());
        let length = (R::EPD_FIELDS + counters.count()).min(words.len());
        let mut fields: Vec<String> = words.drain(..length).collect();

        let mut operations: Vec<(String, Vec<String>)> = Vec::new();
        for (place, word) in statements.into_iter().flat_map(|words| words.into_iter().enumerate()) {
            let opcode = word.trim_end_matches(':').to_lowercase();
            let starts_anew =
                |last: &str| place == 0 || TASKS.contains(&last) && OPCODES.contains(&&opcode[..]);
            match operations.last_mut().filter(|(last, _)| !starts_anew(last)) {
                Some((_, operands)) => operands.push(word),
                None => operations.push((opcode, Vec::new())),
            }
        }
        let operand = |opcode: &str| operations.iter().find(|(found, _)| found == opcode)?.1.first().cloned();
        let (clock, number) = (operand("hmvc"), operand("fmvn"));
        if fields.len() == R::EPD_FIELDS && (clock.is_some() || number.is_some()) {
            fields.extend([clock.unwrap_or("0".into()), number.unwrap_or("1".into())]);
        }
        let parsed = R::parse(&plain_dashes(&fields.join(" ")), variant)
            .map_err(|cause| Flaw::new(line.number, cause))?;
        Ok(Parsed {
            position: Self { line: line.number, position: parsed.position, operations },
            repair: parsed.repair,
        })
    }
}

/// The words between semicolons. Quotes keep a phrase together, and commas part words after the `fields`
/// of the position.
fn statements(text: &str, fields: usize) -> Result<Vec<Vec<String>>, &'static str> {
    const QUOTES: [char; 4] = ['"', '“', '”', '„'];
    let (mut done, mut current, mut rest) = (Vec::new(), Vec::new(), text);
    loop {
        rest = rest.trim_start_matches(|c| is_blank(c) || c == ',');
        if let Some(after) = rest.strip_prefix(';') {
            done.push(std::mem::take(&mut current));
            rest = after;
        } else if let Some(quoted) = rest.strip_prefix(QUOTES) {
            let phrase;
            (phrase, rest) = quoted.split_once(QUOTES).ok_or("a quotation is not closed")?;
            current.push(phrase.into());
        } else if rest.is_empty() {
            done.push(current);
            return Ok(done);
        } else {
            // A quote after a number stands for seconds, as in a solving time of `00'07"`.
            let (in_position, is_number) =
                (done.is_empty() && current.len() < fields, rest.starts_with(char::is_numeric));
            let ends_word =
                |c| is_blank(c) || c == ';' || c == ',' && !in_position || QUOTES.contains(&c) && !is_number;
            let word;
            (word, rest) = rest.split_at(rest.find(ends_word).unwrap_or(rest.len()));
            current.push(word.trim_end_matches(',').into());
        }
    }
}

/// Whether a text's first word is meant as a board, which a date or a web address is not.
pub fn starts_with_board(text: &str) -> bool {
    let word = text.trim_start_matches([' ', '\t']).split(is_blank).next().unwrap_or_default();
    word.matches('/').count() > 2 && !word.contains(['.', ':', '['])
}

/// A line of a file that is neither blank nor a comment. Finding these costs far less than reading them.
pub enum Entry {
    Title(usize),
    Position(TextLine),
    Unreadable(Flaw),
}

impl Entry {
    pub fn read<R: Rules>(self, variant: Variant) -> Vec<Item<R>> {
        match self {
            Self::Title(line) => {
                vec![Item::Warning(Flaw::new(line, "skipped as a title, since it has no board"))]
            }
            Self::Unreadable(flaw) => vec![Item::Error(flaw)],
            Self::Position(line) => match Epd::parse(&line, variant) {
                Ok(Parsed { position, repair }) => {
                    let warning = repair.map(|repair| Item::Warning(Flaw::new(line.number, repair)));
                    warning.into_iter().chain([Item::Position(position)]).collect()
                }
                Err(flaw) => vec![Item::Error(flaw)],
            },
        }
    }
}

pub fn entries(lines: impl Iterator<Item = io::Result<TextLine>>) -> impl Iterator<Item = Entry> {
    let mut started = false;
    readable(lines).filter_map(move |line| {
        let line = match line {
            Ok(line) if line.too_long => return Some(Entry::Unreadable(Flaw::long_line(line.number))),
            Ok(line) => line,
            Err(flaw) => return Some(Entry::Unreadable(flaw)),
        };
        let text = line.text.trim_matches(is_blank);
        if text.is_empty() || text.starts_with(['#', ';', '%']) || text.starts_with("//") {
            return None;
        }
        started = started || text.split_whitespace().any(starts_with_board);
        Some(if started { Entry::Position(line) } else { Entry::Title(line.number) })
    })
}

/// Reads a file's positions. Blank lines and comments are skipped, and so is a title above the first.
pub fn read<R: Rules>(
    lines: impl Iterator<Item = io::Result<TextLine>>,
    variant: Variant,
) -> impl Iterator<Item = Item<R>> {
    entries(lines).flat_map(move |entry| entry.read(variant))
}

#[cfg(test)]
mod tests {
    use tabiya_core::game::chess::Chess;

    use super::*;
    use crate::file_lines;

    const BOARD: &str = "4k3/8/8/8/8/8/4P3/4K3 w - -";

    fn items(text: &str) -> Vec<Item<Chess>> {
        read(file_lines(text.as_bytes()), Variant::Chess).collect()
    }

    fn only(text: &str) -> Epd<Chess> {
        let [Item::Position(epd)] = &items(text)[..] else { panic!("{:?}", items(text)) };
        epd.clone()
    }

    #[test]
    fn operations_are_split_outside_quotes() {
        let epd = only(&format!("\u{feff}# mine\r\n\r\n {BOARD}\tBM e4, e3 ; id \"a; b\" ; stray words\r\n"));
        assert_eq!(epd.operands("bm").collect::<Vec<_>>(), ["e4", "e3"]);
        assert_eq!((epd.line, epd.operands("id").next()), (3, Some("a; b")));
    }

    #[test]
    fn a_task_is_read_however_it_was_typed() {
        let task = |operations: &str| {
            let epd = only(&format!("6k1/P4ppp/8/8/8/8/8/1R2K2R w K – {operations}"));
            let moves = epd.moves("bm").unwrap().into_iter().map(|mv| epd.position.move_text(mv));
            (moves.collect::<Vec<_>>().join(" "), epd.mate().unwrap())
        };
        for (operations, moves, mate) in [
            ("bm Rb8 + ;", "b1b8", None),
            ("bm Rb8 # ;", "b1b8", None),
            ("bm a8 = Q;", "a7a8q", None),
            ("bm a8(R), a8/Q mate;", "a7a8r a7a8q", None),
            ("bm Rb8\0", "b1b8", None),
            ("bm Rb8;\0\u{1a}", "b1b8", None),
            ("bm #1; 00'07\" (solver);", "", Some(1)),
            ("c0 1'02\"; bm # 1; 00'07\" (solver);", "", Some(1)),
            ("bm 1.♖b1–b8!! +- or 0–0;", "b1b8 e1g1", None),
            ("bm Tb8 M1;", "b1b8", Some(1)),
            ("BM: Rb8 id\"a; bm b\" ; dm −2", "b1b8", Some(-2)),
        ] {
            assert_eq!(task(operations), (moves.into(), mate), "{operations}");
        }
    }

    #[test]
    fn the_positions_after_an_overlong_line_are_read() {
        let items = items(&format!("https://example.org/a/b/c\n{}\n{BOARD}", "x".repeat(2 << 20)));
        assert!(matches!(
            items[..],
            [Item::Warning(_), Item::Error(Flaw { line: 2, .. }), Item::Position(_)]
        ));
    }

    #[test]
    fn counters_come_from_fields_or_operations() {
        for rest in ["7 30", "7 30 bm e4;", "hmvc 7; fmvn 30;"] {
            assert_eq!(only(&format!("{BOARD} {rest}")).position.fen(), format!("{BOARD} 7 30"));
        }
    }

    #[test]
    fn text_is_a_title_above_the_positions_and_an_error_among_them() {
        let items = items(&format!("My positions\n{BOARD}\nnonsense\n{BOARD} id \"open\n{BOARD}"));
        assert!(matches!(
            items[..],
            [
                Item::Warning(Flaw { line: 1, .. }),
                Item::Position(_),
                Item::Error(Flaw { line: 3, .. }),
                Item::Error(Flaw { line: 4, .. }),
                Item::Position(_),
            ]
        ));
    }
}
