//! A whole match of Turf Wars: two halves, each of as many points as fit into it.

use std::time::Duration;

use crate::game::{ByColor, Color, Outcome};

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

    /// Takes some turns, and the time that they took, off the half.
    pub fn charge(&mut self, turns: u32, elapsed: Duration) {
        self.left = match self.left {
            Half::Time(left) => Half::Time(left.saturating_sub(elapsed)),
            Half::Turns(left) => Half::Turns(left.saturating_sub(turns)),
        };
    }

    pub fn half_is_over(&self) -> bool {
        matches!(self.left, Half::Time(Duration::ZERO) | Half::Turns(0))
    }

    pub fn is_over(&self) -> bool {
        self.second_half && self.half_is_over()
    }

    pub fn count_point(&mut self, outcome: Outcome) {
        if let Outcome::Win(scorer) = outcome {
            self.goals[scorer] += 1;
        }
    }

    /// Swaps the colours if it is half time, and says whether it was.
    pub fn take_half_time(&mut self) -> bool {
        let due = self.half_is_over() && !self.second_half;
        if due {
            *self = Self { second_half: true, goals: self.goals.into_swapped(), ..Self::new(self.length) };
        }
        due
    }

    /// Most goals wins.
    pub fn outcome(&self) -> Outcome {
        Color::ALL
            .into_iter()
            .find(|&side| self.goals[side] > self.goals[!side])
            .map_or(Outcome::Draw, Outcome::Win)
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
        let mut board = Scoreboard::new(Half::Turns(3));
        board.charge(2, Duration::MAX);
        board.count_point(Outcome::Win(Color::White));
        assert!(!board.take_half_time());
        assert_eq!(Color::ALL.map(|side| board.contempt(side)), [-100, 100]);
        board.charge(1, Duration::ZERO);
        assert!(board.take_half_time() && !board.is_over());
        board.charge(3, Duration::ZERO);
        assert!(board.is_over() && !board.take_half_time());
        assert_eq!(board.outcome(), Outcome::Win(Color::Black));
        board.count_point(Outcome::Win(Color::White));
        assert_eq!(board.outcome(), Outcome::Draw);
    }
}
