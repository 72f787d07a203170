//! Quiescence search, past the horizon: noisy moves only, until the position is quiet enough to evaluate.

use super::node::Window;
use super::ordering::MovePicker;
use super::{Bound, Score, Search, Sight, Stopped};
use crate::game::Game;

impl<G: Game, S: Sight> Search<'_, G, S> {
    /// Stand pat: the mover may keep its evaluation, unless it is in check.
    pub(super) fn qsearch<const PV: bool>(&mut self, mut window: Window) -> Result<Score, Stopped> {
        if let Some(score) = self.enter::<PV>(&mut window)? {
            return Ok(score);
        }
        let probe = self.probe();
        if !PV && probe.decides(window.beta) {
            return Ok(probe.score);
        }

        let (static_eval, in_check) = (self.static_eval(&probe), self.game.in_check());
        let (mut best_score, mut best) = (static_eval.estimate, None);
        if best_score >= window.beta {
            if probe.eval.is_none() {
                self.store(None, Score::DRAW, static_eval.raw, 0, Bound::None, false);
            }
            return Ok(best_score.softened(window.beta));
        }
        window.alpha = window.alpha.max(best_score);

        let contexts = self.contexts(self.ply);
        let mut picker = MovePicker::<G>::all(probe.tt_move.filter(|&mv| in_check || self.game.is_noisy(mv)));
        if !in_check {
            picker.only_winning(-self.params().quiescence_exchange);
        }
        let mut tried = 0;
        while let Some(mv) = picker.next(self.game, self.histories, &contexts, self.params()) {
            if !in_check && self.sight.overlooks(self.game, mv, self.ply) {
                continue;
            }
            tried += 1;
            if !best_score.is_loss() && self.qsearch_pruning(mv, tried, static_eval.corrected, window.alpha) {
                // The bound must leave room for what the move might have won.
                if !in_check {
                    best_score = best_score
                        .max(window.alpha.min(static_eval.corrected + self.params().quiescence_futility));
                }
                continue;
            }
            self.prefetch(mv);
            self.make(mv);
            let score = -self.qsearch::<PV>(window.flipped())?;
            self.unmake();

            best_score = best_score.max(score);
            if score > window.alpha {
                (best, window.alpha) = (Some(mv), score);
                if PV {
                    self.stack.extend_line(self.ply, mv);
                }
                if score >= window.beta {
                    best_score = score.softened(window.beta);
                    break;
                }
            }
            // One escape is enough to show that there is no mate.
            if !best_score.is_loss() {
                picker.skip_quiet();
            }
        }

        let bound = if best_score >= window.beta { Bound::Lower } else { Bound::Upper };
        self.store(best, best_score, static_eval.raw, 0, bound, probe.tt_pv);
        Ok(best_score)
    }

    /// Move count, delta and SEE pruning: a move that neither checks nor answers the last one, and either comes late or cannot win enough to
    /// reach alpha.
    #[inline]
    fn qsearch_pruning(&self, mv: G::Move, number: i32, eval: Score, alpha: Score) -> bool {
        if self.game.in_check() {
            return !self.game.see_ge(mv, 0);
        }
        if self.game.takes_last_mover(mv) {
            return false;
        }
        let record = self.histories.noisy(self.game.index(mv)) / self.params().noisy_history_per_centipawn;
        let shortfall = alpha - (eval + self.params().quiescence_futility + record);
        (number > self.params().quiescence_moves || shortfall >= 0 && !self.game.see_ge(mv, shortfall + 1))
            && !self.game.gives_check(mv)
    }
}
