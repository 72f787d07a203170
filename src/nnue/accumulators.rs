//! One thread's accumulators, in numbered slots. Sums on the way wrap at 16 bits, so the order of changes has no effect.

use super::network::Block;
use super::{BLOCK, Network};

/// Slots that each start as the network's bias: the accumulator of an empty board.
pub struct Accumulators {
    blocks: Vec<Block>,
    /// Blocks in one slot.
    length: usize,
}

impl Accumulators {
    pub fn new(network: &Network, slots: usize) -> Self {
        Self { blocks: network.bias().repeat(slots), length: network.shape().width / BLOCK }
    }

    /// Makes sure that there are `slots` slots.
    #[inline]
    pub fn reserve(&mut self, network: &Network, slots: usize) {
        while self.blocks.len() < slots * self.length {
            self.blocks.extend_from_slice(network.bias());
        }
    }

    /// Fills slot `to` from the lower slot `from`. It needs the instructions of [`Kernel::run`](super::Kernel::run).
    #[inline(always)]
    pub fn derive(&mut self, network: &Network, from: usize, to: usize, change: &Change<'_>) {
        let (below, above) = self.blocks.split_at_mut(to * self.length);
        let (source, target) = (&below[from * self.length..][..self.length], &mut above[..self.length]);
        // As many blocks at a time as the registers hold.
        let done = if network.kernel().is_wide() {
            change.apply::<4>(network, source, target, 0)
        } else {
            change.apply::<2>(network, source, target, 0)
        };
        change.apply::<1>(network, source, target, done);
    }

    #[inline(always)]
    pub fn copy(&mut self, from: usize, to: usize) {
        self.blocks.copy_within(from * self.length..(from + 1) * self.length, to * self.length);
    }

    /// Centipawns for the mover, whose slot comes first, and whose first block gains `related`.
    #[inline(always)]
    pub fn output(&self, network: &Network, slots: [usize; 2], related: Block, output: usize) -> i32 {
        network.output(slots.map(|slot| &self.blocks[slot * self.length..][..self.length]), related, output)
    }
}

/// The inputs that are switched on, and those that are switched off.
pub struct Change<'a> {
    pub on: &'a [u16],
    pub off: &'a [u16],
}

impl Change<'_> {
    /// Works on `N` blocks at a time from `first` on, and returns the first one that is left over.
    #[inline(always)]
    fn apply<const N: usize>(
        &self,
        network: &Network,
        source: &[Block],
        target: &mut [Block],
        mut first: usize,
    ) -> usize {
        let (rows, length) = (network.blocks(), source.len());
        while let Some(&(mut sums)) = source[first..].first_chunk::<N>() {
            let row = |input: u16| &rows[usize::from(input) * length + first..][..N];
            for &input in self.on {
                combine(&mut sums, row(input), i16::wrapping_add);
            }
            for &input in self.off {
                combine(&mut sums, row(input), i16::wrapping_sub);
            }
            target[first..][..N].copy_from_slice(&sums);
            first += N;
        }
        first
    }
}

#[inline(always)]
fn combine<const N: usize>(sums: &mut [Block; N], row: &[Block], operation: impl Fn(i16, i16) -> i16) {
    for block in 0..N {
        sums[block] = sums[block].map(|sum, i| operation(sum, row[block].0[i]));
    }
}
