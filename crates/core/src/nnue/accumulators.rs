//! One thread's accumulators, in numbered slots. Sums on the way wrap at 16 bits, so the order of changes has no effect.

use super::network::LinkBlock;
use super::{BLOCK, Block, HALF, Network};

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

    /// Fills slot `to` from slot `from`, which may be the same. It needs the instructions of
    /// [`Kernel::run`](super::Kernel::run).
    #[inline(always)]
    pub fn derive<L: Rows>(&mut self, network: &Network, from: usize, to: usize, change: &Change<'_, L>) {
        // As many blocks at a time as the registers hold.
        match (network.kernel().tile(), self.length.trailing_zeros()) {
            (8.., 3..) => self.derive_in_tiles::<8, L>(network, from, to, change),
            (4.., 2..) => self.derive_in_tiles::<4, L>(network, from, to, change),
            (2.., 1..) => self.derive_in_tiles::<2, L>(network, from, to, change),
            _ => self.derive_in_tiles::<1, L>(network, from, to, change),
        }
    }

    #[inline(always)]
    fn derive_in_tiles<const N: usize, L: Rows>(
        &mut self,
        network: &Network,
        from: usize,
        to: usize,
        change: &Change<'_, L>,
    ) {
        let (slots, tiles) = (self.blocks.as_chunks_mut::<N>().0, self.length / N);
        let (rows, links) = (network.blocks().as_chunks::<N>().0, network.links().as_chunks::<N>().0);
        let has_links = change.links_on.len() + change.links_off.len() > 0;
        for tile in 0..tiles {
            let start = &slots[from * tiles + tile];
            let mut sums = if has_links { with_links(start, links, tiles, tile, change) } else { *start };
            for &input in change.on {
                add(&mut sums, &rows[usize::from(input) * tiles + tile], Block::wrapping_add);
            }
            for &input in change.off {
                add(&mut sums, &rows[usize::from(input) * tiles + tile], Block::wrapping_sub);
            }
            slots[to * tiles + tile] = sums;
        }
    }

    /// Fills slot `to` with slot `from`, less slot `old`, plus slot `new`.
    #[inline(always)]
    pub fn exchange(&mut self, from: usize, to: usize, old: usize, new: usize) {
        for block in 0..self.length {
            let [from, to, old, new] = [from, to, old, new].map(|slot| slot * self.length + block);
            self.blocks[to] =
                self.blocks[from].wrapping_sub(&self.blocks[old]).wrapping_add(&self.blocks[new]);
        }
    }

    /// Centipawns for the mover, whose slot comes first, and whose first block gains `related`.
    #[inline(always)]
    pub fn output(&self, network: &Network, slots: [usize; 2], related: Block, output: usize) -> i32 {
        network.output(slots.map(|slot| &self.blocks[slot * self.length..][..self.length]), related, output)
    }
}

/// The numbers of some links.
pub trait Rows: ExactSizeIterator<Item = u16> + Clone {}
impl<L: ExactSizeIterator<Item = u16> + Clone> Rows for L {}

/// The inputs and the links that are switched on, and those that are switched off.
pub struct Change<'a, L> {
    pub on: &'a [u16],
    pub off: &'a [u16],
    pub links_on: L,
    pub links_off: L,
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [Block; N], row: &[Block; N], operation: impl Fn(Block, &Block) -> Block) {
    unrolled::<N>(
        #[inline(always)]
        |block| sums[block] = operation(sums[block], &row[block]),
    );
}

/// A tile, with the links that come and without those that go.
#[inline(always)]
fn with_links<const N: usize>(
    start: &[Block; N],
    links: &[[LinkBlock; N]],
    tiles: usize,
    tile: usize,
    change: &Change<'_, impl Rows>,
) -> [Block; N] {
    let offset = LinkBlock::OFFSET.wrapping_mul(change.links_on.len() as i16 - change.links_off.len() as i16);
    // Whole numbers are summed in the first half of each block, and their high bytes in the second.
    let mut sums = [Block::ZERO; N];
    for link in change.links_on.clone() {
        add_link(&mut sums, &links[usize::from(link) * tiles + tile], i16::wrapping_add);
    }
    for link in change.links_off.clone() {
        add_link(&mut sums, &links[usize::from(link) * tiles + tile], i16::wrapping_sub);
    }
    unrolled::<N>(
        #[inline(always)]
        |block| {
            let Block(mixed) = &mut sums[block];
            for i in 0..HALF {
                mixed[i] = mixed[i].wrapping_sub(mixed[HALF + i] << 8).wrapping_sub(offset);
            }
            sums[block] = sums[block].wrapping_add(&start[block]);
        },
    );
    sums
}

/// Works on each of up to eight blocks. The compiler leaves a loop rolled, and then keeps the sums in memory.
#[inline(always)]
fn unrolled<const N: usize>(mut work: impl FnMut(usize)) {
    macro_rules! each {
        ($($block:literal)*) => { $(if $block < N { work($block) })* };
    }
    each!(0 1 2 3 4 5 6 7);
}

#[inline(always)]
fn add_link<const N: usize>(
    sums: &mut [Block; N],
    row: &[LinkBlock; N],
    operation: impl Fn(i16, i16) -> i16,
) {
    for block in 0..N {
        let (Block(sums), LinkBlock(pairs)) = (&mut sums[block], &row[block]);
        for i in 0..HALF {
            sums[i] = operation(sums[i], pairs[i]);
            sums[HALF + i] = operation(sums[HALF + i], pairs[i] >> 8);
        }
    }
}
