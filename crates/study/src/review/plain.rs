//! The review of a game that has no book, model of people or motifs. Its reasons are those that the rules make plain.

use shakmaty::{Piece, Role};
use tabiya_core::game::{Color, History, Rule, Scenic};
use tabiya_engine::{Engine, Error, Limits, Score};

use super::analysis::analyse_plainly;
use super::judgement::{LINE_SHOWN, accuracy, loss};
use super::reason::words::role;
use super::view::{GameReview, MoveReview};
use super::{Evaluation, Judgement, winning_chances};

pub fn plain_review<R: Scenic>(
    engine: &mut Engine,
    history: &History<R>,
    limits: &Limits,
    is_wanted: &dyn Fn() -> bool,
) -> Result<GameReview, Error> {
    let evaluations = analyse_plainly(engine, history, limits, is_wanted)?;
    let judged = history.steps().zip(evaluations.array_windows());
    let (movers, moves): (Vec<Color>, Vec<MoveReview>) = judged
        .map(|((position, played), around)| (position.turn(), judge(&position, played, around)))
        .unzip();
    let losses =
        |side| moves.iter().zip(&movers).filter(move |(_, mover)| **mover == side).map(|(mv, _)| mv.loss);
    let accuracy = Color::ALL.map(|side| accuracy(losses(side)));
    Ok(GameReview { accuracy, moves, ..GameReview::default() })
}

fn judge<R: Scenic>(position: &R, played: Option<R::Move>, [before, after]: &[Evaluation; 2]) -> MoveReview {
    let text = played.map(|mv| position.move_text(mv)).filter(|text| before.line.first() != Some(text));
    let loss = text.as_ref().map_or(0.0, |_| loss(before, after));
    let (judgement, reply) = (Judgement::of(loss), winning_chances(after.score));
    let symbol = judgement.map(Judgement::symbol);
    let refutation: Vec<String> = text.into_iter().chain(after.line.iter().cloned()).collect();
    let (gist, proof) = judgement.and_then(|_| reason(position, &refutation, &before.line)).unzip();
    let san = played.map_or("--".into(), |mv| position.san(mv));
    MoveReview {
        title: format!("{} {san}{}", position.move_label(), symbol.unwrap_or_default()),
        judgement,
        symbol,
        score: (after.score != Score::Mate(0)).then(|| after.score.for_white(!position.turn()).to_string()),
        chances: position.turn().fold_wb(100.0 - reply, reply),
        loss,
        gist,
        proof: proof.unwrap_or_default().into(),
        better: before.line.iter().take(judgement.map_or(0, |_| LINE_SHOWN)).cloned().collect(),
        ..MoveReview::default()
    }
}

/// A sentence, and the one of the two lines that shows it.
fn reason<'a, R: Scenic>(
    position: &R,
    played: &'a [String],
    best: &'a [String],
) -> Option<(String, &'a [String])> {
    let mover = position.turn();
    let end = |line: &[String]| {
        position.read_line(line).into_iter().fold(position.clone(), |now, mv| now.after(mv))
    };
    let (after_played, after_best) = (end(played), end(best));
    let won_by = |end: &R, side| {
        end.ending().filter(|ending| ending.outcome.half_points(side) == 2).map(|ending| ending.rule)
    };
    let sentence = |verb: &str, rule| match rule {
        Rule::Checkmate => format!("It {verb} a mate."),
        Rule::OwnGoal if played.len() == 1 => "It is an own goal.".into(),
        rule => format!("It {verb} {rule}."),
    };
    if let Some(rule) = won_by(&after_played, !mover) {
        return Some((sentence("allows", rule), played));
    }
    if let Some(rule) = won_by(&after_best, mover) {
        return Some((sentence("misses", rule), best));
    }
    // Both lines are followed to their ends, so that a trade is not taken for a loss.
    let [now, worse, better] = [position, &after_played, &after_best].map(|end| lead(end, mover));
    let man = |end: &R, side| dearest_loss(position, end, side).map(role);
    if worse < now.min(better) {
        return Some((format!("It loses a {}.", man(&after_played, mover)?), played));
    }
    let taken = man(&after_best, !mover).filter(|_| better > now.max(worse))?;
    Some((format!("It misses winning a {taken}."), best))
}

fn men<R: Scenic>(position: &R) -> impl Iterator<Item = Piece> {
    position.layout().men.into_values().filter_map(Piece::from_char)
}

fn lead<R: Scenic>(position: &R, side: Color) -> i32 {
    men(position).map(|man| R::worth(man.role).unwrap_or(0) * if man.color == side { 1 } else { -1 }).sum()
}

/// The best kind of man of which a side has lost more than the other.
fn dearest_loss<R: Scenic>(before: &R, after: &R, side: Color) -> Option<Role> {
    let count = |position: &R, man| men(position).filter(|&other| other == man).count() as i32;
    let lost = |man| count(before, man) - count(after, man);
    let is_lost = |role: &Role| lost(role.of(side)) > lost(role.of(!side)).max(0);
    Role::ALL.into_iter().filter(is_lost).max_by_key(|&role| R::worth(role))
}
