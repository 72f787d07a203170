//! Test suites: positions with a known answer, and whether an engine finds it.

use std::collections::BTreeMap;
use std::iter::repeat_with;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{io, thread};

use crossbeam::channel;
use tabiya_core::game::{History, Rules};
use tabiya_core::text::{one_line, quote};
use tabiya_engine::protocol::Setup;
use tabiya_engine::{Bound, Line, Score};
use tabiya_record::epd::Epd;

use super::Contestant;
use crate::referee::{Fault, Log, UciPlayer};

/// A position, and what counts as solving it. All that is given must hold.
pub struct Problem<R: Rules> {
    /// Its `id`, or else its line.
    pub name: String,
    position: R,
    /// One of these must be played, if there are any.
    best: Vec<R::Move>,
    avoid: Vec<R::Move>,
    /// A mate in at most so many moves must be announced; negative for the side that gets mated.
    mate: Option<i32>,
}

/// How one engine did on one problem.
pub struct Attempt {
    /// Its move as people write it, or why there was none.
    pub answer: Result<String, Fault>,
    pub score: Option<Score>,
    /// The point from which it held the solution to the end, if it did.
    pub solved_after: Option<Effort>,
}

/// How far a search had come.
#[derive(Clone, Copy)]
pub struct Effort {
    pub time: Duration,
    /// If the engine told.
    pub nodes: Option<u64>,
}

impl<R: Rules> Problem<R> {
    pub fn new(epd: &Epd<R>) -> Result<Self, String> {
        let position = epd.position.clone();
        let (best, avoid, mate) = (epd.moves("bm")?, epd.moves("am")?, epd.mate()?.map(i32::from));
        if best.is_empty() && avoid.is_empty() && mate.is_none() {
            return Err("it has no bm, am or dm to solve".into());
        }
        if position.legal_moves().is_empty() {
            return Err("the position has no legal move".into());
        }
        let id = one_line(&epd.operands("id").collect::<Vec<_>>().join(" "));
        Ok(Self {
            name: if id.is_empty() { format!("line {}", epd.line) } else { id },
            position,
            best,
            avoid,
            mate,
        })
    }

    /// The task, in EPD's words.
    pub fn task(&self) -> String {
        let list = |opcode: &str, moves: &[R::Move]| {
            (!moves.is_empty()).then(|| {
                moves.iter().fold(opcode.to_owned(), |text, &mv| format!("{text} {}", self.position.san(mv)))
            })
        };
        let parts =
            [list("bm", &self.best), list("am", &self.avoid), self.mate.map(|moves| format!("dm {moves}"))];
        parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }

    fn is_solved_by(&self, mv: R::Move, score: Option<Score>) -> bool {
        let announces = |asked: i32| matches!(score, Some(Score::Mate(found)) if found.signum() == asked.signum() && found.unsigned_abs() <= asked.unsigned_abs());
        (self.best.is_empty() || self.best.contains(&mv))
            && !self.avoid.contains(&mv)
            && self.mate.is_none_or(announces)
    }
}

/// Has every engine try every problem, `concurrency` problems at a time. Returns the attempts by problem and
/// engine, and shows each problem's to `observe` as they come.
pub fn solve<R: Rules>(
    problems: &[Problem<R>],
    contestants: &[Contestant],
    concurrency: usize,
    log: Option<&Log>,
    observe: &mut dyn FnMut(&[Attempt]),
) -> io::Result<Vec<Vec<Attempt>>> {
    let (next, (finishes, results)) = (&AtomicUsize::new(0), channel::unbounded());
    thread::scope(|scope| {
        for finishes in vec![finishes; concurrency.min(problems.len())] {
            thread::Builder::new().spawn_scoped(scope, move || {
                let mut solvers: Vec<_> =
                    contestants.iter().map(|contestant| Solver { contestant, log, player: None }).collect();
                let places = repeat_with(|| next.fetch_add(1, Relaxed));
                places.take_while(|&place| place < problems.len()).try_for_each(|place| {
                    let attempts = solvers.iter_mut().map(|solver| solver.attempt(&problems[place]));
                    finishes.send((place, attempts.collect::<Vec<_>>())).ok()
                })
            })?;
        }
        let in_order: BTreeMap<_, _> = results.iter().inspect(|(_, attempts)| observe(attempts)).collect();
        Ok(in_order.into_values().collect())
    })
}

