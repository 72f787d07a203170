//! Puzzles, from the user's mistakes and from sets, and the progress made with them.

use rusqlite::{Connection, OptionalExtension, params, params_from_iter};
use serde::Deserialize;
use tabiya_core::game::Rules;
use tabiya_core::game::chess::Chess;

use super::digest::{Heading, key};
use super::filter::{Filter, Selection};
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
    pub rating: Option<u16>,
    pub motifs: Vec<String>,
    pub task: String,
    /// The id and the heading of the game that it is from.
    pub game: Option<(String, Heading)>,
    pub ply: Option<u32>,
}

/// Where a puzzle stands in the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub rung: u8,
    /// Milliseconds since 1970.
    pub due: i64,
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
            let (source, order, mut selection) = if let Some(name) = &deck.set {
                let mut selection = Selection::default();
                selection.require("set_name =", name.clone());
                ("puzzles", "puzzle", selection)
            } else {
                let games = Selection::new(db, &deck.games.clone().unwrap_or_default())?;
                let is_own = format!("iif(is_whites, {}, {})", games.as_white, games.as_black);
                let order = "findable DESC, date DESC, time DESC, number DESC, ply";
                ("reviewed CROSS JOIN puzzles USING (game)", order, games.and(&is_own))
            };
            if let Some(mistakes) = deck.mistakes.as_ref().filter(|_| deck.set.is_none()) {
                let list = selection.bind(serde_json::to_string(mistakes)?);
                selection = selection
                    .and(&format!("(id, ply) IN (SELECT value ->> 0, value ->> 1 FROM json_each({list}))"));
            }
            let [least, most] = [deck.min_rating, deck.max_rating].map(|rating| rating.map(u32::from));
            for (comparison, value) in [("ply =", deck.ply), ("rating >=", least), ("rating <=", most)] {
                value.inspect(|&value| selection.require(comparison, value));
            }
            let mut query = db.prepare(&format!(
                "SELECT puzzle, key, motifs, rung, due FROM {source} LEFT JOIN progress USING (key)
                 WHERE {} ORDER BY {order}",
                selection.condition()
            ))?;
            let card = |row: &rusqlite::Row<'_>| {
                let (id, key, motifs, rung, due) = row.try_into()?;
                Ok(Card {
                    id,
                    key,
                    motifs,
                    progress: Option::zip(rung, due).map(|(rung, due)| Progress { rung, due }),
                })
            };
            Ok(query.query_map(params_from_iter(&selection.values), card)?.collect::<Result<_, _>>()?)
        })
    }

    pub fn puzzle(&self, id: u32) -> Result<StoredPuzzle> {
        self.read(|db| {
            let sql = "SELECT rating, motifs, task, game, ply FROM puzzles WHERE puzzle = ?";
            let (rating, motifs, task, game, ply): (_, String, _, Option<i64>, _) =
                db.query_row(sql, [id], |row| row.try_into()).optional()?.ok_or_else(gone)?;
            let game = game.map(|number| row(db, number)).transpose()?.map(|row| (row.id, row.heading));
            let motifs = motifs.split_terminator(',').map(String::from).collect();
            Ok(StoredPuzzle { id, rating, motifs, task, game, ply })
        })
    }

    pub fn update_progress(
        &self,
        id: u32,
        next: impl FnOnce(Option<Progress>) -> Progress,
    ) -> Result<Progress> {
        self.write(|db| {
            let sql = "SELECT key, rung, due FROM puzzles LEFT JOIN progress USING (key) WHERE puzzle = ?";
            let (key, rung, due): (i64, _, _) =
                db.query_row(sql, [id], |row| row.try_into()).optional()?.ok_or_else(gone)?;
            let progress = next(Option::zip(rung, due).map(|(rung, due)| Progress { rung, due }));
            db.execute("REPLACE INTO progress VALUES (?, ?, ?)", params![key, progress.rung, progress.due])?;
            Ok(progress)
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
