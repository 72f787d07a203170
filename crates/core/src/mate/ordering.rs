//! Which move the prover tries first.

use super::{MAX_MOVES, Prover, Side};
use crate::game::{Game, MoveList, Ranked};

/// A move's promise is in centipawns. Its record adds up to so much, or takes it away.
const BEST_RECORD: i32 = 1024;
/// The cost of each move that it leaves the opponent, since each may have to be answered.
const PER_REPLY: i32 = 100;
/// Where those are not counted, a check is taken to leave this many fewer.
const SPARED_BY_CHECK: i32 = 15;

/// What has worked so far.
pub struct Experience<G: Game> {
    /// By ply, the last move that served.
    killers: Vec<Option<G::Move>>,
    /// By a move's path, how often it served lately.
    records: Vec<i16>,
}

impl<G: Game> Experience<G> {
    pub fn new() -> Self {
        Self { killers: vec![None; 2 * MAX_MOVES as usize + 1], records: vec![0; G::PATHS] }
    }
}

impl<G: Game> Prover<'_, G> {
    /// The moves that are worth trying before any others are generated. They need not be legal.
    #[inline]
    pub(super) fn favourites(&self, hint: Option<G::Move>) -> [Option<G::Move>; 2] {
        [hint, self.experience.killers[self.line.len()].filter(|&mv| Some(mv) != hint)]
    }

    /// Lists the `wanted` moves, each with its promise.
    pub(super) fn rank(
        &mut self,
        list: &mut G::MoveList,
        side: Side,
        moves: u32,
        wanted: impl Fn(&G, G::Move) -> bool,
    ) {
        self.game.all_moves(|mv| {
            if wanted(&self.game, mv) {
                list.add(mv, 0);
            }
        });
        // Counting takes a node for each move, which pays only if a whole search follows.
        let counts = moves - u32::from(side == Side::Attacker) > 1;
        for Ranked { mv, rank } in list.iter_mut() {
            let replies = if counts {
                self.after(*mv, |prover| prover.count_moves())
            } else {
                -SPARED_BY_CHECK * i32::from(self.game.gives_check(*mv))
            };
            let record = self.experience.records[self.game.index(*mv).path];
            *rank = i32::from(record) + self.game.gain(*mv) - PER_REPLY * replies;
        }
    }

    fn count_moves(&self) -> i32 {
        let mut count = 0;
        self.game.all_moves(|_| count += 1);
        count
    }

    #[inline]
    pub(super) fn note(&mut self, mv: G::Move, served: bool) {
        let record = &mut self.experience.records[self.game.index(mv).path];
        let aim = if served { BEST_RECORD } else { -BEST_RECORD };
        *record += ((aim - i32::from(*record)) / 16) as i16;
        if served {
            self.experience.killers[self.line.len()] = Some(mv);
        }
    }
}

/// Brings the most promising of some moves to the front.
#[inline]
pub fn take_best<M: Copy>(moves: &mut [Ranked<M>]) -> M {
    moves.swap(0, (0..moves.len()).max_by_key(|&place| moves[place].rank).unwrap_or(0));
    moves[0].mv
}
