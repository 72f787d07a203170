//! Listing and exploring the entries that a filter lets through.

use std::cmp::Reverse;

use rusqlite::{Connection, params_from_iter};
use serde::Serialize;
use tabiya_core::game::{Rules, with_rules};

use super::digest::{Heading, key};
use super::filter::{Filter, Position, Selection};
use super::{Error, Library, Result};

const MOST_ROWS: u32 = 1000;
const MOST_PLAYERS: u32 = 100;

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
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Continuation {
    pub uci: String,
    pub san: String,
    pub games: u32,
    pub white: u32,
    pub draws: u32,
    pub black: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "KnownPlayer"))]
pub struct Player {
    pub name: String,
    pub games: u32,
}

type SavedState = (String, String, [Option<u16>; 2]);

impl Library {
    /// The latest played come first, and games without a date last. A page has at most 1,000 rows.
    pub fn list(&self, filter: &Filter, offset: u32, limit: u32) -> Result<Listing> {
        self.read(|db| {
            let numbers = newest_first(db, &Selection::new(db, filter)?)?;
            let page = numbers.iter().skip(offset as usize).take(limit.min(MOST_ROWS) as usize);
            let rows = page.map(|&number| row(db, number)).collect::<Result<_>>()?;
            Ok(Listing { total: numbers.len() as u32, rows })
        })
    }

    /// The moves that were played in the filter's position, the commonest first. Each point of a match counts.
    pub fn explore(&self, filter: &Filter) -> Result<Vec<Continuation>> {
        let position = filter.position.as_ref().ok_or(Error::Refused("no position is given".into()))?;
        let rest = Filter { position: None, ..filter.clone() };
        self.read(|db| {
            let selection = Selection::new(db, &rest)?;
            with_rules!(position.variant, R => explore::<R>(db, position, selection))
        })
    }

    /// The states that the board has saved, the oldest first, each with its game's id, White's rating and Black's.
    pub fn states(&self) -> Result<Vec<SavedState>> {
        let sql = "SELECT id, state, white_elo, black_elo FROM texts INDEXED BY texts_with_state CROSS JOIN games ON number = game
            WHERE state IS NOT NULL AND NOT deleted ORDER BY game";
        self.read(|db| {
            Ok(db
                .prepare(sql)?
                .query_map([], |row| Ok((row.get(0)?, row.get(1)?, [row.get(2)?, row.get(3)?])))?
                .collect::<Result<_, _>>()?)
        })
    }

    /// The hundred with the most games.
    pub fn players(&self) -> Result<Vec<Player>> {
        let sql = "SELECT max(name), count(*) FROM (
                       SELECT white_key AS key, white AS name FROM games WHERE NOT deleted
                       UNION ALL SELECT black_key, black FROM games WHERE NOT deleted AND black_key <> white_key
                   ) WHERE name IS NOT NULL GROUP BY key ORDER BY 2 DESC, key LIMIT ?";
        let player = |row: &rusqlite::Row<'_>| Ok(Player { name: row.get(0)?, games: row.get(1)? });
        self.read(|db| Ok(db.prepare(sql)?.query_map([MOST_PLAYERS], player)?.collect::<Result<_, _>>()?))
    }
}

pub(super) fn newest_first(db: &Connection, selection: &Selection) -> Result<Vec<i64>> {
    let condition = selection.condition();
    let sql =
        format!("SELECT number FROM games WHERE {condition} ORDER BY date DESC, time DESC, number DESC");
    let mut query = db.prepare(&sql)?;
    Ok(query.query_map(params_from_iter(&selection.values), |row| row.get(0))?.collect::<Result<_, _>>()?)
}

pub(super) fn row(db: &Connection, number: i64) -> Result<Row> {
    let read = |row: &rusqlite::Row<'_>| {
        let heading = Heading {
            white: row.get("white")?,
            black: row.get("black")?,
            white_elo: row.get("white_elo")?,
            black_elo: row.get("black_elo")?,
            event: row.get("event")?,
            date: row.get("date")?,
            time: row.get("time")?,
            time_control: row.get("time_control")?,
            variant: row.get::<_, String>("variant")?.parse().unwrap_or_default(),
            eco: row.get("eco")?,
            opening: row.get("opening")?,
            moves: row.get("moves")?,
            result: row.get("result")?,
            score: row.get("score")?,
        };
        Ok(Row { id: row.get("id")?, heading })
    };
    Ok(db.prepare_cached("SELECT * FROM games WHERE number = ?")?.query_row([number], read)?)
}

fn explore<R: Rules>(
    db: &Connection,
    sought: &Position,
    mut selection: Selection,
) -> Result<Vec<Continuation>> {
    let position = sought.parse::<R>()?;
    selection.require("key =", key(&position));
    let mut query = db.prepare(&format!(
        "SELECT move, half_points, count(*)
         FROM shelves CROSS JOIN positions USING (shelf) CROSS JOIN games ON number = game
         WHERE move IS NOT NULL AND {} GROUP BY move, half_points",
        selection.condition()
    ))?;
    let (mut rows, mut found) =
        (query.query(params_from_iter(&selection.values))?, Vec::<Continuation>::new());
    while let Some(row) = rows.next()? {
        let (played, half_points, games): (String, Option<u8>, u32) = row.try_into()?;
        // Chess and Chess960 write one castling move in two ways.
        let Some(mv) = position.parse_move(&played) else { continue };
        let uci = position.move_text(mv);
        let place = found.iter().position(|known| known.uci == uci).unwrap_or_else(|| {
            found.push(Continuation { uci, san: position.san(mv), ..Continuation::default() });
            found.len() - 1
        });
        let continuation = &mut found[place];
        continuation.games += games;
        match half_points {
            Some(0) => continuation.black += games,
            Some(1) => continuation.draws += games,
            Some(_) => continuation.white += games,
            None => {}
        }
    }
    found.sort_by_key(|continuation| Reverse(continuation.games));
    Ok(found)
}
