//! The network in floating point, as it is trained.

use bytemuck::Zeroable;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::batch::{Batch, sigmoid};
use super::slice::{LANES, Lanes, Moments, Slice};
use crate::game::{Features, Random};
use crate::nnue::{
    FULL_ACTIVATION, Kernel, Network, NetworkError, OUTPUT_CENTIPAWNS, OUTPUT_UNIT, Shape, Weights,
};

pub struct Model {
    pub features: Features,
    shape: Shape,
    slices: Vec<Slice>,
    /// A lane for each output.
    output_biases: Lanes,
    output_moments: Moments,
    kernel: Kernel,
}

/// The integer that stands for 1.0 in a row.
fn unit(shape: Shape, row: usize) -> f32 {
    if row <= shape.inputs { FULL_ACTIVATION } else { OUTPUT_UNIT }.into()
}

impl Model {
    /// Small random weights, the same in every bucket. The shape must have been checked.
    pub fn random(features: Features, shape: Shape, seed: u64) -> Self {
        let (mut random, bucket) = (Random::seed_from_u64(seed), features.bucket_inputs);
        let draws: Vec<f32> =
            (0..(bucket + 3) * shape.width).map(|_| random.random_range(-0.05..0.05)).collect();
        Self::new(features, shape, |row, neuron| {
            let draw = match row.checked_sub(shape.inputs) {
                None => row % bucket,
                Some(0) => bucket,
                Some(output_row) => bucket + 1 + output_row % 2,
            };
            draws[draw * shape.width + neuron]
        })
    }

    /// To go on training a finished network.
    pub fn from_network(features: Features, network: &Network) -> Self {
        let shape = network.shape();
        let mut model = Self::new(features, shape, |row, neuron| {
            f32::from(network.rows()[row * shape.width + neuron]) / unit(shape, row)
        });
        for (bias, &centipawns) in model.output_biases.0.iter_mut().zip(network.output_biases()) {
            *bias = f32::from(centipawns) / OUTPUT_CENTIPAWNS as f32;
        }
        model
    }

