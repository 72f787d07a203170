//! The score of a Turf Wars match, which the page stores and the server advances.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabiya_core::game::turf_wars::{Half, Restart, Scoreboard};
use tabiya_core::game::{ByColor, Color, ColorName, Outcome, Rule};

use super::verdict::Verdict;
use super::{Answer, Refusal};

/// Times are in milliseconds.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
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
    /// The turn in which a clock ran out, if that is why play has stopped.
    turn: Option<LastTurn>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct LastTurn {
    #[serde(with = "ColorName")]
    #[cfg_attr(test, ts(as = "ColorName"))]
    mover: Color,
    spent: u32,
}

/// How a match stands for its next point.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Scored {
    length: u32,
    left: u32,
    second_half: bool,
    goals: [u32; 2],
    contempt: [i32; 2],
    longest_turn: u64,
    usual_turn: u64,
    ending: Option<Verdict>,
    /// How a clock ended the last point, if one did.
    stoppage: Option<Verdict>,
    /// Whether the players now change colours.
    swap: bool,
}

pub fn score(standing: Standing) -> Answer<Scored> {
    let Standing { length, left, second_half, goals: [white, black], scorer, turn } = standing;
    let time = |milliseconds: u32| Duration::from_millis(milliseconds.into());
    let goals = ByColor { white: white.into(), black: black.into() };
    let mut board =
        Scoreboard { length: Half::Time(time(length)), left: Half::Time(time(left)), second_half, goals };
    let scorer = scorer.map(|side| side.parse()).transpose();
    let goal = scorer.map_err(|_| Refusal("the scorer must be white or black".into()))?.map(Outcome::Win);
    let stoppage = turn.and_then(|turn| board.stoppage(turn.mover, time(turn.spent)));
    let (goals, restart) =
        board.end_point(goal.or(stoppage.map(|ending| ending.outcome)).unwrap_or(Outcome::Draw));
    let stoppage = stoppage.map(|ending| match (ending.rule, restart) {
        (Rule::EndOfHalf, Restart::HalfTime) => {
            Verdict::new(ending.outcome, "Half time: the players change colours")
        }
        (Rule::EndOfHalf, _) => Verdict::new(ending.outcome, "Full time"),
        _ => Verdict::of(ending, true),
    });
    let milliseconds = |time: Option<Duration>| time.unwrap_or_default().as_millis() as u64;
    Ok(Scored {
        length,
        left: if restart == Restart::HalfTime { length } else { left },
        second_half: board.second_half,
        goals: [board.goals.white, board.goals.black],
        contempt: Color::ALL.map(|side| board.contempt(side)),
        longest_turn: milliseconds(board.length.longest_turn()),
        usual_turn: milliseconds(board.length.usual_turn()),
        ending: if let Restart::FullTime(outcome) = restart { Some(full_time(outcome, goals)) } else { None },
        stoppage,
        swap: restart == Restart::HalfTime,
    })
}

fn full_time(outcome: Outcome, goals: ByColor<u32>) -> Verdict {
    let reason = match outcome {
        Outcome::Win(side) => format!("Full time: {side:?} wins by {} to {}", goals[side], goals[!side]),
        Outcome::Draw => format!("Full time: drawn at {} each", goals.white),
    };
    Verdict::new(outcome, reason)
}
