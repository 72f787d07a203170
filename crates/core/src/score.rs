//! Scores as they are reported.

use std::fmt;

use crate::game::Color;

/// A position's worth to the side to move. In JSON it is `{"cp": 31}` or `{"mate": -2}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Score {
    /// Hundredths of a pawn.
    #[serde(rename = "cp")]
    Centipawns(i32),
    /// Moves until mate: negative when the side to move is losing, and zero when it has lost.
    #[serde(rename = "mate")]
    Mate(i32),
}

#[doc(hidden)]
impl Score {
    /// UCI's word for its kind, and its number.
    pub fn parts(self) -> (&'static str, i32) {
        match self {
            Self::Centipawns(centipawns) => ("cp", centipawns),
            Self::Mate(moves) => ("mate", moves),
        }
    }

    /// The score of `mover`, from White's side.
    pub fn for_white(self, mover: Color) -> Self {
        match self {
            Self::Centipawns(centipawns) => Self::Centipawns(mover.fold_wb(centipawns, -centipawns)),
            Self::Mate(moves) => Self::Mate(mover.fold_wb(moves, -moves)),
        }
    }

    /// One number that orders all scores, with mates beyond every evaluation.
    pub fn as_centipawns(self) -> i32 {
        const MATE: i32 = 1_000_000;
        match self {
            Self::Centipawns(centipawns) => centipawns.clamp(-MATE / 2, MATE / 2),
            Self::Mate(moves) => {
                (MATE - moves.saturating_abs().min(MATE / 4)) * if moves > 0 { 1 } else { -1 }
            }
        }
    }
}

/// As people write it: `+0.31`, `#3` or `#-2`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Centipawns(0) => f.write_str("0.00"),
            Self::Centipawns(centipawns) => write!(f, "{:+.2}", f64::from(centipawns) / 100.0),
            Self::Mate(moves) => write!(f, "#{moves}"),
        }
    }
}

impl From<crate::search::Score> for Score {
    fn from(score: crate::search::Score) -> Self {
        score.mate_in_moves().map_or(Self::Centipawns(score.get()), Self::Mate)
    }
}
