//! Recognising a tactic in a line. The pattern on the board is never enough: the line must cash it in.

use shakmaty::{Bitboard, Board, Position, Role, Square, attacks};

use crate::game::Rules;
use crate::game::chess::{Chess, Move, value};

/// A line, played out. Its first move is the one under judgement, and its second is the reply.
pub struct Continuation {
    /// One more than there are moves.
    pub positions: Vec<Chess>,
    pub moves: Vec<Move>,
}

/// A name, such as `fork`, and the squares of the men that the reply aims at.
pub type Tactic = (&'static str, Vec<Square>);

fn worth(role: Role) -> i32 {
    if role == Role::King { i32::MAX } else { value(role) }
}

impl Continuation {
    pub fn new(position: &Chess, moves: &[Move]) -> Self {
        let later = position.walk(moves).map(|(before, mv)| before.after(mv));
        Self { positions: [position.clone()].into_iter().chain(later).collect(), moves: moves.into() }
    }

    /// The board after so many plies.
    pub fn board(&self, plies: usize) -> &Board {
        self.positions[plies].as_shakmaty().board()
    }

    /// The first point from `plies` on at which no exchange or check is under way.
    pub fn rest(&self, plies: usize) -> usize {
        let is_busy = |ply: usize| {
            self.moves[ply].is_noisy()
                || [ply, ply + 1].iter().any(|&at| self.positions[at].as_shakmaty().is_check())
        };
        (plies..self.moves.len()).find(|&ply| !is_busy(ply)).unwrap_or(self.moves.len())
    }

    /// The centipawns of material that the first mover has won once things come to rest after `plies`.
    pub fn gain(&self, plies: usize) -> i32 {
        let sign = |color| if color == self.positions[0].turn() { 1 } else { -1 };
        let balance = |plies: usize| {
            self.board(plies).iter().map(|(_, piece)| sign(piece.color) * value(piece.role)).sum::<i32>()
        };
        balance(self.rest(plies)) - balance(0)
    }

    /// The tactic that the reply starts and the moves after it complete.
    pub fn tactic(&self) -> Option<Tactic> {
        let reply = *self.moves.get(1).filter(|_| self.moves.len() > 3)?;
        self.discovered_attack(reply).or_else(|| self.fork(reply)).or_else(|| self.pin_or_skewer(reply))
    }

    /// The judged side's men on the board after the reply.
    fn prey(&self) -> Bitboard {
        self.board(2).by_color(self.positions[0].turn())
    }

    /// Whether the follow-up to the reply is a capture from one square on another.
    fn follows_up(&self, from: Square, on: Bitboard) -> bool {
        self.moves[3].from() == from && on.contains(self.moves[3].to()) && self.moves[3].is_capture()
    }

    fn worth_at(&self, square: Square) -> i32 {
        self.board(2).role_at(square).map_or(0, worth)
    }

    /// The reply attacks two men that it could take with profit, and then takes one.
    fn fork(&self, reply: Move) -> Option<Tactic> {
        let (board, at) = (self.board(2), reply.to());
        let is_guarded =
            |square: Square| board.attacks_to(square, self.positions[0].turn(), board.occupied()).any();
        let is_target = |&square: &Square| self.worth_at(square) > self.worth_at(at) || !is_guarded(square);
        let targets: Bitboard =
            (board.attacks_from(at) & self.prey() & !board.pawns()).into_iter().filter(is_target).collect();
        (targets.more_than_one() && self.follows_up(at, targets))
            .then(|| ("fork", targets.into_iter().collect()))
    }

    /// The reply steps out of a slider's way. Then the slider takes its target, or, if that is the king, the
    /// man that stepped aside takes something.
    fn discovered_attack(&self, reply: Move) -> Option<Tactic> {
        let board = self.board(2);
        (board.sliders() & !self.prey()).without(reply.to()).into_iter().find_map(|slider| {
            let uncovered = board.attacks_from(slider) & self.prey();
            let target = uncovered
                .into_iter()
                .find(|&target| attacks::between(slider, target).contains(reply.from()))?;
            let is_check = board.kings().contains(target);
            let cashed = self.follows_up(slider, target.into())
                || is_check && self.follows_up(reply.to(), self.prey());
            cashed.then(|| ("discovered attack", vec![target]))
        })
    }

    /// The reply lines up on two men. The lesser is lost: in front because it may not move, or behind
    /// because the other must.
    fn pin_or_skewer(&self, reply: Move) -> Option<Tactic> {
        let (board, at) = (self.board(2), reply.to());
        let piece = board.piece_at(at).filter(|_| board.sliders().contains(at))?;
        (board.attacks_from(at) & self.prey()).into_iter().find_map(|front| {
            let beyond =
                attacks::attacks(at, piece, board.occupied().without(front)) & !board.attacks_from(at);
            let behind = (beyond & self.prey()).first()?;
            let flees = self.moves[2].from() == front;
            if self.worth_at(front) >= self.worth_at(behind) {
                return (flees && self.follows_up(at, behind.into()))
                    .then(|| ("skewer", vec![front, behind]));
            }
            // A pinned man is either taken where it stands, or gives itself up for the one that pins it.
            let still_there = |ply: usize| self.moves[2..ply].iter().all(|mv| mv.from() != front);
            let taken = [3, 5]
                .into_iter()
                .any(|ply| self.moves.get(ply).is_some_and(|mv| mv.to() == front) && still_there(ply));
            let gives_itself = flees && self.moves[2].to() == at && self.moves[3].to() == at;
            ((taken || gives_itself) && !board.pawns().contains(front)).then(|| ("pin", vec![front, behind]))
        })
    }
}
