//! Restoring a backup, which is a library in a single file. That adds what it holds, and takes nothing away.

use std::io::Read;
use std::path::Path;

use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;

use super::collections::{self, OWN};
use super::digest::{Body, Digest, Parts, checksum};
use super::duplicates::{Copies, Novelty, says_all_of};
use super::entries::{Label, Stored, Writer};
use super::reviews::ADD_EVALUATIONS;
use super::salvage::{highest_number, salvage};
use super::shelf::Card;
use super::{Library, Result, random_token};

/// Rows that are restored at a time, so that saves get in between. A batch of entries also ends at so many bytes.
const BATCH: usize = 4096;
const BATCH_BYTES: usize = 8 << 20;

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
        let bits = self.write_batch(|db| {
            let names = collections::all(old).unwrap_or_default();
            names
                .iter()
                .map(|(bit, name)| Ok((*bit, collections::ensure(db, name)?)))
                .collect::<Result<Vec<_>>>()
        })?;
        let (mut batch, mut bytes, last) = (Vec::new(), 0, highest_number(old)?);
        for number in 1..=last {
            if let Some(entry) = Saved::read(old, number, &bits, &mut restored.damage) {
                bytes += entry.pgn.len();
                batch.push(entry);
            }
            if number == last || batch.len() == BATCH || bytes > BATCH_BYTES {
                self.write_batch(|db| {
                    let mut copies = Copies::find(db, batch.iter().map(|entry| &entry.digest))?;
                    Writer::run(db, |writer| {
                        batch.drain(..).try_for_each(|entry| {
                            restore_entry(old, entry, writer, &mut copies, &mut restored)
                        })
                    })
                })?;
                bytes = 0;
            }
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
            let batch = std::iter::from_fn(|| rows.next_if(|row| row.is_ok())).take(BATCH).flatten();
            self.write_batch(|db| insert_rows(db, insert, batch))?;
        }
        Ok(rows.next().transpose().map(drop))
    }
}

/// What belongs to no one game: its name, how it is read from a backup, and how it is added.
const BESIDE_THE_GAMES: [(&str, &str, &str); 6] = [
    ("reviews", "SELECT checksum, line, opinions FROM opinions", ADD_EVALUATIONS),
    (
        "puzzles",
        "SELECT set_name, key, is_whites, rating, motifs, task FROM puzzles WHERE set_name IS NOT NULL ORDER BY puzzle",
        "INSERT OR IGNORE INTO puzzles (set_name, key, is_whites, rating, motifs, task) VALUES (?, ?, ?, ?, ?, ?)",
    ),
    (
        "progress with puzzles",
        "SELECT * FROM progress",
        "INSERT OR IGNORE INTO progress VALUES (?, ?, ?, ?, ?, ?)",
    ),
    (
        "repertoire",
        "SELECT is_whites, key, move FROM repertoire ORDER BY place",
        "INSERT OR IGNORE INTO repertoire VALUES (NULL, ?, ?, ?)",
    ),
    ("names", "SELECT name FROM own_names", "INSERT OR IGNORE INTO own_names VALUES (?)"),
    ("accounts", "SELECT * FROM accounts", "INSERT OR IGNORE INTO accounts VALUES (?, ?, ?, ?)"),
];

type Values = Vec<rusqlite::types::Value>;

fn values(row: &rusqlite::Row<'_>) -> rusqlite::Result<Values> {
    (0..row.as_ref().column_count()).map(|column| row.get(column)).collect()
}

fn insert_rows(db: &Connection, insert: &str, rows: impl IntoIterator<Item = Values>) -> Result<()> {
    let mut insert = db.prepare_cached(insert)?;
    Ok(rows.into_iter().try_for_each(|row| insert.execute(rusqlite::params_from_iter(row)).map(drop))?)
}

/// An entry of a backup, with its collections' bits as the library has them.
struct Saved {
    number: i64,
    label: Label,
    id: String,
    pgn: String,
    digest: Digest,
}

impl Saved {
    fn read(old: &Connection, number: i64, bits: &[(u64, u64)], damage: &mut Vec<String>) -> Option<Self> {
        let (stored, pgn) = salvage(old, number, damage)?;
        let parts = Parts::of(&pgn)
            .map_err(|cause| damage.push(format!("game {number} is left out: {cause}")))
            .ok()?;
        let (id, is_sound) = (stored.id(), stored.is_sound());
        let digest =
            parts.finish(stored.body.filter(|_| is_sound).unwrap_or_else(|| Body::Text(pgn.clone())));
        let was = stored.label.collections;
        let now = bits
            .iter()
            .filter(|(old, _)| was & old != 0)
            .fold(was & Card::DELETED, |all, (_, new)| all | new);
        Some(Self { number, id, label: Label { collections: now.max(OWN), ..stored.label }, pgn, digest })
    }
}

fn restore_entry(
    old: &Connection,
    entry: Saved,
    writer: &mut Writer<'_>,
    copies: &mut Copies,
    restored: &mut Restored,
) -> Result<()> {
    let (db, number, is_deleted) = (writer.db, entry.number, entry.label.collections & Card::DELETED != 0);
    let (place, is_changed) = merge(writer, copies, entry)?;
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
fn merge(
    writer: &mut Writer<'_>,
    copies: &mut Copies,
    Saved { mut label, id, pgn, digest, .. }: Saved,
) -> Result<(i64, bool)> {
    // It stays deleted only if it is so in both.
    let saved = label.collections;
    let joined = |present: u64| (present | saved) & !Card::DELETED | present & saved & Card::DELETED;
    let keep = |writer: &mut Writer<'_>, present: Stored| {
        Ok((present.number, writer.change_collections(present.number, joined)?))
    };
    if let Some(present) = Stored::with_id(writer.db, &id)? {
        let text = present.pgn().unwrap_or_default();
        let is_repair = !present.is_sound() && [digest.checksum, checksum(&pgn)].contains(&present.checksum);
        if !is_repair && (text == pgn || says_all_of(&text, &pgn)) {
            return keep(writer, present);
        } else if is_repair || says_all_of(&pgn, &text) {
            // A tab that has the game open must see that it has changed.
            let revision = present.label.revision.max(label.revision).wrapping_add(1);
            let label =
                Label { id: Some(id), revision, collections: joined(present.label.collections), ..label };
            return writer.put(present.number, &label, digest).map(|()| (present.number, true));
        }
        label.id = Some(random_token()?);
    }
    if let Novelty::Within(present) = copies.novelty(writer.db, &digest)?
        // Two games that were played on the board are two, however alike.
        && (label.state.is_none() || present.label.state == label.state && present.pgn() == Some(pgn))
    {
        return keep(writer, present);
    }
    let number = writer.next_number();
    copies.note(&digest, number);
    writer.put(number, &label, digest).map(|()| (number, true))
}
