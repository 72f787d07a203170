//! Ending a game early because both players' scores agree on how it stands.

use crate::game::{Color, Outcome};

/// A game is won once both sides have scored it at least this lopsided for so many moves each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResignRule {
    pub moves: usize,
    pub centipawns: i32,
}

/// A game is drawn once both sides have scored it at most this far from even for so many moves each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawRule {
    /// No draw is declared before this move number.
    pub from_move: u32,
    pub moves: usize,
    pub centipawns: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Adjudication {
    pub resign: Option<ResignRule>,
    pub draw: Option<DrawRule>,
}

impl Adjudication {
    /// `scores` has one for each ply, from White's side, or `None` where the player gave none.
    pub fn judge(&self, scores: &[Option<i32>], move_number: u32) -> Option<Outcome> {
        let agree = |moves: usize, holds: &dyn Fn(i32) -> bool| {
            let recent = scores.len().checked_sub(moves.saturating_mul(2)).map(|from| &scores[from..]);
            recent.is_some_and(|recent| recent.iter().all(|score| score.is_some_and(holds)))
        };
        let wins = |side: &Color| {
            self.resign.is_some_and(|rule| {
                agree(rule.moves, &|score| score * side.fold_wb(1, -1) >= rule.centipawns)
            })
        };
        let is_dead = |rule: DrawRule| {
            move_number >= rule.from_move && agree(rule.moves, &|score| score.abs() <= rule.centipawns)
        };
        Color::ALL
            .into_iter()
            .find(wins)
            .map(Outcome::Win)
            .or(self.draw.is_some_and(is_dead).then_some(Outcome::Draw))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULES: Adjudication = Adjudication {
        resign: Some(ResignRule { moves: 2, centipawns: 500 }),
        draw: Some(DrawRule { from_move: 40, moves: 2, centipawns: 10 }),
    };

    #[test]
    fn a_win_needs_both_sides_to_agree_for_long_enough() {
        assert_eq!(RULES.judge(&[0, -500, -600, -700, -800].map(Some), 1), Some(Outcome::Win(Color::Black)));
        assert_eq!(RULES.judge(&[-600, -700, -800].map(Some), 1), None);
        assert_eq!(RULES.judge(&[900, 100, 900, 100].map(Some), 1), None);
        assert_eq!(RULES.judge(&[Some(900), None, Some(900), Some(900)], 1), None);
    }

    #[test]
    fn a_draw_waits_for_its_move_number() {
        assert_eq!(
            [39, 40].map(|number| RULES.judge(&[3, -10, 0, 0].map(Some), number)),
            [None, Some(Outcome::Draw)]
        );
    }
}
