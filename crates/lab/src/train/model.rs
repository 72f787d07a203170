//! The network as it is trained.

use std::array::from_fn;

use bytemuck::Zeroable;
use rayon::prelude::*;
use tabiya_core::game::Features;
use tabiya_core::nnue::{
    BLOCK, FIRST, FIRST_SUM_UNIT, Kernel, Network, NetworkError, OUTPUT_CENTIPAWNS, SUM_UNIT, Shape, Weights,
    keep_lanes,
};

use super::batch::{Batch, Goal, expectation};
use super::lessons::{Sums, lessons};
use super::optimiser::Optimiser;
use super::rows::{Lanes, Moments, Rows, Stride};
use super::slice::Slice;
use super::stacks::{LayerStacks, Layers};

/// Makes the largest derivative of the loss, which is 4/27, nearly fill 16 bits.
const ERROR_UNIT: f32 = 220_000.0;
/// The samples in one piece of work for the stacks. It is fixed, so that threads do not change the result.
const CHUNK: usize = 2048;

pub struct Model {
    pub features: Features,
    shape: Shape,
    slices: Vec<Slice>,
    /// In centipawns, with a lane for each output.
    output_biases: Lanes,
    output_moments: Moments,
    stacks: LayerStacks,
    optimiser: Optimiser,
    kernel: Kernel,
}

/// What the layers after the slices make of some samples.
struct Marks {
    /// Each sample's evaluation in centipawns, material included.
    scores: Vec<f32>,
    /// The loss's derivatives by each sample's sums.
    errors: Vec<Sums<f32>>,
    tail_gradients: Vec<Layers>,
}

