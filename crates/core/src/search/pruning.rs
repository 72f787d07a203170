//! Leaving out nodes and moves that are very unlikely to matter.

use super::history::Contexts;
use super::node::{Candidate, Node, Window};
use super::ordering::MovePicker;
use super::{Bound, Params, Score, Search, Sight, Stopped};
use crate::game::Game;

/// The least that a piece is worth, in centipawns.
const PIECE: i32 = 300;

/// What pruning leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    ThisMove,
    /// This move, and all quiet ones after it.
    AllQuiet,
    /// The same, since none of them would score more than this.
    AllQuietBelow(Score),
}

/// Mate distance pruning: narrows the window to what can still happen this far from the root, and returns the score if nothing is
/// left: no line from here beats a mate that was found nearer the root. Always sound.
#[inline]
pub fn mate_distance_pruning(window: &mut Window, ply: usize) -> Option<Score> {
    // One ply of slack on each side keeps the quickest mate inside the window, so that its line is recorded.
    window.alpha = window.alpha.max(-Score::win_in(ply));
    window.beta = window.beta.min(Score::win_in(ply));
    let quickest = Score::win_in(ply + 1);
    (window.alpha >= quickest).then_some(quickest).or((window.beta <= -quickest).then_some(-quickest))
}

/// Reverse futility pruning (RFP): so far above beta that a shallow search is unlikely to fall back. Unsound in check or near mate.
#[inline]
fn reverse_futility_pruning<M>(node: &Node<M>, params: &Params) -> Option<Score> {
    let margin = params.reverse_futility_per_ply * node.depth
        + params.reverse_futility_per_ply_squared * node.depth * node.depth / 16
        - params.reverse_futility_improving * i32::from(node.improving)
        + params.reverse_futility_harassed * i32::from(node.threatened)
        + node.static_eval.uncertainty * params.reverse_futility_uncertainty / 16;
    let holds = !node.tt_pv
        && node.depth <= params.reverse_futility_depth
        && node.static_eval.estimate - margin.max(params.reverse_futility_least) >= node.beta;
    (holds && !node.beta.is_decisive()).then(|| node.static_eval.estimate.softened(node.beta))
}

/// ProbCut by the table: a search not much shallower ended so far above beta that this one would hardly end below it.
#[inline]
pub fn tt_probcut<M>(node: &Node<M>, params: &Params) -> Option<Score> {
    let (probe, raised) = (&node.probe, node.beta + params.table_probcut_margin);
    let holds = probe.score >= raised
        && probe.decides(raised)
        && probe.depth >= node.depth - params.table_probcut_plies;
    (holds && !node.is_pv && !probe.score.is_decisive() && !node.beta.is_decisive()).then_some(raised)
}

/// Razoring: so far below alpha that only winning material could help. Wrong when a quiet move mates, and a poor
/// bet where a cutoff is expected.
#[inline]
fn razoring<M>(node: &Node<M>, params: &Params) -> bool {
    let margin = params.razoring_base + params.razoring_per_ply_squared * node.depth * node.depth;
    node.all_node()
        && node.depth <= params.razoring_depth
        && node.static_eval.estimate + margin < node.alpha
        && !node.alpha.is_decisive()
}

/// Late move pruning (LMP): with good ordering, a quiet move this far down the list almost never turns out best, least of all in a node
/// that looks bad.
#[inline]
fn late_move_pruning<M>(node: &Node<M>, number: i32, params: &Params) -> bool {
    let sixteenths = params.late_moves_base + params.late_moves_per_ply_squared * node.depth * node.depth;
    let shortfall = if node.in_check { 0 } else { node.alpha - node.static_eval.corrected };
    let share = 16 - (shortfall / params.late_moves_shortfall).clamp(-4, 6);
    number > sixteenths * share / if node.improving { 256 } else { 512 }
}

/// The futility margin: the most centipawns that a quiet move is assumed to gain in a search this deep.
#[inline]
fn futility_margin<M>(node: &Node<M>, depth: i32, params: &Params) -> i32 {
    params.futility_base
        + params.futility_per_ply * depth
        + params.futility_improving * i32::from(node.improving)
        + params.futility_no_table_move * i32::from(node.probe.tt_move.is_none())
}

/// Futility pruning: even after winning `gain`, and as much again as a search this deep usually finds, alpha is out of reach.
/// Wrong for a move that starts an attack.
#[inline]
fn futility_pruning<M>(node: &Node<M>, gain: i32, depth: i32, params: &Params) -> bool {
    !node.in_check && depth < params.futility_depth && node.static_eval.corrected + gain <= node.alpha
}

