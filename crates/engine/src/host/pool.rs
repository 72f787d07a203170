//! An engine's searchers, and the worker threads that run them.

use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use crossbeam::channel::{self, Sender};
use crossbeam::sync::WaitGroup;
use tabiya_core::game::{Evaluator, Game};
use tabiya_core::search::{STACK_BYTES, Searcher, SharedHistories, Table};

use super::numa::{self, NumaNode};

type Job = Box<dyn FnOnce() + Send>;

pub struct Pool<G: Game> {
    searchers: Vec<Arc<Mutex<Searcher<G>>>>,
    groups: Vec<Group>,
    /// One for each searcher, once they are started. They live as long as the pool.
    workers: Vec<(Sender<Job>, JoinHandle<()>)>,
}

/// Workers that share a network and histories: those of one NUMA node, or else all.
struct Group {
    workers: Range<usize>,
    node: Option<NumaNode>,
}

impl Group {
    /// The evaluator with a network in this group's own memory, or with the common one if there is no room.
    fn localise(&self, evaluator: &Evaluator) -> Evaluator {
        let (Some(node), Evaluator::Network(network)) = (&self.node, evaluator) else {
            return evaluator.clone();
        };
        Evaluator::Network(node.run(|| network.try_clone()).map_or_else(|_| network.clone(), Arc::new))
    }

    fn searchers<G: Game>(&self, evaluator: &Evaluator) -> io::Result<Vec<Arc<Mutex<Searcher<G>>>>> {
        let evaluator = self.localise(evaluator);
        let allocate = || {
            let shared = SharedHistories::new::<G>(self.workers.len())?;
            let searcher = |_| Arc::new(Mutex::new(Searcher::sharing(evaluator.clone(), shared.clone())));
            Ok(self.workers.clone().map(searcher).collect())
        };
        self.node.as_ref().map_or_else(allocate, |node| node.run(allocate))
    }
}

impl<G: Game> Pool<G> {
    /// A pool of one starts no thread yet, since its searches may all run on the caller's.
    pub fn new(threads: usize, evaluator: &Evaluator) -> io::Result<Self> {
        let mut pool = Self { searchers: Vec::new(), groups: Vec::new(), workers: Vec::new() };
        for (node, share) in numa::distribute(threads) {
            let group = Group { workers: pool.len()..pool.len() + share, node };
            pool.searchers.extend(group.searchers(evaluator)?);
            pool.groups.push(group);
        }
        if threads > 1 {
            pool.start_threads()?;
        }
        Ok(pool)
    }

    pub fn start_threads(&mut self) -> io::Result<()> {
        let is_needless = cfg!(target_family = "wasm") && self.len() == 1;
        while self.workers.len() < self.len() && !is_needless {
            let (jobs, inbox) = channel::unbounded::<Job>();
            let node = self.group_of(self.workers.len()).node.clone();
            let thread =
                thread::Builder::new().name("search".into()).stack_size(STACK_BYTES).spawn(|| {
                    node.inspect(NumaNode::bind);
                    inbox.into_iter().for_each(|job| job());
                })?;
            self.workers.push((jobs, thread));
        }
        Ok(())
    }

    fn group_of(&self, worker: usize) -> &Group {
        &self.groups[self.groups.partition_point(|group| group.workers.end <= worker)]
    }

    pub fn len(&self) -> usize {
        self.searchers.len()
    }

    pub fn spans_nodes(&self) -> bool {
        self.groups.len() > 1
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

    pub fn set_evaluator(&self, evaluator: &Evaluator) {
        self.run_on_all(|group| {
            let evaluator = group.localise(evaluator);
            |_, searcher: &mut Searcher<G>| searcher.set_evaluator(evaluator)
        });
    }

    /// Has the workers empty a table together, and forget what they have learnt.
    pub fn clear(&self, table: &Arc<Table>) {
        self.run_on_all(|group| {
            let (table, everyone, fellows) = (table.clone(), self.len(), group.workers.clone());
            move |worker, searcher: &mut Searcher<G>| {
                table.clear_part(worker, everyone);
                searcher.clear(worker - fellows.start, fellows.len());
            }
        });
    }

    /// Has every worker do its group's job, given its number, and waits for them all.
    fn run_on_all<J>(&self, job_of: impl Fn(&Group) -> J)
    where
        J: FnOnce(usize, &mut Searcher<G>) + Clone + Send + 'static,
    {
        let unfinished = WaitGroup::new();
        for group in &self.groups {
            let job = job_of(group);
            for worker in group.workers.clone() {
                let (job, member) = (job.clone(), unfinished.clone());
                self.start(worker, move |searcher| {
                    job(worker, searcher);
                    drop(member);
                });
            }
        }
        unfinished.wait();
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
