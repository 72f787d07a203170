//! One block of neurons, with all their weights: the unit of the trainer's work.
//!
//! Neurons meet only in the sums of the next layer, so each slice runs a whole batch forward by itself, and,
//! once told the errors of those sums, backward. Its weights then fit a core's cache, threads share nothing,
//! and their number does not change the result. Fetching rows from that cache is what takes the time, so both
//! passes work on 16-bit integers. The loops are plain, and get their SIMD from
//! [`Kernel::run`](tabiya_core::nnue::Kernel::run).

use std::array::from_fn;

use bytemuck::Zeroable;
use tabiya_core::nnue::{
    BLOCK, Block, FIRST, FIRST_UNIT, FULL_ACTIVATION, FirstLayer, HALF, Head, Kernel, Levels,
    MAX_FIRST_WEIGHT, MAX_INPUT_WEIGHT, MAX_OUTPUT_WEIGHT, MAX_RELATION_WEIGHT, Network, OUTPUT_UNIT, Quad,
    keep_lanes,
};

use super::batch::{Batch, Perspective};
use super::lessons::{Lesson, Sums};
use super::rows::{Lanes, Rows, Stride};

/// The errors that are summed in 16 bits are in this many parts of a gradient's unit.
const FINE: f32 = 4.0;
/// A gradient's unit, for an accumulator's value and an error of 1 in its activation.
const SLOPE: f32 = OUTPUT_UNIT as f32 / (1 << 18) as f32;
/// The perspectives that share one fetch of the hidden layer's gradients.
const CHUNK: usize = 32;
/// The sums of a product that are kept in registers.
const TILE: usize = 4;
pub const LAYERS: usize = 4;

/// A number for each pair of neurons.
type Pairs = [f32; HALF];

pub struct Slice {
    head: Head,
    /// A row for each input, then the bias.
    pub inputs: Rows,
    /// The direct rows, if any.
    pub outputs: Rows,
    /// Only the first slice has any.
    pub relations: Rows,
    /// The rows into the first hidden layer.
    pub hidden: Rows,
    /// The gradients of one bucket's inputs, over the last few perspectives.
    input_sums: Vec<Block>,
    /// The clipped accumulator of each perspective of the last batch.
    activations: Vec<[u8; BLOCK]>,
    /// What each of them adds to the next layer.
    pub parts: Vec<Sums<i32>>,
}

