//! What is derived from an entry's PGN: the heading that lists show, its positions, and its checksums.

use serde::Serialize;
use tabiya_core::game::{Color, History, Rules, Variant};
use tabiya_core::text::{literal, one_line};
use tabiya_record::{
    Flaw, Opening, Point, RawGame, Record, Tags, could_be_one_moment, dotted_date, file_lines, pgn_games,
    sortable_date,
};

/// The games of one entry, which are the points of a match.
pub const MOST_PARTS: usize = 1000;
/// The characters that a heading keeps of a tag.
const LONGEST_TAG: usize = 100;
/// Games that differ in one of these are different games, even if their moves are the same.
const IDENTIFYING: [&str; 7] = ["White", "Black", "Date", "UTCDate", "Time", "UTCTime", "Round"];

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

/// A position on a main line.
pub struct Visit {
    pub key: i64,
    pub part: u32,
    /// There is none at the end.
    pub played: Option<String>,
    pub white_half_points: Option<u8>,
}

#[derive(Default)]
pub struct Digest {
    pub heading: Heading,
    pub visits: Vec<Visit>,
    /// The start and the moves of each main line.
    pub lines: String,
    /// The values of the [`IDENTIFYING`] tags: as all copies of the game have them, and as this one does.
    occasions: [String; 2],
    pub parts: usize,
    /// Of a match's first point.
    starts_in_second_half: Option<bool>,
}

impl Digest {
    pub fn of(pgn: &str) -> Result<Self, Flaw> {
        let mut digest = Self::default();
        for raw in games(pgn) {
            let raw = raw?;
            let line = raw.line;
            with_record!(raw, record => digest.add(&record).map_err(|cause| Flaw { line, cause }))?;
        }
        (digest.parts > 0).then_some(digest).ok_or(Flaw { line: 1, cause: "there is no game".into() })
    }

    /// Adds the entry's next game. After an error it is as it was.
    pub fn add<R: Rules>(&mut self, record: &Record<R>) -> Result<(), String> {
        record.tree.check_size()?;
        if self.parts == MOST_PARTS {
            return Err(format!("the match is too long: the limit is {MOST_PARTS} points"));
        }
        let (history, tags) = (record.tree.history(), &record.tags);
        if self.parts == 0 {
            self.heading = heading(record, Opening::of_game(&history));
            self.occasions = [occasion(|name| settled(tags, name)), occasion(|name| known(tags, name))];
        }
        if let Some(point) = Point::of(tags).filter(|point| point.round.is_some()) {
            let second_half =
                *self.starts_in_second_half.get_or_insert(point.second_half) != point.second_half;
            let Point { goals, outcome, .. } = Point { second_half, ..point }.in_first_colours();
            self.heading.result = outcome.map_or("*".into(), |outcome| outcome.to_string());
            self.heading.score = Some(format!("{}-{}", goals.white, goals.black));
        }
        self.heading.moves += history.plies().div_ceil(2) as u32;

        let white_half_points = record.outcome.map(|outcome| outcome.half_points(Color::White));
        let part = self.parts as u32;
        let visit = |position: &R, played| Visit { key: key(position), part, played, white_half_points };
        let visits = history
            .steps()
            .zip(history.move_texts())
            .map(|((position, _), text)| visit(&position, Some(text)));
        self.visits.extend(visits.chain([visit(history.position(), None)]));
        self.lines += &line_of(&history);
        self.parts += 1;
        Ok(())
    }

    /// Equal for all copies of one game, however they are annotated.
    pub fn identity(&self) -> String {
        format!("{} {}", self.occasions[0], self.lines)
    }

    /// What the first libraries stored in its place, where that differs.
    pub fn identity_as_written(&self) -> String {
        format!("{} {}", self.occasions[1], self.lines)
    }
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

/// A name as it is searched, so that `reti` finds Réti and `kings` King's.
pub fn search_key(name: &str) -> String {
    one_line(&deunicode::deunicode(name)).to_lowercase().replace('\'', "")
}

fn known(tags: &Tags, name: &str) -> Option<String> {
    let value = tags.known(name)?;
    Some(one_line(value).chars().take(LONGEST_TAG).collect())
}

/// A tag as all copies of a game have it. Dates get dots. A study stamps an old game with the day and time of its
/// own making, which are not the game's.
fn settled(tags: &Tags, name: &str) -> Option<String> {
    let [date, stamp] = ["Date", "UTCDate"].map(|name| known(tags, name).as_deref().and_then(sortable_date));
    let is_foreign = name.starts_with("UTC")
        && date.zip(stamp).is_some_and(|(date, stamp)| !could_be_one_moment(&date, &stamp));
    known(tags, name)
        .filter(|_| !is_foreign)
        .map(|value| if name.ends_with("Date") { dotted_date(&value) } else { value })
}

/// Libraries hold checksums of this text, so it must not change.
fn occasion(value: impl Fn(&str) -> Option<String>) -> String {
    let values =
        IDENTIFYING.map(|name| value(name).map_or("None".into(), |text| format!("Some({})", literal(&text))));
    format!("[{}]", values.join(", "))
}

fn heading<R: Rules>(record: &Record<R>, opening: Option<Opening>) -> Heading {
    let tag = |name: &str| settled(&record.tags, name);
    let rating = |name: &str| tag(name)?.parse().ok();
    // The day must be the one that the time is of.
    let universal = tag("UTCTime").map(|time| (tag("UTCDate").or(tag("Date")), Some(time)));
    let (date, time) =
        universal.unwrap_or((tag("Date").or(tag("UTCDate")), tag("Time").or(tag("StartTime"))));
    Heading {
        white: tag("White"),
        black: tag("Black"),
        white_elo: rating("WhiteElo"),
        black_elo: rating("BlackElo"),
        event: tag("Event"),
        date: date.as_deref().and_then(sortable_date),
        time: time.map(|time| if time.find(':') == Some(1) { format!("0{time}") } else { time }),
        time_control: tag("TimeControl"),
        variant: record.tree.start().variant(),
        eco: opening.map(|opening| opening.eco.into()),
        opening: opening.map(|opening| opening.name.into()),
        moves: 0,
        result: record.outcome.map_or_else(|| record.result(), |outcome| outcome.to_string()),
        score: None,
    }
}
