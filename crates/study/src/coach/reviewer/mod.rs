//! Reviewing the library's games in the background, and summing up what they show.
//!
//! The queue is in the library, so work goes on after a restart. Threads are started when it has games, and end
//! when it has none.

#[cfg(test)]
mod tests;

use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use serde::Serialize;
use tabiya_core::game::ByColor;
use tabiya_engine::{Engine, Limits};

use super::mind;
use super::practice::mistakes;
use super::weakness::{GameSummary, Weaknesses};
use crate::library::{Error, Filter, Job, Lesson, Library, Result, Stage};
use crate::review::{GameReview, Review, analyse};

/// The lessons of any other release are made again, since its reasons may have been others.
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone)]
pub struct Reviewer {
    library: Library,
    limits: Limits,
    crew: Arc<Mutex<Crew>>,
}

#[derive(Default)]
struct Crew {
    threads: usize,
    /// By the id of its game.
    under_way: Vec<(String, Arc<Work>)>,
    /// The last thing that went wrong in this run.
    failure: Option<String>,
}

/// The review of one game.
#[derive(Default)]
struct Work {
    positions: AtomicUsize,
    searched: AtomicUsize,
    is_called_off: AtomicBool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ReviewStage"))]
#[serde(rename_all = "camelCase")]
pub enum State {
    None,
    Waiting,
    Running,
    Done,
}

#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ReviewState {
    pub state: State,
    /// Of this game's positions, those that are searched, from 0 to 1.
    pub share: f64,
    pub review: Option<GameReview>,
}

/// In games, since the queue was last empty.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ReviewProgress {
    pub done: u32,
    pub left: u32,
    pub failure: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Assessment {
    /// The player's games of chess, and how many of them have been reviewed.
    pub games: u32,
    pub reviewed: u32,
    pub weaknesses: Option<Weaknesses>,
}

impl Reviewer {
    /// It goes on with whatever is in the queue, searching so many nodes in each position.
    pub fn start(library: &Library, nodes: u64) -> Self {
        let limits = Limits { nodes: Some(nodes), ..Limits::default() };
        let reviewer = Self { library: library.clone(), limits, crew: Arc::default() };
        if let Err(cause) = reviewer.catch_up() {
            reviewer.crew().failure = Some(cause.to_string());
        }
        reviewer
    }

    /// Makes again the lessons that are outdated, or that an imported review lacks.
    pub fn catch_up(&self) -> Result<ReviewProgress> {
        self.library.queue_outdated(VERSION)?;
        self.progress()
    }

    pub fn state(&self, id: &str) -> Result<ReviewState> {
        let work = self.crew().under_way.iter().find(|(game, _)| game == id).map(|(_, work)| work.clone());
        let (state, share, review) = match (self.library.stage(id)?, work) {
            (Stage::Reviewed(review), _) => {
                (State::Done, 1.0, Some(review.beside_people(&mut mind()?).view()))
            }
            (Stage::Queued, Some(work)) => (State::Running, work.share(), None),
            (Stage::Queued, None) => (State::Waiting, 0.0, None),
            (Stage::Unreviewed, _) => (State::None, 0.0, None),
        };
        Ok(ReviewState { state, share, review })
    }

    /// Somebody is waiting for this game, so it gets a thread beyond the usual ones.
    pub fn review_now(&self, id: &str) -> Result<ReviewProgress> {
        self.library.queue_first(id)?;
        self.crew().failure = None;
        self.wake(usual_threads() + 1)
    }

    pub fn review_all(&self, filter: &Filter) -> Result<ReviewProgress> {
        self.library.queue_all(filter)?;
        self.crew().failure = None;
        self.wake(usual_threads())
    }

    /// Takes over the queue if it has no threads, as when another process began it and has ended.
    pub fn progress(&self) -> Result<ReviewProgress> {
        let is_idle = {
            let crew = self.crew();
            crew.threads == 0 && crew.failure.is_none()
        };
        self.wake(if is_idle { usual_threads() } else { 0 })
    }

    /// Empties the queue. The reviews that are finished stay.
    pub fn stop(&self) -> Result<ReviewProgress> {
        self.library.clear_queue()?;
        self.crew().under_way.iter().for_each(|(_, work)| work.is_called_off.store(true, Relaxed));
        self.progress()
    }

