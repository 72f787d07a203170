//! Which layers a network has, and their sizes.

use super::{BLOCK, FIRST, NetworkError, SECOND};

/// Eight 32-bit sums hold one accumulator of this width, whatever its output weights.
pub const MAX_WIDTH: usize = 2048;
const MAX_INPUTS: usize = 1 << 15;
const MAX_OUTPUTS: usize = 32;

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
    /// Whether [hidden layers](super::hidden) add to the output.
    pub hidden: bool,
    /// Alternative output layers.
    pub outputs: usize,
}

impl Shape {
    /// With no threats, relations or hidden layers.
    pub const fn plain(inputs: usize, width: usize, outputs: usize) -> Self {
        Self { inputs, threats: 0, threat_width: 0, relations: 0, width, hidden: false, outputs }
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

    /// Rows of `width` weights into the first hidden layer: for each of its neurons from the mover's
    /// accumulator, and then the same from the opponent's.
    pub fn hidden_rows(self) -> usize {
        usize::from(self.hidden) * 2 * FIRST
    }

    pub fn tails(self) -> usize {
        usize::from(self.hidden) * self.outputs
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { inputs, threats, threat_width, relations, width, hidden, outputs } = self;
        write!(f, "{inputs} inputs, {relations} relations, width {width}, ")?;
        if *threats > 0 {
            write!(f, "{threats} threats into {threat_width} of those, ")?;
        }
        if *hidden {
            write!(f, "hidden layers of {FIRST} and {SECOND}, ")?;
        }
        write!(f, "{outputs} outputs")
    }
}
