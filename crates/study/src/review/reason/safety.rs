//! Which men can be taken, and at what profit.

use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role, Square, attacks};
use tabiya_core::game::chess::value;

/// A man's listed value, with the king above all others.
pub fn worth(role: Role) -> i32 {
    if role == Role::King { 10_000 } else { value(role) }
}

pub fn worth_at(board: &Board, square: Square) -> i32 {
    board.role_at(square).map_or(0, worth)
}

pub fn after(position: &Chess, mv: Move) -> Chess {
    let mut next = position.clone();
    next.play_unchecked(mv);
    next
}

pub fn attackers(board: &Board, square: Square, side: Color) -> Bitboard {
    board.attacks_to(square, side, board.occupied())
}

/// The men that guard the one on `square`, even from behind an attacker.
pub fn defenders(board: &Board, square: Square) -> Bitboard {
    let Some(owner) = board.color_at(square) else { return Bitboard::EMPTY };
    board.attacks_to(square, owner, board.occupied().without(attackers(board, square, !owner)))
}

/// Whether a man is attacked by a lesser one, or attacked and undefended.
pub fn is_exposed(board: &Board, square: Square) -> bool {
    let Some(piece) = board.piece_at(square) else { return false };
    let is_loose = defenders(board, square).is_empty();
    attackers(board, square, !piece.color)
        .into_iter()
        .any(|from| is_loose || worth_at(board, from) < worth(piece.role))
}

/// The man that stands next behind `front`, as the slider on `from` sees it.
pub fn behind(board: &Board, from: Square, front: Square) -> Option<Square> {
    let piece = board.piece_at(from)?;
    let beyond = attacks::attacks(from, piece, board.occupied().without(front)) & !board.attacks_from(from);
    (beyond & board.occupied()).first()
}

/// The centipawns that a move takes or promotes to.
pub fn haul(mv: Move) -> i32 {
    mv.capture().map_or(0, value) + mv.promotion().map_or(0, |role| value(role) - value(Role::Pawn))
}

/// What a move wins once both sides have taken on its square for as long as that pays.
pub fn exchange(position: &Chess, mv: Move) -> i32 {
    haul(mv) - best_capture(&after(position, mv), mv.to()).map_or(0, |(_, profit)| profit)
}

/// The capture on a square that pays best, if any pays, with its profit.
pub fn best_capture(position: &Chess, square: Square) -> Option<(Move, i32)> {
    let captures = position.capture_moves().into_iter().filter(|mv| mv.to() == square);
    captures
        .map(|mv| (mv, exchange(position, mv)))
        .filter(|&(_, profit)| profit > 0)
        .max_by_key(|best| best.1)
}

/// A move that mates at once.
pub fn mating_move(position: &Chess) -> Option<Move> {
    position.legal_moves().into_iter().find(|&mv| after(position, mv).is_checkmate())
}

/// Whether the side to move is mated within so many moves, whatever it does. Only for one or two.
pub fn is_mated_within(position: &Chess, moves: i32) -> bool {
    let mates =
        |next: Chess| next.legal_moves().iter().any(|&mv| is_mated_within(&after(&next, mv), moves - 1));
    if moves == 0 || position.is_game_over() {
        return position.is_checkmate();
    }
    position.legal_moves().iter().all(|&mv| mates(after(position, mv)))
}

/// Whether the side to move mates in two, or wins so many centipawns with a capture, at once or after one check.
pub fn can_punish(position: &Chess, centipawns: i32) -> bool {
    let wins = |at: &Chess| at.capture_moves().iter().any(|&mv| exchange(at, mv) >= centipawns);
    let mut checks = position.legal_moves().into_iter().map(|mv| after(position, mv)).filter(Chess::is_check);
    wins(position)
        || checks.any(|next| {
            is_mated_within(&next, 1) || next.legal_moves().iter().all(|&mv| wins(&after(&next, mv)))
        })
}
