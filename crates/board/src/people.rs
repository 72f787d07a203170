//! The moves that people would play in a position.

use serde::{Deserialize, Serialize};
use tabiya_core::game::Variant;
use tabiya_core::game::chess::Chess;
use tabiya_core::human::{Mind, Mover, foremost, imitable};

use super::Answer;
use super::played::{Played, Ply};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Poll {
    game: Played,
    rating: i32,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LikelyMove {
    ply: Ply,
    /// From 0 to 1.
    share: f32,
}

/// The likeliest first. Only chess has any.
pub fn likely(Poll { game, rating }: Poll) -> Answer<Vec<LikelyMove>> {
    if game.variant.game() != Variant::Chess {
        return Ok(Vec::new());
    }
    let history = game.history::<Chess>()?;
    let likely = Mind::built_in()?.likely(&history, Mover::rapid(imitable(rating)));
    let ply = |mv| Ply::new(history.position(), Some(mv));
    Ok(foremost(&likely).iter().map(|one| LikelyMove { ply: ply(one.mv), share: one.probability }).collect())
}
