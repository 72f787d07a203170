//! A search for a mate in so many moves.
//!
//! The prover rules out one length after another, so the first mate that it finds is the shortest. That would
//! never reach a long one, so the ordinary search goes ahead as a *scout* along the likely lines: on the helper
//! threads, and in turns with the prover on the first.

use std::cell::Cell;
use std::time::Duration;

use tabiya_core::game::{Game, Rules};
use tabiya_core::mate::{Prover, Stopped};
use tabiya_core::search::{
    Bound, Budget, Event, MAX_DEPTH, Member, Progress, Score, Searchable, Searcher, Variation,
};

use super::task::Task;
use super::{Proof, Report};

/// The scout's first turn, which gives a move to play whatever comes of the proof.
const FIRST_TURN: u64 = 8_000;
/// Later it gets one node for so many of the prover's, which is a little less than half of the time.
const SCOUTS_SHARE: u64 = 6;
/// For a longer mate than this, series of checks are tried first, for so many nodes.
const QUICKLY_PROVED: u32 = 4;
const NODES_FOR_CHECKS: u64 = 200_000;
/// When the scout has found a mate, the prover gets so many more nodes to find the shortest.
const GRACE: u64 = 5_000_000;
/// The prover's table is as large as the search's, up to this.
const LARGEST_TABLE: usize = 1 << 30;

/// What the prover has settled.
struct Findings<M> {
    /// The mover has no mate in so many moves or fewer.
    ruled_out: u32,
    /// The line of each key, shortest first.
    keys: Vec<Vec<M>>,
    has_all_keys: bool,
    /// The longest defence, if the mover gets mated.
    defeat: Option<Vec<M>>,
}

/// Shares the first thread between the prover and the scout, and minds the limits.
struct Turns<'a, G: Game> {
    task: &'a Task<G>,
    searcher: &'a mut Searcher<G>,
    goal: u32,
    /// The length that the prover is at.
    length: &'a Cell<u32>,
    needs_scout: &'a Cell<bool>,
    /// The prover's nodes: so far, at the scout's last turn, and when its grace runs out.
    nodes: u64,
    scouted: u64,
    grace_end: Option<u64>,
    next_heartbeat: Duration,
}

impl<G: Searchable> Turns<'_, G> {
    fn poll(&mut self, nodes: u64, current: Option<G::Move>) -> Result<(), Stopped> {
        let Task { control, budget, team, moves, .. } = self.task;
        self.nodes += nodes;
        let progress = Progress { nodes: control.count(nodes), elapsed: control.elapsed() };
        if let Some(current) = current.filter(|_| progress.elapsed >= self.next_heartbeat) {
            self.next_heartbeat = progress.elapsed + Duration::from_secs(1);
            let number = moves.iter().position(|&mv| mv == current).unwrap_or(0) as i32 + 1;
            let depth = 2 * self.length.get() as i32 - 1;
            self.task.announce(Event::Heartbeat { depth, current, number, progress });
        }

        let best = team.best().ok_or(Stopped)?;
        let has_mate = best.score.mate_in_moves().is_some_and(|moves| moves.unsigned_abs() <= self.goal);
        if has_mate && self.needs_scout.replace(false) {
            self.grace_end = Some(self.nodes + GRACE);
        }
        let wants_all = self.task.endless || self.task.lines > 1;
        let is_over = control.is_stopped()
            || control.is_past(budget.deadline())
            || progress.nodes >= budget.nodes
            || !wants_all && self.grace_end.is_some_and(|end| self.nodes >= end)
            || budget.depth < MAX_DEPTH
                && budget.depth <= best.depth
                && budget.depth < 2 * self.length.get() as i32 - 1;
        if is_over {
            return Err(Stopped);
        }
        // The turns double in length, since each loses the work on an unfinished iteration.
        if self.needs_scout.get() && best.depth < budget.depth && self.nodes >= 2 * self.scouted {
            self.scout((self.nodes - self.scouted) / SCOUTS_SHARE);
            self.scouted = self.nodes;
        }
        Ok(())
    }

    fn scout(&mut self, nodes: u64) {
        let Task { control, budget, team, .. } = self.task;
        let budget = Budget { nodes: budget.nodes.min(control.count(0) + nodes), ..*budget };
        self.task.search(self.searcher, 0, budget, team.best().as_slice());
    }
}

