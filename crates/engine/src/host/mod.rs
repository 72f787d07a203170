//! All that an engine asks of its system: threads, files, tablebases, a clock and chance.
//!
//! WebAssembly has none of them. There an option that names a file is refused, as is a second thread, and the engine
//! searches on its caller's thread by a stopwatch that is handed in.

pub(crate) mod analysis;
mod book;
mod networks;
mod pool;
mod signals;
#[cfg(not(target_family = "wasm"))]
mod syzygy;

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

pub(crate) use book::Book;
pub use networks::load_network;
pub(crate) use pool::Pool;
use rand::SeedableRng;
pub use signals::Signals;
use tabiya_core::game::chess::ChessGame;
use tabiya_core::game::tri_d::TriDGame;
use tabiya_core::game::turf_wars::TurfWarsGame;
use tabiya_core::game::{Random, Tablebase};
use tabiya_core::human::Imitable;
use tabiya_files::FileError;

/// A game that an engine plays.
pub trait Playable: Imitable {
    /// The tablebases in a list of folders, if any are usable, and what is wrong with the others.
    fn open_tablebase(_folders: &str) -> (Option<Arc<dyn Tablebase<Self>>>, Vec<FileError>) {
        (None, Vec::new())
    }
}

impl Playable for TurfWarsGame {}
impl Playable for TriDGame {}

impl Playable for ChessGame {
    #[cfg(not(target_family = "wasm"))]
    fn open_tablebase(folders: &str) -> (Option<Arc<dyn Tablebase<Self>>>, Vec<FileError>) {
        let (tables, flaws) = syzygy::Syzygy::open(folders);
        (tables.map(|tables| Arc::new(tables) as _), flaws)
    }
}

/// The time since its first reading.
pub fn stopwatch() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// A generator that differs from run to run.
pub fn unseeded() -> Random {
    Random::seed_from_u64(RandomState::new().hash_one(()))
}
