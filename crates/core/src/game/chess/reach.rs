//! The squares that one side attacks.

use shakmaty::{Bitboard, Color, Role, Square};

use super::attacks;
use super::placement::{Placement, pawn_attacks};

/// Sliders see through the other king, so that it cannot step back along their line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    pub pawns: Bitboard,
    pub knights: Bitboard,
    pub bishops: Bitboard,
    pub rooks: Bitboard,
    pub queens: Bitboard,
    /// The king's squares too.
    pub all: Bitboard,
    /// By two men or more. The pawns count as one.
    pub twice: Bitboard,
}

impl Reach {
    #[inline(always)]
    pub fn of(men: &Placement, side: Color) -> Self {
        let occupied = men.occupied() & !men.pieces(!side, Role::King);
        let (pawns, king) =
            (pawn_attacks(men.pieces(side, Role::Pawn), side), attacks::king_attacks(men.king(side)));
        let mut reach = Self { pawns, all: pawns | king, twice: pawns & king, ..Self::default() };
        let each = |role: Role| men.pieces(side, role);
        reach.knights = reach.add(each(Role::Knight), attacks::knight_attacks);
        reach.bishops = reach.add(each(Role::Bishop), |from| attacks::bishop_attacks(from, occupied));
        reach.rooks = reach.add(each(Role::Rook), |from| attacks::rook_attacks(from, occupied));
        reach.queens = reach.add(each(Role::Queen), |from| attacks::queen_attacks(from, occupied));
        reach
    }

    /// Counts in what `men` attack, and returns it.
    #[inline(always)]
    fn add(&mut self, men: Bitboard, attacked_from: impl Fn(Square) -> Bitboard) -> Bitboard {
        let mut together = Bitboard::EMPTY;
        for from in men {
            let attacked = attacked_from(from);
            self.twice |= self.all & attacked;
            self.all |= attacked;
            together |= attacked;
        }
        together
    }

    /// By a man cheaper than a rook.
    #[inline(always)]
    pub fn below_rook(&self) -> Bitboard {
        self.pawns | self.knights | self.bishops
    }

    /// By a man cheaper than a queen.
    #[inline(always)]
    pub fn below_queen(&self) -> Bitboard {
        self.below_rook() | self.rooks
    }
}
