//! Men and attack boards, who attacks what, and what a move does to them.

use shakmaty::{ByColor, Color, Piece, Role};

use super::{Berth, GEOMETRY, Move, Spot, Spots};
use crate::game::chess::value;
use crate::game::scramble;

/// A position of Tri-D chess.
#[derive(Clone, Debug)]
pub struct TriD {
    roles: [Option<Role>; Spot::COUNT],
    pub(super) sides: ByColor<Spots>,
    pub(super) kings: ByColor<Spot>,
    /// Pawns, kings and rooks that have their first-move or castling right.
    pub(super) unmoved: Spots,
    /// White's two, then Black's.
    pub(super) boards: [Berth; 4],
    pub(super) existing: Spots,
    pub(super) turn: Color,
    /// The double step just played.
    pub(super) double_step: Option<Move>,
    pub(super) reversible_plies: u32,
    pub(super) move_number: u32,
    /// White's lead in material, in centipawns.
    pub(super) balance: i32,
    /// The keys of Black's officers, of White's, of the pawns, and of the attack boards.
    pub(super) part_keys: [u64; 4],
    pub(super) key: u64,
    pub(super) in_check: bool,
    /// The spots between the mover's king and the men that bear on it. Only a change there can uncover it.
    pub(super) king_lines: Spots,
}

const PAWNS: usize = 2;
const BOARDS: usize = 3;

/// Who moves the attack board with this place among the four while it is empty.
pub fn owner(board: usize) -> Color {
    Color::from_white(board < 2)
}

/// Kinds 1 to 6 are the roles, and the others are named below.
#[inline]
fn key(kind: u8, side: Color, spot: Spot) -> u64 {
    scramble(u64::from(kind) << 16 | (side as u64) << 8 | u64::from(spot.0))
}

const UNMOVED_PAWN: u8 = 7;
const ATTACK_BOARD: u8 = 8;
const CASTLING: u8 = 9;
const EN_PASSANT: u8 = 10;
const TURN: u8 = 11;

impl TriD {
    /// With no men. Once they have been [put](TriD::put), it must be [settled](TriD::settle).
    pub(super) fn empty(boards: [Berth; 4], turn: Color) -> Self {
        let boards_key =
            (0..4).fold(0, |all, board| all ^ key(ATTACK_BOARD, owner(board), Spot(boards[board].0)));
        Self {
            roles: [None; Spot::COUNT],
            sides: ByColor::default(),
            kings: ByColor::new_with(|_| Spot(0)),
            unmoved: Spots::NONE,
            boards,
            existing: boards.iter().fold(Spots::FIXED, |all, berth| all | berth.spots()),
            turn,
            double_step: None,
            reversible_plies: 0,
            move_number: 1,
            balance: 0,
            part_keys: [0, 0, 0, boards_key],
            key: 0,
            in_check: false,
            king_lines: Spots::NONE,
        }
    }

    #[inline]
    pub(super) fn role_at(&self, spot: Spot) -> Option<Role> {
        self.roles[spot.index()]
    }

    #[inline]
    pub(super) fn piece_at(&self, spot: Spot) -> Option<Piece> {
        self.role_at(spot).map(|role| role.of(Color::from_white(self.sides.white.contains(spot))))
    }

    #[inline]
    pub(super) fn men(&self, among: Spots) -> impl Iterator<Item = (Spot, Piece)> {
        among.iter().filter_map(|spot| Some((spot, self.piece_at(spot)?)))
    }

    #[inline]
    pub(super) fn occupied(&self) -> Spots {
        self.sides.white | self.sides.black
    }

    /// The square on this file and rank of the chart, if one is there now.
    pub(super) fn square(&self, file: u8, rank: u8) -> Option<Spot> {
        let possible = if (2..6).contains(&file) { Spots::FIXED } else { self.existing & !Spots::FIXED };
        possible.iter().find(|spot| spot.chart() == (file, rank))
    }

    /// Whether nothing stops a man that is not a knight on its way between two spots of one line.
    #[inline]
    pub(super) fn is_clear(&self, from: Spot, to: Spot, occupied: Spots) -> bool {
        let path = GEOMETRY.path(from, to);
        (path.through & (occupied | !self.existing) | path.past & occupied).is_empty()
    }

    #[inline]
    pub(super) fn attacks(&self, piece: Piece, from: Spot, to: Spot, occupied: Spots) -> bool {
        GEOMETRY.reach(piece, from).contains(to)
            && (piece.role == Role::Knight || self.is_clear(from, to, occupied))
    }

    /// The men of `side` that attack `target`, if only those on `occupied` are there.
    #[inline]
    pub(super) fn attackers(
        &self,
        target: Spot,
        side: Color,
        occupied: Spots,
    ) -> impl Iterator<Item = (Spot, Piece)> {
        let in_view = *GEOMETRY.reach(side.queen(), target) | *GEOMETRY.reach(side.knight(), target);
        self.men(self.sides[side] & occupied & in_view)
            .filter(move |&(from, piece)| self.attacks(piece, from, target, occupied))
    }

