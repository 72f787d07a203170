//! Exact results for endings, where a game has tables of them.

use super::{Game, History, Verdict};

/// How the tables may be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProbeRules {
    /// Positions with more men are not looked up.
    pub most_men: u8,
    /// Those with that many are looked up only in a search with so many plies left, since their tables are the slowest.
    pub least_depth: i32,
    /// A win that takes too long for the fifty-move rule is a draw.
    pub counts_moves: bool,
}

/// What the tables say of a root move.
#[derive(Clone, Copy, Debug)]
pub struct Grade<M> {
    pub mv: M,
    /// The result for its maker, within the rules' move count.
    pub verdict: Verdict,
    /// A higher one is better. The search chooses among equals.
    pub rank: i32,
    /// The rank tells how near the move brings the win. If not, the search has to find the way.
    pub by_distance: bool,
}

/// How many tables there are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub results: usize,
    pub distances: usize,
    pub most_men: usize,
}

impl std::fmt::Display for Census {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { results, distances, most_men } = self;
        write!(f, "found {results} WDL and {distances} DTZ tablebase files, of up to {most_men} men")
    }
}

pub trait Tablebase<G: Game>: Send + Sync {
    /// The result of the line's last position, which an irreversible move has just reached with `depth` left.
    fn probe(&self, game: &G, rules: ProbeRules, depth: i32) -> Option<Verdict>;
    /// The best `wanted` of `moves` and all that rank with them, best first.
    fn grade(
        &self,
        history: &History<G::Rules>,
        moves: &[G::Move],
        wanted: usize,
        rules: ProbeRules,
    ) -> Option<Vec<Grade<G::Move>>>;
    fn census(&self) -> Census;
    /// How many tables of results the rules let it use.
    fn usable(&self, rules: ProbeRules) -> usize;
    /// Something wrong with a table that has not been told yet.
    fn take_complaint(&self) -> Option<String>;
}
