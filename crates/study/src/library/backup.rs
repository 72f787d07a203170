//! Restoring a backup, which is a library in a single file. That adds what it holds, and takes nothing away.

use std::io::Read;
use std::path::Path;

use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;

use super::digest::{Digest, checksum};
use super::duplicates::{Novelty, novelty, says_all_of};
use super::entries::{Entry, Stored, store};
use super::filter::Selection;
use super::reviews::ADD_EVALUATIONS;
use super::salvage::{salvage_numbers, salvage_text};
use super::{Error, Library, Result, random_token};

/// Entries that are restored at a time, so that saves get in between.
const BATCH: usize = 200;

/// What a backup has brought.
#[derive(Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Restored {
    /// The games that the library lacked, had deleted, or had less of.
    pub games: u32,
    /// Those that it had.
    pub unchanged: u32,
    /// What could not be read from the backup.
    pub damage: Vec<String>,
}

impl Library {
    /// Adds the games, reviews, puzzles and progress of a backup, or of any copy of a library, even a damaged one.
    /// `log` is the write-ahead log that lay beside such a copy.
    pub fn restore_backup(&self, source: impl Read, log: Option<&Path>) -> Result<Restored> {
        let copy = self.open_backup(source, log)?;
        let old = &copy.0;
        let mut restored = Restored::default();
        for batch in salvage_numbers(old, &Selection::everything())?.chunks(BATCH) {
            self.write_batch(|db| {
                batch.iter().try_for_each(|&number| restore_entry(old, number, db, &mut restored))
            })?;
        }
        for (what, select, insert) in BESIDE_THE_GAMES {
            let rows = self.copy_rows(old, select, insert);
            restored
                .damage
                .extend(rows?.err().map(|cause| format!("some of its {what} cannot be read: {cause}")));
        }
        self.write(|_| Ok(restored))
    }

    /// The inner error is the backup's.
    fn copy_rows(&self, old: &Connection, select: &str, insert: &str) -> Result<rusqlite::Result<()>> {
        let mut query = old.prepare(select)?;
        let mut rows = query.query_map([], values)?.peekable();
        while rows.peek().is_some_and(|row| row.is_ok()) {
            let batch = std::iter::from_fn(|| rows.next_if(|row| row.is_ok())).take(10 * BATCH).flatten();
            self.write_batch(|db| insert_rows(db, insert, batch))?;
        }
        Ok(rows.next().transpose().map(drop))
    }
}

/// What belongs to no one game: its name, how it is read from a backup, and how it is added.
const BESIDE_THE_GAMES: [(&str, &str, &str); 3] = [
    ("reviews", "SELECT checksum, line, opinions FROM opinions", ADD_EVALUATIONS),
    (
        "puzzles",
        "SELECT set_name, key, is_whites, rating, motifs, task FROM puzzles WHERE set_name IS NOT NULL ORDER BY puzzle",
        "INSERT OR IGNORE INTO puzzles (set_name, key, is_whites, rating, motifs, task) VALUES (?, ?, ?, ?, ?, ?)",
    ),
    (
        "progress with puzzles",
        "SELECT key, rung, due FROM progress",
        "INSERT OR IGNORE INTO progress VALUES (?, ?, ?)",
    ),
];

type Values = Vec<rusqlite::types::Value>;

fn values(row: &rusqlite::Row<'_>) -> rusqlite::Result<Values> {
    (0..row.as_ref().column_count()).map(|column| row.get(column)).collect()
}

fn insert_rows(db: &Connection, insert: &str, rows: impl IntoIterator<Item = Values>) -> Result<()> {
    let mut insert = db.prepare_cached(insert)?;
    Ok(rows.into_iter().try_for_each(|row| insert.execute(rusqlite::params_from_iter(row)).map(drop))?)
}

