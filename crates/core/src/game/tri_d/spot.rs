//! Places where a square can be, sets of them, and their names.

use std::fmt;
use std::ops::{BitAnd, BitOr, Not};

use shakmaty::Color;

const FIXED: u8 = 48;

/// The 48 fixed squares, level by level, and then the four corners of each [`Berth`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot(pub u8);

/// Where an attack board can hang: above or below one of the twelve pegs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Berth(pub u8);

impl Spot {
    pub const COUNT: usize = FIXED as usize + 4 * Berth::COUNT as usize;

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// `None` on a fixed level.
    #[inline]
    pub fn berth(self) -> Option<Berth> {
        self.0.checked_sub(FIXED).map(|corners| Berth(corners / 4))
    }

    /// Its file and rank on the flat chart, from zero.
    #[inline]
    pub fn chart(self) -> (u8, u8) {
        match self.berth().map(Berth::peg) {
            None => (2 + self.0 % 4, self.0 / 16 * 6 + 1 + self.0 / 4 % 4),
            Some(peg) => (peg % 2 * 6 + self.0 % 2, peg / 4 * 6 + peg / 2 % 2 * 4 + self.0 / 2 % 2),
        }
    }

    /// Its x, y and z in space.
    #[inline]
    pub fn place(self) -> [i8; 3] {
        let (file, rank) = self.chart();
        let (level, row) = (rank as i8 / 6, rank as i8 % 6);
        let lift = self.berth().map_or(0, |berth| if berth.is_above() { 1 } else { -1 });
        [[0, 1, 1, 2, 3, 4, 4, 5][usize::from(file)], 2 * level + row, 2 * level + 2 + lift]
    }

    #[inline]
    pub fn promotes(self, side: Color) -> bool {
        side.fold_wb(self.chart().1 >= 16, self.chart().1 < 2)
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, rank) = self.chart();
        write!(f, "{}{}", char::from(b'a' + file), rank + 1)
    }
}

impl Berth {
    pub const COUNT: u8 = 24;

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self)
    }

    /// Four to a level: near left, near right, far left, far right.
    #[inline]
    pub fn peg(self) -> u8 {
        self.0 / 2
    }

    #[inline]
    pub fn is_above(self) -> bool {
        self.0 % 2 == 1
    }

    /// The fixed square that its peg is on.
    pub fn peg_square(self) -> Spot {
        Spot(self.peg() / 4 * 16 + self.peg() / 2 % 2 * 12 + self.peg() % 2 * 3)
    }

    /// Its corner that corresponds to that spot of another berth.
    #[inline]
    pub fn corner(self, like: Spot) -> Spot {
        Spot(FIXED + 4 * self.0 + like.0 % 4)
    }

    #[inline]
    pub fn spots(self) -> Spots {
        Spots::run(self.corner(Spot(0)), 0xf)
    }
}

/// Such as `c2u`.
impl fmt::Display for Berth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.peg_square(), if self.is_above() { 'u' } else { 'd' })
    }
}

/// A set of spots, which iterates over them in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spots([u64; 3]);

impl Spots {
    pub const NONE: Self = Self([0; 3]);
    pub const FIXED: Self = Self([(1 << FIXED) - 1, 0, 0]);

    #[inline]
    fn run(first: Spot, bits: u64) -> Self {
        Self([0, 1, 2].map(|word| if first.0 / 64 == word { bits << (first.0 % 64) } else { 0 }))
    }

    #[inline]
    pub fn contains(self, spot: Spot) -> bool {
        self.0[spot.index() / 64] >> (spot.0 % 64) & 1 != 0
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] == 0
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn with(self, spot: Spot) -> Self {
        self | Self::run(spot, 1)
    }

    #[inline]
    pub fn without(self, spot: Spot) -> Self {
        self & !Self::run(spot, 1)
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Spot> {
        let [low, middle, mut high] = self.0;
        let mut first = u128::from(middle) << 64 | u128::from(low);
        std::iter::from_fn(move || {
            let place = if first != 0 {
                first.trailing_zeros()
            } else {
                128 + std::num::NonZero::new(high)?.trailing_zeros()
            };
            if first != 0 {
                first &= first - 1
            } else {
                high &= high - 1
            }
            Some(Spot(place as u8))
        })
    }
}

impl FromIterator<Spot> for Spots {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Spot>>(spots: I) -> Self {
        spots.into_iter().fold(Self::NONE, Self::with)
    }
}

impl BitAnd for Spots {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self([0, 1, 2].map(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for Spots {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self([0, 1, 2].map(|word| self.0[word] | other.0[word]))
    }
}

/// The complement has bits beyond the last spot, and is only for masking.
impl Not for Spots {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
