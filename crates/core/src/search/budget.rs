//! How much a search may do, and when it has done enough.

use std::time::Duration;

use super::{MAX_DEPTH, Params};

/// The time for one move under a clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeLimits {
    /// No iteration starts after this, scaled by how settled the best move is.
    pub soft: Duration,
    /// The search is cut off here.
    pub hard: Duration,
}

/// The first limit reached ends the search.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub depth: i32,
    pub nodes: u64,
    /// Stop on finding a mate in this many moves.
    pub mate: Option<i32>,
    pub move_time: Option<Duration>,
    pub clock: Option<TimeLimits>,
}

impl Budget {
    pub const UNLIMITED: Self =
        Self { depth: MAX_DEPTH, nodes: u64::MAX, mate: None, move_time: None, clock: None };

    /// The time at which the search is cut off.
    pub fn deadline(&self) -> Option<Duration> {
        self.move_time.into_iter().chain(self.clock.map(|clock| clock.hard)).min()
    }
}

/// How settled the choice of move is after an iteration.
#[derive(Clone, Copy, Debug)]
pub(super) struct Confidence {
    /// Iterations since the best move last changed.
    pub stable_iterations: i32,
    /// The fraction of all nodes that lay under the best move.
    pub node_share: f64,
    /// Centipawns that the score has fallen since the last move.
    pub drop: i32,
    pub instability: Instability,
}

/// What has unsettled the search. Each iteration halves what came before it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Instability {
    /// Changes of the best move.
    pub changes: f64,
    /// Scores that fell outside the aspiration window.
    pub failures: f64,
    /// Centipawns that the score has moved, either way, from one iteration to the next.
    pub swing: f64,
}

impl Instability {
    /// A score that moves further, as when a mate appears, counts for no more.
    pub const MOST_SWING: i32 = 50;

    pub fn halved(self) -> Self {
        Self { changes: self.changes / 2.0, failures: self.failures / 2.0, swing: self.swing / 2.0 }
    }
}

impl Confidence {
    /// What to multiply the soft limit by. A move that keeps its place, and whose rivals are refuted
    /// cheaply, is unlikely to be overturned by one more iteration. A falling score means trouble.
    pub fn time_factor(self, params: &Params) -> f64 {
        let percent = |number: i32| f64::from(number) / 100.0;
        let blend = |from: i32, to: i32, part: f64| percent(from) + percent(to - from) * part;
        let stability = blend(
            params.time_unstable,
            params.time_stable,
            1.0 - percent(params.time_settling).powi(self.stable_iterations),
        );
        let effort = blend(params.time_contested, params.time_obvious, self.node_share);
        let Instability { changes, failures, swing } = self.instability;
        let unrest = 1.0
            + percent(params.time_per_change) * changes
            + percent(params.time_per_failure) * failures
            + swing / f64::from(params.time_swing);
        let trouble = percent(params.time_level) + f64::from(self.drop) / f64::from(params.time_drop);
        stability
            * effort
            * unrest
            * trouble.max(percent(params.time_least_for_drop)).min(percent(params.time_most_for_drop))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_doubt_buys_more_time() {
        let calm = Instability::default();
        let settled = Confidence { stable_iterations: 8, node_share: 0.9, drop: 0, instability: calm };
        let factor = |confidence: Confidence| confidence.time_factor(&Params::DEFAULT);
        assert!(factor(settled) < 1.0);
        assert!(factor(Confidence { stable_iterations: 0, ..settled }) > factor(settled));
        assert!(factor(Confidence { node_share: 0.3, ..settled }) > factor(settled));
        assert!(factor(Confidence { drop: 12, ..settled }) > 1.4 * factor(settled));
        for instability in [
            Instability { changes: 1.0, ..calm },
            Instability { failures: 1.0, ..calm },
            Instability { swing: 10.0, ..calm },
        ] {
            assert!(factor(Confidence { instability, ..settled }) > 1.1 * factor(settled));
        }
    }
}
