//! What a running search sends back.

use std::fmt;
use std::time::Duration;

use tabiya_core::Score;

/// How a reported score relates to the one that a finished iteration would give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bound {
    /// They are the same.
    #[default]
    Exact,
    /// That score is at least this one.
    Lower,
    /// That score is at most this one.
    Upper,
}

/// One of the best lines, and the work done when it was found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// 1 for the best line, 2 for the next.
    pub rank: usize,
    /// The iteration that found it; zero if the game is over.
    pub depth: u32,
    /// The longest principal line searched in that iteration, in plies.
    pub selective_depth: u32,
    /// Its worth to the side to move.
    pub score: Score,
    /// Other than exact only if the iteration was cut short.
    pub bound: Bound,
    /// Thousandths of a win, a draw and a loss for the side to move, if `UCI_ShowWDL` is on.
    pub chances: Option<[u32; 3]>,
    /// Positions searched by all threads.
    pub nodes: u64,
    /// Positions found in tablebases, if there are any tables.
    pub tablebase_hits: Option<u64>,
    /// Thousandths of the hash table in use.
    pub table_fullness: u32,
    /// Time since the search began.
    pub elapsed: Duration,
    /// The moves, in UCI's notation.
    pub moves: Vec<String>,
}

impl Line {
    /// A best line that has a score and nothing else yet.
    #[doc(hidden)]
    pub fn scored(score: Score) -> Self {
        Self {
            rank: 1,
            depth: 0,
            selective_depth: 0,
            score,
            bound: Bound::Exact,
            chances: None,
            nodes: 0,
            tablebase_hits: None,
            table_fullness: 0,
            elapsed: Duration::ZERO,
            moves: Vec::new(),
        }
    }
}

/// What a search with [`Limits::mate`](super::Limits::mate) has settled for the side to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// The number of moves that was asked for.
    pub moves: u32,
    /// There is no mate in so many moves or fewer. If there is a key, the shortest mate takes one more.
    pub ruled_out: u32,
    /// First moves that mate in time, in UCI's notation: the quickest first, and no more than `MultiPV`.
    pub keys: Vec<String>,
    /// No other move does.
    pub has_all_keys: bool,
}

/// A sentence, such as `no mate in 3`.
impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (moves, shortest, keys) = (self.moves, self.ruled_out + 1, self.keys.join(" "));
        match (self.keys.len(), self.has_all_keys) {
            (0, true) => write!(f, "no mate in {moves}"),
            (0, false) => write!(f, "the proof is unfinished: a mate takes at least {shortest}"),
            (1, true) => {
                write!(f, "the shortest mate is in {shortest}, and the only key within {moves} is {keys}")
            }
            (_, true) => {
                write!(f, "the shortest mate is in {shortest}, and the keys within {moves} are {keys}")
            }
            (_, false) => write!(f, "the shortest mate is in {shortest}; other keys are not ruled out"),
        }
    }
}

/// How often people play a move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Likelihood {
    /// In UCI's notation.
    pub text: String,
    /// Its probability, in millionths.
    pub millionths: u32,
}

/// A message from a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Report {
    /// A best line. Each iteration sends one for each rank, in order.
    Line(Line),
    /// A sign of life, about once a second in a long search.
    #[non_exhaustive]
    Searching {
        /// The iteration under way.
        depth: u32,
        /// The root move being searched.
        current: String,
        /// Its place in the order, from 1.
        number: u32,
        /// Positions searched by all threads.
        nodes: u64,
        /// Time since the search began.
        elapsed: Duration,
    },
    /// Something is wrong with a tablebase or the analysis file. The search goes on without it.
    Warning(String),
    /// What a search for a mate has settled. It follows the lines that it speaks of.
    Proof(Proof),
    /// With `Style` at `human`, the first message: every legal move, the likeliest first.
    Likely(Vec<Likelihood>),
    /// The last message of every search.
    #[non_exhaustive]
    Best {
        /// The move to play, unless the game is over.
        best: Option<String>,
        /// The reply to expect.
        ponder: Option<String>,
    },
}
