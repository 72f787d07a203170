//! How a Tri-D position becomes the network's inputs.

use shakmaty::Square;

use super::position::owner;
use super::{Berth, GEOMETRY, Spot, TriD};
use crate::game::{Features, Inputs, PackedBoard, Reading, Rules};

const MEN_INPUTS: usize = 12 * Spot::COUNT;

/// An input for each colour, role and spot, and for each owner and berth of an attack board.
pub const FEATURES: Features =
    Features::plain(TriD::NAME, MEN_INPUTS + 2 * Berth::COUNT as usize, |packed_board, _| {
        TriD::from_snapshot(packed_board).reading()
    });

impl TriD {
    /// The 64 squares that exist are numbered in the order of their spots.
    pub(super) fn packed_board(&self) -> PackedBoard {
        let men = Square::ALL
            .into_iter()
            .zip(self.existing.iter())
            .filter_map(|(square, spot)| Some((square, self.piece_at(spot)?)));
        PackedBoard::new(men, self.boards.map(|berth| berth.0), self.turn)
    }

    /// Good only for its [reading](TriD::reading).
    fn from_snapshot(packed_board: &PackedBoard) -> Self {
        let mut position =
            Self::empty(packed_board.state.map(|berth| Berth(berth % Berth::COUNT)), packed_board.turn());
        let mut men = packed_board.men().peekable();
        for (square, spot) in Square::ALL.into_iter().zip(position.existing.iter()) {
            if let Some((_, piece)) = men.next_if(|&(held, _)| held == square) {
                position.put(spot, piece, false);
            }
        }
        position
    }

    /// Each side sees the levels from its own end, which turns Black's view upside down, and mirrored so that
    /// its king is on the left.
    #[inline]
    pub(super) fn reading(&self) -> Reading {
        let (geometry, sides) = (&*GEOMETRY, [self.turn, !self.turn]);
        let flips =
            sides.map(|side| usize::from(side.is_black()) + 2 * usize::from(self.kings[side].chart().0 >= 4));
        let seen = |view: usize, spot: Spot| Spot(geometry.exits(spot).reflections[flips[view]]);
        let mut views = [Inputs::new(), Inputs::new()];
        for (spot, piece) in self.men(self.occupied()) {
            for view in 0..2 {
                let kind = usize::from(piece.color != sides[view]) * 6 + piece.role as usize - 1;
                views[view].push((kind * Spot::COUNT + seen(view, spot).index()) as u16);
            }
        }
        let head_count = views[0].len();
        for (board, berth) in self.boards.into_iter().enumerate() {
            for view in 0..2 {
                let Berth(berth) = seen(view, berth.corner(Spot(0))).berth().unwrap_or(berth);
                views[view].push(
                    MEN_INPUTS as u16
                        + u16::from(u8::from(owner(board) != sides[view]) * Berth::COUNT + berth),
                );
            }
        }
        Reading { views, material: self.turn.fold_wb(1, -1) * self.balance, head_count }
    }
}
