//! The tags and notes of a game of chess with no variations, in few bytes. Its moves are its [line](super::line).
//!
//! Numbers are LEB128. First comes White's half points, then each tag's name and value, a zero, and the notes.
//! Libraries hold these bytes, so the lists here may only grow.

use std::fmt::Write;
use std::time::Duration;

use tabiya_core::game::chess::Chess;
use tabiya_core::game::{Color, Outcome, Rules, Variant};
use tabiya_record::{Command, NodeId, Note, Record, Tags, Tree};

use super::line::{UNFINISHED, moves, usual_codes};

/// A tag's name is its place here, plus 2. After a 1 it is spelt out.
#[rustfmt::skip]
const NAMES: &[&str] = &[
    "Event", "Site", "Date", "Round", "White", "Black", "Result", "WhiteElo", "BlackElo", "TimeControl",
    "UTCDate", "UTCTime", "WhiteRatingDiff", "BlackRatingDiff", "ECO", "Opening", "Variation", "Termination",
    "Variant", "GameId", "WhiteTitle", "BlackTitle", "WhiteFideId", "BlackFideId", "WhiteTeam", "BlackTeam",
    "EventDate", "EventType", "EventRounds", "EventCountry", "PlyCount", "Annotator", "Source", "SourceDate",
    "Time", "StartTime", "EndDate", "EndTime", "Timezone", "Link", "ECOUrl", "CurrentPosition",
];
/// How the value of a tag often starts. The first that fits is taken.
#[rustfmt::skip]
fn stems(name: &str) -> &'static [&'static str] {
    match name {
        "Event" => &[
            "Rated Blitz game", "Rated Bullet game", "Rated Rapid game", "Rated Classical game",
            "rated blitz game", "rated bullet game", "rated rapid game", "rated classical game",
            "Rated Blitz tournament https://lichess.org/tournament/",
            "Rated Bullet tournament https://lichess.org/tournament/",
            "Rated Rapid tournament https://lichess.org/tournament/",
            "Blitz swiss https://lichess.org/swiss/", "Rated ", "Live Chess",
        ],
        "Site" => &["https://lichess.org/", "Chess.com"],
        "Termination" => &["Normal", "Time forfeit"],
        "Variant" => &["Standard"],
        "Link" => &["https://www.chess.com/game/live/"],
        "ECOUrl" => &["https://www.chess.com/openings/"],
        "Opening" => &[
            "Sicilian Defense: ", "Sicilian Defense", "French Defense: ", "French Defense",
            "Queen's Pawn Game: ", "Queen's Pawn Game", "Caro-Kann Defense: ", "Caro-Kann Defense",
            "Scandinavian Defense: ", "Scandinavian Defense", "Italian Game: ", "Italian Game",
            "King's Pawn Game: ", "King's Pawn Game", "Queen's Gambit Declined: ", "Queen's Gambit ",
            "English Opening: ", "English Opening", "Ruy Lopez: ", "Philidor Defense", "Scotch Game",
            "Indian Defense", "Bishop's Opening", "Modern Defense", "Pirc Defense", "Zukertort Opening",
            "Petrov's Defense", "Four Knights Game", "Vienna Game", "Van't Kruijs Opening",
            "Nimzo-Larsen Attack", "Nimzo-Indian Defense", "Nimzowitsch Defense", "King's Gambit ",
            "King's Indian ", "Horwitz Defense", "Owen Defense", "Slav Defense", "Alekhine Defense",
            "Hungarian Opening", "Center Game", "Englund Gambit", "Benoni Defense", "Dutch Defense",
            "Bird Opening", "Three Knights Opening", "Mieses Opening",
        ],
        _ => &[],
    }
}

/// Text of only these takes half a byte for each.
const DIGITS: &[u8; 16] = b"0123456789.:+-?#";

/// An even number among the notes goes on one ply and gives its clock. These are the odd ones.
const NEXT: u64 = 1;
const SKIP: u64 = 3;
const GLYPH: u64 = 5;
/// The next three add to a comment, with a space between.
const TEXT: u64 = 7;
const EVAL: u64 = 9;
const CLOCK: u64 = 11;
const NEW_COMMENT: u64 = 13;
/// From here on, clocks count in tenths of a second and not in seconds.
const TENTHS: u64 = 15;

/// Takes a game's notes in order.
pub struct Packer {
    bytes: Vec<u8>,
    /// Of the last note.
    ply: usize,
    is_in_comment: bool,
    /// Each side's last, in tenths of a second. A clock is given as the change since.
    clocks: [i64; 2],
    unit: i64,
}

