//! The lasting features of a position that a coach would point to, each with a rough worth and its words.
//!
//! The worths only rank one explanation against another. How much a move lost is always the engine's finding.

use shakmaty::{Bitboard, Board, Chess, Color, File, Position, Rank, Square, attacks};

use super::words::{in_reach, list, man, men, side};
use super::{Motif, Stance};

/// How one side stands in one feature.
#[derive(Clone, Copy, Default)]
pub struct Level {
    /// In centipawns. A weakness is negative.
    pub worth: i32,
    pub men: Bitboard,
    pub squares: Bitboard,
}

/// A feature that has changed in one line, and not so in the other.
pub struct Change<'a> {
    pub stance: Stance,
    pub owner: Color,
    /// For its owner.
    pub is_gain: bool,
    /// Before the move, and once it has changed.
    pub start: &'a Board,
    pub board: &'a Board,
    /// The men of `now` that were not among those of `before`, wherever they stood then.
    pub newcomers: Bitboard,
    /// Where a man stood before the move.
    pub origin: &'a dyn Fn(Square) -> Square,
    pub before: Level,
    pub now: Level,
    /// In the other line, and the move that starts that.
    pub otherwise: (Level, &'a str),
}

pub struct Feature {
    pub motif: Motif,
    /// Nothing where the feature does not matter.
    pub level: fn(&Chess, Color) -> Option<Level>,
    /// What the move does. Nothing for a change that explains no fault.
    pub words: fn(&Change) -> Option<String>,
}

pub const FEATURES: [Feature; 14] = [
    Feature { motif: Motif::KingCover, level: king_cover, words: king_cover_words },
    Feature { motif: Motif::KingAttack, level: king_attack, words: king_attack_words },
    Feature { motif: Motif::Castling, level: castling, words: castling_words },
    Feature { motif: Motif::PassedPawn, level: passed_pawn, words: passed_pawn_words },
    Feature { motif: Motif::DoubledPawns, level: doubled_pawns, words: |change| change.weakness("doubled") },
    Feature {
        motif: Motif::IsolatedPawn,
        level: isolated_pawns,
        words: |change| change.weakness("isolated"),
    },
    Feature { motif: Motif::BishopPair, level: bishop_pair, words: bishop_pair_words },
    Feature { motif: Motif::Outpost, level: outposts, words: |change| change.post("a knight on an outpost") },
    Feature {
        motif: Motif::SeventhRank,
        level: seventh_rank,
        words: |change| change.post("a rook on the seventh rank"),
    },
    Feature {
        motif: Motif::OpenFile,
        level: open_files,
        words: |change| change.post("a rook on an open file"),
    },
    Feature { motif: Motif::Centre, level: centre, words: |change| change.post("a pawn in the centre") },
    Feature { motif: Motif::Space, level: space, words: space_words },
    Feature { motif: Motif::ActiveKing, level: active_king, words: active_king_words },
    Feature { motif: Motif::Activity, level: activity, words: activity_words },
];

impl Change<'_> {
    fn pick(&self, allowed: String, missed: String) -> Option<String> {
        Some(if self.stance == Stance::Allowed { allowed } else { missed })
    }

    fn weakness(&self, kind: &str) -> Option<String> {
        let weak: Bitboard = self.newcomers.into_iter().flat_map(|pawn| file(pawn) & self.now.men).collect();
        let pawns = match weak.first()? {
            square if !weak.more_than_one() => format!("an {kind} pawn on {square}"),
            _ => format!("{kind} pawns on {}", list(weak)),
        };
        let owner = (!self.is_gain).then(|| side(self.owner))?;
        self.pick(format!("leaves {owner} with {pawns}"), format!("misses giving {owner} {pawns}"))
    }

    fn post(&self, asset: &str) -> Option<String> {
        let (square, owner) = (self.newcomers.first().filter(|_| self.is_gain)?, side(self.owner));
        self.pick(format!("gives {owner} {asset} at {square}"), format!("misses getting {asset} at {square}"))
    }
}

fn each(men: Bitboard, worth: i32) -> Option<Level> {
    Some(Level { worth: worth * men.count() as i32, men, squares: Bitboard::EMPTY })
}

