//! Which moves are legal.

use shakmaty::{Color, Piece, Role};

use super::moves::BY_BOARD;
use super::position::owner;
use super::{Berth, GEOMETRY, Move, Spot, Spots, TriD};

static PROMOTIONS: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

impl TriD {
    /// The legal moves: all of them, or with `QUIET` unset at least the captures and the promotions.
    #[inline]
    pub(super) fn generate<const QUIET: bool>(&self, mut found: impl FnMut(Move)) {
        self.men(self.sides[self.turn])
            .for_each(|(from, piece)| self.man_moves::<QUIET>(from, piece, &mut found));
        self.en_passant_moves(&mut found);
        (0..4).for_each(|board| self.board_moves::<QUIET>(board, &mut found));
    }

    pub(super) fn is_legal(&self, mv: Move) -> bool {
        let mut legal = false;
        let mut compare = |found: Move| legal |= found == mv;
        if let Some((from, _)) = mv.berths() {
            (0..4)
                .filter(|&board| self.boards[board] == from)
                .for_each(|board| self.board_moves::<true>(board, &mut compare));
        } else if let Some(piece) = self.piece_at(mv.from()).filter(|piece| piece.color == self.turn) {
            self.man_moves::<true>(mv.from(), piece, &mut compare);
            self.en_passant_moves(&mut compare);
        }
        legal
    }

    #[inline]
    pub(super) fn has_legal_move(&self) -> bool {
        let mut any = false;
        for (from, piece) in self.men(self.sides[self.turn].without(self.kings[self.turn])) {
            self.man_moves::<true>(from, piece, &mut |_| any = true);
            if any {
                return true;
            }
        }
        self.generate::<true>(|_| any = true);
        any
    }

    #[inline]
    fn man_moves<const QUIET: bool>(&self, from: Spot, piece: Piece, found: &mut impl FnMut(Move)) {
        let (occupied, is_pawn) = (self.occupied(), piece.role == Role::Pawn);
        let open =
            if QUIET && !is_pawn { self.existing & !self.sides[self.turn] } else { self.sides[!self.turn] };
        let risky = piece.role == Role::King || self.king_lines.contains(from);
        let mut offer =
            |to: Spot| self.offer(Move::new(from, to), risky, is_pawn && to.promotes(self.turn), found);
        let in_reach = (*GEOMETRY.reach(piece, from) & open).iter();
        in_reach
            .filter(|&to| piece.role == Role::Knight || self.is_clear(from, to, occupied))
            .for_each(&mut offer);
        if is_pawn && (QUIET || self.turn.fold_wb(from.place()[1] >= 6, from.place()[1] <= 3)) {
            self.pawn_destinations(from).iter().for_each(offer);
        } else if QUIET && piece.role == Role::King && !self.in_check {
            let has_room = |rook: &Spot| rook.chart().0 == 7 || self.role_at(Spot(rook.0 + 1)).is_none();
            self.castling_rooks(self.turn).iter().filter(has_room).for_each(offer);
        }
    }

    /// Where a pawn goes without capturing. Two ways to one square are one move.
    #[inline]
    fn pawn_destinations(&self, from: Spot) -> Spots {
        let occupied = self.occupied();
        let (empty, exits) = (self.existing & !occupied, GEOMETRY.exits(from));
        let forward = exits.pawn_steps[self.turn] & empty;
        let mut all = forward
            | (exits.vertical & empty).iter().filter(|&to| self.is_clear(from, to, occupied)).collect();
        if self.unmoved.contains(from) {
            all = forward.iter().fold(all, |all, by| all | GEOMETRY.exits(by).pawn_steps[self.turn] & empty);
            if from.berth().is_some() {
                all = all | self.sideways(from, -1) | self.sideways(from, 1);
            }
        }
        all
    }

    /// One or two cells along the chart's rank, over and onto empty squares.
    fn sideways(&self, from: Spot, direction: i8) -> Spots {
        let (file, rank) = from.chart();
        let cell = |cells: i8| self.square(file.checked_add_signed(cells * direction)?, rank);
        (1..=2).map_while(|cells| cell(cells).filter(|&spot| self.role_at(spot).is_none())).collect()
    }

