//! Exact results for endings, where a game has tables of them.

use super::{Game, History, Verdict};

/// How the tables may be used.
#[derive(Clone, Copy, Debug)]
pub struct ProbeRules {
    /// Positions with more men are not looked up.
    pub most_men: u8,
    /// A win that takes too long for the fifty-move rule is a draw.
    pub counts_moves: bool,
}

pub trait Tablebase<G: Game>: Send + Sync {
    /// The result of the line's last position, which an irreversible move has just reached.
    fn probe(&self, game: &G, rules: ProbeRules) -> Option<Verdict>;
    /// The best result that `moves` offer, and those of them that keep it within the rules' move count.
    fn choose(
        &self,
        history: &History<G::Rules>,
        moves: &[G::Move],
        rules: ProbeRules,
    ) -> Option<(Verdict, Vec<G::Move>)>;
    /// Something wrong with a table that has not been told yet.
    fn take_complaint(&self) -> Option<String>;
}
