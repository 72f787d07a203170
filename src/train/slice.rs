//! One block of neurons, with all their weights: the unit of the trainer's work.
//!
//! Neurons meet only in the sums of the next layer, so each slice runs a whole batch forward by itself, and,
//! once told the errors of those sums, backward. Its weights then fit a core's cache, threads share nothing,
//! and their number does not change the result. Fetching rows from that cache is what takes the time, so both
//! passes work on 16-bit integers. The loops are plain, and get their SIMD from
//! [`Kernel::run`](crate::nnue::Kernel::run).

use std::array::from_fn;

use bytemuck::Zeroable;

use super::batch::{Batch, Perspective};
use super::rows::{Lanes, Moments, Rows, Stride, keep_lanes};
use crate::nnue::{
    BLOCK, Block, Bytes, FIRST, FIRST_UNIT, FULL_ACTIVATION, HALF, Head, Kernel, Levels, MAX_BYTE_WEIGHT,
    MAX_INPUT_WEIGHT, MAX_OUTPUT_WEIGHT, MAX_RELATION_WEIGHT, Network, OUTPUT_UNIT, Quad,
};

/// The errors that are summed in 16 bits are in this many parts of a gradient's unit.
const FINE: f32 = 4.0;
/// A gradient's unit, for an accumulator's value and an error of 1 in its activation.
const SLOPE: f32 = OUTPUT_UNIT as f32 / (1 << 17) as f32;
/// Threats are many and each is seldom active, so their sums are emptied only after this many perspectives.
const THREAT_PERSPECTIVES: usize = 8192;
/// The perspectives that share one fetch of the hidden layer's weights and gradients.
const TILE: usize = 4;
pub const LAYERS: usize = 5;

/// A number for the direct output, and one for each neuron of the first hidden layer.
#[derive(Clone, Copy, Zeroable)]
pub struct Sums<T> {
    pub direct: T,
    pub first: [T; FIRST],
}