    #[inline]
    pub(super) fn en_passant_moves(&self, mut found: impl FnMut(Move)) {
        let Some(step) = self.double_step else { return };
        for to in self.passed_over(step).iter() {
            let takers = self.men(*GEOMETRY.reach((!self.turn).pawn(), to) & self.sides[self.turn]);
            for (from, _) in takers.filter(|(_, piece)| piece.role == Role::Pawn) {
                self.offer(Move::new(from, to), true, to.promotes(self.turn), &mut found);
            }
        }
    }

    /// The empty squares that the opponent's double step could have passed over.
    pub(super) fn passed_over(&self, step: Move) -> Spots {
        let between = GEOMETRY.exits(step.from()).pawn_steps[!self.turn]
            & GEOMETRY.exits(step.to()).pawn_steps[self.turn];
        between & self.existing & !self.occupied()
    }

    #[inline]
    fn board_moves<const QUIET: bool>(&self, board: usize, found: &mut impl FnMut(Move)) {
        let from = self.boards[board];
        let mut load = self.men(from.spots() & self.occupied());
        let pawn = match (load.next(), load.next()) {
            (None, _) if QUIET && owner(board) == self.turn => None,
            (Some((spot, piece)), None) if piece == self.turn.pawn() => Some(spot),
            _ => return,
        };
        for to in Berth::all().filter(|to| self.boards.iter().all(|taken| taken.peg() != to.peg())) {
            let promotes = pawn.is_some_and(|spot| to.corner(spot).promotes(self.turn));
            if QUIET || promotes {
                let mv = Move(Move::new(from.corner(Spot(0)), to.corner(Spot(0))).0 | BY_BOARD);
                self.offer(mv, !(self.king_lines & (from.spots() | to.spots())).is_empty(), promotes, found);
            }
        }
    }

    /// Passes a move on, unless it leaves the king in check. Out of check, only a `risky` one can.
    #[inline]
    fn offer(&self, mv: Move, risky: bool, promotes: bool, found: &mut impl FnMut(Move)) {
        if (risky || self.in_check) && self.exposes_king(mv) {
            return;
        }
        if promotes {
            PROMOTIONS.into_iter().for_each(|role| found(Move(mv.0 | (role as u32) << 16)));
        } else {
            found(mv);
        }
    }

    fn exposes_king(&self, mv: Move) -> bool {
        let mut after = self.clone();
        after.shift(mv);
        after.is_checked(self.turn)
    }

    /// The rooks that `side` has the right to castle with. Only a king or rook at home can be unmoved.
    #[inline]
    pub(super) fn castling_rooks(&self, side: Color) -> Spots {
        if !self.unmoved.contains(self.kings[side]) {
            return Spots::NONE;
        }
        (self.unmoved & self.sides[side] & !Spots::FIXED)
            .iter()
            .filter(|&spot| self.role_at(spot) == Some(Role::Rook))
            .collect()
    }

    #[inline]
    pub(super) fn is_castling(&self, mv: Move) -> bool {
        mv.berths().is_none() && self.sides[self.turn].contains(mv.to())
    }

    /// Where the man that a legal move captures stands.
    #[inline]
    pub(super) fn victim_spot(&self, mv: Move) -> Option<Spot> {
        if self.sides[!self.turn].contains(mv.to()) {
            return Some(mv.to());
        }
        let by_pawn = || mv.berths().is_none() && self.role_at(mv.from()) == Some(Role::Pawn);
        self.double_step
            .filter(|_| by_pawn() && GEOMETRY.reach(self.turn.pawn(), mv.from()).contains(mv.to()))
            .map(Move::to)
    }

    /// Where the men that a legal move shifts go from and to. Only castling has a second: the rook.
    #[inline]
    pub(super) fn men_moved(&self, mv: Move) -> [Option<(Spot, Spot)>; 2] {
        let (from, to) = (mv.from(), mv.to());
        match mv.berths() {
            Some((old, new)) => {
                [(old.spots() & self.occupied()).iter().next().map(|pawn| (pawn, new.corner(pawn))), None]
            }
            // The rook takes the king's place, and the king goes to the h or the b file.
            None if self.is_castling(mv) => [Some((from, Spot(to.0 | 1))), Some((to, from))],
            None => [Some((from, to)), None],
        }
    }
}
