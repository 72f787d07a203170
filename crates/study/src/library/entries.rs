//! Saving, fetching, deleting and restoring entries.

use rusqlite::{Connection, OptionalExtension, named_params, params};
use serde::{Deserialize, Serialize};

use super::digest::{Digest, checksum, search_key};
use super::salvage::salvage_text;
use super::{Error, Library, Result, check_length};

/// In bytes, for its PGN and for its state.
pub const LARGEST_ENTRY: usize = 16 << 20;
const LONGEST_ID: usize = 100;
/// As in the view `shelves`.
const GAMES_ON_A_SHELF: i64 = 512;

/// A game, or the points of a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Entry {
    pub id: String,
    /// It grows with each change. In a save it is the last that the saver saw, or 0 for a new entry.
    pub revision: u32,
    pub pgn: String,
    /// What the page needs to go on with it. The library does not look inside.
    pub state: Option<String>,
}

/// What came of a save. Unless it is `saved`, nothing was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "status", rename_all = "camelCase")]
pub enum Saved {
    Saved {
        revision: u32,
    },
    /// Another save came first.
    Stale,
    Deleted,
}

/// What an id stands for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "status", rename_all = "camelCase")]
pub enum Found {
    Present { entry: Entry },
    Deleted { entry: Entry },
    Unknown,
}

/// An entry as it lies in the file.
pub(super) struct Stored {
    pub number: i64,
    pub is_deleted: bool,
    pub entry: Entry,
}

impl Stored {
    pub const SELECT: &str =
        "SELECT number, deleted, id, revision, pgn, state FROM games JOIN texts ON game = number";

    pub fn from_row(row: &rusqlite::Row<'_>) -> rusqlite::Result<Self> {
        let entry = Entry { id: row.get(2)?, revision: row.get(3)?, pgn: row.get(4)?, state: row.get(5)? };
        Ok(Self { number: row.get(0)?, is_deleted: row.get(1)?, entry })
    }

    pub fn with_id(db: &Connection, id: &str) -> Result<Option<Self>> {
        let mut query = db.prepare_cached(&format!("{} WHERE id = ?", Self::SELECT))?;
        Ok(query.query_row([id], Self::from_row).optional()?)
    }
}

impl Library {
    pub fn get(&self, id: &str) -> Result<Found> {
        let sound = |db: &Connection| {
            let (stored, mut damage) = (Stored::with_id(db, id)?, Vec::new());
            if let Some(stored) = &stored {
                salvage_text(db, stored.number, &mut damage);
            }
            damage.pop().map_or(Ok(stored), |damage| Err(Error::Storage(damage)))
        };
        Ok(match self.read(sound)? {
            Some(Stored { is_deleted: false, entry, .. }) => Found::Present { entry },
            Some(Stored { entry, .. }) => Found::Deleted { entry },
            None => Found::Unknown,
        })
    }

    /// Saving what is already there succeeds whatever the revision, so a save whose answer was lost can be repeated.
    pub fn save(&self, entry: &Entry) -> Result<Saved> {
        check_length("a game's id", &entry.id, LONGEST_ID)?;
        check_length("the game", &entry.pgn, LARGEST_ENTRY)?;
        check_length("the game's state", entry.state.as_deref().unwrap_or_default(), LARGEST_ENTRY)?;
        let digest = Digest::of(&entry.pgn)?;
        self.write(|db| {
            let number = match Stored::with_id(db, &entry.id)? {
                Some(Stored { is_deleted: true, .. }) => return Ok(Saved::Deleted),
                Some(Stored { entry: old, .. }) if old.pgn == entry.pgn && old.state == entry.state => {
                    return Ok(Saved::Saved { revision: old.revision });
                }
                Some(old) if old.entry.revision != entry.revision => return Ok(Saved::Stale),
                old => old.map(|old| old.number),
            };
            Ok(Saved::Saved { revision: store(db, number, entry, &digest)? })
        })
    }

    /// Hides entries until they are restored, and says how many there were.
    pub fn delete(&self, ids: &[String]) -> Result<u32> {
        self.mark_deleted(ids, true)
    }

    pub fn restore(&self, ids: &[String]) -> Result<u32> {
        self.mark_deleted(ids, false)
    }

    fn mark_deleted(&self, ids: &[String], is_deleted: bool) -> Result<u32> {
        let sql =
            "UPDATE games SET deleted = ?1 WHERE deleted <> ?1 AND id IN (SELECT value FROM json_each(?2))";
        self.write(|db| {
            let count = db.execute(sql, params![is_deleted, serde_json::json!(ids).to_string()])?;
            db.execute("DELETE FROM queue WHERE (SELECT deleted FROM games WHERE number = game)", [])?;
            Ok(count as u32)
        })
    }
}

/// Writes the entry's next revision, and returns it. A new entry has no `number` yet.
pub(super) fn store(db: &Connection, number: Option<i64>, entry: &Entry, digest: &Digest) -> Result<u32> {
    let (heading, revision, line) =
        (&digest.heading, entry.revision.wrapping_add(1), checksum(&digest.lines));
    let key = |name: &Option<String>| search_key(name.as_deref().unwrap_or_default());
    db.prepare_cached(
        "REPLACE INTO games VALUES (:number, :id, :revision, FALSE, :checksum, :line, :identity, :variant, :result,
            :date, :time, :white_key, :black_key, :opening_key, :eco, :opening, :white, :black, :white_elo,
            :black_elo, :event, :time_control, :score, :moves)",
    )?
    .execute(named_params! {
        ":number": number,
        ":id": entry.id,
        ":revision": revision,
        ":checksum": checksum(&entry.pgn),
        ":line": line,
        ":identity": checksum(&digest.identity()),
        ":variant": heading.variant.to_string(),
        ":result": heading.result,
        ":date": heading.date,
        ":time": heading.time,
        ":white_key": key(&heading.white),
        ":black_key": key(&heading.black),
        ":opening_key": key(&heading.opening),
        ":eco": heading.eco,
        ":opening": heading.opening,
        ":white": heading.white,
        ":black": heading.black,
        ":white_elo": heading.white_elo,
        ":black_elo": heading.black_elo,
        ":event": heading.event,
        ":time_control": heading.time_control,
        ":score": heading.score,
        ":moves": heading.moves,
    })?;
    let game = db.last_insert_rowid();
    db.prepare_cached("REPLACE INTO texts VALUES (?, ?, ?)")?.execute(params![
        game,
        entry.pgn,
        entry.state
    ])?;

    let shelf = game / GAMES_ON_A_SHELF;
    if number.is_some() {
        db.prepare_cached("DELETE FROM positions WHERE shelf = ? AND game = ?")?.execute([shelf, game])?;
    }
    let mut insert = db.prepare_cached("INSERT OR IGNORE INTO positions VALUES (?, ?, ?, ?, ?, ?)")?;
    for visit in &digest.visits {
        insert.execute(params![shelf, visit.key, game, visit.part, visit.played, visit.white_half_points])?;
    }
    Ok(revision)
}