impl Model {
    pub fn new(features: Features, network: &Network) -> Self {
        let (shape, Weights { output_biases, stacks, .. }) = (network.shape(), network.weights());
        Self {
            features,
            shape,
            slices: (0..shape.width / BLOCK)
                .map(|block| Slice::new(network, block, features.bucket_inputs))
                .collect(),
            output_biases: Lanes(from_fn(|i| output_biases.get(i).map_or(0.0, |&bias| bias.into()))),
            output_moments: Moments::zeroed(),
            stacks: LayerStacks::new(&stacks),
            optimiser: Optimiser::new(features, shape),
            kernel: Kernel::best(),
        }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn to_network(&self) -> Result<Network, NetworkError> {
        let whole = |layer: fn(&Slice) -> &Rows| {
            let rows = 0..layer(&self.slices[0]).rounded.len();
            rows.flat_map(move |row| {
                self.slices.iter().filter_map(move |slice| layer(slice).rounded.get(row))
            })
            .flat_map(|block| block.0)
        };
        let weights = Weights {
            links: Default::default(),
            rows: whole(|slice| &slice.inputs)
                .chain(whole(|slice| &slice.outputs))
                .chain(whole(|slice| &slice.relations))
                .collect(),
            output_biases: self.output_biases.0.iter().map(|bias| bias.round() as i16).collect(),
            hidden: whole(|slice| &slice.hidden).map(|weight| weight as i8).collect(),
            stacks: self.stacks.rounded().into(),
        };
        Network::new(self.features.game, Some(self.features.hash(self.shape)), self.shape, &weights)
    }

    /// Lets `visit` read or change every number that training depends on, in a fixed order.
    pub fn visit_state(&mut self, visit: impl FnMut(&mut f32)) {
        let moments = bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.output_moments));
        let slices = self.slices.iter_mut().flat_map(Slice::state);
        slices
            .chain([&mut self.output_biases.0[..], moments])
            .chain(self.stacks.rows.state())
            .chain(self.optimiser.state())
            .flatten()
            .for_each(visit);
        self.slices.iter_mut().flat_map(Slice::layers).for_each(Rows::round);
        self.stacks.rows.round();
    }

    /// Each sample's evaluation in centipawns, material included.
    pub fn predict(&mut self, batch: &Batch) -> Vec<f32> {
        self.forward(batch).into_iter().flat_map(|marks| marks.scores).collect()
    }

    /// The sum of the samples' squared errors.
    pub fn loss(&mut self, batch: &Batch) -> f64 {
        let scores = self.predict(batch);
        self.loss_of(scores.iter(), batch)
    }

    /// Takes one step of gradient descent, and returns the [loss](Model::loss) from before it.
    pub fn learn(&mut self, batch: &Batch, stride: Stride) -> f64 {
        let (marks, kernel) = (self.forward(batch), self.kernel);
        let errors = marks.iter().map(|marks| &marks.errors[..]).collect::<Vec<_>>().concat();
        let lessons = lessons(batch, &errors);
        self.slices.par_iter_mut().with_max_len(1).for_each(|slice| {
            kernel.run(
                #[inline(always)]
                || slice.backward(batch, &lessons, kernel),
            );
        });
        self.optimiser.descend(&mut self.slices, stride, kernel);

        marks.iter().for_each(|marks| self.stacks.add_gradients(&marks.tail_gradients));
        self.stacks.rows.aim();
        self.stacks.rows.step(stride.for_head());
        let mut bias_gradient = Lanes::zeroed();
        for (error, goal) in errors.iter().zip(&batch.goals) {
            bias_gradient.0[goal.output] += error.direct / ERROR_UNIT;
        }
        let Lanes(direction) = self.output_moments.direction(&bias_gradient);
        for (bias, step) in self.output_biases.0.iter_mut().zip(direction) {
            *bias -= stride.rate * step * OUTPUT_CENTIPAWNS as f32;
        }
        self.loss_of(marks.iter().flat_map(|marks| &marks.scores), batch)
    }

    fn loss_of<'a>(&self, scores: impl Iterator<Item = &'a f32>, batch: &Batch) -> f64 {
        let miss = |(&score, goal): (&f32, &Goal)| expectation(score, &self.features) - goal.expectation;
        scores.zip(&batch.goals).map(|pair| f64::from(miss(pair)).powi(2)).sum()
    }

    /// The marks of each chunk of samples.
    fn forward(&mut self, batch: &Batch) -> Vec<Marks> {
        let kernel = self.kernel;
        self.slices.par_iter_mut().with_max_len(1).for_each(|slice| {
            kernel.run(
                #[inline(always)]
                || slice.forward(batch, kernel),
            )
        });
        let mut sums = vec![[Sums::zeroed(); 2]; batch.goals.len()];
        kernel.run(
            #[inline(always)]
            || self.gather(batch, &mut sums),
        );
        let (stacks, chunks) =
            (self.stacks.current(), sums.par_chunks(CHUNK).zip(batch.goals.par_chunks(CHUNK)));
        chunks
            .map(|(sums, goals)| {
                kernel.run(
                    #[inline(always)]
                    || self.mark(sums, goals, &stacks),
                )
            })
            .collect()
    }

    /// Adds up the slices' parts, for each side of each sample.
    #[inline(always)]
    fn gather(&self, batch: &Batch, sums: &mut [[Sums<f32>; 2]]) {
        for (place, perspective) in batch.perspectives.iter().enumerate() {
            let (mut direct, mut first) = (0, [0; FIRST]);
            for part in self.slices.iter().map(|slice| &slice.parts[place]) {
                (direct, first) = (direct + i64::from(part.direct), from_fn(|i| first[i] + part.first[i]));
                keep_lanes();
            }
            let first = from_fn(|i| first[i] as f32 / FIRST_SUM_UNIT as f32);
            sums[perspective.sample as usize][perspective.side()] =
                Sums { direct: direct as f32 / SUM_UNIT as f32, first };
        }
    }

    #[inline(always)]
    fn mark(&self, sums: &[[Sums<f32>; 2]], goals: &[Goal], stacks: &[Layers]) -> Marks {
        let (scores, errors) = (Vec::with_capacity(sums.len()), Vec::with_capacity(sums.len()));
        let mut marks = Marks { scores, errors, tail_gradients: vec![Layers::zeroed(); stacks.len()] };
        for ([ours, theirs], goal) in sums.iter().zip(goals) {
            let first = from_fn(|i| ours.first[i] + theirs.first[i]);
            // A closure would not get the kernel's instructions.
            let pass = if stacks.is_empty() { None } else { Some(stacks[goal.output].forward(&first)) };
            let output = ours.direct + theirs.direct + pass.as_ref().map_or(0.0, |pass| pass.output);
            let score = goal.material + self.output_biases.0[goal.output] + output * OUTPUT_CENTIPAWNS as f32;
            let expected = expectation(score, &self.features);
            let direct = (expected - goal.expectation) * expected * (1.0 - expected) * ERROR_UNIT;
            let first = match &pass {
                Some(pass) => {
                    stacks[goal.output].backward(pass, direct, &mut marks.tail_gradients[goal.output])
                }
                None => Zeroable::zeroed(),
            };
            marks.scores.push(score);
            marks.errors.push(Sums { direct, first });
        }
        marks
    }
}

