//! Men, ball and side to move, and what a turn does to them.

use shakmaty::{Board, ByColor, Color, Piece, Square, attacks};

use super::{Move, goal_of, value};
use crate::game::scramble;

/// One point of Turf Wars.
#[derive(Clone, Debug)]
pub struct TurfWars {
    pub(super) board: Board,
    /// `None` until Black has placed it.
    pub(super) ball: Option<Square>,
    pub(super) turn: Color,
    men_key: u64,
    /// White's lead in material, in centipawns.
    pub(super) balance: i32,
    /// Who could score, given the turn.
    pub(super) shots: ByColor<bool>,
    pub(super) turns_since_capture: u32,
    pub(super) move_number: u32,
}

#[inline]
fn man_key(piece: Piece, square: Square) -> u64 {
    scramble((piece.color as u64 * 8 + piece.role as u64) << 8 | square as u64)
}

impl TurfWars {
    pub(super) fn new(
        men: impl IntoIterator<Item = (Square, Piece)>,
        ball: Option<Square>,
        turn: Color,
    ) -> Self {
        let mut position = Self {
            board: Board::empty(),
            ball,
            turn,
            men_key: 0,
            balance: 0,
            shots: ByColor::default(),
            turns_since_capture: 0,
            move_number: 1,
        };
        men.into_iter().for_each(|(square, piece)| position.put(square, piece));
        position.shots = ByColor::new_with(|side| position.has_shot(side));
        position
    }

    #[inline]
    pub(super) fn hash(&self) -> u64 {
        self.men_key ^ scramble(1 << 16 | (self.turn as u64) << 8 | self.ball.map_or(64, u64::from))
    }

    /// Who has scored. A holder takes the ball along, so only a kick can leave it loose in a goal.
    #[inline]
    pub(super) fn scorer(&self) -> Option<Color> {
        let loose = self.ball.filter(|&ball| !self.board.occupied().contains(ball))?;
        Color::ALL.into_iter().find(|&side| goal_of(!side).contains(loose))
    }

    /// Plays a legal move.
    #[inline]
    pub(super) fn apply(&mut self, mv: Move) {
        self.turns_since_capture = self.turns_since_capture.saturating_add(1);
        if mv.moves_a_man()
            && let Some(piece) = self.take(mv.from())
        {
            if self.take(mv.to()).is_some() {
                self.turns_since_capture = 0;
            }
            self.put(mv.to(), piece);
            self.ball = self.ball.map(|ball| if ball == mv.from() { mv.to() } else { ball });
        }
        self.ball = mv.kick().or(self.ball);
        self.move_number += u32::from(self.turn.is_black());
        self.turn = !self.turn;
        self.shots = ByColor::new_with(|side| self.has_shot(side));
    }

    #[inline]
    fn put(&mut self, square: Square, piece: Piece) {
        self.board.set_piece_at(square, piece);
        self.men_key ^= man_key(piece, square);
        self.balance += piece.color.fold_wb(1, -1) * value(piece.role);
    }

    #[inline]
    fn take(&mut self, square: Square) -> Option<Piece> {
        let piece = self.board.remove_piece_at(square)?;
        self.men_key ^= man_key(piece, square);
        self.balance -= piece.color.fold_wb(1, -1) * value(piece.role);
        Some(piece)
    }

    /// Whether `side` could score in one turn. Lines are traced from the goal, which sees what sees it.
    #[inline]
    pub(super) fn has_shot(&self, side: Color) -> bool {
        let (own, occupied) = (self.board.by_color(side), self.board.occupied());
        let Some(ball) = self.ball.filter(|_| (goal_of(!side) & !self.board.by_color(!side)).any()) else {
            return false;
        };
        let holds = own.contains(ball);
        let kickers = if holds { ball.into() } else { self.board.attacks_to(ball, side, occupied) };
        kickers.into_iter().filter_map(|from| Some((from, self.board.piece_at(from)?))).any(
            |(from, piece)| {
                // Where the kick could start. A holder kicks without moving only into a goal that it is not in.
                let spots = if holds {
                    (attacks::attacks(ball, piece, occupied) & !own).with(ball)
                } else {
                    ball.into()
                };
                let others = occupied.without(from);
                (goal_of(!side) & !others)
                    .into_iter()
                    .any(|goal| attacks::attacks(goal, piece, others).intersects(spots))
            },
        )
    }
}
