//! What a game must provide: [`Rules`] for referees and boards, and [`Game`] for the search.

pub mod chess;
mod dispatch;
mod ending;
mod exchange;
mod history;
mod language;
mod learning;
mod notation;
mod parsed;
mod perft;
mod random;
mod rules;
mod scene;
mod searchable;
mod spelling;
mod tablebase;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
pub mod tri_d;
pub mod turf_wars;
mod variant;

pub use ending::{Ending, Outcome, Rule};
pub use history::{History, KeyHistory};
pub use language::Language;
use learning::FreshEvaluation;
pub use learning::{Features, Inputs, PackedBoard, Reading, Relations, Trainable, output_bucket};
pub use parsed::{Parsed, PositionError};
pub use perft::{perft, perft_by_move};
pub use random::{Random, scramble};
pub use rules::Rules;
pub use scene::{AttackBoard, Cell, ColorName, Layout, Scenic, Step};
pub use searchable::{
    CERTAIN_WIN, CORRECTION_KEYS, Evaluator, Game, MateTable, MoveIndex, MoveList, PackedMove, Ranked, Terms,
    Verdict,
};
pub use shakmaty::{ByColor, Color};
pub use tablebase::{Census, Grade, ProbeRules, Tablebase};
pub use variant::Variant;

pub use crate::{with_game, with_rules};
