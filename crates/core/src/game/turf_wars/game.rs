//! Turf Wars as the search sees it: a stack of positions.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Color, Role};

use super::moves::MOST_MOVES;
use super::{GOALS, Move, TurfWars, features, goal_of, value};
use crate::game::{
    CORRECTION_KEYS, Evaluator, Features, FreshEvaluation, Game, MoveIndex, PackedBoard, Ranked, Rules,
    Terms, Trainable, Variant, Verdict, exchange, scramble,
};
use crate::nnue::BuiltIn;

/// The centipawns that a goal is ordered by: more than any capture.
const GOAL_GAIN: i32 = 5_000;
/// The promise of a quiet turn that lets the opponent score, or scores for it.
const CONCEDING_PROMISE: i32 = -100_000;
/// The promise of reaching a loose ball, and of kicking it to nobody.
const COLLECTING_PROMISE: i32 = 8_000;
const LOOSENING_PROMISE: i32 = -8_000;
static CHEAPEST_FIRST: [Role; 5] = [Role::Knight, Role::Bishop, Role::King, Role::Rook, Role::Queen];

/// A line of play in Turf Wars.
pub struct TurfWarsGame {
    now: TurfWars,
    earlier: Vec<TurfWars>,
    evaluation: FreshEvaluation,
}

impl TurfWarsGame {
    fn promise(&self, mv: Move) -> i32 {
        let now @ TurfWars { turn, board, ball, shots, .. } = &self.now;
        if mv.kicks_into(goal_of(*turn)) || shots[!*turn] && now.after(mv).shots[!*turn] {
            CONCEDING_PROMISE
        } else if mv.kicks_into(!board.by_color(*turn).without(mv.from())) {
            LOOSENING_PROMISE
        } else {
            i32::from(mv.moves_a_man() && *ball == Some(mv.to())) * COLLECTING_PROMISE
        }
    }
}

impl Trainable for TurfWarsGame {
    const FEATURES: Features = features::FEATURES;

    fn built_in() -> &'static BuiltIn {
        static NETWORK: BuiltIn = BuiltIn::new(&tabiya_nets::TURF_WARS);
        &NETWORK
    }

    fn position(&self) -> TurfWars {
        self.now.clone()
    }

    fn packed_board(position: &TurfWars) -> PackedBoard {
        position.packed_board()
    }
}

impl Game for TurfWarsGame {
    type Rules = TurfWars;
    type Move = Move;
    type MoveList = ArrayVec<Ranked<Move>, MOST_MOVES>;

    const PATHS: usize = 2 * 2 * 64 * 64;
    const ARRIVALS: usize = 2 * 6 * 64;
    const VICTIMS: usize = 7;
    const HAS_MATE: bool = false;
    const BENCH: &'static str = include_str!("bench.epd");

    fn new(evaluator: Evaluator) -> Self {
        Self {
            now: TurfWars::start(Variant::TurfWars),
            earlier: Vec::new(),
            evaluation: FreshEvaluation::new(evaluator),
        }
    }

    fn set_root(&mut self, position: &TurfWars) {
        self.now.clone_from(position);
        self.earlier.clear();
    }

    #[inline]
    fn make(&mut self, mv: Move) {
        self.earlier.push(self.now.clone());
        self.now.apply(mv);
    }

    fn make_null_move(&mut self) {
        self.make(Move::NOTHING);
    }

    #[inline]
    fn unmake(&mut self) {
        self.now = self.earlier.pop().expect("only a move that was made is taken back");
    }

    fn turn(&self) -> Color {
        self.now.turn
    }

    fn key(&self) -> u64 {
        self.now.hash()
    }

    fn correction_keys(&self) -> [u64; CORRECTION_KEYS] {
        let TurfWars { board, ball, .. } = &self.now;
        let holder = ball.and_then(|ball| board.piece_at(ball)).map_or(0, |piece| piece.char().into());
        let possession = holder << 8 | ball.map_or(64, u64::from);
        [possession, (board.occupied() & GOALS).0 ^ holder << 8, board.white().0, board.black().0]
            .map(scramble)
    }

