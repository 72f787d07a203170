//! Rows of weights under training, and the optimiser that moves them.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

use crate::nnue::{BLOCK, Block};

/// A number for each neuron of a block.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; BLOCK]);

impl Lanes {
    #[inline(always)]
    pub fn of(block: &Block) -> Self {
        Self(from_fn(|i| block.0[i].into()))
    }

    #[inline(always)]
    pub fn plus(self, other: &Self) -> Self {
        Self(from_fn(|i| self.0[i] + other.0[i]))
    }

    #[inline(always)]
    pub fn times(&self, factor: f32) -> Self {
        Self(from_fn(|i| self.0[i] * factor))
    }

    /// Fused, so it is both quick and the same on every CPU.
    #[inline(always)]
    pub fn plus_times(self, other: &Self, factor: f32) -> Self {
        Self(from_fn(|i| other.0[i].mul_add(factor, self.0[i])))
    }

    /// The nearest whole numbers of `unit`s, which must fit.
    #[inline(always)]
    pub fn rounded(&self, unit: f32) -> Block {
        /// Added to a number, this leaves the nearest integer in the low bits. A cast would not vectorise.
        const SHIFT: f32 = (3 << 22) as f32;
        Block(from_fn(|i| (self.0[i] * unit + SHIFT).to_bits() as i16))
    }
}

/// Keeps the compiler from vectorising the loop that calls it. The lanes inside are the vectors, and to spread
/// the loop's turns over them instead takes gathers, which are ten times as slow.
#[inline(always)]
pub fn keep_lanes() {
    std::hint::black_box(());
}

/// Adam's running averages of a gradient and of its square.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Moments([Lanes; 2]);

impl Moments {
    /// The step to take, in units of the learning rate, whatever the unit of the gradient. The trainer's
    /// warm-up stands in for bias correction.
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

/// One block of each row of a layer. Samples see the weights rounded, as the engine will, and the exact ones
/// gather the steps that are too small to show.
pub struct Rows {
    pub rounded: Vec<Block>,
    /// Summed over the current batch.
    pub gradients: Vec<Lanes>,
    pub exact: Vec<Lanes>,
    moments: Vec<Moments>,
    /// The integer that stands for 1.0.
    unit: f32,
    bound: f32,
}

impl Rows {
    /// No weight will exceed `bound`.
    pub fn new(rounded: Vec<Block>, unit: i16, bound: i16) -> Self {
        let (unit, count) = (f32::from(unit), rounded.len());
        Self {
            exact: rounded.iter().map(|block| Lanes(block.0.map(|n| f32::from(n) / unit))).collect(),
            rounded,
            gradients: bytemuck::zeroed_vec(count),
            moments: bytemuck::zeroed_vec(count),
            unit,
            bound: f32::from(bound) / unit,
        }
    }

    /// Every number that training depends on. After changing them, call [`Rows::round`].
    pub fn state(&mut self) -> [&mut [f32]; 2] {
        [bytemuck::cast_slice_mut(&mut self.exact), bytemuck::cast_slice_mut(&mut self.moments)]
    }

    pub fn round(&mut self) {
        self.rounded = self.exact.iter().map(|exact| exact.rounded(self.unit)).collect();
    }

    /// One step of AdamW for every row.
    #[inline(always)]
    pub fn descend(&mut self, rate: f32) {
        for row in 0..self.exact.len() {
            self.move_row(row, &Lanes::zeroed(), rate);
        }
    }

    /// One step of AdamW for a row, which also goes in the direction `common`.
    #[inline(always)]
    pub fn move_row(&mut self, row: usize, common: &Lanes, rate: f32) {
        const DECAY: f32 = 0.02;
        let gradient = std::mem::replace(&mut self.gradients[row], Lanes::zeroed());
        let (Lanes(step), Lanes(weights), bound) =
            (self.moments[row].direction(&gradient).plus(common), self.exact[row], self.bound);
        let moved =
            Lanes(from_fn(|i| (weights[i] - rate * (step[i] + DECAY * weights[i])).max(-bound).min(bound)));
        (self.exact[row], self.rounded[row]) = (moved, moved.rounded(self.unit));
    }
}
