//! How a game's positions are stored for training, and how they become a network's inputs.

use std::sync::Arc;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use shakmaty::{Bitboard, Piece, Role, Square};

use super::{Color, Evaluator, Game, Terms};
use crate::nnue::{BuiltIn, MOST_ACTIVE_INPUTS, MOST_ACTIVE_RELATIONS, Network, Shape};

/// By the low three bits of a man's code, of which 1 to 6 are written.
static ROLES: [Role; 8] =
    [Role::Rook, Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King, Role::Pawn];
const WHITE: u8 = 8;

/// A game that networks can be trained for and loaded into. The search needs none of this.
pub trait Trainable: Game {
    const FEATURES: Features;

    /// The network that ships with the game.
    fn built_in() -> &'static BuiltIn;
    /// The position at the end of the line. Its move number may be wrong.
    fn position(&self) -> Self::Rules;
    /// A position as training data holds it.
    fn packed_board(position: &Self::Rules) -> PackedBoard;
}

/// A position of any game with 64 squares at a time and at most 32 men. `docs/formats.md` gives the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct PackedBoard {
    occupied: [u8; 8],
    /// Four bits a man, in the order of their squares.
    men: [u8; 16],
    /// The game's own business.
    pub state: [u8; 4],
    white_to_move: u8,
}

impl PackedBoard {
    /// `men` must come in the order of their squares.
    pub fn new(men: impl IntoIterator<Item = (Square, Piece)>, state: [u8; 4], turn: Color) -> Self {
        let (mut occupied, mut codes) = (Bitboard::EMPTY, 0_u128);
        for ((square, piece), place) in men.into_iter().zip(0..32) {
            occupied.add(square);
            codes |= u128::from(piece.role as u8 | piece.color.fold_wb(WHITE, 0)) << (4 * place);
        }
        Self {
            occupied: occupied.0.to_le_bytes(),
            men: codes.to_le_bytes(),
            state,
            white_to_move: turn.is_white().into(),
        }
    }

    #[inline]
    pub fn turn(&self) -> Color {
        Color::from_white(self.white_to_move != 0)
    }

    /// At most 32, whatever the bytes.
    #[inline]
    pub fn men(&self) -> impl Iterator<Item = (Square, Piece)> + use<> {
        let codes = u128::from_le_bytes(self.men);
        Bitboard(u64::from_le_bytes(self.occupied)).into_iter().zip(0..32).map(move |(square, place)| {
            let code = (codes >> (4 * place)) as u8;
            (square, ROLES[usize::from(code & 7)].of(Color::from_white(code & WHITE != 0)))
        })
    }
}

/// The inputs that one side's view switches on.
pub type Inputs = ArrayVec<u16, MOST_ACTIVE_INPUTS>;

/// The relations that hold in a position.
pub type Relations = ArrayVec<u16, MOST_ACTIVE_RELATIONS>;

/// A position as a network takes it.
#[derive(Debug, PartialEq, Eq)]
pub struct Reading {
    /// The mover's view, then the opponent's.
    pub views: [Inputs; 2],
    /// Centipawns for the mover.
    pub material: i32,
    pub head_count: usize,
}

/// What a trainer must know of a game's networks.
#[derive(Clone, Copy)]
pub struct Features {
    /// The game's [name](super::Rules::NAME).
    pub game: &'static str,
    /// The inputs of one bucket. A view uses one bucket at a time.
    pub bucket_inputs: usize,
    /// The numbers of buckets that there is a layout for.
    pub buckets: &'static [usize],
    /// The shape must [fit](Features::fits).
    pub read: fn(&PackedBoard, Shape) -> Reading,
    /// Given a bucket of the first shape, the one that covers it in the second, which has no more of them.
    pub coarser_bucket: fn(usize, Shape, Shape) -> usize,
    /// How many links the game knows. A network has all of them, or none.
    pub links: usize,
    /// How many relations the game knows. A network has all of them, or none.
    pub relations: usize,
    /// Those that hold in a position.
    pub survey: fn(&PackedBoard) -> Relations,
    /// Says what the inputs of that shape mean. A change in their meaning takes a new name.
    pub name: fn(Shape) -> String,
    /// The lead that training takes for odds of e to 1. The smaller, the less it cares about lopsided positions.
    pub centipawns_per_logit: f32,
}

impl Features {
    /// With one bucket and no links or relations.
    pub const fn plain(game: &'static str, inputs: usize, read: fn(&PackedBoard, Shape) -> Reading) -> Self {
        Self {
            game,
            bucket_inputs: inputs,
            buckets: &[1],
            read,
            coarser_bucket: |_, _, _| 0,
            links: 0,
            relations: 0,
            survey: |_| Relations::new(),
            name: |_| "men".into(),
            centipawns_per_logit: 200.0,
        }
    }

    /// Whether the game can feed a network of that shape.
    pub fn fits(&self, shape: Shape) -> bool {
        self.buckets.iter().any(|buckets| buckets * self.bucket_inputs == shape.inputs)
            && [0, self.links].contains(&shape.links)
            && [0, self.relations].contains(&shape.relations)
    }

    /// What a network's file names its feature set by.
    pub fn hash(&self, shape: Shape) -> u32 {
        crc32fast::hash(format!("{}: {}", self.game, (self.name)(shape)).as_bytes())
    }
}

/// Which of the output layers judges a position with this many men.
#[inline]
pub fn output_bucket(head_count: usize, shape: Shape) -> usize {
    (head_count.clamp(2, 33) - 2) * shape.outputs / 32
}

/// Evaluates each position from nothing. For a narrow network that costs little beside the rest of a node.
pub struct FreshEvaluation(Option<Arc<Network>>);

impl FreshEvaluation {
    pub fn new(evaluator: Evaluator) -> Self {
        Self(if let Evaluator::Network(network) = evaluator { Some(network) } else { None })
    }

    pub fn has_network(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub fn terms(&self, material: i32, read: impl FnOnce() -> Reading) -> Terms {
        let network = self.0.as_ref().map_or(0, |network| {
            let Reading { views: [ours, theirs], head_count, .. } = read();
            network.evaluate([&ours, &theirs], output_bucket(head_count, network.shape()))
        });
        Terms { material, network, finishing: 0 }
    }
}