impl<G: Game, S: Sight> Search<'_, G, S> {
    /// A score for the node without trying all its moves, if one can be had.
    #[inline]
    pub(super) fn prune_node(&mut self, node: &Node<G::Move>) -> Result<Option<Score>, Stopped> {
        if let Some(score) = reverse_futility_pruning(node, self.params()) {
            return Ok(Some(score));
        }
        if razoring(node, self.params()) {
            let score = self.qsearch::<false>(Window::test(node.beta))?;
            if score <= node.alpha {
                return Ok(Some(score));
            }
        }
        if let Some(score) = self.null_move(node)? {
            return Ok(Some(score));
        }
        self.probcut(node)
    }

    /// Null move pruning (NMP): if the mover stays above beta even after passing, a real move will too. Wrong in zugzwang, so the
    /// game vetoes it where that is common, and a deep cutoff is verified by a search without passes. It pays
    /// only where a cutoff is expected, and not where the table's move wins a piece, which will cut sooner.
    #[inline]
    pub(super) fn null_move(&mut self, node: &Node<G::Move>) -> Result<Option<Score>, Stopped> {
        let (params, lead) = (self.params(), node.static_eval.estimate - node.beta);
        let wins_a_piece =
            |mv| self.game.is_noisy(mv) && self.game.is_legal(mv) && self.game.gain(mv) >= PIECE;
        let promising = node.cut_node
            && node.depth >= params.null_move_depth
            && lead >= (params.null_move_margin - params.null_move_margin_per_ply * node.depth).max(0)
            && !(node.probe.bound == Bound::Lower && node.probe.tt_move.is_some_and(wins_a_piece));
        let allowed = self.stack.above(self.ply, 1).played.is_some() && self.ply >= self.null_move_min_ply;
        if !(promising && allowed && self.game.allows_null_move()) || node.beta.is_decisive() {
            return Ok(None);
        }
        let sixteenths = params.null_move_reduction
            + params.null_move_reduction_per_ply * node.depth
            + params.null_move_reduction_improving * i32::from(node.improving);
        let depth = node.depth
            - sixteenths / 16
            - (lead / params.null_move_lead_per_ply).min(params.null_move_most_for_lead);
        self.make_null_move();
        let score = -self.search::<false>(Window::test(node.beta).flipped(), depth, false)?;
        self.unmake();
        if score < node.beta {
            return Ok(None);
        }
        if node.depth >= self.params().null_move_verification_depth && self.null_move_min_ply == 0 {
            self.null_move_min_ply = self.ply + 1 + (3 * depth / 4) as usize;
            let verified = self.search::<false>(Window::test(node.beta), depth, false)?;
            self.null_move_min_ply = 0;
            if verified < node.beta {
                return Ok(None);
            }
        }
        // A mate that follows a pass is not proved.
        Ok(Some(if score.is_win() { node.beta } else { score }))
    }

    /// ProbCut: a capture that beats beta by a wide margin in a shallow search will very likely beat it in a deep one.
    #[inline]
    pub(super) fn probcut(&mut self, node: &Node<G::Move>) -> Result<Option<Score>, Stopped> {
        let params = self.params();
        let raised = node.beta + params.probcut_margin - params.probcut_improving * i32::from(node.improving);
        let promising = node.cut_node
            && node.probe.tt_move.is_none_or(|mv| self.game.is_noisy(mv))
            && if node.probe.bound == Bound::None {
                node.static_eval.corrected >= node.beta
            } else {
                node.probe.score >= raised
            };
        if node.depth <= params.probcut_reduction || node.beta.is_decisive() || !promising {
            return Ok(None);
        }
        let (window, depth, contexts) =
            (Window::test(raised).flipped(), node.depth - params.probcut_reduction, self.contexts(self.ply));
        let mut picker = MovePicker::<G>::all(node.probe.tt_move);
        picker.only_winning(raised - node.static_eval.corrected);
        self.stack[self.ply].moves_tried = 0;
        while let Some(mv) = picker.next(self.game, self.histories, &contexts, self.params()) {
            self.stack[self.ply].moves_tried += 1;
            self.prefetch(mv);
            self.make(mv);
            let mut score = -self.qsearch::<false>(window)?;
            if score >= raised {
                score = -self.search::<false>(window, depth, !node.cut_node)?;
            }
            self.unmake();
            if score >= raised {
                self.store(Some(mv), score, node.static_eval.raw, depth + 1, Bound::Lower, node.tt_pv);
                return Ok(Some(if score.is_win() { score } else { score - (raised - node.beta) }));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    pub(super) fn candidate(
        &self,
        node: &Node<G::Move>,
        mv: G::Move,
        number: i32,
        contexts: &Contexts,
    ) -> Candidate<G::Move> {
        let (index, noisy) = (self.game.index(mv), self.game.is_noisy(mv));
        let history = if noisy { self.histories.noisy(index) } else { self.histories.quiet(index, contexts) };
        Candidate {
            mv,
            number,
            noisy,
            history,
            base_reduction: super::depth::base_reduction(node.depth, number, self.params()),
        }
    }

    /// Whether to skip a move: by late move pruning, history pruning, futility pruning or SEE pruning.
    #[inline(always)]
    pub(super) fn prune_move(&self, node: &Node<G::Move>, candidate: &Candidate<G::Move>) -> Option<Skip> {
        let (params, &Candidate { mv, history, .. }) = (self.params(), candidate);
        let depth = node.depth
            - 1
            - (candidate.base_reduction + params.pruning_was_pv * i32::from(node.tt_pv)) / 1024;
        if candidate.noisy {
            let depth = depth.max(0);
            let hope = params.noisy_futility_base
                + params.noisy_futility_per_ply * depth
                + history / params.noisy_history_per_centipawn;
            let futile = futility_pruning(node, self.game.gain(mv) + hope, depth, params)
                && !self.game.gives_check(mv);
            let stake =
                params.noisy_exchange_per_ply * node.depth + history / params.noisy_history_per_centipawn;
            return (futile || !self.game.see_ge(mv, -stake.max(0))).then_some(Skip::ThisMove);
        }
        let number = candidate.number - history / params.history_per_late_move;
        if late_move_pruning(node, number, params) && !self.game.gives_check(mv) {
            return Some(Skip::AllQuiet);
        }
        let depth = (depth + history / params.history_per_pruning_ply).max(0);
        let hope = futility_margin(node, depth, params);
        let futile = futility_pruning(node, hope, depth, params);
        let disgraced = history < -params.history_pruning_per_ply * node.depth;
        if (futile || disgraced) && !self.game.gives_check(mv) {
            return Some(if futile {
                Skip::AllQuietBelow(node.static_eval.corrected + hope)
            } else {
                Skip::ThisMove
            });
        }
        let stake = params.quiet_exchange_per_ply_squared * depth * depth;
        (!self.game.see_ge(mv, -stake)).then_some(Skip::ThisMove)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::node::Probe;
    use crate::search::tests::node;

    const PARAMS: &Params = &Params::DEFAULT;

    #[test]
    fn reverse_futility_needs_a_lead_that_grows_with_depth() {
        assert!(reverse_futility_pruning(&node(2, 200), PARAMS).is_some_and(|score| score > Score::DRAW));
        assert_eq!(reverse_futility_pruning(&node(8, 200), PARAMS), None);
        assert_eq!(reverse_futility_pruning(&Node { beta: -Score::win_in(6), ..node(2, 200) }, PARAMS), None);
    }

    #[test]
    fn reverse_futility_needs_some_lead_however_well_things_go_and_more_under_attack() {
        let cuts = |node| reverse_futility_pruning(&node, PARAMS).is_some();
        assert!(!cuts(Node { improving: true, ..node(1, 5) }));
        let lead = 2 * PARAMS.reverse_futility_per_ply + PARAMS.reverse_futility_per_ply_squared;
        assert!(cuts(node(2, lead)) && !cuts(Node { threatened: true, ..node(2, lead) }));
    }

    #[test]
    fn a_shallower_entry_cuts_only_if_it_is_a_lower_bound_far_above_beta() {
        let cuts = |depth, centipawns, bound| {
            let probe = Probe { depth, score: Score::from_centipawns(centipawns), bound, ..Probe::NOTHING };
            tt_probcut(&Node { probe, ..node(8, 0) }, PARAMS).is_some()
        };
        assert!(cuts(6, 600, Bound::Lower));
        assert!(!cuts(2, 600, Bound::Lower) && !cuts(6, 50, Bound::Lower) && !cuts(6, 600, Bound::Upper));
    }

    #[test]
    fn razoring_gives_up_only_when_far_behind_and_not_in_a_hunt_for_mate() {
        assert!(razoring(&node(1, -600), PARAMS));
        assert!(!razoring(&node(3, -600), PARAMS));
        assert!(!razoring(&Node { cut_node: true, ..node(1, -600) }, PARAMS));
        assert!(!razoring(&Node { alpha: Score::win_in(5), ..node(1, -600) }, PARAMS));
    }

    #[test]
    fn an_improving_node_tries_more_quiet_moves() {
        assert!(late_move_pruning(&node(3, 0), 10, PARAMS));
        assert!(!late_move_pruning(&Node { improving: true, ..node(3, 0) }, 10, PARAMS));
    }

    #[test]
    fn a_node_that_looks_bad_tries_fewer_quiet_moves() {
        assert_eq!([-200, 0].map(|eval| late_move_pruning(&node(4, eval), 8, PARAMS)), [true, false]);
    }

    #[test]
    fn no_move_is_futile_in_danger() {
        assert!(futility_pruning(&node(2, -300), 100, 1, PARAMS));
        assert!(!futility_pruning(&node(2, -300), 400, 1, PARAMS));
        assert!(!futility_pruning(&Node { in_check: true, ..node(2, -300) }, 100, 1, PARAMS));
    }

    #[test]
    fn a_node_too_deep_to_improve_on_a_known_mate_is_cut() {
        let window = Window { alpha: Score::win_in(5), beta: Score::INFINITE };
        assert_eq!(
            [2, 4].map(|ply| mate_distance_pruning(&mut { window }, ply)),
            [None, Some(Score::win_in(5))]
        );
    }
}
