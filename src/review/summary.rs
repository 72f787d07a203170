//! One player's mistakes over many games.

use std::collections::BTreeMap;

use super::judgement::Judged;
use super::{Judgement, Review};
use crate::game::chess::Chess;
use crate::game::{Color, Rules};
use crate::text::one_line;

/// The last move of the opening, and the most material in an endgame: a queen and six pawns each.
const OPENING_MOVES: u32 = 12;
const ENDGAME_MATERIAL: u32 = 30;

/// How many inaccuracies, mistakes and blunders.
pub type Counts = [u64; 3];

#[derive(Default)]
pub struct Summary {
    pub games: u64,
    accuracy_sum: f64,
    pub by_motif: BTreeMap<&'static str, Counts>,
    pub by_phase: BTreeMap<&'static str, Counts>,
}

fn phase(position: &Chess) -> &'static str {
    match position.material() {
        ..=ENDGAME_MATERIAL => "endgame",
        _ if position.move_number() <= OPENING_MOVES => "opening",
        _ => "middlegame",
    }
}

/// The sides that `player` had in a game. Names match in any case and spacing.
fn sides(review: &Review, player: &str) -> impl Iterator<Item = Color> {
    let plain = |name: &str| one_line(name).to_lowercase();
    Color::ALL.into_iter().filter(move |&side| plain(review.player(side)) == plain(player))
}

impl Summary {
    pub fn add(&mut self, review: &Review, player: &str) {
        for side in sides(review, player) {
            let Some(accuracy) = review.accuracy(side) else { continue };
            (self.games, self.accuracy_sum) = (self.games + 1, self.accuracy_sum + accuracy);
            for (judged, judgement) in
                review.moves_of(side).filter_map(|judged| Some((judged, judged.judgement?)))
            {
                let motif = judged.reason.as_ref().map_or("other", |reason| reason.motif);
                self.by_motif.entry(motif).or_default()[judgement as usize] += 1;
                self.by_phase.entry(phase(&judged.position)).or_default()[judgement as usize] += 1;
            }
        }
    }

    /// The average over the games.
    pub fn accuracy(&self) -> f64 {
        self.accuracy_sum / self.games.max(1) as f64
    }
}

/// The player's mistakes and blunders as EPD, a line each, for `tabiya suite` or a GUI's trainer.
pub fn exercises(review: &Review, player: &str) -> String {
    let exercise = |judged: &Judged| {
        let fen = judged.position.fen();
        let fields: Vec<&str> = fen.split(' ').take(Chess::EPD_FIELDS).collect();
        let (best, played, number) = (judged.best()?, judged.san(), review.number);
        let (label, remark) = (judged.position.move_label(), judged.remark()?);
        Some(format!(
            "{} bm {best}; am {played}; id \"game {number}, move {label}\"; c0 \"{remark}\";\n",
            fields.join(" ")
        ))
    };
    let moves = sides(review, player).flat_map(|side| review.moves_of(side));
    moves.filter(|judged| judged.judgement >= Some(Judgement::Mistake)).filter_map(exercise).collect()
}
