//! Simultaneous perturbation stochastic approximation.
//!
//! For each pair of games, every parameter is pushed up for one side and down for the other, by lot. All of them
//! then move toward the side that won. Over many pairs, what the other parameters did to the result cancels out.

use rand::{RngExt, SeedableRng};
use tabiya_core::game::Random;

use super::Parameter;

/// Spall's exponents for how the moves and the steps shrink, and the share of the run that damps the first moves.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
const STABILITY: f64 = 0.1;
/// How many times over a run the values are noted.
const MILESTONES: u64 = 200;

pub struct Spsa {
    pub parameters: Vec<Parameter>,
    /// The pairs that are planned, and those that have been counted.
    pub pairs: u64,
    pub counted: u64,
    seed: u64,
    /// The values at the start, and after each of some counts of pairs.
    pub course: Vec<(u64, Vec<f64>)>,
}

impl Spsa {
    pub fn new(parameters: Vec<Parameter>, pairs: u64, seed: u64) -> Self {
        let mut spsa = Self { parameters, pairs, counted: 0, seed, course: Vec::new() };
        spsa.note_values();
        spsa
    }

    /// The values of the first side and of the second in the pair of that number, from 0.
    pub fn trial(&self, pair: u64) -> [Vec<i32>; 2] {
        [1.0, -1.0].map(|side| {
            let value = |(parameter, (step, dither)): (&Parameter, (f64, f64))| {
                parameter.clamp((parameter.value + side * step + dither).floor()) as i32
            };
            self.parameters.iter().zip(self.perturbations(pair)).map(value).collect()
        })
    }

    /// Learns from a pair in which the first side won `lead` more games than it lost.
    pub fn count(&mut self, pair: u64, lead: i32) {
        let (turn, last, damping) = ((pair + 1) as f64, self.pairs as f64, STABILITY * self.pairs as f64);
        let (gain, steps) = (((damping + last) / (damping + turn)).powf(ALPHA), self.perturbations(pair));
        for (parameter, (step, _)) in self.parameters.iter_mut().zip(steps) {
            let change = gain * parameter.rate * parameter.step.powi(2) / step * f64::from(lead);
            parameter.value = parameter.clamp(parameter.value + change);
        }
        self.counted += 1;
        if self.counted.is_multiple_of(self.pairs.div_ceil(MILESTONES)) || self.counted == self.pairs {
            self.note_values();
        }
    }

    /// For each parameter: the first side's step, and a fraction that rounds both sides' values at random, so
    /// that on average an integer is as good as the real value.
    fn perturbations(&self, pair: u64) -> Vec<(f64, f64)> {
        let mut random = Random::seed_from_u64(self.seed.rotate_left(32) ^ pair);
        let scale = (self.pairs as f64 / (pair + 1) as f64).powf(GAMMA);
        let draw = |parameter: &Parameter| {
            (scale * parameter.step * if random.random() { 1.0 } else { -1.0 }, random.random())
        };
        self.parameters.iter().map(draw).collect()
    }

    fn note_values(&mut self) {
        self.course.push((self.counted, self.parameters.iter().map(|parameter| parameter.value).collect()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noisy_games_lead_to_the_best_values_and_never_out_of_range() {
        let parameters = [("low", 80), ("high", 20), ("edge", 50)]
            .map(|(name, value)| Parameter::new(name, value, 0..=100));
        let (mut spsa, mut random) = (Spsa::new(parameters.into(), 30_000, 1), Random::seed_from_u64(2));
        let flaw =
            |values: &[i32]| f64::from((values[0] - 30).pow(2) + (values[1] - 60).pow(2) - 100 * values[2]);
        for pair in 0..spsa.pairs {
            let [first, second] = spsa.trial(pair);
            assert!(first.iter().chain(&second).all(|value| (0..=100).contains(value)));
            let chance = 1.0 / (1.0 + ((flaw(&first) - flaw(&second)) / 2000.0).exp());
            spsa.count(pair, (0..2).map(|_| if random.random_bool(chance) { 1 } else { -1 }).sum());
        }
        for (parameter, best) in spsa.parameters.iter().zip([30.0, 60.0, 100.0]) {
            assert!((parameter.value - best).abs() < 5.0, "{parameter}");
        }
        assert_eq!((spsa.course.len(), spsa.course[0].1[0]), (201, 80.0));
    }
}
