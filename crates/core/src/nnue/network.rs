//! A network's weights, and the bounds that keep its arithmetic from overflowing.

use std::array::from_fn;
use std::borrow::Cow;
use std::io;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::shape::MAX_WIDTH;
use super::{
    BLOCK, Block, FIRST, FULL_ACTIVATION, FirstLayer, HALF, Head, Kernel, LayerStack, Levels,
    MAX_STACK_WEIGHT, NetworkError, Quad, STACK_UNIT, Shape,
};
use crate::memory::{Pages, prefetch};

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
/// The weights into the first hidden layer have eight bits.
pub const MAX_FIRST_WEIGHT: i16 = 127;

/// The weights from a link to a block, two to a number, so that they are added with no widening. The high byte is
/// for a neuron of the block's second half. The low byte is for its match in the first, plus [`LinkBlock::OFFSET`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct LinkBlock(pub [i16; HALF]);

impl LinkBlock {
    pub const OFFSET: i16 = 128;

    fn pack(weights: &[i8; BLOCK]) -> Self {
        Self(from_fn(|i| (i16::from(weights[HALF + i]) << 8) | (i16::from(weights[i]) + Self::OFFSET)))
    }

    fn unpack(&self) -> [i8; BLOCK] {
        from_fn(|i| if i < HALF { (self.0[i] ^ Self::OFFSET) as i8 } else { (self.0[i - HALF] >> 8) as i8 })
    }
}

/// A network's numbers, before they are checked. Those that are missing are zero.
#[derive(Default, PartialEq, Eq)]
pub struct Weights<'a> {
    /// The [rows](Shape::rows), one after another, and then a block for each relation.
    pub rows: Cow<'a, [i16]>,
    /// In centipawns.
    pub output_biases: Cow<'a, [i16]>,
    /// A row for each link.
    pub links: Cow<'a, [i8]>,
    /// The [rows](Shape::hidden_rows) into the first hidden layer.
    pub hidden: Cow<'a, [i8]>,
    pub stacks: Cow<'a, [LayerStack<i16>]>,
}

/// A network that is ready to run.
pub struct Network {
    game: String,
    /// The hash of what its inputs mean, which the oldest files lack.
    feature_set: Option<u32>,
    /// That of its file, which tells it from other networks. Zero if it comes from no file.
    pub(super) checksum: u32,
    shape: Shape,
    blocks: Pages<Block>,
    links: Pages<LinkBlock>,
    output_biases: Vec<i16>,
    hidden: Vec<i8>,
    /// The same weights, as the kernels take them.
    first_layers: Vec<FirstLayer>,
    stacks: Vec<LayerStack<i16>>,
    kernel: Kernel,
}

impl Network {
    pub fn new(
        game: &str,
        feature_set: Option<u32>,
        shape: Shape,
        weights: &Weights<'_>,
    ) -> Result<Self, NetworkError> {
        let (length, width) = (shape.check()?.width / BLOCK, shape.width);
        let (mut blocks, mut links) = (Pages::zeroed(shape.blocks())?, Pages::zeroed(shape.links * length)?);
        let (mut output_biases, mut hidden) = (vec![0; shape.outputs], vec![0; shape.hidden_rows() * width]);
        let mut stacks = vec![LayerStack::zeroed(); shape.stacks()];
        fill(bytemuck::cast_slice_mut::<Block, _>(&mut blocks), &weights.rows);
        for (block, weights) in links.iter_mut().zip(weights.links.as_chunks().0) {
            *block = LinkBlock::pack(weights);
        }
        fill(&mut output_biases, &weights.output_biases);
        fill(&mut hidden, &weights.hidden);
        fill(&mut stacks, &weights.stacks);

        let (rows, relations) = bytemuck::cast_slice(&blocks).split_at(shape.rows() * width);
        let (input_layer, output_layer) = rows.split_at((shape.inputs + 1) * width);
        let within =
            |layer: &[i16], bound: i16| layer.iter().fold(true, |all, n| all & (-bound..=bound).contains(n));
        if !within(input_layer, MAX_INPUT_WEIGHT)
            || !within(output_layer, MAX_OUTPUT_WEIGHT)
            || !within(relations, MAX_RELATION_WEIGHT)
            || !within(&stacks.iter().flat_map(LayerStack::numbers).collect::<Vec<_>>(), MAX_STACK_WEIGHT)
        {
            return Err(NetworkError::Overflow);
        }
        let first_layers = hidden.chunks(FIRST * width).map(|set| {
            let quads = |block| Quad::arrange(|from, to| set[to * width + block * BLOCK + from]);
            FirstLayer::new((0..length).flat_map(quads).collect())
        });
        let (game, first_layers, kernel) = (game.into(), first_layers.collect(), Kernel::best());
        Ok(Self {
            game,
            feature_set,
            checksum: 0,
            shape,
            blocks,
            links,
            output_biases,
            hidden,
            first_layers,
            stacks,
            kernel,
        })
    }

