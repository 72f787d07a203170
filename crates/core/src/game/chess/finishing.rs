//! Mating a bare king. The network is no guide there: all such positions are won, so training cannot tell
//! it which are nearer the mate.

use shakmaty::{Bitboard, Color, Role, Square};

use super::Board;
use crate::game::CERTAIN_WIN;

impl Board {
    /// Centipawns for the side to move, if one side has a bare king and the other can force mate.
    #[inline]
    pub fn finishing_term(&self) -> Option<i32> {
        let loser = Color::ALL.into_iter().find(|&side| !self.men.side(side).more_than_one())?;
        let bishops = self.men.role(Role::Bishop);
        let [dark, light] =
            [Bitboard::DARK_SQUARES, Bitboard::LIGHT_SQUARES].map(|shade| (bishops & shade).any());
        let (king, hunter) = (self.men.king(loser), self.men.king(!loser));
        let cornering = if self.men.straight_sliders().any() || dark && light {
            10 * off_centre(king)
        } else if let Some(knight) = self.men.role(Role::Knight).first().filter(|_| bishops.any()) {
            // Only a corner of the bishop's shade will do, and all the short-stepping men must be near.
            let corner = toward_dark_corner(if dark { king } else { king.flip_horizontal() });
            12 * off_centre(king) + 120 * corner - 20 * steps(king, hunter) - 4 * steps(king, knight)
        } else {
            return None;
        };
        let term = CERTAIN_WIN + cornering - 15 * king.distance(hunter) as i32;
        Some(if self.turn == loser { -term } else { term })
    }
}

/// The distance along files and ranks.
fn steps(from: Square, to: Square) -> i32 {
    (from.file().distance(to.file()) + from.rank().distance(to.rank())) as i32
}

/// From 2 in the centre to 14 in a corner.
fn off_centre(square: Square) -> i32 {
    (2 * square.file() as i32 - 7).abs() + (2 * square.rank() as i32 - 7).abs()
}

/// From 0 on the long light diagonal to 7 on a1 and h8.
fn toward_dark_corner(square: Square) -> i32 {
    (square.file() as i32 + square.rank() as i32 - 7).abs()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::chess::testing::position;

    fn term(fen: &str) -> Option<i32> {
        Board::from(&position(fen)).finishing_term()
    }

    #[test]
    fn the_king_is_driven_to_a_corner_where_it_can_be_mated() {
        assert!(term("k7/8/8/8/8/8/8/4K1R1 w") > term("8/8/8/3k4/8/8/8/4K1R1 w").map(|term| term + 30));
        assert!(term("7k/8/8/8/3K4/8/8/1NB5 w") > term("k7/8/8/8/4K3/8/8/1NB5 w"));
        assert!(term("7k/8/8/8/3K4/8/8/1BN5 b").unwrap() > term("k7/8/8/8/4K3/8/8/1BN5 b").unwrap());
    }

    #[test]
    fn king_and_knight_come_close_for_the_mate_with_a_bishop() {
        let far = term("7k/8/8/4K3/8/8/8/1NB5 w");
        assert!(term("7k/8/8/7K/8/8/8/1NB5 w") > far && term("7k/8/8/4K3/6N1/8/8/2B5 w") > far);
    }

    #[test]
    fn endings_that_may_be_drawn_are_left_to_the_network() {
        assert_eq!(
            ["k7/8/8/8/8/8/8/1NN1K3 w", "k7/8/8/8/8/8/P7/2B1K3 w", "k7/p7/8/8/8/8/8/2Q1K3 w"].map(term),
            [None; 3]
        );
    }
}
