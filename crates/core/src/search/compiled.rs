//! The search, compiled here once for each game. Otherwise every crate that calls it would compile it again.

use super::{Event, Request, Searcher, Variation};
use crate::game::Game;
use crate::game::chess::ChessGame;
use crate::game::tri_d::TriDGame;
use crate::game::turf_wars::TurfWarsGame;

type Listener<'a, M> = dyn FnMut(Event<'_, M>) + 'a;

/// A game that the search is compiled for.
pub trait Searchable: Game {
    fn search(
        searcher: &mut Searcher<Self>,
        request: &Request<'_, Self>,
        report: &mut Listener<'_, Self::Move>,
    ) -> Variation<Self::Move>;
}

macro_rules! searchable {
    ($($game:ty),*) => {$(
        impl Searchable for $game {
            fn search(
                searcher: &mut Searcher<Self>,
                request: &Request<'_, Self>,
                report: &mut Listener<'_, Self::Move>,
            ) -> Variation<Self::Move> {
                searcher.run(request, report)
            }
        }
    )*};
}
searchable!(ChessGame, TurfWarsGame, TriDGame);

impl<G: Searchable> Searcher<G> {
    /// Searches until the budget is spent or the control says stop. Returns this thread's best line. Unless
    /// another thread has a better one, that is also the first of the last lines reported.
    pub fn search(
        &mut self,
        request: &Request<'_, G>,
        report: &mut Listener<'_, G::Move>,
    ) -> Variation<G::Move> {
        G::search(self, request, report)
    }
}
