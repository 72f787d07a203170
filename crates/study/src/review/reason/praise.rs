//! Moves that deserve a word: the only one that holds, and a sound sacrifice.

use serde::Serialize;
use shakmaty::{Position, Role};
use tabiya_core::game::Rules;
use tabiya_core::game::chess::{Chess, Move};
use tabiya_engine::Score;

use super::claim::Sketch;
use super::line::{HORIZON, Line};
use super::material::{Trade, Winnings};
use super::safety::{after, best_capture, exchange, haul, is_exposed};
use super::{Claim, Fault, Motif, Reason, Stance, best_line, line_after, words};
use crate::review::{Evaluation, winning_chances};

/// Points of winning chances by which an only move beats the next best.
const ONLY_MOVE_GAP: f64 = 20.0;
/// Winning chances. Below the first, a move holds nothing; above the second, almost anything would win.
const HOLDING: f64 = 40.0;
const CRUSHING: f64 = 85.0;
/// Centipawns: a minor piece for a pawn, or a rook for a minor piece.
const SACRIFICE: i32 = 200;
/// Points of winning chances that a sound sacrifice may be worse than the best move.
const SOUND: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Praise {
    OnlyMove,
    Sacrifice,
}

impl Praise {
    pub fn name(self) -> &'static str {
        ["only move", "sound sacrifice"][self as usize]
    }

    pub fn symbol(self) -> &'static str {
        ["!", "!!"][self as usize]
    }
}

/// Whether `mv` is the best move, and would be to its player's credit if no other came near it. Taking what is
/// offered, stepping out of check or attack, and mating at once are not.
pub fn may_be_only_move(position: &Chess, mv: Move, evaluation: &Evaluation) -> bool {
    let (rules, played) = (position.as_shakmaty(), mv.to_shakmaty(position.as_shakmaty().board()));
    let is_obvious = haul(played) > 0 && exchange(rules, played) >= 0
        || rules.is_check()
        || played.role() != Role::Pawn
            && is_exposed(rules.board(), mv.from())
            && exchange(rules, played) == 0
        || evaluation.score == Score::Mate(1);
    evaluation.line.first() == Some(&position.move_text(mv))
        && winning_chances(evaluation.score) >= HOLDING
        && !is_obvious
        && rules.legal_moves().len() > 1
}

/// For a move that lost so many points.
pub fn praise(
    position: &Chess,
    mv: Move,
    [before, after]: [&Evaluation; 2],
    loss: f64,
) -> Option<(Praise, Reason)> {
    let sacrifice =
        (loss < SOUND).then(|| sacrifice(&line_after(position, mv, after), after.score)).flatten();
    let only_move = || Some((Praise::OnlyMove, only_move(position, mv, before, after)?));
    sacrifice.map(|reason| (Praise::Sacrifice, reason)).or_else(only_move)
}

/// The move puts a piece where it can be taken, and its player stands well all the same.
fn sacrifice(line: &Line, reply_score: Score) -> Option<Reason> {
    let (square, side, chances) = (line.to(0), line.turn(0), 100.0 - winning_chances(reply_score));
    let mates = matches!(reply_score, Score::Mate(..0)) && line.end().is_checkmate();
    let (capture, profit) = best_capture(line.at(1), square)?;
    let is_offer = profit - haul(line.moves[0]) >= SACRIFICE
        && line.moves[0].role() != Role::Pawn
        && !line.at(0).is_check()
        // A piece that was lost anyway is no gift.
        && (mates || !is_exposed(line.board(0), line.from(0)));
    let is_taken = line.takes_on(1, square);
    // Nor is one that cannot be taken without losing as much at once.
    let taken = after(line.at(1), capture);
    let is_guarded = taken
        .capture_moves()
        .iter()
        .any(|&mv| mv.to() != square && exchange(&taken, mv) >= profit - SACRIFICE / 2);
    let winnings = Winnings::new(line, side, 0);
    let regained = winnings.point(|_| true).map(|(ply, _)| ply).filter(|&ply| ply <= HORIZON);
    let is_sound = mates || chances >= 50.0 && (chances < CRUSHING || is_taken && regained.is_some());
    (is_offer && is_sound && (is_taken || !is_guarded)).then_some(())?;

    let end = if mates { line.len() } else { regained.or(line.rests(3).last().copied())? };
    let line = line.cut(end);
    let trade = Trade::new(&line, side, 0);
    let wins = regained.is_some() && !mates && trade.promoted.is_none();
    let result = match () {
        () if mates => ", and mates".into(),
        () if wins => format!(", and wins {}", trade.words(None)),
        () => String::new(),
    };
    let (verb, piece) = (if is_taken { "gives up" } else { "offers" }, words::man(line.board(1), square));
    let claim =
        Claim::new(Stance::Found, &line, 0, &Sketch::attack(Motif::Sacrifice, 1, capture.from()?, [square]));
    let claim = if wins { winnings.stated(&trade, claim) } else { claim };
    Some(Reason { sentence: format!("It {verb} {piece}{result}: {}.", line.quote(0)), claim, also: None })
}

fn only_move(position: &Chess, mv: Move, before: &Evaluation, after: &Evaluation) -> Option<Reason> {
    let second = before.second.as_deref().filter(|_| may_be_only_move(position, mv, before))?;
    let chances = winning_chances(before.score).min(100.0 - winning_chances(after.score));
    let (best, played) = (line_after(position, mv, after), best_line(position, second));
    (chances >= HOLDING && chances - winning_chances(second.score) >= ONLY_MOVE_GAP && played.len() > 0)
        .then_some(())?;

    let reply_score = match second.score {
        Score::Centipawns(centipawns) => Score::Centipawns(-centipawns),
        Score::Mate(moves) => Score::Mate(-moves),
    };
    let (line, next_best) = (best.cut(1), played.san(0));
    let claim = Claim::new(Stance::Found, &line, 0, &Sketch::of_move(Motif::OnlyMove, &line, 0));
    let claim = Claim { instead: played.cut(1).texts(), ..claim };
    let fault = Fault { played, best, score: before.score, reply_score };
    let aim = if chances < 60.0 { "holds the position" } else { "keeps so large an advantage" };
    let finding = fault.findings().map(|(first, _)| first);
    let flaw = finding.as_ref().map_or("is much worse", |finding| &finding.predicate);
    let sentence = format!("No other move {aim}. The next best, {next_best}, {flaw}.");
    Some(Reason { sentence, claim, also: finding.map(|finding| finding.claim) })
}