impl Slice {
    /// The block of that number.
    pub fn new(network: &Network, block: usize, bucket_inputs: usize) -> Self {
        let (shape, weights) = (network.shape(), network.weights());
        let mut inputs: Vec<Block> = (0..shape.rows()).map(|row| network.row(row)[block]).collect();
        let outputs = inputs.split_off(shape.inputs + 1);
        let relations = if block == 0 { network.relations().to_vec() } else { Vec::new() };
        let hidden =
            weights.hidden.chunks(shape.width).map(|row| Block(row.as_chunks().0[block].map(i16::from)));
        Self {
            head: shape.head,
            inputs: Rows::new(inputs, FULL_ACTIVATION, MAX_INPUT_WEIGHT).in_groups(bucket_inputs),
            outputs: Rows::new(outputs, OUTPUT_UNIT, MAX_OUTPUT_WEIGHT),
            relations: Rows::new(relations, FULL_ACTIVATION, MAX_RELATION_WEIGHT),
            hidden: Rows::new(hidden.collect(), FIRST_UNIT, MAX_FIRST_WEIGHT).in_groups(FIRST),
            input_sums: bytemuck::zeroed_vec(bucket_inputs),
            activations: Vec::new(),
            parts: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn layers(&mut self) -> [&mut Rows; LAYERS] {
        [&mut self.inputs, &mut self.outputs, &mut self.relations, &mut self.hidden]
    }

    /// Every number that training depends on. After changing them, [round](Rows::round) the layers.
    pub fn state(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let states = self.layers().map(Rows::state);
        let (own, common): (Vec<_>, Vec<_>) =
            states.into_iter().map(|[exact, moments, common]| ([exact, moments], common)).unzip();
        own.into_iter().flatten().chain(common)
    }

    #[inline(always)]
    pub fn forward(&mut self, batch: &Batch, kernel: Kernel) {
        self.activations.resize(batch.perspectives.len(), [0; BLOCK]);
        self.parts.resize(batch.perspectives.len(), Sums::zeroed());
        let (bias, weights) = self.inputs.rounded.split_last().expect("there is a bias");
        let relations = &self.relations.rounded[..];
        let arrange =
            |rows: &[Block]| FirstLayer::new(Quad::arrange(|from, to| rows[to].0[from] as i8).into());
        let layers: Vec<_> = self.hidden.rounded.chunks(FIRST).map(arrange).collect();
        for (bucket, run) in &batch.runs {
            let weights = &weights[bucket * self.input_sums.len()..];
            for place in run.clone() {
                let perspective = &batch.perspectives[place];
                let active = batch.active(perspective);
                let mut sum = bias.with_rows(weights, active.inputs);
                if !relations.is_empty() {
                    sum = sum.saturating_add(&Block::ZERO.with_rows(relations, active.relations));
                }
                self.activations[place] = from_fn(|i| sum.0[i].clamp(0, FULL_ACTIVATION) as u8);
                let part = &mut self.parts[place];
                match self.head {
                    Head::Direct => {
                        let weights = self.outputs.rounded[usize::from(perspective.output_row)];
                        part.direct = kernel.activate(&[sum], &[weights]) as i32;
                    }
                    Head::Paired => {
                        let levels = match perspective.side() {
                            0 => Levels::products(&sum, &Block::ZERO),
                            _ => Levels::products(&Block::ZERO, &sum),
                        };
                        part.first = kernel.first_layer(&[levels], &layers[perspective.output()]);
                    }
                }
            }
        }
    }

    /// There is a list of lessons for each of the batch's runs.
    #[inline(always)]
    pub fn backward(&mut self, batch: &Batch, lessons: &[Vec<Lesson>], kernel: Kernel) {
        let mut blames = Vec::new();
        for ((bucket, run), lessons) in batch.runs.iter().zip(lessons) {
            blames.clear();
            let leader = &batch.perspectives[run.start];
            match self.head {
                Head::Direct => self.through_squares(leader, lessons, &mut blames),
                Head::Paired => self.through_products(leader, lessons, &mut blames, kernel),
            }
            self.through_inputs(batch, lessons, &blames);
            let first = bucket * self.input_sums.len();
            empty(&mut self.input_sums, &mut self.inputs.gradients[first..]);
        }
    }

    /// Takes the errors of a run back through the direct output: adds to its gradient, and pushes the accumulators' errors.
    #[inline(always)]
    fn through_squares(&mut self, leader: &Perspective, lessons: &[Lesson], blames: &mut Vec<Block>) {
        let row = usize::from(leader.output_row);
        let (gradient, weights) = (&mut self.outputs.gradients[row], &self.outputs.exact[row]);
        for Lesson { place, error } in lessons {
            let values = &self.activations[*place];
            *gradient = gradient.plus_times(&Lanes(from_fn(|n| f32::from(values[n]).powi(2))), error.direct);
            blames.push(blamed(values, values, &weights.times(2.0 * error.direct)));
        }
    }

    /// The same through the first hidden layer.
    #[inline(always)]
    fn through_products(
        &mut self,
        leader: &Perspective,
        lessons: &[Lesson],
        blames: &mut Vec<Block>,
        kernel: Kernel,
    ) {
        let rows = leader.output() * FIRST..(leader.output() + 1) * FIRST;
        let half = |Lanes(row): &Lanes| -> Pairs { row.as_chunks().0[leader.side()] };
        let weights: [Pairs; FIRST] = from_fn(|neuron| half(&self.hidden.exact[rows.start + neuron]));
        let mut gradients = [[[0.0; HALF]; TILE]; FIRST / TILE];
        let (mut products, mut firsts) = ([[0.0; HALF]; CHUNK], [[0.0; FIRST]; CHUNK]);
        for lessons in lessons.chunks(CHUNK) {
            for (i, Lesson { place, error }) in lessons.iter().enumerate() {
                let values = &self.activations[*place];
                products[i] = from_fn(|n| f32::from(values[n]) * f32::from(values[n + HALF]));
                firsts[i] = error.first;
                keep_lanes();
            }
            for (tile, sums) in gradients.iter_mut().enumerate() {
                kernel.add_product(sums, &products[..lessons.len()], |neuron, i| {
                    firsts[i][tile * TILE + neuron]
                });
            }
            for (lessons, firsts) in lessons.chunks(TILE).zip(firsts.as_chunks::<TILE>().0) {
                let mut pulls = [[0.0; HALF]; TILE];
                kernel.add_product(&mut pulls, &weights, |i, neuron| firsts[i][neuron]);
                for (lesson, &pulls) in lessons.iter().zip(&pulls) {
                    let values = &self.activations[lesson.place];
                    let [low, high]: [[u8; HALF]; 2] = bytemuck::cast(*values);
                    blames.push(blamed(values, &bytemuck::cast([high, low]), &bytemuck::cast([pulls; 2])));
                }
            }
        }
        for (Lanes(row), gradient) in self.hidden.gradients[rows].iter_mut().zip(gradients.as_flattened()) {
            row[leader.side() * HALF..].iter_mut().zip(gradient).for_each(|(sum, part)| *sum += part);
        }
    }

    /// Adds the error of each accumulator to the gradient of all that it is the sum of.
    #[inline(always)]
    fn through_inputs(&mut self, batch: &Batch, lessons: &[Lesson], blames: &[Block]) {
        let inputs = &mut self.input_sums[..];
        let (relations, mut all) = (&mut self.relations.gradients[..], Block::ZERO);
        for (lesson, &blame) in lessons.iter().zip(blames) {
            let active = batch.active(&batch.perspectives[lesson.place]);
            all = all.saturating_add(&blame);
            for &input in active.inputs {
                inputs[usize::from(input)] = blame.saturating_add(&inputs[usize::from(input)]);
            }
            if !relations.is_empty() {
                let blame = Lanes::of(&blame).times(1.0 / FINE);
                for &relation in active.relations {
                    relations[usize::from(relation)] = blame.plus(&relations[usize::from(relation)]);
                }
            }
        }
        let bias = self.inputs.gradients.len() - 1;
        empty(&mut [all], &mut self.inputs.gradients[bias..]);
    }

    #[inline(always)]
    pub fn step(&mut self, stride: Stride) {
        self.inputs.step(stride);
        self.relations.step(stride.for_relations());
        self.outputs.step(stride.for_head());
        self.hidden.step(stride.for_head());
    }
}

/// The errors of clipped neurons, from the errors of their products with their partners.
#[inline(always)]
fn blamed(values: &[u8; BLOCK], partners: &[u8; BLOCK], Lanes(pulls): &Lanes) -> Block {
    let slope =
        |n: usize| f32::from(if (1..FULL_ACTIVATION as u8).contains(&values[n]) { partners[n] } else { 0 });
    let bound = f32::from(i16::MAX) / (SLOPE * FINE);
    Lanes(from_fn(|n| (slope(n) * pulls[n]).max(-bound).min(bound))).rounded(SLOPE * FINE)
}

/// Moves 16-bit sums into their gradients.
#[inline(always)]
fn empty(sums: &mut [Block], gradients: &mut [Lanes]) {
    for (sum, gradient) in sums.iter_mut().zip(gradients) {
        (*gradient, *sum) = (gradient.plus_times(&Lanes::of(sum), 1.0 / FINE), Block::ZERO);
    }
}
