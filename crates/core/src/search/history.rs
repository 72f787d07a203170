//! Which moves have caused cutoffs so far, and so are worth trying early.

use std::io;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

use shakmaty::Color;

use super::node::{Context, Node, Played};
use super::{Score, Search, Sight};
use crate::game::{Game, MoveIndex};
use crate::memory::{Pages, prefetch_all};

/// No counter goes beyond this, either way.
const LIMIT: i32 = 16_384;
/// How many plies back lie the moves that a continuation is filed under.
const DISTANCES: [usize; 3] = [1, 2, 4];

/// The rows for the moves at [`DISTANCES`], and then the one for the pawn structure.
pub type Contexts = [Context; DISTANCES.len() + 1];

/// The continuation history: for a quiet move, by an earlier move and its own arrival. The pawn history lies in
/// further rows. All threads share both, and a lesson lost to a race does no harm.
#[derive(Clone)]
pub struct Continuations(Arc<Pages<AtomicI16>>);

impl Continuations {
    pub fn new<G: Game>() -> io::Result<Self> {
        Ok(Self(Pages::zeroed(Context::count::<G>() * G::ARRIVALS)?.into()))
    }
}

/// One thread's histories.
pub struct Histories<G> {
    /// The main history and the capture history.
    counters: Box<[i16]>,
    continuations: Continuations,
    game: PhantomData<fn(G)>,
}

/// Empties one of `parts` equal parts of some shared counters, so that several threads can share the work.
pub fn clear_part(counters: &[AtomicI16], part: usize, parts: usize) {
    for counter in counters.chunks(counters.len().div_ceil(parts)).nth(part).unwrap_or_default() {
        counter.store(0, Relaxed);
    }
}

/// History gravity: a counter moved by `change`, and by less as it nears `limit`, so that old lessons fade.
#[inline]
pub fn with_gravity(counter: i16, change: i32, limit: i32) -> i16 {
    let value = i32::from(counter);
    (value + change - value * change.abs() / limit) as i16
}

/// A quiet move's history, from the main one and the continuation at each of the [`DISTANCES`].
#[inline(always)]
fn weighed(main: i16, after: impl Fn(usize) -> i32) -> i32 {
    i32::from(main) + after(0) + after(1) + after(2) / 2
}

impl<G: Game> Histories<G> {
    const CAPTURES: usize = G::PATHS;

    pub fn new(continuations: Continuations) -> Self {
        let counters = bytemuck::zeroed_slice_box(Self::CAPTURES + G::ARRIVALS * G::VICTIMS);
        Self { counters, continuations, game: PhantomData }
    }

    /// Of what is shared, it clears one part.
    pub fn clear(&mut self, part: usize, parts: usize) {
        self.counters.fill(0);
        clear_part(&self.continuations.0, part, parts);
    }

    /// Keeps so many 128ths of the main history, which knows nothing of the position and so goes stale first.
    pub fn age(&mut self, kept: i32) {
        for counter in &mut self.counters[..G::PATHS] {
            *counter = (i32::from(*counter) * kept / 128) as i16;
        }
    }

    #[inline(always)]
    pub fn quiet(&self, index: MoveIndex, contexts: &Contexts) -> i32 {
        let after = |place: usize| self.continuation(contexts[place], index.arrival).load(Relaxed).into();
        weighed(self.counters[Self::main(index.path)], after)
    }

    /// The same with the pawn history, which only orders moves. The rows are found once, for all moves of a node.
    #[inline(always)]
    pub fn quiet_ranks(&self, contexts: &Contexts) -> impl Fn(MoveIndex) -> i32 {
        let row = |place: usize| self.row(contexts[place]);
        let (main, rows) = (&self.counters[..G::PATHS], [row(0), row(1), row(2), row(3)]);
        #[inline(always)]
        move |index| {
            let after = |place: usize| rows[place][index.arrival].load(Relaxed).into();
            weighed(main[Self::main(index.path)], after) + after(DISTANCES.len())
        }
    }

