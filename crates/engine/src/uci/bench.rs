//! The search of fifty positions whose node count identifies a build.

use std::time::Duration;

use crate::protocol::nodes_per_second;
use crate::{Engine, Error, Limits, Report, Search, Setting};

/// It has an engine of its own, so the options and the position stay as they are.
pub struct Bench {
    engine: Engine,
    limits: Limits,
    /// The next is the last.
    positions: Vec<&'static str>,
    /// The nodes and the time of each position so far.
    pub work: Vec<(&'static str, u64, Duration)>,
}

impl Bench {
    /// With the game and the evaluation of `model`.
    pub fn new(model: &Engine, hash: i32, threads: i32, limits: Limits) -> Result<Self, Error> {
        let (mut engine, positions) = model.for_bench()?;
        engine.set(Setting::Threads(threads))?;
        engine.set(Setting::Hash(hash))?;
        Ok(Self { engine, limits, positions: positions.rev().collect(), work: Vec::new() })
    }

    pub fn search_next(&mut self) -> Option<Result<Search, Error>> {
        let fen = self.positions.pop()?;
        self.work.push((fen, 0, Duration::ZERO));
        self.engine.clear();
        Some(self.engine.set_position(Some(fen), &[]).and_then(|_| self.engine.search(&self.limits)))
    }

    pub fn hear(&mut self, report: &Report) {
        if let (Report::Line(line), Some((_, nodes, time))) = (report, self.work.last_mut()) {
            (*nodes, *time) = (line.nodes, line.elapsed);
        }
    }

    pub fn cut_short(&mut self) {
        self.positions.clear();
    }

    pub fn total(&self) -> (u64, Duration) {
        (self.work.iter().map(|work| work.1).sum(), self.work.iter().map(|work| work.2).sum())
    }

    /// In Stockfish's words.
    pub fn summary(&self) -> [String; 3] {
        let (nodes, time) = self.total();
        [
            format!("Total time (ms) : {}", time.as_millis()),
            format!("Nodes searched  : {nodes}"),
            format!("Nodes/second    : {}", nodes_per_second(nodes, time)),
        ]
    }
}
