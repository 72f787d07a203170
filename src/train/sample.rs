//! One scored chess position in 28 bytes. `docs/formats.md` gives the layout.

use bytemuck::{Pod, Zeroable};
use shakmaty::{Bitboard, Color, Piece, Position, Role, Square};

use crate::engine::Score;
use crate::game::chess::Chess;
use crate::game::{Outcome, Rules};

/// By the low three bits of a man's code. Zero is a rook that may still castle.
static ROLES: [Role; 8] =
    [Role::Rook, Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King, Role::Pawn];
const WHITE: u8 = 8;
/// Scores beyond this come from tablebases or from mates that the engine did not call so.
const MAX_SCORE: i32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
    occupied: [u8; 8],
    /// Four bits a man, in the order of their squares.
    men: [u8; 16],
    score: [u8; 2],
    /// Bit 0: White is to move. Bits 1 and 2: the mover's half points plus one, or zero for no result.
    flags: u8,
    reversible_plies: u8,
}

impl Sample {
    /// `None` for what a static evaluation cannot learn from: a check, a finished game or a mate score.
    pub fn new(chess: &Chess, score: Score) -> Option<Self> {
        let position = chess.as_shakmaty();
        let score = score.as_centipawns();
        if score.abs() > MAX_SCORE || position.is_check() || chess.ending().is_some() {
            return None;
        }
        let mut men = [0; 16];
        for (place, (square, piece)) in position.board().iter().enumerate() {
            let role =
                if position.castles().castling_rights().contains(square) { 0 } else { piece.role as u8 };
            men[place / 2] |= (role | piece.color.fold_wb(WHITE, 0)) << (place % 2 * 4);
        }
        Some(Self {
            occupied: position.board().occupied().0.to_le_bytes(),
            men,
            score: (score as i16).to_le_bytes(),
            flags: chess.turn().is_white().into(),
            reversible_plies: chess.reversible_plies() as u8,
        })
    }

    pub fn with_outcome(self, outcome: Option<Outcome>) -> Self {
        let result = outcome.map_or(0, |outcome| outcome.half_points(self.turn()) + 1);
        Self { flags: self.flags & 1 | result << 1, ..self }
    }

    #[inline]
    pub fn turn(&self) -> Color {
        Color::from_white(self.flags & 1 != 0)
    }

    /// Centipawns for the side to move.
    #[inline]
    pub fn score(&self) -> i32 {
        i16::from_le_bytes(self.score).into()
    }

    /// What the side to move went on to score: 0, 1 or 2.
    #[inline]
    pub fn half_points(&self) -> Option<u8> {
        (self.flags >> 1 & 3).checked_sub(1)
    }

    /// At most 32, whatever the bytes.
    #[inline]
    pub fn men(&self) -> impl Iterator<Item = (Square, Piece)> + use<> {
        let codes = u128::from_le_bytes(self.men);
        Bitboard(u64::from_le_bytes(self.occupied)).into_iter().zip(0..32).map(move |(square, place)| {
            let code = (codes >> (4 * place)) as u8;
            (square, ROLES[usize::from(code & 7)].of(Color::from_white(code & WHITE != 0)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::chess::testing::{history, position};

    #[test]
    fn a_sample_keeps_the_men_the_score_and_the_result() {
        let chess = history("startpos", "e2e4").position().clone();
        let sample = Sample::new(&chess, Score::Centipawns(-35)).unwrap();
        assert!(sample.men().eq(chess.as_shakmaty().board().iter()));
        assert_eq!((sample.turn(), sample.score(), sample.half_points()), (Color::Black, -35, None));
        let results = [Outcome::Win(Color::White), Outcome::Draw, Outcome::Win(Color::Black)];
        assert_eq!(
            results.map(|outcome| sample.with_outcome(Some(outcome)).half_points()),
            [Some(0), Some(1), Some(2)]
        );
    }

    #[test]
    fn checks_mates_and_finished_games_are_left_out() {
        assert_eq!(Sample::new(&position("startpos"), Score::Mate(9)), None);
        assert_eq!(Sample::new(&position("4k3/8/8/8/8/8/8/4R1K1 b"), Score::Centipawns(0)), None);
        assert_eq!(Sample::new(&position("4k3/8/8/8/8/8/8/4N1K1 b"), Score::Centipawns(0)), None);
    }
}
