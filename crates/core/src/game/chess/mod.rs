//! Chess and Chess960.
//!
//! [`Chess`] is the position as it enters and leaves the program, and shakmaty decides what is legal in it.
//! The search plays on a [`Board`] of our own, which generates moves in stages and keeps its keys and
//! attack maps up to date. Property tests hold the two to the same answers.

mod attacks;
mod board;
mod evaluation;
mod exchange;
mod features;
mod fen;
mod finishing;
mod fortress;
mod game;
mod links;
mod mating;
mod movegen;
mod moves;
mod placement;
mod position;
mod reach;
mod relations;
mod retrograde;
mod rules;
mod scene;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
#[cfg(test)]
mod tests;

use board::Board;
pub use game::ChessGame;
pub use moves::Move;
pub use position::Chess;
pub use rules::FIFTY_MOVES;
use shakmaty::Role;

/// The listed value of a piece, in centipawns.
#[inline]
pub const fn value(role: Role) -> i32 {
    static VALUES: [i32; 7] = [0, 100, 300, 300, 500, 900, 0];
    VALUES[role as usize]
}
