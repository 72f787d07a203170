//! What the threads of one search share with whoever started it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

/// Each search has its own, so a signal can be neither lost nor taken for another search's.
pub struct Control {
    started: Instant,
    /// When the mover's clock began to run. Unset while pondering.
    clock_started: OnceLock<Instant>,
    stopped: AtomicBool,
    nodes: AtomicU64,
    tablebase_hits: AtomicU64,
    lock: Mutex<()>,
    signalled: Condvar,
}

impl Control {
    pub fn new(pondering: bool) -> Self {
        let started = Instant::now();
        Self {
            started,
            clock_started: if pondering { OnceLock::new() } else { started.into() },
            stopped: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
            tablebase_hits: AtomicU64::new(0),
            lock: Mutex::new(()),
            signalled: Condvar::new(),
        }
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
        self.wake();
    }

    pub fn ponder_hit(&self) {
        self.clock_started.get_or_init(Instant::now);
        self.wake();
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub fn is_pondering(&self) -> bool {
        self.clock_started.get().is_none()
    }

    /// Sleeps until the search is stopped or `done` holds.
    pub fn wait_until(&self, done: impl Fn() -> bool) {
        let guard = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.signalled.wait_while(guard, |()| !self.is_stopped() && !done()));
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The time taken from the mover's clock, or `None` while pondering.
    pub(super) fn time_charged(&self) -> Option<Duration> {
        self.clock_started.get().map(Instant::elapsed)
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

    fn wake(&self) {
        let _guard = self.lock.lock();
        self.signalled.notify_all();
    }
}
