//! A player that searches on the calling thread, with no pipe in between.

use std::io;
use std::time::Duration;

use super::{Choice, Fault, Patience, Player};
use crate::engine::Limits;
use crate::game::{Evaluator, Game, History, Rules};
use crate::search::{Control, Request, Searcher, Table};

/// The thread that uses it needs a stack of [`STACK_BYTES`](crate::search::STACK_BYTES).
pub struct LocalPlayer<G: Game> {
    searcher: Searcher<G>,
    table: Table,
}

impl<G: Game> LocalPlayer<G> {
    pub fn new(evaluator: Evaluator, table_mebibytes: usize) -> io::Result<Self> {
        Ok(Self { searcher: Searcher::new(evaluator)?, table: Table::new(table_mebibytes)? })
    }
}

impl<G: Game> Player<G::Rules> for LocalPlayer<G> {
    fn choose(
        &mut self,
        history: &History<G::Rules>,
        limits: &Limits,
        _: Patience,
    ) -> Result<Choice<G::Move>, Fault> {
        let (position, control) = (history.position(), Control::new(false));
        let (moves, budget) =
            (position.legal_moves(), limits.budget(position.turn(), position.move_number(), Duration::ZERO));
        self.table.grow_older();
        let request = Request::plain(history, &moves, budget, &self.table, &control);
        let best = self.searcher.search(&request, &mut |_| ());
        Ok(Choice { mv: best.moves[0], opinion: Some((best.score.into(), best.depth as u32)), nodes: None })
    }
}
