//! How much each move cost its player.

use serde_json::{Value, json};

use super::Opinion;
use super::reason::{Reason, explain};
use crate::engine::Score;
use crate::game::chess::{Chess, Move};
use crate::game::{Color, Rules};
use crate::record::Record;

/// Plies of a line that are shown.
const LINE_SHOWN: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// By the points of winning chances that a move lost.
    fn of(loss: f64) -> Option<Self> {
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

/// A person's chances out of 100, on the curve that Lichess fitted to its players' games. An engine's own
/// curve is so steep that it would shrug at a knight dropped when a rook up.
pub fn winning_chances(score: Score) -> f64 {
    100.0 / (1.0 + (-0.003_68 * f64::from(score.as_centipawns())).exp())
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
    pub reason: Option<Reason>,
}

impl Judged {
    pub fn san(&self) -> String {
        self.played.map_or("--".into(), |mv| self.position.san(mv))
    }

    /// The move with its number and its mark, such as `12... Nf6?`.
    pub fn title(&self) -> String {
        format!(
            "{} {}{}",
            self.position.move_label(),
            self.san(),
            self.judgement.map_or("", Judgement::symbol)
        )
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

    /// The judgement, and the reason if there is one.
    pub fn remark(&self) -> Option<String> {
        let (first, rest) = self.judgement?.name().split_at(1);
        let reason = self.reason.as_ref().map(|reason| format!(" {}", reason.sentence));
        Some(format!("{}{rest}.{}", first.to_uppercase(), reason.unwrap_or_default()))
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

/// A game with its moves judged.
pub struct Review {
    /// Its place in the file, from 1.
    pub number: usize,
    pub record: Record<Chess>,
    pub moves: Vec<Judged>,
}

impl Review {
    /// `opinions` has one for each position of the game.
    pub fn new(number: usize, record: Record<Chess>, opinions: &[Opinion]) -> Self {
        let judge = |((position, played), [before, after]): ((Chess, Option<Move>), &[Opinion; 2])| {
            let best_line = position.read_line(&before.line);
            let erred = played.filter(|mv| best_line.first().is_some_and(|best| best != mv));
            let loss = erred.map_or(0.0, |_| {
                (winning_chances(before.score) + winning_chances(after.score) - 100.0).max(0.0)
            });
            let judgement = Judgement::of(loss);
            let reason = erred.filter(|_| judgement.is_some()).and_then(|mv| {
                let line = [vec![mv], position.after(mv).read_line(&after.line)].concat();
                explain(&position, (&line, after.score), (&best_line, before.score))
            });
            Judged { position, played, reply_score: after.score, loss, judgement, best_line, reason }
        };
        let steps = record.tree.steps().map(|(position, played, _)| (position, played));
        Self { number, moves: steps.zip(opinions.array_windows()).map(judge).collect(), record }
    }

    pub fn player(&self, side: Color) -> &str {
        self.record.tags.get(side.fold_wb("White", "Black")).unwrap_or("?")
    }

    pub fn moves_of(&self, side: Color) -> impl Iterator<Item = &Judged> {
        self.moves.iter().filter(move |judged| judged.position.turn() == side && judged.played.is_some())
    }

    pub fn count(&self, side: Color, judgement: Judgement) -> usize {
        self.moves_of(side).filter(|judged| judged.judgement == Some(judgement)).count()
    }

    /// The average over a side's moves of a mark out of 100, which halves with each 15 points lost.
    pub fn accuracy(&self, side: Color) -> Option<f64> {
        let marks: Vec<f64> =
            self.moves_of(side).map(|judged| 100.0 * (-judged.loss / 15.0).exp2()).collect();
        (!marks.is_empty()).then(|| marks.iter().sum::<f64>() / marks.len() as f64)
    }

    /// A side's accuracy and its count of each judgement.
    pub fn scorecard(&self, side: Color) -> String {
        let accuracy = self.accuracy(side).map_or("-".into(), |accuracy| format!("{accuracy:.0}%"));
        let [inaccuracies, mistakes, blunders] = Judgement::ALL.map(|judgement| self.count(side, judgement));
        format!("accuracy {accuracy}; inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}")
    }

    pub fn to_json(&self) -> Value {
        let one = |(judged, ply): (&Judged, usize)| {
            json!({
                "ply": ply,
                "san": judged.san(),
                "score": judged.white_score().map(Score::to_json),
                "judgement": judged.judgement.map(Judgement::name),
                "best": judged.best(),
                "line": judged.judgement.map(|_| judged.better_line()),
                "reason": judged.reason.as_ref().map(|reason| &reason.sentence),
                "motif": judged.reason.as_ref().map(|reason| reason.motif),
            })
        };
        json!({
            "game": self.number,
            "white": self.player(Color::White),
            "black": self.player(Color::Black),
            "result": self.record.result(),
            "accuracy": { "white": self.accuracy(Color::White), "black": self.accuracy(Color::Black) },
            "moves": self.moves.iter().zip(1..).map(one).collect::<Value>(),
        })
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
