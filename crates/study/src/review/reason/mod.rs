//! Why a move is bad or good, in a sentence that the engine's own lines prove.
//!
//! `finish`, `material`, `lasting` and `ideas` each offer findings, with the centipawns that they account for. The
//! largest is given, and is said to be only a part if it makes up less than half of the loss. Each comes with a [`Claim`], which `check` verifies in
//! the tests with code of its own.

#[cfg(test)]
mod check;
mod claim;
mod features;
mod finish;
mod ideas;
mod lasting;
mod line;
mod material;
mod motif;
mod praise;
#[cfg(test)]
mod puzzles;
mod safety;
mod tactics;
#[cfg(test)]
mod tests;
pub(super) mod words;

use std::cmp::Reverse;

pub use claim::Claim;
use line::Line;
pub use motif::{Motif, Stance};
pub use praise::{Praise, may_be_only_move, praise};
use shakmaty::{Color, Position};
use tabiya_core::game::Rules;
use tabiya_core::game::chess::{Chess, Move};
use tabiya_engine::Score;
pub use words::gist;

use super::Evaluation;
use super::evaluation::chances_at;

/// Moves. A mate this short is pointed out whenever it is missed.
const SHORT_MATE: i32 = 3;
/// Moves. Where a mate is longer, the material that goes first is the better lesson.
const CLEAR_MATE: i32 = 5;
/// Centipawns.
const WINNING: i32 = 200;
/// The least weight of a finding that wins a piece.
const A_PIECE: i32 = 300;
/// The weight of a threat that has to be met.
const WEIGHTY: i32 = 65;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    pub sentence: String,
    pub claim: Claim,
    /// What a second sentence claims.
    pub also: Option<Claim>,
}

impl Reason {
    /// One for each sentence.
    pub fn claims(&self) -> Vec<Claim> {
        [&self.claim].into_iter().chain(&self.also).cloned().collect()
    }
}

/// One thing that is wrong with a move.
struct Finding {
    /// What the move does, with the line that shows it: `allows mate in 1: 4. Qxf7#`.
    predicate: String,
    claim: Claim,
    /// The centipawns that it accounts for.
    weight: i32,
}

/// A move beside a better one.
struct Fault {
    /// The move and its refutation.
    played: Line,
    best: Line,
    /// The mover's, with the best move.
    score: Score,
    /// The opponent's, after the move.
    reply_score: Score,
}

impl Fault {
    fn new(position: &Chess, mv: Move, before: &Evaluation, after: &Evaluation) -> Self {
        let (played, best) = (line_after(position, mv, after), best_line(position, before));
        Self { played: played.with_recaptures(), best, score: before.score, reply_score: after.score }
    }

    fn mover(&self) -> Color {
        self.played.turn(0)
    }

    /// The line in which a side gets its chance, that side, and the ply of its first move.
    fn chance(&self, stance: Stance) -> (&Line, Color, usize) {
        if stance == Stance::Allowed {
            (&self.played, !self.mover(), 1)
        } else {
            (&self.best, self.mover(), 0)
        }
    }

    /// The line in which it does not.
    fn other(&self, stance: Stance) -> &Line {
        if stance == Stance::Allowed { &self.best } else { &self.played }
    }

    fn centipawns_lost(&self) -> i32 {
        self.score.as_centipawns() + self.reply_score.as_centipawns()
    }

    fn is_winning(&self) -> bool {
        self.score.as_centipawns() >= WINNING
    }

    fn still_wins(&self) -> bool {
        self.reply_score.as_centipawns() <= -WINNING / 2
    }

    fn could_hold(&self) -> bool {
        self.score.as_centipawns() >= -WINNING / 2
    }

    fn is_losing(&self) -> bool {
        self.reply_score.as_centipawns() >= WINNING
    }

    /// Whether so many centipawns, taken from the better score or added to the worse, are half the points lost.
    fn is_mostly(&self, centipawns: i32) -> bool {
        let (high, low) = (self.score.as_centipawns(), -self.reply_score.as_centipawns());
        let halfway = (chances_at(high) + chances_at(low)) / 2.0;
        chances_at(high - centipawns) <= halfway || chances_at(low + centipawns) >= halfway
    }

    /// What accounts for the loss: the main finding, and a second if it takes both.
    fn findings(&self) -> Option<(Finding, Option<Finding>)> {
        self.largest()
            .or_else(|| Some((ideas::wrong_capture(self).or_else(|| lasting::spoilt_ending(self))?, None)))
    }

    /// All but the mates and forced draws, the largest first.
    fn lesser_findings(&self) -> Vec<Finding> {
        let repetitions = [Stance::Allowed, Stance::Missed].map(|stance| finish::repetition(self, stance));
        let forced = [material::lost(self), material::missed(self)].into_iter().chain(repetitions).flatten();
        let mut all: Vec<Finding> = forced.chain(lasting::changes(self)).chain(ideas::ideas(self)).collect();
        all.sort_by_key(|finding| Reverse(finding.weight));
        all
    }

