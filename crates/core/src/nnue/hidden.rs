//! The hidden layers, which tell what no sum of neurons can.
//!
//! The products of both accumulators' pairs of neurons, cut to seven bits, feed [`FIRST`] neurons by eight-bit weights. That
//! is most of the work. A small [`LayerStack`] follows.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

use super::{BLOCK, Block, FULL_ACTIVATION};

/// The neurons in half a block.
pub const HALF: usize = BLOCK / 2;
/// The neurons of the first hidden layer, and of the second.
pub const FIRST: usize = 16;
pub const SECOND: usize = 32;
/// A first-layer weight that stands for 1.0.
pub const FIRST_UNIT: i16 = 128;
/// A product of clipped neurons is divided by this, to fit seven bits.
const LEVEL_DIVISOR: u16 = 512;
const MOST_LEVEL: i32 = (FULL_ACTIVATION as i32).pow(2) / LEVEL_DIVISOR as i32;
/// A sum of the first layer that stands for 1.0.
pub const FIRST_SUM_UNIT: i32 = 1 << 14;
/// A weight, bias or activation of the stack that stands for 1.0.
pub const STACK_UNIT: i32 = 1 << 10;
/// With weights of this size, a stack's sums still fit 32 bits.
pub const MAX_STACK_WEIGHT: i16 = 1 << 13;

/// A block's worth of activations, in the order that is quickest to pack: 0, 32, 1, 33 and so on.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Levels(pub [[u8; 4]; BLOCK / 4]);

impl Levels {
    /// Of each neuron in the first half of a block with its match in the second: the mover's, then the opponent's.
    #[inline(always)]
    pub fn products(Block(ours): &Block, Block(theirs): &Block) -> Self {
        let clipped = |value: i16| value.clamp(0, FULL_ACTIVATION) as u16;
        let level =
            |values: &[i16; BLOCK], i: usize| clipped(values[i]) * clipped(values[HALF + i]) / LEVEL_DIVISOR;
        let mut pairs = [0; HALF];
        for (i, pair) in pairs.iter_mut().enumerate() {
            *pair = (level(ours, i) | level(theirs, i) << 8).to_le();
        }
        bytemuck::cast(pairs)
    }
}

/// For each neuron of the first layer, its weights for four neighbouring [`Levels`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Quad(pub [[i8; 4]; FIRST]);

/// The same for two levels, as WebAssembly's multiply-and-add takes them.
#[cfg(target_feature = "simd128")]
pub type Pair = [[i16; 2]; FIRST];

impl Quad {
    #[cfg(target_feature = "simd128")]
    fn pairs(&self) -> [Pair; 2] {
        [0, 2].map(|first| self.0.map(|four| [four[first].into(), four[first + 1].into()]))
    }

    /// The quads of one block, given the weight from each of its neurons to each of the first layer.
    pub fn arrange(weight: impl Fn(usize, usize) -> i8) -> [Self; BLOCK / 4] {
        let neuron = |level: usize| level / 2 + level % 2 * HALF;
        from_fn(|quad| Self(from_fn(|to| from_fn(|i| weight(neuron(4 * quad + i), to)))))
    }
}

/// One output's weights into the first hidden layer, as the kernels take them.
#[derive(Clone)]
pub struct FirstLayer {
    /// One for every four levels.
    pub quads: Vec<Quad>,
    /// The products of so many quads in a row can be summed in 16 bits, whatever the levels: 1, 2 or 4.
    pub run: usize,
    #[cfg(target_feature = "simd128")]
    pub pairs: Vec<Pair>,
}

impl FirstLayer {
    pub fn new(quads: Vec<Quad>) -> Self {
        // Of a quad's four products, the first two share a sum and so do the last two.
        let fits = |run: &[Quad]| {
            (0..2 * FIRST).all(|sum| {
                let weights =
                    run.iter().flat_map(|quad| quad.0[sum / 2].as_chunks::<2>().0[sum % 2]).map(i32::from);
                let (gains, losses) = weights.fold((0, 0), |(up, down), n| (up + n.max(0), down - n.min(0)));
                gains.max(losses) * MOST_LEVEL <= i16::MAX.into()
            })
        };
        let run = [4, 2].into_iter().find(|&run| quads.chunks(run).all(fits)).unwrap_or(1);
        Self {
            #[cfg(target_feature = "simd128")]
            pairs: quads.iter().flat_map(Quad::pairs).collect(),
            quads,
            run,
        }
    }
}

/// What follows the first layer's sums. Each is passed on twice: clipped, and clipped and squared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(C)]
pub struct LayerStack<T> {
    pub first_biases: [T; FIRST],
    /// From each neuron of the first layer to each of the second: for the clipped value, and for its square.
    pub second: [[[T; 2]; SECOND]; FIRST],
    pub second_biases: [T; SECOND],
    /// From the second layer, clipped, to the output.
    pub last: [T; SECOND],
}

impl<T: Copy> LayerStack<T> {
    pub const NUMBERS: usize = FIRST + FIRST * SECOND * 2 + 2 * SECOND;

    /// Takes the next [`LayerStack::NUMBERS`] numbers, in the order of the fields.
    pub fn from_numbers(mut next: impl FnMut() -> T) -> Self {
        Self {
            first_biases: from_fn(|_| next()),
            second: from_fn(|_| from_fn(|_| [next(), next()])),
            second_biases: from_fn(|_| next()),
            last: from_fn(|_| next()),
        }
    }

    pub fn numbers(&self) -> impl Iterator<Item = T> {
        let second = self.second.as_flattened().as_flattened();
        [&self.first_biases[..], second, &self.second_biases, &self.last].into_iter().flatten().copied()
    }
}

impl LayerStack<i16> {
    /// The output, in which [`STACK_UNIT`] squared stands for 1.0.
    #[inline(always)]
    pub fn output(&self, sums: &[i32; FIRST], kernel: super::Kernel) -> i32 {
        // A plain loop, since `array::from_fn` is not inlined into a kernel.
        let mut first = [[0; 2]; FIRST];
        for (i, pair) in first.iter_mut().enumerate() {
            let sum = (sums[i] >> (FIRST_SUM_UNIT / STACK_UNIT).ilog2()) + i32::from(self.first_biases[i]);
            let clipped = sum.clamp(0, STACK_UNIT);
            *pair = [clipped as i16, ((clipped * clipped) >> STACK_UNIT.ilog2()) as i16];
        }
        let (sums, mut output) = (kernel.second_layer(&first, &self.second), 0);
        for (i, sum) in sums.into_iter().enumerate() {
            let sum = (sum >> STACK_UNIT.ilog2()) + i32::from(self.second_biases[i]);
            output += sum.clamp(0, STACK_UNIT) * i32::from(self.last[i]);
        }
        output
    }
}
