//! Which layers a network has, and their sizes.

use super::{BLOCK, FIRST, NetworkError, SECOND};

/// Eight 32-bit sums hold one accumulator of this width, whatever its output weights.
pub const MAX_WIDTH: usize = 2048;
const MAX_INPUTS: usize = 1 << 15;
const MAX_OUTPUTS: usize = 32;

/// What turns the accumulators into a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Head {
    /// The square of each neuron goes straight to the output.
    Direct,
    /// The squares also feed [hidden layers](super::hidden), the first of which all outputs share.
    Mixed,
    /// The products of pairs of neurons feed hidden layers, and each output has its own. It is half the work.
    Paired,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub inputs: usize,
    /// Further inputs, with eight-bit weights and no buckets.
    pub threats: usize,
    /// The neurons that they feed, from the first on; zero if there are none.
    pub threat_width: usize,
    /// Further inputs, which feed only the first block of the mover's accumulator.
    pub relations: usize,
    /// Neurons in one side's accumulator.
    pub width: usize,
    pub head: Head,
    /// Alternative output layers.
    pub outputs: usize,
}

impl Shape {
    /// With no threats, relations or hidden layers.
    pub const fn plain(inputs: usize, width: usize, outputs: usize) -> Self {
        Self { inputs, threats: 0, threat_width: 0, relations: 0, width, head: Head::Direct, outputs }
    }

    pub fn check(self) -> Result<Self, NetworkError> {
        let supported = self.inputs > 0
            && [self.inputs, self.threats, self.relations].iter().all(|&inputs| inputs <= MAX_INPUTS)
            && (1..=MAX_WIDTH).contains(&self.width)
            && self.threat_width <= self.width
            && (self.threats == 0) == (self.threat_width == 0)
            && [self.width, self.threat_width].iter().all(|width| width.is_multiple_of(BLOCK))
            && (1..=MAX_OUTPUTS).contains(&self.outputs);
        if supported { Ok(self) } else { Err(NetworkError::Shape(self)) }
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

    /// Rows of `width` weights into the first hidden layer, in sets of one for each of its neurons. Squares have a set
    /// for the mover's accumulator and one for the opponent's. Products have a set for each output.
    pub fn hidden_rows(self) -> usize {
        match self.head {
            Head::Direct => 0,
            Head::Mixed => 2 * FIRST,
            Head::Paired => self.outputs * FIRST,
        }
    }

    pub fn tails(self) -> usize {
        if self.head == Head::Direct { 0 } else { self.outputs }
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { inputs, threats, threat_width, relations, width, head, outputs } = self;
        write!(f, "{inputs} inputs, {relations} relations, width {width}, ")?;
        if *threats > 0 {
            write!(f, "{threats} threats into {threat_width} of those, ")?;
        }
        if *head == Head::Paired {
            write!(f, "products of pairs, ")?;
        }
        if *head != Head::Direct {
            write!(f, "hidden layers of {FIRST} and {SECOND}, ")?;
        }
        write!(f, "{outputs} outputs")
    }
}
