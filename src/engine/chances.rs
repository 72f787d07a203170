//! From a score to the chances of winning, drawing and losing.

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
    pub const FITTED: Self = Self { midpoint: [120.0, 120.0], spread: [50.0, 50.0] };

    /// The probabilities of a win, a draw and a loss.
    pub fn probabilities(&self, centipawns: i32, material: u32) -> [f64; 3] {
        let at = |[bare, full]: [f64; 2]| bare + (full - bare) * (f64::from(material) / FULL_BOARD).min(1.0);
        let win = |lead: f64| 1.0 / (1.0 + ((at(self.midpoint) - lead) / at(self.spread)).exp());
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chances_are_symmetric_rise_with_the_score_and_are_certain_at_a_mate() {
        let chances = |score, material| WinModel::FITTED.chances(score, material);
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
