//! Playing out the games of an import, which is most of its work, and needs no library.

use std::thread;

use crossbeam::channel::{Receiver, Sender, bounded, unbounded};
use tabiya_core::game::chess::Chess;
use tabiya_core::game::{Rules, Variant};
use tabiya_record::{Flaw, RawGame, Record};

use super::digest::{Body, Digest, Parts, line_of, with_record};
use super::entries::LARGEST_ENTRY;
use crate::review::{Evaluation, take_review};

/// A game as it was read, and whether it ends its entry.
pub type Raw = (Result<RawGame, Flaw>, bool);

/// An entry that is ready to be stored.
pub struct Arrival {
    pub digest: Digest,
    /// A review that was written into it: its main line as text, and the evaluations.
    pub review: Option<(String, Vec<Evaluation>)>,
}

/// What has come of some games.
#[derive(Default)]
pub struct Arrivals {
    pub entries: Vec<Arrival>,
    pub errors: Vec<Flaw>,
    pub warnings: Vec<Flaw>,
    pub garbled: u32,
    /// They go back to be freed by the thread that made them, or the two would contend for its heap.
    spent: Vec<RawGame>,
}

/// Games that have been given to the crew.
pub type Chunk = Receiver<Arrivals>;

/// Threads that play out games, until it is dropped. Its owner helps whenever it has to wait, so there may be none.
pub struct Crew {
    sender: Sender<(Vec<Raw>, Sender<Arrivals>)>,
    waiting: Receiver<(Vec<Raw>, Sender<Arrivals>)>,
}

impl Crew {
    /// The thread that reads cannot keep more busy.
    const MOST_THREADS: usize = 3;

    pub fn start() -> Self {
        let (sender, waiting) = unbounded();
        for _ in 0..thread::available_parallelism().map_or(0, |cores| cores.get() - 1).min(Self::MOST_THREADS)
        {
            let waiting = waiting.clone();
            let _ = thread::Builder::new().spawn(move || waiting.iter().for_each(Self::work));
        }
        Self { sender, waiting }
    }

    pub fn give(&self, games: Vec<Raw>) -> Chunk {
        let (done, chunk) = bounded(1);
        let _ = self.sender.send((games, done));
        chunk
    }

    pub fn finish(&self, chunk: &Chunk) -> Option<Arrivals> {
        while chunk.is_empty() && self.waiting.try_recv().map(Self::work).is_ok() {}
        chunk.recv().ok()
    }

    fn work((games, done): (Vec<Raw>, Sender<Arrivals>)) {
        let _ = done.send(Arrivals::of(games));
    }
}

/// An entry, as far as the file has got.
#[derive(Default)]
struct Unfinished {
    pgn: String,
    parts: Parts,
    review: Option<(String, Vec<Evaluation>)>,
}

impl Arrivals {
    fn of(games: Vec<Raw>) -> Self {
        let (mut all, mut entry) = (Self::default(), None::<Unfinished>);
        for (raw, is_last) in games {
            if let Some(flaw) = raw.as_ref().ok().and_then(RawGame::garbled) {
                all.garbled += 1;
                all.warnings.push(flaw);
            }
            if let Some(digest) =
                raw.as_ref().ok().filter(|_| is_last && entry.is_none()).and_then(Digest::of_plain)
            {
                all.entries.push(Arrival { digest, review: None });
                all.spent.extend(raw);
                continue;
            }
            match raw.and_then(|raw| entry.get_or_insert_default().add(raw)) {
                Ok(warnings) => all.warnings.extend(warnings),
                Err(flaw) => all.errors.push(flaw),
            }
            if let Some(Unfinished { pgn, mut parts, review }) =
                entry.take_if(|_| is_last).filter(|entry| entry.parts.count > 0)
            {
                let body = parts.packed.take().map_or(Body::Text(pgn), Body::Packed);
                all.entries.push(Arrival { digest: parts.finish(body), review });
            }
        }
        all
    }
}

impl Unfinished {
    /// Returns the game's warnings.
    fn add(&mut self, raw: RawGame) -> Result<Vec<Flaw>, Flaw> {
        let line = raw.line;
        let variant = raw.variant()?.unwrap_or_default();
        if variant.game() == Variant::Chess {
            let mut record = raw.resolve_as_tagged::<Chess>(variant)?;
            let review = take_review(&mut record).filter(|_| self.parts.count == 0);
            self.review = review.map(|evaluations| (line_of(&record.tree.history()), evaluations));
            return self.add_record(line, record);
        }
        with_record!(raw, record => self.add_record(line, record))
    }

    fn add_record<R: Rules>(&mut self, line: usize, record: Record<R>) -> Result<Vec<Flaw>, Flaw> {
        let pgn = record.to_string();
        if self.pgn.len() + pgn.len() > LARGEST_ENTRY {
            return Err(Flaw { line, cause: "the game is too long: the limit is 16 MiB".into() });
        }
        self.parts.add(&record).map_err(|cause| Flaw { line, cause })?;
        self.pgn += &pgn;
        Ok(record.warnings)
    }
}
