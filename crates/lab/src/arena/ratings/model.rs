//! The likeliest strengths of players, and their variances: a logistic regression.
//!
//! Each step of Newton's method is solved by conjugate gradients, which need only the list of meetings. So a
//! database with a hundred thousand players needs no matrix of them.

use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use tabiya_core::game::Random;

use super::preconditioner::Preconditioner;

/// What is known beforehand, as the inverse of a variance. Of a strength it is next to nothing, and only keeps the
/// equations solvable. White's advantage is taken to lie within about 300 Elo of zero, which matters only where the
/// games cannot tell it from a player's strength.
const STRENGTH_PRIOR: f64 = 1e-10;
const ADVANTAGE_PRIOR: f64 = 1.0 / 3.0;
/// The most equations that are solved for the variances. With more values than this, they are sampled, which
/// leaves each deviation about 5% off.
const MOST_SOLUTIONS: usize = 200;
const MOST_STEPS: usize = 100;
const MOST_ITERATIONS: usize = 2000;
/// How far the residual of an equation must shrink, in its square.
const TOLERANCE: f64 = 1e-7;

/// The games of one player as White against another.
pub struct Observation {
    pub players: [usize; 2],
    pub games: f64,
    /// White's.
    pub points: f64,
}

pub struct Model {
    /// Each player's strength, and last White's advantage, as logarithms of odds.
    pub values: Vec<f64>,
    observations: Vec<Observation>,
    /// For each observation, the variance of its points if no game were drawn.
    weights: Vec<f64>,
    /// 1 if White's advantage is to be found, and 0 if it is given.
    advantage_is_free: f64,
}

impl Model {
    pub fn fit(players: usize, observations: Vec<Observation>, advantage: Option<f64>) -> Self {
        let mut model = Self {
            values: vec![0.0; players + 1],
            observations,
            weights: Vec::new(),
            advantage_is_free: advantage.map_or(1.0, |_| 0.0),
        };
        model.values[players] = advantage.unwrap_or(0.0);
        (0..MOST_STEPS).find(|_| model.improve() < 1e-5);
        model
    }

    /// Of all the games' points together, if none were drawn.
    pub fn variance_of_points(&self) -> f64 {
        self.weights.iter().sum()
    }

    /// The variance of each value after `normalise`, which must be linear, if no game were drawn.
    ///
    /// It is how far the values would move, were the results disturbed by their own noise. A few values are
    /// disturbed along every direction in turn, which is exact, and many along random ones.
    pub fn variances(&self, normalise: &(impl Fn(Vec<f64>) -> Vec<f64> + Sync)) -> Vec<f64> {
        let (size, preconditioner) = (self.values.len(), &self.preconditioner());
        let unit = |place: usize| (0..size).map(|other| f64::from(other == place)).collect();
        if size <= MOST_SOLUTIONS {
            let columns: Vec<Vec<f64>> = (0..size).map(|place| normalise(unit(place))).collect();
            let variance = |place: usize| {
                let contrast: Vec<f64> = columns.iter().map(|column| column[place]).collect();
                dot(&contrast, &self.solve(preconditioner, contrast.clone()))
            };
            return (0..size).map(variance).collect();
        }
        let sample = |seed: usize| {
            let mut random = Random::seed_from_u64(seed as u64);
            let mut noise = |variance: f64| if random.random() { variance.sqrt() } else { -variance.sqrt() };
            let mut push = self.spread(self.weights.iter().map(|&weight| noise(weight)));
            push[size - 1] += noise(ADVANTAGE_PRIOR * self.advantage_is_free);
            normalise(self.solve(preconditioner, push))
        };
        let mut variances = vec![0.0; size];
        // In batches, which bounds the memory and keeps the sum in one order.
        for batch in Vec::from_iter(0..MOST_SOLUTIONS).chunks(20) {
            for shifts in batch.par_iter().map(|&seed| sample(seed)).collect::<Vec<_>>() {
                variances
                    .iter_mut()
                    .zip(shifts)
                    .for_each(|(sum, shift)| *sum += shift * shift / MOST_SOLUTIONS as f64);
            }
        }
        variances
    }

