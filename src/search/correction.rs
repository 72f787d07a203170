//! Correction history: how far the evaluation has been from the search's verdict in similar positions.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

use super::history::nudged;
use super::node::{Assessment, Node, Probe};
use super::{Bound, Score, Search, Sight};
use crate::game::{CERTAIN_WIN, CORRECTION_KEYS, Game};
use crate::memory::{Pages, prefetch};

/// One table for each of the game's keys, and two for the last move with an earlier one.
const TABLES: usize = CORRECTION_KEYS + 2;
const SLOTS: usize = 1 << 16;
const LIMIT: i32 = 1024;
/// Only so many centipawns of a lead fade. Else a ply would cost more than a step toward the mate gains.
const MOST_FADED: i32 = 500;

/// Whether the evaluation only shows the way to the mate. A correction would drown its small steps.
#[inline]
fn is_foregone(raw: Score) -> bool {
    raw.get().abs() > CERTAIN_WIN
}

/// By table, slot and side to move. All threads share them, and a lesson lost to a race does no harm.
pub struct Corrections(Pages<[[AtomicI16; 2]; SLOTS]>);

impl Corrections {
    pub fn new() -> io::Result<Arc<Self>> {
        Ok(Arc::new(Self(Pages::zeroed(TABLES)?)))
    }

    /// Empties one of `parts` equal parts, so that several threads can share the work.
    pub(super) fn clear_part(&self, part: usize, parts: usize) {
        let counters = self.0.as_flattened().as_flattened();
        for counter in counters.chunks(counters.len().div_ceil(parts)).nth(part).unwrap_or_default() {
            counter.store(0, Relaxed);
        }
    }
}

impl<G: Game, S: Sight> Search<'_, G, S> {
    /// Judges the current position without searching it.
    #[inline]
    pub(super) fn assess(&mut self, probe: &Probe<G::Move>) -> Assessment {
        if self.game.in_danger() {
            let loss = -Score::INFINITE;
            return Assessment { raw: Score::DRAW, eval: loss, estimate: loss, uncertainty: 0 };
        }
        let correction = self.correction();
        let raw = probe.eval.unwrap_or_else(|| self.evaluate());
        let correction = if is_foregone(raw) { 0 } else { correction };
        // An advantage is worth less the longer it has gone without progress.
        let faded = raw.get()
            - raw.get().clamp(-MOST_FADED, MOST_FADED)
                * (100 - self.game.plies_until_draw().min(100))
                * self.params().fading
                / (100 * 256);
        let eval = Score::from_centipawns(faded + correction + self.sight.misjudgement(self.game.key()));
        let table_knows_better = probe.decides(eval) && !probe.score.is_decisive();
        let estimate = if table_knows_better { probe.score } else { eval };
        Assessment { raw, eval, estimate, uncertainty: correction.abs() }
    }

    /// Centipawns to add to the evaluation of the current position.
    #[inline]
    fn correction(&self) -> i32 {
        let (side, params, mut sum) = (self.game.turn() as usize, self.params(), 0);
        for (table, slot) in self.correction_slots().into_iter().enumerate() {
            let weight = if table < CORRECTION_KEYS {
                params.correction_weight
            } else {
                params.correction_weight_moves
            };
            sum += i32::from(self.corrections.0[table][slot][side].load(Relaxed)) * weight;
        }
        sum / LIMIT
    }

    #[inline]
    fn evaluate(&mut self) -> Score {
        let eval = Score::from_centipawns(self.game.evaluate());
        if let Some(watcher) = self.watcher {
            watcher(self.game, eval);
        }
        eval
    }

    /// Learns from a node whose search contradicted its evaluation. A noisy best move teaches nothing,
    /// since an evaluation is not meant to see captures.
    #[inline]
    pub(super) fn learn_correction(
        &mut self,
        node: &Node<G::Move>,
        best: Option<G::Move>,
        score: Score,
        bound: Bound,
    ) {
        if node.in_danger
            || is_foregone(node.worth.raw)
            || best.is_some_and(|mv| self.game.is_noisy(mv))
            || !bound.decides(score, node.worth.eval)
        {
            return;
        }
        let params = self.params();
        let rate = if best.is_some() { params.correction_rate } else { params.correction_rate_fail_low };
        let change = ((score - node.worth.eval) * node.depth * rate / 48).clamp(-LIMIT / 4, LIMIT / 4);
        let (side, slots) = (self.game.turn() as usize, self.correction_slots());
        for (table, slot) in self.corrections.0.iter().zip(slots) {
            let counter = &table[slot][side];
            counter.store(nudged(counter.load(Relaxed), change, LIMIT), Relaxed);
        }
    }

    #[inline]
    pub(super) fn prefetch_corrections(&self) {
        self.corrections
            .0
            .iter()
            .zip(self.correction_slots())
            .for_each(|(table, slot)| prefetch(&table[slot]));
    }

    #[inline]
    fn correction_slots(&self) -> [usize; TABLES] {
        let (keys, [last, earlier @ ..]) = (self.game.correction_keys(), self.contexts(self.ply));
        std::array::from_fn(|table| match keys.get(table) {
            Some(&key) => key as usize % SLOTS,
            // The replies to one move lie together, and so share lines of the cache.
            None => (earlier[table - CORRECTION_KEYS].0 * 1549 + last.0) % SLOTS,
        })
    }
}
