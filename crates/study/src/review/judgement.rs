//! How much each move cost its player.

use serde::{Deserialize, Serialize};
use tabiya_core::game::Rules;
use tabiya_core::game::chess::{Chess, Move};
use tabiya_engine::Score;
use tabiya_record::Opening;

use super::reason::{Praise, Reason, explain, misses_short_mate, praise};
use super::{Evaluation, winning_chances};

/// Plies of a line that are shown.
pub(super) const LINE_SHOWN: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// By the points of winning chances that a move lost.
    pub(crate) fn of(loss: f64) -> Option<Self> {
        Self::ALL
            .into_iter()
            .zip([5.0, 10.0, 15.0])
            .rfind(|&(_, from)| loss >= from)
            .map(|(judgement, _)| judgement)
    }

    pub fn name(self) -> &'static str {
        ["inaccuracy", "mistake", "blunder"][self as usize]
    }

    pub fn symbol(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }
}

/// The points of winning chances that a move loses, unless it is the best. Each score is for the side to move.
pub(super) fn loss(before: &Evaluation, after: &Evaluation) -> f64 {
    (winning_chances(before.score) + winning_chances(after.score) - 100.0).max(0.0)
}

/// The average over some moves of a mark out of 100, which halves with each 15 points lost.
pub(super) fn accuracy(losses: impl Iterator<Item = f64>) -> Option<f64> {
    let marks: Vec<f64> = losses.map(|loss| 100.0 * (-loss / 15.0).exp2()).collect();
    (!marks.is_empty()).then(|| marks.iter().sum::<f64>() / marks.len() as f64)
}

/// How many players of a rating would have found the best move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Findable {
    pub rating: i32,
    /// From 0 to 1.
    pub share: f64,
}

/// One move of the game.
pub struct Judged {
    /// The position that it was played in.
    pub position: Chess,
    /// `None` for a pass.
    pub played: Option<Move>,
    /// The score after it, for the side that is then to move.
    pub reply_score: Score,
    /// Points of winning chances.
    pub loss: f64,
    pub judgement: Option<Judgement>,
    pub best_line: Vec<Move>,
    /// The engine's line after it.
    pub refutation: Vec<Move>,
    /// Why it is a fault.
    pub reason: Option<Reason>,
    pub praise: Option<(Praise, Reason)>,
    /// It stays on a named opening's line, and is no blunder.
    pub is_book: bool,
    /// For a fault, once the review is [beside people](super::Review::beside_people).
    pub findable: Option<Findable>,
}

impl Judged {
    /// Judges a legal move, by the evaluations of the positions before and after it.
    pub fn new(position: &Chess, mv: Move, before: &Evaluation, after: &Evaluation) -> Self {
        // The list of openings names traps and jokes too, such as the Fool's Mate.
        Self::excusing(Some(Judgement::Mistake), position, mv, before, after)
    }

    /// The same, but a move in the list of openings is forgiven no worse a judgement than `excused`.
    pub fn excusing(
        excused: Option<Judgement>,
        position: &Chess,
        mv: Move,
        before: &Evaluation,
        after: &Evaluation,
    ) -> Self {
        let (next, mut judged) = (position.after(mv), Self::unjudged(position, before, after));
        (judged.played, judged.refutation) = (Some(mv), next.read_line(&after.line));
        if judged.best_line.first().is_some_and(|&best| best != mv) {
            judged.loss = loss(before, after);
            let missed_mate =
                || misses_short_mate(position, mv, before, after).then_some(Judgement::Inaccuracy);
            judged.judgement = Judgement::of(judged.loss).or_else(missed_mate);
        }
        judged.is_book = judged.judgement <= excused && Opening::is_book(&next);
        if judged.is_book {
            judged.judgement = None;
        } else if judged.judgement.is_some() {
            judged.reason = explain(position, mv, before, after);
        } else {
            judged.praise = praise(position, mv, [before, after], judged.loss);
        }
        judged
    }

    /// As a pass is left.
    pub(super) fn unjudged(position: &Chess, before: &Evaluation, after: &Evaluation) -> Self {
        Self {
            position: position.clone(),
            played: None,
            reply_score: after.score,
            loss: 0.0,
            judgement: None,
            best_line: position.read_line(&before.line),
            refutation: Vec::new(),
            reason: None,
            praise: None,
            is_book: false,
            findable: None,
        }
    }

    pub fn symbol(&self) -> Option<&'static str> {
        self.judgement.map(Judgement::symbol).or(self.praise.as_ref().map(|(praise, _)| praise.symbol()))
    }

    /// The reason for its judgement or its praise.
    pub fn grounds(&self) -> Option<&Reason> {
        self.reason.as_ref().or(self.praise.as_ref().map(|(_, reason)| reason))
    }

    pub fn san(&self) -> String {
        self.played.map_or("--".into(), |mv| self.position.san(mv))
    }

    /// The move with its number and its mark, such as `12... Nf6?`.
    pub fn title(&self) -> String {
        format!("{} {}{}", self.position.move_label(), self.san(), self.symbol().unwrap_or_default())
    }

    pub fn best(&self) -> Option<String> {
        self.best_line.first().map(|&mv| self.position.san(mv))
    }

    /// As much of the best line as is shown.
    pub fn better_moves(&self) -> &[Move] {
        &self.best_line[..self.best_line.len().min(LINE_SHOWN)]
    }

    pub fn better_line(&self) -> String {
        self.position.line_text(self.better_moves())
    }

    /// The judgement of a fault, and the reason if there is one.
    pub fn remark(&self) -> Option<String> {
        self.judgement.and_then(|_| self.comment())
    }

    /// The same, or the praise of a good move, or that it is a book move.
    pub fn comment(&self) -> Option<String> {
        let praise = self.praise.as_ref().map(|(praise, _)| praise.name());
        let name = self.judgement.map(Judgement::name).or(praise).or(self.is_book.then_some("book move"))?;
        let (first, rest) = name.split_at(1);
        let grounds = self.grounds().map(|reason| format!(" {}", reason.sentence));
        Some(format!("{}{rest}.{}", first.to_uppercase(), grounds.unwrap_or_default()))
    }

    /// White's winning chances after the move.
    pub fn white_chances(&self) -> f64 {
        let reply = winning_chances(self.reply_score);
        self.position.turn().fold_wb(100.0 - reply, reply)
    }

    /// The score after the move, from White's side. A checkmate has none.
    pub fn white_score(&self) -> Option<Score> {
        (self.reply_score != Score::Mate(0)).then(|| self.reply_score.for_white(!self.position.turn()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn judgements_start_at_5_10_and_15_points() {
        let [small, medium, large] = Judgement::ALL.map(Some);
        assert_eq!(
            [4.9, 5.0, 9.9, 10.0, 15.0, 99.0].map(Judgement::of),
            [None, small, small, medium, large, large]
        );
    }

    #[test]
    fn a_knight_dropped_when_a_rook_up_is_a_blunder() {
        let loss = winning_chances(Score::Centipawns(500)) - winning_chances(Score::Centipawns(200));
        assert_eq!(Judgement::of(loss), Some(Judgement::Blunder));
    }
}
