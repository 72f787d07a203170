//! One search on the pool, and the reports that it sends.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crossbeam::channel::Sender;
use tabiya_core::game::{Evaluator, Game, Grade, History, Outcome, PackedMove, ProbeRules, Rules, Tablebase};
use tabiya_core::search::{
    self, Blur, Budget, Event, MAX_DEPTH, Member, Params, Progress, Request, Searchable, Searcher, Table,
    Team, Variation, table_key,
};

use super::host::analysis::Notebook;
use super::host::{Pool, Signals};
use super::imitation::Imitation;
use super::{Bound, Line, Report, Score, WinModel};

/// Everything that the threads of one search share.
pub struct Task<G: Game> {
    pub history: History<G::Rules>,
    /// The root moves; none if the game is over.
    pub moves: Vec<G::Move>,
    pub lines: usize,
    pub budget: Budget,
    /// The moves of the mate to prove, if that is the task.
    pub goal: Option<u32>,
    pub contempt: i32,
    /// A level plays on one thread, so that it is the same on every machine.
    pub blur: Option<Blur>,
    /// A person who chooses the move in the level's place.
    pub imitation: Option<Imitation<G>>,
    /// Scores are reported on the scale of winning chances.
    pub scaled: bool,
    /// The result waits for a stop.
    pub endless: bool,
    pub show_chances: bool,
    pub params: Params,
    pub table: Arc<Table>,
    pub tablebase: Option<(Arc<dyn Tablebase<G>>, ProbeRules)>,
    /// Each root move's result, if the tablebases hold the root. Given distances too, the search only looks for mates.
    pub grades: Vec<Grade<G::Move>>,
    pub notebook: Option<Notebook<G>>,
    pub control: Arc<Signals>,
    pub team: Team<G::Move>,
    /// Taken with the last report, so that the channel closes even while a helper is still running.
    pub reports: Mutex<Option<Sender<Report>>>,
}

impl<G: Searchable> Task<G> {
    /// So many workers search the same position, as a [`Team`]. This starts all but the one that leads.
    pub fn start_helpers(self, pool: &Pool<G>, threads: usize) -> Arc<Self> {
        self.table.new_search();
        let task = Arc::new(self);
        for worker in 1..threads {
            let task = task.clone();
            pool.start(worker, move |searcher| {
                // A proof takes its time by itself, and has no vote on it.
                let clock = task.budget.clock.filter(|_| task.goal.is_none());
                let budget = Budget { mate: None, move_time: task.budget.deadline(), clock, ..task.budget };
                task.search(searcher, worker, budget, task.resumed());
            });
        }
        task
    }

    /// Gives the answer, which does not wait for the helpers: one that the system has stalled would spend the clock.
    pub fn lead(&self, searcher: &mut Searcher<G>) {
        let mut settled = None;
        if self.moves.is_empty() {
            self.send(Report::Line(self.game_over()));
        } else if let Some(imitation) = &self.imitation {
            let (likely, line, nodes) = imitation.choose(
                &self.history,
                &self.moves,
                (self.budget.deadline(), self.control.stopwatch),
            );
            let time = imitation.time(self.history.position(), &likely);
            self.send(Report::Likely(likely));
            self.announce(Event::Lines(std::slice::from_ref(&line), Progress { nodes, ..self.progress() }));
            self.control.wait_for(time.min(self.budget.deadline().unwrap_or(time)));
            settled = Some(line.moves);
        } else if let Some(goal) = self.goal {
            settled = self.prove(searcher, goal);
        } else {
            self.search(searcher, 0, self.budget, self.resumed());
        }
        self.control.wait_until(|| !self.endless && !self.control.is_pondering());
        self.control.stop();
        // Whoever asks for a depth, or for several lines, gets those.
        if self.lines == 1
            && self.budget.depth == MAX_DEPTH
            && self.goal.is_none()
            && let Some(line) = self.team.elect()
        {
            self.announce(Event::Lines(&[line], self.progress()));
        }
        let best = settled.or(self.team.close().map(|line| line.moves)).map(|line| self.with_reply(line));
        if let Some(complaint) = self.tablebase.as_ref().and_then(|(tables, _)| tables.take_complaint()) {
            self.send(Report::Warning(complaint));
        }
        let mut moves = self.texts(&best.unwrap_or_default()).into_iter();
        self.send(Report::Best { best: moves.next(), ponder: moves.next() });
        self.reports().take();
        self.notebook.iter().for_each(Notebook::close);
    }

    fn resumed(&self) -> &[Variation<G::Move>] {
        self.notebook.as_ref().map_or(&[], |notebook| &notebook.resumed)
    }

