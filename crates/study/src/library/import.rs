//! Adding the games of a file.
//!
//! The caller's thread cuts it into games, a crew plays those out, and a further thread stores them in batches.
//! No lock is held in between. So saves get in, and an import that is cut off leaves whole games, which are duplicates
//! when it is run again.

use std::cell::Cell;
use std::collections::VecDeque;
use std::io::{self, Read};
use std::mem::take;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::Path;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde::Serialize;
use tabiya_engine::host::unix_time;
use tabiya_record::{Encoding, FileLines, Flaw, Point, RawGame, each_file_in, pgn_games};

use super::arrival::{Arrival, Arrivals, Chunk, Crew};
use super::duplicates::{Copies, Novelty};
use super::entries::{LARGEST_ENTRY, Label, Writer, implied_id};
use super::reviews::adopt;
use super::shelf::Card;
use super::{Error, Library, Result, collections};

/// A thread is given games up to either.
const CHUNK_GAMES: usize = 200;
const CHUNK_BYTES: usize = 256 << 10;
/// A batch grows with the import, since each costs a pass through the index and a wait for the disk.
const BATCH_GAMES: RangeInclusive<usize> = CHUNK_GAMES..=16_384;
/// Of a batch, and of the games that wait for a thread.
const MOST_BYTES: usize = 24 << 20;
/// A slow source's games are stored this often.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const GAP: Duration = Duration::from_millis(5);
const MOST_IDS: usize = 500;
const MOST_PROBLEMS: usize = 100;

/// How a file is read, and where its games go.
#[derive(Clone, Copy, Default)]
pub struct Intake<'a> {
    pub encoding: Encoding,
    /// With an empty name, the user's own.
    pub collection: &'a str,
    /// Whether a game of a variant that tabiya does not play is passed over, and not an error.
    pub skips_variants: bool,
}

/// How far an import has got. A match counts as one game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Imported {
    /// Of the file as it is, packed or not.
    #[cfg_attr(feature = "ts", ts(type = "number"))]
    pub bytes: u64,
    /// With those that had been deleted, or were only in another collection.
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
    /// Those of variants that tabiya does not play, if they are passed over.
    pub skipped: u32,
    /// The date and time of the latest game, as on its card.
    #[serde(skip)]
    pub(crate) latest: (u32, u32),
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

    /// Counts in another batch's, or another file's.
    pub fn add(&mut self, other: Self) {
        (self.bytes, self.added, self.updated) =
            (self.bytes + other.bytes, self.added + other.added, self.updated + other.updated);
        (self.duplicates, self.bad) = (self.duplicates + other.duplicates, self.bad + other.bad);
        (self.garbled, self.skipped) = (self.garbled + other.garbled, self.skipped + other.skipped);
        self.latest = self.latest.max(other.latest);
        for id in other.ids {
            self.ids.extend((self.ids.len() < MOST_IDS && !self.ids.contains(&id)).then_some(id));
        }
        self.errors.extend(other.errors.into_iter().take(MOST_PROBLEMS - self.errors.len()));
        self.warnings.extend(other.warnings.into_iter().take(MOST_PROBLEMS - self.warnings.len()));
    }

    fn refuse(&mut self, file: &Path, flaw: Flaw) {
        self.bad += 1;
        Problem::note(&mut self.errors, file, flaw);
    }
}

