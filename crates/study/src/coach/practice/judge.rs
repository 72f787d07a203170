//! Whether a move that was tried is right, and what follows it.
//!
//! A move of the solution needs no search. Any other is right if a review would find no fault with it.

use tabiya_core::game::chess::{Chess, Move};
use tabiya_core::game::{History, Rule, Rules};
use tabiya_engine::{Engine, Limits, Score};

use super::task::{Task, legal, texts};
use crate::library::{Error, Result};
use crate::review::{
    Claim, Evaluation, Judged, evaluation, gist, plies_to_point, punishment, winning_chances,
};

/// Points of winning chances, within which two moves are about as good.
const TOLERANCE: f64 = 5.0;
/// So many plies of a refutation are shown, unless its reason needs others.
const REFUTATION_SHOWN: usize = 4;
/// A line that leaves the solution may be so many plies longer, and one without a solution twice as many in all.
const DETOUR: usize = 4;

pub enum Ruling {
    /// With the reply, unless the puzzle is solved.
    Right {
        is_alternative: bool,
        reply: Option<String>,
    },
    Wrong {
        remark: String,
        refutation: Vec<String>,
        claim: Option<Box<Claim>>,
    },
}

/// A puzzle as far as it has been played, with the solver to move.
pub struct Judge<'a> {
    task: &'a Task,
    history: History<Chess>,
    /// Since the puzzle's position.
    plies: usize,
    /// What is left of the solution, if the moves so far have kept to it.
    expected: &'a [String],
    engine: &'a mut Engine,
    limits: &'a Limits,
}

impl<'a> Judge<'a> {
    pub fn new(task: &'a Task, moves: &[String], engine: &'a mut Engine, limits: &'a Limits) -> Result<Self> {
        if !moves.len().is_multiple_of(2) {
            return Err(Error::Refused("it is not the solver's turn".into()));
        }
        let history = task.history(moves)?;
        let played = history.move_texts().split_off(task.lead.iter().len());
        let expected = task.solution.strip_prefix(&played[..]).unwrap_or_default();
        engine.clear();
        Ok(Self { task, history, plies: moves.len(), expected, engine, limits })
    }

    pub fn rule(&mut self, text: &str) -> Result<Ruling> {
        let position = self.history.position().clone();
        let mv = legal(&position, text)?;
        let text = position.move_text(mv);
        if self.expected.first() == Some(&text) {
            let reply = self.expected.get(1).filter(|_| self.expected.len() > 2).cloned();
            return Ok(Ruling::Right { is_alternative: false, reply });
        }
        let is_answer = self.at_start(&self.task.answers).contains(&text);
        let is_alternative = !is_answer && self.known_move().is_some();
        if position.after(mv).ending().is_some_and(|ending| ending.rule == Rule::Checkmate) {
            return Ok(Ruling::Right { is_alternative, reply: None });
        }
        let after = self.evaluation_after(mv)?;
        if !is_answer && let Some(wrong) = self.find_fault(mv, &after)? {
            return Ok(wrong);
        }
        let line = led_by(text, after);
        Ok(Ruling::Right { is_alternative, reply: self.to_point(&line).get(1).cloned() })
    }

    /// The rest of the solution.
    pub fn reveal(&mut self) -> Result<Vec<String>> {
        if !self.expected.is_empty() {
            return Ok(self.expected.to_vec());
        }
        let line = self.evaluation_of_known_move()?.map_or_else(|| self.best(), Ok)?;
        Ok(self.to_point(&line).to_vec())
    }

