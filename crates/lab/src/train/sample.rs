//! One scored position in 32 bytes. `docs/formats.md` gives the layout.

use bytemuck::{Pod, Zeroable};
use tabiya_core::game::{Evaluator, Outcome, PackedBoard, Trainable};
use tabiya_engine::Score;

/// Scores beyond this come from tablebases or from mates that the engine did not call so.
const MAX_SCORE: i32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
    pub position: PackedBoard,
    /// The mover's half points plus one, or zero for no result.
    result: u8,
    score: [u8; 2],
}

impl Sample {
    /// `None` for a mate score.
    pub fn new<G: Trainable>(position: &G::Rules, score: Score) -> Option<Self> {
        let score = score.as_centipawns();
        (score.abs() <= MAX_SCORE).then(|| Self {
            position: G::packed_board(position),
            result: 0,
            score: (score as i16).to_le_bytes(),
        })
    }

    pub fn with_outcome(self, outcome: Option<Outcome>) -> Self {
        Self { result: outcome.map_or(0, |outcome| outcome.half_points(self.position.turn()) + 1), ..self }
    }

    /// Centipawns for the side to move.
    #[inline]
    pub fn score(&self) -> i32 {
        i16::from_le_bytes(self.score).into()
    }

    /// What the side to move went on to score: 0, 1 or 2.
    #[inline]
    pub fn half_points(&self) -> Option<u8> {
        (self.result & 3).checked_sub(1)
    }
}

/// Makes samples of the positions that a static evaluation can learn from.
pub struct Sampler<G>(G);

impl<G: Trainable> Sampler<G> {
    pub fn new() -> Self {
        Self(G::new(Evaluator::Material))
    }

    /// Not from a finished game, nor from a position such as a check, where no evaluation holds.
    pub fn can_learn_from(&mut self, position: &G::Rules) -> bool {
        self.0.set_root(position);
        !self.0.in_check() && self.0.verdict().is_none()
    }

    pub fn sample(&mut self, position: &G::Rules, score: Score) -> Option<Sample> {
        Sample::new::<G>(position, score).filter(|_| self.can_learn_from(position))
    }

    /// Also `None` if the best move wins material: the score then belongs to a later position.
    pub fn sample_searched(&mut self, position: &G::Rules, best: G::Move, score: Score) -> Option<Sample> {
        self.sample(position, score).filter(|_| !self.0.is_noisy(best))
    }
}

#[cfg(test)]
pub fn chess_sample(position: &tabiya_core::game::chess::Chess, centipawns: i32) -> Option<Sample> {
    Sampler::<tabiya_core::game::chess::ChessGame>::new().sample(position, Score::Centipawns(centipawns))
}

#[cfg(test)]
mod tests {
    use shakmaty::{Color, Position};
    use tabiya_core::game::chess::testing::{history, position};

    use super::*;

    #[test]
    fn a_sample_keeps_the_men_the_score_and_the_result() {
        let chess = history("startpos", "e2e4").position().clone();
        let sample = chess_sample(&chess, -35).unwrap();
        assert!(sample.position.men().eq(chess.as_shakmaty().board().iter()));
        assert_eq!((sample.position.turn(), sample.score(), sample.half_points()), (Color::Black, -35, None));
        let results = [Outcome::Win(Color::White), Outcome::Draw, Outcome::Win(Color::Black)];
        assert_eq!(
            results.map(|outcome| sample.with_outcome(Some(outcome)).half_points()),
            [Some(0), Some(1), Some(2)]
        );
    }

    #[test]
    fn checks_mates_and_finished_games_are_left_out() {
        assert_eq!(chess_sample(&position("startpos"), Score::Mate(9).as_centipawns()), None);
        assert_eq!(chess_sample(&position("4k3/8/8/8/8/8/8/4R1K1 b"), 0), None);
        assert_eq!(chess_sample(&position("4k3/8/8/8/8/8/8/4N1K1 b"), 0), None);
    }
}
