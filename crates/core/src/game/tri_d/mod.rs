//! Tri-D chess: three fixed levels and four movable attack boards. `docs/tri-d.md` has the rules.
//!
//! A [`Spot`] is a place in space where a square can be. The `geometry` of spots never changes; which of them
//! exist is part of the position.

mod features;
mod fen;
mod finishing;
mod game;
mod geometry;
mod movegen;
mod moves;
mod position;
mod rules;
mod scene;
mod spot;
#[cfg(test)]
mod tests;

pub use game::TriDGame;
use geometry::GEOMETRY;
use moves::Move;
pub use position::TriD;
use spot::{Berth, Spot, Spots};
