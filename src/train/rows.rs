//! Rows of weights under training, and Adam, which moves them.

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

    /// With zero for numbers too small to matter, whose products would be subnormal, and so very slow.
    #[inline(always)]
    pub fn without_dust(&self) -> Self {
        Self(from_fn(|i| if self.0[i].abs() < 1e-12 { 0.0 } else { self.0[i] }))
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

pub const USUAL_WEIGHT_DECAY: f32 = 0.1;

/// How far one step goes.
#[derive(Clone, Copy)]
pub struct Stride {
    pub rate: f32,
    /// The share of itself that a weight loses, in units of the rate.
    pub weight_decay: f32,
}

impl Stride {
    /// For the layers after the accumulators, which have few weights and so need little decay.
    pub fn for_head(self) -> Self {
        Self { weight_decay: self.weight_decay / 4.0, ..self }
    }
}

/// Adam's running averages of a gradient and of its square.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Moments([Lanes; 2]);

impl Moments {
    /// The step to take, in units of the learning rate, whatever the unit of the gradient. The two
    /// averages' biases at the start all but cancel.
    #[inline(always)]
    pub fn direction(&mut self, gradient: &Lanes) -> Lanes {
        /// Added to the averages, so that those of an unused weight never decay into slow subnormal numbers.
        const FLOOR: f32 = 1e-18;
        let [Lanes(mean), Lanes(square)] = &mut self.0;
        *mean = from_fn(|i| 0.85 * mean[i] + 0.15 * gradient.0[i] + FLOOR);
        *square = from_fn(|i| 0.98 * square[i] + 0.02 * gradient.0[i] * gradient.0[i] + FLOOR);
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

    /// Replaces each gradient by the direction that Adam takes from it.
    #[inline(always)]
    pub fn aim(&mut self) {
        for (gradient, moments) in self.gradients.iter_mut().zip(&mut self.moments) {
            *gradient = moments.direction(gradient);
            keep_lanes();
        }
    }

    /// Moves each row against what [`Rows::aim`] left in place of its gradient, and clears that.
    #[inline(always)]
    pub fn step(&mut self, Stride { rate, weight_decay }: Stride) {
        let bound = self.bound;
        for ((exact, rounded), gradient) in
            self.exact.iter_mut().zip(&mut self.rounded).zip(&mut self.gradients)
        {
            let direction = std::mem::replace(gradient, Lanes::zeroed()).plus_times(exact, weight_decay);
            let Lanes(moved) = exact.plus_times(&direction, -rate).without_dust();
            *exact = Lanes(from_fn(|i| moved[i].max(-bound).min(bound)));
            *rounded = exact.rounded(self.unit);
            keep_lanes();
        }
    }
}
