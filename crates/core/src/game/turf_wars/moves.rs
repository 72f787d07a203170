//! A turn.

use shakmaty::{Bitboard, Square};

use crate::game::PackedMove;
use crate::game::notation::MOST_MEN;

/// The most squares that one piece reaches.
const REACH: usize = 27;
/// Every man's moves, and a kick to follow each of the holder's, or to stand alone.
pub const MOST_MOVES: usize = MOST_MEN * REACH + (REACH + 1) * REACH;

/// A move, a kick, or both. Without a move, origin and destination are the same square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move(u32);

const KICKS: u32 = 1 << 18;

impl Move {
    /// The turn of a side that has no men.
    pub const NOTHING: Self = Self::new(Square::H8, Square::H8);

    #[inline]
    pub(super) const fn new(from: Square, to: Square) -> Self {
        Self(from as u32 | (to as u32) << 6)
    }

    #[inline]
    pub(super) fn kicking(self, target: Square) -> Self {
        Self(self.0 | KICKS | (target as u32) << 12)
    }

    #[inline]
    pub fn from(self) -> Square {
        Square::new(self.0 & 63)
    }

    #[inline]
    pub fn to(self) -> Square {
        Square::new(self.0 >> 6 & 63)
    }

    /// Where the ball is kicked to, or placed.
    #[inline]
    pub fn kick(self) -> Option<Square> {
        (self.0 & KICKS != 0).then(|| Square::new(self.0 >> 12 & 63))
    }

    #[inline]
    pub fn moves_a_man(self) -> bool {
        self.from() != self.to()
    }

    #[inline]
    pub fn kicks_into(self, squares: Bitboard) -> bool {
        self.kick().is_some_and(|target| squares.contains(target))
    }
}

impl PackedMove for Move {
    #[inline]
    fn pack(self) -> u32 {
        self.0
    }

    #[inline]
    fn unpack(bits: u32) -> Self {
        Self(bits)
    }
}
