//! Adding the games of a file.
//!
//! They are read with no lock held, and written in small batches. So saves get in between, and an import that is
//! cut off leaves whole games, which are duplicates when it is run again.

use std::cell::Cell;
use std::io::{self, Read};
use std::mem::take;
use std::ops::ControlFlow;
use std::path::Path;

use rusqlite::Connection;
use serde::Serialize;
use tabiya_core::game::chess::Chess;
use tabiya_core::game::{Rules, Variant};
use tabiya_record::{Encoding, FileLines, Flaw, Point, RawGame, Record, each_file_in, pgn_games};

use super::digest::{Digest, with_record};
use super::duplicates::{Novelty, novelty};
use super::entries::{Entry, LARGEST_ENTRY, Stored, store};
use super::reviews::adopt;
use super::{Error, Library, Result, random_token};
use crate::review::{Evaluation, take_review};

/// A batch ends at either.
const BATCH_GAMES: usize = 200;
const BATCH_BYTES: usize = 256 << 10;
const MOST_IDS: usize = 500;
const MOST_PROBLEMS: usize = 100;

/// How far an import has got. A match counts as one game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Imported {
    /// Of the file as it is, packed or not.
    #[cfg_attr(feature = "ts", ts(type = "number"))]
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
    /// The games with bytes that are not text in the encoding. A second import in the right one mends them.
    pub garbled: u32,
}

/// What is wrong with one line of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Problem {
    /// In an archive, the file that the line is in.
    pub file: Option<String>,
    pub line: usize,
    pub cause: String,
}

impl Problem {
    /// Adds a flaw to a list, if there is room.
    pub fn note(problems: &mut Vec<Self>, file: &Path, Flaw { line, cause }: Flaw) {
        let file = Some(file.display().to_string()).filter(|name| !name.is_empty());
        problems.extend((problems.len() < MOST_PROBLEMS).then_some(Self { file, line, cause }));
    }
}

impl Imported {
    pub fn games(&self) -> u32 {
        self.added + self.updated + self.duplicates + self.bad
    }

    fn refuse(&mut self, file: &Path, flaw: Flaw) {
        self.bad += 1;
        Problem::note(&mut self.errors, file, flaw);
    }
}

/// An entry that has been read, as far as the file has.
#[derive(Default)]
struct Arrival {
    /// The last so far, if it is a match.
    point: Option<Point>,
    pgn: String,
    digest: Digest,
    /// The evaluations of a review that was written into it.
    review: Option<Vec<Evaluation>>,
}

impl Arrival {
    /// Returns the game's warnings.
    fn add(&mut self, raw: RawGame) -> Result<Vec<Flaw>, Flaw> {
        let line = raw.line;
        let variant = raw.variant()?.unwrap_or_default();
        if variant.game() == Variant::Chess {
            let mut record = raw.resolve_as_tagged::<Chess>(variant)?;
            self.review = take_review(&mut record).filter(|_| self.digest.parts == 0);
            return self.add_record(line, record);
        }
        with_record!(raw, record => self.add_record(line, record))
    }

    fn add_record<R: Rules>(&mut self, line: usize, record: Record<R>) -> Result<Vec<Flaw>, Flaw> {
        let pgn = record.to_string();
        if self.pgn.len() + pgn.len() > LARGEST_ENTRY {
            return Err(Flaw { line, cause: "the game is too long: the limit is 16 MiB".into() });
        }
        self.digest.add(&record).map_err(|cause| Flaw { line, cause })?;
        self.pgn += &pgn;
        Ok(record.warnings)
    }

    /// A point that cannot be read does not end its match.
    fn goes_on_with(&self, next: &Result<RawGame, Flaw>) -> bool {
        let follows = |last, raw: &RawGame| Point::of(&raw.tags).is_some_and(|point| point.follows(last));
        self.point.is_some_and(|last| next.as_ref().ok().is_none_or(|raw| follows(last, raw)))
    }

    fn store(self, db: &Connection, imported: &mut Imported) -> Result<()> {
        let Self { pgn, digest, review, .. } = self;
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
        review.map_or(Ok(()), |evaluations| adopt(db, &id, &digest.lines, &evaluations))?;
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
        encoding: Encoding,
        mut progress: impl FnMut(&Imported) -> ControlFlow<()>,
    ) -> Result<Imported> {
        let (bytes, mut imported, mut flow) = (Cell::new(0), Imported::default(), ControlFlow::Continue(()));
        let read = each_file_in(
            Path::new(""),
            &mut Counted { file, bytes: &bytes },
            encoding,
            &mut |name, lines| {
                if flow.is_continue() {
                    flow = self.import_lines(name, lines, &mut imported, |so_far| {
                        so_far.bytes = bytes.get();
                        progress(so_far)
                    })?;
                }
                Ok::<_, Error>(())
            },
        );
        self.write(|_| read.map(|()| imported))
    }

    fn import_lines(
        &self,
        name: &Path,
        lines: FileLines<'_>,
        imported: &mut Imported,
        mut progress: impl FnMut(&mut Imported) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        let (mut games, mut arrival) = (pgn_games(lines).peekable(), Arrival::default());
        let (mut batch, mut weight, mut read) = (Vec::new(), 0, 0);
        while let Some(raw) = games.next() {
            if let Ok(raw) = &raw {
                arrival.point = Point::of(&raw.tags);
                if let Some(flaw) = raw.garbled() {
                    imported.garbled += 1;
                    Problem::note(&mut imported.warnings, name, flaw);
                }
            }
            match raw.and_then(|raw| arrival.add(raw)) {
                Ok(flaws) => {
                    flaws.into_iter().for_each(|flaw| Problem::note(&mut imported.warnings, name, flaw))
                }
                Err(flaw) => imported.refuse(name, flaw),
            }
            if !games.peek().is_some_and(|next| arrival.goes_on_with(next)) {
                weight += arrival.pgn.len();
                batch.extend(Some(take(&mut arrival)).filter(|arrival| arrival.digest.parts > 0));
            }
            read += 1;
            if read == BATCH_GAMES || weight >= BATCH_BYTES || games.peek().is_none() {
                self.write_batch(|db| batch.drain(..).try_for_each(|arrival| arrival.store(db, imported)))?;
                (weight, read) = (0, 0);
                if progress(imported).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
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
