//! One thread's accumulators, in numbered slots. Their sums wrap at 16 bits, so the order of changes has no effect.

use std::ops::Range;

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
        let with_threats = network.shape().threat_width / BLOCK;
        let plain = Change { threats: [&[]; 2], ..*change };
        for (change, blocks) in [(change, 0..with_threats), (&plain, with_threats..self.length)] {
            // As many blocks at a time as the registers hold.
            let left = if network.kernel().is_wide() {
                change.apply::<4>(network, source, target, blocks)
            } else {
                change.apply::<2>(network, source, target, blocks)
            };
            change.apply::<1>(network, source, target, left);
        }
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

/// The inputs and the threats that are switched on, and those that are switched off.
pub struct Change<'a> {
    pub inputs: [&'a [u16]; 2],
    pub threats: [&'a [u16]; 2],
    /// XORed with the number of each threat, so that both views can share one list.
    pub flip: u16,
}

impl Change<'_> {
    /// Works on those blocks, `N` at a time, and returns the ones that are left over.
    #[inline(always)]
    fn apply<const N: usize>(
        &self,
        network: &Network,
        source: &[Block],
        target: &mut [Block],
        Range { start: mut first, end }: Range<usize>,
    ) -> Range<usize> {
        let (rows, threats, length) = (network.blocks(), network.threats(), source.len());
        let threat_length = network.shape().threat_width / BLOCK;
        while let Some(&(mut sums)) = source[first..end].first_chunk::<N>() {
            let row = |input: u16| &rows[usize::from(input) * length + first..][..N];
            let threat =
                |threat: u16| &threats[usize::from(threat ^ self.flip) * threat_length + first..][..N];
            for &input in self.inputs[0] {
                combine(&mut sums, row(input), |sum, row, i| sum.wrapping_add(row.0[i]));
            }
            for &input in self.inputs[1] {
                combine(&mut sums, row(input), |sum, row, i| sum.wrapping_sub(row.0[i]));
            }
            for &number in self.threats[0] {
                combine(&mut sums, threat(number), |sum, row, i| sum.wrapping_add(row.0[i].into()));
            }
            for &number in self.threats[1] {
                combine(&mut sums, threat(number), |sum, row, i| sum.wrapping_sub(row.0[i].into()));
            }
            target[first..][..N].copy_from_slice(&sums);
            first += N;
        }
        first..end
    }
}

#[inline(always)]
fn combine<T, const N: usize>(sums: &mut [Block; N], row: &[T], operation: impl Fn(i16, &T, usize) -> i16) {
    for block in 0..N {
        sums[block] = sums[block].map(|sum, i| operation(sum, &row[block], i));
    }
}
