//! Staged move ordering. Most nodes are cut by their first or second move, so the later stages, and the
//! generation that they need, are usually never reached.

use super::Params;
use super::history::{Contexts, Histories};
use crate::game::{Game, MoveList, Ranked};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

/// Hands out each legal move once, the most promising first.
pub struct MovePicker<G: Game> {
    stage: Stage,
    tt_move: Option<G::Move>,
    /// The noisy moves that were put off, then those handed out, then those still to come, with their best first.
    moves: G::MoveList,
    put_off: usize,
    next: usize,
    wants_quiet: bool,
    /// With this set, noisy moves that win less in their exchange are dropped, and not just put off.
    threshold: Option<i32>,
}

impl<G: Game> MovePicker<G> {
    /// All moves. The table's move need not be legal.
    #[inline]
    pub fn all(tt_move: Option<G::Move>) -> Self {
        let moves = G::MoveList::default();
        Self { stage: Stage::TtMove, tt_move, moves, put_off: 0, next: 0, wants_quiet: true, threshold: None }
    }

    /// Only the table's move, and the noisy moves that win `threshold` centipawns.
    #[inline]
    pub fn only_winning(&mut self, threshold: i32) {
        self.threshold = Some(threshold);
        self.wants_quiet = false;
    }

    #[inline]
    pub fn skip_quiet(&mut self) {
        self.wants_quiet = false;
    }

    /// The move that will most likely be handed out next, if it has been generated.
    #[inline]
    pub fn peek(&self) -> Option<G::Move> {
        let in_order = self.stage == Stage::GoodNoisy || self.stage == Stage::Quiet && self.wants_quiet;
        self.moves.get(self.next).filter(|_| in_order).map(|best| best.mv)
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        game: &G,
        histories: &Histories<G>,
        contexts: &Contexts,
        params: &Params,
    ) -> Option<G::Move> {
        loop {
            match self.stage {
                Stage::TtMove => {
                    self.stage = Stage::GenerateNoisy;
                    if self.tt_move.is_some_and(|mv| game.is_legal(mv)) {
                        return self.tt_move;
                    }
                }
                Stage::GenerateNoisy => {
                    self.generate_noisy(game, histories, params);
                    self.stage = Stage::GoodNoisy;
                }
                Stage::GoodNoisy => match self.take_best() {
                    // A capture with a good record is forgiven a small loss.
                    Some(Ranked { mv, rank })
                        if game.see_ge(
                            mv,
                            self.threshold.unwrap_or(-rank / params.noisy_rank_per_centipawn),
                        ) =>
                    {
                        return Some(mv);
                    }
                    Some(bad) => {
                        self.moves[self.put_off] = bad;
                        self.put_off += 1;
                    }
                    None if self.threshold.is_some() => return None,
                    None => self.stage = Stage::GenerateQuiet,
                },
                Stage::GenerateQuiet => {
                    if self.wants_quiet {
                        self.generate_quiet(game, histories, contexts, params);
                    }
                    self.stage = Stage::Quiet;
                }
                Stage::Quiet => {
                    if self.wants_quiet
                        && let Some(best) = self.take_best()
                    {
                        return Some(best.mv);
                    }
                    (self.stage, self.next) = (Stage::BadNoisy, 0);
                }
                Stage::BadNoisy => {
                    self.next += 1;
                    return self.moves[..self.put_off].get(self.next - 1).map(|bad| bad.mv);
                }
            }
        }
    }

    #[inline(never)]
    fn generate_noisy(&mut self, game: &G, histories: &Histories<G>, params: &Params) {
        game.noisy_moves(|mv| self.moves.add(mv, 0));
        for Ranked { mv, rank } in self.moves.iter_mut() {
            *rank = params.noisy_rank_per_gain * game.gain(*mv) + histories.noisy(game.index(*mv)) / 2;
        }
        self.select_best();
    }