fn pieces(board: &Board, owner: Color) -> Bitboard {
    board.by_color(owner) & !board.pawns() & !board.kings()
}

fn those(men: Bitboard, fits: impl Fn(Square) -> bool) -> Bitboard {
    men.into_iter().filter(|&square| fits(square)).collect()
}

fn file(square: Square) -> Bitboard {
    Bitboard::from_file(square.file())
}

fn next_files(square: Square) -> Bitboard {
    [-1, 1].into_iter().filter_map(|step| square.file().offset(step)).flat_map(Bitboard::from_file).collect()
}

/// From 0, on the owner's side of the board.
pub fn rank(square: Square, owner: Color) -> usize {
    owner.relative_rank(square.rank()) as usize
}

fn ahead(square: Square, owner: Color) -> Bitboard {
    those(Bitboard::FULL, |other| rank(other, owner) > rank(square, owner))
}

fn has_queen(position: &Chess, owner: Color) -> bool {
    position.board().by_piece(owner.queen()).any()
}

fn is_on_wing(king: Square) -> bool {
    !(File::D..=File::F).contains(&king.file())
}

/// The squares before a king on the wing, on files that have no pawn of its own within two ranks.
fn king_cover(position: &Chess, owner: Color) -> Option<Level> {
    let king = position.board().king_of(owner).filter(|_| has_queen(position, !owner))?;
    (is_on_wing(king) || king.file() == File::F).then_some(())?;
    let (front, pawns) =
        (attacks::king_attacks(king) & ahead(king, owner), position.board().by_piece(owner.pawn()));
    let step = owner.fold_wb(8, -8);
    let squares = those(front, |square| !pawns.contains(square) && !pawns.shift(-step).contains(square));
    Some(Level { worth: -110 * squares.count() as i32, men: king.into(), squares })
}

fn king_cover_words(change: &Change) -> Option<String> {
    let files = list(change.now.squares.into_iter().map(|square| format!("{}-", square.file())));
    let gap = format!("the {files}{}", if change.now.squares.more_than_one() { "files" } else { "file" });
    (!change.is_gain).then_some(())?;
    change.pick(
        format!("leaves the king without pawn cover on {gap}"),
        format!("misses leaving {}'s king without pawn cover on {gap}", side(change.owner)),
    )
}

/// The pieces that attack a square next to the enemy king.
fn king_attack(position: &Chess, owner: Color) -> Option<Level> {
    let board = position.board();
    let ring = attacks::king_attacks(board.king_of(!owner)?);
    let men = those(pieces(board, owner), |square| board.attacks_from(square).intersects(ring));
    let pair = if men.intersects(board.queens()) { 100 } else { 0 };
    let worth = [0, 0, pair, 200, 320][men.count().min(4)];
    Some(Level { worth: if has_queen(position, owner) { worth } else { worth / 2 }, men, squares: ring })
}

fn king_attack_words(change: &Change) -> Option<String> {
    let gang = (change.is_gain
        && change.now.men.count() > change.before.men.count().max(change.otherwise.0.men.count()))
    .then(|| men(change.board, change.now.men))?;
    change
        .pick(format!("lets {gang} bear down on the king"), format!("misses an attack on the king by {gang}"))
}

/// A king is best on the wing, and next best where it may still castle.
fn castling(position: &Chess, owner: Color) -> Option<Level> {
    let king = position.board().king_of(owner).filter(|_| has_queen(position, !owner))?;
    let worth = match position.castles().has_color(owner) {
        true => CAN_CASTLE,
        false if is_on_wing(king) && rank(king, owner) == 0 => CAN_CASTLE + 60,
        false => 0,
    };
    each(king.into(), worth)
}

const CAN_CASTLE: i32 = 80;

fn castling_words(change: &Change) -> Option<String> {
    let (king, owner) = (change.now.men.first()?, side(change.owner));
    (change.before.worth == CAN_CASTLE).then_some(())?;
    match change.is_gain {
        true => {
            (change.stance == Stance::Missed).then(|| format!("misses bringing the king to safety on {king}"))
        }
        false => change.pick(
            format!("leaves the king on {king}, unable to castle"),
            format!("misses leaving {owner}'s king on {king}, unable to castle"),
        ),
    }
}

