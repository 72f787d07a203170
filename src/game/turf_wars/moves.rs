//! Turns: their form, and which of them are legal.

use shakmaty::{Bitboard, Piece, Square, attacks};

use super::{GOALS, TurfWars, goal_of};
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
    const fn new(from: Square, to: Square) -> Self {
        Self(from as u32 | (to as u32) << 6)
    }

    #[inline]
    fn kicking(self, target: Square) -> Self {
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

impl TurfWars {
    /// The legal turns that start from `origins` and end on `destinations`, while no goal has been scored.
    #[inline]
    pub(super) fn generate(&self, origins: Bitboard, destinations: Bitboard, mut found: impl FnMut(Move)) {
        let (own, occupied) = (self.board.by_color(self.turn), self.board.occupied());
        let Some(ball) = self.ball else {
            return (Bitboard::CENTER & origins & destinations)
                .for_each(|spot| found(Move::new(spot, spot).kicking(spot)));
        };
        if own.is_empty() && destinations.contains(Move::NOTHING.to()) {
            return found(Move::NOTHING);
        }
        for from in own & origins {
            let Some(piece) = self.board.piece_at(from) else { continue };
            let targets = attacks::attacks(from, piece, occupied) & !own & destinations;
            targets.for_each(|to| found(Move::new(from, to)));
            let with_ball = if from == ball { targets | destinations & ball } else { targets & ball };
            for to in with_ball {
                self.kicks(piece, from, to).for_each(|target| found(Move::new(from, to).kicking(target)));
            }
        }
    }

    /// Where a man that has gone from one square to another can kick to.
    #[inline]
    fn kicks(&self, piece: Piece, from: Square, to: Square) -> Bitboard {
        let others = self.board.occupied().without(from);
        attacks::attacks(to, piece, others) & (!others | self.board.by_color(piece.color) & !GOALS)
    }

    #[inline]
    pub(super) fn captures(&self, mv: Move) -> bool {
        mv.moves_a_man() && self.board.by_color(!self.turn).contains(mv.to())
    }

    #[inline]
    pub(super) fn scores(&self, mv: Move) -> bool {
        mv.kicks_into(goal_of(!self.turn))
    }
}
