//! How well the search sees. Playing levels blur its sight; at full strength all of this compiles to nothing.

use crate::game::{Game, PackedMove, scramble};

pub trait Sight: Copy {
    /// Centipawns by which the position with this key is misjudged.
    fn misjudgement(self, key: u64) -> i32;
    /// Whether a legal move, `ply` plies below the root, never comes to mind.
    fn overlooks<G: Game>(self, game: &G, mv: G::Move, ply: usize) -> bool;
    /// The depth that is finished even a little past the limits.
    fn least_depth(self) -> i32;
}

/// Sees everything.
#[derive(Clone, Copy)]
pub struct Clear;

impl Sight for Clear {
    #[inline(always)]
    fn misjudgement(self, _: u64) -> i32 {
        0
    }

    #[inline(always)]
    fn overlooks<G: Game>(self, _: &G, _: G::Move, _: usize) -> bool {
        false
    }

    #[inline(always)]
    fn least_depth(self) -> i32 {
        1
    }
}

/// A person's sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blur {
    /// The most centipawns that an evaluation is off by. Small errors are likelier than large ones.
    pub misjudgement: u32,
    /// The chance, in thousandths, of overlooking a forward capture in reply to one's own move.
    pub oversight: u32,
    pub least_depth: i32,
    /// Decides which positions and moves those are.
    pub seed: u64,
}

impl Sight for Blur {
    fn misjudgement(self, key: u64) -> i32 {
        let (bits, range) = (scramble(key ^ self.seed), self.misjudgement + 1);
        (bits as u32 % range) as i32 - ((bits >> 32) as u32 % range) as i32
    }

    /// A quiet move is missed twice as often, so is a backward one, and any the more the further ahead it
    /// lies. The position has no say, so a move that is missed in one line is missed in all, as by a person.
    fn overlooks<G: Game>(self, game: &G, mv: G::Move, ply: usize) -> bool {
        let obscurity = u32::from(!game.is_noisy(mv)) + u32::from(game.retreats(mv));
        let chance = (self.oversight << obscurity) * (ply as u32 + 1) / 2;
        scramble(u64::from(mv.pack()) ^ self.seed) % 1000 < chance.into()
    }

    fn least_depth(self) -> i32 {
        self.least_depth
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::chess::ChessGame;
    use crate::game::chess::testing::position;
    use crate::game::{Evaluator, Rules};

    #[test]
    fn quiet_backward_and_distant_moves_are_overlooked_most() {
        let (chess, mut game) = (position("4k3/3p4/8/8/3R4/8/3p3K/8 w"), ChessGame::new(Evaluator::Material));
        game.set_root(&chess);
        let tenths_missed = |(text, ply): (&str, usize)| {
            let (mv, blur) = (
                chess.parse_move(text).unwrap(),
                Blur { misjudgement: 0, oversight: 100, least_depth: 1, seed: 0 },
            );
            ((0..2000).filter(|&seed| Blur { seed, ..blur }.overlooks(&game, mv, ply)).count() + 100) / 200
        };
        assert_eq!(
            [("d4d7", 1), ("d4d2", 1), ("d4d5", 1), ("d4d3", 1), ("d4d7", 5)].map(tenths_missed),
            [1, 2, 2, 4, 3]
        );
    }
}