    /// The spots between `target` and the men of `side` that would attack it if nothing were in their way.
    pub(super) fn lines_to(&self, target: Spot, side: Color) -> Spots {
        let aimed =
            self.men(self.sides[side]).filter(|&(from, piece)| GEOMETRY.reach(piece, from).contains(target));
        aimed
            .map(|(from, _)| GEOMETRY.path(from, target))
            .fold(Spots::NONE, |all, path| all | path.through | path.past)
    }

    #[inline]
    pub(super) fn is_checked(&self, side: Color) -> bool {
        self.attackers(self.kings[side], !side, self.occupied()).next().is_some()
    }

    #[inline]
    pub(super) fn put(&mut self, spot: Spot, piece: Piece, unmoved: bool) {
        self.roles[spot.index()] = Some(piece.role);
        self.sides[piece.color] = self.sides[piece.color].with(spot);
        if unmoved {
            self.unmoved = self.unmoved.with(spot);
        }
        if piece.role == Role::King {
            self.kings[piece.color] = spot;
        }
        self.account(spot, piece, 1);
    }

    #[inline]
    fn take(&mut self, spot: Spot) -> Option<Piece> {
        let piece = self.piece_at(spot)?;
        self.account(spot, piece, -1);
        self.roles[spot.index()] = None;
        self.sides[piece.color] = self.sides[piece.color].without(spot);
        self.unmoved = self.unmoved.without(spot);
        Some(piece)
    }

    /// Counts a man in, or out.
    #[inline]
    fn account(&mut self, spot: Spot, Piece { color, role }: Piece, sign: i32) {
        let kind = if role == Role::Pawn && self.unmoved.contains(spot) { UNMOVED_PAWN } else { role as u8 };
        self.part_keys[if role == Role::Pawn { PAWNS } else { color as usize }] ^= key(kind, color, spot);
        self.balance += sign * color.fold_wb(1, -1) * value(role);
    }

    /// Moves the men and the boards, and leaves the turn as it is.
    #[inline]
    pub(super) fn shift(&mut self, mv: Move) {
        if let Some(victim) = self.victim_spot(mv) {
            self.take(victim);
        }
        let [first, second] = self.men_moved(mv);
        let rook = second.and_then(|(from, to)| Some((to, self.take(from)?)));
        if let Some((to, piece)) = first.and_then(|(from, to)| Some((to, self.take(from)?))) {
            self.put(to, mv.promotion().unwrap_or(piece.role).of(piece.color), false);
        }
        if let Some((to, piece)) = rook {
            self.put(to, piece, false);
        }
        if let Some((from, to)) = mv.berths()
            && let Some(board) = self.boards.iter().position(|&berth| berth == from)
        {
            self.boards[board] = to;
            self.existing = self.existing & !from.spots() | to.spots();
            self.part_keys[BOARDS] ^=
                key(ATTACK_BOARD, owner(board), Spot(from.0)) ^ key(ATTACK_BOARD, owner(board), Spot(to.0));
        }
    }

    /// Plays a legal move.
    #[inline]
    pub(super) fn apply(&mut self, mv: Move) {
        let by_pawn = mv.berths().is_none() && self.role_at(mv.from()) == Some(Role::Pawn);
        let advance = if by_pawn { mv.to().place()[1].abs_diff(mv.from().place()[1]) } else { 0 };
        let irreversible = advance > 0 || self.victim_spot(mv).is_some();
        self.shift(mv);
        self.hand_over((advance == 2).then_some(mv), irreversible);
    }

    #[inline]
    pub(super) fn hand_over(&mut self, double_step: Option<Move>, irreversible: bool) {
        self.reversible_plies = if irreversible { 0 } else { self.reversible_plies.saturating_add(1) };
        self.move_number = self.move_number.saturating_add(self.turn.is_black().into());
        (self.turn, self.double_step) = (!self.turn, double_step);
        self.settle();
    }

    /// Works out what follows from the rest. Rights count toward the key only while they can be used.
    #[inline]
    pub(super) fn settle(&mut self) {
        let (king, occupied) = (self.kings[self.turn], self.occupied());
        let (mut in_check, mut lines) = (false, Spots::NONE);
        let in_view = *GEOMETRY.reach(self.turn.queen(), king) | *GEOMETRY.reach(self.turn.knight(), king);
        for (from, piece) in self.men(self.sides[!self.turn] & in_view) {
            if GEOMETRY.reach(piece, from).contains(king) {
                let path = GEOMETRY.path(from, king);
                lines = lines | path.through | path.past;
                in_check |= self.attacks(piece, from, king, occupied);
            }
        }
        (self.in_check, self.king_lines) = (in_check, lines);

        let rooks = (self.castling_rooks(Color::White) | self.castling_rooks(Color::Black)).iter();
        let mut rights =
            rooks.fold(key(TURN, self.turn, Spot(0)), |all, rook| all ^ key(CASTLING, Color::White, rook));
        if let Some(step) = self.double_step {
            let mut captures = 0;
            self.en_passant_moves(|mv| {
                captures ^= scramble(
                    key(EN_PASSANT, self.turn, step.to())
                        ^ key(0, self.turn, mv.from())
                        ^ key(1, self.turn, mv.to()),
                )
            });
            rights ^= captures;
        }
        self.key = self.part_keys.iter().fold(rights, |all, part| all ^ part);
    }
}
