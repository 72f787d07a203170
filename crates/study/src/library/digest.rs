//! An entry as it is stored, with all that is derived from it: the heading that lists show, and its card.

use std::any::Any;
use std::borrow::Cow;

use serde::Serialize;
use tabiya_core::game::chess::Chess;
use tabiya_core::game::{Color, History, Outcome, Rules, Variant};
use tabiya_core::text::one_line;
use tabiya_record::{
    Flaw, Opening, PlainToken, Point, RawGame, Record, Speed, Tags, check_size, could_be_one_moment,
    file_lines, pgn_games, sortable_date,
};

use super::line::{self, ChessLine, usual_codes};
use super::packed::{Packer, half_points, unpack};
use super::shelf::{Card, Form, HEAD};

/// The games of one entry, which are the points of a match.
const MOST_PARTS: usize = 1000;
/// The characters that a heading keeps of a tag.
const LONGEST_TAG: usize = 100;

/// Evaluates `$body` with `$record` standing for a [`RawGame`] played out by its own rules.
macro_rules! with_record {
    ($raw:expr, $record:ident => $body:expr) => {{
        let variant = $raw.variant()?.unwrap_or_default();
        tabiya_core::with_rules!(variant, R => {
            let $record = $raw.resolve_as_tagged::<R>(variant)?;
            $body
        })
    }};
}
pub(super) use with_record;

/// What tells one entry from another. A match has the players and the sides of its first point.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Heading {
    pub white: Option<String>,
    pub black: Option<String>,
    pub white_elo: Option<u16>,
    pub black_elo: Option<u16>,
    pub event: Option<String>,
    /// As much of `2024-03-09` as is known.
    pub date: Option<String>,
    pub time: Option<String>,
    pub time_control: Option<String>,
    pub variant: Variant,
    pub eco: Option<String>,
    pub opening: Option<String>,
    /// Each is White's and Black's.
    pub moves: u32,
    /// As PGN writes it.
    pub result: String,
    /// The goals of a match.
    pub score: Option<String>,
}

/// What an entry says beside its main line.
#[derive(PartialEq, Eq)]
pub enum Body {
    /// All of its PGN.
    Text(String),
    Packed(Vec<u8>),
}

impl Body {
    pub fn checksum(&self, line: &[u8]) -> u32 {
        match self {
            Self::Text(pgn) => checksum(pgn),
            Self::Packed(bytes) => {
                let mut hasher = crc32fast::Hasher::new_with_initial(crc32fast::hash(line));
                hasher.update(bytes);
                hasher.finalize()
            }
        }
    }

    /// There is none if it is damaged past reading.
    pub fn pgn(&self, line: &[u8]) -> Option<Cow<'_, str>> {
        match self {
            Self::Text(pgn) => Some(pgn.into()),
            Self::Packed(bytes) => Some(unpack(line, bytes)?.to_string().into()),
        }
    }
}

pub struct Digest {
    pub card: Card,
    /// White's, Black's and the event's, a line each.
    pub names: String,
    /// Equal for all copies of one game, however they are annotated or decoded.
    pub identity: u32,
    pub checksum: u32,
    pub line: Vec<u8>,
    pub body: Body,
}

impl Digest {
    /// It keeps the text as it is.
    pub fn of(pgn: &str) -> Result<Self, Flaw> {
        Ok(Parts::of(pgn)?.finish(Body::Text(pgn.into())))
    }

    /// The same, but packed if that gives the same text back.
    pub fn compact(pgn: &str) -> Result<Self, Flaw> {
        let mut parts = Parts::of(pgn)?;
        let packed = parts.packed.take().map(Body::Packed);
        let packed = packed.filter(|body| body.pgn(&parts.line).is_some_and(|again| again == pgn));
        Ok(parts.finish(packed.unwrap_or_else(|| Body::Text(pgn.into()))))
    }