pub struct Slice {
    head: Head,
    /// A row for each input, then the bias.
    pub inputs: Rows,
    /// The direct rows, if any.
    pub outputs: Rows,
    /// Only the first slice has any.
    pub relations: Rows,
    /// Only the first few slices have any.
    pub threats: Rows,
    /// The rows into the first hidden layer.
    pub hidden: Rows,
    /// One for each piece and square, over all buckets.
    common: Vec<Moments>,
    /// The threats' weights again, in half the room.
    threat_bytes: Vec<Bytes>,
    /// The gradients of one bucket's inputs, and those of the threats, over the last few perspectives.
    input_sums: Vec<Block>,
    threat_sums: Vec<Block>,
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
        let widened = |rows: &[i8], width: usize| -> Vec<Block> {
            let rows = rows.chunks(width.max(1)).filter_map(|row| row.as_chunks::<BLOCK>().0.get(block));
            rows.map(|bytes| Block(bytes.map(i16::from))).collect()
        };
        let threats = widened(&weights.threats, shape.threat_width);
        Self {
            head: shape.head,
            inputs: Rows::new(inputs, FULL_ACTIVATION, MAX_INPUT_WEIGHT),
            outputs: Rows::new(outputs, OUTPUT_UNIT, MAX_OUTPUT_WEIGHT),
            relations: Rows::new(relations, FULL_ACTIVATION, MAX_RELATION_WEIGHT),
            threat_bytes: bytemuck::zeroed_vec(threats.len()),
            threat_sums: bytemuck::zeroed_vec(threats.len()),
            threats: Rows::new(threats, FULL_ACTIVATION, MAX_BYTE_WEIGHT),
            hidden: Rows::new(widened(&weights.hidden, shape.width), FIRST_UNIT, MAX_BYTE_WEIGHT),
            common: bytemuck::zeroed_vec(bucket_inputs),
            input_sums: bytemuck::zeroed_vec(bucket_inputs),
            activations: Vec::new(),
            parts: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn layers(&mut self) -> [&mut Rows; LAYERS] {
        [&mut self.inputs, &mut self.outputs, &mut self.relations, &mut self.threats, &mut self.hidden]
    }

    /// Every number that training depends on. After changing them, [round](Rows::round) the layers.
    pub fn state(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let layers =
            [&mut self.inputs, &mut self.outputs, &mut self.relations, &mut self.threats, &mut self.hidden];
        layers.into_iter().flat_map(Rows::state).chain([bytemuck::cast_slice_mut(&mut self.common)])
    }

    #[inline(always)]
    pub fn forward(&mut self, batch: &Batch, kernel: Kernel) {
        self.activations.resize(batch.perspectives.len(), [0; BLOCK]);
        self.parts.resize(batch.perspectives.len(), Sums::zeroed());
        let (bias, weights) = self.inputs.rounded.split_last().expect("there is a bias");
        let relations = &self.relations.rounded[..];
        for (bytes, Block(row)) in self.threat_bytes.iter_mut().zip(&self.threats.rounded) {
            *bytes = Bytes(from_fn(|i| row[i] as i8));
            keep_lanes();
        }
        let arrange = |rows: &[Block]| Quad::arrange(|from, to| rows[to].0[from] as i8);
        let quads: Vec<_> = self.hidden.rounded.chunks(FIRST).map(arrange).collect();
        for (bucket, run) in &batch.runs {
            let weights = &weights[bucket * self.common.len()..];
            for place in run.clone() {
                let perspective = &batch.perspectives[place];
                let active = batch.active(perspective);
                let mut sum = bias.with_rows(weights, active.inputs);
                if !self.threat_bytes.is_empty() {
                    sum = sum.with_bytes(&self.threat_bytes, active.threats);
                }
                if !relations.is_empty() {
                    sum = sum.saturating_add(&Block::ZERO.with_rows(relations, active.relations));
                }
                self.activations[place] = from_fn(|i| sum.0[i].clamp(0, FULL_ACTIVATION) as u8);
                if let Some(&weights) = self.outputs.rounded.get(usize::from(perspective.output_row)) {
                    self.parts[place].direct = kernel.activate(&[sum], &[weights]) as i32;
                }
                if let Some(quads) = quads.get(perspective.hidden_set(self.head)) {
                    let levels = match (self.head, perspective.side()) {
                        (Head::Paired, 0) => Levels::products(&sum, &Block::ZERO),
                        (Head::Paired, _) => Levels::products(&Block::ZERO, &sum),
                        _ => Levels::squares(&sum),
                    };
                    self.parts[place].first = kernel.first_layer(&[levels], quads);
                }
            }
        }
    }

    /// `errors` has, for each perspective, the loss's derivatives by the sums that it feeds.
    #[inline(always)]
    pub fn backward(&mut self, batch: &Batch, errors: &[Sums<f32>]) {
        let (mut blames, mut emptied_at) = (Vec::new(), 0);
        for (bucket, run) in &batch.runs {
            let perspectives = &batch.perspectives[run.clone()];
            blames.clear();
            for first in run.clone().step_by(TILE) {
                self.through_outputs(batch, first..run.end.min(first + TILE), errors, &mut blames);
            }
            self.through_inputs(batch, perspectives, &blames);
            empty(&mut self.input_sums, &mut self.inputs.gradients[bucket * self.common.len()..]);
            if run.end >= batch.perspectives.len().min(emptied_at + THREAT_PERSPECTIVES) {
                empty(&mut self.threat_sums, &mut self.threats.gradients);
                emptied_at = run.end;
            }
        }
    }

    /// Takes the errors of a few perspectives of one run back through the layers that the accumulator feeds:
    /// adds to those layers' gradients, and pushes the accumulators' errors.
    #[inline(always)]
    fn through_outputs(
        &mut self,
        batch: &Batch,
        tile: std::ops::Range<usize>,
        errors: &[Sums<f32>],
        blames: &mut Vec<Block>,
    ) {
        let (mut products, mut pulls) = ([Lanes::zeroed(); TILE], [Lanes::zeroed(); TILE]);
        let (mut hidden_errors, leader) = ([[0.0; FIRST]; TILE], &batch.perspectives[tile.start]);
        let half = (self.head == Head::Paired).then_some(leader.side());
        for (i, place) in tile.clone().enumerate() {
            let (row, error) = (usize::from(batch.perspectives[place].output_row), &errors[place]);
            (products[i], hidden_errors[i]) = (multiplied(&self.activations[place], half), error.first);
            if let Some(gradient) = self.outputs.gradients.get_mut(row) {
                *gradient = gradient.plus_times(&products[i], error.direct);
                pulls[i] = self.outputs.exact[row].times(error.direct);
            }
        }
        let first_row = leader.hidden_set(self.head) * FIRST;
        if let Some(weights) = self.hidden.exact.get(first_row..first_row + FIRST) {
            for (neuron, gradient) in self.hidden.gradients[first_row..][..FIRST].iter_mut().enumerate() {
                let mut sum = *gradient;
                for i in 0..TILE {
                    sum = sum.plus_times(&products[i], hidden_errors[i][neuron]);
                }
                *gradient = sum;
                keep_lanes();
            }
            // Half a tile at a time fits the registers, and gives enough sums that none waits for the last.
            for (pulls, errors) in
                pulls.as_chunks_mut::<2>().0.iter_mut().zip(hidden_errors.as_chunks::<2>().0)
            {
                let mut sums = *pulls;
                for (neuron, weights) in weights.iter().enumerate() {
                    sums = [
                        sums[0].plus_times(weights, errors[0][neuron]),
                        sums[1].plus_times(weights, errors[1][neuron]),
                    ];
                    keep_lanes();
                }
                *pulls = sums;
            }
        }
        for (values, pulls) in self.activations[tile].iter().zip(&pulls) {
            blames.push(blamed(values, pulls, half));
        }
    }

    /// Adds the error of each accumulator to the gradient of all that it is the sum of.
    #[inline(always)]
    fn through_inputs(&mut self, batch: &Batch, perspectives: &[Perspective], blames: &[Block]) {
        let (inputs, threats) = (&mut self.input_sums[..], &mut self.threat_sums[..]);
        let (relations, mut all) = (&mut self.relations.gradients[..], Block::ZERO);
        for (perspective, &blame) in perspectives.iter().zip(blames) {
            let active = batch.active(perspective);
            all = all.saturating_add(&blame);
            for &input in active.inputs {
                inputs[usize::from(input)] = blame.saturating_add(&inputs[usize::from(input)]);
            }
            if !threats.is_empty() {
                for &threat in active.threats {
                    threats[usize::from(threat)] = blame.saturating_add(&threats[usize::from(threat)]);
                }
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

    /// [Aims](Rows::aim) every row. The inputs also go in a direction that is common to all buckets, so that a
    /// rare bucket learns from the others.
    #[inline(always)]
    pub fn aim(&mut self) {
        let (bias, bucket_inputs) = (self.inputs.gradients.len() - 1, self.common.len());
        let mut common = vec![Lanes::zeroed(); bucket_inputs];
        for bucket in self.inputs.gradients[..bias].chunks(bucket_inputs) {
            add(&mut common, bucket);
        }
        for (sum, moments) in common.iter_mut().zip(&mut self.common) {
            *sum = moments.direction(sum);
            keep_lanes();
        }
        for layer in self.layers() {
            layer.aim();
        }
        if bias > bucket_inputs {
            for bucket in self.inputs.gradients[..bias].chunks_mut(bucket_inputs) {
                add(bucket, &common);
            }
        }
    }

    #[inline(always)]
    pub fn step(&mut self, stride: Stride) {
        self.inputs.step(stride);
        self.threats.step(stride);
        self.relations.step(Stride { rate: 2.0 * stride.rate, ..stride });
        self.outputs.step(stride.for_head());
        self.hidden.step(stride.for_head());
    }
}

#[inline(always)]
fn add(sums: &mut [Lanes], rows: &[Lanes]) {
    for (sum, row) in sums.iter_mut().zip(rows) {
        *sum = sum.plus(row);
        keep_lanes();
    }
}

/// The squares of clipped neurons. Or, in that half of the lanes, the products of their pairs.
#[inline(always)]
fn multiplied(values: &[u8; BLOCK], half: Option<usize>) -> Lanes {
    let Some(half) = half else { return Lanes(from_fn(|n| f32::from(values[n]).powi(2))) };
    let mut products = [[0.0; HALF]; 2];
    products[half] = from_fn(|n| f32::from(values[n]) * f32::from(values[n + HALF]));
    bytemuck::cast(products)
}

/// The errors of those neurons, from the errors of what [`multiplied`] made of them.
#[inline(always)]
fn blamed(values: &[u8; BLOCK], pulls: &Lanes, half: Option<usize>) -> Block {
    // A square holds its neuron twice, and a product once.
    let (partners, Lanes(pulls)) = match half {
        None => (*values, *pulls),
        Some(half) => {
            let ([low, high], pulls): ([[u8; HALF]; 2], [[f32; HALF]; 2]) =
                (bytemuck::cast(*values), bytemuck::cast(pulls.times(0.5)));
            (bytemuck::cast([high, low]), bytemuck::cast([pulls[half]; 2]))
        }
    };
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
