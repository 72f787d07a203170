//! Counting move sequences, the test of a move generator.

use super::{Evaluator, Game, MoveList, Rules};

/// Each legal move, with the number of sequences of length `depth` that start with it. Ends early once
/// `stopped` says so.
pub fn perft_by_move<G: Game>(
    position: G::Rules,
    depth: u32,
    stopped: impl Fn() -> bool,
) -> impl Iterator<Item = (String, u64)> {
    let mut game = G::new(Evaluator::Material);
    position.legal_moves().into_iter().map_while(move |mv| {
        game.set_root(&position);
        game.make(mv);
        Some((position.move_text(mv), perft(&mut game, depth.checked_sub(1)?, &stopped)?))
    })
}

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
