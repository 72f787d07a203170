//! Correction history: how far the evaluation has been from the search's verdict in similar positions.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

use super::history::{clear_part, with_gravity};
use super::node::{Node, Probe, StaticEval};
use super::{Bound, Score, Search, Sight};
use crate::game::{CERTAIN_WIN, CORRECTION_KEYS, Game};
use crate::memory::{Pages, prefetch};

/// The earlier moves that are paired with the last one.
const PAIRS: usize = 2;
/// In a table for move pairs, and for each thread in a table for a key.
const SLOTS: usize = 1 << 16;
const LIMIT: i32 = 1024;
/// Only so many centipawns of a lead fade. Else a ply would cost more than a step toward the mate gains.
const MOST_FADED: i32 = 500;

/// The corrections for the game's keys: by key, slot and side to move. All threads share them.
#[derive(Clone)]
pub struct KeyCorrections {
    counters: Arc<Pages<[AtomicI16; 2]>>,
    /// For each key. A power of two.
    slots: usize,
}

impl KeyCorrections {
    pub fn new(threads: usize) -> io::Result<Self> {
        let slots = SLOTS * threads.next_power_of_two();
        Ok(Self { counters: Pages::zeroed(CORRECTION_KEYS * slots)?.into(), slots })
    }
}

/// One thread's corrections.
pub struct Corrections {
    by_keys: KeyCorrections,
    /// For the last move with an earlier one: by that pairing, slot and side to move.
    by_moves: Box<[[[AtomicI16; 2]; SLOTS]; PAIRS]>,
}

impl Corrections {
    pub fn new(by_keys: KeyCorrections) -> Self {
        Self { by_keys, by_moves: bytemuck::zeroed_box() }
    }

    /// Of what is shared, it clears one part.
    pub fn clear(&self, part: usize, parts: usize) {
        clear_part(self.by_keys.counters.as_flattened(), part, parts);
        clear_part(self.by_moves.as_flattened().as_flattened(), 0, 1);
    }
}

impl<G: Game, S: Sight> Search<'_, G, S> {
    /// Judges the current position without searching it.
    #[inline(always)]
    pub(super) fn static_eval(&mut self, probe: &Probe<G::Move>) -> StaticEval {
        if self.game.in_check() {
            let loss = -Score::INFINITE;
            return StaticEval { raw: Score::DRAW, corrected: loss, estimate: loss, uncertainty: 0 };
        }
        let raw = probe.eval.unwrap_or_else(|| self.evaluate());
        // The counters are read last, which gives their prefetch time to arrive.
        let correction = if self.is_foregone(raw) { 0 } else { self.correction() };
        // An advantage is worth less the longer it has gone without progress.
        let faded = raw.get()
            - raw.get().clamp(-MOST_FADED, MOST_FADED)
                * (100 - self.game.plies_until_draw().min(100))
                * self.params().fading
                / (100 * 256);
        let eval = Score::from_centipawns(faded + correction + self.sight.misjudgement(self.game.key()));
        let table_knows_better = probe.decides(eval) && !probe.score.is_decisive();
        let estimate = if table_knows_better { probe.score } else { eval };
        StaticEval { raw, corrected: eval, estimate, uncertainty: correction.abs() }
    }

    /// Whether the evaluation only shows the way to the mate, whose small steps a correction would drown, or is that
    /// of a known draw, which shares its slots with wins.
    #[inline]
    fn is_foregone(&self, raw: Score) -> bool {
        raw.get().abs() > CERTAIN_WIN || raw == Score::DRAW && self.game.is_known_draw()
    }

    /// Centipawns to add to the evaluation of the current position.
    #[inline]
    fn correction(&self) -> i32 {
        let (params, mut sum) = (self.params(), 0);
        for (table, counter) in self.correction_counters().into_iter().enumerate() {
            let weight = if table < CORRECTION_KEYS {
                params.correction_weight
            } else {
                params.correction_weight_moves
            };
            sum += i32::from(counter.load(Relaxed)) * weight;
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
    pub(super) fn update_correction_history(
        &mut self,
        node: &Node<G::Move>,
        best: Option<G::Move>,
        score: Score,
        bound: Bound,
    ) {
        if node.in_check
            || self.is_foregone(node.static_eval.raw)
            || best.is_some_and(|mv| self.game.is_noisy(mv))
            || !bound.decides(score, node.static_eval.corrected)
        {
            return;
        }
        let params = self.params();
        let rate = if best.is_some() { params.correction_rate } else { params.correction_rate_fail_low };
        let change =
            ((score - node.static_eval.corrected) * node.depth * rate / 48).clamp(-LIMIT / 4, LIMIT / 4);
        for counter in self.correction_counters() {
            counter.store(with_gravity(counter.load(Relaxed), change, LIMIT), Relaxed);
        }
    }

    #[inline]
    pub(super) fn prefetch_corrections(&self) {
        self.correction_counters().into_iter().for_each(prefetch);
    }

    #[inline(always)]
    fn correction_counters(&self) -> [&AtomicI16; CORRECTION_KEYS + PAIRS] {
        let (keys, [last, earlier @ ..]) = (self.game.correction_keys(), self.contexts(self.ply));
        let Corrections { by_keys: KeyCorrections { counters, slots }, by_moves } = self.corrections;
        // `array::from_fn` is not inlined.
        let mut found = [&counters[0][0]; _];
        for (table, counter) in found.iter_mut().enumerate() {
            let both_sides = match table.checked_sub(CORRECTION_KEYS) {
                None => &counters[table * slots + (keys[table] as usize & (slots - 1))],
                // The replies to one move lie together, and so share lines of the cache.
                Some(pair) => &by_moves[pair][(earlier[pair].0 * 1549 + last.0) % SLOTS],
            };
            *counter = &both_sides[self.game.turn() as usize];
        }
        found
    }
}