fn restore_entry(old: &Connection, number: i64, db: &Connection, restored: &mut Restored) -> Result<()> {
    let Some(pgn) = salvage_text(old, number, &mut restored.damage) else { return Ok(()) };
    let rest = "SELECT id, revision, state, deleted FROM games JOIN texts ON game = number WHERE number = ?";
    let (id, revision, state, is_deleted) = match old.query_row(rest, [number], |row| row.try_into()) {
        Ok(found) => found,
        Err(_) => (random_token()?, 0, None, false),
    };
    let entry = Entry { id, revision, pgn, state };
    let (place, is_changed) = match merge(db, entry, is_deleted) {
        Err(Error::Refused(cause)) => {
            restored.damage.push(format!("game {number} is left out: {cause}"));
            return Ok(());
        }
        merged => merged?,
    };
    *if is_changed { &mut restored.games } else { &mut restored.unchanged } += u32::from(!is_deleted);
    // A lesson that cannot be read is made again from the review.
    if let Ok(Some((lesson, mistakes))) = lesson(old, number, place)
        && !db.prepare_cached("SELECT 1 FROM reviewed WHERE game = ?")?.exists([place])?
    {
        db.execute("DELETE FROM puzzles WHERE game = ?", [place])?;
        insert_rows(db, "REPLACE INTO lessons VALUES (?, ?, ?, ?, ?, ?)", [lesson])?;
        insert_rows(db, "INSERT INTO puzzles VALUES (NULL, NULL, ?, ?, ?, ?, ?, ?, ?, ?)", mistakes)?;
    }
    Ok(())
}

/// A game's lesson and its puzzles, as rows for the game at another `place`.
fn lesson(old: &Connection, number: i64, place: i64) -> rusqlite::Result<Option<(Values, Vec<Values>)>> {
    let sql = "SELECT ?2, reviewed_line, reviewed_checksum, version, white_summary, black_summary FROM reviewed WHERE game = ?1";
    let Some(lesson) = old.prepare_cached(sql)?.query_row([number, place], values).optional()? else {
        return Ok(None);
    };
    let sql = "SELECT ?2, ply, key, is_whites, rating, findable, motifs, task FROM puzzles WHERE game = ?1";
    Ok(Some((
        lesson,
        old.prepare_cached(sql)?.query_map([number, place], values)?.collect::<Result<_, _>>()?,
    )))
}

/// Returns the entry that now says all that this one does, and whether the library has changed. Where the two have
/// gone separate ways, both are kept.
fn merge(db: &Connection, mut entry: Entry, is_deleted: bool) -> Result<(i64, bool)> {
    let keep = |present: Stored| {
        let sql = "UPDATE games SET deleted = FALSE WHERE number = ? AND deleted AND NOT ?";
        Ok((present.number, db.execute(sql, params![present.number, is_deleted])? > 0))
    };
    let mut replaced = None;
    if let Some(present) = Stored::with_id(db, &entry.id)? {
        let sum: u32 =
            db.query_row("SELECT checksum FROM games WHERE number = ?", [present.number], |row| row.get(0))?;
        let is_repair = checksum(&present.entry.pgn) != sum && checksum(&entry.pgn) == sum;
        if !is_repair && (present.entry.pgn == entry.pgn || says_all_of(&present.entry.pgn, &entry.pgn)) {
            return keep(present);
        } else if is_repair || says_all_of(&entry.pgn, &present.entry.pgn) {
            replaced = Some(present);
        } else {
            entry.id = random_token()?;
        }
    }
    let digest = Digest::of(&entry.pgn)?;
    if replaced.is_none()
        && let Novelty::Within(present) = novelty(db, &entry.pgn, &digest)?
        // Two games that were played on the board are two, however alike.
        && (entry.state.is_none() || present.entry.pgn == entry.pgn && present.entry.state == entry.state)
    {
        return keep(present);
    }
    // A tab that has the game open must see that it has changed.
    entry.revision =
        replaced.as_ref().map_or(entry.revision, |present| present.entry.revision.max(entry.revision));
    store(db, replaced.as_ref().map(|present| present.number), &entry, &digest)?;
    let stays_deleted = is_deleted && replaced.is_none_or(|present| present.is_deleted);
    let sql = "UPDATE games SET deleted = ? WHERE id = ? RETURNING number";
    Ok((db.query_row(sql, params![stays_deleted, entry.id], |row| row.get(0))?, true))
}
