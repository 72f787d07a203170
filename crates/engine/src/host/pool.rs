//! An engine's searchers, and the worker threads that run them.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use crossbeam::channel::{self, Sender};
use crossbeam::sync::WaitGroup;
use tabiya_core::game::{Evaluator, Game};
use tabiya_core::search::{STACK_BYTES, Searcher, SharedHistories};

type Job = Box<dyn FnOnce() + Send>;

pub struct Pool<G: Game> {
    searchers: Vec<Arc<Mutex<Searcher<G>>>>,
    /// One for each searcher, once they are started. They live as long as the pool.
    workers: Vec<(Sender<Job>, JoinHandle<()>)>,
}

impl<G: Game> Pool<G> {
    /// A pool of one starts no thread yet, since its searches may all run on the caller's.
    pub fn new(threads: usize, evaluator: &Evaluator) -> io::Result<Self> {
        let shared = SharedHistories::new::<G>(threads)?;
        let searcher = |_| Arc::new(Mutex::new(Searcher::sharing(evaluator.clone(), shared.clone())));
        let mut pool = Self { searchers: (0..threads).map(searcher).collect(), workers: Vec::new() };
        if threads > 1 {
            pool.start_threads()?;
        }
        Ok(pool)
    }

    pub fn start_threads(&mut self) -> io::Result<()> {
        let is_needless = cfg!(target_family = "wasm") && self.len() == 1;
        while self.workers.len() < self.len() && !is_needless {
            let (jobs, inbox) = channel::unbounded::<Job>();
            let thread = thread::Builder::new().name("search".into()).stack_size(STACK_BYTES);
            self.workers.push((jobs, thread.spawn(move || inbox.into_iter().for_each(|job| job()))?));
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.searchers.len()
    }

    /// Queues a job for one worker, or does it here if no thread has been started.
    pub fn start(&self, worker: usize, job: impl FnOnce(&mut Searcher<G>) + Send + 'static) {
        let searcher = self.searchers[worker].clone();
        let job = move || job(&mut searcher.lock().unwrap_or_else(PoisonError::into_inner));
        match self.workers.get(worker) {
            Some((jobs, _)) => jobs.send(Box::new(job)).expect("a worker lives as long as its pool"),
            None => job(),
        }
    }

    /// Has the first worker do a job, beside the caller's work.
    pub fn lead(&self, job: impl FnOnce(&mut Searcher<G>) + Send + 'static) {
        if self.workers.is_empty() {
            let searcher = self.searchers[0].clone();
            let started =
                super::spawn(move || job(&mut searcher.lock().unwrap_or_else(PoisonError::into_inner)));
            return started.expect("only WebAssembly leaves a pool without threads, and it refuses no job");
        }
        self.start(0, job);
    }

    /// Does the first worker's job on the calling thread.
    pub fn lead_here(&self, job: impl FnOnce(&mut Searcher<G>)) {
        job(&mut self.searchers[0].lock().unwrap_or_else(PoisonError::into_inner));
    }

    /// Has every worker do a job, given its number, and waits for them all.
    pub fn run_on_all(&self, job: impl FnOnce(usize, &mut Searcher<G>) + Clone + Send + 'static) {
        let group = WaitGroup::new();
        for worker in 0..self.len() {
            let (job, member) = (job.clone(), group.clone());
            self.start(worker, move |searcher| {
                job(worker, searcher);
                drop(member);
            });
        }
        group.wait();
    }
}

impl<G: Game> Drop for Pool<G> {
    fn drop(&mut self) {
        for (jobs, thread) in self.workers.drain(..) {
            drop(jobs);
            // A worker that panicked has already said so.
            let _ = thread.join();
        }
    }
}
