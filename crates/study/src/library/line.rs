//! An entry's main line as it is stored. Its first byte says which of three forms it has.

use std::sync::LazyLock;

use shakmaty::san::San;
use shakmaty::{Bitboard, Position, Role, attacks};
use tabiya_core::game::chess::{Chess, Move};
use tabiya_core::game::{History, Rules, Variant};
use tabiya_record::Opening;

use super::replay::Replay;

/// Chess from its usual start: the moves' [codes](super::replay).
const USUAL: u8 = 0;
/// Chess from another: the length of its FEN, that, and the codes.
const SET_UP: u8 = 1;
/// Any other game, or a match. For each position of each part: its key, White's half points in the end or
/// [`UNFINISHED`], and the length and text of the move played there. A part's last has no move.
const VISITS: u8 = 2;
pub const UNFINISHED: u8 = 3;

pub static START: LazyLock<Replay> = LazyLock::new(|| Replay::new(&shakmaty::Chess::new()));

/// A Bloom filter of pawn structures. It holds those of a game, and about one in twelve of the others.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Structures([u64; 2]);

impl Structures {
    #[inline]
    pub fn of([white, black]: [Bitboard; 2]) -> Self {
        let mixed = (white.0.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) ^ black.0)
            .wrapping_mul(0xd6e8_feb8_6659_fd93);
        let hash = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        Self([1 << (hash >> 58) | 1 << (hash >> 52 & 63), 1 << (hash >> 46 & 63)])
    }

    #[inline]
    pub fn may_hold(self, Self([first, second]): Self) -> bool {
        first & !self.0[0] | second & !self.0[1] == 0
    }
}

/// A main line of chess while it is being written, with what searches need to know of it.
pub struct ChessLine {
    pub bytes: Vec<u8>,
    position: shakmaty::Chess,
    pub replay: Replay,
    pub structures: Structures,
    /// Those of its positions that may have a name.
    landmarks: Vec<shakmaty::Chess>,
    pub plies: usize,
}

impl ChessLine {
    pub fn usual() -> Self {
        let mut bytes = Vec::with_capacity(120);
        bytes.push(USUAL);
        let (position, structures) = (shakmaty::Chess::new(), Structures::of(START.pawns()));
        Self { bytes, position, replay: *START, structures, landmarks: Vec::with_capacity(6), plies: 0 }
    }

    pub fn of(history: &History<Chess>) -> Self {
        let (mut line, fen) = (Self::usual(), history.start().fen());
        if fen != Chess::start(Variant::Chess).fen() {
            line.bytes = [&[SET_UP, fen.len() as u8], fen.as_bytes()].concat();
            line.position = history.start().as_shakmaty().clone();
            (line.replay, line.landmarks) = (Replay::new(&line.position), vec![line.position.clone()]);
            line.structures = Structures::of(line.replay.pawns());
        }
        for (position, mv) in history.steps() {
            match mv {
                Some(mv) => line.play(mv.to_shakmaty(line.position.board())),
                None => line.pass(&position),
            }
        }
        line
    }

    /// The place in the list of its last position that has a name.
    pub fn opening(&self) -> Option<u16> {
        self.landmarks.iter().rev().find_map(Opening::number_of)
    }

    /// There is none unless the move is legal, and has one meaning. The line is of no use after that.
    #[inline]
    pub fn play_san(&mut self, san: San) -> Option<()> {
        let (mover, mv) = (self.position.turn(), only_candidate(&self.position, san));
        self.play(mv.or_else(|| san.to_move(&self.position).ok())?);
        let board = self.position.board();
        self.position.king_attackers(board.king_of(mover)?, !mover, board.occupied()).is_empty().then_some(())
    }

    /// The move must be legal.
    #[inline]
    fn play(&mut self, mv: shakmaty::Move) {
        self.replay.encode(Some(mv), &mut self.bytes);
        self.position.play_unchecked(mv);
        if mv.role() == Role::Pawn || mv.capture() == Some(Role::Pawn) {
            let (Structures([first, second]), Structures(all)) =
                (Structures::of(self.replay.pawns()), self.structures);
            self.structures = Structures([all[0] | first, all[1] | second]);
        }
        self.count_ply();
    }

    #[inline(always)]
    fn count_ply(&mut self) {
        self.plies += 1;
        if Opening::may_be(&self.position) {
            self.landmarks.push(self.position.clone());
        }
    }

    fn pass(&mut self, before: &Chess) {
        self.replay.encode(None, &mut self.bytes);
        self.position = before.passed().as_ref().unwrap_or(before).as_shakmaty().clone();
        self.count_ply();
    }
}

