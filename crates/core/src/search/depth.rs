//! How deep each move is searched: reductions and extensions.

use super::node::{Candidate, Node};
use super::{Bound, Params, Score, Search, Sight, Stopped};
use crate::game::Game;

/// After so many reversible plies, a singular move is extended by one ply at most.
const SHUFFLING_PLIES: u32 = 10;

/// Base-two logarithms in 64ths. Integers, so that a search is the same on every machine.
static LOG2: [i32; 64] = {
    let mut table = [0; 64];
    let mut n = 1;
    while n < table.len() {
        // Sixteen times the logarithm is the logarithm of the sixteenth power.
        table[n] = 4 * (n as u128).pow(16).ilog2() as i32;
        n += 1;
    }
    table
};

/// Late move reductions (LMR): the reduction, in 1024ths of a ply, for the move tried `number`th. The later a move and the deeper the
/// search, the less likely that it is best, and the more there is to save.
#[inline]
pub fn base_reduction(depth: i32, number: i32, params: &Params) -> i32 {
    let log = |n: i32| LOG2[(n as usize).min(63)];
    params.reduction_base + params.reduction_growth * log(depth) * log(number) / (64 * 64)
}

/// Internal iterative reduction: a node that should have a good move, but has none in the table, will be ordered
/// badly. Searching it less deeply finds one cheaply for the next visit.
#[inline]
pub fn internal_iterative_reduction<M>(node: &Node<M>, params: &Params) -> i32 {
    (node.depth >= params.iterative_reduction_depth && !node.all_node() && node.probe.tt_move.is_none())
        .into()
}

/// Where a cutoff is expected and the table has no move, even the first one is a guess, and is reduced.
#[inline]
pub fn first_move_reduction<M>(node: &Node<M>, depth: i32) -> i32 {
    (node.cut_node && node.probe.tt_move.is_none() && depth >= 3).into()
}

/// Once a move has raised alpha, the node's other moves are searched less deeply, unless it is very shallow or very deep.
#[inline]
pub fn rivals_lose_a_ply<M>(node: &Node<M>) -> bool {
    (3..14).contains(&node.depth) && !node.alpha.is_decisive()
}

/// Whether a search without the table's move is worth its cost.
#[inline]
fn is_deep_enough_for_singular_search<M>(node: &Node<M>, params: &Params) -> bool {
    node.depth >= params.singular_depth + i32::from(node.tt_pv)
}

/// Centipawns by which all other moves must fall short of the table's score. An exact score needs less room.
#[inline]
fn singular_margin<M>(node: &Node<M>, params: &Params) -> i32 {
    let parts = params.singular_margin * node.depth * (1 + i32::from(node.tt_pv && !node.is_pv));
    (parts as u32).div_ceil(if node.probe.bound == Bound::Exact { 32 } else { 16 }) as i32
}

/// Low-depth singular extension: a node that looks bad, but that the table's move was seen to save, probably hangs on that move.
#[inline]
fn low_depth_singular_extension<M>(node: &Node<M>, params: &Params) -> bool {
    let looks_bad =
        !node.in_check && node.static_eval.corrected + params.shallow_singular_margin < node.alpha;
    !is_deep_enough_for_singular_search(node, params)
        && node.cut_node
        && looks_bad
        && node.probe.bound == Bound::Lower
}

/// What came of searching a node without the table's move.
pub enum Singularity {
    /// Plies to add to that move's search, or to take from it.
    Extend(i32),
    /// Multi-cut: another move beats beta too, so the node almost surely does.
    MultiCut(Score),
}