#[cfg(test)]
pub fn untrained<G: tabiya_core::game::Trainable>(
    buckets: usize,
    width: usize,
    head: tabiya_core::nnue::Head,
    seed: u64,
) -> Model {
    let Features { bucket_inputs, relations, .. } = G::FEATURES;
    let shape = Shape { inputs: buckets * bucket_inputs, links: 0, relations, width, head, outputs: 8 };
    Model::new(G::FEATURES, &super::initial_network(G::FEATURES, shape, None, seed).unwrap())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tabiya_core::game::chess::ChessGame;
    use tabiya_core::game::testing::random_positions;
    use tabiya_core::game::tri_d::TriDGame;
    use tabiya_core::game::turf_wars::TurfWarsGame;
    use tabiya_core::game::{Evaluator, Game, Rules, Trainable, Variant};
    use tabiya_core::nnue::Head;
    use tabiya_engine::Score;

    use super::*;
    use crate::train::Sampler;

    const STRIDE: Stride = Stride { rate: 0.003, weight_decay: 0.1 };

    fn untrained<G: Trainable>(head: Head) -> Model {
        super::untrained::<G>(*G::FEATURES.buckets.get(1).unwrap_or(&1), 128, head, 1)
    }

    /// Positions scored by their mobility, which a network can learn and material does not explain.
    fn lesson<G: Trainable>(variant: Variant, head: Head) -> (Vec<G::Rules>, Batch) {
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
        (positions, Batch::new(&samples, G::FEATURES, untrained::<G>(head).shape, 0.0))
    }

    fn check_agreement<G: Trainable>(variant: Variant, head: Head) {
        let ((positions, batch), mut model) = (lesson::<G>(variant, head), untrained::<G>(head));
        let losses: Vec<f64> = (0..40).map(|_| model.learn(&batch, STRIDE)).collect();
        assert!(losses[39] < losses[0] / 3.0, "{variant}: {} to {}", losses[0], losses[39]);
        let mut game = G::new(Evaluator::Network(Arc::new(model.to_network().unwrap())));
        for (position, predicted) in positions.iter().zip(model.predict(&batch)) {
            game.set_root(position);
            if game.terms().finishing == 0 {
                // The engine rounds down after each layer.
                let difference = predicted - game.evaluate() as f32;
                assert!(difference.abs() < 3.5, "{difference} in {}", position.fen());
            }
        }
    }

    #[test]
    fn the_engines_integer_evaluation_agrees_with_the_trainers() {
        check_agreement::<ChessGame>(Variant::Chess960, Head::Direct);
        check_agreement::<ChessGame>(Variant::Chess960, Head::Paired);
        check_agreement::<TurfWarsGame>(Variant::TurfWars, Head::Direct);
        check_agreement::<TriDGame>(Variant::TriD, Head::Paired);
    }

    #[test]
    fn a_network_that_grows_keeps_what_it_knew() {
        check_growth(Head::Direct);
        check_growth(Head::Paired);
    }

    fn check_growth(head: Head) {
        let (positions, batch) = lesson::<ChessGame>(Variant::Chess, head);
        let (features, mut model) = (ChessGame::FEATURES, untrained::<ChessGame>(head));
        (0..30).for_each(|_| _ = model.learn(&batch, STRIDE));
        let parent = model.to_network().unwrap();
        let shape = Shape { inputs: 8 * features.bucket_inputs, width: 192, ..parent.shape() };
        let child = crate::train::initial_network(features, shape, Some(&parent), 2).unwrap();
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
        let (_, batch) = lesson::<ChessGame>(Variant::Chess, Head::Paired);
        let results = Kernel::supported().zip(1..).chain([(Kernel::best(), 5)]).map(|(kernel, threads)| {
            let mut model = Model { kernel, ..untrained::<ChessGame>(Head::Paired) };
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| (0..3).map(|_| model.learn(&batch, STRIDE)).collect::<Vec<_>>())
        });
        assert!(results.collect::<Vec<_>>().windows(2).all(|pair| pair[0] == pair[1]));
    }
}
