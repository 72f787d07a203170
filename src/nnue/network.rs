//! A network's weights, and the bounds that keep its arithmetic from overflowing.

use bytemuck::{Pod, Zeroable};

use super::accumulators::changed;
use super::{Kernel, NetworkError};
use crate::memory::Pages;

/// An accumulator value that stands for 1.0, where the activation is clipped.
pub const FULL_ACTIVATION: i16 = 255;
/// An output weight that stands for 1.0.
pub const OUTPUT_UNIT: i16 = 64;
/// The sum over all neurons that stands for an output of 1.0.
pub const SUM_UNIT: i64 = FULL_ACTIVATION as i64 * FULL_ACTIVATION as i64 * OUTPUT_UNIT as i64;
/// The centipawns that an output of 1.0 stands for.
pub const OUTPUT_CENTIPAWNS: i32 = 200;
/// The most inputs that one side's view switches on.
pub const MOST_ACTIVE_INPUTS: usize = 36;
/// A bias and that many inputs of this size still fit a 16-bit accumulator.
pub const MAX_INPUT_WEIGHT: i16 = i16::MAX / (1 + MOST_ACTIVE_INPUTS as i16);
/// The most relations that hold in one position.
pub const MOST_ACTIVE_RELATIONS: usize = 96;
/// That many relations of this size still fit 16 bits.
pub const MAX_RELATION_WEIGHT: i16 = i16::MAX / MOST_ACTIVE_RELATIONS as i16;
/// An activation times this still fits 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = 127;
/// The kernels work on this many neurons at a time.
pub const BLOCK: usize = 64;
/// Eight 32-bit sums hold one accumulator of this width, whatever its output weights.
const MAX_WIDTH: usize = 2048;
const MAX_INPUTS: usize = 1 << 14;
const MAX_OUTPUTS: usize = 32;

/// Neighbouring neurons, aligned for the widest kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; BLOCK]);

impl Block {
    pub const ZERO: Self = Self([0; BLOCK]);

    /// This block plus those of `rows` that `chosen` numbers.
    #[inline(always)]
    pub fn with_rows(self, rows: &[Self], chosen: &[u16]) -> Self {
        changed(self, chosen.iter().map(|&row| &rows[usize::from(row)]), std::iter::empty())
    }

    #[inline(always)]
    pub fn saturating_add(self, other: &Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i].saturating_add(other.0[i])))
    }
}

/// The sizes of a network's layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub inputs: usize,
    /// Neurons in one side's accumulator.
    pub width: usize,
    /// Alternative output layers.
    pub outputs: usize,
    /// Further inputs, which feed only the first block of the mover's accumulator.
    pub relations: usize,
}

impl Shape {
    pub fn check(self) -> Result<Self, NetworkError> {
        let supported = (1..=MAX_INPUTS).contains(&self.inputs)
            && (1..=MAX_WIDTH).contains(&self.width)
            && self.width.is_multiple_of(BLOCK)
            && (1..=MAX_OUTPUTS).contains(&self.outputs)
            && self.relations <= MAX_INPUTS;
        if supported { Ok(self) } else { Err(NetworkError::Shape(self)) }
    }

    /// Rows of `width` numbers: one for each input, the bias, and two for each output.
    pub fn rows(self) -> usize {
        self.inputs + 1 + 2 * self.outputs
    }

    /// The blocks of all rows, and one for each relation.
    pub fn blocks(self) -> usize {
        self.rows() * self.width / BLOCK + self.relations
    }

    /// The rows of one output's weights: for the mover's accumulator, then the opponent's.
    #[inline]
    pub fn output_rows(self, output: usize) -> [usize; 2] {
        [1, 2].map(|place| self.inputs + 2 * output + place)
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { inputs, width, outputs, relations } = self;
        write!(f, "{inputs} inputs, {relations} relations, width {width}, {outputs} outputs")
    }
}

