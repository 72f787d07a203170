//! The user's games, reviews and progress, in one SQLite file. No other part of the crate has SQL.
//!
//! `file` opens it, `migrations/` has its tables, and `upgrade` fills them from older ones.
//!
//! An entry is its main `line`, which `replay` codes in a byte a move, and its PGN, which for most imported games is
//! `packed`. `digest` derives its card, `shelf` keeps the cards, and `entries` stores both. `scan` goes through the
//! cards for a `filter`, with its `names`, `pattern` and `collections`, and `search` makes lists and trees of the hits.
//!
//! `import` adds whole files, each `arrival` less its `duplicates`. `export`, `backup` and `salvage` take things out.
//! `reviews`, `puzzles`, `progress`, `repertoire` and `accounts` keep what the rest of the crate makes.

mod accounts;
mod arrival;
mod backup;
mod collections;
#[cfg_attr(target_family = "wasm", path = "copies/in_memory.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "copies/on_disk.rs")]
mod copies;
mod digest;
mod duplicates;
mod entries;
mod export;
mod file;
mod filter;
mod import;
mod line;
mod names;
mod packed;
mod pattern;
mod progress;
mod puzzles;
mod repertoire;
mod replay;
mod reviews;
mod salvage;
mod scan;
mod search;
mod shelf;
#[cfg(test)]
mod tests;
mod upgrade;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

pub use accounts::{Account, Site};
pub use backup::Restored;
pub use collections::{Collection, OWN_NAME};
#[cfg(not(target_family = "wasm"))]
pub use copies::Backup;
use crossbeam::queue::ArrayQueue;
pub use digest::Heading;
pub use entries::{Entry, Found, Saved};
pub use export::Exported;
pub use filter::{Filter, Position, Side, Verdict};
pub use import::{Imported, Intake, Problem};
pub use names::{OwnNames, Player};
pub use progress::Progress;
pub use puzzles::{Card, Deck, NewPuzzle, StoredPuzzle};
pub use reviews::{Job, Lesson, Stage};
use rusqlite::{Connection, TransactionBehavior};
pub use search::{Continuation, Listing, Opened, Row};
use tabiya_files::{FileError, InFile};
use tabiya_record::Flaw;

/// More are opened when they are needed, and closed after use.
const IDLE_CONNECTIONS: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What was asked is wrong, and the library is as it was.
    #[error("{0}")]
    Refused(String),
    #[error("the library cannot be read or written: {0}")]
    Storage(String),
    #[error("the library is busy: another program has kept it locked for 30 s")]
    Busy,
    #[error(transparent)]
    Position(#[from] tabiya_core::game::PositionError),
    #[error(transparent)]
    Engine(#[from] tabiya_engine::Error),
    /// Of the writer that games are exported to.
    #[error(transparent)]
    Output(io::Error),
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        match cause.sqlite_error_code() {
            Some(rusqlite::ErrorCode::DatabaseBusy) => Self::Busy,
            _ => Self::Storage(cause.to_string()),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        Self::Storage(cause.to_string())
    }
}

impl From<Flaw> for Error {
    fn from(flaw: Flaw) -> Self {
        Self::Refused(flaw.to_string())
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An open library. Clones share it, and any number of threads and processes may use its file at once.
#[derive(Clone)]
pub struct Library(Arc<Shared>);

struct Shared {
    path: PathBuf,
    secret: String,
    idle: ArrayQueue<Connection>,
    /// Each writer holds it for reading, so that closing can wait for them all.
    gate: RwLock<()>,
    cache: Arc<shelf::Cache>,
}

impl Library {
    /// Where it is unless the user says otherwise. There is none for a user without a home.
    pub fn usual_path() -> Option<PathBuf> {
        Some(dirs::data_local_dir()?.join("tabiya").join("library.sqlite"))
    }

    /// Creates it if there is none. A file of another kind, or of a later version, is refused and left as it is.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let path = std::path::absolute(path).unwrap_or(path.into());
        let (connection, secret) = file::open(&path).in_file(&path)?;
        let idle = ArrayQueue::new(IDLE_CONNECTIONS);
        idle.force_push(connection);
        Ok(Self(Arc::new(Shared { path, secret, idle, gate: RwLock::default(), cache: Arc::default() })))
    }

    /// From now on the index is kept in memory as it is read, at 64 bytes a game, up to 256 MiB.
    pub fn keep_index_in_memory(&self) {
        self.0.cache.is_on.store(true, std::sync::atomic::Ordering::Relaxed);
    }

    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// A token that only those who can read the file know.
    pub fn secret(&self) -> &str {
        &self.0.secret
    }

    /// The next opening makes a new one.
    pub fn forget_secret(self) -> Result<()> {
        self.write(|db| Ok(db.execute("DELETE FROM secret", []).map(drop)?))
    }

    /// What a program calls to end at once. It lets the writes that are under way finish, leaves the library whole in
    /// its one file, and calls its argument. It does not keep the library open.
    pub fn closer(&self) -> impl Fn(&dyn Fn()) + use<> {
        let shared = Arc::downgrade(&self.0);
        move |exit| {
            let Some(shared) = shared.upgrade() else { return exit() };
            let _no_more_writes = shared.gate.write();
            while let Some(mut connection) = shared.idle.pop() {
                file::empty_log(&mut connection);
            }
            exit();
        }
    }

    /// `work` sees the library as it was at one moment, and waits for no writer.
    fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    /// All of `work` reaches the disk, or none. Other writers wait for it, so it must be short.
    fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let answer = self.write_batch(work)?;
        if let Some(mut connection) = self.0.idle.pop() {
            file::empty_log(&mut connection);
            self.0.idle.force_push(connection);
        }
        Ok(answer)
    }

    /// The same, but it may stay in the write-ahead log until the next [`Library::write`].
    fn write_batch<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let _open = self.0.gate.read().unwrap_or_else(PoisonError::into_inner);
        self.transact(TransactionBehavior::Immediate, work)
    }

    fn transact<T>(
        &self,
        kind: TransactionBehavior,
        work: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        let mut connection = self.0.idle.pop().map_or_else(|| file::connect(self.path()), Ok)?;
        let transaction = connection.transaction_with_behavior(kind)?;
        let answer = work(&transaction)?;
        // A reader has nothing to commit, and once it has met damage SQLite would refuse to.
        if matches!(kind, TransactionBehavior::Deferred) {
            drop(transaction)
        } else {
            transaction.commit()?
        }
        self.0.idle.force_push(connection);
        Ok(answer)
    }
}

fn check_length(what: &str, text: &str, most: usize) -> Result<()> {
    if text.len() > most {
        return Err(Error::Refused(format!("{what} is too long: the limit is {most} bytes")));
    }
    Ok(())
}

/// 128 random bits, in hexadecimal.
pub fn random_token() -> Result<String> {
    #[cfg(target_family = "wasm")]
    let bits = || Ok::<_, Error>(tabiya_engine::host::entropy());
    #[cfg(not(target_family = "wasm"))]
    let bits = || getrandom::u64().map_err(|cause| Error::Storage(cause.to_string()));
    Ok(format!("{:016x}{:016x}", bits()?, bits()?))
}
