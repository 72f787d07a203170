//! Tri-D chess on a screen.

use shakmaty::{Piece, Role};

use super::fen::RANKS;
use super::position::owner;
use super::{Move, Spot, TriD};
use crate::game::scene::objection;
use crate::game::{AttackBoard, Cell, Layout, Scenic, Step};

impl Scenic for TriD {
    /// The spots above and below a peg are one cell.
    fn cells() -> Vec<Cell> {
        let cell = |spot: Spot| {
            let ((file, rank), [x, y, _]) = (spot.chart(), spot.place());
            let peg = spot.berth().map(|berth| berth.peg_square().to_string());
            Cell { name: spot.to_string(), file, rank, column: [x, y], peg, goal: false }
        };
        Spot::all().filter(|spot| spot.berth().is_none_or(|berth| berth.is_above())).map(cell).collect()
    }

    fn layout(&self) -> Layout {
        let boards = self
            .boards
            .map(|berth| AttackBoard { peg: berth.peg_square().to_string(), above: berth.is_above() });
        let men = self.men(self.occupied()).map(|(spot, piece)| (spot.to_string(), piece.char())).collect();
        Layout { men, turn: self.turn, ball: None, boards: boards.into() }
    }

    fn compose(layout: &Layout) -> String {
        let start = Self::tossed(false).layout();
        let is_at_home = |name: &str, piece: Piece| start.piece_at(name) == Some(piece);
        let king_is_at_home = |piece: Piece| {
            layout
                .men
                .iter()
                .any(|(name, &man)| man == piece.color.king().char() && is_at_home(name, piece.color.king()))
        };
        let is_unmoved = |name: &str, piece: Piece| match piece.role {
            Role::Pawn | Role::King => is_at_home(name, piece),
            Role::Rook => is_at_home(name, piece) && king_is_at_home(piece),
            _ => false,
        };
        let berth = |board: &AttackBoard| format!("{}{}", board.peg, if board.above { 'u' } else { 'd' });
        let boards = layout.boards.iter().map(berth).collect::<Vec<_>>().join(",");
        format!("{} {boards} {} - 0 1", layout.chart(RANKS, is_unmoved), layout.turn.char())
    }

    fn check(&self) -> Option<String> {
        self.in_check.then(|| self.kings[self.turn].to_string())
    }

    fn routes(&self, mv: Move) -> Vec<Vec<Step>> {
        let steps = match mv.berths() {
            Some((from, to)) => [Step::Pick(format!("@{}", from.peg_square())), Step::Move(format!("@{to}"))],
            None => {
                [Step::Pick(mv.from().to_string()), Step::arrival(mv.to(), self.victim_spot(mv).is_some())]
            }
        };
        let promotion = mv.promotion().map(|role| Step::Promote(role.of(self.turn).char()));
        vec![steps.into_iter().chain(promotion).collect()]
    }

    fn journeys(&self, mv: Move) -> Vec<[String; 2]> {
        let journeys: Vec<(Spot, Spot)> = match mv.berths() {
            Some((from, to)) => from.spots().iter().map(|corner| (corner, to.corner(corner))).collect(),
            None => self.men_moved(mv).into_iter().flatten().collect(),
        };
        journeys.into_iter().map(|(from, to)| [from.to_string(), to.to_string()]).collect()
    }

    fn objection(&self, tried: &[&str]) -> Option<&'static str> {
        let Some(peg) = tried.first()?.strip_prefix('@') else {
            let square = |name: &str| self.existing.iter().find(|spot| spot.to_string() == name);
            let reaches =
                |from: Spot, to| Some(self.attacks(self.piece_at(from)?, from, to, self.occupied()));
            return objection(self, tried, |from, to| {
                square(from).zip(square(to)).and_then(|(from, to)| reaches(from, to)) == Some(true)
            });
        };
        let board = self.boards.iter().position(|berth| berth.peg_square().to_string() == peg)?;
        let load: Vec<Piece> =
            self.men(self.boards[board].spots() & self.occupied()).map(|(_, man)| man).collect();
        Some(match load[..] {
            [] if owner(board) != self.turn => {
                "An empty attack board is moved by the side that it started with."
            }
            [man] if man == (!self.turn).pawn() => {
                "An attack board with a pawn is moved by the pawn's owner."
            }
            [_, _, ..]
            | [Piece { role: Role::Knight | Role::Bishop | Role::Rook | Role::Queen | Role::King, .. }] => {
                "An attack board moves only if it is empty, or holds just one pawn."
            }
            _ if tried.len() == 1 => "Wherever that board went, the king would be in check.",
            _ => "An attack board goes to a free peg. Choose one of the marked places.",
        })
    }
}