impl<G: Searchable> Task<G> {
    /// Leads the search for a mate in `goal` moves. Returns the best line, if it is the prover's.
    pub(super) fn prove(&self, searcher: &mut Searcher<G>, goal: u32) -> Option<Vec<G::Move>> {
        let (length, needs_scout) = (&Cell::new(1), &Cell::new(true));
        let mut turns = Turns {
            task: self,
            searcher,
            goal,
            length,
            needs_scout,
            nodes: 0,
            scouted: FIRST_TURN * SCOUTS_SHARE,
            grace_end: None,
            next_heartbeat: Duration::from_secs(3),
        };
        turns.scout(FIRST_TURN);

        let mut poll = |nodes, current| turns.poll(nodes, current);
        let mut found = Findings { ruled_out: 0, keys: Vec::new(), has_all_keys: false, defeat: None };
        match Prover::new(&self.history, self.table.bytes().min(LARGEST_TABLE), &mut poll) {
            Some(mut prover) => {
                needs_scout.set(!prover.work_backward(goal));
                if needs_scout.get() && goal > QUICKLY_PROVED {
                    self.try_checks(&mut prover, goal);
                }
                // What was settled before a stop still holds.
                let _ = self.settle(&mut prover, goal, &mut found, length, needs_scout);
                let _ = prover.check_in();
            }
            None => {
                self.send(Report::Warning("there is no room for a second Hash, which a proof needs".into()))
            }
        }

        let Findings { ruled_out, keys, has_all_keys, defeat } = found;
        if keys.is_empty() && defeat.is_none() {
            self.announce(Event::Lines(self.team.close().as_slice(), self.progress()));
        }
        let texts = keys.iter().map(|line| self.history.position().move_text(line[0])).collect();
        self.send(Report::Proof(Proof { moves: goal, ruled_out, keys: texts, has_all_keys }));
        keys.into_iter().next().or(defeat)
    }

    /// A mate by checks may not be the shortest, so it is offered like a scout's.
    fn try_checks(&self, prover: &mut Prover<'_, G>, goal: u32) {
        if let Some(moves) = prover.mate_by_checks(&self.moves, goal, NODES_FOR_CHECKS) {
            let line = [proved(moves, 1, self.team.best().map_or(1, |best| best.depth))];
            let leader = Member { team: &self.team, number: 0 };
            if self.team.best().is_none_or(|best| best.score < line[0].score) {
                leader.offer(&line[0], || self.announce(Event::Lines(&line, self.progress())));
            }
        }
    }

