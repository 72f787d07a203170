//! Chess as the search sees it: a stack of boards.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Color, Role};

use super::evaluation::{Evaluation, Ply};
use super::movegen::MAX_MOVES;
use super::retrograde::Retrograde;
use super::rules::FIFTY_MOVES;
use super::{Board, Chess, Move, attacks, features};
use crate::game::{
    CORRECTION_KEYS, Evaluator, Features, Game, MateTable, MoveIndex, PackedBoard, Ranked, Rules, Terms,
    Trainable, Variant, Verdict,
};
use crate::nnue::BuiltIn;

/// By role: the promise of moving it out of a cheaper man's reach, and the cost of moving it in.
static ESCAPE_PROMISE: [i32; 7] = [0, 0, 8_000, 8_000, 12_000, 18_000, 0];
/// The promise of a check from a square that the opponent does not attack, and from one that it does.
const CHECK_PROMISE: [i32; 2] = [8_000, 5_000];

/// A line of play in chess.
pub struct ChessGame {
    /// Entries past `ply` are stale, and are kept so that a move can copy its board straight into place.
    line: Vec<Ply>,
    ply: usize,
    evaluation: Option<Evaluation>,
}

impl ChessGame {
    #[inline]
    pub(super) fn board(&self) -> &Board {
        &self.line[self.ply].board
    }

    /// The position, if tablebases of so many men could hold it.
    #[inline]
    pub fn as_ending(&self, most_men: usize) -> Option<Chess> {
        let board = self.board();
        (usize::from(board.head_count) <= most_men && board.castling.is_empty()).then(|| board.to_chess())
    }

    /// Extends the line with a copy of its last board, for the caller to change.
    #[inline]
    fn extend(&mut self, moved: bool) -> &mut Board {
        self.ply += 1;
        if self.ply == self.line.len() {
            self.line.extend_from_within(..);
        }
        let (earlier, later) = self.line.split_at_mut(self.ply);
        later[0] = Ply { board: earlier[self.ply - 1].board, moved, computed: false };
        &mut later[0].board
    }
}

fn root(position: &Chess) -> Ply {
    Ply { board: position.into(), moved: false, computed: false }
}

impl Trainable for ChessGame {
    const FEATURES: Features = features::FEATURES;

    fn built_in() -> &'static BuiltIn {
        static NETWORK: BuiltIn = BuiltIn::new(&tabiya_nets::CHESS);
        &NETWORK
    }

    fn position(&self) -> Chess {
        self.board().to_chess()
    }

    fn packed_board(position: &Chess) -> PackedBoard {
        features::packed_board(position)
    }
}

impl MateTable<ChessGame> for Retrograde {
    fn depth(&self) -> u32 {
        self.depth()
    }

    fn extend(&mut self) -> u64 {
        self.extend()
    }

    fn mates_within(&self, game: &ChessGame, moves: u32) -> Option<bool> {
        self.mates_within(game.board(), moves)
    }
}

impl Game for ChessGame {
    type Rules = Chess;
    type Move = Move;
    type MoveList = ArrayVec<Ranked<Move>, MAX_MOVES>;

    const PATHS: usize = 2 * 4 * 64 * 64;
    const ARRIVALS: usize = 2 * 6 * 64;
    const VICTIMS: usize = 2 * 6;
    const BENCH: &'static str = include_str!("bench.epd");

    fn mate_table(&self, attacker: Color) -> Option<Box<dyn MateTable<Self>>> {
        Some(Box::new(Retrograde::new(self.board(), attacker)?))
    }

    fn new(evaluator: Evaluator) -> Self {
        let evaluation = match evaluator {
            Evaluator::Material => None,
            Evaluator::Network(network) => Some(Evaluation::new(network)),
        };
        Self { line: vec![root(&Chess::start(Variant::Chess))], ply: 0, evaluation }
    }

    fn set_root(&mut self, position: &Chess) {
        self.line[0] = root(position);
        self.ply = 0;
    }

    #[inline]
    fn make(&mut self, mv: Move) {
        self.extend(true).play(mv);
    }

    fn make_null_move(&mut self) {
        self.extend(false).make_null_move();
    }

    #[inline]
    fn unmake(&mut self) {
        self.ply -= 1;
    }

