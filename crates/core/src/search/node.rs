//! What the search knows about the node that it is in, and about those above it.

use std::ops::{Index, IndexMut};

use arrayvec::ArrayVec;

use super::{Bound, MAX_PLY, Score};
use crate::game::{Game, MoveIndex};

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

/// The transposition table's (TT's) entry for a node, made safe to use there.
#[derive(Clone, Copy, Debug)]
pub struct Probe<M> {
    /// Not yet known to be legal.
    pub tt_move: Option<M>,
    pub score: Score,
    pub eval: Option<Score>,
    pub depth: i32,
    pub bound: Bound,
    pub tt_pv: bool,
}

impl<M> Probe<M> {
    pub const NOTHING: Self =
        Self { tt_move: None, score: Score::DRAW, eval: None, depth: -1, bound: Bound::None, tt_pv: false };

    /// Whether the stored score shows on which side of `threshold` the value lies.
    #[inline]
    pub fn decides(&self, threshold: Score) -> bool {
        self.bound.decides(self.score, threshold)
    }
}

/// The static evaluation: three views of what a position is worth without a search. In check they are all a loss.
#[derive(Clone, Copy, Debug)]
pub struct StaticEval {
    /// As the game gave it.
    pub raw: Score,
    /// After correction history.
    pub corrected: Score,
    /// The table's score where that is known to be nearer the truth, else `corrected`.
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
    pub tt_pv: bool,
    /// A cutoff is expected.
    pub cut_node: bool,
    pub in_check: bool,
    /// One of the mover's men is attacked by a cheaper one.
    pub threatened: bool,
    /// The mover's evaluation is higher than at its last turn.
    pub improving: bool,
    /// One of its moves has raised alpha already.
    pub raised_alpha: bool,
    /// A move left out, to see how the others fare.
    pub excluded: Option<M>,
    pub probe: Probe<M>,
    pub static_eval: StaticEval,
}

impl<M> Node<M> {
    /// An all-node: every move is expected to fail low.
    #[inline]
    pub fn all_node(&self) -> bool {
        !self.is_pv && !self.cut_node
    }

    /// Whether a guess may stand in for the search of this whole node.
    #[inline]
    pub fn may_prune(&self) -> bool {
        !self.is_pv && !self.in_check
    }
}

/// A move that is about to be searched or skipped.
#[derive(Clone, Copy, Debug)]
pub struct Candidate<M> {
    pub mv: M,
    /// Its place in the order, from 1.
    pub number: i32,
    pub noisy: bool,
    pub history: i32,
    /// In 1024ths of a ply, from its place and the depth alone.
    pub base_reduction: i32,
}

/// An earlier move or a pawn structure, as the row of the continuation table that holds the moves played after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Context(pub usize);

impl Context {
    /// Stands for a pass, or a move before the root.
    pub const NONE: Self = Self(0);
    /// The pawn structures share so many rows.
    const PAWN_ROWS: usize = 512;

    pub fn count<G: Game>() -> usize {
        1 + 2 * G::ARRIVALS + Self::PAWN_ROWS
    }

    #[inline]
    pub fn of_pawns<G: Game>(game: &G) -> Self {
        Self(1 + 2 * G::ARRIVALS + game.correction_keys()[0] as usize % Self::PAWN_ROWS)
    }

    #[inline]
    pub fn of<G: Game>(index: MoveIndex, noisy: bool) -> Self {
        Self(1 + usize::from(noisy) * G::ARRIVALS + index.arrival)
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
pub struct StackEntry<M> {
    /// `None` in check.
    pub eval: Option<Score>,
    pub tt_pv: bool,
    /// Its pawn structure.
    pub pawns: Context,
    /// The move being searched; `None` for a null move.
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

/// Blank entries before the root, so that looking back needs no test.
const BEFORE_ROOT: usize = 6;

/// The search stack: an entry for each ply.
pub struct Stack<M>(Box<[StackEntry<M>]>);

impl<M: Copy> Stack<M> {
    pub fn new() -> Self {
        let blank = StackEntry {
            eval: None,
            tt_pv: false,
            pawns: Context::NONE,
            played: None,
            moves_tried: 0,
            reduction: 0,
            cutoffs: 0,
            line: ArrayVec::new(),
        };
        Self(vec![blank; BEFORE_ROOT + MAX_PLY + 2].into())
    }

    /// Clears what the root and its children would otherwise inherit from the last search.
    pub fn restart(&mut self, pawns: Context) {
        self[0].pawns = pawns;
        self[0].reduction = 0;
        self[1].cutoffs = 0;
    }

    /// The entry that lies `back` plies above `ply`.
    #[inline]
    pub fn above(&self, ply: usize, back: usize) -> &StackEntry<M> {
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

impl<M> Index<usize> for Stack<M> {
    type Output = StackEntry<M>;

    #[inline]
    fn index(&self, ply: usize) -> &StackEntry<M> {
        &self.0[BEFORE_ROOT + ply]
    }
}

impl<M> IndexMut<usize> for Stack<M> {
    #[inline]
    fn index_mut(&mut self, ply: usize) -> &mut StackEntry<M> {
        &mut self.0[BEFORE_ROOT + ply]
    }
}
