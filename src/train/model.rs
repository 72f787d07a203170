//! The network as it is trained.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::batch::{Batch, expectation};
use super::rows::{Lanes, Moments};
use super::slice::Slice;
use crate::game::Features;
use crate::nnue::{BLOCK, Kernel, Network, NetworkError, OUTPUT_CENTIPAWNS, SUM_UNIT, Shape, Weights};

/// Makes the largest derivative of the loss, which is 4/27, nearly fill 16 bits.
const ERROR_UNIT: f32 = 220_000.0;

pub struct Model {
    pub features: Features,
    shape: Shape,
    slices: Vec<Slice>,
    /// In centipawns, with a lane for each output.
    output_biases: Lanes,
    output_moments: Moments,
    kernel: Kernel,
}

impl Model {
    pub fn new(features: Features, network: &Network) -> Self {
        let (shape, biases) = (network.shape(), network.output_biases());
        Self {
            features,
            shape,
            slices: (0..shape.width / BLOCK)
                .map(|block| Slice::new(network, block, features.bucket_inputs))
                .collect(),
            output_biases: Lanes(std::array::from_fn(|i| biases.get(i).map_or(0.0, |&bias| bias.into()))),
            output_moments: Moments::zeroed(),
            kernel: Kernel::best(),
        }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn to_network(&self) -> Result<Network, NetworkError> {
        let Shape { inputs, outputs, .. } = self.shape;
        let inward =
            (0..=inputs).flat_map(|row| self.slices.iter().map(move |slice| &slice.inputs.rounded[row]));
        let outward =
            (0..2 * outputs).flat_map(|row| self.slices.iter().map(move |slice| &slice.outputs.rounded[row]));
        let rows = inward.chain(outward).chain(&self.slices[0].relations.rounded).flat_map(|block| block.0);
        let output_biases = self.output_biases.0[..outputs].iter().map(|bias| bias.round() as i16).collect();
        Network::new(self.features.game, self.shape, Weights { rows, output_biases })
    }

    /// Lets `visit` read or change every number that training depends on, in a fixed order.
    pub fn visit_state(&mut self, visit: impl FnMut(&mut f32)) {
        let moments = bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.output_moments));
        let slices = self.slices.iter_mut().flat_map(Slice::state);
        slices.chain([&mut self.output_biases.0[..], moments]).flatten().for_each(visit);
        self.slices.iter_mut().for_each(Slice::round);
    }

    /// Each sample's evaluation in centipawns, material included.
    pub fn predict(&mut self, batch: &Batch) -> Vec<f32> {
        let kernel = self.kernel;
        self.slices.par_iter_mut().with_max_len(1).for_each(|slice| {
            kernel.run(
                #[inline(always)]
                || slice.forward(batch, kernel),
            )
        });
        let mut scores: Vec<f32> =
            batch.goals.iter().map(|goal| goal.material + self.output_biases.0[goal.output]).collect();
        for slice in &self.slices {
            for (score, &part) in scores.iter_mut().zip(&slice.parts) {
                *score += part as f32 * (OUTPUT_CENTIPAWNS as f32 / SUM_UNIT as f32);
            }
        }
        scores
    }

    /// The sum of the samples' squared errors.
    pub fn loss(&mut self, batch: &Batch) -> f64 {
        let scores = self.predict(batch).into_iter().zip(&batch.goals);
        scores
            .map(|(score, goal)| f64::from(expectation(score, &self.features) - goal.expectation).powi(2))
            .sum()
    }

    /// Takes one step of gradient descent, and returns the [loss](Model::loss) from before it.
    pub fn learn(&mut self, batch: &Batch, rate: f32) -> f64 {
        let (mut errors, mut loss, mut bias_gradient) = (Vec::new(), 0.0, Lanes::zeroed());
        for (score, goal) in self.predict(batch).into_iter().zip(&batch.goals) {
            let expected = expectation(score, &self.features);
            let miss = expected - goal.expectation;
            let error = miss * expected * (1.0 - expected);
            loss += f64::from(miss * miss);
            bias_gradient.0[goal.output] += error;
            errors.push((error * ERROR_UNIT) as i16);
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
        let Lanes(direction) = self.output_moments.direction(&bias_gradient);
        for (bias, step) in self.output_biases.0.iter_mut().zip(direction) {
            *bias -= rate * step * OUTPUT_CENTIPAWNS as f32;
        }
        loss
    }
}

#[cfg(test)]
pub fn untrained<G: crate::game::Trainable>(buckets: usize, width: usize, seed: u64) -> Model {
    let Features { bucket_inputs, relations, .. } = G::FEATURES;
    let shape = Shape { inputs: buckets * bucket_inputs, width, outputs: 8, relations };
    Model::new(G::FEATURES, &super::seedling(G::FEATURES, shape, None, seed).unwrap())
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
    use crate::game::{Evaluator, Game, Rules, Trainable, Variant};
    use crate::train::Sampler;

    fn untrained<G: Trainable>() -> Model {
        super::untrained::<G>(*G::FEATURES.buckets.get(1).unwrap_or(&1), 128, 1)
    }

    /// Positions scored by their mobility, which a network can learn and material does not explain.
    fn lesson<G: Trainable>(variant: Variant) -> (Vec<G::Rules>, Batch) {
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

    fn check_agreement<G: Trainable>(variant: Variant) {
        let ((positions, batch), mut model) = (lesson::<G>(variant), untrained::<G>());
        let losses: Vec<f64> = (0..150).map(|_| model.learn(&batch, 0.002)).collect();
        assert!(losses[149] < losses[0] / 3.0, "{variant}: {} to {}", losses[0], losses[149]);
        let mut game = G::new(Evaluator::Network(Arc::new(model.to_network().unwrap())));
        for (position, predicted) in positions.iter().zip(model.predict(&batch)) {
            game.set_root(position);
            if game.terms().finishing == 0 {
                assert!((predicted - game.evaluate() as f32).abs() < 1.6, "{}", position.fen());
            }
        }
    }

    #[test]
    fn the_engines_integer_evaluation_agrees_with_the_trainers() {
        check_agreement::<ChessGame>(Variant::Chess960);
        check_agreement::<TurfWarsGame>(Variant::TurfWars);
        check_agreement::<TriDGame>(Variant::TriD);
    }

    #[test]
    fn a_network_that_grows_keeps_what_it_knew() {
        let (positions, batch) = lesson::<ChessGame>(Variant::Chess);
        let (features, mut model) = (ChessGame::FEATURES, untrained::<ChessGame>());
        (0..30).for_each(|_| _ = model.learn(&batch, 0.004));
        let parent = model.to_network().unwrap();
        let shape = Shape { inputs: 8 * features.bucket_inputs, width: 192, ..parent.shape() };
        let child = crate::train::seedling(features, shape, Some(&parent), 2).unwrap();
        let mut games = [parent, child].map(|network| ChessGame::new(Evaluator::Network(Arc::new(network))));
        let mut largest = 0;
        for position in &positions {
            let [before, after] = games.each_mut().map(|game| {
                game.set_root(position);
                game.terms().network
            });
            assert!((before - after).abs() <= 8, "{}", position.fen());
            largest = largest.max(before.abs());
        }
        assert!(largest > 100);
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