    /// Starts loading the mover's half of each row, which takes about as long as to generate the quiet moves.
    #[inline(always)]
    pub fn prefetch(&self, contexts: &Contexts, mover: Color) {
        let half = G::ARRIVALS / 2;
        for &context in contexts {
            prefetch_all(&self.row(context)[mover as usize * half..][..half]);
        }
    }

    #[inline]
    pub fn noisy(&self, index: MoveIndex) -> i32 {
        self.counters[Self::capture(index)].into()
    }

    #[inline]
    fn change(&mut self, place: usize, change: i32) {
        let counter = &mut self.counters[place];
        *counter = with_gravity(*counter, change, LIMIT);
    }

    /// The main (butterfly) history files a quiet move by its path.
    #[inline]
    fn main(path: usize) -> usize {
        path
    }

    /// The capture history files a noisy move by its arrival and its victim.
    #[inline]
    fn capture(index: MoveIndex) -> usize {
        Self::CAPTURES + index.arrival * G::VICTIMS + index.victim
    }

    #[inline(always)]
    fn row(&self, context: Context) -> &[AtomicI16] {
        &self.continuations.0[context.0 * G::ARRIVALS..][..G::ARRIVALS]
    }

    #[inline(always)]
    fn continuation(&self, context: Context, arrival: usize) -> &AtomicI16 {
        &self.continuations.0[context.0 * G::ARRIVALS + arrival]
    }
}

