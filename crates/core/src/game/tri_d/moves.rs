//! A move.

use shakmaty::Role;

use super::{Berth, Spot};
use crate::game::PackedMove;

/// Sixteen men with 48 squares each to go to, and four boards with sixteen berths and four promotions each.
pub const MOST_MOVES: usize = 16 * 48 + 4 * 16 * 4;

/// Origin, destination and promotion. Castling is the king moving onto its rook, and an attack board moves
/// from its first corner to that of its new berth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move(pub(super) u32);

pub(super) const BY_BOARD: u32 = 1 << 19;
impl Move {
    #[inline]
    pub(super) fn new(from: Spot, to: Spot) -> Self {
        Self(u32::from(from.0) | u32::from(to.0) << 8)
    }

    #[inline]
    pub(super) fn from(self) -> Spot {
        Spot(self.0 as u8)
    }

    #[inline]
    pub(super) fn to(self) -> Spot {
        Spot((self.0 >> 8) as u8)
    }

    #[inline]
    pub(super) fn promotion(self) -> Option<Role> {
        Role::try_from(self.0 >> 16 & 7).ok()
    }

    /// Where an attack board moves from and to, if one does.
    #[inline]
    pub(super) fn berths(self) -> Option<(Berth, Berth)> {
        self.from().berth().zip(self.to().berth()).filter(|_| self.0 & BY_BOARD != 0)
    }
}

impl PackedMove for Move {
    #[inline]
    fn pack(self) -> u32 {
        self.0
    }

    /// Spots are brought into range, so that any move can be asked about.
    #[inline]
    fn unpack(bits: u32) -> Self {
        let spot = |bits: u32| Spot((bits as u8).min(Spot::COUNT as u8 - 1));
        Self(bits & !0xffff | Self::new(spot(bits), spot(bits >> 8)).0)
    }
}
