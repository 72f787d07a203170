//! From a score to the chances of winning, drawing and losing.

use tabiya_core::game::{Rules, Variant};
use tabiya_core::search;

use super::Score;

/// The chance of a win is a logistic curve in the score. Its midpoint and spread, in centipawns, are linear
/// in the material on the board, and are given here for a bare board and a full one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WinModel {
    pub midpoint: [f64; 2],
    pub spread: [f64; 2],
}

/// Pawns' worth of material at the start of a game of chess.
const FULL_BOARD: f64 = 78.0;

impl WinModel {
    /// Fitted by `tabiya fit-wdl`, as `docs/training.md` describes.
    pub fn of(variant: Variant) -> Self {
        match variant {
            Variant::TurfWars => Self { midpoint: [387.0, 1.0], spread: [385.0, 258.0] },
            Variant::TriD => Self { midpoint: [480.0, 242.0], spread: [64.0, 716.0] },
            Variant::Chess | Variant::Chess960 => Self { midpoint: [121.0, 81.0], spread: [29.0, 42.0] },
        }
    }

    /// The search's score as it is reported.
    pub fn scaled(position: &impl Rules, score: Score) -> Score {
        times(score, 100.0 / Self::unit(position))
    }

    /// The search's score behind a reported one.
    pub fn unscaled(position: &impl Rules, score: Score) -> Score {
        times(score, Self::unit(position) / 100.0)
    }

    /// The search's centipawns that are reported as +1.00: in chess, an even chance of winning. That would
    /// not do for a game in which draws are rare, since a level position is such a chance already.
    fn unit(position: &impl Rules) -> f64 {
        match position.variant().game() {
            Variant::Chess => at(Self::of(Variant::Chess).midpoint, position.material()),
            _ => 100.0,
        }
    }

    /// The probabilities of a win, a draw and a loss.
    pub fn probabilities(&self, centipawns: i32, material: u32) -> [f64; 3] {
        let win = |lead: f64| {
            1.0 / (1.0 + ((at(self.midpoint, material) - lead) / at(self.spread, material)).exp())
        };
        let (won, lost) = (win(centipawns.into()), win(-f64::from(centipawns)));
        [won, 1.0 - won - lost, lost]
    }

    /// The same in thousandths, which sum to 1000.
    pub fn chances(&self, score: Score, material: u32) -> [u32; 3] {
        let [win, _, loss] =
            self.probabilities(score.as_centipawns(), material).map(|p| (p * 1000.0).round() as u32);
        [win, 1000 - win - loss, loss]
    }
}

fn at([bare, full]: [f64; 2], material: u32) -> f64 {
    bare + (full - bare) * (f64::from(material) / FULL_BOARD).min(1.0)
}

/// Mates and the tablebases' wins are left as they are, and no evaluation grows to look like one.
fn times(score: Score, factor: f64) -> Score {
    const MOST: i32 = search::Score::MAX_CENTIPAWNS;
    match score {
        Score::Centipawns(centipawns) if (-MOST..=MOST).contains(&centipawns) => {
            Score::Centipawns(((f64::from(centipawns) * factor).round() as i32).clamp(-MOST, MOST))
        }
        decided => decided,
    }
}

#[cfg(test)]
mod tests {
    use tabiya_core::game::chess::testing::position;
    use tabiya_core::game::turf_wars::TurfWars;

    use super::*;

    #[test]
    fn a_reported_pawn_is_an_even_chance_of_winning_at_chess_and_a_pawn_elsewhere() {
        for position in ["startpos", "r3k3/ppp5/8/8/8/8/PPP5/R3K3 w", "4k3/8/8/8/8/8/P7/4K3 w"].map(position)
        {
            let own = WinModel::unscaled(&position, Score::Centipawns(100));
            assert!(WinModel::of(Variant::Chess).chances(own, position.material())[0].abs_diff(500) < 10);
            assert!(WinModel::scaled(&position, own).as_centipawns().abs_diff(100) <= 1);
            assert_eq!(WinModel::scaled(&position, Score::Centipawns(19_990)), Score::Centipawns(19_990));
        }
        let pawn = Score::Centipawns(100);
        assert_eq!(WinModel::scaled(&TurfWars::start(Variant::TurfWars), pawn), pawn);
    }

    #[test]
    fn chances_are_symmetric_rise_with_the_score_and_are_certain_at_a_mate() {
        let chances = |score, material| WinModel::of(Variant::Chess).chances(score, material);
        for material in [0, 30, 78, 270] {
            for lead in (0..2000).step_by(7) {
                let [win, draw, loss] = chances(Score::Centipawns(lead), material);
                assert_eq!(chances(Score::Centipawns(-lead), material), [loss, draw, win]);
                assert!(chances(Score::Centipawns(lead + 7), material)[0] >= win && win >= loss);
            }
            assert_eq!(
                [3, 0].map(|moves| chances(Score::Mate(moves), material)),
                [[1000, 0, 0], [0, 0, 1000]]
            );
        }
    }
}