/// The move, if it is an ordinary one that only one man could make. It may leave the king in check. This takes a
/// fraction of the time of listing the legal ones.
#[inline]
fn only_candidate(position: &shakmaty::Chess, san: San) -> Option<shakmaty::Move> {
    let San::Normal { role, file, rank, capture, to, promotion: None } = san else { return None };
    let (board, turn) = (position.board(), position.turn());
    let origins = match role {
        Role::Pawn if Bitboard::BACKRANKS.contains(to) || capture != file.is_some() => return None,
        Role::Pawn if !capture => {
            let back = turn.fold_wb(-8, 8);
            let behind = Bitboard::from(to).shift(back);
            behind | (behind & !board.occupied()).shift(back) & turn.relative_rank(shakmaty::Rank::Second)
        }
        _ => attacks::attacks(to, role.of(!turn), board.occupied()),
    };
    let named = file.map_or(Bitboard::FULL, Bitboard::from) & rank.map_or(Bitboard::FULL, Bitboard::from);
    let from = (origins & named & board.by_piece(role.of(turn))).single_square()?;
    let fits = if capture { position.them() } else { !board.occupied() };
    fits.contains(to).then(|| shakmaty::Move::Normal {
        role,
        from,
        to,
        capture: board.role_at(to),
        promotion: None,
    })
}

/// Adds a part to a line of [`VISITS`].
pub fn add_visits<R: Rules>(line: &mut Vec<u8>, history: &History<R>, half_points: u8) {
    line.extend(line.is_empty().then_some(VISITS));
    let keys = history.steps().map(|(position, _)| position.key()).chain([history.position().key()]);
    for (key, text) in keys.zip(history.move_texts().into_iter().chain([String::new()])) {
        line.extend(key.to_le_bytes().into_iter().chain([half_points, text.len() as u8]).chain(text.bytes()));
    }
}

/// For each part that reaches a position: White's half points, and the first move there, which is empty at its end.
pub fn visits(line: &[u8], key: u64) -> impl Iterator<Item = (u8, &str)> {
    let (mut rest, mut is_found) = (line.strip_prefix(&[VISITS]).unwrap_or_default(), false);
    std::iter::from_fn(move || {
        loop {
            let [found @ .., half_points, length] = <[u8; 10]>::try_from(rest.split_off(..10)?).ok()?;
            let text = str::from_utf8(rest.split_off(..usize::from(length))?).ok()?;
            let is_first = !is_found && u64::from_le_bytes(found) == key;
            is_found = (is_found || is_first) && !text.is_empty();
            if is_first {
                return Some((half_points, text));
            }
        }
    })
}

/// The codes of a line from the usual start.
pub fn usual_codes(line: &[u8]) -> Option<&[u8]> {
    line.strip_prefix(&[USUAL])
}

/// The start and the codes of a line of chess.
pub fn chess(line: &[u8]) -> Option<(Replay, &[u8])> {
    match line {
        [USUAL, codes @ ..] => Some((*START, codes)),
        [SET_UP, length, rest @ ..] => {
            let (fen, codes) = rest.split_at_checked(usize::from(*length))?;
            let start = Chess::parse_composed(str::from_utf8(fen).ok()?, Variant::Chess960).ok()?.position;
            Some((Replay::new(start.as_shakmaty()), codes))
        }
        _ => None,
    }
}

/// The moves that some codes stand for from the usual start, up to any that is not legal. `None` is a pass.
pub fn moves(mut codes: &[u8]) -> impl Iterator<Item = Option<Move>> {
    let (mut replay, mut position) = (*START, Chess::start(Variant::Chess));
    std::iter::from_fn(move || {
        let step = replay.decode(&mut codes)?;
        let mv = step.uci().map(|uci| uci.to_move(position.as_shakmaty())).transpose().ok()?;
        let mv = mv.map(Move::from_shakmaty);
        replay.play(step);
        position.play_or_pass(mv).map(|()| mv)
    })
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};
    use shakmaty::{File, Square};
    use tabiya_core::game::Random;

    use super::*;

    #[test]
    fn a_move_is_read_as_shakmaty_reads_it_whether_legal_or_not() {
        let (random, mut legal) = (&mut Random::seed_from_u64(3), 0);
        for _ in 0..20 {
            let mut position = shakmaty::Chess::new();
            while let Some(&mv) =
                position.legal_moves().choose(random).filter(|_| position.fullmoves().get() < 60)
            {
                for _ in 0..200 {
                    let (role, to) =
                        (Role::ALL[random.random_range(0..6)], Square::new(random.random_range(0..64)));
                    let file = random.random_ratio(1, 3).then(|| File::new(random.random_range(0..8)));
                    let san =
                        San::Normal { role, file, rank: None, capture: random.random(), to, promotion: None };
                    let mut line = ChessLine {
                        position: position.clone(),
                        replay: Replay::new(&position),
                        ..ChessLine::usual()
                    };
                    let expected = san.to_move(&position).ok().map(|mv| position.clone().play(mv).unwrap());
                    legal += usize::from(expected.is_some());
                    assert_eq!(line.play_san(san).map(|()| line.position), expected, "{san}");
                }
                position.play_unchecked(mv);
            }
        }
        assert!(legal > 5000);
    }
}
