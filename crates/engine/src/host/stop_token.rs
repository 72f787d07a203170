//! Calling off a job of many searches.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::Signals;

/// Stops the search of the engine that holds it, and any that the engine starts later.
#[derive(Clone, Default)]
pub struct StopToken(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    is_stopped: bool,
    search: Weak<Signals>,
}

impl StopToken {
    pub fn stop(&self) {
        let mut state = self.state();
        state.is_stopped = true;
        state.search.upgrade().inspect(|search| search.stop());
    }

    pub fn is_stopped(&self) -> bool {
        self.state().is_stopped
    }

    pub(crate) fn watch(&self, search: &Arc<Signals>) {
        self.state().search = Arc::downgrade(search);
        if self.is_stopped() {
            search.stop();
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
