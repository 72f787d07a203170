//! Saving, fetching, deleting and restoring entries.

use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{CachedStatement, Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::collections::OWN;
use super::digest::{Body, Digest};
use super::salvage::name;
use super::shelf::{Card, Index};
use super::{Error, Library, Result, check_length};

/// In bytes, for its PGN and for its state.
pub const LARGEST_ENTRY: usize = 16 << 20;
const LONGEST_ID: usize = 100;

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

/// What is stored of an entry beside its game.
#[derive(Clone)]
pub(super) struct Label {
    /// Without one, it goes by its number and checksum.
    pub id: Option<String>,
    pub revision: u32,
    pub collections: u64,
    pub state: Option<String>,
}

/// An entry as it lies in the file.
pub(super) struct Stored {
    pub number: i64,
    pub label: Label,
    pub checksum: u32,
    pub line: Vec<u8>,
    pub body: Option<Body>,
}

impl Stored {
    pub fn at(db: &Connection, number: i64) -> Result<Self> {
        let read = |row: &rusqlite::Row<'_>| {
            let collections = row.get::<_, i64>(2)?.cast_unsigned();
            let label = Label { id: row.get(0)?, revision: row.get(1)?, collections, state: row.get(3)? };
            let body = match row.get_ref(6)? {
                ValueRef::Text(bytes) => Some(Body::Text(String::from_utf8_lossy(bytes).into())),
                ValueRef::Blob(bytes) => Some(Body::Packed(bytes.into())),
                _ => None,
            };
            Ok(Self { number, label, checksum: row.get(4)?, line: row.get(5)?, body })
        };
        let sql = "SELECT id, revision, collections, state, checksum, line, body FROM games WHERE number = ?";
        Ok(db.prepare_cached(sql)?.query_row([number], read)?)
    }

    pub fn with_id(db: &Connection, id: &str) -> Result<Option<Self>> {
        number_of(db, id)?.map(|number| Self::at(db, number)).transpose()
    }

    pub fn id(&self) -> String {
        self.label.id.clone().unwrap_or_else(|| implied_id(self.number, self.checksum))
    }

    pub fn is_deleted(&self) -> bool {
        self.label.collections & Card::DELETED != 0
    }

    /// Whether it is as it was saved.
    pub fn is_sound(&self) -> bool {
        self.body.as_ref().is_some_and(|body| body.checksum(&self.line) == self.checksum)
    }

    /// There is none if it is damaged past reading.
    pub fn pgn(&self) -> Option<String> {
        Some(self.body.as_ref()?.pgn(&self.line)?.into())
    }

    /// The label of its next revision, which keeps its id.
    pub fn revised(&self) -> Label {
        Label { id: Some(self.id()), revision: self.label.revision.wrapping_add(1), ..self.label.clone() }
    }
}

pub(super) fn implied_id(number: i64, checksum: u32) -> String {
    format!("{number}-{checksum:08x}")
}

pub(super) fn number_of(db: &Connection, id: &str) -> Result<Option<i64>> {
    let number = id.split_once('-').and_then(|(number, _)| number.parse::<i64>().ok());
    let sql = "SELECT number FROM games WHERE id = ?1 UNION ALL
               SELECT number FROM games WHERE number = ?2 AND id IS NULL AND format('%d-%08x', number, checksum) = ?1";
    Ok(db.prepare_cached(sql)?.query_row(params![id, number], |row| row.get(0)).optional()?)
}

pub(super) fn last_number(db: &Connection) -> Result<i64> {
    Ok(db.prepare_cached("SELECT coalesce(max(number), 0) FROM games")?.query_row([], |row| row.get(0))?)
}

/// Writes entries, and keeps the index in step with them.
pub(super) struct Writer<'a> {
    pub db: &'a Connection,
    index: Index<'a>,
    insert: CachedStatement<'a>,
    last: i64,
}

