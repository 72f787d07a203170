//! A player's mistakes as a test suite.

use tabiya_core::game::Rules;
use tabiya_core::game::chess::Chess;

use super::{Judged, Judgement, Review};

/// Stands in each line, before its game's number.
pub const EXERCISE_ID: &str = "; id \"game ";

/// The player's mistakes and blunders as EPD, a line each, for `tabiya suite` or a GUI's trainer.
pub fn exercises(review: &Review, player: &str) -> String {
    let exercise = |judged: &Judged| {
        let fen = judged.position.fen();
        let fields: Vec<&str> = fen.split(' ').take(Chess::EPD_FIELDS).collect();
        let (best, played, number) = (judged.best()?, judged.san(), review.number);
        let (label, remark) = (judged.position.move_label(), judged.remark()?);
        Some(format!(
            "{} bm {best}; am {played}{EXERCISE_ID}{number}, move {label}\"; c0 \"{remark}\";\n",
            fields.join(" ")
        ))
    };
    let moves = review.sides_of(player).flat_map(|side| review.moves_of(side));
    moves.filter(|judged| judged.judgement >= Some(Judgement::Mistake)).filter_map(exercise).collect()
}
