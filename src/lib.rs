//! A chess engine.
//!
//! This is the part of the crate that is promised to last: an [`Engine`] takes UCI's options and positions,
//! and searches on its own threads.
//!
//! ```
//! use tabiya::{Engine, Limits, Report};
//!
//! let mut engine = Engine::new()?;
//! engine.set_option("Threads", "2")?;
//! engine.set_position(None, &["f2f3", "e7e5", "g2g4"])?;
//!
//! let mut limits = Limits::default();
//! limits.depth = Some(5);
//! let last = engine.search(&limits)?.reports().last();
//! assert!(matches!(last, Some(Report::Best { best: Some(best), .. }) if best == "d8h4"));
//! # Ok::<(), tabiya::Error>(())
//! ```

// What only the board uses is checked in the default build.
#![cfg_attr(not(feature = "board"), allow(dead_code, unused_imports))]

mod arena;
mod cli;
mod coach;
mod engine;
mod files;
#[doc(hidden)]
mod game;
#[doc(hidden)]
mod human;
#[cfg(feature = "board")]
#[doc(hidden)]
mod library;
mod mate;
mod memory;
#[doc(hidden)]
mod nnue;
mod protocol;
#[doc(hidden)]
mod record;
mod referee;
mod review;
#[doc(hidden)]
mod search;
#[cfg(test)]
mod testing;
#[doc(hidden)]
mod text;
mod train;
mod uci;
mod unpack;
mod version;
#[cfg(feature = "board")]
mod web;

pub use engine::{Bound, Clock, Engine, Error, Likelihood, Limits, Line, Proof, Report, Score, Search};

/// For this package's own binary, benchmarks and fuzz targets. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::cli::run;
    pub use crate::engine::driver::load_network;
    pub use crate::game::chess::{Chess, ChessGame};
    pub use crate::game::tri_d::TriD;
    pub use crate::game::turf_wars::TurfWars;
    pub use crate::game::{Evaluator, Game, Rules, Variant, perft};
    pub use crate::record::{Opening, RawGame, epd, pgn_games};
    pub use crate::search::{Bound, Entry, Score, Table};
    pub use crate::text::file_lines;

    #[cfg(feature = "board")]
    pub mod library {
        pub use crate::library::*;
    }
}