    /// A copy, in memory that the calling thread is the first to write to.
    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(Self {
            game: self.game.clone(),
            blocks: Pages::copy_of(&self.blocks)?,
            links: Pages::copy_of(&self.links)?,
            output_biases: self.output_biases.clone(),
            hidden: self.hidden.clone(),
            first_layers: self.first_layers.clone(),
            stacks: self.stacks.clone(),
            ..*self
        })
    }

    pub fn weights(&self) -> Weights<'_> {
        Weights {
            rows: bytemuck::cast_slice(&self.blocks).into(),
            output_biases: self.output_biases[..].into(),
            links: self.links.iter().flat_map(LinkBlock::unpack).collect(),
            hidden: self.hidden[..].into(),
            stacks: self.stacks[..].into(),
        }
    }

    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    pub fn feature_set(&self) -> Option<u32> {
        self.feature_set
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

    #[inline]
    pub fn row(&self, row: usize) -> &[Block] {
        let length = self.shape.width / BLOCK;
        &self.blocks[row * length..][..length]
    }

    #[inline]
    pub(super) fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    #[inline]
    pub(super) fn links(&self) -> &[LinkBlock] {
        &self.links
    }

    #[inline(always)]
    pub fn prefetch_link(&self, link: u16) {
        let length = self.shape.width / BLOCK;
        self.links[usize::from(link) * length..][..length].iter().for_each(prefetch);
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
        let first = related.saturating_add(&ours[0]);
        let centipawns = match self.shape.head {
            Head::Direct => self.direct(&first, &ours[1..], theirs, output),
            Head::Paired => self.paired(&first, &ours[1..], theirs, output),
        };
        centipawns + i32::from(self.output_biases[output])
    }

    /// Centipawns straight from the mover's first block, the mover's other ones, and the opponent's.
    #[inline(always)]
    fn direct(&self, first: &Block, ours: &[Block], theirs: &[Block], output: usize) -> i32 {
        let [our_row, their_row] = self.shape.output_rows(output);
        let sum = self.kernel.activate(std::slice::from_ref(first), &self.row(our_row)[..1])
            + self.kernel.activate(ours, &self.row(our_row)[1..])
            + self.kernel.activate(theirs, self.row(their_row));
        (sum * i64::from(OUTPUT_CENTIPAWNS) / SUM_UNIT) as i32
    }

    /// The same through the hidden layers.
    #[inline(always)]
    fn paired(&self, first: &Block, ours: &[Block], theirs: &[Block], output: usize) -> i32 {
        let mut levels = ArrayVec::<Levels, { MAX_WIDTH / BLOCK }>::new();
        levels.push(Levels::products(first, &theirs[0]));
        for (ours, theirs) in ours.iter().zip(&theirs[1..]) {
            levels.push(Levels::products(ours, theirs));
        }
        let sums = self.kernel.first_layer(&levels, &self.first_layers[output]);
        self.stacks[output].output(&sums, self.kernel) / STACK_UNIT * OUTPUT_CENTIPAWNS / STACK_UNIT
    }

    /// The same from the inputs that each view switches on, with no accumulator kept, and no links or relations.
    pub fn evaluate(&self, views: [&[u16]; 2], output: usize) -> i32 {
        self.kernel.run(
            #[inline(always)]
            || {
                let mut sums = ArrayVec::<Block, { 2 * MAX_WIDTH / BLOCK }>::new();
                for inputs in views {
                    for (i, &bias) in self.bias().iter().enumerate() {
                        let mut sum = bias;
                        for &input in inputs {
                            sum = sum.wrapping_add(&self.row(input.into())[i]);
                        }
                        sums.push(sum);
                    }
                }
                self.output(sums.split_at(sums.len() / 2).into(), Block::ZERO, output)
            },
        )
    }
}

/// Copies as many as fit.
fn fill<T: Copy>(target: &mut [T], source: &[T]) {
    let count = target.len().min(source.len());
    target[..count].copy_from_slice(&source[..count]);
}
