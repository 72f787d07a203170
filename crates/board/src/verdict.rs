//! Endings in the words of players, which are not always those of engines.

use serde::Serialize;
use tabiya_core::game::{Ending, Outcome, Rule, Rules};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Ending"))]
pub struct Verdict {
    #[cfg_attr(test, ts(as = "Option<tabiya_core::game::ColorName>"))]
    winner: Option<String>,
    reason: String,
}

impl Verdict {
    pub fn new(outcome: Outcome, reason: impl Into<String>) -> Self {
        let winner = if let Outcome::Win(side) = outcome { Some(side.to_string()) } else { None };
        Self { winner, reason: reason.into() }
    }

    /// In a match a win is only a goal.
    pub fn of(Ending { outcome, rule }: Ending, in_match: bool) -> Self {
        let cause = match rule {
            Rule::InsufficientMaterial => "insufficient material".into(),
            Rule::Repetition => "threefold repetition".into(),
            Rule::FiftyMoves => "fifty moves without a capture or a pawn move".into(),
            _ => rule.to_string(),
        };
        let reason = match (outcome, rule) {
            (Outcome::Win(side), Rule::LateTurn) => {
                format!("{:?} took too long over a turn, and concedes a goal", !side)
            }
            (Outcome::Win(side), Rule::OwnGoal) if in_match => format!("Own goal by {:?}", !side),
            (Outcome::Win(side), _) if in_match => format!("Goal for {side:?}"),
            (Outcome::Win(side), _) => format!("{side:?} wins by {cause}"),
            (Outcome::Draw, _) => format!("Draw by {cause}"),
        };
        Self::new(outcome, reason)
    }

    /// How the game ends if the mover's time runs out.
    pub fn on_time<R: Rules>(position: &R) -> Self {
        let late = position.turn();
        let outcome = position.outcome_on_time(late);
        let reason = match outcome {
            Outcome::Win(side) => format!("{side:?} wins on time"),
            Outcome::Draw => format!("Draw: {late:?} is out of time, and {:?} cannot mate", !late),
        };
        Self::new(outcome, reason)
    }
}
