//! Iterative deepening: ever deeper searches of the root, until a limit is reached.

use std::time::Duration;

use super::budget::{Confidence, Instability};
use super::lookout::Lookout;
use super::node::{Context, Window};
use super::root::{NodeCount, Root};
use super::sight::Clear;
use super::{
    Blur, Bound, Budget, Control, MAX_PLY, Member, Memory, Progress, Score, Search, Searcher, Sight, Stopped,
    Table, Team, Variation,
};
use crate::game::{Game, Grade, History, ProbeRules, Rules, Tablebase};

/// Nodes between two looks at the clock: a fraction of a millisecond.
const POLL_INTERVAL: u64 = 256;

/// What to search.
pub struct Request<'a, G: Game> {
    pub history: &'a History<G::Rules>,
    /// The legal moves to choose from. There must be one.
    pub moves: &'a [G::Move],
    /// What the tablebases say of those moves, in their order, which is then best first. Or nothing.
    pub grades: &'a [Grade<G::Move>],
    /// How many best lines to find.
    pub lines: usize,
    pub budget: Budget,
    /// Centipawns that a draw costs the side to move.
    pub contempt: i32,
    /// `None` at full strength.
    pub blur: Option<Blur>,
    pub table: &'a Table,
    pub tablebase: Option<(&'a dyn Tablebase<G>, ProbeRules)>,
    pub memory: Option<&'a dyn Memory>,
    /// The lines of an iteration to go on from, as many as are to be found. Or nothing.
    pub resumed: &'a [Variation<G::Move>],
    pub control: &'a Control,
    /// `None` for a thread that searches alone.
    pub member: Option<Member<'a, G::Move>>,
    pub watcher: Option<&'a Watcher<'a, G>>,
}

/// Is shown each position that the search evaluates, with its evaluation.
pub type Watcher<'a, G> = dyn Fn(&G, Score) + 'a;

impl<'a, G: Game> Request<'a, G> {
    /// For the one best line, on one thread, at full strength and with no tablebases.
    pub fn plain(
        history: &'a History<G::Rules>,
        moves: &'a [G::Move],
        budget: Budget,
        table: &'a Table,
        control: &'a Control,
    ) -> Self {
        Self {
            history,
            moves,
            grades: &[],
            lines: 1,
            budget,
            contempt: 0,
            blur: None,
            table,
            tablebase: None,
            memory: None,
            resumed: &[],
            control,
            member: None,
            watcher: None,
        }
    }
}

/// News from a running search.
pub enum Event<'a, M> {
    /// The best lines, best first.
    Lines(&'a [Variation<M>], Progress),
    /// A sign of life during a long search.
    Heartbeat { depth: i32, current: M, number: i32, progress: Progress },
}

impl<G: Game> Searcher<G> {
    pub(super) fn run(
        &mut self,
        request: &Request<'_, G>,
        report: &mut dyn FnMut(Event<'_, G::Move>),
    ) -> Variation<G::Move> {
        match request.blur {
            None => self.search_with(Clear, request, report),
            Some(blur) => self.search_with(blur, request, report),
        }
    }

    fn search_with(
        &mut self,
        sight: impl Sight,
        request: &Request<'_, G>,
        report: &mut dyn FnMut(Event<'_, G::Move>),
    ) -> Variation<G::Move> {
        let turn = request.history.position().turn();
        let last_score = self.last_result.filter(|&(mover, _)| mover == turn).map(|(_, score)| score);
        let best = self.start(sight, request, &Team::new(1), report).iterative_deepening(request, last_score);
        self.last_result = (!best.score.is_decisive()).then_some((turn, best.score));
        best
    }

    /// A search that stands at the root. It joins the team `alone` if the request names no other.
    pub(super) fn start<'a, S>(
        &'a mut self,
        sight: S,
        request: &Request<'a, G>,
        alone: &'a Team<G::Move>,
        report: &'a mut dyn FnMut(Event<'_, G::Move>),
    ) -> Search<'a, G, S> {
        self.game.set_root(request.history.position());
        self.keys.restart(request.history.keys(), MAX_PLY);
        self.stack.restart(Context::of_pawns(&self.game));
        let mut legal = 0;
        self.game.all_moves(|_| legal += 1);
        let guess = Score::from_centipawns(self.game.evaluate());
        Search {
            sight,
            draw: Score::from_centipawns(-request.contempt),
            game: &mut self.game,
            histories: &mut self.histories,
            corrections: &self.corrections,
            stack: &mut self.stack,
            keys: &mut self.keys,
            tuned: &self.params,
            table: request.table,
            tablebase: request.tablebase,
            memory: request.memory,
            control: request.control,
            member: request.member.unwrap_or(Member { team: alone, number: 0 }),
            budget: request.budget,
            report,
            watcher: request.watcher,
            root: Root::new(request.moves, request.grades, request.moves.len() < legal, request.lines, guess),
            ply: 0,
            nodes: NodeCount::default(),
            null_move_min_ply: 0,
        }
    }
}

