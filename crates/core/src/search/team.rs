//! How the threads of one search divide the work, and whose result counts.
//!
//! All of them search the whole tree, and each finds in the table what the others left there (Lazy SMP). They vote
//! on when to stop, and on the move to play.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Score, Variation};

/// The search ends once so many percent of the threads want it to.
const QUORUM: usize = 65;
/// Centipawns added to each thread's lead over the lowest score, so that every one has a say.
const LEAST_VOTE: i32 = 3;

/// What the threads of one search have found.
pub struct Team<M> {
    findings: Mutex<Findings<M>>,
    stopped: AtomicBool,
}

struct Findings<M> {
    /// The deepest iteration that any thread has reported.
    depth: i32,
    /// The best line so far, and the number of the thread that found it.
    best: Option<(Variation<M>, usize)>,
    /// Each thread's latest line.
    lines: Vec<Option<Variation<M>>>,
    /// Whether each thread has used the time that it planned.
    satisfied: Vec<bool>,
    /// The choice has been made, and no more lines are taken.
    closed: bool,
}

/// One thread's place in a team.
#[derive(Clone, Copy)]
pub struct Member<'a, M> {
    pub team: &'a Team<M>,
    /// Zero for the leader.
    pub number: usize,
}

impl<M: Clone + Eq> Team<M> {
    pub fn new(threads: usize) -> Self {
        let (lines, satisfied) = (vec![None; threads], vec![false; threads]);
        Self {
            findings: Findings { depth: 0, best: None, lines, satisfied, closed: false }.into(),
            stopped: false.into(),
        }
    }

    /// Whether the vote to stop has been carried.
    #[inline]
    pub fn has_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// Thread voting: each thread backs its move by its depth and its score, since the deepest line alone favours
    /// the luckiest thread. Closes the team, and returns the winner's line if it overturns the one announced last.
    pub fn elect(&self) -> Option<Variation<M>> {
        let announced = self.close()?;
        let findings = &mut *self.findings();
        let lines =
            || findings.lines.iter().enumerate().filter_map(|(thread, line)| Some((line.as_ref()?, thread)));
        // What is proved is not put to the vote.
        if lines().any(|(line, _)| line.score.is_decisive()) {
            return None;
        }
        let lowest = lines().map(|(line, _)| line.score).min()?;
        let votes = |mv: &M| -> i32 {
            let backers = lines().filter(|(line, _)| line.moves[0] == *mv);
            backers.map(|(line, _)| (line.score - lowest + LEAST_VOTE) * line.depth).sum()
        };
        let (winner, thread) = lines().max_by_key(|(line, _)| (votes(&line.moves[0]), merit(line)))?;
        let winner =
            Some(winner.clone()).filter(|line| votes(&line.moves[0]) > votes(&announced.moves[0]))?;
        findings.best = Some((winner.clone(), thread));
        Some(winner)
    }

    /// The line that was announced last.
    pub fn best(&self) -> Option<Variation<M>> {
        self.findings().best.as_ref().map(|(line, _)| line.clone())
    }

    /// The same, which from now on stays the last. Threads that are still running need not be waited for.
    pub fn close(&self) -> Option<Variation<M>> {
        self.findings().closed = true;
        self.best()
    }

