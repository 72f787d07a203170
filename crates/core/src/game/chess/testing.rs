//! Short ways for tests to set up chess.

use super::Chess;
use crate::game::{History, Variant, testing};

pub fn position(fen: &str) -> Chess {
    history(fen, "").position().clone()
}

pub fn history(fen: &str, moves: &str) -> History<Chess> {
    testing::history(Variant::Chess, fen, moves)
}

/// From a start of chess (even seeds) or Chess960.
pub fn random_game(seed: u64) -> History<Chess> {
    testing::random_game(if seed.is_multiple_of(2) { Variant::Chess } else { Variant::Chess960 }, seed)
}
