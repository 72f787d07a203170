//! How the threads of one search divide the work, and whose result counts.
//!
//! All of them search the whole tree, and each finds in the table what the others left there (Lazy SMP).
//! That pays only while they are in different parts of it, so they differ in depth and in their reductions.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Score, Variation};

/// What the threads of one search have found.
pub struct Team<M>(Mutex<Findings<M>>);

struct Findings<M> {
    /// The deepest iteration that any thread has reported.
    depth: i32,
    /// The best line so far, and the number of the thread that found it.
    best: Option<(Variation<M>, usize)>,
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

impl<M: Clone> Team<M> {
    pub fn new() -> Self {
        Self(Mutex::new(Findings { depth: 0, best: None, closed: false }))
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
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<M: Clone> Member<'_, M> {
    pub fn is_leader(&self) -> bool {
        self.number == 0
    }

    /// The depth to search next, unless `limit` has been reached. No thread starts an iteration that another
    /// has finished, and every second one works a ply ahead.
    pub(super) fn next_depth(&self, limit: i32) -> Option<i32> {
        let reached = self.team.findings().depth;
        (reached < limit).then(|| (reached + 1 + (self.number % 2) as i32).min(limit))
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
        let team = Team::new();
        let offers = [(0, 8, 30), (1, 7, 90), (1, 8, 30), (1, 8, 31), (0, 9, -50)];
        let accepted =
            offers.map(|(number, depth, score)| accepts(&team, number, depth, Score::DRAW + score));
        assert_eq!(accepted, [true, false, false, true, true]);
    }

    #[test]
    fn a_win_yields_only_to_a_quicker_one_or_to_its_own_thread() {
        let team = Team::new();
        assert!(accepts(&team, 0, 8, Score::win_in(7)));
        assert!(!accepts(&team, 1, 12, Score::DRAW + 900) && !accepts(&team, 1, 13, Score::win_in(9)));
        assert!(accepts(&team, 2, 6, Score::win_in(5)));
        assert!(accepts(&team, 2, 14, Score::DRAW));
    }

    #[test]
    fn nothing_is_announced_once_the_choice_is_made() {
        let team = Team::new();
        assert!(accepts(&team, 0, 8, Score::DRAW));
        assert_eq!(team.close().map(|line| line.depth), Some(8));
        assert!(!accepts(&team, 1, 9, Score::win_in(1)));
    }

    #[test]
    fn a_helpers_first_iteration_is_neither_announced_nor_repeated() {
        let team = Team::new();
        assert!(!accepts(&team, 2, 1, Score::DRAW));
        assert_eq!(Member { team: &team, number: 2 }.next_depth(9), Some(2));
        assert!(accepts(&team, 0, 1, Score::DRAW));
    }

    #[test]
    fn threads_go_on_from_the_deepest_iteration_up_to_the_limit() {
        let team = Team::new();
        accepts(&team, 1, 8, Score::DRAW);
        let depths = |limit| [0, 1, 2].map(|number| Member { team: &team, number }.next_depth(limit));
        assert_eq!([depths(20), depths(9), depths(8)], [[9, 10, 9].map(Some), [Some(9); 3], [None; 3]]);
    }

    #[test]
    fn helpers_alone_vary_their_reductions_and_as_much_either_way() {
        let team = Team::<()>::new();
        let range = |number| {
            let jitters = (0..1000).map(|nodes| Member { team: &team, number }.jitter(nodes, 128));
            (jitters.clone().min().unwrap(), jitters.max().unwrap())
        };
        assert_eq!([range(0), range(1)], [(0, 0), (-128, 127)]);
    }
}
