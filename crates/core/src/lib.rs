//! Games, networks, the search, mates and people's moves. Nothing here starts a thread, reads a clock or opens a file.

pub mod elo;
pub mod game;
pub mod human;
pub mod mate;
mod memory;
pub mod nnue;
mod score;
pub mod search;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
pub mod text;

pub use score::Score;
