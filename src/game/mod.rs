//! What a game must provide: [`Rules`] for referees and boards, and [`Game`] for the search.

pub mod chess;
mod ending;
mod exchange;
mod history;
mod language;
mod learning;
mod notation;
mod perft;
mod random;
mod rules;
mod scene;
mod searchable;
mod spelling;
mod tablebase;
#[cfg(test)]
pub mod testing;
pub mod tri_d;
pub mod turf_wars;
mod variant;

pub use ending::{Ending, Outcome, Rule};
pub use history::{History, Trail};
pub use language::Language;
use learning::FreshEvaluation;
pub use learning::{Features, Inputs, Reading, Relations, Snapshot, Trainable, output_bucket};
pub use perft::{perft, perft_by_move};
pub use random::{Random, scramble, unseeded};
pub use rules::{Parsed, PositionError, Rules};
pub use scene::{AttackBoard, Cell, ColorName, Layout, Scenic, Step};
pub use searchable::{
    CERTAIN_WIN, CORRECTION_KEYS, Evaluator, Game, MoveIndex, MoveList, PackedMove, Ranked, Terms, Verdict,
};
pub use shakmaty::{ByColor, Color};
pub use tablebase::{Census, Grade, MateTable, ProbeRules, Tablebase};
pub use variant::Variant;
pub(crate) use variant::with_game;
