//! Static exchange evaluation: what a move wins once both sides have finished capturing on its square.

use std::hint::select_unpredictable;

use shakmaty::{Bitboard, Color, Role, Square};

use super::{Board, Move, attacks, value};

impl Board {
    /// Each side captures with its cheapest man that is not pinned, and stops when that suits it.
    pub fn see_ge(&self, mv: Move, threshold: i32) -> bool {
        let (men, square) = (&self.men, mv.to());
        let surplus = self.gain(mv) - threshold;
        if surplus < 0 || mv.is_castling() {
            return surplus >= 0;
        }
        // Positive when the side that captured last is ahead of its aim even if it now loses that man.
        let mut cushion = surplus + 1 - value(mv.promotion().unwrap_or(self.mover(mv)));
        // A square that is not attacked now can only become so along the line that the mover leaves.
        let unguarded = !self.threats.all.contains(square) && !self.threats.all.contains(mv.from());
        if cushion > 0 || unguarded && !mv.is_en_passant() {
            return true;
        }

        let mut occupied = men.occupied().without(mv.from()).without(mv.victim_square());
        let mut attackers = men.attackers(square, occupied);
        let mut side = !self.turn;
        loop {
            attackers &= occupied;
            let ours = attackers & men.side(side);
            let mut free = ours;
            let from = loop {
                let Some(from) = self.cheapest(free) else { return side != self.turn };
                if !self.is_pinned(side, from, square, occupied) {
                    break from;
                }
                free.discard(from);
            };
            let role = men.role_at(from).unwrap_or(Role::King);
            if role == Role::King {
                return (side == self.turn) == (attackers == ours);
            }
            cushion = 1 - cushion - value(role);
            if cushion > 0 {
                return side == self.turn;
            }
            occupied.discard(from);
            if matches!(role, Role::Pawn | Role::Bishop | Role::Queen) {
                attackers |= attacks::bishop_attacks(square, occupied) & men.diagonal_sliders();
            }
            if matches!(role, Role::Rook | Role::Queen) {
                attackers |= attacks::rook_attacks(square, occupied) & men.straight_sliders();
            }
            side = !side;
        }
    }

    /// The least valuable man on some squares. It takes no branch, since none could be foreseen.
    #[inline]
    fn cheapest(&self, squares: Bitboard) -> Option<Square> {
        let by_role = Role::ALL.into_iter().map(|role| squares & self.men.role(role));
        by_role
            .rfold(Bitboard::EMPTY, |dearer, these| select_unpredictable(these.any(), these, dearer))
            .first()
    }

    /// Whether a man of `side` would uncover its king by this move, with only the men on `occupied` left.
    #[inline]
    fn is_pinned(&self, side: Color, from: Square, to: Square, occupied: Bitboard) -> bool {
        let (men, king) = (&self.men, self.men.king(side));
        let line = attacks::ray(king, from);
        let pins = |slider: Square| attacks::between(king, slider) & occupied == Bitboard::from(from);
        let straight = from.file() == king.file() || from.rank() == king.rank();
        let sliders = select_unpredictable(straight, men.straight_sliders(), men.diagonal_sliders());
        (sliders & men.side(!side) & occupied & line).into_iter().any(pins) && !line.contains(to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;
    use crate::game::chess::testing::position;

    #[test]
    fn exchanges_have_their_exact_worth() {
        for (fen, text, worth) in [
            ("4k3/8/8/3p4/8/8/8/3RK3 w", "d1d5", 100),
            ("4k3/8/4p3/3p4/8/8/8/3RK3 w", "d1d5", -400),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w", "d2d5", 100),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w", "d2d5", -400),
            ("4k3/8/4p3/3n4/4P3/8/8/4K3 w", "e4d5", 200),
            ("4k3/8/4p3/3n4/8/2N5/6B1/4K3 w", "c3d5", 100),
            ("8/8/4k3/3p4/8/8/3R4/3RK3 w", "d2d5", 100),
            ("8/8/4k3/3p4/8/8/3R4/4K3 w", "d2d5", -400),
            ("4k3/8/8/3p4/8/8/3R2K1/3r4 w", "d2d5", -400),
            ("4k3/8/8/3pP3/8/8/6K1/3r4 w - d6", "e5d6", 0),
            ("7r/P7/8/8/8/4k3/8/4K3 w", "a7a8q", -100),
            ("4k3/8/4p3/8/8/2N5/8/4K3 w", "c3d5", -300),
            ("4k3/8/8/8/8/8/8/4K2R w K", "e1g1", 0),
            // The guard is pinned; it is freed by the capture; it takes along the pin; the mover's support is pinned.
            ("4k3/8/4p3/3p4/8/2N5/8/4R1K1 w", "c3d5", 100),
            ("4k3/8/2n5/1Q2p3/8/8/8/6K1 w", "b5e5", -800),
            ("4k3/4r3/8/4p3/8/8/4R3/6K1 w", "e2e5", -400),
            ("3rr1k1/8/8/3p4/8/4N3/8/3RK3 w", "d1d5", -400),
        ] {
            let chess = position(fen);
            let (board, mv) = (Board::from(&chess), chess.parse_move(text).unwrap());
            assert!(board.see_ge(mv, worth) && !board.see_ge(mv, worth + 1), "{fen}");
        }
    }
}
