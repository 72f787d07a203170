//! The motifs, gathered into the things that a player can work on.

use crate::review::{Motif, Stance};

/// A title, and what to do about it.
pub fn lesson(motif: Motif, stance: Stance) -> (&'static str, &'static str) {
    use Motif::*;
    let is_missed = stance == Stance::Missed;
    match motif {
        HangingPiece | UnderdefendedPiece | LoosePawn if is_missed => (
            "Taking what is offered",
            "After each of the opponent's moves, look at every capture that you have.",
        ),
        HangingPiece | UnderdefendedPiece | LoosePawn => (
            "Leaving men to be taken",
            "Before you move, count the attackers and defenders of the man that moves, and of those that it guarded.",
        ),
        Mate | BackRankMate | SmotheredMate if is_missed => {
            ("Finding mates", "When the other king has few squares, try every check before any other move.")
        }
        Mate | BackRankMate | SmotheredMate | MateThreat => (
            "Mating threats",
            "Near either king, ask what each check and each queen move would do, and keep a flight square.",
        ),
        Fork | DoubleAttack => {
            ("Forks", "Note the undefended men of both sides, and look for one move that hits two.")
        }
        Pin | Skewer => {
            ("Pins and skewers", "Look for a king or a queen on one line with another man, on both sides.")
        }
        DiscoveredAttack | DoubleCheck => {
            ("Discovered attacks", "Look through the man that stands before each bishop, rook and queen.")
        }
        TrappedPiece => ("Trapped pieces", "Count the safe squares of a piece that has gone far forward."),
        RemovedDefender | OverloadedDefender | Deflection => (
            "Undermining defenders",
            "Find the men that have one defender, and ask whether it can be taken or drawn away.",
        ),
        Material | WrongCapture | Sacrifice | OnlyMove => (
            "Calculating to the end",
            "Follow checks, captures and threats until the position is quiet, and only then count the material.",
        ),
        Stalemate | PerpetualCheck | Repetition => (
            "Drawing resources",
            "When far ahead or far behind, look for stalemate and for checks that never end.",
        ),
        KingCover | KingAttack | ExposedKing | Castling => (
            "King safety",
            "Castle early, keep the pawns before the king, and count the pieces that bear on it.",
        ),
        Promotion | PassedPawn => {
            ("Passed pawns", "Push your own, and blockade the opponent's before they run.")
        }
        DoubledPawns | IsolatedPawn | Centre | Space | PawnBreak => (
            "Pawn play",
            "Before a pawn move or a trade, picture the pawns that it leaves, and the breaks for both sides.",
        ),
        Development | Tempo => (
            "Gaining time",
            "Bring out a new piece with each move, to a square from which it cannot be chased.",
        ),
        BishopPair | Outpost | SeventhRank | OpenFile | Invasion | PassivePiece | Activity => {
            ("Active pieces", "With nothing forcing to do, find your worst piece and a better square for it.")
        }
        Trade | UnequalTrade | QueenTrade => (
            "When to trade",
            "Trade when ahead, keep pieces on when behind, and give your worst piece for their best.",
        ),
        ActiveKing | PawnEnding | Opposition | DrawnEnding | Ending => {
            ("Endgame technique", "Bring the king forward, and work out the ending before you trade into it.")
        }
    }
}
