//! Each tab's analysis: a WebSocket, and behind it an engine that is kept from one position to the next.
//!
//! The page keeps the socket open even while it analyses nothing, and so learns at once if the server goes.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use crossbeam::channel::{Receiver, never, select, unbounded};
use serde::{Deserialize, Serialize};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};

use super::played::{Played, Ply, with_rules};
use super::{Answer, Refusal};
use crate::engine::{Engine, Error, Limits, Line, Report, Search};
use crate::game::{History, Scenic};
use crate::review::winning_chances;

/// Tabs that analyse at once.
pub const MOST_ENGINES: usize = 8;
const MOST_LINES: u32 = 8;
/// Plies of a line: for the page, and in its text.
const LINE_SENT: usize = 24;
const LINE_WRITTEN: usize = 8;
/// The least time between two findings.
const PACE: Duration = Duration::from_millis(80);

/// What all tabs share.
#[derive(Clone)]
pub struct Shared {
    pub engines: Arc<Semaphore>,
    /// Where analysis lasts. A page without the secret has none, and may name no tablebases.
    pub file: Option<PathBuf>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Order {
    /// Its findings repeat this.
    number: u32,
    /// With none the engine is let go.
    game: Option<Played>,
    lines: u32,
    threads: u32,
    /// In MiB.
    hash: u32,
    /// Folders, as `SyzygyPath` takes them.
    tablebases: String,
}

#[derive(Default, Serialize)]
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
#[derive(Serialize)]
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

/// Passes orders to a thread and its latest finding back, until the socket closes. That ends the thread too.
pub async fn converse(mut socket: WebSocket, shared: Shared) {
    let ((send, orders), (findings, mut found)) = (unbounded(), watch::channel(Finding::default()));
    std::thread::spawn(move || Analyst { shared, findings, engine: None }.work(&orders));
    let mut next = tokio::time::Instant::now();
    loop {
        tokio::select! {
            message = socket.recv() => match message {
                Some(Ok(Message::Text(text))) => drop(send.send(text.to_string())),
                Some(Ok(_)) => {}
                _ => return,
            },
            Ok(()) = async { tokio::time::sleep_until(next).await; found.changed().await } => {
                let text = serde_json::to_string(&*found.borrow_and_update()).unwrap_or_default();
                if socket.send(Message::text(text)).await.is_err() {
                    return;
                }
                next = tokio::time::Instant::now() + PACE;
            }
        }
    }
}

struct Analyst {
    shared: Shared,
    findings: watch::Sender<Finding>,
    engine: Option<Kept>,
}

struct Kept {
    engine: Engine,
    /// The values of its options.
    options: Vec<(&'static str, String)>,
    /// What it made of the last ones that were set.
    warning: Option<String>,
    _permit: OwnedSemaphorePermit,
}

/// A search, and how to tell of its lines.
type Running = (Search, Box<dyn Fn(&Line) -> Option<EngineLine>>);

impl Analyst {
    fn work(mut self, orders: &Receiver<String>) {
        let mut running: Option<Running> = None;
        loop {
            let reports = running.as_ref().map_or_else(never, |(search, _)| search.reports.clone());
            select! {
                recv(orders) -> order => {
                    let Ok(order) = order else { return };
                    // Someone who holds an arrow key down has passed all but the last position.
                    let order = orders.try_iter().last().unwrap_or(order);
                    running = self.obey(&order).unwrap_or_else(|Refusal(cause)| {
                        self.findings.send_modify(|finding| (finding.warning, finding.done) = (Some(cause), true));
                        None
                    });
                }
                recv(reports) -> report => match (report, &running) {
                    (Ok(report), Some((_, describe))) => {
                        self.findings.send_modify(|finding| finding.add(report, describe));
                    }
                    _ => running = None,
                },
            }
        }
    }

    fn obey(&mut self, order: &str) -> Answer<Option<Running>> {
        let order: Order = serde_json::from_str(order)?;
        // The page hears of the new position with its first line.
        self.findings.send_if_modified(|finding| {
            *finding = Finding { number: order.number, ..Finding::default() };
            false
        });
        let Some(game) = &order.game else {
            self.engine = None;
            return Ok(None);
        };
        with_rules!(game.variant, R => self.start(&order, game.history::<R>()?).map(Some))
    }

    fn start<R: Scenic>(&mut self, order: &Order, history: History<R>) -> Answer<Running> {
        let busy = || Refusal(format!("the limit is {MOST_ENGINES} tabs that analyse at once"));
        let kept = match &mut self.engine {
            Some(kept) => kept,
            none => none.insert(Kept {
                _permit: self.shared.engines.clone().try_acquire_owned().map_err(|_| busy())?,
                engine: Engine::new()?,
                options: Vec::new(),
                warning: None,
            }),
        };
        let mut options = vec![
            ("MultiPV", order.lines.min(MOST_LINES).to_string()),
            ("Threads", order.threads.to_string()),
            ("Hash", order.hash.to_string()),
        ];
        if let Some(file) = &self.shared.file {
            options.extend([
                ("SyzygyPath", order.tablebases.clone()),
                ("AnalysisFile", file.display().to_string()),
            ]);
        }
        if options != kept.options {
            let changed = options.iter().filter(|option| !kept.options.contains(option));
            let complain = |cause: Error| Some(cause.to_string());
            let warnings = changed
                .filter_map(|(name, value)| kept.engine.set_option(name, value).unwrap_or_else(complain));
            (kept.warning, kept.options) = (warnings.collect::<Vec<_>>().pop(), options);
        }
        self.findings.send_if_modified(|finding| {
            finding.warning.clone_from(&kept.warning);
            false
        });
        kept.engine.leave_scores_unscaled();
        kept.engine.set_history(&history)?;
        let search = kept.engine.search(&Limits::default())?;
        Ok((search, Box::new(move |line| EngineLine::new(history.position(), line))))
    }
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
            Report::Proof(_) | Report::Likely(_) => {}
        }
    }
}