impl Library {
    /// Reads PGN of any variant, packed or not. `progress` hears of each batch once it is on the disk, and can stop
    /// the import there. A file that breaks off must give an error, or its last game is taken to be whole.
    pub fn import(
        &self,
        file: impl Read,
        intake: Intake<'_>,
        mut progress: impl FnMut(&Imported) -> ControlFlow<()>,
    ) -> Result<Imported> {
        let (bytes, mut flow) = (Cell::new(0), ControlFlow::Continue(()));
        let mut import = Import {
            library: self,
            intake,
            imported: Imported::default(),
            crew: Crew::start(),
            chunks: VecDeque::new(),
            batch: Vec::new(),
            batch_games: 0,
            batch_bytes: 0,
            last_stored: unix_time(),
            storing: None,
            so_far: 0,
        };
        let read = each_file_in(
            Path::new(""),
            &mut Counted { file, bytes: &bytes },
            intake.encoding,
            &mut |name, lines| {
                if flow.is_continue() {
                    flow = import.read(name, lines, |so_far| {
                        so_far.bytes = bytes.get();
                        progress(so_far)
                    })?;
                }
                Ok::<_, Error>(())
            },
        );
        self.write(|_| read.map(|()| import.imported))
    }
}

struct Import<'a> {
    library: &'a Library,
    intake: Intake<'a>,
    imported: Imported,
    crew: Crew,
    /// Those that are being played out, in order, each with its bytes.
    chunks: VecDeque<(Chunk, usize)>,
    batch: Vec<Arrival>,
    /// With the bad ones.
    batch_games: usize,
    batch_bytes: usize,
    last_stored: Duration,
    /// The last batch, while it is being stored.
    storing: Option<JoinHandle<Result<Imported>>>,
    /// The games of all batches so far.
    so_far: usize,
}

