//! The limits that a player is given, and its clock during a game.

use std::time::Duration;

use tabiya_engine::{Clock, Limits};
use tabiya_record::TimeControl;

use super::Patience;

/// Engines take `movetime` as the time to use, and so overrun it slightly.
const MOVE_TIME_MARGIN: Duration = Duration::from_millis(100);

/// All the limits on one player's moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pace {
    pub time_control: Option<TimeControl>,
    pub move_time: Option<Duration>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    /// How far a time may be overstepped. `None` is nothing under a clock, and a little under `move_time`.
    pub margin: Option<Duration>,
    /// No move may take longer, whatever the other limits allow.
    pub longest_turn: Option<Duration>,
    /// How long an untimed move may take. `None` is [`Patience::USUAL`].
    pub timeout: Option<Duration>,
}

impl Pace {
    pub fn has_limit(&self) -> bool {
        self.time_control.is_some()
            || self.move_time.is_some()
            || self.nodes.is_some()
            || self.depth.is_some()
    }

    /// The limits that are the same on every move.
    pub fn limits(&self) -> Limits {
        Limits { move_time: self.move_time, nodes: self.nodes, depth: self.depth, ..Limits::default() }
    }

    /// How long to wait for a move, with `remaining` on the clock if there is one.
    pub fn patience(&self, remaining: Option<Duration>) -> Patience {
        let by_clock = remaining.map(|time| time + self.margin.unwrap_or_default());
        let by_move = self.move_time.map(|time| time + self.margin.unwrap_or(MOVE_TIME_MARGIN));
        let untimed = self.timeout.map_or(Patience::USUAL, Patience::Untimed);
        by_clock.into_iter().chain(by_move).chain(self.longest_turn).min().map_or(untimed, Patience::Timed)
    }

    /// The value of PGN's `TimeControl` tag, as Cute Chess writes it.
    pub fn pgn_tag(&self) -> String {
        let per_move = self.move_time.map(|time| format!("{}/move", time.as_millis() as f64 / 1000.0));
        self.time_control.map(|control| control.to_string()).or(per_move).unwrap_or("-".into())
    }
}

/// A time control in use.
#[derive(Clone, Copy, Debug)]
pub struct RunningClock {
    control: TimeControl,
    remaining: Duration,
    moves: u32,
}

impl RunningClock {
    pub fn new(control: TimeControl) -> Self {
        Self { control, remaining: control.base, moves: 0 }
    }

    pub fn reading(&self) -> Clock {
        Clock { remaining: self.remaining, increment: self.control.increment }
    }

    pub fn moves_to_go(&self) -> Option<u32> {
        self.control.period.map(|period| period.get() - self.moves % period)
    }

    /// Records a move that took `elapsed`.
    pub fn press(&mut self, elapsed: Duration) {
        let refill = if self.moves_to_go() == Some(1) { self.control.base } else { Duration::ZERO };
        self.remaining = self.remaining.saturating_sub(elapsed) + self.control.increment + refill;
        self.moves += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_are_read_in_cute_chess_form() {
        for (text, printed) in
            [("10+0.1", "10+0.1"), ("40/60+0.6", "40/60+0.6"), ("40/15:00", "40/900"), ("1:30+0", "90")]
        {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), printed);
        }
        for text in ["", "fast", "0+1", "0/60", "-5", "5+", "1e99", "nan", "1:2:3"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_clock_gains_its_increment_and_is_refilled_each_period() {
        let mut clock = RunningClock::new("2/10+1".parse().unwrap());
        let readings = [4, 4, 4].map(|seconds| {
            clock.press(Duration::from_secs(seconds));
            (clock.reading().remaining.as_secs(), clock.moves_to_go().unwrap())
        });
        assert_eq!(readings, [(7, 1), (14, 2), (11, 1)]);
    }
}