impl<G: Game, S: Sight> Search<'_, G, S> {
    /// `last_score` is that of the same side's last move.
    fn iterative_deepening(
        mut self,
        &Request { history, resumed, blur, .. }: &Request<'_, G>,
        last_score: Option<Score>,
    ) -> Variation<G::Move> {
        self.histories.age(self.params().history_kept);
        // A level may miss a mate, and a search that is asked for one has the prover beside it already.
        let on_duty = self.member.is_leader() && blur.is_none() && self.budget.mate.is_none();
        let mut lookout = Lookout::new(history, on_duty);
        let mut next = Some(1);
        if !resumed.is_empty() {
            self.root.lines = resumed.into();
            self.report_lines(resumed);
            next = self.member.next_depth(resumed[0].depth, self.budget.depth);
        }
        let mut finished = self.root.lines.clone();
        let (mut stable_iterations, mut average) = (0, finished[0].score);
        while let Some(depth) = next {
            self.root.depth = depth;
            let outcome = self.iterate(average);
            self.look_for_mate(&mut lookout);
            if outcome.is_err() {
                self.salvage(&mut finished);
                self.report_lines(&finished);
                break;
            }
            let best = &self.root.lines[0];
            stable_iterations = if best.moves[0] == finished[0].moves[0] { stable_iterations + 1 } else { 0 };
            let node_share = self.root.best_share(self.nodes.own());
            let drop = last_score.unwrap_or(average) - best.score;
            let mut instability = self.root.instability;
            instability.swing +=
                f64::from((best.score - finished[0].score).abs().min(Instability::MOST_SWING));
            let confidence = Confidence { stable_iterations, node_share, drop, instability };
            self.root.instability = instability.halved();
            average = best.score.softened(average);
            finished.clone_from(&self.root.lines);
            self.report_lines(&finished);
            if self.has_seen_enough(confidence) {
                break;
            }
            next = self.member.next_depth(depth, self.budget.depth);
        }
        finished.swap_remove(0)
    }

    /// Searches each of the best lines to the current depth. `average` is of the best line's last few scores.
    fn iterate(&mut self, average: Score) -> Result<(), Stopped> {
        for slot in 0..self.root.lines.len() {
            (self.root.slot, self.root.selective_depth) = (slot, 0);
            let last = self.root.lines[slot].score;
            let is_steady = slot == 0 && !last.is_decisive() && !average.is_decisive();
            self.aspiration_search(if is_steady { average } else { last })?;
        }
        self.root.sort();
        Ok(())
    }

    /// Aspiration windows: the score is probably near the expected one, and a narrow window prunes more. It is
    /// widened until the score falls inside.
    fn aspiration_search(&mut self, expected: Score) -> Result<(), Stopped> {
        let (full, params) = (Score::INFINITE, self.params());
        let mut width = match self.root.depth {
            ..4 => full - -full,
            depth => {
                (params.aspiration_window - (depth - 10).clamp(0, 8) * params.aspiration_narrowing / 16)
                    .max(1)
                    + expected.get().abs().min(1000).pow(2) / params.aspiration_score_divisor
            }
        };
        let mut window = Window { alpha: (expected - width).max(-full), beta: (expected + width).min(full) };
        let mut depth = self.root.depth;
        loop {
            let score = self.search::<true>(window, depth, false)?;
            if score <= window.alpha {
                window =
                    Window { alpha: (score - width).max(-full), beta: window.beta.softened(window.alpha) };
                depth = self.root.depth;
            } else if score >= window.beta {
                window =
                    Window { alpha: window.alpha.max(window.beta - width), beta: (score + width).min(full) };
                // The new move has already proved itself, and a shallower search will do to score it.
                depth =
                    if score.is_decisive() { self.root.depth } else { (depth - 1).max(self.root.depth - 3) };
            } else {
                return Ok(());
            }
            self.root.instability.failures += f64::from(self.root.slot == 0);
            width += (width * params.aspiration_growth / 16).max(1);
        }
    }

    /// Takes from an unfinished iteration a move that has displaced the best. A set of several lines is kept
    /// whole instead, since clients show only complete ones.
    fn salvage(&mut self, finished: &mut [Variation<G::Move>]) {
        let (latest, old) = (&self.root.lines[0], &finished[0]);
        let improved = latest.bound == Bound::Exact || latest.moves[0] != old.moves[0];
        // A loss is not proved until every other move has been tried.
        if self.root.depth == 1 || improved && finished.len() == 1 && !latest.score.is_loss() {
            self.root.sort();
            finished.clone_from_slice(&self.root.lines);
        }
    }

    fn has_seen_enough(&self, confidence: Confidence) -> bool {
        let score = self.root.lines[0].score;
        if self.budget.mate.zip(score.mate_in_moves()).is_some_and(|(asked, found)| found.abs() <= asked) {
            return true;
        }
        let (Some(clock), Some(charged)) = (self.budget.clock, self.control.time_charged()) else {
            return false;
        };
        let mate_is_settled = score.plies_to_end().is_some_and(|plies| self.root.depth > 2 * plies + 8);
        // Time spent pondering the right move was free, and counts for half.
        let planned = clock.soft.mul_f64(confidence.time_factor(self.params()));
        let used = (charged + self.control.elapsed()) / 2;
        self.member.vote_to_stop(used >= planned);
        // Threads that the system has stalled cast no vote, and must not spend the clock.
        self.root.is_forced() || mate_is_settled || self.member.team.has_stopped() || used >= planned * 2
    }

    /// Fails once the search must end.
    #[inline]
    pub(super) fn poll(&mut self) -> Result<(), Stopped> {
        if self.nodes.own() < self.nodes.next_poll { Ok(()) } else { self.check_limits() }
    }

    #[cold]
    fn check_limits(&mut self) -> Result<(), Stopped> {
        let progress = self.progress();
        let nodes_left = self.budget.nodes.saturating_sub(progress.nodes);
        self.nodes.next_poll = self.nodes.own() + nodes_left.min(POLL_INTERVAL);
        if self.member.is_leader() && progress.elapsed >= self.root.next_heartbeat {
            self.root.next_heartbeat = progress.elapsed + Duration::from_secs(1);
            let (current, number) = self.root.current;
            (self.report)(Event::Heartbeat { depth: self.root.depth, current, number, progress });
        }
        let forced = self.budget.clock.is_some() && self.root.is_forced();
        let late = self
            .control
            .time_charged()
            .zip(self.budget.deadline())
            .is_some_and(|(used, limit)| forced || used >= limit);
        // The first iteration is worth a moment's grace: without it the move would be a blind one.
        let in_grace = self.root.depth <= self.sight.least_depth() && self.nodes.own() < 4 * POLL_INTERVAL;
        if !in_grace
            && (self.control.is_stopped() || self.member.team.has_stopped() || nodes_left == 0 || late)
        {
            Err(Stopped)
        } else {
            Ok(())
        }
    }

    fn progress(&mut self) -> Progress {
        Progress { nodes: self.control.count(self.nodes.take_unshared()), elapsed: self.control.elapsed() }
    }

    fn report_lines(&mut self, lines: &[Variation<G::Move>]) {
        let member = self.member;
        member.offer(&lines[0], || {
            let progress = self.progress();
            (self.report)(Event::Lines(lines, progress));
        });
    }
}
