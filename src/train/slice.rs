//! A few neighbouring neurons, with all their weights: the unit of the trainer's work.
//!
//! Neurons meet only in the output's sum, so each slice runs a whole batch forward and backward by itself.
//! Its weights then fit a core's cache, threads share nothing, and their number does not change the result.
//! The loops are plain, and get their SIMD from [`Kernel::run`](crate::nnue::Kernel::run).

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

use super::batch::Batch;
use crate::nnue::{FULL_ACTIVATION, MAX_INPUT_WEIGHT, MAX_OUTPUT_WEIGHT, OUTPUT_UNIT, Shape};

/// Neurons in a slice.
pub const LANES: usize = 64;

/// A number for each neuron of a slice.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    fn plus(self, other: &Self) -> Self {
        Self(from_fn(|i| self.0[i] + other.0[i]))
    }

    /// Adds eight at a time, which a compiler may vectorise where it may not a running sum.
    #[inline(always)]
    fn total(self) -> f32 {
        let mut eight = [0.0; 8];
        for chunk in self.0.as_chunks::<8>().0 {
            eight = from_fn(|i| eight[i] + chunk[i]);
        }
        // Without this fence the last three steps talk the compiler into vectors of two throughout.
        let eight = std::hint::black_box(eight);
        let four: [f32; 4] = from_fn(|i| eight[i] + eight[i + 4]);
        (four[0] + four[2]) + (four[1] + four[3])
    }
}

/// Adam's running averages of a gradient and of its square.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Moments([Lanes; 2]);

impl Moments {
    /// The step to take, in units of the learning rate. The trainer's warm-up stands in for bias correction.
    #[inline(always)]
    pub fn direction(&mut self, gradient: &Lanes) -> Lanes {
        /// Added to the averages, so that those of an unused weight never decay into slow subnormal numbers.
        const FLOOR: f32 = 1e-18;
        let [Lanes(mean), Lanes(square)] = &mut self.0;
        *mean = from_fn(|i| 0.9 * mean[i] + 0.1 * gradient.0[i] + FLOOR);
        *square = from_fn(|i| 0.999 * square[i] + 0.001 * gradient.0[i] * gradient.0[i] + FLOOR);
        Lanes(from_fn(|i| mean[i] / square[i].sqrt()))
    }
}

pub struct Slice {
    shape: Shape,
    bucket_inputs: usize,
    /// One for each of the shape's [rows](Shape::rows).
    pub weights: Vec<Lanes>,
    /// One for each row, then one for each piece and square over all buckets.
    pub moments: Vec<Moments>,
    gradients: Vec<Lanes>,
    /// The clipped accumulator of each sight of the last batch.
    activations: Vec<Lanes>,
    /// This slice's part of each sample's output.
    pub outputs: Vec<f32>,
}

impl Slice {
    pub fn new(shape: Shape, bucket_inputs: usize, weights: Vec<Lanes>) -> Self {
        let (moments, gradients) =
            (bytemuck::zeroed_vec(shape.rows() + bucket_inputs), bytemuck::zeroed_vec(shape.rows()));
        Self {
            shape,
            bucket_inputs,
            weights,
            moments,
            gradients,
            activations: Vec::new(),
            outputs: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn forward(&mut self, batch: &Batch) {
        self.activations.resize(batch.sights.len(), Lanes::zeroed());
        self.outputs.clear();
        self.outputs.resize(batch.goals.len(), 0.0);
        let (weights, outputs) = (&self.weights[..], &mut self.outputs[..]);
        for (sight, activation) in batch.sights.iter().zip(&mut self.activations) {
            let mut sum = weights[self.shape.inputs];
            for &input in &sight.inputs {
                sum = sum.plus(&weights[usize::from(input)]);
            }
            let clipped: [f32; LANES] = from_fn(|i| sum.0[i].clamp(0.0, 1.0));
            let output_weights = &weights[usize::from(sight.output_row)].0;
            outputs[sight.sample as usize] +=
                Lanes(from_fn(|i| clipped[i] * clipped[i] * output_weights[i])).total();
            *activation = Lanes(clipped);
        }
    }

    /// `errors` has the loss's derivative by each sample's output.
    #[inline(always)]
    pub fn backward(&mut self, batch: &Batch, errors: &[f32]) {
        let (weights, gradients) = (&self.weights[..], &mut self.gradients[..]);
        for (sight, Lanes(clipped)) in batch.sights.iter().zip(&self.activations) {
            let (error, row) = (errors[sight.sample as usize], usize::from(sight.output_row));
            gradients[row] = Lanes(from_fn(|i| error * clipped[i] * clipped[i])).plus(&gradients[row]);
            let slope: [f32; LANES] = from_fn(|i| if clipped[i] < 1.0 { clipped[i] } else { 0.0 });
            let blame = Lanes(from_fn(|i| 2.0 * error * slope[i] * weights[row].0[i]));
            gradients[self.shape.inputs] = blame.plus(&gradients[self.shape.inputs]);
            for &input in &sight.inputs {
                gradients[usize::from(input)] = blame.plus(&gradients[usize::from(input)]);
            }
        }
    }

    /// One step of AdamW. A piece on a square also takes a step in common over all buckets, so that a
    /// rare bucket learns from the others.
    #[inline(always)]
    pub fn descend(&mut self, rate: f32) {
        let Shape { inputs, .. } = self.shape;
        let input_bound = f32::from(MAX_INPUT_WEIGHT) / f32::from(FULL_ACTIVATION);
        for piece_square in 0..self.bucket_inputs {
            let rows = (piece_square..inputs).step_by(self.bucket_inputs);
            let mut gradient = Lanes::zeroed();
            for row in rows.clone() {
                gradient = gradient.plus(&self.gradients[row]);
            }
            let common = self.moments[self.shape.rows() + piece_square].direction(&gradient);
            for row in rows {
                self.move_row(row, &common, rate, input_bound);
            }
        }
        self.move_row(inputs, &Lanes::zeroed(), rate, input_bound);
        for row in inputs + 1..self.shape.rows() {
            self.move_row(row, &Lanes::zeroed(), rate, f32::from(MAX_OUTPUT_WEIGHT) / f32::from(OUTPUT_UNIT));
        }
    }

    #[inline(always)]
    fn move_row(&mut self, row: usize, common: &Lanes, rate: f32, bound: f32) {
        const DECAY: f32 = 0.02;
        let gradient = std::mem::replace(&mut self.gradients[row], Lanes::zeroed());
        let (step, Lanes(weights)) =
            (self.moments[row].direction(&gradient).plus(common), &mut self.weights[row]);
        *weights = from_fn(|i| (weights[i] - rate * (step.0[i] + DECAY * weights[i])).max(-bound).min(bound));
    }
}
