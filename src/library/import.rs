//! Adding the games of a file.
//!
//! They are read with no lock held, and written in small batches. So saves get in between, and an import that is
//! cut off leaves whole games, which are duplicates when it is run again.

use std::cell::Cell;
use std::io::{self, Read};
use std::mem::take;
use std::ops::ControlFlow;

use rusqlite::Connection;
use serde::Serialize;

use super::digest::{Digest, Point, with_record};
use super::duplicates::{Novelty, novelty};
use super::entries::{Entry, LARGEST_ENTRY, Stored, store};
use super::{Library, Result, random_token};
use crate::record::{Flaw, RawGame, pgn_games};
use crate::text::file_lines;

/// A batch ends at either.
const BATCH_GAMES: usize = 200;
const BATCH_BYTES: usize = 256 << 10;
const MOST_IDS: usize = 500;
const MOST_PROBLEMS: usize = 100;

/// How far an import has got. A match counts as one game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Imported {
    /// Of the file as it is, packed or not.
    #[cfg_attr(test, ts(type = "number"))]
    pub bytes: u64,
    /// With those that had been deleted, and are back.
    pub added: u32,
    /// Those that were there, and now have more tags, comments or variations.
    pub updated: u32,
    pub duplicates: u32,
    /// Of the first 500 entries that the file holds, new or not, in its order.
    pub ids: Vec<String>,
    /// Those that could not be read.
    pub bad: u32,
    /// Why not, for the first hundred.
    pub errors: Vec<Problem>,
    /// The first hundred flaws of games that were read all the same.
    pub warnings: Vec<Problem>,
}

/// What is wrong with one line of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Problem {
    pub line: usize,
    pub cause: String,
}

impl Problem {
    /// Adds a flaw to a list, if there is room.
    pub fn note(problems: &mut Vec<Self>, Flaw { line, cause }: Flaw) {
        problems.extend((problems.len() < MOST_PROBLEMS).then_some(Self { line, cause }));
    }
}

impl Imported {
    pub fn games(&self) -> u32 {
        self.added + self.updated + self.duplicates + self.bad
    }

    fn refuse(&mut self, flaw: Flaw) {
        self.bad += 1;
        Problem::note(&mut self.errors, flaw);
    }
}

/// An entry that has been read, as far as the file has.
#[derive(Default)]
struct Arrival {
    /// The last so far, if it is a match.
    point: Option<Point>,
    pgn: String,
    digest: Digest,
}

impl Arrival {
    /// Returns the game's warnings.
    fn add(&mut self, raw: RawGame) -> Result<Vec<Flaw>, Flaw> {
        let line = raw.line;
        with_record!(raw, record => {
            let pgn = record.to_string();
            if self.pgn.len() + pgn.len() > LARGEST_ENTRY {
                return Err(Flaw { line, cause: "the game is too long: the limit is 16 MiB".into() });
            }
            self.digest.add(&record).map_err(|cause| Flaw { line, cause })?;
            self.pgn += &pgn;
            Ok(record.warnings)
        })
    }

    /// A point that cannot be read does not end its match.
    fn goes_on_with(&self, next: &Result<RawGame, Flaw>) -> bool {
        let follows = |last, raw: &RawGame| Point::of(&raw.tags).is_some_and(|point| point.follows(last));
        self.point.is_some_and(|last| next.as_ref().ok().is_none_or(|raw| follows(last, raw)))
    }

    fn store(self, db: &Connection, imported: &mut Imported) -> Result<()> {
        let Self { pgn, digest, .. } = self;
        let (id, count) = match novelty(db, &pgn, &digest)? {
            Novelty::New => {
                let entry = Entry { id: random_token()?, revision: 0, pgn, state: None };
                store(db, None, &entry, &digest)?;
                (entry.id, &mut imported.added)
            }
            Novelty::Within(Stored { is_deleted: false, entry, .. }) => (entry.id, &mut imported.duplicates),
            Novelty::Within(Stored { number, entry, .. }) => {
                db.execute("UPDATE games SET deleted = FALSE WHERE number = ?", [number])?;
                (entry.id, &mut imported.added)
            }
            Novelty::Beyond(Stored { number, is_deleted, entry }) => {
                let entry = Entry { pgn, ..entry };
                store(db, Some(number), &entry, &digest)?;
                (entry.id, if is_deleted { &mut imported.added } else { &mut imported.updated })
            }
        };
        *count += 1;
        if imported.ids.len() < MOST_IDS && !imported.ids.contains(&id) {
            imported.ids.push(id);
        }
        Ok(())
    }
}

impl Library {
    /// Reads PGN of any variant, packed or not. `progress` hears of each batch once it is on the disk, and can stop
    /// the import there. A file that breaks off must give an error, or its last game is taken to be whole.
    pub fn import(
        &self,
        file: impl Read,
        mut progress: impl FnMut(&Imported) -> ControlFlow<()>,
    ) -> Result<Imported> {
        let (bytes, mut imported) = (Cell::new(0), Imported::default());
        let mut games = pgn_games(file_lines(Counted { file, bytes: &bytes })).peekable();
        let (mut batch, mut weight, mut read) = (Vec::new(), 0, 0);
        let mut arrival = Arrival::default();
        while let Some(raw) = games.next() {
            if let Ok(raw) = &raw {
                arrival.point = Point::of(&raw.tags);
            }
            match raw.and_then(|raw| arrival.add(raw)) {
                Ok(flaws) => flaws.into_iter().for_each(|flaw| Problem::note(&mut imported.warnings, flaw)),
                Err(flaw) => imported.refuse(flaw),
            }
            if !games.peek().is_some_and(|next| arrival.goes_on_with(next)) {
                weight += arrival.pgn.len();
                batch.extend(Some(take(&mut arrival)).filter(|arrival| arrival.digest.parts > 0));
            }
            read += 1;
            if read == BATCH_GAMES || weight >= BATCH_BYTES || games.peek().is_none() {
                self.write_batch(|db| {
                    batch.drain(..).try_for_each(|arrival| arrival.store(db, &mut imported))
                })?;
                (imported.bytes, weight, read) = (bytes.get(), 0, 0);
                if progress(&imported).is_break() {
                    break;
                }
            }
        }
        self.write(|_| Ok(imported))
    }
}

struct Counted<'a, R> {
    file: R,
    bytes: &'a Cell<u64>,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer).inspect(|&count| self.bytes.update(|bytes| bytes + count as u64))
    }
}