    /// Takes one step of Newton's method, and returns the most that it wanted to change any meeting's odds.
    fn improve(&mut self) -> f64 {
        let chances: Vec<f64> = self.leads(&self.values).map(|lead| 1.0 / (1.0 + (-lead).exp())).collect();
        let observed = || self.observations.iter().zip(&chances);
        self.weights = observed().map(|(one, chance)| one.games * chance * (1.0 - chance)).collect();
        let mut slope = self.spread(observed().map(|(one, chance)| one.points - one.games * chance));
        let advantage = slope.len() - 1;
        slope[advantage] -= self.advantage_is_free * ADVANTAGE_PRIOR * self.values[advantage];

        let step = self.solve(&self.preconditioner(), slope);
        // The curvature changes with the odds, so a long step could overshoot.
        let longest = self.leads(&step).map(f64::abs).fold(0.0, f64::max);
        add_scaled(&mut self.values, &step, 1.0 / longest.max(1.0));
        longest
    }

    /// White's lead in each observation.
    fn leads(&self, values: &[f64]) -> impl Iterator<Item = f64> {
        let advantage = values[values.len() - 1];
        self.observations.iter().map(move |one| values[one.players[0]] - values[one.players[1]] + advantage)
    }

    /// Credits an amount for each observation to the values that it depends on.
    fn spread(&self, amounts: impl Iterator<Item = f64>) -> Vec<f64> {
        let (mut sums, mut total) = (vec![0.0; self.values.len()], 0.0);
        for (&Observation { players: [white, black], .. }, amount) in self.observations.iter().zip(amounts) {
            sums[white] += amount;
            sums[black] -= amount;
            total += amount;
        }
        sums[self.values.len() - 1] = self.advantage_is_free * total;
        sums
    }

    fn priors(&self) -> impl Iterator<Item = f64> {
        std::iter::repeat_n(STRENGTH_PRIOR, self.values.len() - 1).chain([ADVANTAGE_PRIOR])
    }

    /// The information matrix times a vector.
    fn information(&self, vector: &[f64]) -> Vec<f64> {
        let sums = self.spread(self.leads(vector).zip(&self.weights).map(|(lead, weight)| lead * weight));
        sums.iter().zip(vector).zip(self.priors()).map(|((sum, value), prior)| sum + prior * value).collect()
    }

    fn preconditioner(&self) -> Preconditioner {
        let mut priors: Vec<f64> = self.priors().collect();
        priors[self.values.len() - 1] += self.advantage_is_free * self.variance_of_points();
        Preconditioner::new(
            priors,
            self.observations.iter().map(|one| one.players).zip(self.weights.iter().copied()),
        )
    }

    /// The vector that [`Self::information`] turns into `residual`, by conjugate gradients.
    fn solve(&self, preconditioner: &Preconditioner, mut residual: Vec<f64>) -> Vec<f64> {
        let scaled = |vector: &[f64]| preconditioner.apply(vector);
        residual[self.values.len() - 1] *= self.advantage_is_free;

        let (mut solution, mut direction) = (vec![0.0; residual.len()], scaled(&residual));
        let mut size = dot(&residual, &direction);
        let small_enough = (size * TOLERANCE).max(1e-20);
        for _ in 0..MOST_ITERATIONS {
            if size <= small_enough {
                break;
            }
            let image = self.information(&direction);
            let length = size / dot(&direction, &image);
            add_scaled(&mut solution, &direction, length);
            add_scaled(&mut residual, &image, -length);
            let mut next = scaled(&residual);
            let next_size = dot(&residual, &next);
            add_scaled(&mut next, &direction, next_size / size);
            (direction, size) = (next, next_size);
        }
        solution
    }
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

fn add_scaled(sums: &mut [f64], terms: &[f64], factor: f64) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}
