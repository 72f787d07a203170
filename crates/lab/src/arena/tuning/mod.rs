//! Tuning an engine's spin options by games against itself.

mod parameter;
mod plot;
mod spsa;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use crossbeam::channel::{self, Receiver, select_biased};
pub use parameter::Parameter;
pub use plot::{LEGEND, plot};
pub use spsa::Spsa;
use tabiya_core::game::{Color, Rules};
use tabiya_files::{FileError, Fingerprint, Journal};

use super::runner::Error;
use super::worker::Worker;
use super::{Finished, Match, Stop};

const HEADER: &str = "tabiya tuning 1 ";

/// The number of a pair of games, and the options of its two sides.
type Trial = (u64, [Vec<(String, String)>; 2]);

/// A run, and its file: a header, and then a line for each pair with its number and the first side's lead.
/// The values follow from those, so that is all that resuming needs.
pub struct Tuning {
    /// Between two copies of the engine.
    contest: Arc<Match>,
    pub spsa: Spsa,
    journal: Journal,
    played: HashSet<u64>,
}

impl Tuning {
    /// Goes on from the pairs that the file holds. `settings` are those that the match does not know of.
    pub fn open(
        path: &Path,
        contest: Match,
        mut spsa: Spsa,
        settings: Fingerprint,
    ) -> Result<Self, FileError> {
        // Runs hold a checksum of this text, so it must not change.
        let described = |one: &Parameter| {
            let point = if one.value.fract() == 0.0 { ".0" } else { "" };
            format!("({}, {}{point})", tabiya_core::text::literal(&one.to_string()), one.value)
        };
        let parameters =
            format!("[{}]", spsa.parameters.iter().map(described).collect::<Vec<_>>().join(", "));
        let settings =
            contest.fingerprint().and(settings).with("--games", 2 * spsa.pairs).with("parameter", parameters);
        let check = |header: &str| {
            settings.check(header.strip_prefix(HEADER).ok_or("it is not a tuning run of tabiya's")?)
        };
        let mut played = HashSet::new();
        let journal = Journal::open_lines(path, &format!("{HEADER}{settings}"), check, |line| {
            let numbers =
                line.trim().split_once(' ').and_then(|(pair, lead)| pair.parse().ok().zip(lead.parse().ok()));
            let sound = numbers
                .filter(|&(pair, lead)| pair < spsa.pairs && (-2..=2).contains(&lead) && played.insert(pair));
            sound.map(|(pair, lead)| spsa.count(pair, lead)).is_some()
        })?;
        Ok(Self { contest: Arc::new(contest), spsa, journal, played })
    }

    /// Plays the pairs that are left, and shows each to `observe` once it has been counted. After an
    /// interruption, games may still be running: the caller is expected to exit.
    pub fn run<R: Rules>(
        &mut self,
        interrupts: &Receiver<()>,
        observe: &mut dyn FnMut(&[Finished; 2], &Spsa),
    ) -> Result<Stop, Error> {
        let ((offers, trials), (finishes, results)) = (channel::unbounded::<Trial>(), channel::unbounded());
        let called_off = Arc::new(AtomicBool::new(false));
        let spawn = |_| {
            let (contest, trials, finishes) = (self.contest.clone(), trials.clone(), finishes.clone());
            let mut worker = Worker::new(contest.clone(), called_off.clone());
            thread::Builder::new().spawn(move || {
                trials.iter().try_for_each(|(pair, options)| {
                    worker.options = options.into();
                    let [first, second] =
                        [1, 2].map(|leg| worker.play::<R>(contest.schedule.fixture(2 * pair + leg)?));
                    finishes.send((pair, [first?, second?])).ok()
                })
            })
        };
        let workers: Vec<_> = (0..self.contest.concurrency).map(spawn).collect::<Result<_, _>>()?;
        drop(finishes);

        // Each pair is offered only when a worker is free, so that it gets the latest values.
        let mut left = (0..self.spsa.pairs).filter(|pair| !self.played.contains(pair));
        let mut offer = |spsa: &Spsa| left.next().map(|pair| offers.send(trial(spsa, pair)));
        workers.iter().for_each(|_| drop(offer(&self.spsa)));
        while self.spsa.counted < self.spsa.pairs {
            let (pair, games): (u64, [Finished; 2]) = select_biased! {
                recv(results) -> result => result.expect("the workers outlast the offers"),
                recv(interrupts) -> _ => {
                    called_off.store(true, Relaxed);
                    return Ok(Stop::Interrupted);
                }
            };
            let lead = games.iter().map(first_sides_lead).sum();
            self.journal.append(format!("{pair} {lead}\n"))?;
            self.spsa.count(pair, lead);
            offer(&self.spsa);
            observe(&games, &self.spsa);
        }
        drop(offers);
        workers.into_iter().for_each(|worker| drop(worker.join()));
        Ok(Stop::Complete)
    }
}

fn trial(spsa: &Spsa, pair: u64) -> Trial {
    let option = |(parameter, value): (&Parameter, i32)| (parameter.name.clone(), value.to_string());
    (pair, spsa.trial(pair).map(|values| spsa.parameters.iter().zip(values).map(option).collect()))
}

/// 1 for a win, 0 for a draw and -1 for a loss.
fn first_sides_lead(game: &Finished) -> i32 {
    i32::from(game.settlement.outcome.half_points(Color::from_white(game.fixture.white == 0))) - 1
}
