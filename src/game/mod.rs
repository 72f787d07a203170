//! What a game must provide: [`Rules`] for referees and boards, and [`Game`] for the search.

pub mod chess;
mod history;
mod perft;
mod random;
mod rules;
mod searchable;
mod tablebase;
mod variant;

pub use history::{History, Trail};
pub use perft::{perft, perft_by_move};
pub use random::{Random, scramble, unseeded};
pub use rules::{Ending, Outcome, Parsed, PositionError, Rules};
pub use searchable::{
    CORRECTION_KEYS, Evaluator, Game, MoveIndex, MoveList, PackedMove, Ranked, Terms, Verdict,
};
pub use shakmaty::{ByColor, Color};
pub use tablebase::{ProbeRules, Tablebase};
pub use variant::Variant;
pub(crate) use variant::with_game;
