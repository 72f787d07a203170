//! Rows of weights under training, and Adam, which moves them.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use tabiya_core::nnue::{BLOCK, Block, keep_lanes};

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

pub const USUAL_WEIGHT_DECAY: f32 = 0.1;
/// A row of a [group](Rows::in_groups) takes this share of its own step, besides the common one.
const OWN_STEP: f32 = 0.35;
/// What parts it from the mean of all groups decays this many times as fast again as a weight does.
const PULL: f32 = 3.0;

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
        Self { rate: self.rate * 0.7, weight_decay: self.weight_decay / 8.0 }
    }

    /// Most relations are rare, so their gradients are noisy.
    pub fn for_relations(self) -> Self {
        Self { rate: self.rate * 0.6, weight_decay: self.weight_decay * 1.3 }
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
    /// For the sum of the groups' gradients, if there are groups: one for each row of a group.
    common: Vec<Moments>,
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
            common: Vec::new(),
            unit,
            bound: f32::from(bound) / unit,
        }
    }

    /// Takes the rows as groups of that many, of which a sample uses one: a king's bucket, or an output. Each group
    /// has few samples, so they mostly move together, and part only where their samples keep saying so. Rows that
    /// are left over belong to no group.
    pub fn in_groups(self, rows: usize) -> Self {
        Self { common: bytemuck::zeroed_vec(rows.min(self.exact.len())), ..self }
    }

    /// Every number that training depends on, with the groups' last. After changing them, call [`Rows::round`].
    pub fn state(&mut self) -> [&mut [f32]; 3] {
        use bytemuck::cast_slice_mut as numbers;
        [numbers(&mut self.exact), numbers(&mut self.moments), numbers(&mut self.common)]
    }

    pub fn round(&mut self) {
        self.rounded = self.exact.iter().map(|exact| exact.rounded(self.unit)).collect();
    }

    /// Replaces each gradient by the direction that Adam takes from it.
    #[inline(always)]
    pub fn aim(&mut self) {
        let mut common = sum_of_groups(&self.gradients, self.common.len());
        for (gradients, moments) in
            [(&mut self.gradients, &mut self.moments), (&mut common, &mut self.common)]
        {
            for (gradient, moments) in gradients.iter_mut().zip(moments) {
                *gradient = moments.direction(gradient);
                keep_lanes();
            }
        }
        let grouped = self.groups() * common.len();
        for (direction, common) in self.gradients[..grouped].iter_mut().zip(common.iter().cycle()) {
            *direction = common.plus_times(direction, OWN_STEP);
            keep_lanes();
        }
    }

    /// Zero if there is but one.
    #[inline(always)]
    fn groups(&self) -> usize {
        self.exact.len().checked_div(self.common.len()).filter(|&groups| groups > 1).unwrap_or(0)
    }

    /// Moves each row against what [`Rows::aim`] left in place of its gradient, and clears that.
    #[inline(always)]
    pub fn step(&mut self, Stride { rate, weight_decay }: Stride) {
        let (sums, groups, bound) =
            (sum_of_groups(&self.exact, self.common.len()), self.groups(), self.bound);
        let grouped = self.gradients[..groups * sums.len()].iter_mut().zip(&self.exact);
        for ((direction, exact), sum) in grouped.zip(sums.iter().cycle()) {
            *direction =
                direction.plus_times(&exact.plus_times(sum, -1.0 / groups as f32), PULL * weight_decay);
            keep_lanes();
        }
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

#[inline(always)]
fn sum_of_groups(rows: &[Lanes], group_rows: usize) -> Vec<Lanes> {
    let mut sums = vec![Lanes::zeroed(); group_rows];
    for group in rows.chunks_exact(group_rows.max(1)) {
        for (sum, row) in sums.iter_mut().zip(group) {
            *sum = sum.plus(row);
            keep_lanes();
        }
    }
    sums
}
