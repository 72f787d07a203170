//! The sequential probability ratio test: play only until the results favour one of two Elo differences.
//!
//! This is the generalised test on game pairs. Each hypothesis stands for the distribution of pair scores
//! that explains the results best among all those with its Elo.

use std::array::from_fn;
use std::f64::consts::{LN_10, SQRT_2};

use tabiya_core::elo::expected_score;

use super::elo::{bisect, moments};

/// Stands for a pair score that has not occurred, so that no hypothesis is impossible.
const UNSEEN: f64 = 0.001;

/// What a bound's Elo measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EloModel {
    /// The expected score.
    Logistic,
    /// The expected score in units of its standard deviation, so that a test's length does not depend on
    /// how many games are drawn.
    Normalized,
}

impl EloModel {
    pub const ALL: [Self; 2] = [Self::Logistic, Self::Normalized];

    pub fn name(self) -> &'static str {
        match self {
            Self::Logistic => "logistic",
            Self::Normalized => "normalized",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// The difference is the lower bound, or less.
    H0,
    /// It is the upper bound, or more.
    H1,
}

#[derive(Clone, Copy, Debug)]
pub struct Sprt {
    pub bounds: [f64; 2],
    pub model: EloModel,
    /// How often H1 may be accepted when H0 is true.
    pub alpha: f64,
    /// How often H0 may be accepted when H1 is true.
    pub beta: f64,
}

impl Sprt {
    /// The ratios at which the test ends, for H0 and for H1.
    pub fn thresholds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    pub fn decide(&self, pairs: [u64; 5]) -> Option<Decision> {
        let (ratio, [lower, upper]) = (self.log_likelihood_ratio(pairs), self.thresholds());
        (ratio <= lower).then_some(Decision::H0).or((ratio >= upper).then_some(Decision::H1))
    }

    pub fn log_likelihood_ratio(&self, pairs: [u64; 5]) -> f64 {
        let counts = pairs.map(|count| (count as f64).max(UNSEEN));
        let [lower, upper] = self.bounds.map(|elo| self.likeliest(counts, elo));
        (0..5).map(|i| pairs[i] as f64 * (upper[i] / lower[i]).ln()).sum()
    }

    fn likeliest(&self, counts: [f64; 5], elo: f64) -> [f64; 5] {
        let score = |i: usize| i as f64 / 4.0;
        match self.model {
            EloModel::Logistic => constrained(counts, from_fn(|i| score(i) - expected_score(elo))),
            // This constraint is not linear, so it is linearised around the last answer a few times.
            EloModel::Normalized => (0..10).fold([0.2; 5], |guess, _| {
                let ((mean, variance), lead_in_deviations) = (moments(&guess), elo * SQRT_2 * LN_10 / 800.0);
                let deviation = |i: usize| (variance + (score(i) - mean).powi(2)) / (2.0 * variance.sqrt());
                constrained(counts, from_fn(|i| score(i) - 0.5 - lead_in_deviations * deviation(i)))
            }),
        }
    }
}

/// The distribution under which `counts` are likeliest, among those that give `values` a mean of zero.
/// Bisects for the Lagrange multiplier.
fn constrained(counts: [f64; 5], values: [f64; 5]) -> [f64; 5] {
    let total: f64 = counts.iter().sum();
    let tilted =
        |multiplier: f64| -> [f64; 5] { from_fn(|i| counts[i] / total / (1.0 + multiplier * values[i])) };
    let low = -1.0 / values.into_iter().fold(f64::EPSILON, f64::max);
    let high = -1.0 / values.into_iter().fold(-f64::EPSILON, f64::min);
    let mean = |multiplier: f64| -> f64 {
        tilted(multiplier).iter().zip(values).map(|(probability, value)| probability * value).sum()
    };
    tilted(bisect(low, high, |multiplier| mean(multiplier) > 0.0))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use tabiya_core::game::Random;

    use super::*;
    use crate::arena::elo::tests::simulated_pair;

    fn usual(upper: f64, model: EloModel) -> Sprt {
        Sprt { bounds: [0.0, upper], model, alpha: 0.05, beta: 0.05 }
    }

    /// How many of 600 tests accept H1 when the engines are `elo` apart.
    fn accepted(sprt: Sprt, elo: f64) -> usize {
        let mut random = Random::seed_from_u64(2);
        let run = |_: &i32| {
            let mut pairs = [0; 5];
            let mut decisions = std::iter::repeat_with(|| {
                pairs[simulated_pair(elo, &mut random)] += 1;
                sprt.decide(pairs)
            });
            decisions.find_map(|decision| decision) == Some(Decision::H1)
        };
        (0..600).filter(run).count()
    }

    #[test]
    fn both_error_rates_are_near_five_percent() {
        // In the simulation, a logistic difference of 35 is a normalized one of 49.
        for (model, upper) in [(EloModel::Logistic, 35.0), (EloModel::Normalized, 49.0)] {
            let sprt = usual(upper, model);
            let errors = [accepted(sprt, 0.0), 600 - accepted(sprt, 35.0)];
            assert!(errors.iter().all(|count| (12..=42).contains(count)), "{model:?}: {errors:?}");
        }
    }

    #[test]
    fn each_error_rate_follows_its_own_setting() {
        let sprt = Sprt { alpha: 0.02, beta: 0.2, ..usual(60.0, EloModel::Logistic) };
        let (false_passes, false_failures) = (accepted(sprt, 0.0), 600 - accepted(sprt, 60.0));
        assert!(
            false_passes <= 20 && (75..=135).contains(&false_failures),
            "{false_passes} {false_failures}"
        );
    }

    #[test]
    fn the_ratio_matches_its_normal_approximation_on_a_long_match() {
        let pairs = [300, 2300, 4800, 2450, 330];
        let ((mean, variance), count) = (moments(&pairs.map(|count| count as f64)), 10_180.0);
        let approximation =
            |upper: f64| count * (upper - 0.5) * (2.0 * mean - 0.5 - upper) / (2.0 * variance);
        let normalized = 0.5 + 5.0 * LN_10 / 800.0 * (2.0 * variance).sqrt();
        for (model, upper) in [(EloModel::Logistic, expected_score(5.0)), (EloModel::Normalized, normalized)]
        {
            let ratio = usual(5.0, model).log_likelihood_ratio(pairs);
            assert!((ratio - approximation(upper)).abs() < 0.02, "{model:?}: {ratio}");
        }
    }

    #[test]
    fn a_short_sweep_decides_nothing_and_a_long_one_does() {
        for model in [EloModel::Logistic, EloModel::Normalized] {
            let decide = |pairs| usual(20.0, model).decide(pairs);
            assert_eq!([[0; 5], [0, 0, 0, 0, 3], [0, 0, 3, 0, 0]].map(decide), [None; 3]);
            assert_eq!(
                [[0, 0, 0, 0, 99], [99, 0, 0, 0, 0]].map(decide),
                [Some(Decision::H1), Some(Decision::H0)]
            );
        }
    }
}
