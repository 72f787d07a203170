//! One block of neurons, with all their weights: the unit of the trainer's work.
//!
//! Neurons meet only in the output's sum, so each slice runs a whole batch forward and backward by itself.
//! Its weights then fit a core's cache, threads share nothing, and their number does not change the result.
//! Fetching rows from that cache is what takes the time, so both passes work on 16-bit integers.
//! The loops are plain, and get their SIMD from [`Kernel::run`](crate::nnue::Kernel::run).

use std::array::from_fn;

use bytemuck::Zeroable;

use super::batch::{Batch, Sight};
use super::rows::{Lanes, Moments, Rows};
use crate::nnue::{
    BLOCK, Block, FULL_ACTIVATION, Kernel, MAX_INPUT_WEIGHT, MAX_OUTPUT_WEIGHT, MAX_RELATION_WEIGHT, Network,
    OUTPUT_UNIT,
};

/// Gradients are summed in 16 bits over this many sights, which is few enough that they seldom saturate.
const SIGHTS_IN_A_SUM: usize = 1024;

pub struct Slice {
    /// A row for each input, then the bias.
    pub inputs: Rows,
    /// Two rows for each output.
    pub outputs: Rows,
    /// Only the first slice has any.
    pub relations: Rows,
    /// One for each piece and square, over all buckets.
    common: Vec<Moments>,
    /// The gradients of one bucket's inputs, over a few sights.
    sums: Vec<Block>,
    /// The clipped accumulator of each sight of the last batch.
    activations: Vec<[u8; BLOCK]>,
    /// This slice's part of each sample's output.
    pub parts: Vec<i32>,
}

impl Slice {
    /// The block of that number.
    pub fn new(network: &Network, block: usize, bucket_inputs: usize) -> Self {
        let shape = network.shape();
        let mut inputs: Vec<Block> = (0..shape.rows()).map(|row| network.row(row)[block]).collect();
        let outputs = inputs.split_off(shape.inputs + 1);
        let relations = if block == 0 { network.relations().to_vec() } else { Vec::new() };
        Self {
            inputs: Rows::new(inputs, FULL_ACTIVATION, MAX_INPUT_WEIGHT),
            outputs: Rows::new(outputs, OUTPUT_UNIT, MAX_OUTPUT_WEIGHT),
            relations: Rows::new(relations, FULL_ACTIVATION, MAX_RELATION_WEIGHT),
            common: bytemuck::zeroed_vec(bucket_inputs),
            sums: bytemuck::zeroed_vec(bucket_inputs),
            activations: Vec::new(),
            parts: Vec::new(),
        }
    }

    /// Every number that training depends on. After changing them, call [`Slice::round`].
    pub fn state(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let layers = [&mut self.inputs, &mut self.outputs, &mut self.relations];
        layers.into_iter().flat_map(Rows::state).chain([bytemuck::cast_slice_mut(&mut self.common)])
    }

    pub fn round(&mut self) {
        [&mut self.inputs, &mut self.outputs, &mut self.relations].into_iter().for_each(Rows::round);
    }

    #[inline(always)]
    pub fn forward(&mut self, batch: &Batch, kernel: Kernel) {
        self.activations.resize(2 * batch.goals.len(), [0; BLOCK]);
        self.parts.clear();
        self.parts.resize(batch.goals.len(), 0);
        let (bias, weights) = self.inputs.rounded.split_last().expect("there is a bias");
        let (relations, mut activations) = (&self.relations.rounded[..], self.activations.iter_mut());
        for (sights, weights) in batch.buckets.iter().zip(weights.chunks(self.sums.len())) {
            for (sight, activation) in sights.iter().zip(&mut activations) {
                let mut sum = bias.with_rows(weights, &sight.inputs);
                if !relations.is_empty() {
                    sum = sum.saturating_add(&Block::ZERO.with_rows(relations, batch.relations_in(sight)));
                }
                *activation = from_fn(|i| sum.0[i].clamp(0, FULL_ACTIVATION) as u8);
                let output_weights =
                    std::slice::from_ref(&self.outputs.rounded[usize::from(sight.output_row)]);
                self.parts[sight.sample as usize] += kernel.activate(&[sum], output_weights) as i32;
            }
        }
    }

