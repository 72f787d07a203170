//! Listing and exploring the entries that a filter lets through.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rusqlite::Connection;
use serde::Serialize;
use tabiya_core::game::chess::Move;
use tabiya_core::game::{ByColor, Color, Rules, Variant, with_rules};

use super::digest::{Heading, Parts};
use super::entries::Stored;
use super::filter::{Filter, Position};
use super::line::{UNFINISHED, moves, usual_codes};
use super::replay::Step;
use super::scan::{Hit, Onward, Selection};
use super::shelf::Card;
use super::{Error, Library, Result};

const MOST_ROWS: u32 = 1000;

/// One page of a list.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Listing {
    /// On all pages together.
    pub total: u32,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Row {
    pub id: String,
    #[serde(flatten)]
    pub heading: Heading,
}

/// A move that was played in a position, and how those games ended. Unfinished ones count only in `games`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Continuation {
    pub uci: String,
    pub san: String,
    pub games: u32,
    pub white: u32,
    pub draws: u32,
    pub black: u32,
    /// The mover's share of the points, from 0 to 1.
    pub score: Option<f64>,
    /// The mean of the games' ratings.
    pub rating: Option<u32>,
    pub last_year: Option<u32>,
}

/// The start of a game of chess from the usual position.
pub struct Opened {
    /// It tells the games of one library apart.
    pub number: i64,
    pub moves: Vec<Move>,
    /// Those that the filter's player had.
    pub sides: ByColor<bool>,
    pub ratings: ByColor<Option<u16>>,
    pub half_points: ByColor<Option<u8>>,
}

/// The games in which one move was played.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// By White's half points, and then the unfinished.
    results: [u32; 4],
    rated: u64,
    ratings: u64,
    last_date: u32,
}

impl Tally {
    fn add(&mut self, other: &Self) {
        self.results = std::array::from_fn(|result| self.results[result] + other.results[result]);
        (self.rated, self.ratings) = (self.rated + other.rated, self.ratings + other.ratings);
        self.last_date = self.last_date.max(other.last_date);
    }
}

type SavedState = (String, String, [Option<u16>; 2]);

impl Library {
    /// The latest played come first, and games without a date last. A page has at most 1,000 rows.
    pub fn list(&self, filter: &Filter, offset: u32, limit: u32) -> Result<Listing> {
        self.read(|db| {
            let end = offset.saturating_add(limit.min(MOST_ROWS)) as usize;
            let (newest, total) = self.newest(db, filter, end, |_| true)?;
            let rows = newest.iter().skip(offset as usize).map(|one| row(db, one.number));
            Ok(Listing { total, rows: rows.collect::<Result<_>>()? })
        })
    }

    /// The moves that were played in the filter's position, the commonest first. Each point of a match counts.
    pub fn explore(&self, filter: &Filter) -> Result<Vec<Continuation>> {
        let position = filter.position.as_ref().ok_or(Error::Refused("no position is given".into()))?;
        let shares = self.read(|db| self.in_shares(db, filter, tallies))?;
        let mut tallies = BTreeMap::<String, Tally>::new();
        shares.into_iter().flatten().for_each(|(text, tally)| tallies.entry(text).or_default().add(&tally));
        with_rules!(position.variant, R => continuations::<R>(position, tallies))
    }