impl<'a> Writer<'a> {
    pub fn run<T>(db: &'a Connection, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // With no statement to roll back by itself, SQLite keeps no journal for each.
        let insert = db.prepare_cached("INSERT OR ROLLBACK INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
        let mut writer = Self { db, index: Index::new(db), insert, last: last_number(db)? };
        let answer = work(&mut writer)?;
        writer.index.flush().map(|()| answer)
    }

    /// That which a new entry gets.
    pub fn next_number(&self) -> i64 {
        self.last + 1
    }

    pub fn put(&mut self, number: i64, label: &Label, digest: Digest) -> Result<()> {
        let body = ToSqlOutput::Borrowed(match &digest.body {
            Body::Text(pgn) => ValueRef::Text(pgn.as_bytes()),
            Body::Packed(bytes) => ValueRef::Blob(bytes),
        });
        let (Label { id, revision, state, .. }, collections) = (label, label.collections.cast_signed());
        let row = params![number, id, revision, collections, digest.checksum, digest.line, body, state];
        if number > self.last {
            self.insert.execute(row)?;
            self.last = number;
        } else {
            let sql = "UPDATE games SET (id, revision, collections, checksum, line, body, state) = (?2, ?3, ?4, ?5, ?6, ?7, ?8)
                       WHERE number = ?1";
            self.db.prepare_cached(sql)?.execute(row)?;
        }
        self.index.put(number, digest, label.collections)
    }

    /// Says whether that changes them.
    pub fn change_collections(&mut self, number: i64, change: impl FnOnce(u64) -> u64) -> Result<bool> {
        let mut query = self.db.prepare_cached("SELECT collections FROM games WHERE number = ?")?;
        let old = query.query_row([number], |row| row.get::<_, i64>(0))?.cast_unsigned();
        let new = change(old);
        if new != old {
            let mut update = self.db.prepare_cached("UPDATE games SET collections = ? WHERE number = ?")?;
            update.execute([new.cast_signed(), number])?;
            self.index.set_collections(number, new)?;
        }
        if new & Card::DELETED != 0 {
            self.db.prepare_cached("DELETE FROM queue WHERE game = ?")?.execute([number])?;
        }
        Ok(new != old)
    }
}

impl Library {
    pub fn get(&self, id: &str) -> Result<Found> {
        self.read(|db| {
            let Some(stored) = Stored::with_id(db, id)? else { return Ok(Found::Unknown) };
            let damaged = || Error::Storage(format!("{} is not as it was saved", name(db, stored.number)));
            let pgn = stored.pgn().filter(|_| stored.is_sound()).ok_or_else(damaged)?;
            let entry = Entry {
                id: id.into(),
                revision: stored.label.revision,
                pgn,
                state: stored.label.state.clone(),
            };
            Ok(if stored.is_deleted() { Found::Deleted { entry } } else { Found::Present { entry } })
        })
    }

    /// Saving what is already there succeeds whatever the revision, so a save whose answer was lost can be repeated.
    /// A new entry is one of the user's own.
    pub fn save(&self, Entry { id, revision, pgn, state }: &Entry) -> Result<Saved> {
        check_length("a game's id", id, LONGEST_ID)?;
        check_length("the game", pgn, LARGEST_ENTRY)?;
        check_length("the game's state", state.as_deref().unwrap_or_default(), LARGEST_ENTRY)?;
        let digest = Digest::of(pgn)?;
        self.write(|db| {
            let (number, collections) = match Stored::with_id(db, id)? {
                Some(old) if old.is_deleted() => return Ok(Saved::Deleted),
                Some(old) if old.label.state == *state && old.pgn().as_ref() == Some(pgn) => {
                    return Ok(Saved::Saved { revision: old.label.revision });
                }
                Some(old) if old.label.revision != *revision => return Ok(Saved::Stale),
                Some(old) => (old.number, old.label.collections),
                None => (last_number(db)? + 1, OWN),
            };
            let revision = revision.wrapping_add(1);
            let label = Label { id: Some(id.clone()), revision, collections, state: state.clone() };
            Writer::run(db, |writer| writer.put(number, &label, digest)).map(|()| Saved::Saved { revision })
        })
    }

    /// Hides entries until they are restored, and says how many there were.
    pub fn delete(&self, ids: &[String]) -> Result<u32> {
        self.change_collections(ids, |collections| collections | Card::DELETED)
    }

    /// One whose collection has been removed becomes the user's own.
    pub fn restore(&self, ids: &[String]) -> Result<u32> {
        self.change_collections(ids, |collections| (collections & !Card::DELETED).max(OWN))
    }

    fn change_collections(&self, ids: &[String], change: fn(u64) -> u64) -> Result<u32> {
        self.write(|db| {
            let mut numbers =
                ids.iter().filter_map(|id| number_of(db, id).transpose()).collect::<Result<Vec<_>>>()?;
            numbers.sort_unstable();
            Writer::run(db, |writer| {
                numbers.iter().map(|&number| writer.change_collections(number, change).map(u32::from)).sum()
            })
        })
    }
}