    /// `errors` has the loss's derivative by each sample's output, in any unit.
    #[inline(always)]
    pub fn backward(&mut self, batch: &Batch, errors: &[i16]) {
        let (bias_gradient, gradients) = self.inputs.gradients.split_last_mut().expect("there is a bias");
        let (sums, mut activations) = (&mut self.sums[..], self.activations.iter());
        for (sights, gradients) in batch.buckets.iter().zip(gradients.chunks_mut(sums.len())) {
            for sights in sights.chunks(SIGHTS_IN_A_SUM) {
                let mut all = Block::ZERO;
                for (sight, activation) in sights.iter().zip(&mut activations) {
                    let blame =
                        through_output(&mut self.outputs, sight, activation, errors[sight.sample as usize]);
                    all = all.saturating_add(&blame);
                    for &input in &sight.inputs {
                        sums[usize::from(input)] = blame.saturating_add(&sums[usize::from(input)]);
                    }
                    if !self.relations.gradients.is_empty() {
                        let (blame, gradients) = (Lanes::of(&blame), &mut self.relations.gradients[..]);
                        for &relation in batch.relations_in(sight) {
                            gradients[usize::from(relation)] = blame.plus(&gradients[usize::from(relation)]);
                        }
                    }
                }
                *bias_gradient = Lanes::of(&all).plus(bias_gradient);
                for (gradient, sum) in gradients.iter_mut().zip(&mut *sums) {
                    (*gradient, *sum) = (Lanes::of(sum).plus(gradient), Block::ZERO);
                }
            }
        }
    }

    /// One step for every weight. A piece on a square also takes a step in common over all buckets, so that
    /// a rare bucket learns from the others.
    #[inline(always)]
    pub fn descend(&mut self, rate: f32) {
        let (bias, bucket_inputs) = (self.inputs.rounded.len() - 1, self.common.len());
        for (piece_square, moments) in self.common.iter_mut().enumerate() {
            let rows = (piece_square..bias).step_by(bucket_inputs);
            let mut gradient = Lanes::zeroed();
            for row in rows.clone() {
                gradient = gradient.plus(&self.inputs.gradients[row]);
            }
            let common = moments.direction(&gradient);
            for row in rows {
                self.inputs.move_row(row, &common, rate);
            }
        }
        self.inputs.move_row(bias, &Lanes::zeroed(), rate);
        self.outputs.descend(rate);
        // They take no step in common, so they take their own twice.
        self.relations.descend(2.0 * rate);
    }
}

/// Takes a sight's error back through the output layer: adds to that layer's gradient, and returns the
/// gradient of the accumulator.
#[inline(always)]
fn through_output(outputs: &mut Rows, sight: &Sight, activation: &[u8; BLOCK], error: i16) -> Block {
    let row = usize::from(sight.output_row);
    let clipped = Block(from_fn(|i| activation[i].into()));
    let (Lanes(levels), Block(weights)) = (Lanes::of(&clipped), &outputs.rounded[row]);
    outputs.gradients[row] =
        Lanes(from_fn(|i| f32::from(error) * levels[i] * levels[i])).plus(&outputs.gradients[row]);
    let slopes: [i16; BLOCK] =
        from_fn(|i| if clipped.0[i] < FULL_ACTIVATION { clipped.0[i] } else { 0 } * weights[i]);
    let doubled: [i16; BLOCK] = from_fn(|i| ((i32::from(slopes[i]) * i32::from(error)) >> 16) as i16);
    // Rounds to the nearest. Always rounding down would add up to a drift.
    Block(from_fn(|i| (doubled[i] + 1) >> 1))
}
