//! What the engine makes of each position of a game.

use serde_json::{Value, json};

use crate::engine::{Engine, Error, Limits, Report, Score};
use crate::game::{History, Outcome, Rules};

/// The engine's view of one position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opinion {
    /// For the side to move.
    pub score: Score,
    /// The best line, in UCI's notation.
    pub line: Vec<String>,
}

impl Opinion {
    pub fn to_json(&self) -> Value {
        let (kind, number) = self.score.parts();
        json!([kind, number, self.line.join(" ")])
    }

    pub fn from_json(value: &Value) -> Option<Self> {
        let number = value[1].as_i64()?.try_into().ok()?;
        let score = if value[0] == "mate" { Score::Mate(number) } else { Score::Centipawns(number) };
        Some(Self { score, line: value[2].as_str()?.split_whitespace().map(String::from).collect() })
    }
}

/// An opinion of the position before each move, and of the last one.
///
/// The game is searched from its end to its start, so that the table brings what was found later in the game
/// to bear on the moves that led there.
pub fn analyse<R: Rules>(
    engine: &mut Engine,
    history: &History<R>,
    limits: &Limits,
    warn: &dyn Fn(String),
    is_wanted: &dyn Fn() -> bool,
) -> Result<Vec<Opinion>, Error> {
    let positions: Vec<R> =
        history.steps().map(|(position, _)| position).chain([history.position().clone()]).collect();
    let texts = history.move_texts();
    let moves: Vec<&str> = texts.iter().map(String::as_str).collect();
    engine.set_history(history)?;
    engine.leave_scores_unscaled();
    engine.clear();

    let mut opinions = Vec::new();
    for (ply, position) in positions.iter().enumerate().rev() {
        if !is_wanted() {
            return Err(Error::new("the review was called off"));
        }
        // Only the moves that could still be repeated matter, and the fifty-move rule bounds those.
        let from = ply - ply.min(position.reversible_plies().min(100) as usize);
        engine.set_position(Some(&positions[from].fen()), &moves[from..ply])?;
        let mut opinion = Opinion { score: Score::Centipawns(0), line: Vec::new() };
        let ends_drawn =
            ply == moves.len() && history.ending().is_some_and(|ending| ending.outcome == Outcome::Draw);
        if !ends_drawn {
            for report in engine.search(limits)?.reports() {
                match report {
                    Report::Line(line) => opinion = Opinion { score: line.score, line: line.moves },
                    Report::Warning(text) => warn(text),
                    _ => {}
                }
            }
        }
        opinions.push(opinion);
    }
    opinions.reverse();
    Ok(opinions)
}
