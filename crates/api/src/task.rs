//! A request that is under way.

use std::time::Duration;

use crossbeam::channel::{Receiver, bounded};
use serde_json::{Value, json};
use tabiya_core::game::Rules;
use tabiya_engine::host::{self, StopToken};
use tabiya_engine::{Line, Report, Search};

use crate::{Answer, Refusal};

pub enum Event {
    /// A best line of an analysis.
    Line(Value),
    /// The last event.
    Done(Answer<Value>),
}

/// Dropping it stops it.
pub struct Task(Work);

/// Writes a line's moves as people do.
type Speller = Box<dyn Fn(&[String]) -> Vec<String> + Send + Sync>;

enum Work {
    Search { search: Search, spell: Speller, lines: Vec<Line>, is_streamed: bool },
    Job { answer: Receiver<Answer<Value>>, token: StopToken },
}

const LOST: &str = "the work ended without an answer";

impl Task {
    pub(crate) fn ready(value: Value) -> Self {
        let (sender, answer) = bounded(1);
        let _ = sender.send(Ok(value));
        Self(Work::Job { answer, token: StopToken::default() })
    }

    pub(crate) fn search<R: Rules>(search: Search, position: R, is_streamed: bool) -> Self {
        let spell = move |texts: &[String]| {
            position.walk(&position.read_line(texts)).map(|(now, mv)| now.san(mv)).collect()
        };
        Self(Work::Search { search, spell: Box::new(spell), lines: Vec::new(), is_streamed })
    }

    pub(crate) fn job(job: impl FnOnce(&StopToken) -> Answer<Value> + Send + 'static) -> Answer<Self> {
        let ((sender, answer), token) = (bounded(1), StopToken::default());
        let task = Self(Work::Job { answer, token: token.clone() });
        host::spawn(move || {
            // What a stopped search has found is not what was asked for.
            let found = Some(job(&token)).filter(|_| !token.is_stopped());
            let _ = sender.send(found.unwrap_or_else(|| Err(Refusal("it was stopped".into()))));
        })?;
        Ok(task)
    }

    /// A search still gives its best move. Other work is refused.
    pub fn stop(&self) {
        match &self.0 {
            Work::Search { search, .. } => search.stop(),
            Work::Job { token, .. } => token.stop(),
        }
    }

    /// The next event, unless nothing is heard for so long.
    pub fn next(&mut self, patience: Duration) -> Option<Event> {
        let (search, spell, lines, is_streamed) = match &mut self.0 {
            Work::Job { answer, .. } => {
                return receive(answer, patience).map(|found| Event::Done(found.flatten()));
            }
            Work::Search { search, spell, lines, is_streamed } => (search, spell, lines, *is_streamed),
        };
        let describe = |line: &Line| {
            let Line { rank, depth, score, nodes, moves, .. } = line;
            let time = line.elapsed.as_millis() as u64;
            json!({ "rank": rank, "depth": depth, "score": score, "nodes": nodes, "time": time, "moves": moves, "san": spell(moves) })
        };
        loop {
            match receive(&search.reports, patience)? {
                Ok(Report::Line(line)) => {
                    let (place, event) =
                        ((line.rank - 1).min(lines.len()), is_streamed.then(|| describe(&line)));
                    lines.splice(place..lines.len().min(place + 1), [line]);
                    if let Some(event) = event {
                        return Some(Event::Line(event));
                    }
                }
                Ok(Report::Best { best, ponder, .. }) => {
                    let (san, lines) =
                        (spell(best.as_slice()).pop(), lines.iter().map(describe).collect::<Value>());
                    return Some(Event::Done(Ok(
                        json!({ "move": best, "san": san, "ponder": ponder, "lines": lines }),
                    )));
                }
                Ok(_) => {}
                Err(refusal) => return Some(Event::Done(Err(refusal))),
            }
        }
    }
}

/// With no patience it reads no clock, which WebAssembly lacks.
fn receive<T>(channel: &Receiver<T>, patience: Duration) -> Option<Answer<T>> {
    let found = match patience {
        Duration::ZERO => channel.try_recv().map_err(|cause| cause.is_empty()),
        _ => channel.recv_timeout(patience).map_err(|cause| cause.is_timeout()),
    };
    found.map_or_else(|is_waiting| (!is_waiting).then(|| Err(Refusal(LOST.into()))), |found| Some(Ok(found)))
}

impl Drop for Task {
    fn drop(&mut self) {
        self.stop();
    }
}