    fn new(features: Features, shape: Shape, weight: impl Fn(usize, usize) -> f32) -> Self {
        let rows = |first: usize| {
            (0..shape.rows()).map(|row| Lanes(std::array::from_fn(|i| weight(row, first + i)))).collect()
        };
        let slices = (0..shape.width)
            .step_by(LANES)
            .map(|first| Slice::new(shape, features.bucket_inputs, rows(first)))
            .collect();
        Self {
            features,
            shape,
            slices,
            output_biases: Lanes::zeroed(),
            output_moments: Moments::zeroed(),
            kernel: Kernel::best(),
        }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The network rounded to integers.
    pub fn quantise(&self) -> Result<Network, NetworkError> {
        let rows = (0..self.shape.rows()).flat_map(|row| {
            let weights = self.slices.iter().flat_map(move |slice| slice.weights[row].0);
            weights.map(move |weight| (weight * unit(self.shape, row)).round() as i16)
        });
        let biases = self.output_biases.0[..self.shape.outputs].iter();
        let output_biases = biases.map(|bias| (bias * OUTPUT_CENTIPAWNS as f32).round() as i16).collect();
        Network::new(self.features.game, self.shape, Weights { rows, output_biases })
    }

    /// Every number that training depends on, in a fixed order.
    pub fn state(&mut self) -> impl Iterator<Item = &mut f32> {
        let slices = self.slices.iter_mut().flat_map(|slice| -> [&mut [f32]; 2] {
            [bytemuck::cast_slice_mut(&mut slice.weights), bytemuck::cast_slice_mut(&mut slice.moments)]
        });
        let moments = bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.output_moments));
        slices.chain([&mut self.output_biases.0[..], moments]).flatten()
    }

    /// Each sample's evaluation, material included, in units of the network's output.
    pub fn predict(&mut self, batch: &Batch) -> Vec<f32> {
        let kernel = self.kernel;
        self.slices.par_iter_mut().with_max_len(1).for_each(|slice| {
            kernel.run(
                #[inline(always)]
                || slice.forward(batch),
            )
        });
        let mut scores: Vec<f32> =
            batch.goals.iter().map(|goal| goal.material + self.output_biases.0[goal.output]).collect();
        for slice in &self.slices {
            scores.iter_mut().zip(&slice.outputs).for_each(|(score, part)| *score += part);
        }
        scores
    }

    /// The sum of the samples' squared errors.
    pub fn loss(&mut self, batch: &Batch) -> f64 {
        let scores = self.predict(batch).into_iter().zip(&batch.goals);
        scores.map(|(score, goal)| f64::from(sigmoid(score) - goal.expectation).powi(2)).sum()
    }

    /// Takes one step of gradient descent, and returns the [loss](Model::loss) from before it.
    pub fn learn(&mut self, batch: &Batch, rate: f32) -> f64 {
        let (mut errors, mut loss, mut bias_gradient) = (self.predict(batch), 0.0, Lanes::zeroed());
        for (error, goal) in errors.iter_mut().zip(&batch.goals) {
            let expectation = sigmoid(*error);
            let miss = expectation - goal.expectation;
            loss += f64::from(miss * miss);
            *error = miss * expectation * (1.0 - expectation);
            bias_gradient.0[goal.output] += *error;
        }
        let kernel = self.kernel;
        self.slices.par_iter_mut().with_max_len(1).for_each(|slice| {
            kernel.run(
                #[inline(always)]
                || {
                    slice.backward(batch, &errors);
                    slice.descend(rate);
                },
            );
        });
        let direction = self.output_moments.direction(&bias_gradient);
        self.output_biases.0.iter_mut().zip(direction.0).for_each(|(bias, step)| *bias -= rate * step);
        loss
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::engine::Score;
    use crate::game::chess::ChessGame;
    use crate::game::testing::random_positions;
    use crate::game::tri_d::TriDGame;
    use crate::game::turf_wars::TurfWarsGame;
    use crate::game::{Evaluator, Game, Rules, Variant};
    use crate::train::Sampler;

    fn untrained<G: Game>() -> Model {
        let inputs = G::FEATURES.buckets.get(1).unwrap_or(&1) * G::FEATURES.bucket_inputs;
        Model::random(G::FEATURES, Shape { inputs, width: 64, outputs: 8 }, 1)
    }

    /// Positions scored by their mobility, which a network can learn and material does not explain.
    fn lesson<G: Game>(variant: Variant) -> (Vec<G::Rules>, Batch) {
        let mut sampler = Sampler::<G>::new();
        let scored = |position: G::Rules| {
            let sample = sampler.sample(
                &position,
                Score::Centipawns(10 * (position.legal_moves().len() as i32).min(60) - 250),
            )?;
            Some((position, sample))
        };
        let (positions, samples): (Vec<_>, Vec<_>) =
            random_positions(variant, 0..12).filter_map(scored).unzip();
        (positions, Batch::new(&samples, G::FEATURES, untrained::<G>().shape, 0.0))
    }

    fn check_agreement<G: Game>(variant: Variant) {
        let ((positions, batch), mut model) = (lesson::<G>(variant), untrained::<G>());
        let losses: Vec<f64> = (0..150).map(|_| model.learn(&batch, 0.002)).collect();
        assert!(losses[149] < losses[0] / 3.0, "{variant}: {} to {}", losses[0], losses[149]);
        let network = Arc::new(model.quantise().unwrap());
        let (exact, rounded) =
            (model.predict(&batch), Model::from_network(G::FEATURES, &network).predict(&batch));
        let (mut game, mut rounding) = (G::new(Evaluator::Network(network)), 0.0);
        for (place, position) in positions.iter().enumerate() {
            game.set_root(position);
            let gap = |scores: &[f32], engine: i32| {
                (scores[place] * OUTPUT_CENTIPAWNS as f32 - engine as f32).abs()
            };
            if game.terms().finishing == 0 {
                assert!(gap(&rounded, game.evaluate()) < 1.1, "{}", position.fen());
                rounding += gap(&exact, game.evaluate()) / positions.len() as f32;
            }
        }
        assert!(rounding < 8.0, "{variant}: rounding the weights costs {rounding} centipawns on average");
    }

    #[test]
    fn the_engines_integer_evaluation_agrees_with_the_trainers() {
        check_agreement::<ChessGame>(Variant::Chess960);
        check_agreement::<TurfWarsGame>(Variant::TurfWars);
        check_agreement::<TriDGame>(Variant::TriD);
    }

    #[test]
    fn neither_threads_nor_kernel_change_the_result() {
        let (_, batch) = lesson::<ChessGame>(Variant::Chess);
        let results = Kernel::supported().zip(1..).chain([(Kernel::best(), 5)]).map(|(kernel, threads)| {
            let mut model = Model { kernel, ..untrained::<ChessGame>() };
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| (0..3).map(|_| model.learn(&batch, 0.002)).collect::<Vec<_>>())
        });
        assert!(results.collect::<Vec<_>>().windows(2).all(|pair| pair[0] == pair[1]));
    }
}
