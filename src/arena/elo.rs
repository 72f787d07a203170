//! From results to an Elo difference and its error.

/// Standard deviations to each side of a 95% interval.
const Z_95: f64 = 1.959_964;
/// A clean sweep counts as this far short of one, which makes it about 1200 Elo.
const SWEEP: f64 = 0.001;

/// One engine's results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// By half points: losses, draws, wins.
    pub games: [u64; 3],
    /// By half points from both games of an opening. Pairs are independent where their games are not.
    pub pairs: [u64; 5],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub elo: f64,
    /// Half the width of the 95% interval.
    pub error: f64,
    /// The probability that the engine is the stronger.
    pub superiority: f64,
}

pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

fn elo(score: f64) -> f64 {
    let score = score.clamp(SWEEP, 1.0 - SWEEP);
    400.0 * (score / (1.0 - score)).log10()
}

/// The mean and variance of a score that runs from 0 to 1 in equal steps, with these weights.
pub fn moments(weights: &[f64]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let average = |of: &dyn Fn(f64) -> f64| {
        weights
            .iter()
            .enumerate()
            .map(|(step, weight)| weight * of(step as f64 / (weights.len() - 1) as f64))
            .sum::<f64>()
            / total
    };
    let mean = average(&|score| score);
    (mean, average(&|score| (score - mean).powi(2)))
}

impl Tally {
    pub fn played(&self) -> u64 {
        self.games.iter().sum()
    }

    pub fn points(&self) -> f64 {
        self.games[2] as f64 + self.games[1] as f64 / 2.0
    }

    /// The same results from the opponent's side.
    pub fn reversed(mut self) -> Self {
        self.games.reverse();
        self.pairs.reverse();
        self
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            games: std::array::from_fn(|i| self.games[i] + other.games[i]),
            pairs: std::array::from_fn(|i| self.pairs[i] + other.pairs[i]),
        }
    }

    /// From the finished pairs, or until there is one from the single games. `None` before the first game.
    pub fn estimate(&self) -> Option<Estimate> {
        let counts = [&self.pairs[..], &self.games]
            .into_iter()
            .find(|counts| counts.iter().any(|&count| count > 0))?;
        let weights: Vec<f64> = counts.iter().map(|&count| count as f64).collect();
        let (mean, variance) = moments(&weights);
        let deviation = (variance / weights.iter().sum::<f64>()).sqrt();
        let error = (elo(mean + Z_95 * deviation) - elo(mean - Z_95 * deviation)) / 2.0;
        let sigmas = (mean - 0.5) / deviation.max(f64::EPSILON);
        Some(Estimate {
            elo: elo(mean),
            error,
            superiority: (1.0 + libm::erf(sigmas / std::f64::consts::SQRT_2)) / 2.0,
        })
    }
}

#[cfg(test)]
pub mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::game::Random;

    /// The half points from a pair of games on an opening that favours one side, with four in ten drawn.
    pub fn simulated_pair(elo: f64, random: &mut Random) -> usize {
        let game = |bias: f64| {
            let (draw, win) = (random.random::<f64>(), expected_score(elo) + bias - 0.2);
            usize::from(draw < win) + usize::from(draw < win + 0.4)
        };
        [0.15, -0.15].map(game).iter().sum()
    }

    #[test]
    fn a_worked_example() {
        // The mean is 0.55 and the variance 0.0725, so the mean's deviation over 100 pairs is 0.02693.
        let estimate = Tally { games: [0; 3], pairs: [10, 10, 40, 30, 10] }.estimate().unwrap();
        assert!((estimate.elo - 34.86).abs() < 0.01 && (estimate.error - 37.19).abs() < 0.01, "{estimate:?}");
        assert!((estimate.superiority - 0.9683).abs() < 0.0001, "{estimate:?}");
    }

    #[test]
    fn sweeps_and_dead_heats_stay_finite() {
        let estimate = |pairs| {
            Tally { games: [0; 3], pairs }.estimate().map(|found| (found.elo.round(), found.superiority))
        };
        assert_eq!(
            [[0, 0, 0, 0, 9], [0, 0, 9, 0, 0], [0; 5]].map(estimate),
            [Some((1200.0, 1.0)), Some((0.0, 0.5)), None]
        );
    }

    #[test]
    fn the_interval_holds_the_truth_95_times_in_100() {
        let mut random = Random::seed_from_u64(1);
        let covers = |_: &i32| {
            let mut tally = Tally::default();
            (0..200).for_each(|_| tally.pairs[simulated_pair(30.0, &mut random)] += 1);
            tally.estimate().is_some_and(|estimate| (estimate.elo - 30.0).abs() <= estimate.error)
        };
        let covered = (0..4000).filter(covers).count();
        assert!((3750..=3850).contains(&covered), "{covered}");
    }
}
