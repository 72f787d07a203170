//! The score of a Turf Wars match, which the page stores and the server advances.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::game::verdict;
use super::{Answer, Refusal};
use crate::game::{ByColor, Color, Outcome};
use crate::referee::{Half, Scoreboard};

/// Times are in milliseconds.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    length: u32,
    left: u32,
    #[serde(default)]
    second_half: bool,
    /// White's and Black's.
    #[serde(default)]
    goals: [u16; 2],
    /// Who has just scored.
    scorer: Option<String>,
}

pub fn score(Standing { length, left, second_half, goals: [white, black], scorer }: Standing) -> Answer {
    let half = |milliseconds: u32| Half::Time(Duration::from_millis(milliseconds.into()));
    let goals = ByColor { white: white.into(), black: black.into() };
    let mut board = Scoreboard { length: half(length), left: half(left), second_half, goals };
    if let Some(scorer) = scorer {
        board.count_point(Outcome::Win(
            scorer.parse().map_err(|_| Refusal("the scorer must be white or black".into()))?,
        ));
    }
    let half_time = board.take_half_time();
    let reason = match board.outcome() {
        Outcome::Win(side) => {
            format!("Full time: {side:?} wins by {} to {}", board.goals[side], board.goals[!side])
        }
        Outcome::Draw => format!("Full time: drawn at {} each", board.goals.white),
    };
    let milliseconds = |time: Option<Duration>| time.map(|time| time.as_millis() as u64);
    Ok(json!({
        "length": length,
        "left": if half_time { length } else { left },
        "secondHalf": board.second_half,
        "goals": [board.goals.white, board.goals.black],
        "contempt": Color::ALL.map(|side| board.contempt(side)),
        "longestTurn": milliseconds(board.length.longest_turn()),
        "usualTurn": milliseconds(board.length.usual_turn()),
        "ending": board.is_over().then(|| verdict(board.outcome(), &reason)),
    }))
}
