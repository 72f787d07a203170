//! Which layers a network has, and their sizes.

use super::{BLOCK, FIRST, SECOND};

/// Eight 32-bit sums hold one accumulator of this width, whatever its output weights.
pub const MAX_WIDTH: usize = 2048;
const MAX_INPUTS: usize = 1 << 15;
const MAX_LINKS: usize = 1 << 16;
const MAX_OUTPUTS: usize = 32;

/// What turns the accumulators into a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Head {
    /// The square of each neuron goes straight to the output.
    Direct,
    /// The products of pairs of neurons feed [hidden layers](super::hidden), and each output has its own.
    Paired,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub inputs: usize,
    /// Further inputs of each view, whose weights have eight bits.
    pub links: usize,
    /// Further inputs, which feed only the first block of the mover's accumulator.
    pub relations: usize,
    /// Neurons in one side's accumulator.
    pub width: usize,
    pub head: Head,
    /// Alternative output layers.
    pub outputs: usize,
}

impl Shape {
    /// With no links, relations or hidden layers.
    pub const fn plain(inputs: usize, width: usize, outputs: usize) -> Self {
        Self { inputs, links: 0, relations: 0, width, head: Head::Direct, outputs }
    }

    pub fn is_supported(self) -> bool {
        self.inputs > 0
            && [self.inputs, self.relations].iter().all(|&inputs| inputs <= MAX_INPUTS)
            && self.links <= MAX_LINKS
            && (1..=MAX_WIDTH).contains(&self.width)
            && self.width.is_multiple_of(BLOCK)
            && (1..=MAX_OUTPUTS).contains(&self.outputs)
    }

    /// Rows of `width` numbers: one for each input, the bias, and any direct ones, two for each output.
    pub fn rows(self) -> usize {
        self.inputs + 1 + if self.head == Head::Paired { 0 } else { 2 * self.outputs }
    }

    /// The blocks of all rows, and one for each relation.
    pub fn blocks(self) -> usize {
        self.rows() * self.width / BLOCK + self.relations
    }

    /// The rows of one output's direct weights: for the mover's accumulator, then the opponent's.
    #[inline]
    pub fn output_rows(self, output: usize) -> [usize; 2] {
        [1, 2].map(|place| self.inputs + 2 * output + place)
    }

    /// Rows of `width` weights into the first hidden layer: for each output, one for each of its neurons.
    pub fn hidden_rows(self) -> usize {
        self.stacks() * FIRST
    }

    pub fn stacks(self) -> usize {
        if self.head == Head::Paired { self.outputs } else { 0 }
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { inputs, links, relations, width, head, outputs } = self;
        write!(f, "{inputs} inputs, {links} links, {relations} relations, width {width}, ")?;
        if *head == Head::Paired {
            write!(f, "products of pairs, hidden layers of {FIRST} and {SECOND}, ")?;
        }
        write!(f, "{outputs} outputs")
    }
}
