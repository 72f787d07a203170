//! Short ways for tests to set up chess.

use rand::SeedableRng;
use rand::seq::IndexedRandom;

use super::Chess;
use crate::game::{History, Random, Rules, Variant};

pub fn position(fen: &str) -> Chess {
    if fen == "startpos" {
        Chess::start(Variant::Chess)
    } else {
        Chess::parse(fen, Variant::Chess).unwrap().position
    }
}

pub fn history(fen: &str, moves: &str) -> History<Chess> {
    let mut history = History::new(position(fen));
    moves.split_whitespace().for_each(|text| history.play_text(text).unwrap());
    history
}

/// Up to 200 random moves from a start of chess (even seeds) or Chess960.
pub fn random_game(seed: u64) -> History<Chess> {
    let mut random = Random::seed_from_u64(seed);
    let variant = if seed.is_multiple_of(2) { Variant::Chess } else { Variant::Chess960 };
    let mut history = History::new(Chess::random_start(variant, &mut random));
    while history.plies() < 200
        && let Some(&mv) = history.position().legal_moves().choose(&mut random)
    {
        history.play(mv);
    }
    history
}
