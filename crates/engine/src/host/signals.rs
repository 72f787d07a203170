//! Stopping a search from another thread, and waiting for that.

use std::ops::Deref;
use std::sync::{Condvar, Mutex, PoisonError};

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
        let guard = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.signalled.wait_while(guard, |()| !self.is_stopped() && !done()));
    }

    fn signal(&self, change: fn(&Control)) {
        let _guard = self.lock.lock();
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