/// One engine at work on a suite. It is started again after a fault.
struct Solver<'a> {
    contestant: &'a Contestant,
    log: Option<&'a Log>,
    player: Option<UciPlayer>,
}

impl Solver<'_> {
    fn attempt<R: Rules>(&mut self, problem: &Problem<R>) -> Attempt {
        self.search(problem).unwrap_or_else(|fault| Attempt {
            answer: Err(fault),
            score: None,
            solved_after: None,
        })
    }

    fn search<R: Rules>(&mut self, problem: &Problem<R>) -> Result<Attempt, Fault> {
        let (Contestant { engine, pace }, position) = (self.contestant, &problem.position);
        let mut player =
            self.player.take().map_or_else(|| UciPlayer::start(engine, position.variant(), self.log), Ok)?;
        player.new_game()?;
        let (started, mut score, mut held_since) = (Instant::now(), None, None);
        let mut observe = |line: Line| {
            // A score that may yet fall says nothing of the move.
            if line.rank <= 1 && line.bound != Bound::Upper {
                score = Some(line.score);
                let first = line.moves.first().and_then(|text| position.parse_move(text));
                let now = Effort { time: started.elapsed(), nodes: (line.nodes > 0).then_some(line.nodes) };
                held_since =
                    first.filter(|&mv| problem.is_solved_by(mv, score)).map(|_| held_since.unwrap_or(now));
            }
        };
        let text = player.search(
            Setup::of(&History::new(position.clone())),
            &pace.limits(),
            pace.patience(None),
            &mut observe,
        )?;
        let mv = position.parse_move(&text).ok_or_else(|| Fault::IllegalMove(quote(&text)))?;
        let in_all = Effort { time: started.elapsed(), nodes: player.nodes() };
        let solved_after = problem.is_solved_by(mv, score).then_some(held_since.unwrap_or(in_all));
        self.player = Some(player).filter(|_| !engine.restarts);
        Ok(Attempt { answer: Ok(position.san(mv)), score, solved_after })
    }
}

#[cfg(test)]
mod tests {
    use tabiya_core::game::Variant;
    use tabiya_core::game::chess::Chess;
    use tabiya_record::epd::{Item, read};
    use tabiya_record::file_lines;

    use super::*;

    fn problem(operations: &str) -> Result<Problem<Chess>, String> {
        let text = format!("6k1/5ppp/8/8/8/8/8/R3K3 w Q - {operations}");
        let Some(Item::Position(epd)) = read(file_lines(text.as_bytes()), Variant::Chess).next() else {
            panic!()
        };
        Problem::new(&epd)
    }

    #[test]
    fn each_kind_of_task_is_judged() {
        for (operations, text, score, solved) in [
            ("bm Ra8# 0-0-0;", "e1c1", Score::Centipawns(0), true),
            ("bm a1a8;", "a1a7", Score::Mate(1), false),
            ("am Ra7;", "a1a7", Score::Centipawns(0), false),
            ("am Ra7;", "a1a6", Score::Centipawns(0), true),
            ("dm 2;", "a1a8", Score::Mate(1), true),
            ("bm #2;", "a1a8", Score::Mate(3), false),
            ("bm #2;", "a1a8", Score::Mate(-1), false),
            ("bm #-2;", "a1a8", Score::Mate(-2), true),
            ("bm Ra8; dm 1;", "a1a8", Score::Centipawns(900), false),
        ] {
            let problem = problem(operations).unwrap();
            assert_eq!(
                problem.is_solved_by(problem.position.parse_move(text).unwrap(), Some(score)),
                solved,
                "{operations}"
            );
        }
    }

    #[test]
    fn a_task_that_cannot_be_judged_is_refused() {
        assert!(
            ["", "id \"x\";", "bm Qh5;", "dm soon;", "bm #0;"]
                .into_iter()
                .all(|operations| problem(operations).is_err())
        );
    }
}
