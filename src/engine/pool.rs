//! Worker threads that live as long as the engine, each with its own searcher.

use std::io;
use std::thread::{self, JoinHandle};

use crossbeam::channel::{self, Sender};
use crossbeam::sync::WaitGroup;

use crate::game::{Evaluator, Game};
use crate::search::{STACK_BYTES, Searcher, SharedHistories};

type Job<G> = Box<dyn FnOnce(&mut Searcher<G>) + Send>;

struct Worker<G: Game> {
    jobs: Sender<Job<G>>,
    thread: JoinHandle<()>,
}

impl<G: Game> Worker<G> {
    fn spawn(evaluator: &Evaluator, shared: &SharedHistories) -> io::Result<Self> {
        let mut searcher = Searcher::sharing(evaluator.clone(), shared.clone());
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
}

impl<G: Game> Pool<G> {
    pub fn new(threads: usize, evaluator: &Evaluator) -> io::Result<Self> {
        let (shared, mut pool) = (SharedHistories::new::<G>(threads)?, Self { workers: Vec::new() });
        for _ in 0..threads {
            pool.workers.push(Worker::spawn(evaluator, &shared)?);
        }
        Ok(pool)
    }

    pub fn len(&self) -> usize {
        self.workers.len()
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
}

impl<G: Game> Drop for Pool<G> {
    fn drop(&mut self) {
        for Worker { jobs, thread } in self.workers.drain(..) {
            drop(jobs);
            // A worker that panicked has already said so.
            let _ = thread.join();
        }
    }
}
