//! WebAssembly, where the embedder supplies the [`System`], and jobs take the place of threads.
//!
//! A job waits until the embedder calls [`run_job`]. The embedder may pause it wherever it reads the stopwatch or rests,
//! and meanwhile call other functions, as another thread would. Those must not wait for the job, or for a lock of its.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

pub struct System {
    /// The time since any fixed moment.
    pub stopwatch: fn() -> Duration,
    pub unix_time: fn() -> Duration,
    /// Lets a moment pass.
    pub rest: fn(),
    /// Bits that nobody can foresee.
    pub entropy: fn() -> u64,
    /// A built-in file by its name, or the network that `EvalFile` names.
    pub read: tabiya_nets::Reader,
}

static SYSTEM: OnceLock<System> = OnceLock::new();

thread_local! {
    static JOBS: RefCell<VecDeque<Box<dyn FnOnce()>>> = RefCell::default();
    static LAST_SEARCH: RefCell<Option<Box<dyn FnOnce()>>> = RefCell::default();
}

impl System {
    /// It comes before all else, and only the first counts.
    pub fn install(self) {
        tabiya_nets::READER.get_or_init(|| self.read);
        SYSTEM.get_or_init(|| self);
    }

    fn get() -> &'static Self {
        SYSTEM.get().expect("the embedder installs a system first")
    }
}

pub fn stopwatch() -> Duration {
    (System::get().stopwatch)()
}

pub fn unix_time() -> Duration {
    (System::get().unix_time)()
}

pub(super) fn rest() {
    (System::get().rest)();
}

pub fn entropy() -> u64 {
    (System::get().entropy)()
}

pub fn spawn(job: impl FnOnce() + Send + 'static) -> io::Result<()> {
    JOBS.with_borrow_mut(|jobs| jobs.push_back(Box::new(job)));
    Ok(())
}

pub fn has_job() -> bool {
    JOBS.with_borrow(|jobs| !jobs.is_empty())
}

/// Does the job that has waited longest.
pub fn run_job() {
    if let Some(job) = JOBS.with_borrow_mut(VecDeque::pop_front) {
        job();
    }
}

pub(crate) fn note_search(stop: impl FnOnce() + 'static) {
    LAST_SEARCH.set(Some(Box::new(stop)));
}

/// Stops the search that was started last. A paused job may be waiting for it.
pub fn stop_last_search() {
    if let Some(stop) = LAST_SEARCH.take() {
        stop();
    }
}

pub(super) fn read_network(path: &Path) -> io::Result<Vec<u8>> {
    (System::get().read)(&path.to_string_lossy())
}