    fn findings(&self) -> MutexGuard<'_, Findings<M>> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<M: Clone + Eq> Member<'_, M> {
    pub fn is_leader(&self) -> bool {
        self.number == 0
    }

    /// The depth to search after `finished`, unless some thread has reached `limit`.
    pub(super) fn next_depth(&self, finished: i32, limit: i32) -> Option<i32> {
        (self.team.findings().depth < limit).then_some(finished + 1)
    }

    /// A thread that wants to stop searches on until enough others agree, and may change its mind.
    pub(super) fn vote_to_stop(&self, satisfied: bool) {
        let votes = &mut self.team.findings().satisfied;
        votes[self.number] = satisfied;
        if 100 * votes.iter().filter(|&&vote| vote).count() >= QUORUM * votes.len() {
            self.team.stopped.store(true, Relaxed);
        }
    }

    /// Makes `line` the team's best and announces it, unless another thread has a better one. Announcements
    /// take turns, so the last one is always of the best line.
    pub fn offer(&self, line: &Variation<M>, announce: impl FnOnce()) {
        let mut findings = self.team.findings();
        findings.depth = findings.depth.max(line.depth);
        // A first iteration is reported even if it was cut short, and the leader's will do.
        if findings.closed || line.depth == 1 && !self.is_leader() {
            return;
        }
        findings.lines[self.number] = Some(line.clone());
        if findings
            .best
            .as_ref()
            .is_none_or(|(best, finder)| *finder == self.number || merit(line) > merit(best))
        {
            findings.best = Some((line.clone(), self.number));
            announce();
        }
    }

    /// 1024ths of a ply to add to a reduction, up to `most` either way, with the count of nodes as the dice.
    /// The leader adds none, so that one thread alone searches at its best.
    #[inline]
    pub(super) fn jitter(&self, nodes: u64, most: i32) -> i32 {
        if self.is_leader() { 0 } else { (i32::from(nodes as u8) - 128) * most / 128 }
    }
}

/// A proved win holds at any depth, so the quickest comes first. Other lines go by depth, and then by score.
fn merit<M>(line: &Variation<M>) -> (Option<Score>, i32, Score) {
    (line.score.is_win().then_some(line.score), line.depth, line.score)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Bound;

    fn line(depth: i32, score: Score) -> Variation<()> {
        Variation { moves: vec![()], score, bound: Bound::Exact, depth, selective_depth: 1 }
    }

    /// Whether a line is announced. If it is, it must also have become the best.
    fn accepts(team: &Team<()>, number: usize, depth: i32, score: Score) -> bool {
        let mut announced = false;
        Member { team, number }.offer(&line(depth, score), || announced = true);
        assert!(!announced || team.best().is_some_and(|best| (best.depth, best.score) == (depth, score)));
        announced
    }

    #[test]
    fn another_threads_line_must_be_deeper_or_as_deep_and_higher() {
        let team = Team::new(3);
        let offers = [(0, 8, 30), (1, 7, 90), (1, 8, 30), (1, 8, 31), (0, 9, -50)];
        let accepted =
            offers.map(|(number, depth, score)| accepts(&team, number, depth, Score::DRAW + score));
        assert_eq!(accepted, [true, false, false, true, true]);
    }

    #[test]
    fn a_win_yields_only_to_a_quicker_one_or_to_its_own_thread() {
        let team = Team::new(3);
        assert!(accepts(&team, 0, 8, Score::win_in(7)));
        assert!(!accepts(&team, 1, 12, Score::DRAW + 900) && !accepts(&team, 1, 13, Score::win_in(9)));
        assert!(accepts(&team, 2, 6, Score::win_in(5)));
        assert!(accepts(&team, 2, 14, Score::DRAW));
    }

    #[test]
    fn nothing_is_announced_once_the_choice_is_made() {
        let team = Team::new(3);
        assert!(accepts(&team, 0, 8, Score::DRAW));
        assert_eq!(team.close().map(|line| line.depth), Some(8));
        assert!(!accepts(&team, 1, 9, Score::win_in(1)));
    }

    #[test]
    fn a_helpers_first_iteration_is_not_announced() {
        let team = Team::new(3);
        assert!(!accepts(&team, 2, 1, Score::DRAW) && accepts(&team, 0, 1, Score::DRAW));
    }

    #[test]
    fn each_thread_deepens_by_one_until_some_thread_reaches_the_limit() {
        let team = Team::new(3);
        accepts(&team, 1, 8, Score::DRAW);
        assert_eq!(
            [9, 8].map(|limit| Member { team: &team, number: 0 }.next_depth(5, limit)),
            [Some(6), None]
        );
    }

    #[test]
    fn two_threads_outvote_a_lucky_one_but_not_one_with_a_clear_gain_or_a_mate() {
        let played = |lucky: Score| {
            let team = Team::new(3);
            for (number, mv, depth, score) in
                [(0, 'a', 12, Score::DRAW), (1, 'a', 12, Score::DRAW), (2, 'b', 13, lucky)]
            {
                let line =
                    Variation { moves: vec![mv], score, bound: Bound::Exact, depth, selective_depth: 1 };
                Member { team: &team, number }.offer(&line, || ());
            }
            (team.elect().is_some(), team.best().unwrap().moves[0])
        };
        let scores = [Score::DRAW + 1, Score::DRAW + 20, Score::win_in(9)];
        assert_eq!(scores.map(played), [(true, 'a'), (false, 'b'), (false, 'b')]);
    }

    #[test]
    fn the_search_stops_once_two_threads_of_three_want_it_at_the_same_time() {
        let team = Team::<()>::new(3);
        let stopped = [(0, true), (0, false), (1, true), (2, true)].map(|(number, satisfied)| {
            Member { team: &team, number }.vote_to_stop(satisfied);
            team.has_stopped()
        });
        assert_eq!(stopped, [false, false, false, true]);
    }

    #[test]
    fn helpers_alone_vary_their_reductions_and_as_much_either_way() {
        let team = Team::<()>::new(2);
        let range = |number| {
            let jitters = (0..1000).map(|nodes| Member { team: &team, number }.jitter(nodes, 128));
            (jitters.clone().min().unwrap(), jitters.max().unwrap())
        };
        assert_eq!([range(0), range(1)], [(0, 0), (-128, 127)]);
    }
}
