//! A whole match of Turf Wars: two halves, each of as many points as fit into it.
//!
//! The match runner and the browser board play the points and keep the time. [`Scoreboard`] decides the rest.

use std::time::Duration;

use crate::game::{ByColor, Color, Ending, Outcome, Rule};

/// Centipawns that a draw costs for each goal that a side trails by, up to [`DESPERATE`] goals.
const CONTEMPT_PER_GOAL: i32 = 100;
const DESPERATE: i32 = 2;

/// The length of a half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    Time(Duration),
    Turns(u32),
}

impl Half {
    /// A turn that takes longer concedes a goal, so that a leader cannot sit the half out.
    pub fn longest_turn(self) -> Option<Duration> {
        if let Self::Time(length) = self { Some(length / 20) } else { None }
    }

    /// An engine's time for a turn if it is given no other limit: enough turns in a half for several goals.
    pub fn usual_turn(self) -> Option<Duration> {
        self.longest_turn().map(|longest| (longest / 20).max(Duration::from_millis(1)))
    }
}

/// What follows a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restart {
    NextPoint,
    /// The next point too, but the players change colours first.
    HalfTime,
    FullTime(Outcome),
}

/// How a match stands. Colours are those of the current half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scoreboard {
    pub length: Half,
    pub left: Half,
    pub second_half: bool,
    pub goals: ByColor<u32>,
}

impl Scoreboard {
    pub fn new(length: Half) -> Self {
        Self { length, left: length, second_half: false, goals: ByColor::default() }
    }

    /// Takes a turn, and the time that it took, off the half.
    pub fn charge(&mut self, elapsed: Duration) {
        self.left = match self.left {
            Half::Time(left) => Half::Time(left.saturating_sub(elapsed)),
            Half::Turns(left) => Half::Turns(left.saturating_sub(1)),
        };
    }

    /// How the clock ends the point, if it does, when `mover` has spent `turn` on the turn so far.
    pub fn stoppage(&self, mover: Color, turn: Duration) -> Option<Ending> {
        if self.half_is_over() {
            return Some(Ending::draw(Rule::EndOfHalf));
        }
        let is_late = self.length.longest_turn().is_some_and(|longest| turn > longest);
        is_late.then_some(Ending::win(!mover, Rule::LateTurn))
    }

    /// Counts a point, and goes on to the next. Returns the goals in that point's colours, and what follows it.
    pub fn end_point(&mut self, outcome: Outcome) -> (ByColor<u32>, Restart) {
        if let Outcome::Win(scorer) = outcome {
            self.goals[scorer] += 1;
        }
        let goals = self.goals;
        if !self.half_is_over() {
            return (goals, Restart::NextPoint);
        }
        if self.second_half {
            let leader = Color::ALL.into_iter().find(|&side| goals[side] > goals[!side]);
            return (goals, Restart::FullTime(leader.map_or(Outcome::Draw, Outcome::Win)));
        }
        *self = Self { second_half: true, goals: goals.into_swapped(), ..Self::new(self.length) };
        (goals, Restart::HalfTime)
    }

    fn half_is_over(&self) -> bool {
        matches!(self.left, Half::Time(Duration::ZERO) | Half::Turns(0))
    }

    /// What a draw should cost `side`: one that trails must avoid repetition, and one that leads may seek it.
    pub fn contempt(&self, side: Color) -> i32 {
        (self.goals[!side] as i32 - self.goals[side] as i32).clamp(-DESPERATE, DESPERATE) * CONTEMPT_PER_GOAL
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_players_swap_colours_at_half_time_and_keep_their_goals() {
        let mut board = Scoreboard::new(Half::Turns(2));
        board.charge(Duration::MAX);
        assert_eq!(board.end_point(Outcome::Win(Color::White)).1, Restart::NextPoint);
        assert_eq!(Color::ALL.map(|side| board.contempt(side)), [-100, 100]);
        board.charge(Duration::ZERO);
        assert_eq!(board.end_point(Outcome::Draw), (ByColor { white: 1, black: 0 }, Restart::HalfTime));
        board.left = Half::Turns(0);
        assert_eq!(board.end_point(Outcome::Draw).1, Restart::FullTime(Outcome::Win(Color::Black)));
        assert_eq!(board.end_point(Outcome::Win(Color::White)).1, Restart::FullTime(Outcome::Draw));
    }

    #[test]
    fn a_late_turn_concedes_a_goal_unless_the_whistle_has_gone() {
        let mut board = Scoreboard::new(Half::Time(Duration::from_secs(20)));
        let stoppage = |board: Scoreboard, turn| board.stoppage(Color::White, Duration::from_millis(turn));
        assert_eq!(stoppage(board, 1000), None);
        assert_eq!(stoppage(board, 1001), Some(Ending::win(Color::Black, Rule::LateTurn)));
        board.charge(Duration::from_secs(20));
        assert_eq!(stoppage(board, 1001), Some(Ending::draw(Rule::EndOfHalf)));
    }
}
