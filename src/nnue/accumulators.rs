//! One thread's accumulators, in numbered slots.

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

    /// Fills slot `to` from the lower slot `from`, with a few inputs switched on and off.
    #[inline]
    pub fn derive<const ON: usize, const OFF: usize>(
        &mut self,
        network: &Network,
        from: usize,
        to: usize,
        on: [usize; ON],
        off: [usize; OFF],
    ) {
        let (source, target) = self.pair(from, to);
        network.kernel().run(
            #[inline(always)]
            move || {
                let (on, off) = (on.map(|input| network.row(input)), off.map(|input| network.row(input)));
                for (i, (target, source)) in target.iter_mut().zip(&*source).enumerate() {
                    *target = changed(*source, on.iter().map(|row| &row[i]), off.iter().map(|row| &row[i]));
                }
            },
        );
    }

    /// Switches any number of inputs on and off in `slot`, and copies the result to the higher slot `copy`.
    pub fn revise(&mut self, network: &Network, slot: usize, copy: usize, on: &[usize], off: &[usize]) {
        let (slot, copy) = self.pair(slot, copy);
        network.kernel().run(
            #[inline(always)]
            move || {
                for (i, (block, copy)) in slot.iter_mut().zip(copy).enumerate() {
                    let weights = |&input: &usize| &network.row(input)[i];
                    let sum = changed(*block, on.iter().map(weights), off.iter().map(weights));
                    (*block, *copy) = (sum, sum);
                }
            },
        );
    }

    /// Centipawns for the mover, whose slot comes first, and whose first block gains `related`.
    #[inline(always)]
    pub fn output(&self, network: &Network, slots: [usize; 2], related: Block, output: usize) -> i32 {
        network.output(slots.map(|slot| &self.blocks[slot * self.length..][..self.length]), related, output)
    }

    #[inline]
    fn pair(&mut self, lower: usize, higher: usize) -> (&mut [Block], &mut [Block]) {
        let (below, above) = self.blocks.split_at_mut(higher * self.length);
        (&mut below[lower * self.length..][..self.length], &mut above[..self.length])
    }
}

/// A sum may wrap on the way, but the bound on the weights brings it back into range.
#[inline(always)]
pub(super) fn changed<'a>(
    mut sum: Block,
    on: impl Iterator<Item = &'a Block>,
    off: impl Iterator<Item = &'a Block>,
) -> Block {
    for weights in on {
        for i in 0..BLOCK {
            sum.0[i] = sum.0[i].wrapping_add(weights.0[i]);
        }
    }
    for weights in off {
        for i in 0..BLOCK {
            sum.0[i] = sum.0[i].wrapping_sub(weights.0[i]);
        }
    }
    sum
}
