//! The games on offer.

use std::fmt;
use std::str::FromStr;

use super::{Parsed, PositionError};
use crate::text::quote;

/// A game, with the conventions that its positions and moves are written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Variant {
    #[default]
    Chess,
    Chess960,
    TurfWars,
    TriD,
}

impl Variant {
    /// The variant whose rules this one is played by.
    pub fn game(self) -> Self {
        if self == Self::Chess960 { Self::Chess } else { self }
    }

    /// The variant whose notation covers all the positions of this one's game.
    pub fn widest(self) -> Self {
        if self == Self::Chess { Self::Chess960 } else { self }
    }

    /// Reads a position of this variant. Castling rights that only Chess960 allows make one of chess one of that.
    pub fn infer<R>(
        self,
        parse: impl Fn(Self) -> Result<Parsed<R>, PositionError>,
    ) -> Result<Parsed<R>, PositionError> {
        let ordinary = parse(self)?;
        let shuffled =
            (self == Self::Chess && ordinary.repair.is_some()).then(|| parse(Self::Chess960).ok()).flatten();
        Ok(shuffled.filter(|parsed| parsed.repair.is_none()).unwrap_or(ordinary))
    }

    /// The value of PGN's `Variant` tag, which ordinary chess goes without. Cute Chess knows Chess960 by no
    /// other name than this, which python-chess and Lichess read too.
    pub fn pgn_name(self) -> Option<&'static str> {
        match self {
            Self::Chess => None,
            Self::Chess960 => Some("fischerandom"),
            Self::TurfWars => Some("Turf Wars"),
            Self::TriD => Some("Tri-D"),
        }
    }

    /// The UCI options that make an engine play this.
    pub fn uci_options(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Chess => &[],
            Self::Chess960 => &[("UCI_Chess960", "true")],
            Self::TurfWars => &[("UCI_Variant", "turfwars")],
            Self::TriD => &[("UCI_Variant", "trid")],
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Chess => "chess",
            Self::Chess960 => "chess960",
            Self::TurfWars => "turfwars",
            Self::TriD => "trid",
        })
    }
}

impl FromStr for Variant {
    type Err = String;

    /// Reads our own names, and those that Lichess and Cute Chess write.
    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_lowercase().replace([' ', '-', '_'], "").as_str() {
            "chess" | "standard" | "normal" | "fromposition" => Ok(Self::Chess),
            "chess960" | "fischerandom" | "fischerrandom" | "frc" => Ok(Self::Chess960),
            "turfwars" => Ok(Self::TurfWars),
            "trid" | "tridchess" => Ok(Self::TriD),
            _ => Err(format!(
                "unknown variant {}; tabiya plays chess, chess960, turfwars and trid",
                quote(name)
            )),
        }
    }
}
