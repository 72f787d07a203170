//! The few moves that could be mate. A prover spends most of its time asking for them.

use shakmaty::{Bitboard, Role, attacks};

use super::reach::Reach;
use super::{Board, Move};

impl Board {
    /// The legal moves that uncover a check, or give one and may cover every flight, and all special moves.
    #[inline]
    pub fn mating_candidates(&self, mut found: impl FnMut(Move)) {
        let (men, us) = (&self.men, self.turn);
        let (king, none) = (men.king(!us), Bitboard::EMPTY);
        let occupied = men.occupied().without(king);
        let screens = (men.sliders_aimed_at(king) & men.side(us))
            .into_iter()
            .map(|slider| attacks::between(king, slider) & occupied)
            .filter(|between| !between.more_than_one())
            .fold(none, |all, screen| all | screen);
        let (diagonal, straight) =
            (attacks::bishop_attacks(king, occupied), attacks::rook_attacks(king, occupied));
        let (pawn, knight) = (attacks::pawn_attacks(!us, king), attacks::knight_attacks(king));
        let checks = [none, pawn, knight, diagonal, straight, diagonal | straight, none];

        let reach = Reach::of(men, us);
        let flights = attacks::king_attacks(king) & !men.side(!us) & !reach.all;
        let covers_flights = |mv: Move, role: Role| {
            let mut covered = attacks::attacks(mv.to(), role.of(us), occupied.without(mv.from()));
            if (reach.bishops | reach.rooks | reach.queens).contains(mv.from()) {
                covered |= attacks::queen_attacks(mv.from(), occupied);
            }
            (flights & !covered).is_empty()
        };
        self.generate::<true, true>(
            Bitboard::FULL,
            #[inline(always)]
            |mv, role| {
                if mv.is_special()
                    || screens.contains(mv.from())
                    || checks[role as usize].contains(mv.to()) && covers_flights(mv, role)
                {
                    found(mv);
                }
            },
        );
    }
}