fn is_passed(board: &Board, pawn: Square, owner: Color) -> bool {
    board.by_piece((!owner).pawn()).is_disjoint((file(pawn) | next_files(pawn)) & ahead(pawn, owner))
}

/// The one that has come furthest.
fn passed_pawn(position: &Chess, owner: Color) -> Option<Level> {
    let board = position.board();
    let pawn = board
        .by_piece(owner.pawn())
        .into_iter()
        .filter(|&pawn| is_passed(board, pawn, owner))
        .max_by_key(|&pawn| rank(pawn, owner));
    let Some(pawn) = pawn else { return Some(Level::default()) };
    let worth = [0, 40, 45, 70, 120, 200, 330, 0][rank(pawn, owner)] * urgency(board);
    Some(Level { worth, men: pawn.into(), squares: file(pawn) & ahead(pawn, owner) })
}

/// Passed pawns and kings count for more as the pieces go.
fn urgency(board: &Board) -> i32 {
    match (pieces(board, Color::White) | pieces(board, Color::Black)).count() {
        0 => 4,
        1..=3 => 2,
        _ => 1,
    }
}

fn passed_pawn_words(change: &Change) -> Option<String> {
    let (pawn, owner) = (change.now.men.first().filter(|_| change.is_gain)?, side(change.owner));
    let is_behind = |level: Level| {
        level.men.first().is_none_or(|other| rank(other, change.owner) < rank(pawn, change.owner))
    };
    (is_behind(change.before) && is_behind(change.otherwise.0)).then_some(())?;
    if is_passed(change.start, (change.origin)(pawn), change.owner) {
        return change.pick(
            format!("lets {owner}'s passed pawn reach {pawn}"),
            format!("misses pushing the passed pawn to {pawn}"),
        );
    }
    change.pick(
        format!("gives {owner} a passed pawn on {pawn}"),
        format!("misses getting a passed pawn on {pawn}"),
    )
}

fn doubled_pawns(position: &Chess, owner: Color) -> Option<Level> {
    let pawns = position.board().by_piece(owner.pawn());
    each(those(pawns, |pawn| (pawns & file(pawn)).more_than_one()), -25)
}

fn isolated_pawns(position: &Chess, owner: Color) -> Option<Level> {
    let pawns = position.board().by_piece(owner.pawn());
    each(those(pawns, |pawn| pawns.is_disjoint(next_files(pawn))), -35)
}

fn bishop_pair(position: &Chess, owner: Color) -> Option<Level> {
    let men = position.board().by_piece(owner.bishop());
    let is_pair = men.intersects(Bitboard::DARK_SQUARES) && men.intersects(Bitboard::LIGHT_SQUARES);
    Some(Level { worth: if is_pair { 60 } else { 0 }, men, squares: Bitboard::EMPTY })
}

fn bishop_pair_words(change: &Change) -> Option<String> {
    let owner = (!change.is_gain).then(|| side(change.owner))?;
    change.pick("gives up the bishop pair".into(), format!("misses breaking up {owner}'s bishop pair"))
}

/// Knights well forward that a pawn guards, and that no pawn can drive away.
fn outposts(position: &Chess, owner: Color) -> Option<Level> {
    let pawns = |color: Color| position.board().by_piece(color.pawn());
    let is_posted = |knight: Square| {
        (3..6).contains(&rank(knight, owner))
            && attacks::pawn_attacks(!owner, knight).intersects(pawns(owner))
            && pawns(!owner).is_disjoint(next_files(knight) & ahead(knight, owner))
    };
    each(those(position.board().by_piece(owner.knight()), is_posted), 60)
}

fn seventh_rank(position: &Chess, owner: Color) -> Option<Level> {
    each(
        position.board().by_piece(owner.rook()) & Bitboard::from_rank(owner.relative_rank(Rank::Seventh)),
        70,
    )
}

/// With few pawns most files are open, and none is worth a word.
fn open_files(position: &Chess, owner: Color) -> Option<Level> {
    let pawns = Some(position.board().pawns()).filter(|pawns| pawns.count() >= 8)?;
    each(those(position.board().by_piece(owner.rook()), |rook| pawns.is_disjoint(file(rook))), 40)
}

