//! What a client asks of a search, and the time that a clock allows it.

use std::time::Duration;

use tabiya_core::game::Color;
use tabiya_core::mate;
use tabiya_core::search::{Budget, MAX_DEPTH, TimeLimits};

/// One side's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// Added after each move.
    pub increment: Duration,
}

/// When a search ends: at the first limit reached, or, with none set, when it is stopped.
///
/// A later release may add fields, so make one from `..Limits::default()`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// Plies.
    pub depth: Option<u32>,
    /// Positions searched, by all threads together.
    pub nodes: Option<u64>,
    /// Look for a mate in this many moves, and stop on proving it, or that there is none.
    pub mate: Option<u32>,
    /// The time for this move, of which `Move Overhead` is kept back.
    pub move_time: Option<Duration>,
    /// White's clock. A mover without a clock, whose opponent has one, moves at once.
    pub white: Option<Clock>,
    /// Black's clock.
    pub black: Option<Clock>,
    /// Moves until the clocks are refilled.
    pub moves_to_go: Option<u32>,
    /// Hold the result back until the search is stopped.
    pub infinite: bool,
    /// Hold it back, and leave the clocks alone, until the search is stopped or the expected move is played.
    pub ponder: bool,
    /// The moves to choose from, in UCI's notation. If there are none, all are searched.
    pub search_moves: Vec<String>,
}

/// A side plans to spend one part in so many of its spare time on a move: the first at the start, and the second from
/// move [`MIDDLEGAME_END`] on. Until then one move decides nearly as much as the last, and so gets nearly as much time.
const MOVES_TO_PLAN_FOR: [u32; 2] = [50, 17];
const MIDDLEGAME_END: u32 = 30;
/// How many times its planned time a move may take.
const MOST_OVERRUN: u32 = 7;
/// The move number that lag is set aside up to, and the fewest further moves that it is set aside for.
const LONG_GAME: u32 = 200;
const MOVES_ALWAYS_EXPECTED: u32 = 50;
/// Even when lag has a claim on the whole clock, a move gets one part in this many. That buys a real search,
/// and adds little to what the lag itself costs.
const LEAST_SHARE: u32 = 300;
/// What it takes to avoid gross blunders. A move gets that too, unless it is over a hundredth of the clock.
const SHORTEST_THOUGHT: Duration = Duration::from_millis(2);
/// Kept in hand against a stall of the machine, which no overhead foresees. A shorter clock keeps three quarters.
const CUSHION: Duration = Duration::from_millis(300);
/// Longer times are cut to this, so that no arithmetic on them overflows.
const LONGEST_TIME: Duration = Duration::from_secs(1 << 32);

impl Limits {
    /// Whether only a stop ends the search, once any pondering is over.
    pub fn is_endless(&self) -> bool {
        let counted = self.depth.is_some() || self.nodes.is_some() || self.mate.is_some();
        self.infinite
            || !(counted || self.move_time.is_some() || self.white.is_some() || self.black.is_some())
    }

    /// The budget of `mover`, who loses `overhead` on every move to the client and the connection.
    #[doc(hidden)]
    pub fn budget(&self, mover: Color, move_number: u32, overhead: Duration) -> Budget {
        let clock =
            self.white.or(self.black).map(|_| mover.fold_wb(self.white, self.black).unwrap_or_default());
        Budget {
            depth: self.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH as u32) as i32),
            nodes: self.nodes.unwrap_or(u64::MAX),
            mate: self.mate.map(|moves| moves.clamp(1, mate::MAX_MOVES) as i32),
            move_time: self.move_time.map(|time| time.saturating_sub(overhead)),
            clock: clock
                .map(|clock| time_limits(clock, self.moves_to_go.filter(|&n| n > 0), move_number, overhead)),
        }
    }
}

