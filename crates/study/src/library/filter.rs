//! Which entries are meant.

use serde::{Deserialize, Serialize};
use tabiya_core::game::{Color, Rules, Variant};
use tabiya_record::Speed;

use super::Result;

/// An entry must meet all that is given.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Filter {
    /// The player of this name or, if there is none, all whose names hold its words. Case and accents do not count.
    pub player: Option<String>,
    /// In place of a player: the user, under any of their names, in their own collection.
    pub mine: Option<bool>,
    /// That player's.
    pub color: Option<Side>,
    /// Words of its name, or codes: `B90`, `B9`, `B20-B99`.
    pub opening: Option<String>,
    pub result: Option<Verdict>,
    pub variant: Option<Variant>,
    /// One that the main line reaches, by any order of moves.
    pub position: Option<Position>,
    /// Men on squares, White's in capitals: `Nd5 Pe4 pd6`. One position must meet this and the next two.
    pub men: Option<String>,
    /// White's against Black's: `KRPvKR`. A star allows any number, or none: `KRP*vKRP*`.
    pub material: Option<String>,
    /// A FEN with the same pawns, and no others.
    pub pawns: Option<String>,
    /// Those three count with the colours changed, too.
    pub either_color: Option<bool>,
    /// Bounds on the mean of the players' ratings.
    pub min_rating: Option<u16>,
    pub max_rating: Option<u16>,
    /// The first and the last day, month or year.
    pub since: Option<String>,
    pub until: Option<String>,
    /// Words of its name.
    pub event: Option<String>,
    pub speed: Option<Speed>,
    pub collection: Option<String>,
    pub ids: Option<Vec<String>>,
    /// The deleted entries, in place of the others.
    pub deleted: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    White,
    Black,
}

/// A result. `won` and `lost` are from the side of the filter's player or colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    #[serde(rename = "1-0")]
    WhiteWon,
    #[serde(rename = "0-1")]
    BlackWon,
    #[serde(rename = "1/2-1/2", alias = "draw", alias = "drawn")]
    Drawn,
    #[serde(rename = "*", alias = "unfinished")]
    Unfinished,
    Won,
    Lost,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "SoughtPosition"))]
pub struct Position {
    pub variant: Variant,
    pub fen: String,
}

impl Position {
    pub(super) fn parse<R: Rules>(&self) -> Result<R> {
        Ok(self.variant.infer(|variant| R::parse(&self.fen, variant))?.position)
    }
}

impl From<Side> for Color {
    fn from(side: Side) -> Self {
        Self::from_white(side == Side::White)
    }
}

impl From<Color> for Side {
    fn from(color: Color) -> Self {
        color.fold_wb(Self::White, Self::Black)
    }
}
