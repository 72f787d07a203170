//! Where the men stand, as bitboards and as a mailbox.

use shakmaty::{Bitboard, Color, Piece, Role, Square};

use super::attacks;

/// A piece on a square: the piece's [`code`], and six bits for the square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Man(u16);

/// Twice the role, plus 1 for Black. An empty square has 0.
#[inline(always)]
fn code(piece: Piece) -> u8 {
    2 * piece.role as u8 + u8::from(piece.color.is_black())
}

/// A symmetry of the board: it may swap the sides, and the wings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flip(u8);

impl Flip {
    pub const COUNT: usize = 4;
    pub const ALL: [Self; Self::COUNT] =
        [Self::new(false, false), Self::new(false, true), Self::new(true, false), Self::new(true, true)];

    #[inline(always)]
    pub const fn new(sides: bool, wings: bool) -> Self {
        Self(sides as u8 * (64 | 56) + wings as u8 * 7)
    }

    /// Its place in [`Flip::ALL`].
    #[inline(always)]
    pub fn number(self) -> usize {
        usize::from(self.0 >> 2) % Self::COUNT
    }
}

impl Man {
    /// The indices of kings start here.
    pub const FIRST_KING: usize = 5 * 128;

    #[inline(always)]
    pub fn new(piece: Piece, square: Square) -> Self {
        Self(u16::from(code(piece)) << 6 | square as u16)
    }

    /// From 0, by role, colour and square.
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) - 128
    }

    #[inline(always)]
    pub fn square(self) -> Square {
        Square::new(u32::from(self.0 % 64))
    }

    /// From 0 for White's pawn to 11 for Black's king.
    #[inline(always)]
    pub fn kind(self) -> usize {
        (self.index() >> 6 & 1) * 6 + (self.index() >> 7)
    }

    #[inline(always)]
    pub fn flipped(self, flip: Flip) -> Self {
        Self(self.0 ^ u16::from(flip.0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    by_role: [Bitboard; 6],
    by_color: [Bitboard; 2],
    codes: [u8; 64],
}

impl Placement {
    pub const EMPTY: Self =
        Self { by_role: [Bitboard::EMPTY; 6], by_color: [Bitboard::EMPTY; 2], codes: [0; 64] };

    #[inline]
    pub fn toggle(&mut self, piece: Piece, square: Square) {
        self.by_role[piece.role as usize - 1].toggle(square);
        self.by_color[piece.color as usize].toggle(square);
        self.codes[square as usize] ^= code(piece);
    }

    /// The square must be occupied.
    #[inline(always)]
    pub fn man(&self, square: Square) -> Man {
        Man(u16::from(self.codes[square as usize]) << 6 | square as u16)
    }

    #[inline(always)]
    pub fn role_at(&self, square: Square) -> Option<Role> {
        use Role::*;
        static ROLES: [Option<Role>; 8] =
            [None, Some(Pawn), Some(Knight), Some(Bishop), Some(Rook), Some(Queen), Some(King), None];
        ROLES[usize::from(self.codes[square as usize] / 2 % 8)]
    }

    #[inline]
    pub fn role(&self, role: Role) -> Bitboard {
        self.by_role[role as usize - 1]
    }

    #[inline]
    pub fn side(&self, color: Color) -> Bitboard {
        self.by_color[color as usize]
    }

    #[inline]
    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.side(color) & self.role(role)
    }

    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    #[inline]
    pub fn king(&self, color: Color) -> Square {
        Square::new(self.pieces(color, Role::King).0.trailing_zeros() & 63)
    }

    /// The role of the man on an occupied square, from 0 for a pawn to 5 for a king.
    #[inline(always)]
    pub fn role_number(&self, square: Square) -> usize {
        usize::from(self.codes[square as usize] / 2) - 1
    }

    /// The squares on which the two differ.
    #[inline(always)]
    pub fn changes(&self, other: &Self) -> Bitboard {
        let roles = self.by_role.iter().zip(other.by_role);
        roles.fold(self.by_color[0] ^ other.by_color[0], |changes, (&here, there)| changes | (here ^ there))
    }

    #[inline]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.role(Role::Bishop) | self.role(Role::Queen)
    }

    #[inline]
    pub fn straight_sliders(&self) -> Bitboard {
        self.role(Role::Rook) | self.role(Role::Queen)
    }

    /// The sliders of both sides that would attack `square` on an empty board.
    #[inline]
    pub fn sliders_aimed_at(&self, square: Square) -> Bitboard {
        attacks::bishop_attacks(square, Bitboard::EMPTY) & self.diagonal_sliders()
            | attacks::rook_attacks(square, Bitboard::EMPTY) & self.straight_sliders()
    }

    /// The men of both sides that attack `square` if only `occupied` blocks them.
    #[inline]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn_attacks(Color::White, square) & self.pieces(Color::Black, Role::Pawn)
            | attacks::pawn_attacks(Color::Black, square) & self.pieces(Color::White, Role::Pawn)
            | attacks::knight_attacks(square) & self.role(Role::Knight)
            | attacks::king_attacks(square) & self.role(Role::King)
            | attacks::bishop_attacks(square, occupied) & self.diagonal_sliders()
            | attacks::rook_attacks(square, occupied) & self.straight_sliders()
    }
}

/// `squares`, moved one rank toward the far side of `color`.
#[inline]
pub fn advance(squares: Bitboard, color: Color) -> Bitboard {
    Bitboard(if color.is_white() { squares.0 << 8 } else { squares.0 >> 8 })
}

/// The squares that pawns of `color` on `squares` attack.
#[inline]
pub fn pawn_attacks(squares: Bitboard, color: Color) -> Bitboard {
    const NOT_FILE_A: u64 = !0x0101_0101_0101_0101;
    let ahead = advance(squares, color).0;
    Bitboard((ahead & NOT_FILE_A) >> 1 | (ahead << 1) & NOT_FILE_A)
}