impl Import<'_> {
    fn read(
        &mut self,
        name: &Path,
        lines: FileLines<'_>,
        mut progress: impl FnMut(&mut Imported) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        let (mut games, mut chunk, mut bytes, mut point) = (pgn_games(lines).peekable(), Vec::new(), 0, None);
        while let Some(raw) = games.next() {
            point = raw.as_ref().map_or(point, |raw| Point::of(&raw.tags));
            bytes += raw.as_ref().map_or(CHUNK_BYTES / CHUNK_GAMES, RawGame::weight);
            // A point that cannot be read does not end its match.
            let follows = |last, raw: &RawGame| Point::of(&raw.tags).is_some_and(|point| point.follows(last));
            let next = games.peek().filter(|_| bytes < 2 * LARGEST_ENTRY);
            let goes_on = point
                .zip(next)
                .is_some_and(|(last, next)| next.as_ref().ok().is_none_or(|raw| follows(last, raw)));
            if self.intake.skips_variants && raw.as_ref().is_ok_and(|raw| raw.variant().is_err()) {
                self.imported.skipped += 1;
            } else {
                chunk.push((raw, !goes_on));
            }
            let is_due =
                games.peek().is_none() || unix_time().saturating_sub(self.last_stored) > LONGEST_WAIT;
            if goes_on || !(is_due || chunk.len() >= CHUNK_GAMES || bytes >= CHUNK_BYTES) {
                continue;
            }
            self.chunks.push_back((self.crew.give(take(&mut chunk)), take(&mut bytes)));
            // A short file, or a slow source, has all its games stored at once. A long one keeps every thread busy.
            let backlog = if is_due { 0 } else { self.so_far / 6 / CHUNK_GAMES };
            self.collect(name, backlog)?;
            let size = (self.so_far / 2).clamp(*BATCH_GAMES.start(), *BATCH_GAMES.end());
            if is_due || self.batch_games >= size || self.batch_bytes >= MOST_BYTES {
                self.store(backlog > 0 && cfg!(not(target_family = "wasm")))?;
                if progress(&mut self.imported).is_break() {
                    return self.finish_storing().map(ControlFlow::Break);
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Waits for chunks, until no more than so many are left.
    fn collect(&mut self, name: &Path, most: usize) -> Result<()> {
        while self.chunks.len() > most
            || self.chunks.iter().map(|(_, bytes)| bytes).sum::<usize>() > MOST_BYTES
        {
            let arrivals = self.chunks.pop_front().and_then(|(chunk, _)| self.crew.finish(&chunk));
            let Arrivals { entries, errors, warnings, garbled, .. } = arrivals.ok_or_else(thread_failure)?;
            self.batch_games += entries.len() + errors.len();
            self.batch_bytes += entries.iter().map(|entry| entry.digest.weight()).sum::<usize>();
            self.batch.extend(entries);
            self.imported.garbled += garbled;
            warnings.into_iter().for_each(|flaw| Problem::note(&mut self.imported.warnings, name, flaw));
            errors.into_iter().for_each(|flaw| self.imported.refuse(name, flaw));
        }
        Ok(())
    }

    fn store(&mut self, in_background: bool) -> Result<()> {
        // Other writers ask for their turn every few milliseconds, and must find a gap.
        if self.storing.as_ref().is_some_and(|last| !last.is_finished()) {
            self.finish_storing()?;
            thread::sleep(GAP);
        }
        self.finish_storing()?;
        let (library, collection, batch) =
            (self.library.clone(), self.intake.collection.to_owned(), take(&mut self.batch));
        let work = move || store_batch(&library, &collection, batch);
        if in_background {
            self.storing = Some(thread::Builder::new().spawn(work).map_err(|_| thread_failure())?);
        } else {
            self.imported.add(work()?);
        }
        self.so_far += self.batch_games;
        (self.batch_games, self.batch_bytes, self.last_stored) = (0, 0, unix_time());
        Ok(())
    }

    fn finish_storing(&mut self) -> Result<()> {
        if let Some(storing) = self.storing.take() {
            self.imported.add(storing.join().map_err(|_| thread_failure())??);
        }
        Ok(())
    }
}

fn thread_failure() -> Error {
    Error::Refused("a thread of the import has failed".into())
}

fn store_batch(library: &Library, collection: &str, batch: Vec<Arrival>) -> Result<Imported> {
    let mut imported = Imported::default();
    if !batch.is_empty() {
        library.write_batch(|db| {
            let collection = collections::ensure(db, collection)?;
            let mut copies = Copies::find(db, batch.iter().map(|arrival| &arrival.digest))?;
            Writer::run(db, |writer| {
                batch
                    .into_iter()
                    .try_for_each(|arrival| store(writer, &mut copies, arrival, collection, &mut imported))
            })
        })?;
    }
    Ok(imported)
}

fn store(
    writer: &mut Writer<'_>,
    copies: &mut Copies,
    Arrival { digest, review }: Arrival,
    collection: u64,
    imported: &mut Imported,
) -> Result<()> {
    let joined = |collections: u64| collections & !Card::DELETED | collection;
    let (wants_id, checksum) = (imported.ids.len() < MOST_IDS, digest.checksum);
    imported.latest = imported.latest.max((digest.card.date, digest.card.time));
    let (number, id, count) = match copies.novelty(writer.db, &digest)? {
        Novelty::New => {
            let number = writer.next_number();
            copies.note(&digest, number);
            writer.put(
                number,
                &Label { id: None, revision: 1, collections: collection, state: None },
                digest,
            )?;
            (number, wants_id.then(|| implied_id(number, checksum)), &mut imported.added)
        }
        Novelty::Within(old) => {
            let is_new_there = joined(old.label.collections) != old.label.collections
                && writer.change_collections(old.number, joined)?;
            (
                old.number,
                Some(old.id()),
                if is_new_there { &mut imported.added } else { &mut imported.duplicates },
            )
        }
        Novelty::Beyond(old) => {
            copies.note(&digest, old.number);
            writer.put(
                old.number,
                &Label { collections: joined(old.label.collections), ..old.revised() },
                digest,
            )?;
            (
                old.number,
                Some(old.id()),
                if old.is_deleted() { &mut imported.added } else { &mut imported.updated },
            )
        }
    };
    *count += 1;
    imported.ids.extend(id.filter(|id| wants_id && !imported.ids.contains(id)));
    review.map_or(Ok(()), |(line, evaluations)| adopt(writer.db, number, &line, &evaluations))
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
