//! What a sentence asserts, as data that can be drawn, and checked with the rules alone.

use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Square};

use super::line::Line;
use super::{Motif, Stance};

/// Squares are named as in `e4`, and moves are in UCI's notation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Claim {
    /// The position before the move.
    pub fen: String,
    pub stance: Stance,
    /// It starts with the move played or, if the stance is `missed`, with the better one.
    pub line: Vec<String>,
    /// The plies of `line` that come before the part that the sentence quotes.
    pub unquoted: usize,
    /// What the sentence is about.
    #[serde(flatten)]
    pub pattern: Pattern,
    /// Further tactics in `line`.
    pub others: Vec<Pattern>,
    /// The men that the quoted moves win, such as `rook`, with even trades left out.
    pub won: Vec<String>,
    /// Those that the winner gives for them.
    pub given: Vec<String>,
    /// How the engine's line goes on after `line`, to a quiet end. What is `won` stays won through it.
    pub sequel: Vec<String>,
    /// The line that `line` is compared with, from the same position.
    pub instead: Vec<String>,
    /// Whose king, pawns or pieces the two lines leave different: `White` or `Black`.
    pub owner: Option<String>,
}

/// Something to be seen on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Pattern {
    pub motif: Motif,
    /// It holds after so many plies of the claim's line.
    pub ply: usize,
    /// The man that acts comes first.
    pub men: Vec<Man>,
    pub arrows: Vec<Arrow>,
    pub squares: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Man {
    pub square: String,
    /// FEN's letter.
    pub piece: char,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Arrow {
    pub from: String,
    pub to: String,
}

/// A [`Pattern`] before it is put into text.
#[derive(Clone, Debug)]
pub(super) struct Sketch {
    pub motif: Motif,
    pub ply: usize,
    pub men: Vec<Square>,
    pub arrows: Vec<(Square, Square)>,
    pub squares: Bitboard,
}

impl Sketch {
    pub fn new(motif: Motif, ply: usize, men: impl IntoIterator<Item = Square>) -> Self {
        Self { motif, ply, men: men.into_iter().collect(), arrows: Vec::new(), squares: Bitboard::EMPTY }
    }

    /// One man, with an arrow to each of those that it bears on.
    pub fn attack(motif: Motif, ply: usize, from: Square, targets: impl IntoIterator<Item = Square>) -> Self {
        let sketch = Self::new(motif, ply, [from].into_iter().chain(targets));
        Self { arrows: sketch.men[1..].iter().map(|&to| (from, to)).collect(), ..sketch }
    }

    /// The move of a line that follows `ply`, as an arrow.
    pub fn of_move(motif: Motif, line: &Line, ply: usize) -> Self {
        Self::new(motif, ply, [line.from(ply)]).with_arrow(line.from(ply), line.to(ply))
    }

    pub fn with_arrow(mut self, from: Square, to: Square) -> Self {
        self.arrows.push((from, to));
        self
    }

    pub fn pattern(&self, line: &Line) -> Pattern {
        let man = |&square: &Square| {
            Some(Man { square: square.to_string(), piece: line.board(self.ply).piece_at(square)?.char() })
        };
        let arrow = |(from, to): &(Square, Square)| Arrow { from: from.to_string(), to: to.to_string() };
        Pattern {
            motif: self.motif,
            ply: self.ply,
            men: self.men.iter().filter_map(man).collect(),
            arrows: self.arrows.iter().map(arrow).collect(),
            squares: self.squares.into_iter().map(|square| square.to_string()).collect(),
        }
    }
}

impl Claim {
    pub(super) fn new(stance: Stance, line: &Line, unquoted: usize, sketch: &Sketch) -> Self {
        Self {
            fen: line.fen(),
            stance,
            line: line.texts(),
            unquoted,
            pattern: sketch.pattern(line),
            others: Vec::new(),
            won: Vec::new(),
            given: Vec::new(),
            sequel: Vec::new(),
            instead: Vec::new(),
            owner: None,
        }
    }
}
