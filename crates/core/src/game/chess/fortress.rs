//! Known draws: endings that no lead in material wins. The network has seen too few of them to tell.

use shakmaty::{Bitboard, Color, File, Rank, Role, Square};

use super::Board;

impl Board {
    /// Whether `side` can win only by a blunder. It may still lose.
    #[inline]
    pub fn cannot_win(&self, side: Color) -> bool {
        let men = &self.men;
        men.straight_sliders().is_empty()
            && (self.has_only_two_knights(side) || self.has_wrong_rook_pawns(side))
    }

    /// A bare king holds the corner against the wrong rook's pawns. Nothing can attack that square, so it can always
    /// go back there.
    #[inline]
    pub fn is_fortress(&self) -> bool {
        let is_bare = |side: Color| !self.men.side(side).more_than_one();
        Color::ALL.into_iter().any(|side| is_bare(!side) && self.has_wrong_rook_pawns(side))
    }

    /// Against a pawn they may win, since it spares its king the stalemate.
    fn has_only_two_knights(&self, side: Color) -> bool {
        self.head_count == 4 && self.men.pieces(side, Role::Knight).count() == 2
    }

    /// Pawns on one rook's file, with no bishop that could drive the king from their corner.
    fn has_wrong_rook_pawns(&self, side: Color) -> bool {
        let (men, pawns) = (&self.men, self.men.pieces(side, Role::Pawn));
        [(File::A, File::B), (File::H, File::G)].into_iter().any(|(file, beside)| {
            let corner = Square::from_coords(file, side.relative_rank(Rank::Eighth));
            let shade = if corner.is_dark() { Bitboard::DARK_SQUARES } else { Bitboard::LIGHT_SQUARES };
            let harmless = pawns & file | men.role(Role::Bishop) & !shade | men.role(Role::King);
            // Taking a piece, or a pawn that has to step forward, would bring one of them to the next file.
            let safe = men.role(Role::Pawn) & !Bitboard::from_file(beside) | men.role(Role::King);
            pawns.any()
                && men.side(side).is_subset(harmless)
                && men.side(!side).is_subset(safe)
                && men.king(!side).distance(corner) <= 1
        })
    }
}
