//! How games end.

use std::fmt;

use super::Color;
use crate::text::plain_dashes;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Win(Color),
    Draw,
}

impl Outcome {
    /// What `side` scored: 2 for a win, 1 for a draw, 0 for a loss.
    pub fn half_points(self, side: Color) -> u8 {
        match self {
            Self::Win(winner) => 2 * u8::from(winner == side),
            Self::Draw => 1,
        }
    }

    /// Reads a result as PGN, a book or a score sheet writes it.
    pub fn parse(text: &str) -> Option<Self> {
        match text {
            "1-0" => return Some(Self::Win(Color::White)),
            "0-1" => return Some(Self::Win(Color::Black)),
            "1/2-1/2" => return Some(Self::Draw),
            _ => {}
        }
        let plain = plain_dashes(text)
            .replace([' ', '(', ')'], "")
            .replace("--", "-")
            .replace(':', "-")
            .replace('O', "0");
        let halved = ["1/2", "1⁄2", "0.5", "0,5"].iter().fold(plain, |text, half| text.replace(half, "½"));
        match &halved[..] {
            "1-0" => Some(Self::Win(Color::White)),
            "0-1" => Some(Self::Win(Color::Black)),
            "½-½" | "½" | "=-=" => Some(Self::Draw),
            _ => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Win(Color::White) => "1-0",
            Self::Win(Color::Black) => "0-1",
            Self::Draw => "1/2-1/2",
        })
    }
}

/// A rule that ends a game, or a point of Turf Wars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Checkmate,
    Stalemate,
    InsufficientMaterial,
    FiftyMoves,
    Repetition,
    Goal,
    OwnGoal,
    /// A game between engines has reached [`LONGEST_GAME`](super::Rules::LONGEST_GAME).
    TurnLimit,
    LateTurn,
    EndOfHalf,
}

/// In Cute Chess's words, where it has any.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::InsufficientMaterial => "insufficient mating material",
            Self::FiftyMoves => "fifty moves rule",
            Self::Repetition => "3-fold repetition",
            Self::Goal => "a goal",
            Self::OwnGoal => "an own goal",
            Self::TurnLimit => "the limit on turns",
            Self::LateTurn => "a late turn",
            Self::EndOfHalf => "the end of the half",
        })
    }
}

/// An end that the rules themselves declare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    pub outcome: Outcome,
    pub rule: Rule,
}

impl Ending {
    pub fn win(side: Color, rule: Rule) -> Self {
        Self { outcome: Outcome::Win(side), rule }
    }

    pub fn draw(rule: Rule) -> Self {
        Self { outcome: Outcome::Draw, rule }
    }
}