/// A network's numbers, before they are checked.
pub struct Weights<I> {
    /// The [rows](Shape::rows), one after another, and then a block for each relation.
    pub rows: I,
    /// In centipawns.
    pub output_biases: Vec<i16>,
}

/// A network that is ready to run.
pub struct Network {
    game: String,
    shape: Shape,
    blocks: Pages<Block>,
    output_biases: Vec<i16>,
    kernel: Kernel,
}

impl Network {
    pub fn new(
        game: &str,
        shape: Shape,
        weights: Weights<impl Iterator<Item = i16>>,
    ) -> Result<Self, NetworkError> {
        let mut blocks = Pages::<Block>::zeroed(shape.check()?.blocks())?;
        let numbers: &mut [i16] = bytemuck::cast_slice_mut(&mut blocks);
        numbers.iter_mut().zip(weights.rows).for_each(|(number, weight)| *number = weight);
        let (rows, relations) = numbers.split_at(shape.rows() * shape.width);
        let (input_layer, output_layer) = rows.split_at((shape.inputs + 1) * shape.width);
        let within =
            |layer: &[i16], bound: i16| layer.iter().fold(true, |all, n| all & (-bound..=bound).contains(n));
        if !within(input_layer, MAX_INPUT_WEIGHT)
            || !within(output_layer, MAX_OUTPUT_WEIGHT)
            || !within(relations, MAX_RELATION_WEIGHT)
        {
            return Err(NetworkError::Overflow);
        }
        Ok(Self {
            game: game.into(),
            shape,
            blocks,
            output_biases: weights.output_biases,
            kernel: Kernel::best(),
        })
    }

    /// The [name](crate::game::Rules::NAME) of the game that it was trained for.
    pub fn game(&self) -> &str {
        &self.game
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    #[inline]
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// The same network, run by another kernel.
    #[cfg(test)]
    pub fn with_kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// All [rows](Shape::rows), one after another, and then a block for each relation.
    pub fn rows(&self) -> &[i16] {
        bytemuck::cast_slice(&self.blocks)
    }

    pub fn output_biases(&self) -> &[i16] {
        &self.output_biases
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[Block] {
        let length = self.shape.width / BLOCK;
        &self.blocks[row * length..][..length]
    }

    #[inline]
    pub fn relations(&self) -> &[Block] {
        &self.blocks[self.blocks.len() - self.shape.relations..]
    }

    pub(super) fn bias(&self) -> &[Block] {
        self.row(self.shape.inputs)
    }

    /// Centipawns for the mover, whose accumulator comes first, and whose first block gains `related`.
    #[inline(always)]
    pub(super) fn output(&self, [ours, theirs]: [&[Block]; 2], related: Block, output: usize) -> i32 {
        let [our_row, their_row] = self.shape.output_rows(output);
        let sum = self.kernel.activate(&[related.saturating_add(&ours[0])], &self.row(our_row)[..1])
            + self.kernel.activate(&ours[1..], &self.row(our_row)[1..])
            + self.kernel.activate(theirs, self.row(their_row));
        self.centipawns(sum, output)
    }

    /// The same from the inputs that each view switches on, with no accumulator kept, and no relations.
    pub fn evaluate(&self, views: [&[u16]; 2], output: usize) -> i32 {
        let mut sum = 0;
        for (inputs, weights) in views.into_iter().zip(self.shape.output_rows(output)) {
            for (i, (&bias, weights)) in self.bias().iter().zip(self.row(weights).chunks(1)).enumerate() {
                let on = inputs.iter().map(|&input| &self.row(input.into())[i]);
                sum += self.kernel.activate(
                    &[self.kernel.run(
                        #[inline(always)]
                        || changed(bias, on, std::iter::empty()),
                    )],
                    weights,
                );
            }
        }
        self.centipawns(sum, output)
    }

    #[inline]
    fn centipawns(&self, sum: i64, output: usize) -> i32 {
        (sum * i64::from(OUTPUT_CENTIPAWNS) / SUM_UNIT) as i32 + i32::from(self.output_biases[output])
    }
}
