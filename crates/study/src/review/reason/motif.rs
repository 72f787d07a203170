//! The names of the things that a reason can be about.

use serde::{Deserialize, Serialize};

macro_rules! motifs {
    ($($variant:ident $name:literal,)*) => {
        /// What a reason is about. Stored summaries hold these names, so none is ever renamed or dropped.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        pub enum Motif {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl Motif {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

// The tactics come first, up to `Material`. Of two that start with the same move, the one listed first names it.
motifs! {
    BackRankMate "back-rank mate",
    SmotheredMate "smothered mate",
    Mate "mate",
    Stalemate "stalemate",
    PerpetualCheck "perpetual check",
    Repetition "repetition",
    HangingPiece "hanging piece",
    DoubleCheck "double check",
    DiscoveredAttack "discovered attack",
    Fork "fork",
    Skewer "skewer",
    TrappedPiece "trapped piece",
    Pin "pin",
    RemovedDefender "removed defender",
    OverloadedDefender "overloaded defender",
    Deflection "deflection",
    Promotion "promotion",
    UnderdefendedPiece "underdefended piece",
    LoosePawn "loose pawn",
    DoubleAttack "double attack",
    MateThreat "mate threat",
    Material "material",
    KingCover "king's cover",
    KingAttack "attack on the king",
    ExposedKing "exposed king",
    Castling "castling",
    PassedPawn "passed pawn",
    DoubledPawns "doubled pawns",
    IsolatedPawn "isolated pawn",
    BishopPair "bishop pair",
    Outpost "outpost",
    SeventhRank "seventh rank",
    OpenFile "open file",
    Development "development",
    Centre "centre",
    Space "space",
    PawnBreak "pawn break",
    Invasion "invasion",
    PassivePiece "passive piece",
    Activity "piece activity",
    ActiveKing "active king",
    Tempo "tempo",
    WrongCapture "wrong capture",
    Trade "trade",
    UnequalTrade "unequal trade",
    QueenTrade "queen trade",
    PawnEnding "pawn ending",
    Opposition "opposition",
    DrawnEnding "drawn ending",
    Ending "ending",
    OnlyMove "only move",
    Sacrifice "sacrifice",
}

/// Whose chance a claim is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Stance {
    /// The opponent's, after the move.
    Allowed,
    /// The mover's, with a better move.
    Missed,
    /// The mover's, with this move.
    Found,
}

impl Stance {
    pub(super) fn verb(self) -> &'static str {
        ["allows", "misses", "finds"][self as usize]
    }
}

impl Motif {
    pub fn is_mate(self) -> bool {
        matches!(self, Self::BackRankMate | Self::SmotheredMate | Self::Mate)
    }

    /// Whether it wins material or decides the game by force.
    pub fn is_tactic(self) -> bool {
        self <= Self::Material
    }

    /// The first of the motifs that are about one thing, so that naming two of them would say it twice.
    pub(super) fn subject(self) -> Self {
        match self {
            Self::KingAttack | Self::ExposedKing | Self::Castling | Self::MateThreat => Self::KingCover,
            Self::IsolatedPawn => Self::DoubledPawns,
            Self::Space | Self::PawnBreak => Self::Centre,
            Self::Outpost
            | Self::SeventhRank
            | Self::OpenFile
            | Self::Development
            | Self::Invasion
            | Self::PassivePiece => Self::Activity,
            Self::UnequalTrade
            | Self::QueenTrade
            | Self::PawnEnding
            | Self::DrawnEnding
            | Self::BishopPair => Self::Trade,
            Self::Opposition => Self::ActiveKing,
            _ if self.is_tactic() => Self::Material,
            _ => self,
        }
    }

    /// The kind of fault, as `motif` has it in JSON.
    pub fn fault(self, stance: Stance) -> String {
        match (stance, self) {
            (Stance::Missed, _) if self.is_mate() => "missed mate".into(),
            (Stance::Missed, Self::HangingPiece | Self::UnderdefendedPiece | Self::LoosePawn) => {
                "missed material".into()
            }
            (Stance::Missed, _) => format!("missed {}", self.name()),
            _ if self.is_mate() => "allowed mate".into(),
            (_, Self::Material) => "lost material".into(),
            _ => self.name().into(),
        }
    }
}