    #[inline]
    fn turn(&self) -> Color {
        self.board().turn
    }

    #[inline]
    fn key(&self) -> u64 {
        self.board().keys.full
    }

    #[inline]
    fn key_after(&self, mv: Move) -> u64 {
        self.board().key_after(mv)
    }

    #[inline]
    fn correction_keys(&self) -> [u64; CORRECTION_KEYS] {
        let keys = &self.board().keys;
        [keys.pawns, keys.minors, keys.non_pawns[0], keys.non_pawns[1]]
    }

    #[inline]
    fn reversible_plies(&self) -> u32 {
        self.board().reversible_plies
    }

    #[inline]
    fn plies_until_draw(&self) -> i32 {
        FIFTY_MOVES.saturating_sub(self.board().reversible_plies) as i32
    }

    #[inline]
    fn has_upcoming_repetition(&self) -> bool {
        let now = self.board();
        let reach = (now.reversible_plies as usize).min(self.ply.saturating_sub(1));
        let returns_to = |then: &Board| {
            let moved = now.men.occupied() ^ then.men.occupied();
            let (from, to) = (
                (moved & now.men.side(now.turn)).single_square()?,
                (moved & then.men.occupied()).single_square()?,
            );
            Some(Move::new(from, to, false))
                .filter(|&mv| now.key_after(mv) == then.keys.full && now.is_legal(mv))
        };
        (3..reach + 1).step_by(2).any(|back| {
            returns_to(&self.line[self.ply - back].board).is_some()
                && self.line[self.ply - back + 1..=self.ply].iter().all(|ply| ply.moved)
        })
    }

    #[inline]
    fn verdict(&self) -> Option<Verdict> {
        let board = self.board();
        if !board.has_legal_move() {
            return Some(if self.in_check() { Verdict::Lost } else { Verdict::Drawn });
        }
        (board.reversible_plies >= FIFTY_MOVES || board.is_dead()).then_some(Verdict::Drawn)
    }

    #[inline]
    fn in_check(&self) -> bool {
        self.board().checkers.any()
    }

    #[inline]
    fn is_threatened(&self) -> bool {
        let Board { men, threats, turn, .. } = self.board();
        let attacked = (men.role(Role::Knight) | men.role(Role::Bishop)) & threats.pawns
            | men.role(Role::Rook) & threats.below_rook()
            | men.role(Role::Queen) & threats.below_queen();
        (attacked & men.side(*turn)).any()
    }

    #[inline]
    fn is_fortress(&self) -> bool {
        self.board().is_fortress()
    }

    fn is_known_draw(&self) -> bool {
        Color::ALL.into_iter().any(|side| self.board().cannot_win(side))
    }

    /// Zugzwang is common only when a side has nothing but king and pawns.
    #[inline]
    fn allows_null_move(&self) -> bool {
        let Board { men, turn, .. } = self.board();
        (men.side(*turn) & !men.role(Role::Pawn)).more_than_one()
    }

    #[inline]
    fn terms(&mut self) -> Terms {
        let material = self.turn().fold_wb(1, -1) * self.board().balance;
        let (network, finishing) = match (&mut self.evaluation, self.line[self.ply].board.finishing_term()) {
            (None, _) => (0, 0),
            (Some(_), Some(finishing)) => (0, finishing),
            (Some(evaluation), None) => {
                let network = evaluation.of(&mut self.line[..=self.ply]);
                let lead = material + network;
                (network, if self.board().cannot_win(self.turn() ^ (lead < 0)) { -lead } else { 0 })
            }
        };
        Terms { material, network, finishing }
    }

    #[inline]
    fn noisy_moves(&self, mut found: impl FnMut(Move)) {
        self.board().generate::<true, false>(
            Bitboard::FULL,
            #[inline(always)]
            |mv, _| found(mv),
        );
    }

