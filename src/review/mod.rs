//! A game in, judgements of its moves out.
//!
//! `analysis` asks the engine about every position, `judgement` compares each move with the best one, and
//! `reason` says why a bad one is bad. `pipeline` does that for many games, and `ledger` lets it resume.
//! The other files put the result into words and pictures.

mod analysis;
mod annotate;
pub mod html;
mod judgement;
mod ledger;
mod pipeline;
mod reason;
mod summary;
mod tactics;

use analysis::Opinion;
pub use analysis::analyse;
pub use annotate::annotated;
pub use judgement::{Judged, Judgement, Review, winning_chances};
pub use ledger::{Earlier, Ledger};
pub use pipeline::{Done, review_all};
pub use summary::{Counts, Summary, exercises};