fn centre(position: &Chess, owner: Color) -> Option<Level> {
    let pawns = position.board().by_piece(owner.pawn());
    each(pawns & Bitboard::CENTER, 45).filter(|_| has_queen(position, owner))
}

/// The pawns in the other half of the board, on the four middle files.
fn space(position: &Chess, owner: Color) -> Option<Level> {
    let is_far = |pawn: Square| rank(pawn, owner) >= 4 && (File::C..=File::F).contains(&pawn.file());
    each(those(position.board().by_piece(owner.pawn()), is_far), 55).filter(|_| has_queen(position, owner))
}

fn space_words(change: &Change) -> Option<String> {
    // A pawn that gets there by a capture has only changed places with one of the other side's.
    let has_advanced = |&pawn: &Square| change.is_gain && (change.origin)(pawn).file() == pawn.file();
    let (square, owner) = (change.newcomers.into_iter().find(has_advanced)?, side(change.owner));
    change.pick(
        format!("lets {owner} gain space with a pawn on {square}"),
        format!("misses gaining space with a pawn on {square}"),
    )
}

/// In an ending, how near the king is to the centre.
fn active_king(position: &Chess, owner: Color) -> Option<Level> {
    let board = position.board();
    let king =
        board.king_of(owner).filter(|_| board.queens().is_empty() && pieces(board, !owner).count() <= 2)?;

    each(king.into(), -40 * steps_to_centre(king) as i32 * urgency(board))
}

fn steps_to_centre(king: Square) -> u32 {
    Bitboard::CENTER.into_iter().map(|square| square.distance(king)).fold(u32::MAX, u32::min)
}

fn active_king_words(change: &Change) -> Option<String> {
    let (king, owner) = (change.now.men.first()?, side(change.owner));
    let kings = [Some(king), change.start.king_of(change.owner), change.otherwise.0.men.first()];
    let [now, before, otherwise] = kings.map(|king| king.map(steps_to_centre));
    match change.is_gain {
        true if now < before.min(otherwise) => change.pick(
            format!("lets {owner}'s king come nearer the centre, to {king}"),
            format!("misses bringing the king nearer the centre, to {king}"),
        ),
        false if now > before.max(otherwise) => change.pick(
            format!("leaves the king further from the centre, on {king}"),
            format!("misses driving {owner}'s king from the centre, to {king}"),
        ),
        _ => None,
    }
}

/// The squares that a man attacks, but for those that its own side holds or an enemy pawn guards.
pub fn reach(board: &Board, square: Square) -> Bitboard {
    let Some(owner) = board.color_at(square) else { return Bitboard::EMPTY };
    let pawns = board.by_piece((!owner).pawn());
    those(board.attacks_from(square) & !board.by_color(owner), |to| {
        attacks::pawn_attacks(owner, to).is_disjoint(pawns)
    })
}

/// Centipawns for each square in a piece's reach.
const PER_MOVE: i32 = 8;

fn activity(position: &Chess, owner: Color) -> Option<Level> {
    let men = pieces(position.board(), owner);
    let moves = men.into_iter().map(|square| reach(position.board(), square).count());
    Some(Level { worth: PER_MOVE * moves.sum::<usize>() as i32, men, squares: Bitboard::EMPTY })
}

fn activity_words(change: &Change) -> Option<String> {
    let (otherwise, other_move) = change.otherwise;
    let (now, other, owner) = (change.now.worth / PER_MOVE, otherwise.worth / PER_MOVE, side(change.owner));
    // A trade takes moves away too, and leaves nobody cramped.
    (change.now.men.count() == otherwise.men.count() && now.abs_diff(other) >= 4).then_some(())?;
    let figures = format!("{}, against {other} after {other_move}", in_reach(now as usize));
    let pieces =
        change.now.men.single_square().map_or(format!("{owner}'s pieces"), |only| man(change.board, only));
    match change.is_gain {
        true => {
            change.pick(format!("frees {pieces} ({figures})"), format!("misses freeing {pieces} ({figures})"))
        }
        false => change
            .pick(format!("cramps {pieces} ({figures})"), format!("misses cramping {pieces} ({figures})")),
    }
}
