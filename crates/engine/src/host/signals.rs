//! Stopping a search from another thread, and waiting for that.

use std::ops::Deref;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use tabiya_core::search::{Control, Stopwatch};

/// A search's [`Control`], which a thread can sleep on.
pub struct Signals {
    control: Control,
    lock: Mutex<()>,
    signalled: Condvar,
}

impl Signals {
    pub(crate) fn new(stopwatch: Stopwatch, pondering: bool) -> Self {
        Self { control: Control::new(stopwatch, pondering), lock: Mutex::new(()), signalled: Condvar::new() }
    }

    pub fn stop(&self) {
        self.signal(Control::stop);
    }

    pub fn ponder_hit(&self) {
        self.signal(Control::ponder_hit);
    }

    /// Sleeps until the search is stopped or `done` holds.
    pub(crate) fn wait_until(&self, done: impl Fn() -> bool) {
        self.wait(|| (!done()).then_some(Duration::from_secs(60)));
    }

    /// Sleeps until the search is stopped or has lasted so long.
    pub(crate) fn wait_for(&self, time: Duration) {
        self.wait(|| time.checked_sub(self.elapsed()).filter(|left| !left.is_zero()));
    }

    #[cfg(not(target_family = "wasm"))]
    fn wait(&self, time_left: impl Fn() -> Option<Duration>) {
        let mut guard = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
        while !self.is_stopped()
            && let Some(left) = time_left()
        {
            guard = self.signalled.wait_timeout(guard, left).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    #[cfg(target_family = "wasm")]
    fn wait(&self, time_left: impl Fn() -> Option<Duration>) {
        while !self.is_stopped() && time_left().is_some() {
            super::system::rest();
        }
    }

    fn signal(&self, change: fn(&Control)) {
        let _guard = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
        change(&self.control);
        self.signalled.notify_all();
    }
}

impl Deref for Signals {
    type Target = Control;

    fn deref(&self) -> &Control {
        &self.control
    }
}
