//! What the model is told about a position and each of its moves.
//!
//! A few million moves are too few to learn the rules' consequences from, so it is told what an engine
//! knows. Everything is seen from the mover's side of the board.

mod glance;
mod inputs;
mod moves;
mod past;
mod position;
mod survey;

use glance::Glance;
pub use glance::MATE;
use inputs::Case;
pub use inputs::{Inputs, UNIT};
pub use moves::Calculation;
use past::Past;
use shakmaty::{Color, Position, Role, Square};
use survey::Survey;

use crate::game::chess::{Chess, ChessGame, Move};
use crate::game::{Game, History, Rules};

/// Stands in a model's file. It must change whenever a fact does, since the model must then be fitted again.
pub const FEATURE_SET: u32 = 1;

/// The rows and the numbers of each.
pub const POSITION_SIZES: [usize; 2] = [106, 30];
pub const MOVE_SIZES: [usize; 2] = [17, 85];

pub type PositionInputs = Inputs<{ POSITION_SIZES[0] }, { POSITION_SIZES[1] }>;
pub type MoveInputs = Inputs<{ MOVE_SIZES[0] }, { MOVE_SIZES[1] }>;

/// Who is to move, and at what pace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mover {
    pub rating: i32,
    /// The clock's start and 40 increments, which is how Lichess tells blitz from rapid.
    pub seconds: u32,
}

impl Mover {
    /// At 10+0, the commonest rapid clock.
    pub fn rapid(rating: i32) -> Self {
        Self { rating, seconds: 600 }
    }
}

/// A position with its legal moves, each glanced at.
pub struct Situation {
    position: Chess,
    survey: Survey,
    past: Past,
    pub moves: Vec<Move>,
    glances: Vec<Glance>,
    /// The evaluation, for the mover.
    eval: i32,
    /// What the opponent would win if it were to move.
    threat: i32,
}

impl Situation {
    /// `game` is only used for its evaluation.
    pub fn new(history: &History<Chess>, game: &mut ChessGame) -> Self {
        let (position, moves) = (history.position().clone(), history.position().legal_moves());
        game.set_root(&position);
        let (eval, threat) = (glance::evaluate(game), glance::threat(game));
        let glance = |&mv: &Move| {
            game.make(mv);
            let glance = Glance::after(game);
            game.unmake();
            glance
        };
        let (glances, survey) =
            (moves.iter().map(glance).collect(), Survey::new(position.as_shakmaty().board()));
        Self { position, survey, past: Past::of(history), moves, glances, eval, threat }
    }

    pub fn position_inputs(&self, mover: Mover) -> PositionInputs {
        position::facts(self, mover).finish()
    }

    /// `calculations` are for the few moves that were searched, or none.
    pub fn move_inputs(&self, calculations: &[Calculation]) -> Vec<MoveInputs> {
        let baseline = moves::Baseline::new(self, calculations);
        (0..self.moves.len()).map(|place| moves::facts(self, &baseline, place).finish()).collect()
    }

    fn us(&self) -> Color {
        self.position.turn()
    }

    /// A square as the mover sees it.
    fn square(&self, square: Square) -> Case {
        Case(self.us().fold_wb(square, square.flip_vertical()) as usize, 64)
    }
}

/// How many rows of weights the facts about a position need, and those about a move.
pub fn row_counts() -> [usize; 2] {
    let start = History::new(Chess::start(Default::default()));
    let situation = Situation::new(&start, &mut ChessGame::new(crate::game::Evaluator::Material));
    let baseline = moves::Baseline::new(&situation, &[]);
    [
        position::facts(&situation, Mover::rapid(0)).row_count(),
        moves::facts(&situation, &baseline, 0).row_count(),
    ]
}

/// A player's chances out of 1,000, on a curve as gentle as people's results are.
pub fn chances(centipawns: i32) -> i32 {
    (1000.0 / (1.0 + libm::expf(centipawns as f32 / -270.0))) as i32
}

fn role(role: Role) -> Case {
    Case(role as usize - 1, 6)
}

fn role_or_none(role: Option<Role>) -> Case {
    Case(role.map_or(0, |role| role as usize), 7)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Evaluator;
    use crate::game::chess::testing::history;

    fn inputs(fen: &str, moves: &str) -> (PositionInputs, Vec<MoveInputs>) {
        let situation = Situation::new(&history(fen, moves), &mut ChessGame::new(Evaluator::Material));
        let (mut position, mut moves) =
            (situation.position_inputs(Mover::rapid(1500)), situation.move_inputs(&[]));
        position.rows.sort();
        moves.sort_by_key(|inputs| (inputs.rows, inputs.numbers));
        (position, moves)
    }

    #[test]
    fn black_is_told_what_white_would_be() {
        let white = inputs("r3k2r/pp3ppp/2n5/3p2q1/1b1P4/2N2N2/PP3PPP/R2QK2R w KQkq - 0 12", "e1g1 b4c3");
        let black = inputs("r2qk2r/pp3ppp/2n2n2/1B1p4/3P2Q1/2N5/PP3PPP/R3K2R b KQkq - 0 12", "e8g8 b5c6");
        assert_eq!(white.1, black.1);
        assert_eq!(white.0.rows, black.0.rows);
    }

    #[test]
    fn the_fullest_board_fits() {
        let (position, moves) = inputs(
            "rnbqkbnr/8/pppppppp/8/8/PPPPPPPP/8/RNBQKBNR w KQkq - 0 1",
            "a3a4 a6a5 b3b4 b6b5 c3c4 c6c5",
        );
        let [position_rows, move_rows] = row_counts();
        assert!(position.rows.iter().all(|&row| usize::from(row) < position_rows));
        assert!(moves.iter().flat_map(|inputs| inputs.rows).all(|row| usize::from(row) < move_rows));
    }
}