impl Packer {
    pub fn new(tags: &Tags, outcome: Option<Outcome>) -> Self {
        let mut packer =
            Self { bytes: Vec::with_capacity(120), ply: 0, is_in_comment: false, clocks: [0; 2], unit: 10 };
        packer.bytes.push(half_points(outcome));
        for (name, value) in tags.iter() {
            // These are written all the same.
            match (name, value) {
                ("Event" | "Site" | "Round" | "White" | "Black", "?") | ("Date", "????.??.??") => continue,
                ("Result", "1-0" | "0-1" | "1/2-1/2" | "*") => continue,
                _ => {}
            }
            let place = NAMES.iter().position(|&known| known == name);
            packer.number(place.map_or(1, |place| place as u64 + 2));
            if place.is_none() {
                packer.text(name, &[]);
            }
            packer.text(value, stems(name));
        }
        packer.bytes.push(0);
        packer
    }

    /// There is none if it has variations, or is not of chess from the usual start.
    pub fn pack(record: &Record<Chess>) -> Option<Vec<u8>> {
        let (tree, mut packer) = (&record.tree, Self::new(&record.tags, record.outcome));
        let start = tree.start();
        (start.variant() == Variant::Chess && start.fen() == Chess::start(Variant::Chess).fen())
            .then_some(())?;
        for (ply, node) in [NodeId::ROOT].into_iter().chain(tree.main_line()).enumerate() {
            tree.children_backward(node).nth(1).is_none().then_some(())?;
            for note in tree.notes(node).iter() {
                match note {
                    Note::Glyph(number) => packer.glyph(ply, number),
                    Note::Comment(text) => packer.comment(ply, text),
                    Note::Preamble(_) => return None,
                }
            }
        }
        Some(packer.finish())
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }

    /// One that follows so many plies.
    pub fn comment(&mut self, ply: usize, text: &str) {
        let (text, clock) = split_clock(text.trim_ascii());
        if clock.is_some_and(|clock| clock % self.unit != 0) {
            self.number(TENTHS);
            self.unit = 1;
        }
        let change =
            clock.map(|clock| (clock - std::mem::replace(&mut self.clocks[ply % 2], clock)) / self.unit);
        let change = change.map(|change| (change << 1 ^ change >> 63) as u64);
        match change {
            Some(change) if text.is_empty() && ply == self.ply + 1 => {
                self.number(2 * change);
                self.ply = ply;
            }
            _ => {
                self.go_to(ply);
                self.bytes.extend(self.is_in_comment.then_some(NEW_COMMENT as u8));
                let eval = text.strip_prefix("[%eval ").and_then(|rest| rest.strip_suffix(']'));
                if !text.is_empty() {
                    self.number(if eval.is_some() { EVAL } else { TEXT });
                    self.text(eval.unwrap_or(text), &[]);
                }
                change.into_iter().flat_map(|change| [CLOCK, change]).for_each(|number| self.number(number));
            }
        }
        self.is_in_comment = true;
    }

    pub fn glyph(&mut self, ply: usize, number: u8) {
        self.go_to(ply);
        self.bytes.extend([GLYPH as u8, number]);
        self.is_in_comment = false;
    }

    fn go_to(&mut self, ply: usize) {
        match ply - std::mem::replace(&mut self.ply, ply) {
            0 => return,
            1 => self.number(NEXT),
            plies => [SKIP, plies as u64].into_iter().for_each(|number| self.number(number)),
        }
        self.is_in_comment = false;
    }

