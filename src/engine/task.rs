//! One search on the pool: Lazy SMP, and the reports that it sends.

use std::sync::Arc;

use crossbeam::channel::Sender;
use crossbeam::sync::WaitGroup;

use super::pool::Pool;
use super::{Bound, Line, Report, Score, WinModel};
use crate::game::{Game, History, Outcome, PackedMove, Rules};
use crate::search::{self, Budget, Control, Event, Params, Progress, Request, Searcher, Table, Variation};

/// Everything that the threads of one search share.
pub struct Task<R: Rules> {
    pub history: History<R>,
    /// The root moves; none if the game is over.
    pub moves: Vec<R::Move>,
    pub lines: usize,
    pub budget: Budget,
    /// The result waits for a stop.
    pub endless: bool,
    pub show_chances: bool,
    pub params: Params,
    pub table: Arc<Table>,
    pub control: Arc<Control>,
    pub reports: Sender<Report>,
}

impl<R: Rules<Move: PackedMove>> Task<R> {
    /// All workers search the same position and meet only in the table, where each finds results that the
    /// others left. The first worker alone reports, and stops the rest when it is done.
    pub fn start<G: Game<Rules = R, Move = R::Move>>(self, pool: &Pool<G>) {
        self.table.grow_older();
        let (task, helpers) = (Arc::new(self), WaitGroup::new());
        for worker in (1..pool.len()).filter(|_| !task.moves.is_empty()) {
            let (task, member) = (task.clone(), helpers.clone());
            pool.start(worker, move |searcher| {
                // Helpers mind the clock too, since with more threads than cores the leader may not be running.
                let budget = Budget {
                    nodes: task.budget.nodes,
                    move_time: task.budget.deadline(),
                    ..Budget::UNLIMITED
                };
                task.search(searcher, budget, &mut |_| ());
                drop(member);
            });
        }
        pool.start(0, move |searcher| task.lead(searcher, helpers));
    }

    fn lead<G: Game<Rules = R, Move = R::Move>>(&self, searcher: &mut Searcher<G>, helpers: WaitGroup) {
        let mut moves = if self.moves.is_empty() {
            self.send(Report::Line(self.game_over()));
            Vec::new().into_iter()
        } else {
            let best = self.search(searcher, self.budget, &mut |event| self.announce(event));
            self.texts(&self.with_reply(best.moves)).into_iter()
        };
        self.control.wait_until(|| !self.endless && !self.control.is_pondering());
        self.control.stop();
        helpers.wait();
        self.send(Report::Best { best: moves.next(), ponder: moves.next() });
    }

    fn search<G: Game<Rules = R, Move = R::Move>>(
        &self,
        searcher: &mut Searcher<G>,
        budget: Budget,
        report: &mut dyn FnMut(Event<'_, R::Move>),
    ) -> Variation<R::Move> {
        let Self { history, moves, table, control, .. } = self;
        searcher.set_params(self.params);
        searcher.search(&Request { history, moves, lines: self.lines, budget, table, control }, report)
    }

    fn announce(&self, event: Event<'_, R::Move>) {
        match event {
            Event::Lines(lines, progress) => {
                (1..)
                    .zip(lines)
                    .for_each(|(rank, line)| self.send(Report::Line(self.describe(rank, line, progress))));
            }
            Event::Heartbeat { depth, current, number, progress: Progress { nodes, elapsed } } => {
                let current = self.history.position().move_text(current);
                self.send(Report::Searching {
                    depth: depth as u32,
                    current,
                    number: number as u32,
                    nodes,
                    elapsed,
                });
            }
        }
    }

    fn describe(&self, rank: usize, line: &Variation<R::Move>, progress: Progress) -> Line {
        Line {
            rank,
            depth: line.depth as u32,
            selective_depth: line.selective_depth as u32,
            bound: match line.bound {
                search::Bound::Lower => Bound::Lower,
                search::Bound::Upper => Bound::Upper,
                search::Bound::Exact | search::Bound::None => Bound::Exact,
            },
            nodes: progress.nodes,
            table_fullness: self.table.fullness(),
            elapsed: progress.elapsed,
            moves: self.texts(&line.moves),
            ..self.scored(line.score.into())
        }
    }

    fn game_over(&self) -> Line {
        match self.history.ending().map(|ending| ending.outcome) {
            Some(Outcome::Win(_)) => self.scored(Score::Mate(0)),
            _ => Line {
                chances: self.show_chances.then_some([0, 1000, 0]),
                ..Line::scored(Score::Centipawns(0))
            },
        }
    }

    fn scored(&self, score: Score) -> Line {
        let chances =
            self.show_chances.then(|| WinModel::FITTED.chances(score, self.history.position().material()));
        Line { chances, ..Line::scored(score) }
    }

    /// A line of one move is extended from the table, so that there is a move to ponder on.
    fn with_reply(&self, mut line: Vec<R::Move>) -> Vec<R::Move> {
        if let [best] = line[..] {
            let mut after = self.history.clone();
            after.play(best);
            let stored = self.table.probe(after.position().key()).and_then(|entry| entry.best);
            let reply = stored.map(|bits| R::Move::unpack(bits.get()));
            line.extend(
                reply.filter(|mv| after.ending().is_none() && after.position().legal_moves().contains(mv)),
            );
        }
        line
    }

    fn texts(&self, line: &[R::Move]) -> Vec<String> {
        let texts = line.iter().scan(self.history.position().clone(), |position, &mv| {
            let text = position.move_text(mv);
            position.play(mv);
            Some(text)
        });
        texts.collect()
    }

    fn send(&self, report: Report) {
        // With nobody listening, there is nobody to search for.
        if self.reports.send(report).is_err() {
            self.control.stop();
        }
    }
}
