//! Chess on a screen.

use shakmaty::{Color, Position, Square};

use super::{Chess, Move};
use crate::game::scene::objection;
use crate::game::{Cell, Layout, Rules, Scenic, Step};

impl Scenic for Chess {
    fn cells() -> Vec<Cell> {
        Square::ALL.map(Cell::flat).into()
    }

    fn layout(&self) -> Layout {
        Layout::flat(self.0.board(), self.turn())
    }

    /// A right is claimed on both sides, and reading the text as chess or Chess960 drops those that cannot hold.
    fn compose(layout: &Layout) -> String {
        format!("{} {} KQkq - 0 1", layout.chart(8, |_, _| false), layout.turn.char())
    }

    fn check(&self) -> Option<String> {
        self.0.board().king_of(self.turn()).filter(|_| self.0.is_check()).map(|king| king.to_string())
    }

    /// The king castles by going to its rook, or to its own new square if that is out of a step's reach.
    fn routes(&self, mv: Move) -> Vec<Vec<Step>> {
        let full = mv.to_shakmaty(self.0.board());
        let far = castling_squares(full, self.turn()).map(|[king, _]| king);
        let targets =
            [mv.to()].into_iter().chain(far.filter(|&to| to != mv.to() && to.distance(mv.from()) > 1));
        let route = |to: Square| {
            let promotion = mv.promotion().map(|role| Step::Promote(role.of(self.turn()).char()));
            [Step::Pick(mv.from().to_string()), Step::arrival(to, full.is_capture())]
                .into_iter()
                .chain(promotion)
                .collect()
        };
        // In Chess960 the king's new square may be where its other rook stands.
        targets
            .filter(|&to| to == mv.to() || !self.0.castles().castling_rights().contains(to))
            .map(route)
            .collect()
    }

    fn journeys(&self, mv: Move) -> Vec<[String; 2]> {
        let journeys = match castling_squares(mv.to_shakmaty(self.0.board()), self.turn()) {
            Some([king, rook]) => vec![[mv.from(), king], [mv.to(), rook]],
            None => vec![[mv.from(), mv.to()]],
        };
        journeys.into_iter().map(|ends| ends.map(|square| square.to_string())).collect()
    }

    fn objection(&self, tried: &[&str]) -> Option<&'static str> {
        objection(self, tried, |from, to| match (from.parse(), to.parse::<Square>()) {
            (Ok(from), Ok(to)) => self.0.board().attacks_from(from).contains(to),
            _ => false,
        })
    }
}

/// Where king and rook end up.
fn castling_squares(mv: shakmaty::Move, mover: Color) -> Option<[Square; 2]> {
    mv.castling_side().map(|side| [side.king_to(mover), side.rook_to(mover)])
}
