//! Legal moves, noisy and quiet apart.

use shakmaty::{Bitboard, Rank, Role, Square};

use super::board::castled;
use super::placement::{advance, pawn_attacks};
use super::{Board, Move, attacks};

/// More than any position with sixteen men a side offers.
pub const MAX_MOVES: usize = 288;

impl Board {
    /// Reports the legal moves of the men on `from`, of the kinds asked for, each with the role that moves.
    #[inline(always)]
    pub fn generate<const NOISY: bool, const QUIET: bool>(
        &self,
        from: Bitboard,
        mut found: impl FnMut(Move, Role),
    ) {
        let (men, king) = (&self.men, self.men.king(self.turn));
        let (ours, theirs, occupied) = (men.side(self.turn) & from, men.side(!self.turn), men.occupied());
        let wanted = Bitboard(if NOISY { theirs.0 } else { 0 } | if QUIET { !occupied.0 } else { 0 });

        if !self.checkers.more_than_one() {
            let parries =
                self.checkers.first().map_or(Bitboard::FULL, |at| attacks::between(king, at).with(at));
            self.pawn_moves::<NOISY, QUIET>(ours & men.role(Role::Pawn), parries, &mut found);
            // Written out, so that each role gets a loop of its own with no dispatch in it.
            let targets = wanted & parries;
            self.officer_moves(Role::Knight, ours, targets, attacks::knight_attacks, &mut found);
            self.officer_moves(
                Role::Bishop,
                ours,
                targets,
                |from| attacks::bishop_attacks(from, occupied),
                &mut found,
            );
            self.officer_moves(
                Role::Rook,
                ours,
                targets,
                |from| attacks::rook_attacks(from, occupied),
                &mut found,
            );
            self.officer_moves(
                Role::Queen,
                ours,
                targets,
                |from| attacks::queen_attacks(from, occupied),
                &mut found,
            );
        }
        if ours.contains(king) {
            for to in attacks::king_attacks(king) & wanted & !self.threats.all {
                found(Move::new(king, to, theirs.contains(to)), Role::King);
            }
            if QUIET && self.checkers.is_empty() {
                for rook in self.castling & men.side(self.turn) {
                    if self.may_castle(king, rook) {
                        found(Move::castling(king, rook), Role::King);
                    }
                }
            }
        }
    }

    /// Whether any sixteen bits are a legal move.
    pub fn is_legal(&self, mv: Move) -> bool {
        let mut legal = false;
        let matches = |candidate: Move, _: Role| legal |= candidate == mv;
        if mv.is_noisy() {
            self.generate::<true, false>(mv.from().into(), matches);
        } else {
            self.generate::<false, true>(mv.from().into(), matches);
        }
        legal
    }

    /// Cheap enough to ask at every node, since a step of the king or a pawn nearly always settles it.
    #[inline]
    pub fn has_legal_move(&self) -> bool {
        let king_steps = attacks::king_attacks(self.men.king(self.turn)) & !self.men.side(self.turn);
        let pushes =
            advance(self.men.pieces(self.turn, Role::Pawn) & !self.pinned, self.turn) & !self.men.occupied();
        (king_steps & !self.threats.all).any()
            || self.checkers.is_empty() && pushes.any()
            || self.generates_a_move()
    }

    #[inline(never)]
    fn generates_a_move(&self) -> bool {
        let mut any = false;
        self.generate::<true, true>(Bitboard::FULL, |_, _| any = true);
        any
    }

    /// The mover's pawns that could legally capture en passant on `target`.
    pub fn en_passant_capturers(&self, target: Square) -> Bitboard {
        let (men, victim) = (&self.men, target.xor(Square::A2));
        let is_safe = |from: &Square| {
            let occupied = men.occupied().without(*from).without(victim).with(target);
            (men.attackers(men.king(self.turn), occupied) & men.side(!self.turn).without(victim)).is_empty()
        };
        let pawns = attacks::pawn_attacks(!self.turn, target) & men.pieces(self.turn, Role::Pawn);
        pawns.into_iter().filter(is_safe).collect()
    }

    /// The squares that a man may go to without uncovering its king.
    #[inline]
    fn pin_line(&self, from: Square) -> Bitboard {
        if self.pinned.contains(from) { attacks::ray(self.men.king(self.turn), from) } else { Bitboard::FULL }
    }

    #[inline(always)]
    fn officer_moves(
        &self,
        role: Role,
        ours: Bitboard,
        targets: Bitboard,
        reach: impl Fn(Square) -> Bitboard,
        found: &mut impl FnMut(Move, Role),
    ) {
        for from in ours & self.men.role(role) {
            for to in reach(from) & targets & self.pin_line(from) {
                found(Move::new(from, to, self.men.occupied().contains(to)), role);
            }
        }
    }

    #[inline(always)]
    fn pawn_moves<const NOISY: bool, const QUIET: bool>(
        &self,
        pawns: Bitboard,
        parries: Bitboard,
        found: &mut impl FnMut(Move, Role),
    ) {
        let (us, empty) = (self.turn, !self.men.occupied());
        let behind =
            |square: Square, ranks: i32| Square::new((square as i32 - us.fold_wb(8, -8) * ranks) as u32 & 63);
        let pushers = pawns & (!self.pinned | Bitboard::from_file(self.men.king(us).file()));
        let pushes = advance(pushers, us) & empty;
        let mut found = |mv: Move| found(mv, Role::Pawn);

        for to in pushes & parries & Bitboard::BACKRANKS {
            let push = Move::new(behind(to, 1), to, false);
            if NOISY {
                found(push.promoting(Role::Queen));
            }
            if QUIET {
                [Role::Knight, Role::Rook, Role::Bishop]
                    .into_iter()
                    .for_each(|role| found(push.promoting(role)));
            }
        }
        if NOISY {
            let prey = self.men.side(!us) & parries;
            for from in pawns & pawn_attacks(prey, !us) {
                for to in attacks::pawn_attacks(us, from) & prey & self.pin_line(from) {
                    let capture = Move::new(from, to, true);
                    if Bitboard::BACKRANKS.contains(to) {
                        let roles = [Role::Queen, Role::Knight, Role::Rook, Role::Bishop];
                        roles.into_iter().for_each(|role| found(capture.promoting(role)));
                    } else {
                        found(capture);
                    }
                }
            }
            if let Some(to) = self.en_passant {
                (self.en_passant_capturers(to) & pawns).for_each(|from| found(Move::en_passant(from, to)));
            }
        }
        if QUIET {
            for to in pushes & parries & !Bitboard::BACKRANKS {
                found(Move::new(behind(to, 1), to, false));
            }
            for to in
                advance(pushes & Bitboard::from_rank(us.relative_rank(Rank::Third)), us) & empty & parries
            {
                found(Move::new(behind(to, 2), to, false));
            }
        }
    }

    /// The king must not be in check. In Chess960 the rook itself can be what shields the king's arrival.
    fn may_castle(&self, king: Square, rook: Square) -> bool {
        let (king_to, rook_to) = castled(king, rook, self.turn);
        let king_path = attacks::between(king, king_to).with(king_to);
        let rook_path = attacks::between(rook, rook_to).with(rook_to);
        let others = self.men.occupied().without(king).without(rook);
        ((king_path | rook_path) & others).is_empty()
            && (king_path & self.threats.all).is_empty()
            && !self.pinned.contains(rook)
    }
}
