//! A game in, judgements of its moves out.
//!
//! `analysis` asks the engine about every position, `judgement` compares each move with the best one, and
//! `reason` says why one is bad or good. `people` compares it with other players' moves. `pipeline` does that for
//! many games, and `ledger` lets it resume. The other files put the result into words and pictures.

mod analysis;
mod annotate;
mod diagram;
mod evaluation;
mod exercises;
mod game;
pub mod html;
mod judgement;
mod ledger;
mod people;
mod pipeline;
mod plain;
mod reason;
mod receipt;
mod view;

pub use analysis::{analyse, evaluation};
pub use annotate::annotated;
pub use evaluation::{Evaluation, winning_chances};
pub use exercises::{EXERCISE_ID, exercises};
pub use game::Review;
use judgement::Findable;
pub use judgement::{Judged, Judgement};
pub use ledger::{Earlier, Ledger};
pub use pipeline::{Done, review_all};
pub use plain::plain_review;
pub use reason::{Claim, Motif, Praise, Stance, gist, plies_to_point, punishment};
pub use receipt::{REVIEW_TAG, take_review};
pub use view::GameReview;