    /// The first `plies` of the `most` latest games, the latest first.
    pub fn openings(&self, filter: &Filter, most: usize, plies: usize) -> Result<Vec<Opened>> {
        self.read(|db| {
            let is_usual = |Hit { card, .. }: &Hit<'_>| {
                card.head().is_some() && card.variant == Variant::Chess as u8 && card.has_moves == 1
            };
            let (newest, _) = self.newest(db, filter, most, is_usual)?;
            let mut query = db.prepare_cached("SELECT line FROM games WHERE number = ?")?;
            let opened = newest.iter().map(|one| {
                let line: Vec<u8> = query.query_row([one.number], |row| row.get(0))?;
                let Card { ratings, half_points, .. } = one.card;
                Ok(Opened {
                    number: one.number,
                    moves: moves(usual_codes(&line).unwrap_or_default())
                        .take(plies)
                        .map_while(|mv| mv)
                        .collect(),
                    sides: one.sides,
                    ratings: ByColor::new_with(|side| {
                        Some(ratings[side.fold_wb(0, 1)]).filter(|&rating| rating > 0)
                    }),
                    half_points: ByColor::new_with(|side| {
                        (half_points < UNFINISHED).then(|| side.fold_wb(half_points, 2 - half_points))
                    }),
                })
            });
            opened.collect()
        })
    }

    pub fn row_of(&self, game: &Opened) -> Result<Row> {
        self.read(|db| row(db, game.number))
    }

    /// The states that the board has saved, the oldest first, each with its game's id, White's rating and Black's.
    pub fn states(&self) -> Result<Vec<SavedState>> {
        let sql = "SELECT number FROM games INDEXED BY games_with_state WHERE state IS NOT NULL AND collections > 0";
        self.read(|db| {
            let mut query = db.prepare(sql)?;
            let state = |number: rusqlite::Result<i64>| {
                let stored = Stored::at(db, number?)?;
                let first =
                    stored.pgn().and_then(|pgn| super::digest::games(&pgn).next()?.ok()).unwrap_or_default();
                let ratings = Color::ALL.map(|side| first.tags.rating(side).map(|rating| rating as u16));
                Ok((stored.id(), stored.label.state.unwrap_or_default(), ratings))
            };
            query.query_map([], |row| row.get(0))?.map(state).collect()
        })
    }
}

/// A damaged game has an empty heading.
pub(super) fn row(db: &Connection, number: i64) -> Result<Row> {
    let stored = Stored::at(db, number)?;
    let heading = stored.pgn().and_then(|pgn| Parts::of(&pgn).ok()).unwrap_or_default().heading;
    Ok(Row { id: stored.id(), heading })
}

/// By their moves, as UCI writes them.
fn tallies(db: &Connection, selection: &Selection, shelves: &[i64]) -> Result<Vec<(String, Tally)>> {
    let (mut found, mut places) = (Vec::<(String, Tally)>::new(), vec![u16::MAX; Step::COUNT]);
    selection.scan(db, shelves, |Hit { card, onward, .. }| {
        for (half_points, mv) in onward {
            let mut place_of = |text: String| {
                found.iter().position(|(known, _)| *known == text).unwrap_or_else(|| {
                    found.push((text, Tally::default()));
                    found.len() - 1
                })
            };
            let place = match mv {
                Onward::Text(text) => place_of(text.clone()),
                Onward::Step(step) => {
                    if places[step.number()] == u16::MAX {
                        places[step.number()] =
                            place_of(step.uci().map(|uci| uci.to_string()).unwrap_or_default()) as u16;
                    }
                    places[step.number()].into()
                }
            };
            let (tally, rating) = (&mut found[place].1, card.rating());
            tally.results[usize::from(*half_points) % 4] += 1;
            (tally.rated, tally.ratings) =
                (tally.rated + u64::from(rating.is_some()), tally.ratings + rating.map_or(0, u64::from));
            tally.last_date = tally.last_date.max(card.date);
        }
    })?;
    Ok(found)
}

fn continuations<R: Rules>(sought: &Position, tallies: BTreeMap<String, Tally>) -> Result<Vec<Continuation>> {
    let position = sought.parse::<R>()?;
    let continuation = |(text, Tally { results, rated, ratings, last_date }): (String, Tally)| {
        let (mv, [black, draws, white, _]) = (position.parse_move(&text)?, results);
        let (finished, wins) = (black + draws + white, position.turn().fold_wb(white, black));
        Some(Continuation {
            uci: position.move_text(mv),
            san: position.san(mv),
            games: results.iter().sum(),
            white,
            draws,
            black,
            score: (finished > 0).then(|| (f64::from(wins) + f64::from(draws) / 2.0) / f64::from(finished)),
            rating: (ratings + rated / 2).checked_div(rated).map(|mean| mean as u32),
            last_year: (last_date > 0).then_some(last_date / 10_000),
        })
    };
    let mut found: Vec<_> = tallies.into_iter().filter_map(continuation).collect();
    found.sort_by_key(|continuation| (Reverse(continuation.games), continuation.uci.clone()));
    Ok(found)
}
