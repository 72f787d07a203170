//! Counting move sequences, the test of a move generator.

use super::{Game, MoveList};

/// Counts the move sequences of length `depth`, or returns `None` once `stopped` says so.
pub fn perft<G: Game>(game: &mut G, depth: u32, stopped: &impl Fn() -> bool) -> Option<u64> {
    if depth == 0 {
        return Some(1);
    }
    let mut moves = G::MoveList::default();
    game.all_moves(|mv| moves.add(mv, 0));
    if depth == 1 {
        return Some(moves.len() as u64);
    }
    if stopped() {
        return None;
    }
    let subtrees = moves.iter().map(|ranked| {
        game.make(ranked.mv);
        let count = perft(game, depth - 1, stopped);
        game.unmake();
        count
    });
    subtrees.sum()
}
