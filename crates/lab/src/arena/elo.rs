//! From results to an Elo difference and its error.

use tabiya_core::elo::lead_for;

/// Standard deviations to each side of a 95% interval.
pub const Z_95: f64 = 1.959_964;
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
    /// The 95% interval.
    pub interval: [f64; 2],
    /// Half its width. After a clean sweep it is open to one side, and this is the distance to its other end.
    pub error: f64,
    /// The probability that the engine is the stronger.
    pub superiority: f64,
}

fn elo(score: f64) -> f64 {
    lead_for(score.clamp(SWEEP, 1.0 - SWEEP))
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

/// How many standard deviations the results lie from a true mean score of `mean`, by the ratio of likelihoods:
/// that of the results' own distribution, over that of the best one with this mean.
///
/// The best one may give weight to scores that have not occurred. So a few equal results prove little, though
/// their variance is zero. With many results this is the usual distance.
fn deviations_from(mean: f64, weights: &[f64]) -> f64 {
    let gaps = || {
        let scores = (0..).map(|step| f64::from(step) / (weights.len() - 1) as f64 - mean);
        weights.iter().zip(scores).filter(|(weight, _)| **weight > 0.0)
    };
    let multiplier = bisect(-1.0 / (1.0 - mean), 1.0 / mean, |multiplier| {
        gaps().map(|(weight, gap)| weight * gap / (1.0 + multiplier * gap)).sum::<f64>() > 0.0
    });
    let ratio: f64 = gaps().map(|(weight, gap)| weight * (multiplier * gap).ln_1p()).sum();
    (2.0 * ratio).max(0.0).sqrt().copysign(multiplier)
}

/// The point between `low` and `high` at which `is_below` stops holding.
pub fn bisect(mut low: f64, mut high: f64, is_below: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..48 {
        let middle = (low + high) / 2.0;
        *if is_below(middle) { &mut low } else { &mut high } = middle;
    }
    (low + high) / 2.0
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
        let (mean, _) = moments(&weights);
        let interval @ [low, high] = [Z_95, -Z_95]
            .map(|limit| elo(bisect(SWEEP, 1.0 - SWEEP, |truth| deviations_from(truth, &weights) > limit)));
        let (is_sweep, sigmas) = (mean == 0.0 || mean == 1.0, deviations_from(0.5, &weights));
        Some(Estimate {
            elo: elo(mean),
            interval,
            error: if is_sweep { high - low } else { (high - low) / 2.0 },
            superiority: (1.0 + libm::erf(sigmas / std::f64::consts::SQRT_2)) / 2.0,
        })
    }
}

#[cfg(test)]
pub mod tests {
    use rand::{RngExt, SeedableRng};
    use tabiya_core::elo::expected_score;
    use tabiya_core::game::Random;

    use super::*;

    /// The half points from a pair of games on an opening that favours one side, with four in ten drawn.
    pub fn simulated_pair(elo: f64, random: &mut Random) -> usize {
        let game = |bias: f64| {
            let (draw, win) = (random.random::<f64>(), expected_score(elo) + bias - 0.2);
            usize::from(draw < win) + usize::from(draw < win + 0.4)
        };
        [0.15, -0.15].map(game).iter().sum()
    }

    fn estimate(pairs: [u64; 5]) -> Estimate {
        Tally { games: [0; 3], pairs }.estimate().unwrap()
    }

    #[test]
    fn many_games_give_the_normal_approximation() {
        // The mean is 0.55 and the variance 0.0725, so the mean's deviation over 100 pairs is 0.02693.
        let found = estimate([10, 10, 40, 30, 10]);
        assert!((found.elo - 34.86).abs() < 0.01 && (found.error - 37.19).abs() < 0.3, "{found:?}");
        assert!((found.superiority - 0.9683).abs() < 0.004, "{found:?}");
    }

    #[test]
    fn a_few_equal_results_give_no_certainty() {
        // An end is where the results are exp(-1.96² / 2) = 0.1465 times as likely. With a mean score of 0.9267,
        // a pair can be drawn that often; with one of 0.3828, two pairs in a row can be won.
        let (drawn, swept) = (estimate([0, 0, 1, 0, 0]), estimate([0, 0, 0, 0, 2]));
        assert_eq!((drawn.elo, drawn.error.round()), (0.0, 441.0));
        assert!((drawn.superiority - 0.5).abs() < 1e-6 && swept.superiority < 0.96);
        assert_eq!(
            [swept.elo, swept.interval[0], swept.elo - swept.error].map(f64::round),
            [1200.0, -83.0, -83.0]
        );
        assert_eq!(Tally::default().estimate(), None);
    }

    #[test]
    fn the_interval_holds_the_truth_about_95_times_in_100_however_few_the_games() {
        let mut random = Random::seed_from_u64(1);
        for (pairs, expected) in [(1, 920..=1000), (2, 920..=1000), (5, 920..=1000), (200, 930..=970)] {
            let covers = |_: &i32| {
                let mut counts = [0; 5];
                (0..pairs).for_each(|_| counts[simulated_pair(30.0, &mut random)] += 1);
                let [low, high] = estimate(counts).interval;
                (low..high).contains(&30.0)
            };
            let covered = (0..1000).filter(covers).count();
            assert!(expected.contains(&covered), "{pairs} pairs: {covered}");
        }
    }
}
