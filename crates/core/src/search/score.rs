//! Scores, and what a stored score is worth.

use std::ops::{Add, Neg, Sub};

use super::MAX_PLY;
use crate::game::Verdict;

/// Centipawns for the side to move, or a forced end so many plies from the root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

impl Score {
    pub const DRAW: Self = Self(0);
    /// Above every score.
    pub const INFINITE: Self = Self(Self::WIN + 1);
    /// The most that an evaluation can claim.
    pub const MAX_CENTIPAWNS: i32 = 8_000;
    const WIN: i32 = 32_000;
    /// Plies to a win can add up beyond one line's length as they pass through the table.
    const SLOWEST_WIN: i32 = Self::WIN - 8 * MAX_PLY as i32;

    /// A win that the tablebases promise at the root, with no mate in sight.
    const KNOWN_WIN: i32 = 20_000;
    const SLOWEST_KNOWN_WIN: i32 = Self::KNOWN_WIN - 8 * MAX_PLY as i32;

    /// An evaluation, held within [`Score::MAX_CENTIPAWNS`].
    #[inline]
    pub fn from_centipawns(centipawns: i32) -> Self {
        Self(centipawns.clamp(-Self::MAX_CENTIPAWNS, Self::MAX_CENTIPAWNS))
    }

    #[inline]
    pub const fn win_in(plies: usize) -> Self {
        Self(Self::WIN - plies as i32)
    }

    #[inline]
    pub fn of(verdict: Verdict, ply: usize) -> Self {
        match verdict {
            Verdict::Won => Self::win_in(ply),
            Verdict::Drawn => Self::DRAW,
            Verdict::Lost => -Self::win_in(ply),
        }
    }

    /// A result from the tablebases, so many plies from the root.
    #[inline]
    pub fn known(verdict: Verdict, ply: usize) -> Self {
        let score = Self::of(verdict, ply);
        score - score.0.signum() * (Self::WIN - Self::KNOWN_WIN)
    }

    /// Centipawns, unless the score is decisive.
    #[inline]
    pub fn get(self) -> i32 {
        self.0
    }

    #[inline]
    pub fn is_win(self) -> bool {
        self.0 >= Self::SLOWEST_KNOWN_WIN
    }

    #[inline]
    pub fn is_loss(self) -> bool {
        self.0 <= -Self::SLOWEST_KNOWN_WIN
    }

    #[inline]
    pub fn is_decisive(self) -> bool {
        self.0.abs() >= Self::SLOWEST_KNOWN_WIN
    }

    /// Plies until the game ends, if that end has been seen.
    #[inline]
    pub fn plies_to_end(self) -> Option<i32> {
        (self.0.abs() >= Self::SLOWEST_WIN).then(|| Self::WIN - self.0.abs())
    }

    /// Moves until mate, negative when losing.
    pub fn mate_in_moves(self) -> Option<i32> {
        self.plies_to_end().map(|plies| self.0.signum() * ((plies + 1) / 2))
    }

    /// The same end, counted from `plies` further down the line. The table counts from the stored position,
    /// since it can be met again at another distance from the root.
    #[inline]
    pub fn counted_from(self, plies: i32) -> Self {
        if self.is_decisive() { self + self.0.signum() * plies } else { self }
    }

    /// Halfway to `other`.
    #[inline]
    pub fn softened(self, other: Self) -> Self {
        self.tempered(other, 1)
    }

    /// The mean of `other` and `weight` times this score, unless either is decisive: a mate that is claimed
    /// must be the one that was proved.
    #[inline]
    pub fn tempered(self, other: Self, weight: i32) -> Self {
        if self.is_decisive() || other.is_decisive() {
            self
        } else {
            Self((self.0 * weight + other.0) / (weight + 1))
        }
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline]
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline]
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl Sub for Score {
    type Output = i32;

    #[inline]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

/// How a score relates to a position's true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// It says nothing.
    None = 0,
    /// The value is at least the score.
    Lower = 1,
    /// The value is at most the score.
    Upper = 2,
    Exact = 3,
}

impl Bound {
    /// What a search of this window proved by returning `score`.
    #[inline]
    pub fn of(score: Score, alpha: Score, beta: Score) -> Self {
        match score {
            _ if score >= beta => Self::Lower,
            _ if score <= alpha => Self::Upper,
            _ => Self::Exact,
        }
    }

    /// Whether this bound at `score` shows on which side of `threshold` the value lies.
    #[inline]
    pub fn decides(self, score: Score, threshold: Score) -> bool {
        self as u8 & if score >= threshold { Self::Lower } else { Self::Upper } as u8 != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_are_counted_in_moves() {
        let scores = [Score::win_in(1), Score::win_in(3), -Score::win_in(2), -Score::win_in(0), Score::DRAW];
        assert_eq!(scores.map(Score::mate_in_moves), [Some(1), Some(2), Some(-1), Some(0), None]);
    }

    #[test]
    fn a_stored_mate_keeps_its_distance_from_the_position() {
        assert_eq!(Score::win_in(9).counted_from(4).counted_from(-2), Score::win_in(7));
        assert_eq!((-Score::win_in(8)).counted_from(4).counted_from(-6), -Score::win_in(10));
        assert_eq!(Score::from_centipawns(50).counted_from(4).get(), 50);
    }

    #[test]
    fn no_evaluation_passes_for_a_mate() {
        assert!(!Score::from_centipawns(i32::MAX).is_decisive());
    }
}
