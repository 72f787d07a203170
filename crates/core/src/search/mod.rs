//! Alpha-beta search, for any [`Game`].
//!
//! Read `deepening` first, then `alpha_beta`: they are the outline, and the other files hold the techniques
//! that they name.

mod alpha_beta;
mod budget;
mod compiled;
mod control;
mod correction;
mod deepening;
mod depth;
mod history;
mod lookout;
mod node;
mod ordering;
mod params;
mod probing;
mod pruning;
mod quiescence;
mod recall;
mod root;
mod score;
mod sight;
mod table;
mod team;
#[cfg(test)]
mod tests;

use std::io;

pub use budget::{Budget, TimeLimits};
pub use compiled::Searchable;
pub use control::{Control, Stopwatch};
use correction::{Corrections, KeyCorrections};
pub use deepening::{Event, Request};
use history::{Continuations, Histories};
use node::Stack;
pub use params::Params;
pub use probing::table_key;
pub use recall::{Memory, Recollection, unpack_line};
pub use root::{Progress, Variation};
pub use score::{Bound, Score};
pub use sight::Blur;
use sight::Sight;
pub use table::{Entry, Table};
pub use team::{Member, Team};

use crate::game::{Color, Evaluator, Game, KeyHistory, ProbeRules, Tablebase};

/// The longest line that is searched.
pub const MAX_PLY: usize = 128;
/// The deepest iteration.
pub const MAX_DEPTH: i32 = 120;
/// The stack of a thread that searches: several times what [`MAX_PLY`] nested nodes need.
pub const STACK_BYTES: usize = 8 << 20;

/// One thread's search, and what it remembers from one search to the next.
pub struct Searcher<G: Game> {
    game: G,
    histories: Histories<G>,
    corrections: Corrections,
    stack: Stack<G::Move>,
    keys: KeyHistory,
    params: Params,
    /// Whose move the last search was for, and its score.
    last_result: Option<(Color, Score)>,
}

/// What the threads of one engine learn together, besides the transposition table.
#[derive(Clone)]
pub struct SharedHistories(Continuations, KeyCorrections);

impl SharedHistories {
    pub fn new<G: Game>(threads: usize) -> io::Result<Self> {
        Ok(Self(Continuations::new::<G>()?, KeyCorrections::new(threads)?))
    }
}

/// The search was told to stop, so the node being searched has no score.
#[derive(Debug)]
struct Stopped;

/// A search under way.
struct Search<'a, G: Game, S> {
    sight: S,
    /// What a draw is worth to the side at the root.
    draw: Score,
    game: &'a mut G,
    histories: &'a mut Histories<G>,
    corrections: &'a Corrections,
    stack: &'a mut Stack<G::Move>,
    keys: &'a mut KeyHistory,
    tuned: &'a Params,
    table: &'a Table,
    tablebase: Option<(&'a dyn Tablebase<G>, ProbeRules)>,
    memory: Option<&'a dyn Memory>,
    control: &'a Control,
    member: Member<'a, G::Move>,
    budget: Budget,
    report: &'a mut dyn FnMut(Event<'_, G::Move>),
    watcher: Option<&'a deepening::Watcher<'a, G>>,
    root: root::Root<G::Move>,
    /// Moves made since the root.
    ply: usize,
    nodes: root::NodeCount,
    /// No null move is tried before this ply, while one is being verified.
    null_move_min_ply: usize,
}

impl<G: Game> Searcher<G> {
    pub fn new(evaluator: Evaluator) -> io::Result<Self> {
        Ok(Self::sharing(evaluator, SharedHistories::new::<G>(1)?))
    }

    /// A searcher that learns together with others.
    pub fn sharing(evaluator: Evaluator, SharedHistories(continuations, by_keys): SharedHistories) -> Self {
        Self {
            game: G::new(evaluator),
            histories: Histories::new(continuations),
            corrections: Corrections::new(by_keys),
            stack: Stack::new(),
            keys: KeyHistory::default(),
            params: Params::DEFAULT,
            last_result: None,
        }
    }

    pub fn set_evaluator(&mut self, evaluator: Evaluator) {
        self.game = G::new(evaluator);
    }

    /// Forgets what earlier searches taught. Of what `parts` searchers share, it clears one part.
    pub fn clear(&mut self, part: usize, parts: usize) {
        self.histories.clear(part, parts);
        self.corrections.clear(part, parts);
        self.last_result = None;
    }

    /// Has an effect only in a build with the `tune` feature.
    pub fn set_params(&mut self, params: Params) {
        self.params = params;
    }
}

impl<'a, G: Game, S: Sight> Search<'a, G, S> {
    /// Constants in an ordinary build, which the compiler folds into the code.
    #[inline(always)]
    fn params(&self) -> &'a Params {
        if cfg!(feature = "tune") { self.tuned } else { &Params::DEFAULT }
    }
}
