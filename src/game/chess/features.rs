//! How a chess position becomes the network's inputs. The engine and the trainer both go through here.

use shakmaty::{Color, File, Piece, Square};

use crate::nnue::Shape;

/// One input for each colour, role and square.
pub const PIECE_SQUARES: usize = 768;

/// The numbers of king buckets that there is a layout for.
pub const KING_BUCKETS: [usize; 3] = [1, 4, 8];

/// The king's bucket on files a to d, from its own first rank up. The last row holds for all further ranks.
const fn layout(king_buckets: usize) -> &'static [[u8; 4]; 4] {
    match king_buckets {
        4 => &[[0, 0, 1, 1], [2, 2, 2, 2], [3, 3, 3, 3], [3, 3, 3, 3]],
        8 => &[[0, 1, 2, 3], [4, 4, 5, 5], [6, 6, 6, 6], [7, 7, 7, 7]],
        _ => &[[0; 4]; 4],
    }
}

pub fn fits(shape: Shape) -> bool {
    KING_BUCKETS.iter().any(|buckets| buckets * PIECE_SQUARES == shape.inputs)
}

/// Which of the output layers judges a position with this many men.
#[inline]
pub fn output_bucket(head_count: usize, shape: Shape) -> usize {
    (head_count.clamp(2, 33) - 2) * shape.outputs / 32
}

/// How one side sees the board: from its own first rank, mirrored so that its king is on files a to d,
/// through the set of inputs for the region that the king is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    side: Color,
    /// XORed with a square's number.
    flip: u8,
    bucket: u8,
}

impl View {
    #[inline]
    pub fn new(side: Color, king: Square, shape: Shape) -> Self {
        let flip = side.fold_wb(0, 56) | if king.file() >= File::E { 7 } else { 0 };
        let king = usize::from(king as u8 ^ flip);
        Self { side, flip, bucket: layout(shape.inputs / PIECE_SQUARES)[(king / 8).min(3)][king % 4] }
    }

    #[inline]
    pub fn input(self, piece: Piece, square: Square) -> usize {
        let kind = usize::from(piece.color != self.side) * 6 + piece.role as usize - 1;
        usize::from(self.bucket) * PIECE_SQUARES + kind * 64 + usize::from(square as u8 ^ self.flip)
    }

    /// How many different views there are.
    pub fn count(shape: Shape) -> usize {
        shape.inputs / PIECE_SQUARES * 4
    }

    /// This view's own number below [`View::count`].
    #[inline]
    pub fn number(self) -> usize {
        usize::from(self.bucket) * 4 + self.side as usize * 2 + usize::from(self.flip & 1)
    }
}
