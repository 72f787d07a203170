//! What the engine thinks of opening moves.

use serde::Serialize;
use tabiya_core::game::Rules;
use tabiya_core::game::chess::Move;
use tabiya_engine::{Engine, Limits};

use super::{OpeningLine, Repertoire, Watcher, history};
use crate::library::{Error, Result};
use crate::review::{Evaluation, Judged, evaluation};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "OpeningFault"))]
pub struct Fault {
    /// It ends in the move.
    pub line: OpeningLine,
    /// Such as `3... Nf6??`.
    pub title: String,
    /// Points of winning chances.
    pub loss: f64,
    /// The judgement, with the coach's reason.
    pub remark: String,
    pub better: Option<String>,
    /// The best reply.
    pub refutation: Option<String>,
}

pub(crate) struct Examiner {
    engine: Engine,
    limits: Limits,
}

impl Examiner {
    pub fn new(nodes: u64) -> Result<Self> {
        Ok(Self { engine: Engine::new()?, limits: Limits { nodes: Some(nodes), ..Limits::default() } })
    }

    pub fn evaluation(&mut self, moves: &[Move]) -> Result<Evaluation> {
        Ok(evaluation(&mut self.engine, &history(moves), &self.limits)?)
    }

    /// Of the last move of each line, with the line's place. Having a name does not excuse a move.
    pub fn faults(
        &mut self,
        lines: impl ExactSizeIterator<Item = Vec<Move>>,
        watcher: Watcher<'_>,
    ) -> Result<Vec<(usize, Fault)>> {
        let (mut faults, count) = (Vec::new(), lines.len());
        for (place, line) in lines.enumerate() {
            if !watcher(place, count) {
                return Err(Error::Refused("it was called off".into()));
            }
            let Some((&mv, way)) = line.split_last() else { continue };
            let (position, before) = (history(way).position().clone(), self.evaluation(way)?);
            if before.line.first() == Some(&position.move_text(mv)) {
                continue;
            }
            let judged = Judged::excusing(None, &position, mv, &before, &self.evaluation(&line)?);
            faults.extend(judged.remark().map(|remark| {
                let refutation = judged.refutation.first().map(|&reply| position.after(mv).san(reply));
                let (line, title) = (OpeningLine::new(&line), judged.title());
                (place, Fault { line, title, loss: judged.loss, remark, better: judged.best(), refutation })
            }));
        }
        Ok(faults)
    }
}

impl Repertoire {
    /// The user's moves that the engine faults at so many nodes a position, the worst first.
    pub fn check(&self, nodes: u64, watcher: Watcher<'_>) -> Result<Vec<Fault>> {
        let own: Vec<_> = self
            .answered()
            .flat_map(|place| self.nodes[place].moves.iter().map(move |&(mv, _)| (place, mv)))
            .collect();
        let lines = own.into_iter().map(|(place, mv)| [self.way_to(place), vec![mv]].concat());
        let mut faults: Vec<_> =
            Examiner::new(nodes)?.faults(lines, watcher)?.into_iter().map(|(_, fault)| fault).collect();
        faults.sort_by(|one, other| other.loss.total_cmp(&one.loss));
        Ok(faults)
    }
}