    /// The quick way, for a game of chess as programs write it. There is none for any other, or one with a flaw.
    pub fn of_plain(raw: &RawGame) -> Option<Self> {
        let is_usual = raw.variant().ok()?.unwrap_or_default() == Variant::Chess;
        (is_usual && ["FEN", "Half"].iter().all(|name| raw.tags.get(name).is_none())).then_some(())?;
        let (mut tokens, outcome) = (raw.plain_tokens()?, raw.outcome());
        let (mut line, mut packer) = (ChessLine::usual(), Packer::new(&raw.tags, outcome));
        for token in &mut tokens {
            match token {
                PlainToken::Move(san) => line.play_san(san)?,
                PlainToken::Number(number, is_blacks) => (number as usize == line.plies / 2 + 1
                    && !(is_blacks && line.plies % 2 == 0))
                    .then_some(())?,
                // It may hold a review, which has to be taken out.
                PlainToken::Comment(text) if text.len() > 32 && text.contains("[%review") => return None,
                PlainToken::Glyph(number) => packer.glyph(line.plies, number),
                PlainToken::Comment(text) => packer.comment(line.plies, text),
            }
        }
        (tokens.rest().trim_ascii().is_empty() && check_size(line.plies, line.plies).is_ok()).then_some(())?;
        let occasion = Occasion::of(&raw.tags);
        let card = with_chess_line(occasion.card(Variant::Chess, outcome, line.plies), &line);
        Some(Self::new(card, &occasion, None, line.bytes, Body::Packed(packer.finish())))
    }

    /// `course` is the line without its results, if it has any.
    fn new(card: Card, occasion: &Occasion<'_>, course: Option<&[u8]>, line: Vec<u8>, body: Body) -> Self {
        let course = course.unwrap_or(&line);
        let names = [&occasion.white, &occasion.black, &occasion.event]
            .map(|name| name.as_deref().unwrap_or_default());
        // A copy that was read in the wrong encoding has other characters in place of all that are not ASCII.
        let mut identity = Vec::with_capacity(100 + course.len());
        occasion.identifying().for_each(|value| {
            identity.extend(value.bytes().filter(u8::is_ascii).chain([b'\n']));
        });
        identity.extend_from_slice(course);
        let (identity, checksum) = (crc32fast::hash(&identity), body.checksum(&line));
        Self { card, names: names.join("\n"), identity, checksum, line, body }
    }

    /// Roughly the bytes that it takes.
    pub fn weight(&self) -> usize {
        self.line.len()
            + match &self.body {
                Body::Text(pgn) => pgn.len(),
                Body::Packed(bytes) => bytes.len(),
            }
    }
}

/// The games of an entry so far.
#[derive(Default)]
pub struct Parts {
    pub heading: Heading,
    pub count: usize,
    /// If it is one game, and can be.
    pub packed: Option<Vec<u8>>,
    /// The first game's.
    tags: Tags,
    card: Card,
    line: Vec<u8>,
    /// The line, as it is stored unless it is one game of chess.
    visits: Vec<u8>,
    /// The same without the results.
    course: Vec<u8>,
    starts_in_second_half: Option<bool>,
}

impl Parts {
    pub fn of(pgn: &str) -> Result<Self, Flaw> {
        let mut parts = Self::default();
        for raw in games(pgn) {
            let raw = raw?;
            let line = raw.line;
            with_record!(raw, record => parts.add(&record).map_err(|cause| Flaw { line, cause }))?;
        }
        (parts.count > 0).then_some(parts).ok_or(Flaw { line: 1, cause: "there is no game".into() })
    }

