//! How a node uses the transposition table and the tablebases.

use std::num::NonZeroU32;

use super::node::{Node, Probe};
use super::{Bound, Entry, Score, Search, Sight};
use crate::game::{Game, PackedMove};
use crate::memory::CAN_PREFETCH;

/// So few plies before a draw by the move count, no stored score is believed.
const FIFTY_MOVE_MARGIN: i32 = 10;
/// A tablebase's result is stored as so many plies deeper than its node.
const TABLEBASE_PLIES: i32 = 6;

/// What the table files a game's position under. Scores fade as the fifty-move count grows, so from 16 plies on
/// every 8 of them have entries of their own.
#[inline]
pub fn table_key(game: &impl Game) -> u64 {
    game.key() ^ move_count_key(game.plies_until_draw())
}

#[inline]
fn move_count_key(plies_until_draw: i32) -> u64 {
    let stage = (100 - 8 - plies_until_draw.min(100 - 8)) as u64 / 8;
    stage.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl<G: Game, S: Sight> Search<'_, G, S> {
    /// TT cutoff: a stored score from a search at least as deep answers the question, and a fail high takes one a
    /// ply deeper. A shallow answer that is the opposite of the one expected does not, since that is cheap to check.
    #[inline]
    pub(super) fn tt_cutoff(&mut self, node: &Node<G::Move>) -> Option<Score> {
        let &Node { probe, beta, depth, .. } = node;
        let fails_high = probe.score >= beta;
        let doubtful = fails_high != node.cut_node && depth <= self.params().table_doubt_depth;
        if probe.depth < depth + i32::from(fails_high)
            || !probe.decides(beta)
            || doubtful
            || self.game.plies_until_draw() <= FIFTY_MOVE_MARGIN
        {
            return None;
        }
        if fails_high {
            if let Some(mv) = probe.tt_move.filter(|&mv| !self.game.is_noisy(mv) && self.game.is_legal(mv)) {
                self.update_history(mv, self.history_bonus(depth) * self.params().history_table_cutoff / 100);
            }
            self.update_history_on_tt_cutoff(depth);
        }
        Some(probe.score)
    }

    /// The tablebases' result. It assumes a fresh move count, so it holds only right after a move that
    /// restarts the count, and every ending is entered by such a move.
    #[inline]
    pub(super) fn probe_tablebase(&mut self, node: &Node<G::Move>) -> Option<Score> {
        let (tablebase, rules) = self.tablebase.filter(|_| self.game.reversible_plies() == 0)?;
        let score = Score::known(tablebase.probe(self.game, rules, node.depth)?, self.ply);
        self.control.count_tablebase_hits(1);
        self.store(None, score, node.static_eval.raw, node.depth + TABLEBASE_PLIES, Bound::Exact, node.tt_pv);
        Some(score)
    }

    /// What the table holds on the current position. A mate that the move count might forestall is dropped.
    #[inline(always)]
    pub(super) fn probe(&self) -> Probe<G::Move> {
        let Some(entry) = self.table.probe(table_key(self.game)) else { return Probe::NOTHING };
        let too_slow = entry.score.plies_to_end().is_some_and(|plies| plies > self.game.plies_until_draw());
        Probe {
            tt_move: entry.best.map(|bits| G::Move::unpack(bits.get())),
            score: entry.score.counted_from(-(self.ply as i32)),
            eval: Some(entry.eval),
            depth: entry.depth,
            bound: if too_slow { Bound::None } else { entry.bound },
            tt_pv: entry.tt_pv,
        }
    }

    #[inline(always)]
    pub(super) fn store(
        &self,
        best: Option<G::Move>,
        score: Score,
        eval: Score,
        depth: i32,
        bound: Bound,
        tt_pv: bool,
    ) {
        let (best, score) =
            (best.and_then(|mv| NonZeroU32::new(mv.pack())), score.counted_from(self.ply as i32));
        self.table.store(table_key(self.game), Entry { best, score, eval, depth, bound, tt_pv });
    }

    /// Starts loading the table's entry for where a move leads. That takes longer than to make the move.
    #[inline(always)]
    pub(super) fn prefetch(&self, mv: G::Move) {
        if !CAN_PREFETCH {
            return;
        }
        let count = if self.game.is_noisy(mv) { 0 } else { move_count_key(self.game.plies_until_draw() - 1) };
        self.table.prefetch(self.game.key_after(mv) ^ count);
    }
}
