//! Work that is under way, as whoever started it sees it.

use std::sync::Arc;

use crossbeam::channel::Receiver;

use crate::host::Signals;
use crate::{Error, Report};

/// A running search. Dropping it stops the search.
pub struct Search {
    #[doc(hidden)]
    pub reports: Receiver<Report>,
    #[doc(hidden)]
    pub control: Arc<Signals>,
    /// About a move in `search_moves` that was left out.
    pub(crate) complaint: Option<Error>,
}

impl Search {
    /// Waits for each report in turn. The last is [`Report::Best`].
    pub fn reports(&self) -> impl Iterator<Item = Report> {
        self.reports.iter()
    }

    /// Ends the search. Its best move is still reported.
    pub fn stop(&self) {
        self.control.stop();
    }

    /// Says that the move being pondered on was played, so the limits now apply.
    pub fn ponder_hit(&self) {
        self.control.ponder_hit();
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.stop();
    }
}

/// A running count of leaves.
pub struct Perft {
    /// Each legal move with its count, and then `None` unless it was stopped short.
    pub counts: Receiver<Option<(String, u64)>>,
    pub control: Arc<Signals>,
}