    fn find_fault(&mut self, mv: Move, after: &Evaluation) -> Result<Option<Ruling>> {
        let (position, own) = (self.history.position().clone(), self.best()?);
        let (text, known) = (position.move_text(mv), self.evaluation_of_known_move()?);
        // An engine that does not see why a set's answer is good cannot say that another move is as good.
        let is_beyond_engine = self.task.played.is_none()
            && known
                .as_ref()
                .is_some_and(|known| winning_chances(own.score) - winning_chances(known.score) >= TOLERANCE);
        let before =
            known.filter(|known| known.score.as_centipawns() >= own.score.as_centipawns()).unwrap_or(own);
        let judged = Judged::new(&position, mv, &before, after);
        let is_fault = judged.judgement.is_some() || judged.loss >= TOLERANCE;
        let is_avoided = self.at_start(&self.task.avoid).contains(&text);
        let is_slow = self.is_slower_mate(&before, &led_by(text, after.clone()));
        if !(is_fault || is_avoided || is_slow || is_beyond_engine) {
            return Ok(None);
        }

        let chances = [winning_chances(before.score), 100.0 - winning_chances(after.score)];
        let shown = &judged.refutation[..judged.refutation.len().min(REFUTATION_SHOWN)];
        let (remark, refutation, claim) = match punishment(&position, mv, &before, after).filter(|_| is_fault)
        {
            Some(reason) => {
                // The line that it is compared with is the answer.
                let claim = Claim { instead: Vec::new(), ..reason.claim };
                (gist(&reason.sentence), claim.line[1..].to_vec(), Some(Box::new(claim)))
            }
            None if judged.loss >= TOLERANCE => {
                let [before, after] = chances.map(f64::round);
                let line = if shown.is_empty() { "The game is drawn, so" } else { "After the best reply" };
                let remark =
                    format!("There is better. {line} your chances are {after}%, and they were {before}%.");
                (remark, texts(&position.after(mv), shown), None)
            }
            None if is_slow || is_fault => ("There is a quicker way to mate.".into(), Vec::new(), None),
            None => ("That is not the move that this puzzle is about.".into(), Vec::new(), None),
        };
        let is_repeated = is_avoided && self.task.played.is_some();
        let remark = if is_repeated { format!("That is the move from the game. {remark}") } else { remark };
        Ok(Some(Ruling::Wrong { remark, refutation, claim }))
    }

    /// Whether the puzzle asks for a mate, and another move than the one tried is known to give it sooner.
    fn is_slower_mate(&self, best: &Evaluation, tried: &Evaluation) -> bool {
        let Some(left) = self.task.mate.map(|moves| moves - self.plies as i32 / 2) else { return false };
        let allowed = match best.score {
            _ if self.known_move().is_some() => left,
            Score::Mate(found @ 1..) if best.line.first() != tried.line.first() => left.max(found),
            _ => return false,
        };
        !matches!(tried.score, Score::Mate(moves) if (1..=allowed).contains(&moves))
    }

    /// As much of a line as the solver has to play.
    fn to_point<'b>(&self, evaluation: &'b Evaluation) -> &'b [String] {
        let is_mating = self.task.mate.is_some() && matches!(evaluation.score, Score::Mate(1..));
        let point = if is_mating {
            evaluation.line.len()
        } else {
            plies_to_point(self.history.position(), evaluation)
        };
        let planned = self.task.solution.len().max(2 * self.task.mate.unwrap_or(0) as usize).max(DETOUR);
        let length =
            point.min(evaluation.line.len()).min((planned + DETOUR).saturating_sub(self.plies).max(1));
        &evaluation.line[..length - usize::from(length > 0 && length.is_multiple_of(2))]
    }

    fn at_start(&self, moves: &'a [String]) -> &'a [String] {
        if self.plies == 0 { moves } else { &[] }
    }

    /// The move that the puzzle itself gives here.
    fn known_move(&self) -> Option<&'a String> {
        self.expected.first().or(self.at_start(&self.task.answers).first())
    }

    fn evaluation_of_known_move(&mut self) -> Result<Option<Evaluation>> {
        let Some(text) = self.known_move() else { return Ok(None) };
        let after = self.evaluation_after(legal(self.history.position(), text)?)?;
        Ok(Some(led_by(text.clone(), after)))
    }

    fn evaluation_after(&mut self, mv: Move) -> Result<Evaluation> {
        let mut history = self.history.clone();
        history.play(mv);
        Ok(evaluation(self.engine, &history, self.limits)?)
    }

    /// The engine's own choice, of the moves that are not to be avoided.
    fn best(&mut self) -> Result<Evaluation> {
        let (position, avoided) = (self.history.position(), self.at_start(&self.task.avoid));
        let moves = position.legal_moves().into_iter().map(|mv| position.move_text(mv));
        let search_moves = moves.filter(|text| !avoided.is_empty() && !avoided.contains(text)).collect();
        Ok(evaluation(self.engine, &self.history, &Limits { search_moves, ..self.limits.clone() })?)
    }
}

/// The evaluation of a position in which `first` is played, from that of the position after it.
fn led_by(first: String, after: Evaluation) -> Evaluation {
    let score = match after.score {
        Score::Centipawns(centipawns) => Score::Centipawns(-centipawns),
        Score::Mate(moves) => Score::Mate(i32::from(moves <= 0) - moves),
    };
    Evaluation::new(score, [vec![first], after.line].concat())
}
