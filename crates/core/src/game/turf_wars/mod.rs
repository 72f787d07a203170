//! Turf Wars: soccer with chess pieces. `docs/turf-wars.md` has the rules.

mod features;
mod game;
mod halves;
mod movegen;
mod moves;
mod position;
mod rules;
mod scene;
#[cfg(test)]
mod tests;

pub use game::TurfWarsGame;
pub use halves::{Half, Restart, Scoreboard};
use moves::Move;
pub use position::TurfWars;
use shakmaty::{Bitboard, Color, Role};

/// The listed value of a piece, in centipawns. A king is about as mobile as a knight, and counts as one.
#[inline]
fn value(role: Role) -> i32 {
    super::chess::value(if role == Role::King { Role::Knight } else { role })
}

/// d1, e1, d8 and e8.
const GOALS: Bitboard = Bitboard(0x1800_0000_0000_0018);

/// The goal that `side` defends.
#[inline]
fn goal_of(side: Color) -> Bitboard {
    GOALS & side.backrank()
}