    fn number(&mut self, mut number: u64) {
        while number >= 128 {
            self.bytes.push(number as u8 | 128);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    /// Its length, with a bit for a stem and one for digits; the stem's place; and the rest.
    fn text(&mut self, text: &str, stems: &[&str]) {
        let stem = stems
            .iter()
            .position(|stem| text.as_bytes().first() == stem.as_bytes().first() && text.starts_with(stem));
        let rest = &text.as_bytes()[stem.map_or(0, |stem| stems[stem].len())..];
        let digit = |&byte: &u8| {
            if byte.is_ascii_digit() {
                Some(byte - b'0')
            } else {
                (10..16).find(|&place| DIGITS[usize::from(place)] == byte)
            }
        };
        let is_digits = rest.iter().all(|byte| digit(byte).is_some());
        self.number(4 * rest.len() as u64 + 2 * u64::from(stem.is_some()) + u64::from(is_digits));
        self.bytes.extend(stem.map(|stem| stem as u8));
        if is_digits {
            let pack =
                |pair: &[u8]| pair.iter().rev().filter_map(digit).fold(0, |byte, half| byte << 4 | half);
            self.bytes.extend(rest.chunks(2).map(pack));
        } else {
            self.bytes.extend_from_slice(rest);
        }
    }
}

pub fn half_points(outcome: Option<Outcome>) -> u8 {
    outcome.map_or(UNFINISHED, |outcome| outcome.half_points(Color::White))
}

/// A comment without a clock at its end, and that in tenths of a second, if it is written as it will be again.
fn split_clock(comment: &str) -> (&str, Option<i64>) {
    let split = || {
        let (rest, tenths) = match comment.as_bytes() {
            [rest @ .., b'.', tenths @ b'1'..=b'9', b']'] => (rest, tenths - b'0'),
            [rest @ .., b']'] => (rest, 0),
            _ => return None,
        };
        let [
            rest @ ..,
            h @ b'0'..=b'9',
            b':',
            m @ b'0'..=b'5',
            mm @ b'0'..=b'9',
            b':',
            s @ b'0'..=b'5',
            ss @ b'0'..=b'9',
        ] = rest
        else {
            return None;
        };
        let rest = rest.strip_suffix(b"[%clk ")?;
        let words = if rest.is_empty() { rest } else { rest.strip_suffix(b" ")? };
        let digits = [(h, 36_000), (m, 6000), (mm, 600), (s, 100), (ss, 10)];
        let time: i64 = digits.iter().map(|(digit, worth)| i64::from(*digit - b'0') * worth).sum();
        Some((&comment[..words.len()], Some(time + i64::from(tenths))))
    };
    split().unwrap_or((comment, None))
}

struct Unpacker<'a>(&'a [u8]);

impl Unpacker<'_> {
    fn number(&mut self) -> Option<u64> {
        let length = 1 + self.0.iter().take(6).position(|&byte| byte < 128)?;
        Some(
            self.0
                .split_off(..length)?
                .iter()
                .rev()
                .fold(0, |number, &byte| number << 7 | u64::from(byte & 127)),
        )
    }

    fn text(&mut self, stems: &[&str]) -> Option<String> {
        let head = self.number()? as usize;
        let stem = if head & 2 == 0 { "" } else { stems.get(usize::from(*self.0.split_off_first()?))? };
        if head & 1 == 0 {
            return Some(stem.to_owned() + &String::from_utf8_lossy(self.0.split_off(..head / 4)?));
        }
        let halves =
            self.0.split_off(..(head / 4).div_ceil(2))?.iter().flat_map(|byte| [byte & 15, byte >> 4]);
        Some(stem.chars().chain(halves.take(head / 4).map(|half| DIGITS[usize::from(half)].into())).collect())
    }
}

/// There is none if the bytes are damaged past reading.
pub fn unpack(line: &[u8], bytes: &[u8]) -> Option<Record<Chess>> {
    let (mut record, mut input) = (Record::new(Tree::new(Chess::start(Variant::Chess))), Unpacker(bytes));
    let outcomes = [Outcome::Win(Color::Black), Outcome::Draw, Outcome::Win(Color::White)];
    record.outcome = outcomes.get(input.number()? as usize).copied();
    while let place @ 1.. = input.number()? as usize {
        let name = if place == 1 { input.text(&[])? } else { NAMES.get(place - 2)?.to_string() };
        record.tags.add(&name, input.text(stems(&name))?);
    }
    let mut nodes = vec![NodeId::ROOT];
    moves(usual_codes(line)?).for_each(|mv| nodes.push(record.tree.add(nodes[nodes.len() - 1], mv)));

    let (mut ply, mut clocks, mut unit, mut comment) = (0, [0_i64; 2], 10, String::new());
    loop {
        let kind = input.number();
        if !matches!(kind, Some(TEXT | EVAL | CLOCK | TENTHS)) {
            record.tree.notes_mut(*nodes.get(ply)?).add(Note::Comment(&std::mem::take(&mut comment)));
        }
        let mut change = None;
        match kind {
            None => return Some(record),
            Some(NEXT) => ply += 1,
            Some(SKIP) => ply += input.number()? as usize,
            Some(GLYPH) => {
                record.tree.notes_mut(*nodes.get(ply)?).add(Note::Glyph(*input.0.split_off_first()?))
            }
            Some(TEXT) => comment += &input.text(&[])?,
            Some(EVAL) => write!(comment, "[%eval {}]", input.text(&[])?).ok()?,
            Some(CLOCK) => change = Some(input.number()?),
            Some(NEW_COMMENT) => {}
            Some(TENTHS) => unit = 1,
            Some(even) => (ply, change) = (ply + 1, Some(even / 2)),
        }
        if let Some(change) = change {
            clocks[ply % 2] += unit * ((change / 2) as i64 ^ -((change % 2) as i64));
            let time = Duration::from_millis(u64::try_from(clocks[ply % 2]).ok()?.checked_mul(100)?);
            write!(comment, " [%{}]", Command::clock_text(time)).ok()?;
        }
    }
}
