//! What the engine makes of each position of a game.

use super::Opinion;
use super::reason::may_be_only_move;
use crate::engine::{Engine, Error, Limits, Report, Score};
use crate::game::chess::Chess;
use crate::game::{History, Outcome, Rules};
use crate::record::Opening;

/// The search for the next best move gets one part in so many of a position's time or nodes.
const SECOND_SHARE: u32 = 5;

/// An opinion of the position before each move, and of the last one.
///
/// The game is searched from its end to its start, so that the table brings what was found later in the game
/// to bear on the moves that led there.
pub fn analyse(
    engine: &mut Engine,
    history: &History<Chess>,
    limits: &Limits,
    warn: &dyn Fn(String),
    is_wanted: &dyn Fn() -> bool,
) -> Result<Vec<Opinion>, Error> {
    let positions: Vec<Chess> =
        history.steps().map(|(position, _)| position).chain([history.position().clone()]).collect();
    let texts = history.move_texts();
    let moves: Vec<&str> = texts.iter().map(String::as_str).collect();
    engine.set_history(history)?;
    engine.leave_scores_unscaled();
    engine.clear();
    let mut search_at = |ply: usize, limits: &Limits| {
        if !is_wanted() {
            return Err(Error::new("the review was called off"));
        }
        // Only the moves that could still be repeated matter, and the fifty-move rule bounds those.
        let from = ply - ply.min(positions[ply].reversible_plies().min(100) as usize);
        engine.set_position(Some(&positions[from].fen()), &moves[from..ply])?;
        if ply == moves.len() && is_drawn(history) { Ok(no_opinion()) } else { search(engine, limits, warn) }
    };
    let mut opinions =
        (0..positions.len()).rev().map(|ply| search_at(ply, limits)).collect::<Result<Vec<_>, _>>()?;
    opinions.reverse();

    // These come last, since a search without the best move leaves the table a wrong score for its position.
    for (ply, played) in history.moves().iter().enumerate() {
        let position = &positions[ply];
        if let Some(mv) = played.filter(|&mv| may_be_only_move(position, mv, &opinions[ply]))
            && !Opening::is_book(&positions[ply + 1])
        {
            let others = position.legal_moves().into_iter().filter(|&other| other != mv);
            let limits = Limits {
                search_moves: others.map(|other| position.move_text(other)).collect(),
                nodes: limits.nodes.map(|nodes| nodes.div_ceil(SECOND_SHARE.into())),
                move_time: limits.move_time.map(|time| time / SECOND_SHARE),
                ..limits.clone()
            };
            opinions[ply].second = Some(Box::new(search_at(ply, &limits)?));
        }
    }
    Ok(opinions)
}

/// An opinion of a game's last position alone, on the same scale.
pub fn opinion(engine: &mut Engine, history: &History<Chess>, limits: &Limits) -> Result<Opinion, Error> {
    engine.set_history(history)?;
    engine.leave_scores_unscaled();
    if is_drawn(history) { Ok(no_opinion()) } else { search(engine, limits, &drop) }
}

fn is_drawn(history: &History<Chess>) -> bool {
    history.ending().is_some_and(|ending| ending.outcome == Outcome::Draw)
}

fn no_opinion() -> Opinion {
    Opinion::new(Score::Centipawns(0), Vec::new())
}

fn search(engine: &mut Engine, limits: &Limits, warn: &dyn Fn(String)) -> Result<Opinion, Error> {
    let mut opinion = no_opinion();
    for report in engine.search(limits)?.reports() {
        match report {
            Report::Line(line) => opinion = Opinion::new(line.score, line.moves),
            Report::Warning(text) => warn(text),
            _ => {}
        }
    }
    Ok(opinion)
}