    fn reversible_plies(&self) -> u32 {
        self.now.turns_since_capture
    }

    fn plies_until_draw(&self) -> i32 {
        i32::MAX
    }

    #[inline]
    fn verdict(&self) -> Option<Verdict> {
        self.now.scorer().map(|side| if side == self.now.turn { Verdict::Won } else { Verdict::Lost })
    }

    /// No evaluation stands while either side has a shot.
    fn in_check(&self) -> bool {
        self.now.shots.white || self.now.shots.black
    }

    fn allows_null_move(&self) -> bool {
        self.now.ball.is_some()
    }

    fn terms(&mut self) -> Terms {
        self.evaluation.terms(self.now.turn.fold_wb(1, -1) * self.now.balance, || self.now.reading())
    }

    fn noisy_moves(&self, mut found: impl FnMut(Move)) {
        let TurfWars { turn, board, shots, .. } = &self.now;
        let destinations = if shots[*turn] { Bitboard::FULL } else { board.by_color(!*turn) };
        self.now.generate(Bitboard::FULL, destinations, |mv| {
            if self.is_noisy(mv) {
                found(mv)
            }
        });
    }

    fn quiet_moves(&self, mut found: impl FnMut(Move, i32)) {
        self.all_moves(|mv| {
            if !self.is_noisy(mv) {
                found(mv, self.promise(mv))
            }
        });
    }

    fn all_moves(&self, found: impl FnMut(Move)) {
        if self.now.scorer().is_none() {
            self.now.generate(Bitboard::FULL, Bitboard::FULL, found);
        }
    }

    fn is_legal(&self, mv: Move) -> bool {
        let mut legal = false;
        self.now.generate(mv.from().into(), mv.to().into(), |found| legal |= found == mv);
        legal
    }

    #[inline]
    fn is_noisy(&self, mv: Move) -> bool {
        self.now.captures(mv) || self.now.scores(mv)
    }

    fn retreats(&self, mv: Move) -> bool {
        self.turn().relative_rank(mv.to().rank()) < self.turn().relative_rank(mv.from().rank())
    }

    fn gives_check(&self, mv: Move) -> bool {
        self.now.scores(mv) || self.now.after(mv).shots[self.now.turn]
    }

    fn gain(&self, mv: Move) -> i32 {
        let victim = self.now.board.role_at(mv.to()).filter(|_| mv.moves_a_man());
        let goals = i32::from(self.now.scores(mv)) - i32::from(mv.kicks_into(goal_of(self.now.turn)));
        victim.map_or(0, value) + goals * GOAL_GAIN
    }

    fn see_ge(&self, mv: Move, threshold: i32) -> bool {
        let TurfWars { board, turn, .. } = &self.now;
        let exposed = board.role_at(mv.from()).filter(|_| mv.moves_a_man() && !mv.kicks_into(GOALS));
        let mut occupied = board.occupied().without(mv.from());
        exchange::survives(self.gain(mv) - threshold, exposed.map_or(0, value), |by_mover| {
            let attackers = board.attacks_to(mv.to(), *turn ^ !by_mover, occupied) & occupied;
            let (role, from) = CHEAPEST_FIRST
                .into_iter()
                .find_map(|role| Some((role, (attackers & board.by_role(role)).first()?)))?;
            occupied.discard(from);
            Some(value(role))
        })
    }

    /// A kick is filed by the ball's path, and the ball takes the place of the pawn that this game lacks.
    #[inline]
    fn index(&self, mv: Move) -> MoveIndex {
        let (side, board) = (self.now.turn as usize, &self.now.board);
        let (role, from, to) = match mv.kick() {
            Some(target) => (Role::Pawn, mv.to(), target),
            None => (board.role_at(mv.from()).unwrap_or(Role::Pawn), mv.from(), mv.to()),
        };
        MoveIndex {
            path: ((side * 2 + usize::from(mv.kick().is_some())) * 64 + from as usize) * 64 + to as usize,
            arrival: (side * 6 + role as usize - 1) * 64 + to as usize,
            victim: board.role_at(mv.to()).map_or(0, |role| role as usize),
        }
    }
}
