//! What the search knows about the node that it is in, and about those above it.

use std::ops::{Index, IndexMut};

use arrayvec::ArrayVec;

use super::history::Context;
use super::{Bound, MAX_PLY, Score};
use crate::game::MoveIndex;

/// The scores that matter to the caller: those between the two.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    /// Asks only whether the score reaches `beta`.
    #[inline]
    pub fn test(beta: Score) -> Self {
        Self { alpha: beta - 1, beta }
    }

    /// The same question, as the opponent sees it.
    #[inline]
    pub fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// The table's entry for a node, made safe to use there.
#[derive(Clone, Copy, Debug)]
pub struct Probe<M> {
    /// Not yet known to be legal.
    pub best: Option<M>,
    pub score: Score,
    pub eval: Option<Score>,
    pub depth: i32,
    pub bound: Bound,
    pub was_pv: bool,
}

impl<M> Probe<M> {
    pub const NOTHING: Self =
        Self { best: None, score: Score::DRAW, eval: None, depth: -1, bound: Bound::None, was_pv: false };

    /// Whether the stored score shows on which side of `threshold` the value lies.
    #[inline]
    pub fn decides(&self, threshold: Score) -> bool {
        self.bound.decides(self.score, threshold)
    }
}

/// Three views of what a position is worth without a search. In danger they are all a loss.
#[derive(Clone, Copy, Debug)]
pub struct Assessment {
    /// As the game gave it.
    pub raw: Score,
    /// After correction history.
    pub eval: Score,
    /// The table's score where that is known to be nearer the truth, else `eval`.
    pub estimate: Score,
    /// The size of the correction, in centipawns.
    pub uncertainty: i32,
}

/// A node of the main search.
#[derive(Clone, Copy, Debug)]
pub struct Node<M> {
    pub alpha: Score,
    pub beta: Score,
    pub depth: i32,
    /// It was opened with a full window, so its best line may be played.
    pub is_pv: bool,
    /// That holds now, or held in an earlier search.
    pub was_pv: bool,
    pub expects_cut: bool,
    pub in_danger: bool,
    /// One of the mover's men is attacked by a cheaper one.
    pub harassed: bool,
    /// The mover's evaluation is higher than at its last turn.
    pub improving: bool,
    /// One of its moves has raised alpha already.
    pub raised_alpha: bool,
    /// A move left out, to see how the others fare.
    pub excluded: Option<M>,
    pub probe: Probe<M>,
    pub worth: Assessment,
}

impl<M> Node<M> {
    /// Whether every move is expected to fail low.
    #[inline]
    pub fn expects_all(&self) -> bool {
        !self.is_pv && !self.expects_cut
    }

    /// Whether a guess may stand in for the search of this whole node.
    #[inline]
    pub fn may_prune(&self) -> bool {
        !self.is_pv && !self.in_danger
    }
}

/// A move on the line being searched.
#[derive(Clone, Copy, Debug)]
pub struct Played {
    pub context: Context,
    pub index: MoveIndex,
    pub noisy: bool,
}

/// What the node at one ply leaves for its neighbours to read.
#[derive(Clone, Debug)]
pub struct Frame<M> {
    /// `None` in danger.
    pub eval: Option<Score>,
    pub was_pv: bool,
    /// The move being searched; `None` for a pass.
    pub played: Option<Played>,
    /// How many moves have been tried, with that one.
    pub moves_tried: i32,
    /// The plies that it was reduced by.
    pub reduction: i32,
    /// Cutoffs at this ply since the node two plies up began.
    pub cutoffs: i32,
    /// The best line from here. Kept at PV nodes only.
    pub line: ArrayVec<M, MAX_PLY>,
}

/// Blank frames before the root, so that looking back needs no test.
const BEFORE_ROOT: usize = 6;

/// The frames, by ply.
pub struct Frames<M>(Box<[Frame<M>]>);

impl<M: Copy> Frames<M> {
    pub fn new() -> Self {
        let blank = Frame {
            eval: None,
            was_pv: false,
            played: None,
            moves_tried: 0,
            reduction: 0,
            cutoffs: 0,
            line: ArrayVec::new(),
        };
        Self(vec![blank; BEFORE_ROOT + MAX_PLY + 2].into())
    }

    /// Clears what the root and its children would otherwise inherit from the last search.
    pub fn restart(&mut self) {
        self[0].reduction = 0;
        self[1].cutoffs = 0;
    }

    /// The frame that lies `back` plies above `ply`.
    #[inline]
    pub fn above(&self, ply: usize, back: usize) -> &Frame<M> {
        &self.0[BEFORE_ROOT + ply - back]
    }

    /// Makes the line at `ply` be `mv`, followed by the line below it.
    pub fn extend_line(&mut self, ply: usize, mv: M) {
        let (upper, lower) = self.0.split_at_mut(BEFORE_ROOT + ply + 1);
        let line = &mut upper[BEFORE_ROOT + ply].line;
        line.clear();
        line.push(mv);
        line.extend(lower[0].line.iter().copied());
    }
}

impl<M> Index<usize> for Frames<M> {
    type Output = Frame<M>;

    #[inline]
    fn index(&self, ply: usize) -> &Frame<M> {
        &self.0[BEFORE_ROOT + ply]
    }
}

impl<M> IndexMut<usize> for Frames<M> {
    #[inline]
    fn index_mut(&mut self, ply: usize) -> &mut Frame<M> {
        &mut self.0[BEFORE_ROOT + ply]
    }
}