    fn largest(&self) -> Option<(Finding, Option<Finding>)> {
        let mut material: Vec<Finding> =
            [material::lost(self), material::missed(self)].into_iter().flatten().collect();
        // Of two that are about as large, the one that is sooner over is surer, and the better lesson.
        material.sort_by_key(|finding| Reverse(finding.weight * 32 / (32 + finding.claim.line.len() as i32)));
        let is_piece_at_stake = material.first().is_some_and(|finding| finding.weight >= A_PIECE);
        let [allowed, missed] = [Stance::Allowed, Stance::Missed].map(|stance| {
            let mate =
                finish::mate(self, stance).filter(|&(_, moves)| moves <= CLEAR_MATE || !is_piece_at_stake);
            mate.map(|(finding, _)| finding).or_else(|| finish::draw(self, stance))
        });
        match (allowed, missed) {
            (Some(allowed), missed) => return Some((allowed, missed)),
            (None, Some(missed)) => {
                let lost = material.into_iter().find(|finding| finding.claim.stance == Stance::Allowed);
                return Some((missed, lost.filter(|_| self.is_losing())));
            }
            (None, None) => {}
        }
        // A pawn that goes in the course of a line, by no tactic, has to compete with the other findings.
        let is_clear =
            |largest: &Finding| is_piece_at_stake || largest.claim.pattern.motif != Motif::Material;
        if material.first().is_some_and(|largest| is_clear(largest) && self.is_mostly(largest.weight)) {
            return Some((material.swap_remove(0), None));
        }
        let mut all = self.lesser_findings().into_iter();
        let first = all.next()?;
        if self.is_mostly(first.weight) {
            return Some((first, None));
        }
        if let Some(capture) = ideas::wrong_capture(self).filter(|_| first.claim.won.is_empty()) {
            return Some((capture, None));
        }
        // Two small changes in one line are mostly one thing said twice.
        let is_apart = |second: &Finding| {
            let [one, other] = [&first, second].map(|finding| &finding.claim);
            let is_weighty = !one.won.is_empty() || !other.won.is_empty() || second.weight >= WEIGHTY;
            one.pattern.motif.subject() != other.pattern.motif.subject()
                && (one.stance != other.stance || is_weighty && one.line != other.line)
        };
        let second = all.find(is_apart).filter(|second| self.is_mostly(first.weight + second.weight));
        // A piece is the main point however much follows from it.
        (second.is_some() || is_piece_at_stake && !first.claim.won.is_empty()).then_some((first, second))
    }
}

/// A move with the engine's line after it.
fn line_after(position: &Chess, mv: Move, after: &Evaluation) -> Line {
    Line::new(position, &[vec![mv], position.after(mv).read_line(&after.line)].concat()).played_out()
}

fn best_line(position: &Chess, evaluation: &Evaluation) -> Line {
    Line::new(position, &position.read_line(&evaluation.line)).played_out()
}

/// Why `mv` is worse than the first move of `before`'s line. With nothing that the lines prove, there is no reason.
pub fn explain(position: &Chess, mv: Move, before: &Evaluation, after: &Evaluation) -> Option<Reason> {
    let fault = Fault::new(position, mv, before, after);
    let Some((first, second)) = fault.findings() else {
        let Finding { predicate, claim, .. } = fault.lesser_findings().into_iter().next()?;
        return Some(Reason { sentence: format!("For one thing, it {predicate}."), claim, also: None });
    };
    let also = second.as_ref().map(|second| format!(" It also {}.", second.predicate)).unwrap_or_default();
    let sentence = format!("It {}.{also}", first.predicate);
    Some(Reason { sentence, claim: first.claim, also: second.map(|second| second.claim) })
}

/// What the opponent does to `mv`, in words that give no better move away.
pub fn punishment(position: &Chess, mv: Move, before: &Evaluation, after: &Evaluation) -> Option<Reason> {
    let fault = Fault::new(position, mv, before, after);
    let mate = || finish::mate(&fault, Stance::Allowed).map(|(finding, _)| finding);
    let finding =
        mate().or_else(|| finish::draw(&fault, Stance::Allowed)).or_else(|| material::lost(&fault))?;
    Some(Reason { sentence: format!("It {}.", finding.predicate), claim: finding.claim, also: None })
}

/// Whether there was a short mate, and the move does not mate as soon.
pub fn misses_short_mate(position: &Chess, mv: Move, before: &Evaluation, after: &Evaluation) -> bool {
    let Score::Mate(moves @ 1..=SHORT_MATE) = before.score else { return false };
    let is_as_soon = matches!(after.score, Score::Mate(left @ ..=0) if -left < moves);
    !is_as_soon && !safety::is_mated_within(position.after(mv).as_shakmaty(), moves - 1)
}

/// The odd number of plies of the best line that reach its point: mate, or the move by which its material is
/// won, with only captures and checks after the first move. A line with no such point has only its first move.
pub fn plies_to_point(position: &Chess, evaluation: &Evaluation) -> usize {
    let (line, side) = (Line::new(position, &position.read_line(&evaluation.line)), position.turn());
    if matches!(evaluation.score, Score::Mate(1..=CLEAR_MATE)) && line.end().is_checkmate() {
        return line.len();
    }
    let end = material::Winnings::new(&line, side, 0).point(|_| true).map_or(0, |(ply, _)| ply);
    let takes = |&ply: &usize| safety::haul(line.moves[ply]) > 0;
    let forces = |ply: &usize| *ply == 0 || takes(ply) || line.at(ply + 1).is_check();
    line.cut(end).turns(side).take_while(forces).filter(takes).last().map_or(1, |ply| ply + 1)
}
