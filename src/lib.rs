//! A chess engine.
//!
//! This is the part of the crate that is promised to last: an [`Engine`] takes UCI's options and positions,
//! and searches on its own threads, or on the caller's. `examples/opponent.rs` plays a game with one.
//!
//! ```
//! use tabiya::{Engine, Limits, Report};
//!
//! let mut engine = Engine::new()?;
//! engine.set_option("Threads", "2")?;
//! engine.set_position(None, &["f2f3", "e7e5", "g2g4"])?;
//!
//! let limits = Limits { depth: Some(5), ..Limits::default() };
//! let last = engine.search(&limits)?.reports().last();
//! assert!(matches!(last, Some(Report::Best { best: Some(best), .. }) if best == "d8h4"));
//! # Ok::<(), tabiya::Error>(())
//! ```

#![deny(missing_docs)]

#[cfg(feature = "cli")]
#[doc(hidden)]
#[allow(missing_docs)]
pub mod cli;

pub use tabiya_engine::{
    Bound, Clock, Engine, Error, Likelihood, Limits, Line, Proof, Report, Score, Search,
};