    /// Adds the entry's next game. After an error it is as it was.
    pub fn add<R: Rules>(&mut self, record: &Record<R>) -> Result<(), String> {
        record.tree.check_size()?;
        if self.count == MOST_PARTS {
            return Err(format!("the match is too long: the limit is {MOST_PARTS} points"));
        }
        let (history, tags) = (record.tree.history(), &record.tags);
        if self.count == 0 {
            let occasion = Occasion::of(tags);
            self.card = occasion.card(history.start().variant(), record.outcome, history.plies());
            (self.heading, self.tags) = (occasion.heading(record, Opening::of_game(&history)), tags.clone());
        }
        if let Some(point) = Point::of(tags).filter(|point| point.round.is_some()) {
            let second_half =
                *self.starts_in_second_half.get_or_insert(point.second_half) != point.second_half;
            let Point { goals, outcome, .. } = Point { second_half, ..point }.in_first_colours();
            self.heading.result = outcome.map_or("*".into(), |outcome| outcome.to_string());
            self.heading.score = Some(format!("{}-{}", goals.white, goals.black));
            self.card.half_points = half_points(outcome);
        }
        self.heading.moves += history.plies().div_ceil(2) as u32;

        line::add_visits(&mut self.visits, &history, half_points(record.outcome));
        line::add_visits(&mut self.course, &history, 0);
        (self.packed, self.card.form) = (None, Form::VISITS);
        if let Some(record) = (record as &dyn Any).downcast_ref::<Record<Chess>>().filter(|_| self.count == 0)
        {
            let line = ChessLine::of(&record.tree.history());
            (self.card, self.line, self.packed) =
                (with_chess_line(self.card, &line), line.bytes, Packer::pack(record));
        }
        self.count += 1;
        Ok(())
    }

    /// The same for all copies of one game, however they are annotated.
    pub fn identity(&self) -> (Vec<String>, &[u8]) {
        (Occasion::of(&self.tags).identifying().map(String::from).collect(), &self.course)
    }

    pub fn finish(self, body: Body) -> Digest {
        let (course, line) = if self.card.form == Form::VISITS {
            (Some(&self.course[..]), self.visits)
        } else {
            (None, self.line)
        };
        Digest::new(self.card, &Occasion::of(&self.tags), course, line, body)
    }
}

fn with_chess_line(mut card: Card, line: &ChessLine) -> Card {
    (card.structures, card.head_count) = (line.structures, line.replay.head_count());
    (card.opening, card.form) = (line.opening().map_or(0, |number| number + 1), Form::SET_UP);
    if let Some(codes) = usual_codes(&line.bytes) {
        let length = codes.len().min(HEAD);
        card.head[..length].copy_from_slice(&codes[..length]);
        card.form = Form::usual(codes.len());
    }
    card
}

/// Who played a game, and when, as all copies of it have that.
struct Occasion<'a> {
    tags: &'a Tags,
    white: Option<Cow<'a, str>>,
    black: Option<Cow<'a, str>>,
    event: Option<Cow<'a, str>>,
    round: Option<Cow<'a, str>>,
    local: Moment<'a>,
    universal: Moment<'a>,
}

#[derive(Default)]
struct Moment<'a> {
    written_date: Option<Cow<'a, str>>,
    /// As much of `2024-03-09` as is known.
    date: Option<String>,
    time: Option<Cow<'a, str>>,
}

impl<'a> Occasion<'a> {
    fn of(tags: &'a Tags) -> Self {
        let [local, universal] = [["Date", "Time"], ["UTCDate", "UTCTime"]].map(|[date, time]| {
            let written_date = known(tags, date);
            Moment {
                date: written_date.as_deref().and_then(sortable_date),
                written_date,
                time: known(tags, time),
            }
        });
        // A study stamps an old game with the day and time of its own making, which are not the game's.
        let dates = local.date.as_ref().zip(universal.date.as_ref());
        let is_foreign = dates.is_some_and(|(date, stamp)| !could_be_one_moment(date, stamp));
        let [white, black, event, round] = ["White", "Black", "Event", "Round"].map(|name| known(tags, name));
        let universal = if is_foreign { Moment::default() } else { universal };
        Self { tags, white, black, event, round, local, universal }
    }