    /// A game whose tags or clocks have changed counts as it was, until the queue gets to it.
    pub fn assess(&self, filter: &Filter) -> Result<Assessment> {
        if filter.mine != Some(true) && filter.player.as_deref().is_none_or(|name| name.trim().is_empty()) {
            return Err(Error::Refused("weaknesses are those of one player: give a name".into()));
        }
        self.catch_up()?;
        let found = self.library.summaries(filter)?;
        // One that another release wrote may be unreadable, and is in the queue.
        let read =
            |(id, text): (String, String)| Some((id, serde_json::from_str::<GameSummary>(&text).ok()?));
        let summaries: Vec<_> = found.sides.into_iter().filter_map(read).collect();
        let weaknesses = (!summaries.is_empty()).then(|| Weaknesses::new(&summaries));
        Ok(Assessment { games: found.games, reviewed: found.reviewed, weaknesses })
    }

    fn crew(&self) -> MutexGuard<'_, Crew> {
        self.crew.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has so many threads work on the queue, if it has games for them.
    fn wake(&self, threads: usize) -> Result<ReviewProgress> {
        let mut crew = self.crew();
        let (done, left) = self.library.queue_counts()?;
        while crew.threads < threads.min(left as usize) {
            let reviewer = self.clone();
            let started = tabiya_engine::host::spawn(move || reviewer.work());
            started.map_err(|cause| Error::Refused(format!("cannot start a thread: {cause}")))?;
            crew.threads += 1;
        }
        Ok(ReviewProgress { done, left, failure: crew.failure.clone() })
    }

    /// A thread is counted out under the same lock in which it finds nothing to do, so no game is left waiting.
    fn work(&self) {
        let (mut engine, mut is_fresh) = (None, true);
        loop {
            let mut crew = self.crew();
            let busy: Vec<&str> = crew.under_way.iter().map(|(id, _)| id.as_str()).collect();
            let is_wanted = std::mem::take(&mut is_fresh) || crew.threads <= usual_threads();
            let next = if is_wanted { self.library.next_job(&busy) } else { Ok(None) };
            let Ok(Some(job)) = next else {
                crew.failure = next.err().map(|cause| cause.to_string()).or(crew.failure.take());
                crew.threads -= 1;
                return;
            };
            let work = Arc::new(Work::default());
            crew.under_way.push((job.id.clone(), work.clone()));
            drop(crew);

            let failure =
                self.review(&job, &mut engine, &work).err().filter(|_| !work.is_called_off.load(Relaxed));
            let mut crew = self.crew();
            crew.under_way.retain(|(id, _)| *id != job.id);
            if let Some(cause) = failure {
                let cause = self.library.abandon_job(&job).err().unwrap_or(cause);
                crew.failure = Some(format!("a game could not be reviewed: {cause}"));
            }
        }
    }

    fn review(&self, job: &Job, engine: &mut Option<Engine>, work: &Work) -> Result<()> {
        let record = job.record()?;
        let history = record.tree.history();
        work.positions.store(history.plies() + 1, Relaxed);
        let goes_on = || {
            work.searched.fetch_add(1, Relaxed);
            !work.is_called_off.load(Relaxed)
        };
        let evaluations = match self.library.evaluations(&history)? {
            Some(evaluations) => evaluations,
            None => analyse(super::ready(engine)?, &history, &self.limits, &drop, &goes_on)?,
        };
        let review = Review::new(1, record, &evaluations).beside_people(&mut mind()?);
        let summary =
            |side| GameSummary::new(&review, side).and_then(|summary| serde_json::to_string(&summary).ok());
        let lesson =
            Lesson { version: VERSION, summaries: ByColor::new_with(summary), mistakes: mistakes(&review)? };
        // The searches are done, and are not thrown away because another writer takes its time.
        loop {
            match self.library.finish_job(job, &history, &evaluations, &lesson) {
                Err(Error::Busy) if !work.is_called_off.load(Relaxed) => {}
                outcome => return outcome,
            }
        }
    }
}

impl Work {
    /// A few positions are searched twice, so the end is not known exactly.
    fn share(&self) -> f64 {
        (self.searched.load(Relaxed) as f64 / (self.positions.load(Relaxed) + 1) as f64).min(0.99)
    }
}

/// Half the cores, which leaves the others to a game or an analysis.
fn usual_threads() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get).div_ceil(2)
}