impl<G: Game, S: Sight> Search<'_, G, S> {
    /// Singular extension: if every other move falls well short of the table's, the node hangs on that one move, which earns a
    /// deeper look. If others do as well, it earns less.
    #[inline]
    pub(super) fn singular_extension(&mut self, node: &Node<G::Move>) -> Result<Singularity, Stopped> {
        let (probe, params) = (&node.probe, self.params());
        let trusted = probe.depth >= node.depth - params.singular_table_plies
            && matches!(probe.bound, Bound::Lower | Bound::Exact)
            && !probe.score.is_decisive();
        // The bound on the ply keeps extensions from feeding on each other.
        let worthwhile = is_deep_enough_for_singular_search(node, params)
            && (1..2 * self.root.depth as usize).contains(&self.ply);
        let Some(mv) = probe.tt_move.filter(|&mv| worthwhile && trusted && self.game.is_legal(mv)) else {
            return Ok(Singularity::Extend(low_depth_singular_extension(node, self.params()).into()));
        };

        let bar = probe.score - singular_margin(node, params);
        let depth = (node.depth - 1) / 2;
        let mut rivals = Node { alpha: bar - 1, beta: bar, depth, is_pv: false, excluded: Some(mv), ..*node };
        let (rival, _) = self.search_moves::<false>(&mut rivals, 0)?;
        if rival >= node.beta && rival >= bar && !node.is_pv && !rival.is_decisive() {
            return Ok(Singularity::MultiCut(rival));
        }
        Ok(Singularity::Extend(if rival < bar {
            let gap = bar - rival - i32::from(node.is_pv) * params.extension_margin_pv
                + node.static_eval.uncertainty * params.extension_uncertainty / 16;
            let double = gap > params.double_extension_margin;
            let triple = gap
                > params.triple_extension_margin
                    + params.triple_extension_noisy * i32::from(self.game.is_noisy(mv));
            // Further plies would feed on each other where moves only shuffle, or if a node outgrew the root.
            let is_shuffling = self.game.reversible_plies() >= SHUFFLING_PLIES;
            let room = if is_shuffling { 0 } else { self.root.depth - node.depth };
            1 + (i32::from(double) + i32::from(triple)).min(room.max(0))
        } else if probe.score >= node.beta || node.cut_node {
            -params.negative_extension
        } else {
            0
        }))
    }

    /// Late move reductions: plies to take from the first search of a late move, which has just been made.
    #[inline(always)]
    pub(super) fn late_move_reduction(
        &self,
        node: &Node<G::Move>,
        candidate: &Candidate<G::Move>,
        tt_move_is_noisy: bool,
    ) -> i32 {
        let params = self.params();
        let when = |condition: bool, amount: i32| i32::from(condition) * amount;
        let fallen = node.tt_pv && node.probe.bound != Bound::None && node.probe.score <= node.alpha;
        let more = when(fallen, params.reduction_fallen)
            + when(node.cut_node, params.reduction_expected_cut)
            + when(node.cut_node && node.probe.tt_move.is_none(), params.reduction_no_table_move)
            + when(!node.improving, params.reduction_not_improving)
            + when(tt_move_is_noisy && !candidate.noisy, params.reduction_noisy_best)
            + when(node.excluded.is_some(), params.reduction_rival)
            + when(node.raised_alpha, params.reduction_raised_alpha)
            + when(self.stack[self.ply].cutoffs >= params.refuted_cutoffs, params.reduction_refuted);
        let less = when(candidate.noisy, params.reduction_noisy)
            + when(node.is_pv, params.reduction_pv)
            + when(self.ply == 1, params.reduction_root)
            + when(node.tt_pv, params.reduction_was_pv)
            + when(node.tt_pv && node.probe.depth >= node.depth, params.reduction_deep_entry)
            + when(self.game.in_check(), params.reduction_threat)
            + when(self.game.is_threatened(), params.reduction_harassing)
            + when(node.all_node(), params.reduction_expected_all)
            + node.static_eval.uncertainty * params.reduction_uncertainty
            + candidate.history * 1024 / params.history_per_reduction_ply;
        let reduction = candidate.base_reduction + more - less;
        // Where all moves should fail, a shallow search is reduced by a further share.
        let share = when(node.all_node(), reduction / (node.depth + 1));
        let jitter = self.member.jitter(self.nodes.own(), params.reduction_jitter);
        (reduction + share + jitter) / 1024
    }

    /// Do-deeper and do-shallower: plies to add when a reduced move that beat the best score by `surplus` is searched again.
    #[inline]
    pub(super) fn research_extension(&self, surplus: i32) -> i32 {
        i32::from(surplus > self.params().deeper_margin) - i32::from(surplus < self.params().shallower_margin)
    }

    /// Hindsight extension and reduction: the parent reduced this node before it could see its evaluation. Gives a ply back if the move turns
    /// out to have helped its maker, and takes one for each sign that it did not, up to two.
    #[inline]
    pub(super) fn hindsight_adjustment(&mut self, node: &Node<G::Move>) -> i32 {
        let Some(before) = self.stack.above(self.ply, 1).eval.filter(|_| node.may_prune()) else { return 0 };
        // Taken, so that a second search of this node, which verifies a null move, is not adjusted again.
        let reduction = std::mem::take(&mut self.stack[self.ply - 1].reduction);
        let (params, gift) = (self.params(), node.static_eval.corrected - -before);
        let signs = i32::from(node.depth >= 2 && gift > params.hindsight_margin)
            + i32::from(
                node.depth >= 3 && node.static_eval.estimate - node.beta > params.hindsight_shortfall,
            )
            + i32::from(node.depth >= 4 && gift > params.hindsight_blunder_margin);
        i32::from(reduction >= params.hindsight_reduction && gift < 0)
            - signs.min(2) * i32::from(reduction >= 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::tests::node;

    #[test]
    fn logarithms_are_within_a_sixteenth() {
        for (n, &log) in LOG2.iter().enumerate().skip(1) {
            assert!((f64::from(log) / 64.0 - (n as f64).log2()).abs() < 1.0 / 16.0, "{n}");
        }
    }

    #[test]
    fn later_moves_and_deeper_searches_are_reduced_more() {
        let reduction = |depth, number| base_reduction(depth, number, &Params::DEFAULT);
        assert!(reduction(4, 3) < reduction(4, 20) && reduction(4, 20) < reduction(200, 20));
    }

    #[test]
    fn an_exact_score_halves_the_singular_margin() {
        let margin = |bound| {
            let mut node = node(32, 0);
            node.probe.bound = bound;
            singular_margin(&node, &Params::DEFAULT)
        };
        assert_eq!(
            [Bound::Exact, Bound::Lower].map(margin),
            [1, 2].map(|n| n * Params::DEFAULT.singular_margin)
        );
    }

    #[test]
    fn a_shallow_node_is_extended_if_the_table_saves_it_against_its_looks() {
        let extended = |depth, eval| {
            let mut node = Node { cut_node: true, ..node(depth, eval) };
            node.probe.bound = Bound::Lower;
            low_depth_singular_extension(&node, &Params::DEFAULT)
        };
        assert_eq!([extended(3, -200), extended(3, 0), extended(9, -200)], [true, false, false]);
    }

    #[test]
    fn only_a_node_that_expects_a_good_move_and_lacks_one_is_reduced() {
        let mut cut = Node { cut_node: true, ..node(8, 0) };
        assert_eq!(
            [cut, node(8, 0)].map(|node| internal_iterative_reduction(&node, &Params::DEFAULT)),
            [1, 0]
        );
        cut.probe.tt_move = Some(());
        assert_eq!(
            [internal_iterative_reduction(&cut, &Params::DEFAULT), first_move_reduction(&cut, 7)],
            [0, 0]
        );
        cut.probe.tt_move = None;
        assert_eq!([2, 7].map(|depth| first_move_reduction(&cut, depth)), [0, 1]);
    }
}
