//! Tri-D chess as the search sees it: a stack of positions.

use arrayvec::ArrayVec;
use shakmaty::{Color, Role};

use super::moves::MOST_MOVES;
use super::{Move, Spot, TriD, features};
use crate::game::chess::{FIFTY_MOVES, value};
use crate::game::{
    CORRECTION_KEYS, Evaluator, Features, FreshEvaluation, Game, MoveIndex, PackedBoard, Ranked, Rules,
    Terms, Trainable, Variant, Verdict, exchange,
};
use crate::nnue::BuiltIn;

/// Attack boards have dozens of moves, and few of them matter.
const BOARD_PROMISE: i32 = -4_000;
/// What a king is worth in an exchange: it captures last, and only if it cannot be taken.
const KING_WORTH: i32 = 20_000;
/// Squares on the flat chart, with those that never exist.
const CELLS: usize = 8 * super::fen::RANKS as usize;

/// A line of play in Tri-D chess.
pub struct TriDGame {
    /// Entries past `ply` are stale, and are kept so that a move can copy its position straight into place.
    line: Vec<TriD>,
    ply: usize,
    evaluation: FreshEvaluation,
}

impl TriDGame {
    #[inline]
    fn now(&self) -> &TriD {
        &self.line[self.ply]
    }

    /// Extends the line with a copy of its last position, for the caller to change.
    #[inline]
    fn extend(&mut self) -> &mut TriD {
        self.ply += 1;
        if self.ply == self.line.len() {
            self.line.extend_from_within(..);
        }
        let (earlier, later) = self.line.split_at_mut(self.ply);
        later[0].clone_from(&earlier[self.ply - 1]);
        &mut later[0]
    }

    /// Where the man that a move shifts starts and ends, and what it then is.
    #[inline]
    fn arrival(&self, mv: Move) -> Option<(Spot, Spot, Role)> {
        let (from, to) = self.now().men_moved(mv)[0]?;
        Some((from, to, mv.promotion().or(self.now().role_at(from))?))
    }

    #[inline]
    fn victim(&self, mv: Move) -> Option<Role> {
        self.now().role_at(self.now().victim_spot(mv)?)
    }
}

fn worth(role: Role) -> i32 {
    if role == Role::King { KING_WORTH } else { value(role) }
}

impl Trainable for TriDGame {
    const FEATURES: Features = features::FEATURES;

    fn built_in() -> &'static BuiltIn {
        static NETWORK: BuiltIn = BuiltIn::new(&tabiya_nets::TRI_D);
        &NETWORK
    }

    fn position(&self) -> TriD {
        self.now().clone()
    }

    fn packed_board(position: &TriD) -> PackedBoard {
        position.packed_board()
    }
}

impl Game for TriDGame {
    type Rules = TriD;
    type Move = Move;
    type MoveList = ArrayVec<Ranked<Move>, MOST_MOVES>;

    const PATHS: usize = 2 * Spot::COUNT * Spot::COUNT;
    const ARRIVALS: usize = 2 * 4 * CELLS;
    const VICTIMS: usize = 6;
    const BENCH: &'static str = include_str!("bench.epd");

    fn new(evaluator: Evaluator) -> Self {
        Self { line: vec![TriD::start(Variant::TriD)], ply: 0, evaluation: FreshEvaluation::new(evaluator) }
    }

    fn set_root(&mut self, position: &TriD) {
        self.line[0].clone_from(position);
        self.ply = 0;
    }

    fn make(&mut self, mv: Move) {
        self.extend().apply(mv);
    }

    fn make_null_move(&mut self) {
        self.extend().hand_over(None, false);
    }

    fn unmake(&mut self) {
        self.ply -= 1;
    }

    fn turn(&self) -> Color {
        self.now().turn
    }

    fn key(&self) -> u64 {
        self.now().key
    }

    fn correction_keys(&self) -> [u64; CORRECTION_KEYS] {
        self.now().part_keys
    }

    fn reversible_plies(&self) -> u32 {
        self.now().reversible_plies
    }

    fn plies_until_draw(&self) -> i32 {
        FIFTY_MOVES.saturating_sub(self.now().reversible_plies) as i32
    }

    fn verdict(&self) -> Option<Verdict> {
        let now = self.now();
        if !now.has_legal_move() {
            return Some(if now.in_check { Verdict::Lost } else { Verdict::Drawn });
        }
        (now.reversible_plies >= FIFTY_MOVES || now.has_only_kings()).then_some(Verdict::Drawn)
    }

