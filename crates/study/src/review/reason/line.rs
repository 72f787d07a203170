//! A line of play, with the points at which its material can be counted.

use shakmaty::{Board, Color, Move, Position, Role, Square};
use tabiya_core::game::Rules;
use tabiya_core::game::chess::{self, Chess, value};

use super::safety::{after, best_capture, can_punish, exchange, haul};

/// The plies of a line that are trusted. The engine searched the later ones too little.
pub const HORIZON: usize = 12;

/// Moves, played out. A `ply` counts the moves made, so it names both a position and the move that follows it.
#[derive(Clone, Debug)]
pub struct Line {
    /// One more than there are moves.
    positions: Vec<Chess>,
    pub moves: Vec<Move>,
}

impl Line {
    pub fn new(position: &Chess, moves: &[chess::Move]) -> Self {
        let mut line = Self { positions: vec![position.clone()], moves: Vec::new() };
        for mv in moves {
            line.push(mv.to_shakmaty(line.end().board()));
        }
        line
    }

    pub fn push(&mut self, mv: Move) {
        self.positions.push(self.positions[self.len()].after(chess::Move::from_shakmaty(mv)));
        self.moves.push(mv);
    }

    /// With the recaptures that are due where the engine's line breaks off.
    pub fn played_out(mut self) -> Self {
        while let Some(mv) = self.recapture(self.len()) {
            self.push(mv);
        }
        self
    }

    /// Where the first mover leaves a piece that it could take back, and the board shows no plain reason why, a
    /// player would take it. The line then ends with that exchange, since what it leaves behind is the real point.
    pub fn with_recaptures(self) -> Self {
        let declined = (2..self.len().min(HORIZON / 2)).step_by(2).find_map(|ply| {
            let (position, recapture) = (self.at(ply), self.recapture(ply)?);
            let (profit, is_quiet) =
                (exchange(position, recapture), haul(self.moves[ply]) == 0 && !self.at(ply + 1).is_check());
            let is_postponed = self.takes_on(ply + 2, recapture.to());
            let is_plain = || can_punish(&after(position, recapture), profit - value(Role::Pawn));
            (is_quiet && !is_postponed && profit >= value(Role::Knight) && !is_plain()).then_some(ply)
        });
        match declined {
            Some(ply) if !self.end().is_checkmate() => self.cut(ply).played_out(),
            _ => self,
        }
    }

    pub fn cut(&self, plies: usize) -> Self {
        let plies = plies.min(self.len());
        Self { positions: self.positions[..=plies].into(), moves: self.moves[..plies].into() }
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    pub fn at(&self, ply: usize) -> &shakmaty::Chess {
        self.positions[ply].as_shakmaty()
    }

    pub fn end(&self) -> &shakmaty::Chess {
        self.at(self.len())
    }

    pub fn board(&self, ply: usize) -> &Board {
        self.at(ply).board()
    }

    pub fn turn(&self, ply: usize) -> Color {
        self.at(ply).turn()
    }

    pub fn from(&self, ply: usize) -> Square {
        self.moves[ply].from().expect("chess has no drops")
    }

    /// Where the man that moves ends up. In castling, that is the king.
    pub fn to(&self, ply: usize) -> Square {
        self.moves[ply].castling_side().map_or(self.moves[ply].to(), |side| side.king_to(self.turn(ply)))
    }

    /// The plies at which `side` moves.
    pub fn turns(&self, side: Color) -> impl Iterator<Item = usize> + use<> {
        (usize::from(self.turn(0) != side)..self.len()).step_by(2)
    }

    /// Whether the move at `ply`, if there is one, takes a man on `square`.
    pub fn takes_on(&self, ply: usize, square: Square) -> bool {
        self.moves.get(ply).is_some_and(|mv| mv.is_capture() && mv.to() == square)
    }

    /// The ply at which the man that stands on `square` at `ply` is taken, wherever it has gone by then.
    pub fn fate(&self, ply: usize, mut square: Square) -> Option<usize> {
        (ply..self.len()).find(|&later| {
            if self.from(later) == square {
                square = self.to(later);
                return false;
            }
            self.takes_on(later, square)
        })
    }

    /// Where the man that stands on `square` at `ply` stood at the start.
    pub fn origin(&self, ply: usize, square: Square) -> Square {
        (0..ply).rev().fold(square, |square, ply| match self.moves[ply] {
            Move::Castle { rook, .. }
                if self.moves[ply]
                    .castling_side()
                    .is_some_and(|side| side.rook_to(self.turn(ply)) == square) =>
            {
                rook
            }
            _ if self.to(ply) == square => self.from(ply),
            _ => square,
        })
    }

    /// Whether the last position has stood before in the line, and at which ply.
    pub fn repeats(&self) -> Option<usize> {
        let key = self.positions[self.len()].key();
        self.positions[..self.len()].iter().position(|position| position.key() == key)
    }

    /// The centipawns by which `side` leads in material.
    pub fn lead(&self, ply: usize, side: Color) -> i32 {
        let signed = |piece: shakmaty::Piece| value(piece.role) * if piece.color == side { 1 } else { -1 };
        self.board(ply).iter().map(|(_, piece)| signed(piece)).sum()
    }

    /// The capture that would pay against a man that has just taken or promoted.
    fn recapture(&self, ply: usize) -> Option<Move> {
        let last = self.moves[..ply].last().filter(|&&mv| haul(mv) > 0)?;
        best_capture(self.at(ply), last.to()).map(|(mv, _)| mv)
    }

    /// Whether no exchange is under way.
    fn is_at_rest(&self, ply: usize) -> bool {
        let position = self.at(ply);
        let goes_on = match &self.moves[ply..] {
            [] => position.capture_moves().iter().any(|&mv| exchange(position, mv) > value(Role::Pawn)),
            next => next.iter().take(1 + usize::from(position.is_check())).any(|&mv| haul(mv) > 0),
        };
        !goes_on && self.recapture(ply).is_none()
    }

    /// The plies at which no exchange is under way: those within `horizon`, and the next if one is open there.
    pub fn rests(&self, horizon: usize) -> Vec<usize> {
        let mut rests: Vec<usize> = (1..=self.len()).filter(|&ply| self.is_at_rest(ply)).collect();
        rests.truncate(rests.partition_point(|&ply| ply < horizon) + 1);
        rests
    }

    pub fn fen(&self) -> String {
        self.positions[0].fen()
    }

    /// The moves in UCI's notation.
    pub fn texts(&self) -> Vec<String> {
        let text = |(position, &mv): (&Chess, &Move)| position.move_text(chess::Move::from_shakmaty(mv));
        self.positions.iter().zip(&self.moves).map(text).collect()
    }

    pub fn san(&self, ply: usize) -> String {
        self.positions[ply].san(chess::Move::from_shakmaty(self.moves[ply]))
    }

    /// The moves from `ply` on, as people write them.
    pub fn quote(&self, ply: usize) -> String {
        let moves: Vec<_> = self.moves[ply..].iter().copied().map(chess::Move::from_shakmaty).collect();
        self.positions[ply].line_text(&moves)
    }
}