    #[inline(never)]
    fn generate_quiet(&mut self, game: &G, histories: &Histories<G>, contexts: &Contexts, params: &Params) {
        histories.prefetch(contexts, game.turn());
        let rank = histories.quiet_ranks(contexts);
        game.quiet_moves(
            #[inline(always)]
            |mv, promise| self.moves.add(mv, promise * params.quiet_promise / 16 + rank(game.index(mv))),
        );
        self.select_best();
    }

    /// A step of selection sort: the best move still to come goes to their front.
    #[inline(always)]
    fn select_best(&mut self) {
        let rest = &mut self.moves[self.next..];
        if let Some(place) = place_of_best(rest) {
            rest.swap(0, place);
        }
    }

    /// The best move still to come, other than the table's.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Ranked<G::Move>> {
        loop {
            let best = *self.moves.get(self.next)?;
            self.next += 1;
            self.select_best();
            if Some(best.mv) != self.tt_move {
                return Some(best);
            }
        }
    }
}

/// Rank and place share one integer, so that the scan has no branch to mispredict. For the same reason a long list is
/// read in whole strides, of which the last overlaps the one before.
#[inline(always)]
fn place_of_best<M>(moves: &[Ranked<M>]) -> Option<usize> {
    const PLACE_BITS: u32 = 12;
    const STRIDE: usize = 8;
    let key = |place: usize, ranked: &Ranked<M>| ranked.rank << PLACE_BITS | place as i32;
    let top = if let Some(last) = moves.len().checked_sub(STRIDE) {
        let mut tops = [i32::MIN; STRIDE];
        for start in (0..moves.len()).step_by(STRIDE).map(|start| start.min(last)) {
            for (i, ranked) in moves[start..][..STRIDE].iter().enumerate() {
                tops[i] = tops[i].max(key(start + i, ranked));
            }
        }
        tops.into_iter().max()
    } else {
        moves.iter().enumerate().map(|(place, ranked)| key(place, ranked)).max()
    };
    top.map(|key| key as usize % (1 << PLACE_BITS))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::chess::ChessGame;
    use crate::game::chess::testing::position;
    use crate::game::{Evaluator, Rules};
    use crate::search::history::Continuations;
    use crate::search::node::Context;

    /// Whether `peek` foretold each move, and the moves.
    fn order(threshold: Option<i32>) -> (Vec<bool>, Vec<String>) {
        let chess = position("4k3/8/2p5/3p3r/1n6/P7/8/3QK3 w");
        let mut game = ChessGame::new(Evaluator::Material);
        game.set_root(&chess);
        let (mut picker, histories) = (
            MovePicker::all(chess.parse_move("e1f2")),
            Histories::new(Continuations::new::<ChessGame>().unwrap()),
        );
        threshold.inspect(|&threshold| picker.only_winning(threshold));
        let moves = std::iter::from_fn(|| {
            Some((picker.peek(), picker.next(&game, &histories, &[Context(0); 4], &Params::DEFAULT)?))
        });
        moves.map(|(peeked, mv)| (peeked == Some(mv), chess.move_text(mv))).unzip()
    }

    #[test]
    fn the_tables_move_and_good_captures_lead_and_a_losing_capture_is_last() {
        let (_, moves) = order(None);
        assert_eq!(moves[..3], ["e1f2", "d1h5", "a3b4"]);
        assert_eq!((moves.len(), moves.last().unwrap().as_str()), (20, "d1d5"));
    }

    #[test]
    fn a_threshold_drops_all_that_win_less() {
        assert_eq!(order(Some(400)).1, ["e1f2", "d1h5"]);
    }

    #[test]
    fn the_next_move_is_known_within_a_stage() {
        let (foretold, _) = order(None);
        assert_eq!(foretold[..4], [false, false, true, false]);
        assert!(foretold[4..19].iter().filter(|&&known| known).count() >= 14);
    }
}
