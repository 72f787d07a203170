//! How a chess position becomes the network's inputs. The engine and the trainer both go through here.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use shakmaty::{ByColor, Color, File, Position, Role, Square};

use super::links::LINKS;
use super::placement::{Flip, Man, Placement};
use super::reach::Reach;
use super::relations::{RELATIONS, relations};
use super::{Chess, value};
use crate::game::{Features, PackedBoard, Reading, Relations, Rules};
use crate::nnue::{Kernel, Shape};

/// One input for each colour, role and square.
pub const PIECE_SQUARES: usize = 768;

/// The king chooses the bucket.
pub const FEATURES: Features = Features {
    game: Chess::NAME,
    bucket_inputs: PIECE_SQUARES,
    buckets: &[1, 4, 8, 20],
    read,
    coarser_bucket,
    links: LINKS,
    relations: RELATIONS,
    survey: |packed_board| {
        Kernel::best().run(
            #[inline(always)]
            || survey(packed_board),
        )
    },
    name,
    centipawns_per_logit: 135.0,
};

/// The king's bucket on files a to d, from its own first rank up.
const fn layout(king_buckets: usize) -> &'static [[u8; 4]; 8] {
    match king_buckets {
        4 => &[[0, 0, 1, 1], [2; 4], [3; 4], [3; 4], [3; 4], [3; 4], [3; 4], [3; 4]],
        8 => &[[0, 1, 2, 3], [4, 4, 5, 5], [6; 4], [7; 4], [7; 4], [7; 4], [7; 4], [7; 4]],
        20 => &[
            [0, 1, 2, 3],
            [4, 5, 6, 7],
            [8, 9, 10, 11],
            [12, 12, 13, 14],
            [15, 15, 16, 16],
            [17, 17, 18, 18],
            [19; 4],
            [19; 4],
        ],
        _ => &[[0; 4]; 8],
    }
}

fn coarser_bucket(bucket: usize, fine: Shape, coarse: Shape) -> usize {
    let [fine, coarse] = [fine, coarse].map(|shape| layout(shape.inputs / PIECE_SQUARES).as_flattened());
    fine.iter().position(|&there| usize::from(there) == bucket).map_or(0, |square| coarse[square].into())
}

/// Keeps the fifty-move count and the files of the castling rooks too, which today's inputs do not use.
pub fn packed_board(chess: &Chess) -> PackedBoard {
    let (plies, rooks) = (chess.reversible_plies().min(255) as u8, chess.0.castles().castling_rights().0);
    PackedBoard::new(chess.0.board().iter(), [plies, rooks as u8, (rooks >> 56) as u8, 0], chess.0.turn())
}

fn read(packed_board: &PackedBoard, shape: Shape) -> Reading {
    let (mover, men): (_, ArrayVec<_, 32>) = (packed_board.turn(), packed_board.men().collect());
    let (mut kings, mut material) = (ByColor::new_with(|_| Square::A1), 0);
    for &(square, piece) in &men {
        kings[piece.color] = select_unpredictable(piece.role == Role::King, square, kings[piece.color]);
        material += value(piece.role) * select_unpredictable(piece.color == mover, 1, -1);
    }
    let views = [mover, !mover].map(|side| View::new(side, kings[side], shape));
    let views =
        views.map(|view| men.iter().map(|&(square, piece)| view.input(Man::new(piece, square))).collect());
    Reading { views, material, head_count: men.len() }
}

fn name(shape: Shape) -> String {
    let relations = if shape.relations > 0 { ", relations" } else { "" };
    let links = if shape.links > 0 { ", threats, pawn pairs" } else { "" };
    format!("men by {} king buckets{relations}{links}", shape.inputs / PIECE_SQUARES)
}

#[inline(always)]
fn survey(packed_board: &PackedBoard) -> Relations {
    let (mut men, mut related) = (Placement::EMPTY, Relations::new());
    packed_board.men().for_each(|(square, piece)| men.toggle(piece, square));
    let reach = ByColor { white: Reach::of(&men, Color::White), black: Reach::of(&men, Color::Black) };
    relations(
        &men,
        packed_board.turn(),
        reach.as_ref(),
        #[inline(always)]
        |number| related.push(number as u16),
    );
    related
}

/// How one side sees the board: from its own first rank, mirrored so that its king is on files a to d,
/// through the set of inputs for the region that the king is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    pub flip: Flip,
    bucket: u8,
}

impl View {
    #[inline]
    pub fn new(side: Color, king: Square, shape: Shape) -> Self {
        let flip = Flip::new(side.is_black(), king.file() >= File::E);
        let king = Man::new(side.king(), king).flipped(flip).square() as usize;
        Self { flip, bucket: layout(shape.inputs / PIECE_SQUARES)[king / 8][king % 4] }
    }

    #[inline(always)]
    pub fn input(self, man: Man) -> u16 {
        let seen = man.flipped(self.flip);
        (usize::from(self.bucket) * PIECE_SQUARES + seen.kind() * 64 + seen.square() as usize) as u16
    }

    /// How many different views there are.
    pub fn count(shape: Shape) -> usize {
        shape.inputs / PIECE_SQUARES * Flip::COUNT
    }

    /// This view's own number below [`View::count`].
    #[inline]
    pub fn number(self) -> usize {
        usize::from(self.bucket) * Flip::COUNT + self.flip.number()
    }
}
