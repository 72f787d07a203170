//! How a point of Turf Wars becomes the network's inputs.

use shakmaty::{Color, File, Piece, Square};

use super::TurfWars;
use crate::game::{Features, Inputs, PackedBoard, Reading, Rules};

/// Six roles for each side. Nobody has pawns, so the viewer's stand for a loose ball.
const KINDS: u16 = 12;

/// An input for each kind on each square, and another for its having the ball there.
pub const FEATURES: Features = Features::plain(TurfWars::NAME, 2 * KINDS as usize * 64, |packed_board, _| {
    TurfWars::new(packed_board.men(), Square::try_from(packed_board.state[0]).ok(), packed_board.turn())
        .reading()
});

impl TurfWars {
    pub(super) fn packed_board(&self) -> PackedBoard {
        PackedBoard::new(self.board.iter(), [self.ball.map_or(64, u8::from), 0, 0, 0], self.turn)
    }

    /// Each side sees the field from its own goal, mirrored so that the ball is on files a to d.
    #[inline]
    pub(super) fn reading(&self) -> Reading {
        let mirror = if self.ball.is_some_and(|ball| ball.file() >= File::E) { 7 } else { 0 };
        let input = |side: Color, piece: Option<Piece>, square: Square| {
            let kind = piece.map_or(0, |piece| u16::from(piece.color != side) * 6 + piece.role as u16 - 1);
            kind * 64 + (square as u16 ^ side.fold_wb(0, 56) ^ mirror)
        };
        let mut views = [Inputs::new(), Inputs::new()];
        let mut add = |first: u16, piece: Option<Piece>, square: Square| {
            views[0].push(first + input(self.turn, piece, square));
            views[1].push(first + input(!self.turn, piece, square));
        };
        self.board.iter().for_each(|(square, piece)| add(0, Some(piece), square));
        if let Some(ball) = self.ball {
            add(KINDS * 64, self.board.piece_at(ball), ball);
        }
        Reading {
            views,
            material: self.turn.fold_wb(1, -1) * self.balance,
            head_count: self.board.occupied().count(),
        }
    }
}
