//! Fitting the chances of a win, a draw and a loss to games that were played.

use std::collections::BTreeMap;

use tabiya_core::game::Rules;
use tabiya_engine::WinModel;
use tabiya_record::{Annotation, Record};

/// Larger scores are nearly always wins, and the few that are not would drag the fit.
const MAX_SCORE: i32 = 600;

/// How often each score, with each amount of material, led to a win, a draw and a loss.
#[derive(Default)]
pub struct Tally(BTreeMap<(i32, u32), [u32; 3]>);

impl Tally {
    /// The scores in the game's comments must be as this build reports them. A game with no result is ignored.
    pub fn add<R: Rules>(&mut self, record: &Record<R>) {
        let Some(outcome) = record.outcome else { return };
        for (position, _, notes) in record.tree.steps() {
            let (reported, material) = (notes.comments().find_map(Annotation::score_in), position.material());
            let score = reported.map(|score| WinModel::unscaled(&position, score).as_centipawns());
            if let Some(score) = score.filter(|score| score.abs() <= MAX_SCORE) {
                self.0.entry((score, material)).or_default()
                    [2 - usize::from(outcome.half_points(position.turn()))] += 1;
            }
        }
    }

    pub fn positions(&self) -> u64 {
        self.0.values().flatten().copied().map(u64::from).sum()
    }

    /// The model under which the results are most likely, found by moving one number at a time.
    pub fn fit(&self) -> WinModel {
        let model = |[a, b, c, d]: [f64; 4]| WinModel { midpoint: [a, b], spread: [c, d] };
        let (mut best, mut step) = ([100.0, 100.0, 50.0, 50.0], 32.0);
        while step >= 1.0 {
            let moved = |(place, change): (usize, f64)| {
                std::array::from_fn(|i| best[i] + if i == place { change } else { 0.0 })
            };
            let neighbours = (0..4).flat_map(|place| [(place, step), (place, -step)]).map(moved);
            let mut sound =
                neighbours.filter(|numbers: &[f64; 4]| numbers.iter().all(|n| (1.0..=2000.0).contains(n)));
            let surprise = self.surprise(&model(best));
            match sound.find(|&numbers| self.surprise(&model(numbers)) < surprise) {
                Some(better) => best = better,
                None => step /= 2.0,
            }
        }
        model(best)
    }

    /// The negative logarithm of the results' likelihood.
    fn surprise(&self, model: &WinModel) -> f64 {
        let cells = self.0.iter().flat_map(|(&(score, material), &counts)| {
            model.probabilities(score, material).into_iter().zip(counts)
        });
        cells.map(|(probability, count)| -f64::from(count) * probability.max(1e-9).ln()).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_recovers_the_model_that_made_the_results() {
        let truth = WinModel { midpoint: [170.0, 90.0], spread: [30.0, 75.0] };
        let cells = (-40..=40).flat_map(|tenth| [10, 40, 78].map(|material| (10 * tenth, material)));
        let tally = Tally(
            cells.map(|cell| (cell, truth.probabilities(cell.0, cell.1).map(|p| (p * 1e6) as u32))).collect(),
        );
        let fitted = tally.fit();
        for (found, expected) in
            [fitted.midpoint, fitted.spread].concat().into_iter().zip([truth.midpoint, truth.spread].concat())
        {
            assert!((found - expected).abs() <= 1.0, "{fitted:?}");
        }
    }
}