    #[inline]
    fn quiet_moves(&self, mut found: impl FnMut(Move, i32)) {
        let board @ Board { men, threats, .. } = self.board();
        let (king, none) = (men.king(!board.turn), Bitboard::EMPTY);
        let diagonal = attacks::bishop_attacks(king, men.occupied());
        let straight = attacks::rook_attacks(king, men.occupied());
        let (pawn, knight) = (attacks::pawn_attacks(!board.turn, king), attacks::knight_attacks(king));
        let checks = [none, pawn, knight, diagonal, straight, diagonal | straight, none];
        let perils =
            [none, none, threats.pawns, threats.pawns, threats.below_rook(), threats.below_queen(), none];
        board.generate::<false, true>(
            Bitboard::FULL,
            #[inline(always)]
            |mv, role| {
                let peril = perils[role as usize];
                let escape = i32::from(peril.contains(mv.from())) - i32::from(peril.contains(mv.to()));
                let check = i32::from(checks[role as usize].contains(mv.to()));
                let check_promise = CHECK_PROMISE[usize::from(threats.all.contains(mv.to()))];
                found(mv, escape * ESCAPE_PROMISE[role as usize] + check * check_promise);
            },
        );
    }

    #[inline]
    fn all_moves(&self, mut found: impl FnMut(Move)) {
        self.board().generate::<true, true>(Bitboard::FULL, |mv, _| found(mv));
    }

    #[inline]
    fn mating_candidates(&self, found: impl FnMut(Move)) {
        self.board().mating_candidates(found);
    }

    #[inline]
    fn is_legal(&self, mv: Move) -> bool {
        self.board().is_legal(mv)
    }

    #[inline]
    fn is_noisy(&self, mv: Move) -> bool {
        mv.is_noisy()
    }

    fn retreats(&self, mv: Move) -> bool {
        self.turn().relative_rank(mv.to().rank()) < self.turn().relative_rank(mv.from().rank())
    }

    /// Sees direct checks, and misses discovered ones.
    #[inline]
    fn gives_check(&self, mv: Move) -> bool {
        let board = self.board();
        let piece = mv.promotion().unwrap_or(board.mover(mv)).of(board.turn);
        attacks::attacks(mv.to(), piece, board.men.occupied().without(mv.from()))
            .contains(board.men.king(!board.turn))
    }

    #[inline]
    fn takes_last_mover(&self, mv: Move) -> bool {
        let theirs = |ply: usize| self.line[ply].board.men.side(!self.turn());
        (theirs(self.ply) & !theirs(self.ply.saturating_sub(1))).contains(mv.to())
    }

    #[inline]
    fn gain(&self, mv: Move) -> i32 {
        self.board().gain(mv)
    }

    #[inline]
    fn see_ge(&self, mv: Move, threshold: i32) -> bool {
        self.board().see_ge(mv, threshold)
    }

    #[inline(always)]
    fn index(&self, mv: Move) -> MoveIndex {
        let board = self.board();
        let (side, from, to) = (board.turn as usize, mv.from() as usize, mv.to() as usize);
        let [flees, dares] =
            [mv.from(), mv.to()].map(|square| usize::from(board.threats.all.contains(square)));
        MoveIndex {
            path: (((side * 2 + flees) * 2 + dares) * 64 + from) * 64 + to,
            arrival: (side * 6 + board.mover(mv) as usize - 1) * 64 + to,
            victim: board.victim(mv).map_or(0, |role| role as usize) * 2 + dares,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::chess::testing::position;

    fn game(fen: &str) -> ChessGame {
        let mut game = ChessGame::new(Evaluator::Material);
        game.set_root(&position(fen));
        game
    }

    #[test]
    fn only_a_cheaper_attacker_harasses() {
        let harassed = |fen| game(fen).is_threatened();
        assert!(harassed("4k3/8/8/2p5/3N4/8/8/4K3 w") && harassed("3rk3/8/8/8/3Q4/8/8/4K3 w"));
        assert!(!harassed("3rk3/8/8/8/3R4/8/8/4K3 w") && !harassed("4k3/8/8/2p5/3N4/8/8/4K3 b"));
    }

    #[test]
    fn the_last_mover_is_told_from_other_victims() {
        let mut game = game("4k3/3p4/8/5p2/4P3/8/8/4K3 b");
        let play = |game: &ChessGame, text| game.position().parse_move(text).unwrap();
        game.make(play(&game, "d7d5"));
        assert_eq!(["e4d5", "e4f5"].map(|text| game.takes_last_mover(play(&game, text))), [true, false]);
    }
}
