//! Which turns are legal.

use shakmaty::{Bitboard, Piece, Square, attacks};

use super::{GOALS, Move, TurfWars, goal_of};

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