fn time_limits(clock: Clock, moves_to_go: Option<u32>, move_number: u32, overhead: Duration) -> TimeLimits {
    let (usable, increment) =
        (clock.remaining.min(LONGEST_TIME).saturating_sub(overhead), clock.increment.min(LONGEST_TIME));
    let expected = LONG_GAME.saturating_sub(move_number).max(MOVES_ALWAYS_EXPECTED);
    let moves = moves_to_go.map_or(expected, |moves| moves.min(expected));
    let free = usable.saturating_sub(overhead.saturating_sub(increment) * moves);
    let spare = free - CUSHION.min(free * 3 / 4);
    // With its last iteration a search takes half as long again as planned, so this spends the whole increment.
    let income = increment.saturating_sub(overhead) * 2 / 3;
    let [early, late] = MOVES_TO_PLAN_FOR;
    let parts = early - (early - late) * move_number.min(MIDDLEGAME_END) / MIDDLEGAME_END;
    let planned = spare / (moves + 1).min(parts) + income;

    let least = (usable / LEAST_SHARE).max(SHORTEST_THOUGHT.min(usable / 100));
    let hard = (planned * MOST_OVERRUN).min(spare * 3 / 4).max(least);
    TimeLimits { soft: planned.max(least).min(hard), hard }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(milliseconds: u64) -> Duration {
        Duration::from_millis(milliseconds)
    }

    /// Plays 150 moves, each costing what `spend` takes of its time_limits, plus `lag`. Returns the time used.
    fn simulate(
        base: u64,
        increment: u64,
        period: Option<u32>,
        lag: u64,
        spend: fn(TimeLimits) -> Duration,
    ) -> Duration {
        let (mut clock, mut used) = (Clock { remaining: ms(base), increment: ms(increment) }, Duration::ZERO);
        for number in 1..=150 {
            let moves_to_go = period.map(|period| period - (number - 1) % period);
            let cost = spend(time_limits(clock, moves_to_go, number, ms(lag))) + ms(lag);
            assert!(cost < clock.remaining, "flag fell on move {number} of {base}+{increment}, {period:?}");
            clock.remaining =
                clock.remaining - cost + ms(increment + if moves_to_go == Some(1) { base } else { 0 });
            used += cost;
        }
        used
    }

    #[test]
    fn no_flag_falls_even_if_every_move_takes_its_hard_limit() {
        for (base, increment, period, lag) in [
            (60_000, 0, None, 100),
            (10_000, 0, Some(40), 100),
            (10_000, 0, Some(40), 10),
            (1_000, 10, None, 10),
            (1_000, 0, Some(1), 100),
            (200, 5_000, None, 100),
        ] {
            simulate(base, increment, period, lag, |time_limits| time_limits.hard);
            simulate(base, increment, period, lag, |time_limits| time_limits.soft);
        }
    }

    #[test]
    fn a_long_game_on_a_small_increment_keeps_enough_to_outlast_a_stall() {
        let mut clock = Clock { remaining: ms(1000), increment: ms(10) };
        for number in 1..=400 {
            let TimeLimits { soft, hard } = time_limits(clock, None, number, ms(10));
            assert!(clock.remaining - hard > ms(250), "move {number}");
            clock.remaining = clock.remaining + clock.increment - 2 * soft;
        }
    }

    #[test]
    fn whole_games_neither_flag_nor_hurry_whatever_the_overhead() {
        for overhead in [10, 100, 350, 1100, 5000] {
            // From clocks that only just pay for the lag, to those that hardly notice it.
            for overheads in [250, 400, 1000, 6000] {
                for increment in [0, overhead / 2, 2 * overhead] {
                    simulate(overheads * overhead, increment, None, overhead, |time_limits| time_limits.hard);
                }
            }
            for (overheads, number) in
                [50, 130, 170, 1000].into_iter().flat_map(|n| [(n, 1), (n, 40), (n, 250)])
            {
                let clock = Clock { remaining: ms(overheads * overhead), increment: Duration::ZERO };
                assert!(time_limits(clock, None, number, ms(overhead)).soft >= clock.remaining / 310);
            }
        }
    }

    #[test]
    fn most_of_the_clock_is_used() {
        assert!(simulate(60_000, 0, None, 100, |time_limits| time_limits.soft) > ms(50_000));
        assert!(simulate(10_000, 0, Some(40), 10, |time_limits| time_limits.soft) > ms(35_000));
    }

    #[test]
    fn the_opening_leaves_nearly_as_much_time_for_each_move_of_the_middlegame() {
        let mut clock = Clock { remaining: ms(60_000), increment: ms(600) };
        let spent: Vec<_> = (1..=60)
            .map(|number| {
                let cost = time_limits(clock, None, number, ms(10)).soft * 3 / 2;
                clock.remaining = clock.remaining - cost + clock.increment;
                cost
            })
            .collect();
        assert!(spent[..25].iter().all(|cost| (ms(1900)..ms(2500)).contains(cost)), "{spent:?}");
        assert!(spent[59] < spent[24] / 2);
    }

    #[test]
    fn a_mover_without_a_clock_moves_at_once() {
        let limits = Limits {
            black: Some(Clock { remaining: Duration::MAX, increment: Duration::MAX }),
            ..Limits::default()
        };
        assert_eq!(limits.budget(Color::White, 1, ms(10)).clock.unwrap().hard, Duration::ZERO);
        assert!(limits.budget(Color::Black, 1, ms(10)).clock.unwrap().soft > ms(1_000_000));
    }
}
