//! Results that outlast the table: what a deep search of a position found stands in for a shallower one.

use super::{MAX_PLY, Score, Search, Sight};
use crate::game::{Game, PackedMove};

/// The best line of an earlier search, which had the position as its root.
pub struct Recollection<'a> {
    pub score: Score,
    pub depth: i32,
    /// The most plies that it looked ahead.
    pub horizon: usize,
    /// Packed, and not yet known to be legal.
    pub moves: &'a [u32],
}

/// Where such results are kept.
pub trait Memory {
    /// The deepest that holds for a position with so many plies left until a draw by the move count.
    fn recall(&self, key: u64, plies_until_draw: i32) -> Option<Recollection<'_>>;
}

/// The legal start of a packed line.
pub fn unpack_line<G: Game>(game: &mut G, packed: &[u32]) -> Vec<G::Move> {
    let play = |mv: G::Move| game.is_legal(mv).then(|| game.make(mv)).map(|()| mv);
    let line: Vec<_> = packed.iter().map(|&bits| G::Move::unpack(bits)).map_while(play).collect();
    line.iter().for_each(|_| game.unmake());
    line
}

impl<G: Game, S: Sight> Search<'_, G, S> {
    /// Unlike the table, this also ends the principal variation, which would else overwrite the result with a
    /// shallower one. It is wrong once a position has stood twice, since a line through that one is then a draw.
    #[inline(never)]
    pub(super) fn recall(&mut self, memory: &dyn Memory, depth: i32, is_pv: bool) -> Option<Score> {
        let found = memory.recall(self.game.key(), self.game.plies_until_draw())?;
        // No reduction may pass an old result off as this iteration's.
        let needed = if is_pv { depth.max(self.root.depth - self.ply as i32) } else { depth };
        if found.depth < needed || self.ply + found.moves.len() >= MAX_PLY || self.keys.has_repeated() {
            return None;
        }
        if is_pv {
            self.stack[self.ply].line.extend(unpack_line(self.game, found.moves));
            self.root.selective_depth = self.root.selective_depth.max(self.ply + found.horizon);
        }
        Some(found.score.counted_from(-(self.ply as i32)))
    }
}
