//! Worker threads that live as long as the engine, each with its own searcher.

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crossbeam::channel::{self, Sender};
use crossbeam::sync::WaitGroup;

use crate::game::{Evaluator, Game};
use crate::search::{Corrections, STACK_BYTES, Searcher};

type Job<G> = Box<dyn FnOnce(&mut Searcher<G>) + Send>;

struct Worker<G: Game> {
    jobs: Sender<Job<G>>,
    thread: JoinHandle<()>,
}

impl<G: Game> Worker<G> {
    fn spawn(evaluator: &Evaluator, corrections: &Arc<Corrections>) -> io::Result<Self> {
        let mut searcher = Searcher::sharing(evaluator.clone(), corrections.clone())?;
        let (jobs, inbox) = channel::unbounded::<Job<G>>();
        let work = move || inbox.into_iter().for_each(|job| job(&mut searcher));
        Ok(Self {
            jobs,
            thread: thread::Builder::new().name("search".into()).stack_size(STACK_BYTES).spawn(work)?,
        })
    }
}

pub struct Pool<G: Game> {
    workers: Vec<Worker<G>>,
    corrections: Arc<Corrections>,
}

impl<G: Game> Pool<G> {
    pub fn new() -> io::Result<Self> {
        Ok(Self { workers: Vec::new(), corrections: Corrections::new()? })
    }

    pub fn len(&self) -> usize {
        self.workers.len()
    }

    /// If the system refuses a thread, the pool keeps its old size.
    pub fn resize(&mut self, threads: usize, evaluator: &Evaluator) -> io::Result<()> {
        let old = self.len();
        while self.len() < threads {
            let worker = Worker::spawn(evaluator, &self.corrections).inspect_err(|_| self.shrink(old))?;
            self.workers.push(worker);
        }
        self.shrink(threads);
        Ok(())
    }

    /// Queues a job for one worker.
    pub fn start(&self, worker: usize, job: impl FnOnce(&mut Searcher<G>) + Send + 'static) {
        self.workers[worker].jobs.send(Box::new(job)).expect("a worker lives as long as its pool");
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

    fn shrink(&mut self, threads: usize) {
        for Worker { jobs, thread } in self.workers.drain(threads..) {
            drop(jobs);
            // A worker that panicked has already said so.
            let _ = thread.join();
        }
    }
}

impl<G: Game> Drop for Pool<G> {
    fn drop(&mut self) {
        self.shrink(0);
    }
}
