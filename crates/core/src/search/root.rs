//! The root's moves, and what has been found out about each.

use std::cmp::Reverse;
use std::time::Duration;

use super::budget::Instability;
use super::node::Node;
use super::{Bound, Score};
use crate::game::Grade;

/// A root move's score, and the line that is expected to follow.
#[derive(Clone, Debug)]
pub struct Variation<M> {
    /// Never empty.
    pub moves: Vec<M>,
    pub score: Score,
    pub bound: Bound,
    pub depth: i32,
    pub selective_depth: usize,
}

/// The work done so far by all threads.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub nodes: u64,
    pub elapsed: Duration,
}

/// One thread's count of moves made.
#[derive(Default)]
pub struct NodeCount {
    own: u64,
    /// How many of them have been added to the shared total.
    shared: u64,
    /// The count at which to look at the limits again.
    pub next_poll: u64,
}

impl NodeCount {
    #[inline]
    pub fn add_one(&mut self) {
        self.own += 1;
    }

    #[inline]
    pub fn own(&self) -> u64 {
        self.own
    }

    /// The nodes that the shared total still lacks.
    pub fn take_unshared(&mut self) -> u64 {
        self.own - std::mem::replace(&mut self.shared, self.own)
    }
}

pub struct Root<M> {
    /// The moves to choose from, and this thread's nodes under each.
    efforts: Vec<(M, u64)>,
    /// Some legal moves are not among them.
    partial: bool,
    /// What the tablebases say of them, best first, or nothing. A line starts with a move of the rank that
    /// stands at its own place here.
    grades: Vec<Grade<M>>,
    /// The best lines, best first. Those from `slot` on are still the last iteration's.
    pub lines: Vec<Variation<M>>,
    /// The line being searched. Its rivals are the moves that no line before it starts with.
    pub slot: usize,
    pub depth: i32,
    pub selective_depth: usize,
    /// The move being searched, and its place in the order.
    pub current: (M, i32),
    nodes_before_current: u64,
    pub(super) instability: Instability,
    /// When to give the next sign of life.
    pub next_heartbeat: Duration,
}

impl<M: Copy + Eq> Root<M> {
    /// Starts with `count` lines of one move each, scored at `guess`. There must be a move.
    pub fn new(moves: &[M], grades: &[Grade<M>], partial: bool, count: usize, guess: Score) -> Self {
        let line = |&mv: &M| Variation {
            moves: vec![mv],
            score: guess,
            bound: Bound::Exact,
            depth: 1,
            selective_depth: 1,
        };
        Self {
            efforts: moves.iter().map(|&mv| (mv, 0)).collect(),
            partial,
            grades: grades.into(),
            lines: moves.iter().take(count.max(1)).map(line).collect(),
            slot: 0,
            depth: 0,
            selective_depth: 0,
            current: (moves[0], 1),
            nodes_before_current: 0,
            instability: Instability::default(),
            next_heartbeat: Duration::from_secs(3),
        }
    }

    pub fn is_forced(&self) -> bool {
        self.efforts.len() == 1
    }

    /// Whether some legal moves are left out, so that the score found is not the position's own.
    pub fn is_restricted(&self) -> bool {
        self.partial || self.slot > 0 || self.equals(0) < self.grades.len()
    }

    pub fn admits(&self, mv: M) -> bool {
        (!self.partial || self.efforts.iter().any(|&(allowed, _)| allowed == mv))
            && self.lines[..self.slot].iter().all(|line| line.moves[0] != mv)
            && self.grades.iter().all(|grade| grade.mv != mv || grade.rank == self.grades[self.slot].rank)
    }

    /// How many moves from the place `slot` on are of its rank.
    fn equals(&self, slot: usize) -> usize {
        let Some(first) = self.grades.get(slot) else { return self.efforts.len() - slot };
        self.grades[slot..].partition_point(|grade| grade.rank == first.rank)
    }

    /// The moves that the best line may start with.
    pub fn best_ranked(&self) -> Vec<M> {
        self.efforts[..self.equals(0)].iter().map(|&(mv, _)| mv).collect()
    }

    /// Makes a line that starts with one of them the best.
    pub fn lead_with(&mut self, line: Variation<M>) {
        self.make_room(0, line.moves[0]);
        self.lines[0] = line;
    }

    /// Puts the best lines first.
    pub fn sort(&mut self) {
        let rank = |mv: M| self.grades.iter().find(|grade| grade.mv == mv).map(|grade| grade.rank);
        self.lines.sort_by_key(|line| Reverse((rank(line.moves[0]), line.score)));
    }

    /// Makes room at `slot` for a line that starts with `mv`. The displaced line moves down among those of its
    /// rank, and no move starts two lines.
    fn make_room(&mut self, slot: usize, mv: M) {
        let end = self.lines.len().min(slot + self.equals(slot));
        let unsettled = &mut self.lines[slot..end];
        let place = unsettled.iter().position(|line| line.moves[0] == mv).unwrap_or(unsettled.len() - 1);
        unsettled[..=place].rotate_right(1);
    }

    /// The move to try first.
    pub fn favourite(&self) -> M {
        self.lines[self.slot].moves[0]
    }

    pub fn begin(&mut self, mv: M, number: i32, nodes: u64) {
        self.current = (mv, number);
        self.nodes_before_current = nodes;
    }

    /// Records the current move's score. `line` counts only if the move is the first or beats alpha.
    pub fn finish(&mut self, score: Score, node: &Node<M>, line: &[M], nodes: u64) {
        let (mv, number) = self.current;
        if let Some((_, effort)) = self.efforts.iter_mut().find(|(candidate, _)| *candidate == mv) {
            *effort += nodes - self.nodes_before_current;
        }
        if number > 1 && score <= node.alpha {
            return;
        }
        self.instability.changes += f64::from(number > 1 && self.slot == 0);
        self.make_room(self.slot, mv);
        let (bound, kept) = (Bound::of(score, node.alpha, node.beta), &mut self.lines[self.slot]);
        // A move that failed low has no line of its own, so the last one stands.
        let moves = if bound == Bound::Upper { std::mem::take(&mut kept.moves) } else { line.to_vec() };
        *kept = Variation {
            moves,
            score,
            bound,
            depth: self.depth,
            selective_depth: self.selective_depth.max(1),
        };
    }

    /// The fraction of this thread's nodes that lay under the best move.
    pub fn best_share(&self, nodes: u64) -> f64 {
        let effort = self.efforts.iter().find(|(mv, _)| *mv == self.lines[0].moves[0]);
        effort.map_or(0.0, |&(_, effort)| effort as f64 / nodes.max(1) as f64)
    }
}