    fn settle(
        &self,
        prover: &mut Prover<'_, G>,
        goal: u32,
        found: &mut Findings<G::Move>,
        length: &Cell<u32>,
        needs_scout: &Cell<bool>,
    ) -> Result<(), Stopped> {
        let (mut rest, mut survived) = (self.moves.clone(), 0);
        for moves in 1..=goal {
            length.set(moves);
            while let Some(line) = prover.mate(&rest, moves)? {
                needs_scout.set(false);
                rest.retain(|&mv| mv != line[0]);
                found.keys.push(line);
                found.has_all_keys = rest.is_empty();
                self.show(&found.keys, 1, prover);
                if found.keys.len() == self.lines {
                    return Ok(());
                }
            }
            if found.keys.is_empty() {
                found.ruled_out = moves;
            }
            found.has_all_keys = moves == goal;
            // Test suites ask the losing side too, and want to hear when it is mated.
            while survived < moves
                && self.team.best().is_some_and(|best| best.score < Score::DRAW)
                && found.keys.is_empty()
            {
                survived += 1;
                if let Some(line) = prover.defeat(&rest, survived)? {
                    self.show(std::slice::from_ref(&line), -1, prover);
                    *found = Findings {
                        ruled_out: goal,
                        keys: Vec::new(),
                        has_all_keys: true,
                        defeat: Some(line),
                    };
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Announces proved lines, which are wins if `sign` is positive. The scout is heard no more.
    fn show(&self, lines: &[Vec<G::Move>], sign: i32, prover: &mut Prover<'_, G>) {
        let scouted = self.team.close().map_or(0, |best| best.depth);
        let depth = lines.iter().map(|line| line.len() as i32).fold(scouted, i32::max);
        let lines: Vec<_> = lines.iter().map(|moves| proved(moves.clone(), sign, depth)).collect();
        // A stop is seen again at the next poll.
        let _ = prover.check_in();
        self.announce(Event::Lines(&lines, self.progress()));
    }

    pub(super) fn progress(&self) -> Progress {
        Progress { nodes: self.control.count(0), elapsed: self.control.elapsed() }
    }
}

/// A line to mate, which is a win if `sign` is positive.
fn proved<M>(moves: Vec<M>, sign: i32, depth: i32) -> Variation<M> {
    let score = Score::DRAW + sign * Score::win_in(moves.len()).get();
    Variation { score, bound: Bound::Exact, depth, selective_depth: moves.len(), moves }
}

#[cfg(test)]
mod tests {
    use crate::{Engine, Limits, Line, Report, Score};

    /// The last set of lines, and what was proved.
    fn prove(options: &[(&str, &str)], fen: &str, limits: Limits) -> (Vec<Line>, String) {
        let (mut engine, mut lines, mut proof) = (Engine::new().unwrap(), Vec::new(), String::new());
        options.iter().for_each(|(name, value)| assert_eq!(engine.set_option(name, value), Ok(None)));
        engine.set_position(Some(fen).filter(|fen| !fen.is_empty()), &[]).unwrap();
        for report in engine.search(&limits).unwrap().reports() {
            match report {
                Report::Line(line) => {
                    lines.truncate(line.rank - 1);
                    lines.push(line);
                }
                Report::Proof(settled) => proof = settled.to_string(),
                Report::Best { best, .. } => assert_eq!(best.as_ref(), lines[0].moves.first()),
                _ => {}
            }
        }
        (lines, proof)
    }

    fn within(moves: u32) -> Limits {
        Limits { mate: Some(moves), ..Limits::default() }
    }

    #[test]
    fn it_ends_on_proving_that_there_is_no_mate_in_every_game() {
        for game in ["chess", "trid", "turfwars"] {
            assert_eq!(prove(&[("UCI_Variant", game)], "", within(1)).1, "no mate in 1");
        }
        assert_eq!(prove(&[("Threads", "2")], "", within(3)).1, "no mate in 3");
    }

    #[test]
    fn the_shortest_mate_comes_first_and_every_key_is_listed() {
        let (fen, all) = ("kbK5/pp6/1P6/8/8/8/8/R7 w", [("MultiPV", "256")]);
        let (lines, proof) = prove(&[], fen, within(9));
        assert_eq!((lines[0].score, &lines[0].moves[0][..]), (Score::Mate(2), "a1a6"));
        assert_eq!(proof, "the shortest mate is in 2; other keys are not ruled out");
        assert!(prove(&all, fen, within(2)).1.ends_with("the only key within 2 is a1a6"));
        let only_others = Limits { search_moves: vec!["a1a5".into(), "a1a7".into()], ..within(2) };
        assert_eq!(prove(&[], fen, only_others).1, "no mate in 2");

        let (lines, proof) = prove(&all, "k7/8/1K6/8/8/8/8/7R w", within(2));
        assert!(
            lines[0].score == Score::Mate(1) && lines[1..].iter().all(|line| line.score == Score::Mate(2))
        );
        assert!(lines.len() > 5 && proof.contains("the keys within 2 are h1h8 "), "{proof}");
    }

    #[test]
    fn a_long_series_of_checks_is_found_at_once_but_not_called_the_shortest() {
        let lasker_thomas = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ";
        let (lines, proof) = prove(&[], lasker_thomas, Limits { nodes: Some(50_000), ..within(7) });
        assert_eq!((lines[0].score, lines[0].moves.len()), (Score::Mate(7), 13));
        assert!(proof.starts_with("the proof is unfinished"), "{proof}");
    }

    #[test]
    fn the_losing_side_hears_its_longest_defence() {
        let (lines, proof) = prove(&[], "8/8/8/8/8/2k5/1R6/1K6 b", within(20));
        assert_eq!(
            (lines[0].score, lines[0].moves.len(), &proof[..]),
            (Score::Mate(-15), 30, "no mate in 20")
        );
    }

    #[test]
    fn the_other_limits_hold_and_no_more_is_claimed_than_was_proved() {
        for limits in [Limits { nodes: Some(20_000), ..within(30) }, Limits { depth: Some(3), ..within(30) }]
        {
            let (lines, proof) = prove(&[], "", limits);
            assert!(
                proof.starts_with("the proof is unfinished") && lines[0].nodes < 25_000,
                "{proof} {lines:?}"
            );
        }
    }

    #[test]
    fn an_ordinary_search_finds_short_mates_by_zugzwang() {
        for options in [[("MultiPV", "1")], [("MultiPV", "3")], [("Evaluation", "material")]] {
            let (lines, _) =
                prove(&options, "kbK5/pp6/1P6/8/8/8/8/R7 w", Limits { depth: Some(10), ..Limits::default() });
            assert_eq!((lines[0].score, lines[0].moves.len()), (Score::Mate(2), 3));
            assert!(lines[1..].iter().all(|line| line.moves[0] != lines[0].moves[0]));
        }
    }
}
