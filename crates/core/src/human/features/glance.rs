//! The engine's first impression of a move: no deeper than the captures that follow it.

use arrayvec::ArrayVec;

use crate::game::chess::{ChessGame, Move};
use crate::game::{Game, Verdict};

/// What a mate counts for. No other score goes beyond it.
pub const MATE: i32 = 3000;
const CAPTURE_PLIES: u32 = 6;

/// Scores are centipawns for the side that made the move.
#[derive(Clone, Copy)]
pub struct Glance {
    /// The evaluation, as if nothing could be captured.
    pub looks: i32,
    /// The score once the captures are over.
    pub settled: i32,
    /// What the same side would win by moving again.
    pub threat: i32,
    pub allows_mate: bool,
    pub verdict: Option<Verdict>,
}

impl Glance {
    /// At the move or pass that `game` has just made.
    pub fn after(game: &mut ChessGame) -> Self {
        let verdict = game.verdict();
        if let Some(verdict) = verdict {
            let score = -final_score(verdict);
            return Self {
                looks: score,
                settled: score,
                threat: 0,
                allows_mate: false,
                verdict: Some(verdict),
            };
        }
        let (looks, allows_mate) = (-evaluate(game), mates_at_once(game));
        let settled = if allows_mate { -MATE } else { -settle(game, -MATE, MATE, CAPTURE_PLIES) };
        Self { looks, settled, threat: threat(game), allows_mate, verdict }
    }
}

pub fn evaluate(game: &mut ChessGame) -> i32 {
    game.evaluate().clamp(1 - MATE, MATE - 1)
}

/// What the side that is not to move would win if it were.
pub fn threat(game: &mut ChessGame) -> i32 {
    if game.in_check() {
        return 0;
    }
    game.make_null_move();
    let threat =
        if mates_at_once(game) { MATE } else { settle(game, -MATE, MATE, CAPTURE_PLIES) - evaluate(game) };
    game.unmake();
    threat
}

fn final_score(verdict: Verdict) -> i32 {
    if verdict == Verdict::Lost { -MATE } else { 0 }
}

fn mates_at_once(game: &mut ChessGame) -> bool {
    let mut candidates = ArrayVec::<Move, 256>::new();
    game.mating_candidates(|mv| candidates.push(mv));
    candidates.into_iter().any(|mv| {
        game.make(mv);
        let mates = game.verdict() == Some(Verdict::Lost);
        game.unmake();
        mates
    })
}

/// A quiescence search with no table and no tuned margins, so that the model outlasts changes to the search.
fn settle(game: &mut ChessGame, mut alpha: i32, beta: i32, plies: u32) -> i32 {
    let mut moves = ArrayVec::<Move, 256>::new();
    if game.in_check() && plies > 0 {
        game.all_moves(|mv| moves.push(mv));
    } else {
        alpha = alpha.max(evaluate(game));
        if alpha < beta && plies > 0 {
            game.noisy_moves(|mv| moves.push(mv));
            moves.retain(|&mut mv| game.see_ge(mv, 0));
        }
    }
    moves.sort_by_key(|&mv| -game.gain(mv));
    for mv in moves {
        game.make(mv);
        alpha = alpha.max(-settle(game, -beta, -alpha, plies - 1));
        game.unmake();
        if alpha >= beta {
            break;
        }
    }
    alpha
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::chess::testing::position;
    use crate::game::{Evaluator, Rules};

    fn glance(fen: &str, text: &str) -> Glance {
        let (position, mut game) = (position(fen), ChessGame::new(Evaluator::Material));
        game.set_root(&position);
        game.make(position.parse_move(text).unwrap());
        Glance::after(&mut game)
    }

    #[test]
    fn it_sees_recaptures_threats_and_mates_in_one() {
        let greedy = glance("4k3/8/4p3/3p4/8/8/7P/3RK3 w", "d1d5");
        assert_eq!((greedy.looks, greedy.settled), (500, 0));
        assert_eq!(glance("4k3/8/8/3n4/8/8/8/R3K3 w", "a1d1").threat, 300);
        assert_eq!(glance("6k1/5ppp/8/8/8/8/P7/R3K3 w", "a1d1").threat, MATE);
        assert!(glance("3r2k1/8/8/8/8/8/5PPP/R5K1 w", "a1a2").allows_mate);
        assert_eq!(glance("6k1/5ppp/8/8/8/8/8/R3K3 w", "a1a8").settled, MATE);
    }
}
