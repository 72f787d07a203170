//! Puzzles, from the user's mistakes and from sets.

use std::collections::HashSet;

use rusqlite::{Connection, OptionalExtension, params};
use serde::Deserialize;
use tabiya_core::game::chess::Chess;
use tabiya_core::game::{Color, Rules};

use super::digest::{Heading, key};
use super::entries::number_of;
use super::filter::Filter;
use super::progress::{COLUMNS, Progress};
use super::reviews::reviewed_games;
use super::search::row;
use super::{Error, Library, Result};

/// A puzzle on its way in.
pub struct NewPuzzle {
    /// The one that the solver is to move in.
    pub position: Chess,
    pub rating: Option<u16>,
    /// For a mistake, the share of its player's peers who would find the best move.
    pub findable: Option<f64>,
    pub motifs: Vec<String>,
    /// The coach's. The library does not look inside.
    pub task: String,
}

pub struct StoredPuzzle {
    pub id: u32,
    /// That of its progress.
    pub key: i64,
    pub rating: Option<u16>,
    pub motifs: Vec<String>,
    pub task: String,
    /// The id and the heading of the game that it is from.
    pub game: Option<(String, Heading)>,
    pub ply: Option<u32>,
}

/// As much of a puzzle as it takes to count it and to choose it.
pub struct Card {
    pub id: u32,
    /// Two puzzles with one key have one position, and share their progress.
    pub key: i64,
    motifs: String,
    /// There is none until it has been tried.
    pub progress: Option<Progress>,
}

/// Which puzzles are meant.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(default, rename_all = "camelCase")]
pub struct Deck {
    /// With none, the mistakes in reviewed games.
    pub set: Option<String>,
    /// Those games. Only the mistakes of its player count.
    pub games: Option<Filter>,
    /// Only the mistake at this ply, from 1.
    pub ply: Option<u32>,
    /// Only these mistakes: each is its game's id, and its ply.
    pub mistakes: Option<Vec<(String, u32)>>,
    pub min_rating: Option<u16>,
    pub max_rating: Option<u16>,
}

impl Card {
    pub fn motifs(&self) -> impl Iterator<Item = &str> {
        self.motifs.split_terminator(',')
    }
}

impl Library {
    /// Those of a set in its order, or the mistakes whose best move is the most findable first.
    pub fn cards(&self, deck: &Deck) -> Result<Vec<Card>> {
        self.read(|db| {
                        let sql = |condition: &str| {
                format!(
                    "SELECT puzzle, key, motifs, ply, is_whites, findable, {COLUMNS} FROM puzzles LEFT JOIN progress USING (key)
                     WHERE {condition} AND (?2 IS NULL OR ply = ?2) AND (?3 IS NULL OR rating >= ?3) AND (?4 IS NULL OR rating <= ?4)
                     ORDER BY ply, puzzle"
                )
            };
            let card = |row: &rusqlite::Row<'_>| {
                Ok(Card { id: row.get(0)?, key: row.get(1)?, motifs: row.get(2)?, progress: Progress::read(row)? })
            };
            let Deck { ply, min_rating, max_rating, .. } = deck;
            if let Some(name) = &deck.set {
                let mut query = db.prepare(&sql("set_name = ?1"))?;
                return Ok(query.query_map(params![name, ply, min_rating, max_rating], card)?.collect::<Result<_, _>>()?);
            }
            let numbered = |(id, ply): &(String, u32)| Ok((number_of(db, id)?, *ply));
            let chosen = deck.mistakes.as_ref().map(|all| all.iter().map(numbered).collect::<Result<HashSet<_>>>()).transpose()?;
            let (mut query, mut found) = (db.prepare(&sql("game = ?1"))?, Vec::new());
            for game in reviewed_games(db, &deck.games.clone().unwrap_or_default())?.0.iter().rev() {
                let mut rows = query.query(params![game.number, ply, min_rating, max_rating])?;
                while let Some(row) = rows.next()? {
                    let (place, side) = ((Some(game.number), row.get(3)?), Color::from_white(row.get(4)?));
                    if game.sides[side] && chosen.as_ref().is_none_or(|chosen| chosen.contains(&place)) {
                        found.push((row.get::<_, Option<f64>>(5)?.unwrap_or(-1.0), card(row)?));
                    }
                }
            }
            found.sort_by(|(one, _), (other, _)| other.total_cmp(one));
            Ok(found.into_iter().map(|(_, card)| card).collect())
        })
    }

    pub fn puzzle(&self, id: u32) -> Result<StoredPuzzle> {
        self.read(|db| {
            let sql = "SELECT key, rating, motifs, task, game, ply FROM puzzles WHERE puzzle = ?";
            let (key, rating, motifs, task, game, ply): (_, _, String, _, Option<i64>, _) =
                db.query_row(sql, [id], |row| row.try_into()).optional()?.ok_or_else(gone)?;
            let game = game.map(|number| row(db, number)).transpose()?.map(|row| (row.id, row.heading));
            let motifs = motifs.split_terminator(',').map(String::from).collect();
            Ok(StoredPuzzle { id, key, rating, motifs, task, game, ply })
        })
    }

    /// The names of the sets.
    pub fn sets(&self) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT set_name FROM puzzles WHERE set_name IS NOT NULL ORDER BY set_name";
        self.read(|db| Ok(db.prepare(sql)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?))
    }

    /// Says how many were of positions that the set lacked.
    pub fn add_to_set(&self, name: &str, puzzles: &[NewPuzzle]) -> Result<u32> {
        self.write(|db| puzzles.iter().map(|puzzle| insert(db, Some(name), None, puzzle)).sum())
    }

    /// The progress stays, for when the set is loaded again.
    pub fn remove_set(&self, name: &str) -> Result<()> {
        self.write(|db| Ok(db.execute("DELETE FROM puzzles WHERE set_name = ?", [name]).map(drop)?))
    }
}

/// A mistake that was there before keeps its id, since it may be on a board.
pub(super) fn replace_mistakes(db: &Connection, game: i64, mistakes: &[(u32, NewPuzzle)]) -> Result<()> {
    let keys: serde_json::Value = mistakes.iter().map(|(_, puzzle)| key(&puzzle.position)).collect();
    let sql = "DELETE FROM puzzles WHERE game = ? AND key NOT IN (SELECT value FROM json_each(?))";
    db.execute(sql, params![game, keys.to_string()])?;
    mistakes.iter().try_for_each(|(ply, puzzle)| insert(db, None, Some((game, *ply)), puzzle).map(drop))
}

fn insert(db: &Connection, set: Option<&str>, origin: Option<(i64, u32)>, puzzle: &NewPuzzle) -> Result<u32> {
    let mut insert = db.prepare_cached(
        "INSERT INTO puzzles VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT (game, key) DO UPDATE
         SET ply = excluded.ply, findable = excluded.findable, motifs = excluded.motifs, task = excluded.task
         ON CONFLICT DO NOTHING",
    )?;
    let (NewPuzzle { position, rating, findable, motifs, task }, (game, ply)) = (puzzle, origin.unzip());
    let row = params![
        set,
        game,
        ply,
        key(position),
        position.turn().is_white(),
        rating,
        findable,
        motifs.join(","),
        task
    ];
    Ok(insert.execute(row)? as u32)
}

fn gone() -> Error {
    Error::Refused("the puzzle is no longer in the library".into())
}
