//! A tab's analysis: an engine that is kept from one position to the next, and what it has found.

use std::path::PathBuf;
use std::time::Duration;

use crossbeam::channel::Receiver;
use serde::{Deserialize, Serialize};
use tabiya_core::game::{History, Scenic, with_rules};
use tabiya_engine::{Engine, Error, Limits, Line, Report, Search, Setting};
use tabiya_study::review::winning_chances;

use super::played::{Played, Ply};
use super::{Answer, Refusal};

const MOST_LINES: i32 = 8;
/// Plies of a line: for the page, and in its text.
const LINE_SENT: usize = 24;
const LINE_WRITTEN: usize = 8;
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Order {
    /// Its findings repeat this.
    number: u32,
    /// With none the engine is let go.
    game: Option<Played>,
    lines: i32,
    threads: i32,
    /// In MiB.
    hash: i32,
    /// Folders, as `SyzygyPath` takes them.
    tablebases: String,
}

#[derive(Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    number: u32,
    depth: u32,
    nodes_per_second: u64,
    lines: Vec<EngineLine>,
    /// Whether the search has ended by itself.
    done: bool,
    warning: Option<String>,
}

/// With the score and the chances from White's side, on the scale of the review.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EngineLine {
    /// Of its first move.
    journeys: Vec<[String; 2]>,
    plies: Vec<Ply>,
    text: String,
    score: String,
    chances: f64,
}

impl EngineLine {
    pub fn new<R: Scenic>(position: &R, line: &Line) -> Option<Self> {
        let (moves, score) = (position.read_line(&line.moves), line.score.for_white(position.turn()));
        Some(Self {
            journeys: position.journeys(*moves.first()?),
            plies: position
                .walk(&moves)
                .take(LINE_SENT)
                .map(|(before, mv)| Ply::new(&before, Some(mv)))
                .collect(),
            text: position.line_text(&moves[..moves.len().min(LINE_WRITTEN)]),
            score: score.to_string(),
            chances: winning_chances(score),
        })
    }
}

pub struct Analyst {
    /// Where analysis lasts. A page without the secret has none, and may name no tablebases.
    file: Option<PathBuf>,
    engine: Option<Kept>,
    running: Option<Running>,
    finding: Finding,
}

struct Kept {
    engine: Engine,
    settings: Vec<Setting>,
    /// What it made of the last ones that were set.
    warning: Option<String>,
}

/// A search, and how to tell of its lines.
type Running = (Search, Box<dyn Fn(&Line) -> Option<EngineLine>>);

impl Analyst {
    pub fn new(file: Option<PathBuf>) -> Self {
        Self { file, engine: None, running: None, finding: Finding::default() }
    }

    /// Starts on an order in JSON. Before it makes an engine, it asks `admit`.
    pub fn obey(&mut self, order: &str, admit: impl FnOnce() -> Answer<()>) {
        self.running = None;
        if let Err(Refusal(cause)) = self.take(order, admit) {
            (self.finding.warning, self.finding.done) = (Some(cause), true);
        }
    }

    pub fn stop(&mut self) {
        self.running = None;
    }

    pub fn has_engine(&self) -> bool {
        self.engine.is_some()
    }

    pub fn reports(&self) -> Option<Receiver<Report>> {
        self.running.as_ref().map(|(search, _)| search.reports.clone())
    }

    /// `None` says that there are no more.
    pub fn hear(&mut self, report: Option<Report>) {
        match (report, &self.running) {
            (Some(report), Some((_, describe))) => self.finding.add(report, describe),
            _ => self.running = None,
        }
    }

    /// The page hears of a new position with its first line.
    pub fn news(&self) -> Option<&Finding> {
        Some(&self.finding).filter(|finding| finding.done || finding.depth > 0 || !finding.lines.is_empty())
    }

    fn take(&mut self, order: &str, admit: impl FnOnce() -> Answer<()>) -> Answer<()> {
        let order: Order = serde_json::from_str(order)?;
        self.finding = Finding { number: order.number, ..Finding::default() };
        let Some(game) = &order.game else {
            self.engine = None;
            return Ok(());
        };
        let mut kept = match self.engine.take() {
            Some(kept) => kept,
            None => admit()
                .and_then(|()| Ok(Kept { engine: Engine::new()?, settings: Vec::new(), warning: None }))?,
        };
        kept.set(self.settings(&order));
        self.finding.warning.clone_from(&kept.warning);
        let engine = &mut self.engine.insert(kept).engine;
        self.running = Some(with_rules!(game.variant, R => start(engine, game.history::<R>()?))?);
        Ok(())
    }

    fn settings(&self, order: &Order) -> Vec<Setting> {
        let &Order { lines, threads, hash, .. } = order;
        let own = [
            Setting::UnscaledScores,
            Setting::MultiPv(lines.min(MOST_LINES)),
            Setting::Threads(threads),
            Setting::Hash(hash),
        ];
        let files = |file: &PathBuf| {
            [Setting::SyzygyPath(order.tablebases.clone()), Setting::AnalysisFile(file.display().to_string())]
        };
        own.into_iter().chain(self.file.iter().flat_map(files)).collect()
    }
}

impl Kept {
    fn set(&mut self, settings: Vec<Setting>) {
        if settings != self.settings {
            let changed = settings.iter().filter(|setting| !self.settings.contains(setting)).cloned();
            let complain = |cause: Error| Some(cause.to_string());
            let mut warnings: Vec<_> =
                changed.filter_map(|setting| self.engine.set(setting).unwrap_or_else(complain)).collect();
            (self.warning, self.settings) = (warnings.pop(), settings);
        }
    }
}

fn start<R: Scenic>(engine: &mut Engine, history: History<R>) -> Answer<Running> {
    engine.set_history(&history)?;
    Ok((engine.search(&Limits::default())?, Box::new(move |line| EngineLine::new(history.position(), line))))
}

impl Finding {
    fn add(&mut self, report: Report, describe: &dyn Fn(&Line) -> Option<EngineLine>) {
        let speed = |nodes: u64, elapsed: Duration| (nodes as f64 / elapsed.as_secs_f64().max(0.001)) as u64;
        match report {
            Report::Line(line) => {
                (self.depth, self.nodes_per_second) = (line.depth, speed(line.nodes, line.elapsed));
                let place = (line.rank - 1).min(self.lines.len());
                self.lines.splice(place..self.lines.len().min(place + 1), describe(&line));
            }
            Report::Searching { nodes, elapsed, .. } => self.nodes_per_second = speed(nodes, elapsed),
            Report::Warning(text) => self.warning = Some(text),
            Report::Best { .. } => self.done = true,
            _ => {}
        }
    }
}