    fn in_check(&self) -> bool {
        self.now().in_check
    }

    /// Pawns can step up and down, so only a king that is nearly alone runs out of waiting moves.
    fn allows_null_move(&self) -> bool {
        self.now().sides[self.turn()].len() > 2
    }

    fn terms(&mut self) -> Terms {
        let (now, material) = (self.now(), self.turn().fold_wb(1, -1) * self.now().balance);
        match now.finishing_term().filter(|_| self.evaluation.has_network()) {
            Some(finishing) => Terms { material, network: 0, finishing },
            None => self.evaluation.terms(material, || now.reading()),
        }
    }

    fn noisy_moves(&self, mut found: impl FnMut(Move)) {
        self.now().generate::<false>(|mv| {
            if self.is_noisy(mv) {
                found(mv)
            }
        });
    }

    fn quiet_moves(&self, mut found: impl FnMut(Move, i32)) {
        self.all_moves(|mv| {
            if !self.is_noisy(mv) {
                found(mv, mv.berths().map_or(0, |_| BOARD_PROMISE))
            }
        });
    }

    fn all_moves(&self, found: impl FnMut(Move)) {
        self.now().generate::<true>(found);
    }

    /// Direct checks, and all that could uncover one: by leaving a line, by completing it, or by en passant.
    fn mating_candidates(&self, mut found: impl FnMut(Move)) {
        let now = self.now();
        let lines = now.lines_to(now.kings[!now.turn], now.turn);
        self.all_moves(|mv| {
            let uncovers = match mv.berths() {
                Some((from, to)) => !(lines & (from.spots() | to.spots())).is_empty(),
                None => lines.contains(mv.from()) || now.is_castling(mv) || now.double_step.is_some(),
            };
            if uncovers || self.gives_check(mv) {
                found(mv);
            }
        });
    }

    fn is_legal(&self, mv: Move) -> bool {
        self.now().is_legal(mv)
    }

    #[inline]
    fn is_noisy(&self, mv: Move) -> bool {
        mv.promotion() == Some(Role::Queen) || self.now().victim_spot(mv).is_some()
    }

    fn retreats(&self, mv: Move) -> bool {
        (mv.to().place()[1] - mv.from().place()[1]) * self.turn().fold_wb(1, -1) < 0
    }

    /// Sees direct checks, and misses discovered ones.
    fn gives_check(&self, mv: Move) -> bool {
        let now = self.now();
        self.arrival(mv).is_some_and(|(from, to, role)| {
            now.attacks(role.of(now.turn), to, now.kings[!now.turn], now.occupied().without(from))
        })
    }

    fn gain(&self, mv: Move) -> i32 {
        self.victim(mv).map_or(0, value) + mv.promotion().map_or(0, |role| value(role) - value(Role::Pawn))
    }

    fn see_ge(&self, mv: Move, threshold: i32) -> bool {
        let (now, surplus) = (self.now(), self.gain(mv) - threshold);
        let Some((from, to, role)) = self.arrival(mv) else { return surplus >= 0 };
        let mut occupied = now.occupied().without(from).without(to);
        exchange::survives(surplus, value(role), |by_mover| {
            let (spot, piece) =
                now.attackers(to, now.turn ^ !by_mover, occupied).min_by_key(|(_, piece)| piece.role)?;
            occupied = occupied.without(spot);
            Some(worth(piece.role))
        })
    }

    /// Arrivals are filed by the chart, and by four kinds of mover: with all of them apart, the continuation
    /// history would outgrow the cache.
    #[inline]
    fn index(&self, mv: Move) -> MoveIndex {
        let (side, (file, rank)) = (self.turn() as usize, mv.to().chart());
        let kind = match self.now().role_at(mv.from()).filter(|_| mv.berths().is_none()) {
            None | Some(Role::King) => 0,
            Some(Role::Pawn) => 1,
            Some(Role::Knight | Role::Rook) => 2,
            Some(Role::Bishop | Role::Queen) => 3,
        };
        MoveIndex {
            path: (side * Spot::COUNT + mv.from().index()) * Spot::COUNT + mv.to().index(),
            arrival: (side * 4 + kind) * CELLS + usize::from(rank * 8 + file),
            victim: self.victim(mv).map_or(0, |role| role as usize),
        }
    }
}
