//! What the threads of one search share with whoever started it.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

/// Gives the time since any fixed moment.
pub type Stopwatch = fn() -> Duration;

/// Each search has its own, so a signal can be neither lost nor taken for another search's.
pub struct Control {
    pub stopwatch: Stopwatch,
    started: Duration,
    /// When the mover's clock began to run. Unset while pondering.
    clock_started: OnceLock<Duration>,
    stopped: AtomicBool,
    nodes: AtomicU64,
    tablebase_hits: AtomicU64,
}

impl Control {
    pub fn new(stopwatch: Stopwatch, pondering: bool) -> Self {
        let started = stopwatch();
        Self {
            stopwatch,
            started,
            clock_started: if pondering { OnceLock::new() } else { started.into() },
            stopped: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
            tablebase_hits: AtomicU64::new(0),
        }
    }

    /// For a search that no time limits.
    pub fn untimed() -> Self {
        Self::new(Duration::default, false)
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    pub fn ponder_hit(&self) {
        self.clock_started.get_or_init(self.stopwatch);
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub fn is_pondering(&self) -> bool {
        self.clock_started.get().is_none()
    }

    pub fn elapsed(&self) -> Duration {
        (self.stopwatch)().saturating_sub(self.started)
    }

    /// The time taken from the mover's clock, or `None` while pondering.
    pub(super) fn time_charged(&self) -> Option<Duration> {
        self.clock_started.get().map(|&started| (self.stopwatch)().saturating_sub(started))
    }

    /// Whether so much has been taken from the mover's clock.
    pub fn is_past(&self, deadline: Option<Duration>) -> bool {
        self.time_charged().zip(deadline).is_some_and(|(used, limit)| used >= limit)
    }

    /// Adds one thread's latest nodes, and returns the total of all threads.
    pub fn count(&self, nodes: u64) -> u64 {
        self.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    /// Adds to the positions found in tablebases, and returns the total.
    pub fn count_tablebase_hits(&self, hits: u64) -> u64 {
        self.tablebase_hits.fetch_add(hits, Relaxed) + hits
    }
}
