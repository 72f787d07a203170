//! A chess move in sixteen bits.

use shakmaty::{Board, Role, Square};

use crate::game::PackedMove;

/// Origin, destination and four bits of kind. Castling is the king moving onto its rook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move(u16);

const SPECIAL: u16 = 1 << 12;
const CAPTURE: u16 = 1 << 14;
/// With this set, the two lowest bits of the kind name the new piece.
const PROMOTION: u16 = 1 << 15;
const KIND: u16 = 0xf << 12;
static NEW_PIECES: [Role; 4] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

impl Move {
    #[inline]
    pub(super) fn new(from: Square, to: Square, captures: bool) -> Self {
        Self(from as u16 | (to as u16) << 6 | if captures { CAPTURE } else { 0 })
    }

    #[inline]
    pub(super) fn castling(king: Square, rook: Square) -> Self {
        Self(Self::new(king, rook, false).0 | SPECIAL)
    }

    #[inline]
    pub(super) fn en_passant(from: Square, to: Square) -> Self {
        Self(Self::new(from, to, true).0 | SPECIAL)
    }

    #[inline]
    pub(super) fn promoting(self, role: Role) -> Self {
        Self(self.0 | PROMOTION | (role as u16 - Role::Knight as u16) << 12)
    }

    #[inline]
    pub fn from(self) -> Square {
        Square::new(u32::from(self.0 & 63))
    }

    #[inline]
    pub fn to(self) -> Square {
        Square::new(u32::from(self.0 >> 6 & 63))
    }

    #[inline]
    pub fn promotion(self) -> Option<Role> {
        (self.0 & PROMOTION != 0).then(|| NEW_PIECES[usize::from(self.0 >> 12 & 3)])
    }

    #[inline]
    pub(super) fn is_castling(self) -> bool {
        self.0 & KIND == SPECIAL
    }

    #[inline]
    pub(super) fn is_en_passant(self) -> bool {
        self.0 & KIND == SPECIAL | CAPTURE
    }

    /// Castling, en passant or a promotion.
    #[inline]
    pub(super) fn is_special(self) -> bool {
        self.0 & (SPECIAL | PROMOTION) != 0
    }

    #[inline]
    pub fn is_capture(self) -> bool {
        self.0 & CAPTURE != 0
    }

    /// A capture, or a promotion to a queen.
    #[inline]
    pub fn is_noisy(self) -> bool {
        self.is_capture() || self.promotion() == Some(Role::Queen)
    }

    /// Where the captured piece stands, if there is one.
    #[inline]
    pub(super) fn victim_square(self) -> Square {
        if self.is_en_passant() {
            Square::from_coords(self.to().file(), self.from().rank())
        } else {
            self.to()
        }
    }

    pub fn from_shakmaty(mv: shakmaty::Move) -> Self {
        match mv {
            shakmaty::Move::Normal { from, to, capture, promotion, .. } => {
                let plain = Self::new(from, to, capture.is_some());
                promotion.map_or(plain, |role| plain.promoting(role))
            }
            shakmaty::Move::EnPassant { from, to } => Self::en_passant(from, to),
            shakmaty::Move::Castle { king, rook } => Self::castling(king, rook),
            shakmaty::Move::Put { .. } => unreachable!("no drop is legal in chess"),
        }
    }

    /// The move must be legal on `board`.
    pub fn to_shakmaty(self, board: &Board) -> shakmaty::Move {
        let (from, to) = (self.from(), self.to());
        if self.is_castling() {
            shakmaty::Move::Castle { king: from, rook: to }
        } else if self.is_en_passant() {
            shakmaty::Move::EnPassant { from, to }
        } else {
            let role = board.role_at(from).expect("a legal move starts on a piece");
            shakmaty::Move::Normal { role, from, to, capture: board.role_at(to), promotion: self.promotion() }
        }
    }
}

impl PackedMove for Move {
    #[inline]
    fn pack(self) -> u32 {
        self.0.into()
    }

    #[inline]
    fn unpack(bits: u32) -> Self {
        Self(bits as u16)
    }
}
