//! Playing a match's games, several at a time.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, JoinHandle};

use crossbeam::channel::{self, Receiver, select_biased};
use tabiya_core::game::{Rules, Variant};
use tabiya_core::text::quote;
use tabiya_files::{FileError, Journal};

use super::worker::Worker;
use super::{Contestant, Finished, Match, Standings};
use crate::referee::{Audition, Fault};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("engine {0} {1}")]
    Engine(String, Fault),
    #[error(transparent)]
    File(#[from] FileError),
    #[error("cannot start a thread: {0}")]
    Thread(#[from] std::io::Error),
}

/// Starts each engine once, so that a missing program or a wrong option shows before the first game, and gives
/// each a name of its own. What the engines say of their options goes to `tell`.
pub fn check_engines(
    contestants: &mut [Contestant],
    variant: Variant,
    tell: impl Fn(String),
) -> Result<(), Error> {
    let mut taken = HashSet::new();
    for (Contestant { engine, .. }, place) in contestants.iter_mut().zip(1..) {
        let label = engine.name.as_deref().map_or(format!("{place}"), quote);
        let Audition { verdict, remarks } = Audition::hold(engine, variant)?;
        remarks.iter().for_each(|remark| tell(format!("engine {label} says: {remark}")));
        let name = verdict.map_err(|fault| Error::Engine(label, fault))?;
        let numbered = (2..).map(|copy| format!("{name} ({copy})"));
        engine.name = [name.clone()].into_iter().chain(numbered).find(|name| taken.insert(name.clone()));
    }
    Ok(())
}

/// Why a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// All games were played, or the sequential test was decided.
    Complete,
    Interrupted,
}

impl Match {
    /// Plays all games but those in `saved`. Each is written to `journal`, counted, and then shown to `observe`.
    /// After an interruption, games may still be running: the caller is expected to exit.
    pub fn run<R: Rules>(
        self: &Arc<Self>,
        (mut journal, saved): (Option<Journal>, HashSet<u64>),
        standings: &mut Standings,
        interrupts: &Receiver<()>,
        observe: &mut dyn FnMut(&Finished, &Standings),
    ) -> Result<Stop, Error> {
        let ((offers, fixtures), (finishes, results)) = (channel::bounded(0), channel::unbounded());
        let called_off = Arc::new(AtomicBool::new(false));
        let mut to_play =
            self.schedule.clone().fixtures().filter(move |fixture| !saved.contains(&fixture.number));
        thread::Builder::new().spawn(move || to_play.try_for_each(|fixture| offers.send(fixture)))?;
        let spawn = |_| {
            let mut worker = Worker::new(self.clone(), called_off.clone());
            let (fixtures, finishes) = (fixtures.clone(), finishes.clone());
            thread::Builder::new().spawn(move || {
                fixtures.iter().try_for_each(|fixture| finishes.send(worker.play::<R>(fixture)?).ok())
            })
        };
        let workers: Vec<JoinHandle<_>> = (0..self.concurrency).map(spawn).collect::<Result<_, _>>()?;
        drop(finishes);

        let mut collect = || {
            while self.sprt.is_none_or(|sprt| sprt.decide(standings.of(0).pairs).is_none()) {
                let finished: Finished = select_biased! {
                    recv(results) -> finished => if let Ok(finished) = finished { finished } else { break },
                    recv(interrupts) -> _ => return Ok(Stop::Interrupted),
                };
                journal.as_mut().map_or(Ok(()), |journal| journal.append(&finished.pgn))?;
                standings.add(&finished.fixture, finished.settlement);
                observe(&finished, standings);
            }
            Ok(Stop::Complete)
        };
        let stop = collect();
        called_off.store(true, Relaxed);
        if matches!(stop, Ok(Stop::Complete)) {
            workers.into_iter().for_each(|worker| drop(worker.join()));
        }
        stop
    }
}