    /// Games that differ in one of these are different games, even if their moves are the same.
    fn identifying(&self) -> impl Iterator<Item = &str> {
        let moments =
            [&self.local, &self.universal].into_iter().flat_map(|Moment { written_date, date, time }| {
                let whole = date.as_deref().filter(|date| date.len() == "2024-03-09".len());
                [whole.or(written_date.as_deref()), time.as_deref()]
            });
        [&self.white, &self.black, &self.round]
            .into_iter()
            .map(Option::as_deref)
            .chain(moments)
            .map(Option::unwrap_or_default)
    }

    /// The date, and the time on that day.
    fn played(&self) -> (Option<&str>, Option<Cow<'_, str>>) {
        let (first, second) = match self.universal.time {
            Some(_) => (&self.universal, &self.local),
            None => (&self.local, &self.universal),
        };
        let time = first.time.as_deref().map(Cow::from).or_else(|| known(self.tags, "StartTime"));
        (first.date.as_deref().or(second.date.as_deref()), time)
    }

    fn ratings(&self) -> [Option<u16>; 2] {
        Color::ALL.map(|side| self.tags.rating(side).map(|rating| rating as u16))
    }

    fn card(&self, variant: Variant, outcome: Option<Outcome>, plies: usize) -> Card {
        let (date, time) = self.played();
        Card {
            date: date.map_or(0, decimal),
            time: time.as_deref().map_or(0, decimal),
            ratings: self.ratings().map(Option::unwrap_or_default),
            half_points: half_points(outcome),
            variant: variant as u8,
            speed: Speed::of(self.tags).map_or(0, |speed| speed as u8 + 1),
            has_moves: u8::from(plies > 0),
            ..Card::default()
        }
    }

    fn heading<R: Rules>(&self, record: &Record<R>, opening: Option<Opening>) -> Heading {
        let ((date, time), [white_elo, black_elo]) = (self.played(), self.ratings());
        let owned = |text: &Option<Cow<'_, str>>| text.as_deref().map(String::from);
        Heading {
            white: owned(&self.white),
            black: owned(&self.black),
            white_elo,
            black_elo,
            event: owned(&self.event),
            date: date.map(String::from),
            time: time.map(|time| if time.find(':') == Some(1) { format!("0{time}") } else { time.into() }),
            time_control: owned(&known(self.tags, "TimeControl")),
            variant: record.tree.start().variant(),
            eco: opening.map(|opening| opening.eco.into()),
            opening: opening.map(|opening| opening.name.into()),
            moves: 0,
            result: record.outcome.map_or_else(|| record.result(), |outcome| outcome.to_string()),
            score: None,
        }
    }
}

/// A date or a time as one number, such as 20240309 or 183000. What is unknown is zero.
pub fn decimal(text: &str) -> u32 {
    let mut fields = text.as_bytes().split(|byte| !byte.is_ascii_digit());
    let mut next = |most: u32| {
        let digits = fields.next().unwrap_or_default().iter().take(4);
        digits.fold(0, |number, digit| 10 * number + u32::from(digit - b'0')).min(most)
    };
    next(9999) * 10_000 + next(98) * 100 + next(98)
}

fn known<'a>(tags: &'a Tags, name: &str) -> Option<Cow<'a, str>> {
    let value = tags.known(name)?;
    let is_tidy = value.bytes().all(|byte| (b' '..=b'~').contains(&byte))
        && !value.as_bytes().windows(2).any(|pair| pair == b"  ");
    Some(match is_tidy && value.len() <= LONGEST_TAG {
        true => value.into(),
        false => one_line(value).chars().take(LONGEST_TAG).collect(),
    })
}

/// A main line as one line of text.
pub fn line_of<R: Rules>(history: &History<R>) -> String {
    format!("{} {}\n", history.start().fen(), history.move_texts().join(" "))
}

pub fn games(pgn: &str) -> impl Iterator<Item = Result<RawGame, Flaw>> {
    pgn_games(file_lines(pgn.as_bytes()))
}

/// A position's key as SQLite holds it.
pub fn key<R: Rules>(position: &R) -> i64 {
    position.key().cast_signed()
}

pub fn checksum(text: &str) -> u32 {
    crc32fast::hash(text.as_bytes())
}
