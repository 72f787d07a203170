//! Matches, test suites and rating lists: scheduling, resuming and statistics.

mod elo;
pub mod ratings;
mod resume;
mod runner;
mod schedule;
pub mod speed;
mod sprt;
mod standings;
pub mod suite;
mod terms;
pub mod tuning;
mod worker;

pub use elo::Tally;
pub use runner::{Stop, check_engines};
pub use schedule::Schedule;
pub use sprt::{Decision, EloModel, Sprt};
pub use standings::Standings;
pub use terms::{Contestant, Match, Openings};
pub use worker::Finished;