    pub(super) fn search(
        &self,
        searcher: &mut Searcher<G>,
        number: usize,
        budget: Budget,
        resumed: &[Variation<G::Move>],
    ) {
        let Self { history, moves, grades, table, control, .. } = self;
        let tablebase = self
            .tablebase
            .as_ref()
            .filter(|_| grades.iter().all(|grade| !grade.by_distance))
            .map(|(tables, rules)| (&**tables, *rules));
        searcher.set_params(self.params);
        let &Self { contempt, blur, .. } = self;
        // In a proof the lines are the keys, and a scout needs only one.
        let lines = if self.goal.is_some() { 1 } else { self.lines };
        let member = Some(Member { team: &self.team, number });
        searcher.search(
            &Request {
                history,
                moves,
                grades,
                lines,
                budget,
                contempt,
                blur,
                table,
                tablebase,
                memory: self.notebook.as_ref().map(Notebook::memory),
                resumed,
                control,
                member,
                watcher: None,
            },
            &mut |event| self.announce(event),
        );
    }

    pub(super) fn announce(&self, event: Event<'_, G::Move>) {
        match event {
            Event::Lines(lines, progress) => {
                // Saved first, so that no line that was shown is lost.
                if let Some(notebook) = &self.notebook
                    && let Err(cause) = notebook.note(lines, progress.nodes, &self.table)
                {
                    self.send(Report::Warning(cause.to_string()));
                }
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

    fn describe(&self, rank: usize, line: &Variation<G::Move>, progress: Progress) -> Line {
        let known = self
            .grades
            .iter()
            .find(|grade| grade.mv == line.moves[0] && line.score.plies_to_end().is_none())
            .map(|grade| search::Score::known(grade.verdict, 0));
        Line {
            rank,
            depth: line.depth as u32,
            selective_depth: line.selective_depth as u32,
            bound: match line.bound {
                _ if known.is_some() => Bound::Exact,
                search::Bound::Lower => Bound::Lower,
                search::Bound::Upper => Bound::Upper,
                search::Bound::Exact | search::Bound::None => Bound::Exact,
            },
            nodes: progress.nodes,
            table_fullness: self.table.hashfull(),
            elapsed: progress.elapsed,
            moves: self.texts(&line.moves),
            tablebase_hits: self.tablebase.as_ref().map(|_| self.control.count_tablebase_hits(0)),
            ..self.scored(known.unwrap_or(line.score).into())
        }
    }

    fn game_over(&self) -> Line {
        match self.history.ending().map(|ending| ending.outcome) {
            // After an own goal the side to move has won, which only its chances can show.
            Some(Outcome::Win(side)) if side == self.history.position().turn() => {
                Line { chances: self.show_chances.then_some([1000, 0, 0]), ..Line::scored(Score::Mate(0)) }
            }
            Some(Outcome::Win(_)) => self.scored(Score::Mate(0)),
            _ => Line {
                chances: self.show_chances.then_some([0, 1000, 0]),
                ..Line::scored(Score::Centipawns(0))
            },
        }
    }

    fn scored(&self, score: Score) -> Line {
        let position = self.history.position();
        let chances =
            self.show_chances.then(|| WinModel::of(position.variant()).chances(score, position.material()));
        Line { chances, ..Line::scored(if self.scaled { WinModel::scaled(position, score) } else { score }) }
    }

    /// A line of one move is extended from the table, so that there is a move to ponder on.
    fn with_reply(&self, mut line: Vec<G::Move>) -> Vec<G::Move> {
        if let [best] = line[..] {
            let mut after = self.history.clone();
            after.play(best);
            let mut game = G::new(Evaluator::Material);
            game.set_root(after.position());
            let stored = self.table.probe(table_key(&game)).and_then(|entry| entry.best);
            let reply = stored.map(|bits| G::Move::unpack(bits.get()));
            line.extend(
                reply.filter(|mv| after.ending().is_none() && after.position().legal_moves().contains(mv)),
            );
        }
        line
    }

    fn texts(&self, line: &[G::Move]) -> Vec<String> {
        self.history.position().walk(line).map(|(position, mv)| position.move_text(mv)).collect()
    }

    pub(super) fn send(&self, report: Report) {
        // With nobody listening, there is nobody to search for.
        if self.reports().as_ref().is_none_or(|reports| reports.send(report).is_err()) {
            self.control.stop();
        }
    }

    fn reports(&self) -> MutexGuard<'_, Option<Sender<Report>>> {
        self.reports.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
