//! A player that searches on the calling thread, with no pipe in between.

use std::io;
use std::time::Duration;

use tabiya_core::game::{Evaluator, Game, History, Rules};
use tabiya_core::search::{Control, Request, Searchable, Searcher, Table};
use tabiya_engine::Limits;
use tabiya_engine::host::stopwatch;

use super::{Choice, Fault, Patience, Player};

/// The thread that uses it needs a stack of [`STACK_BYTES`](tabiya_core::search::STACK_BYTES).
pub struct LocalPlayer<G: Game> {
    searcher: Searcher<G>,
    table: Table,
}

impl<G: Game> LocalPlayer<G> {
    pub fn new(evaluator: Evaluator, table_mebibytes: usize) -> io::Result<Self> {
        Ok(Self { searcher: Searcher::new(evaluator)?, table: Table::new(table_mebibytes)? })
    }
}

impl<G: Searchable> Player<G::Rules> for LocalPlayer<G> {
    fn choose(
        &mut self,
        history: &History<G::Rules>,
        limits: &Limits,
        _: Patience,
    ) -> Result<Choice<G::Move>, Fault> {
        let (position, control) = (history.position(), Control::new(stopwatch, false));
        let (moves, budget) =
            (position.legal_moves(), limits.budget(position.turn(), position.move_number(), Duration::ZERO));
        self.table.new_search();
        let request = Request::plain(history, &moves, budget, &self.table, &control);
        let best = self.searcher.search(&request, &mut |_| ());
        Ok(Choice {
            mv: best.moves[0],
            evaluation: Some((best.score.into(), best.depth as u32)),
            nodes: None,
        })
    }
}