impl<G: Game, S: Sight> Search<'_, G, S> {
    /// The contexts of a move made at `ply`.
    #[inline]
    pub(super) fn contexts(&self, ply: usize) -> Contexts {
        let context =
            |back| self.stack.above(ply, back).played.map_or(Context::NONE, |played| played.context);
        [context(DISTANCES[0]), context(DISTANCES[1]), context(DISTANCES[2]), self.stack[ply].pawns]
    }

    #[inline]
    pub(super) fn history_bonus(&self, depth: i32) -> i32 {
        (self.params().history_bonus_per_ply * (2 * depth - 1) / 2).min(self.params().history_max_change)
    }

    #[inline]
    fn history_malus(&self, depth: i32) -> i32 {
        (self.params().history_malus_per_ply * (2 * depth - 1) / 2).min(self.params().history_max_change)
    }

    /// Changes the history of a legal move in the current position.
    #[inline]
    pub(super) fn update_history(&mut self, mv: G::Move, change: i32) {
        self.update_history_at(self.ply, self.game.index(mv), self.game.is_noisy(mv), change);
    }

    #[inline]
    fn update_history_at(&mut self, ply: usize, index: MoveIndex, noisy: bool, change: i32) {
        if noisy {
            self.histories.change(Histories::<G>::capture(index), change);
        } else {
            self.histories.change(Histories::<G>::main(index.path), change);
            self.update_continuation_history(ply, index.arrival, change);
        }
    }

    /// The move that led here, if it was quiet.
    #[inline]
    fn last_quiet(&self) -> Option<MoveIndex> {
        self.stack.above(self.ply, 1).played.filter(|played| !played.noisy).map(|played| played.index)
    }

    #[inline]
    fn update_continuation_history(&mut self, ply: usize, arrival: usize, change: i32) {
        let change = change * self.params().history_continuation / 16;
        for context in self.contexts(ply).into_iter().filter(|&context| context != Context::NONE) {
            let counter = self.histories.continuation(context, arrival);
            counter.store(with_gravity(counter.load(Relaxed), change, LIMIT), Relaxed);
        }
    }

    /// Rewards the best move, the more the later it came, and punishes those that were tried in vain, the first most.
    /// Quiet moves are not blamed for losing to a noisy one, which they could not have been tried before. If the move
    /// that led here was its node's favourite, it is punished too.
    pub(super) fn update_histories(&mut self, best: G::Move, failures: &[G::Move], depth: i32) {
        let parts = 256 + self.params().history_per_failure * failures.len().min(16) as i32;
        self.update_history(best, self.history_bonus(depth) * parts / 256);
        let (best_is_quiet, mut malus) = (!self.game.is_noisy(best), self.history_malus(depth));
        if let Some(last) = self.last_quiet().filter(|_| self.stack.above(self.ply, 1).moves_tried == 1) {
            self.update_continuation_history(
                self.ply - 1,
                last.arrival,
                -malus * self.params().history_refuted / 100,
            );
        }
        for &mv in failures {
            let noisy = self.game.is_noisy(mv);
            if best_is_quiet || noisy {
                self.update_history(
                    mv,
                    -if noisy { malus * self.params().history_noisy_malus / 100 } else { malus },
                );
                malus = malus * self.params().history_malus_kept / 128;
            }
        }
    }

    /// Punishes the move that led here if it was among its node's favourites, and the table refutes it.
    #[inline]
    pub(super) fn update_history_on_tt_cutoff(&mut self, depth: i32) {
        if let Some(last) = self.last_quiet().filter(|_| self.stack.above(self.ply, 1).moves_tried <= 3) {
            let malus = self.history_malus(depth + 1) * self.params().history_table_refuted / 100;
            self.update_continuation_history(self.ply - 1, last.arrival, -malus);
        }
    }

    /// Rewards the move that led to a node where every reply failed, the more for being a surprise.
    pub(super) fn update_history_on_fail_low(&mut self, node: &Node<G::Move>, score: Score) {
        let parent = self.stack.above(self.ply, 1);
        let Some(Played { index, noisy, .. }) = parent.played else { return };
        let was_doubted = !noisy
            && self.histories.quiet(index, &self.contexts(self.ply - 1)) < -self.params().surprise_history;
        let surprises = i32::from(!node.all_node())
            + i32::from(was_doubted)
            + i32::from(parent.moves_tried > self.params().surprise_moves)
            + i32::from(!node.in_check && score < node.static_eval.corrected - self.params().surprise_margin);
        let percent =
            if noisy { self.params().history_noisy_per_surprise } else { self.params().history_per_surprise };
        self.update_history_at(
            self.ply - 1,
            index,
            noisy,
            self.history_bonus(node.depth) * surprises * percent / 100,
        );
    }

    /// Judges the quiet move that led here by its second search, after it had passed a reduced one.
    #[inline]
    pub(super) fn update_history_after_research(&mut self, held: bool, depth: i32) {
        let Some(last) = self.last_quiet() else { return };
        let change = if held { self.history_bonus(depth) } else { -self.history_malus(depth) };
        self.update_continuation_history(
            self.ply - 1,
            last.arrival,
            change * self.params().history_second_look / 100,
        );
    }

    /// Credits the quiet move that led here with the change in evaluation that it brought.
    #[inline]
    pub(super) fn update_history_by_eval(&mut self, node: &Node<G::Move>) {
        if !node.in_check
            && let (Some(before), Some(last)) = (self.stack.above(self.ply, 1).eval, self.last_quiet())
        {
            let most = self.params().history_most_centipawns;
            let gain =
                (-node.static_eval.corrected - before + self.params().history_tempo).clamp(-most, most);
            let change = gain * self.params().history_per_centipawn;
            self.histories.change(Histories::<G>::main(last.path), change);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::chess::ChessGame;

    #[test]
    fn ageing_shrinks_the_main_history_alone() {
        let mut histories = Histories::<ChessGame>::new(Continuations::new::<ChessGame>().unwrap());
        histories.counters.fill(-1000);
        histories.continuations.0[0].store(-1000, Relaxed);
        histories.age(96);
        let index = MoveIndex { path: ChessGame::PATHS - 1, arrival: 0, victim: 0 };
        assert_eq!([histories.quiet(index, &[Context::NONE; 4]), histories.noisy(index)], [-3250, -1000]);
    }

    #[test]
    fn a_counter_saturates_at_the_limit_and_recovers() {
        let counter = (0..1000).fold(0, |counter, _| with_gravity(counter, 6000, LIMIT));
        assert!((LIMIT - 10..=LIMIT).contains(&counter.into()));
        assert!((0..3).fold(counter, |counter, _| with_gravity(counter, -6000, LIMIT)) < 0);
    }
}
