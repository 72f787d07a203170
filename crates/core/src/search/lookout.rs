//! Short mates that pruning hides, such as those by zugzwang. The prover looks for them after each iteration,
//! even one that ran out of nodes, and leaves the tree as it is unless it finds one.

use super::{Bound, Score, Search, Sight, Variation};
use crate::game::{Game, History};
use crate::mate::{Prover, Stopped};

/// Each look: the moves of the mate, and the depth at which a search of few nodes takes it all the same.
const LOOKS: [(u32, i32); 3] = [(2, 8), (3, 24), (4, 48)];
/// A look is due when the search has done so many nodes for each line that the prover will have to refute.
const NODES_PER_LINE: u64 = 64;
/// A root with fewer moves may be in check, and says nothing of the positions below it.
const USUAL_BREADTH: u64 = 32;
const LARGEST_TABLE: u64 = 4 << 20;

/// What one search has looked for, and found.
pub struct Lookout<'a, G: Game> {
    history: &'a History<G::Rules>,
    looks: &'static [(u32, i32)],
    /// The shortest mate.
    mate: Option<Vec<G::Move>>,
}

impl<'a, G: Game> Lookout<'a, G> {
    /// One that is not `on_duty` never looks.
    pub fn new(history: &'a History<G::Rules>, on_duty: bool) -> Self {
        Self { history, looks: if on_duty && G::HAS_MATE { &LOOKS } else { &[] }, mate: None }
    }

    /// Whether it has found a mate that is better than `score`.
    fn beats(&self, score: Score) -> bool {
        self.mate.as_ref().is_some_and(|line| Score::win_in(line.len()) > score)
    }
}

impl<G: Game, S: Sight> Search<'_, G, S> {
    /// Takes the looks that are due, and makes a mate that the iteration has missed its best line.
    pub(super) fn look_for_mate(&mut self, lookout: &mut Lookout<'_, G>) {
        let (score, among) = (self.root.lines[0].score, self.root.best_ranked());
        let breadth = USUAL_BREADTH.max(among.len() as u64);
        while let &[(moves, depth), ref later @ ..] = lookout.looks
            && let due = NODES_PER_LINE * breadth.pow(moves - 1)
            && (self.nodes.own() >= due || self.root.depth >= depth)
            && lookout.mate.is_none()
        {
            // Only a shorter mate than the search's own is of use.
            let shorter = score.mate_in_moves().and_then(|known| u32::try_from(known - 1).ok());
            let most = moves.min(shorter.unwrap_or(moves));
            (lookout.looks, lookout.mate) = (later, self.shortest_mate(lookout.history, &among, most, due));
        }
        if let Some(moves) = lookout.mate.clone().filter(|_| lookout.beats(score)) {
            let (score, selective_depth) = (Score::win_in(moves.len()), moves.len());
            self.root.lead_with(Variation {
                moves,
                score,
                bound: Bound::Exact,
                depth: self.root.depth,
                selective_depth,
            });
        }
    }

    /// The prover gives up after `patience` nodes.
    fn shortest_mate(
        &self,
        history: &History<G::Rules>,
        among: &[G::Move],
        most: u32,
        patience: u64,
    ) -> Option<Vec<G::Move>> {
        let mut left = patience;
        let mut poll = |nodes: u64, _| {
            left = left.checked_sub(nodes).ok_or(Stopped)?;
            if self.control.is_stopped() || self.control.is_past(self.budget.deadline()) {
                Err(Stopped)
            } else {
                Ok(())
            }
        };
        let mut prover = Prover::<G>::new(history, patience.min(LARGEST_TABLE) as usize, &mut poll)?;
        (1..=most).find_map(|moves| prover.mate(among, moves).transpose())?.ok()
    }
}
