//! The last few moves. People answer the move just made, go on with their plans, and overlook a thing twice.

use shakmaty::{Bitboard, Position, Role, Square};

use super::survey::Survey;
use crate::game::chess::Chess;
use crate::game::{History, Rules};

/// How many are remembered.
pub const PLIES: usize = 6;

#[derive(Clone, Copy)]
pub struct Played {
    pub role: Role,
    pub from: Square,
    /// For castling, the rook's square.
    pub to: Square,
    pub victim: Option<Role>,
}

/// All lists have the latest first, and go back no further than a pass.
pub struct Past {
    pub moves: Vec<Played>,
    /// The boards before the last two moves: the opponent's turn, and the mover's last.
    pub surveys: Vec<Survey>,
    /// The positions that could be repeated.
    pub keys: Vec<u64>,
}

impl Past {
    pub fn of(history: &History<Chess>) -> Self {
        let steps: Vec<_> = history.steps().collect();
        let steps = || steps.iter().rev().map_while(|(position, mv)| Some((position, (*mv)?)));
        let moves = steps().take(PLIES).map(|(position, mv)| {
            let played = mv.to_shakmaty(position.as_shakmaty().board());
            Played { role: played.role(), from: mv.from(), to: mv.to(), victim: played.capture() }
        });
        let reach = history.position().reversible_plies().min(100) as usize;
        Self {
            moves: moves.collect(),
            surveys: steps()
                .take(2)
                .map(|(position, _)| Survey::new(position.as_shakmaty().board()))
                .collect(),
            keys: steps().take(reach).map(|(position, _)| position.key()).collect(),
        }
    }

    /// Where the move so many plies before the last one ended, if there was one.
    pub fn arrival(&self, back: usize) -> Bitboard {
        self.moves.get(back).map_or(Bitboard::EMPTY, |played| played.to.into())
    }

    pub fn departure(&self, back: usize) -> Bitboard {
        self.moves.get(back).map_or(Bitboard::EMPTY, |played| played.from.into())
    }
}
