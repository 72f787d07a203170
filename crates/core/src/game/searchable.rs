//! The search's view of a game.

use std::fmt::Debug;
use std::ops::DerefMut;
use std::sync::Arc;

use arrayvec::ArrayVec;

use super::{Color, Rules};
use crate::nnue::Network;

/// How many aspects of a position the search keeps evaluation corrections for.
pub const CORRECTION_KEYS: usize = 4;

/// The base of [`Terms::finishing`]. It puts those endings above any that the network judges, so that the search
/// heads for them.
pub const CERTAIN_WIN: i32 = 2_000;

/// What judges a position.
#[derive(Clone)]
pub enum Evaluator {
    /// The listed piece values alone.
    Material,
    /// Those values, plus a network that predicts the rest.
    Network(Arc<Network>),
}

/// The parts of an evaluation, in centipawns for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    pub material: i32,
    pub network: i32,
    /// Stands in for the network in endings that only remain to be finished, and cancels a lead that cannot win.
    pub finishing: i32,
}

impl Terms {
    #[inline]
    pub fn total(self) -> i32 {
        self.material + self.network + self.finishing
    }
}

/// A finished game, as the side to move sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Won,
    Drawn,
    Lost,
}

/// A move that fits in the transposition table.
pub trait PackedMove: Copy + Eq + Debug + Send + Sync + 'static {
    /// Not zero, and within 20 bits.
    fn pack(self) -> u32;
    /// Takes any bits: [`Game::is_legal`] decides whether the result is a move.
    fn unpack(bits: u32) -> Self;
}

/// Where the history tables file a move.
#[derive(Clone, Copy, Debug)]
pub struct MoveIndex {
    /// Who moves from where to where, and under what attack. Below [`Game::PATHS`].
    pub path: usize,
    /// Which piece arrives where. Below [`Game::ARRIVALS`], of which Black has the first half.
    pub arrival: usize,
    /// What it takes, and under what attack. Below [`Game::VICTIMS`].
    pub victim: usize,
}

/// A move, and how early it should be tried.
#[derive(Clone, Copy, Debug)]
pub struct Ranked<M> {
    pub mv: M,
    pub rank: i32,
}

/// Room on the stack for all the moves of one position.
pub trait MoveList<M>: Default + DerefMut<Target = [Ranked<M>]> {
    fn add(&mut self, mv: M, rank: i32);
}

impl<M, const N: usize> MoveList<M> for ArrayVec<Ranked<M>, N> {
    #[inline]
    fn add(&mut self, mv: M, rank: i32) {
        self.push(Ranked { mv, rank });
    }
}

/// One thread's line of play from a root position: moves are made and unmade on it, and it is evaluated.
pub trait Game: Sized + Send + 'static {
    type Rules: Rules<Move = Self::Move>;
    type Move: PackedMove;
    type MoveList: MoveList<Self::Move>;

    const PATHS: usize;
    const ARRIVALS: usize;
    const VICTIMS: usize;
    /// Whether it is won by mate. Only then does an ordinary search have the prover look for one.
    const HAS_MATE: bool = true;
    /// The varied positions that `bench` searches, one a line.
    const BENCH: &'static str;

    /// An empty table of one side's mates from this position on, if it has few enough men for one.
    fn mate_table(&self, _attacker: Color) -> Option<Box<dyn MateTable<Self>>> {
        None
    }
    /// A line at the starting position. A network must [fit](super::Features::fits).
    fn new(evaluator: Evaluator) -> Self;
    /// Abandons the line, and starts another at `position`.
    fn set_root(&mut self, position: &Self::Rules);

    fn make(&mut self, mv: Self::Move);
    /// A null move: hands the turn over without moving.
    fn make_null_move(&mut self);
    /// Takes back the last move or pass.
    fn unmake(&mut self);

    fn turn(&self) -> Color;
    /// The same as [`Rules::key`].
    fn key(&self) -> u64;
    /// A cheap guess at the key after a move, for prefetching. A wrong one does no harm.
    fn key_after(&self, _mv: Self::Move) -> u64 {
        self.key()
    }
    /// Hashes of the aspects of a position that an evaluation misjudges in the same way each time. The first is the
    /// pawn structure, or what in another game stays the same for as long.
    fn correction_keys(&self) -> [u64; CORRECTION_KEYS];
    /// The same as [`Rules::reversible_plies`].
    fn reversible_plies(&self) -> u32;
    /// How many more reversible plies the rules allow before they declare a draw.
    fn plies_until_draw(&self) -> i32;

    /// Upcoming repetition: whether one move brings back a position that lies below the root. A game need not find out.
    fn has_upcoming_repetition(&self) -> bool {
        false
    }

    /// The result, if the game is over by any rule but repetition. While it is not, there is a legal move.
    fn verdict(&self) -> Option<Verdict>;
    /// A check, or another threat to end the game, such as a shot at a goal. No evaluation holds then.
    fn in_check(&self) -> bool;
    /// One of the mover's men is attacked by a cheaper one. A game need not find out.
    fn is_threatened(&self) -> bool {
        false
    }
    /// It is a draw with best play, for certain, although the rules do not say so. A game need not find out.
    fn is_fortress(&self) -> bool {
        false
    }
    /// An evaluation of zero is certain here, since a side cannot win. A game need not find out.
    fn is_known_draw(&self) -> bool {
        false
    }
    /// Some move is very likely to be better than a pass.
    fn allows_null_move(&self) -> bool;

    fn terms(&mut self) -> Terms;
    /// The static evaluation, in centipawns for the side to move. It depends on the key alone.
    #[inline]
    fn evaluate(&mut self) -> i32 {
        self.terms().total()
    }

    /// The legal moves that change the evaluation too much for it to be trusted before they are tried.
    fn noisy_moves(&self, found: impl FnMut(Self::Move));
    /// All other legal moves, each with its promise on the scale of the history tables.
    fn quiet_moves(&self, found: impl FnMut(Self::Move, i32));
    fn all_moves(&self, found: impl FnMut(Self::Move));
    /// The legal moves that win at once, and as few others as is cheap.
    fn mating_candidates(&self, found: impl FnMut(Self::Move)) {
        self.all_moves(found);
    }

    fn is_legal(&self, mv: Self::Move) -> bool;
    fn is_noisy(&self, mv: Self::Move) -> bool;
    /// Whether a man moves back toward its own side, which people tend to overlook.
    fn retreats(&self, mv: Self::Move) -> bool;
    /// A cheap guess at whether the move puts the opponent in check.
    fn gives_check(&self, mv: Self::Move) -> bool;
    /// Whether a move takes the man that has just moved. A game need not find out.
    fn takes_last_mover(&self, _mv: Self::Move) -> bool {
        false
    }
    /// The centipawns that a move wins before any reply.
    fn gain(&self, mv: Self::Move) -> i32;
    /// Static exchange evaluation (SEE): whether a move still wins `threshold` centipawns after the exchange that it starts.
    fn see_ge(&self, mv: Self::Move, threshold: i32) -> bool;
    fn index(&self, mv: Self::Move) -> MoveIndex;
}

/// One side's distances to mate in an ending, worked out on the spot. They ignore the draws by rule.
pub trait MateTable<G: Game> {
    /// Every mate in up to so many moves is known.
    fn depth(&self) -> u32;
    /// Does a moment's more work, and returns it in nodes.
    fn extend(&mut self) -> u64;
    /// Whether that side, which is to move, mates within `moves`. `None` if the position is not in the table.
    fn mates_within(&self, game: &G, moves: u32) -> Option<bool>;
}
