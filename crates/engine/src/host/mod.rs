//! All that an engine asks of its system: threads, files, tablebases, a clock and chance.
//!
//! WebAssembly has none of them, and `wasm.rs` stands in for `native.rs` there. An option that names a file other than a
//! network is refused, as is a second thread.

pub(crate) mod analysis;
mod book;
mod networks;
mod numa;
mod pool;
mod signals;
mod stop_token;
#[cfg_attr(target_family = "wasm", path = "wasm.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
mod system;
#[cfg(not(target_family = "wasm"))]
mod syzygy;

use std::sync::Arc;

pub(crate) use book::Book;
pub use networks::load_network;
pub(crate) use pool::Pool;
use rand::SeedableRng;
pub use signals::Signals;
pub use stop_token::StopToken;
pub use system::*;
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

/// A generator that differs from run to run.
pub fn unseeded() -> Random {
    Random::seed_from_u64(entropy())
}
