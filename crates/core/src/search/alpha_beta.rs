//! The main search of one node, as an outline.

use arrayvec::ArrayVec;

use super::depth::Singularity;
use super::node::{Candidate, Context, Node, Played, Window};
use super::ordering::MovePicker;
use super::pruning::{self, Skip};
use super::{Bound, MAX_PLY, Score, Search, Sight, Stopped, table_key};
use crate::game::{Game, Verdict};

/// How many failed moves a node remembers, to blame once it finds a better one.
const MAX_FAILURES: usize = 32;

impl<G: Game, S: Sight> Search<'_, G, S> {
    /// The score of the current position: exact inside the window, and a bound outside it.
    #[inline]
    pub(super) fn search<const PV: bool>(
        &mut self,
        window: Window,
        depth: i32,
        cut_node: bool,
    ) -> Result<Score, Stopped> {
        if depth <= 0 { self.qsearch::<PV>(window) } else { self.search_node::<PV>(window, depth, cut_node) }
    }

    /// The same, with depth left.
    fn search_node<const PV: bool>(
        &mut self,
        mut window: Window,
        depth: i32,
        cut_node: bool,
    ) -> Result<Score, Stopped> {
        let is_root = PV && self.ply == 0;
        if !is_root && let Some(score) = self.enter::<PV>(&mut window)? {
            return Ok(score);
        }
        if let Some(memory) = self.memory.filter(|_| !is_root)
            && let Some(score) = self.recall(memory, depth, PV)
        {
            return Ok(score);
        }
        let mut node = self.open::<PV>(window, depth, cut_node);
        node.depth += self.hindsight_adjustment(&node);
        if !PV && let Some(score) = self.tt_cutoff(&node) {
            return Ok(score);
        }
        if !is_root && let Some(score) = self.probe_tablebase(&node) {
            return Ok(score);
        }
        self.update_history_by_eval(&node);
        if node.may_prune()
            && let Some(score) = self.prune_node(&node)?
        {
            return Ok(score);
        }
        if let Some(score) = pruning::tt_probcut(&node, self.params()) {
            return Ok(score);
        }
        if !is_root {
            node.depth -= super::depth::internal_iterative_reduction(&node, self.params());
        }
        let extension = match self.singular_extension(&node)? {
            Singularity::MultiCut(score) => return Ok(score),
            Singularity::Extend(plies) => plies,
        };

        let (score, best) = self.search_moves::<PV>(&mut node, extension)?;
        if !(is_root && self.root.is_restricted()) {
            let bound = Bound::of(score, window.alpha, window.beta);
            // The move that led here was good, so from a principal variation it may well continue one.
            let tt_pv = node.tt_pv || bound == Bound::Upper && self.stack.above(self.ply, 1).tt_pv;
            self.store(best, score, node.static_eval.raw, node.depth, bound, tt_pv);
            self.update_correction_history(&node, best, score, bound);
        }
        Ok(score)
    }

    /// Does what every node below the root starts with. Returns the score if the rules, or the distance to a
    /// mate already found, settle it.
    #[inline(always)]
    pub(super) fn enter<const PV: bool>(&mut self, window: &mut Window) -> Result<Option<Score>, Stopped> {
        self.poll()?;
        if PV {
            self.stack[self.ply].line.clear();
            self.root.selective_depth = self.root.selective_depth.max(self.ply);
        }
        let draw = if self.ply.is_multiple_of(2) { self.draw } else { -self.draw };
        match self.game.verdict() {
            None if !self.keys.is_repetition(self.ply) && !self.game.is_fortress() => {}
            None | Some(Verdict::Drawn) => return Ok(Some(draw)),
            Some(verdict) => return Ok(Some(Score::of(verdict, self.ply))),
        }
        if self.ply >= MAX_PLY - 1 {
            return Ok(Some(Score::from_centipawns(self.game.evaluate())));
        }
        // A side that can repeat need not settle for less. The principal variation must show the move.
        if !PV && window.beta <= draw && self.game.has_upcoming_repetition() {
            return Ok(Some(draw));
        }
        Ok(pruning::mate_distance_pruning(window, self.ply))
    }

    /// Gathers what is known about the current position before any move is tried.
    #[inline]
    fn open<const PV: bool>(
        &mut self,
        Window { alpha, beta }: Window,
        depth: i32,
        cut_node: bool,
    ) -> Node<G::Move> {
        let (ply, in_check, mut probe) = (self.ply, self.game.in_check(), self.probe());
        if PV && ply == 0 {
            probe.tt_move = Some(self.root.favourite());
        }
        let (static_eval, tt_pv) = (self.static_eval(&probe), PV || probe.tt_pv);
        if !in_check && probe.eval.is_none() {
            self.store(None, Score::DRAW, static_eval.raw, 0, Bound::None, tt_pv);
        }
        self.stack[ply].eval = (!in_check).then_some(static_eval.corrected);
        self.stack[ply].tt_pv = tt_pv;
        self.stack[ply + 2].cutoffs = 0;
        let last_turn = self.stack.above(ply, 2).eval.or(self.stack.above(ply, 4).eval);
        let improving = !in_check && last_turn.is_none_or(|earlier| static_eval.corrected > earlier);
        Node {
            alpha,
            beta,
            depth,
            is_pv: PV,
            tt_pv,
            cut_node,
            in_check,
            threatened: self.game.is_threatened(),
            improving,
            raised_alpha: false,
            excluded: None,
            probe,
            static_eval,
        }
    }

    /// Tries the moves in turn. Returns the best score, and its move if that raised alpha.
    #[inline]
    pub(super) fn search_moves<const PV: bool>(
        &mut self,
        node: &mut Node<G::Move>,
        tt_move_extension: i32,
    ) -> Result<(Score, Option<G::Move>), Stopped> {
        let (is_root, contexts) = (PV && self.ply == 0, self.contexts(self.ply));
        let (mut best_score, mut best, mut number) = (-Score::INFINITE, None, 0);
        let mut failures = ArrayVec::<G::Move, MAX_FAILURES>::new();
        let mut picker = MovePicker::<G>::all(node.probe.tt_move);
        let mut overlooked = false;

        while let Some(mv) = picker.next(self.game, self.histories, &contexts, self.params()) {
            if Some(mv) == node.excluded || is_root && !self.root.admits(mv) {
                continue;
            }
            if !is_root && !node.in_check && self.sight.overlooks(self.game, mv, self.ply) {
                overlooked = true;
                continue;
            }
            number += 1;
            let candidate = self.candidate(node, mv, number, &contexts);
            // Until one move is known not to lose, skipping another could fake a mate.
            if !is_root
                && !best_score.is_loss()
                && let Some(skip) = self.prune_move(node, &candidate)
            {
                if skip != Skip::ThisMove {
                    picker.skip_quiet();
                }
                if let Skip::AllQuietBelow(ceiling) = skip {
                    best_score = best_score.max(ceiling);
                }
                continue;
            }

            self.prefetch(mv);
            if let Some(next) = picker.peek() {
                self.prefetch(next);
            }
            let extension = if Some(mv) == node.probe.tt_move { tt_move_extension } else { 0 };
            if is_root {
                self.root.begin(mv, number, self.nodes.own());
            }
            let score = self.search_move::<PV>(node, &candidate, node.depth - 1 + extension, best_score)?;
            if PV && (score > node.alpha || number == 1) {
                self.stack.extend_line(self.ply, mv);
            }
            if is_root {
                self.root.finish(score, node, &self.stack[0].line, self.nodes.own());
            }

            best_score = best_score.max(score);
            let failed = if score > node.alpha { best.replace(mv) } else { Some(mv) };
            failures.extend(failed.filter(|_| !failures.is_full()));
            if score >= node.beta {
                self.stack[self.ply].cutoffs += 1;
                break;
            }
            if score > node.alpha {
                (node.alpha, node.raised_alpha) = (score, true);
                node.depth -= i32::from(!is_root && super::depth::rivals_lose_a_ply(node));
            }
        }

        match best {
            // The move that was missed might have saved the game, so no mate is claimed.
            _ if overlooked && best_score.is_loss() => return Ok((node.static_eval.corrected, None)),
            Some(best) => {
                // A move that was best where the evaluation had given up teaches more.
                let surprise = !node.in_check && node.static_eval.corrected < node.alpha;
                self.update_histories(best, &failures, node.depth + i32::from(surprise));
            }
            // The excluded move was the only one.
            None if number == 0 => return Ok((node.alpha, None)),
            None => self.update_history_on_fail_low(node, best_score),
        }
        let overshot = !is_root && best_score >= node.beta;
        Ok((if overshot { best_score.tempered(node.beta, node.depth) } else { best_score }, best))
    }

    /// Principal variation search: a later move only has to be shown no better than the best so far, which a
    /// reduced search with a null window does cheaply. One that survives is searched again in earnest.
    #[inline]
    fn search_move<const PV: bool>(
        &mut self,
        node: &Node<G::Move>,
        candidate: &Candidate<G::Move>,
        mut depth: i32,
        best_score: Score,
    ) -> Result<Score, Stopped> {
        let (ply, is_first) = (self.ply, candidate.number == 1);
        let tt_move_is_noisy = node.probe.tt_move.is_some_and(|mv| self.game.is_noisy(mv));
        let null_window = Window::test(-node.alpha);
        self.stack[ply].moves_tried = candidate.number;
        self.make(candidate.mv);

        let mut score = Score::INFINITE;
        if !is_first && node.depth >= 2 {
            let reduction = self.late_move_reduction(node, candidate, tt_move_is_noisy);
            let reduced = (depth - reduction).clamp(1, depth + 1) + i32::from(PV);
            self.stack[ply].reduction = depth - reduced;
            score = -self.search::<false>(null_window, reduced, true)?;
            self.stack[ply].reduction = 0;
            if score > node.alpha {
                depth += self.research_extension(score - best_score);
                if depth > reduced {
                    score = -self.search::<false>(null_window, depth, !node.cut_node)?;
                    self.update_history_after_research(score > node.alpha, depth);
                }
            }
        } else if !PV || !is_first {
            let reduction = super::depth::first_move_reduction(node, depth);
            score = -self.search::<false>(null_window, depth - reduction, !node.cut_node)?;
        }
        if PV && score > node.alpha {
            // A table move that was searched in earnest does not drop into quiescence, which would cut its line short.
            if node.probe.tt_move == Some(candidate.mv) && node.probe.depth >= 2 {
                depth = depth.max(1);
            }
            score = -self.search::<true>(
                Window { alpha: node.alpha, beta: node.beta }.flipped(),
                depth,
                false,
            )?;
        }

        self.unmake();
        Ok(score)
    }

    #[inline(always)]
    pub(super) fn make(&mut self, mv: G::Move) {
        let (index, noisy) = (self.game.index(mv), self.game.is_noisy(mv));
        let played = Played { context: Context::of::<G>(index, noisy), index, noisy };
        self.game.make(mv);
        self.descend(Some(played), self.game.reversible_plies());
    }

    pub(super) fn make_null_move(&mut self) {
        self.game.make_null_move();
        self.table.prefetch(table_key(self.game));
        self.descend(None, 0);
    }

    #[inline(always)]
    fn descend(&mut self, played: Option<Played>, reversible_plies: u32) {
        self.stack[self.ply].played = played;
        self.keys.push(self.game.key(), reversible_plies);
        self.ply += 1;
        self.stack[self.ply].reduction = 0;
        self.stack[self.ply].pawns = Context::of_pawns(self.game);
        self.nodes.add_one();
        self.prefetch_corrections();
    }

    #[inline]
    pub(super) fn unmake(&mut self) {
        self.game.unmake();
        self.keys.pop();
        self.ply -= 1;
    }
}
