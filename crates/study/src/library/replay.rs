//! Chess moves in a byte each, and a board that plays them back without looking for legal moves.
//!
//! Each man keeps a number for life, which is the high half of the byte. The low half says where it goes, as in SCID.
//! Only a queen's move on a diagonal takes a second byte. Libraries hold these bytes, so their meaning must not change.

use shakmaty::uci::UciMove;
use shakmaty::{
    Bitboard, Board, ByColor, ByRole, CastlingMode, Color, FromSetup, Position, Role, Setup, Square,
};

const PAWN: u8 = Role::Pawn as u8;
const QUEEN: u8 = Role::Queen as u8;
const KING: u8 = Role::King as u8;
/// A king's codes past its eight steps.
const CASTLE_SHORT: u8 = 8;
const CASTLE_LONG: u8 = 9;
const PASS: u8 = 10;
/// A pawn's other codes are three directions for each of the five things that it may become.
const DOUBLE_STEP: u8 = 15;
const NOWHERE: u8 = 64;

/// Where each code leads, by role and square. Role 0 is a black pawn.
static DESTINATIONS: [[[u8; 16]; 64]; 8] = {
    const KNIGHT: [(i8, i8); 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
    const STEPS: [(i8, i8); 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
    let (mut table, mut place) = ([[[NOWHERE; 16]; 64]; 8], 0);
    while place < 7 * 64 * 16 {
        let (role, square, code) = (place / 1024, place / 16 % 64, place % 16);
        let (file, rank, low) = (square as i8 % 8, square as i8 / 8, code as i8 % 8);
        let (across, up) = match (role, code) {
            (0 | 1, 15) => (0, 4 * role as i8 - 2),
            (0 | 1, _) => (code as i8 % 3 - 1, 2 * role as i8 - 1),
            (2, ..8) => KNIGHT[code],
            (3, ..8) => (low - file, low - file),
            (3, _) => (low - file, file - low),
            (4 | 5, ..8) => (low - file, 0),
            (4 | 5, _) => (0, low - rank),
            (6, ..8) => STEPS[code],
            _ => (0, 0),
        };
        let (file, rank) = (file + across, rank + up);
        if (across != 0 || up != 0) && file >= 0 && file < 8 && rank >= 0 && rank < 8 {
            table[role][square][code] = (8 * rank + file) as u8;
        }
        place += 1;
    }
    table
};

/// A move. Castling is the king's onto its rook, and a pass is the king's to its own square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    from: u8,
    to: u8,
    /// A role's number, or 0.
    promotion: u8,
}

impl Step {
    /// Every [`Step::number`] is less.
    pub const COUNT: usize = 1 << 15;

    pub fn number(self) -> usize {
        usize::from(self.from) | usize::from(self.to) << 6 | usize::from(self.promotion) << 12
    }

    /// There is none for a pass.
    pub fn uci(self) -> Option<UciMove> {
        let [from, to] = [self.from, self.to].map(|square| Square::new(square.into()));
        (from != to).then(|| UciMove::Normal { from, to, promotion: Role::try_from(self.promotion).ok() })
    }
}

/// A position. Whatever bytes it is given, it stays within its arrays.
#[derive(Clone, Copy)]
pub struct Replay {
    /// By a role's number.
    roles: [u64; 8],
    /// Black's, then White's.
    sides: [u64; 2],
    /// The rooks that may still castle.
    castling: u64,
    /// The number of the man on each square, with 16 added for White.
    men: [u8; 64],
    /// Each man's square, and its role.
    squares: [u8; 32],
    kinds: [u8; 32],
    /// The square that a pawn has just passed over, or 0.
    passed: u8,
    is_whites_turn: bool,
    head_count: u8,
}

impl Replay {
    pub fn new(position: &shakmaty::Chess) -> Self {
        let mut replay = Self {
            roles: [0; 8],
            sides: [0; 2],
            castling: position.castles().castling_rights().0,
            men: [0; 64],
            squares: [0; 32],
            kinds: [0; 32],
            passed: position.legal_ep_square().map_or(0, u8::from),
            is_whites_turn: position.turn().is_white(),
            head_count: position.board().occupied().count() as u8,
        };
        for (color, first) in [(Color::Black, 0), (Color::White, 16)] {
            for (square, man) in position.board().by_color(color).into_iter().zip(first..first + 16) {
                replay.kinds[usize::from(man)] = position.board().role_at(square).map_or(0, u8::from);
                replay.put(man, square.into());
            }
        }
        replay
    }

    #[inline]
    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        Bitboard(self.roles[role as usize] & self.sides[usize::from(color.is_white())])
    }

    /// White's, then Black's.
    #[inline]
    pub fn pawns(&self) -> [Bitboard; 2] {
        Color::ALL.map(|color| self.pieces(color, Role::Pawn))
    }

    #[inline]
    pub fn head_count(&self) -> u8 {
        self.head_count
    }

    /// Whether the two would count as a repetition.
    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        (self.sides, self.is_whites_turn, self.castling)
            == (other.sides, other.is_whites_turn, other.castling)
            && self.roles == other.roles
            && self.en_passant() == other.en_passant()
    }

    /// Castling rights do not return. And once no man can be captured or promoted, a pawn stays on its file.
    pub fn may_become(&self, later: &Self) -> bool {
        let ([white, black], [later_white, later_black]) = (self.pawns(), later.pawns());
        let behind = |pawns: Bitboard, back: i32| {
            [1, 2, 4].into_iter().fold(pawns, |all, ranks| all | all.shift(back * ranks))
        };
        let are_files_settled = self.head_count == later.head_count
            && (white | black).count() == (later_white | later_black).count();
        later.castling & !self.castling == 0
            && (!are_files_settled
                || white.is_subset(behind(later_white, -8)) && black.is_subset(behind(later_black, 8)))
    }

    /// Only if a capture there is legal.
    #[inline]
    fn en_passant(&self) -> Option<Square> {
        let (square, turn) = (Square::new(self.passed.into()), Color::from_white(self.is_whites_turn));
        if self.passed == 0
            || (shakmaty::attacks::pawn_attacks(!turn, square) & self.pieces(turn, Role::Pawn)).is_empty()
        {
            return None;
        }
        let by_role = ByRole::new_with(|role| Bitboard(self.roles[role as usize]));
        let by_color = ByColor::new_with(|color| Bitboard(self.sides[usize::from(color.is_white())]));
        let board = Board::try_from_bitboards(by_role, by_color).ok()?;
        let setup = Setup { board, turn, ep_square: Some(square), ..Setup::empty() };
        shakmaty::Chess::from_setup(setup, CastlingMode::Chess960).ok()?.legal_ep_square()
    }

    /// Appends the code of a legal move or a pass, and plays it.
    #[inline(always)]
    pub fn encode(&mut self, mv: Option<shakmaty::Move>, codes: &mut Vec<u8>) {
        let king = self.pieces(Color::from_white(self.is_whites_turn), Role::King).0.trailing_zeros() as u8;
        let step = mv.map_or(Step { from: king, to: king, promotion: 0 }, |mv| Step {
            from: mv.from().map_or(king, u8::from),
            to: mv.to().into(),
            promotion: mv.promotion().map_or(0, u8::from),
        });
        let man = self.men[usize::from(step.from) % 64];
        let found = first_place(self.destinations(man), step.to);
        let code = match (mv, found) {
            (None, _) => PASS,
            (Some(mv), _) if mv.is_castle() => {
                if step.to > step.from {
                    CASTLE_SHORT
                } else {
                    CASTLE_LONG
                }
            }
            (_, Some(code)) => code + 3 * step.promotion.saturating_sub(PAWN),
            // A queen's own file leads nowhere, so it can stand for this.
            (_, None) => step.from % 8,
        };
        codes.push(man << 4 | code);
        codes.extend((found.is_none() && self.kinds[usize::from(man) % 32] == QUEEN).then_some(step.to));
        self.play(step);
    }

    /// Takes the next move from some codes, unless they end before it does.
    #[inline(always)]
    pub fn decode(&self, codes: &mut &[u8]) -> Option<Step> {
        let byte = *codes.split_off_first()?;
        let (man, code) = (byte >> 4 | u8::from(self.is_whites_turn) << 4, byte & 15);
        let (from, kind) = (self.squares[usize::from(man)], self.kinds[usize::from(man)]);
        let rooks = self.castling & self.sides[usize::from(self.is_whites_turn)];
        let to = match self.destinations(man)[usize::from(code)] {
            NOWHERE if kind == QUEEN => *codes.split_off_first()?,
            NOWHERE if code == CASTLE_SHORT => rooks.checked_ilog2()? as u8,
            NOWHERE if code == CASTLE_LONG => rooks.trailing_zeros() as u8,
            NOWHERE => from,
            to => to,
        };
        let promotion = if kind == PAWN && (3..DOUBLE_STEP).contains(&code) { PAWN + code / 3 } else { 0 };
        Some(Step { from, to: to % 64, promotion })
    }

    #[inline(always)]
    pub fn play(&mut self, Step { from, to, promotion }: Step) {
        let (us, man) = (usize::from(self.is_whites_turn), self.men[usize::from(from) % 64]);
        let (kind, passed) = (self.kinds[usize::from(man) % 32], std::mem::take(&mut self.passed));
        self.is_whites_turn ^= true;
        if from == to {
            return;
        }
        self.castling &= !(bit(from) | bit(to) | if kind == KING { self.sides[us] } else { 0 });
        self.lift(from);
        if self.sides[us] & bit(to) != 0 {
            let (rook, files) = (self.lift(to), if to > from { [6, 5] } else { [2, 3] });
            self.put(man, from & 56 | files[0]);
            return self.put(rook, from & 56 | files[1]);
        }
        let victim = if kind == PAWN && to == passed && passed != 0 { to ^ 8 } else { to };
        if self.sides[1 - us] & bit(victim) != 0 {
            self.lift(victim);
            self.head_count = self.head_count.saturating_sub(1);
        }
        self.passed = if kind == PAWN && from.abs_diff(to) == 16 { to ^ 8 } else { 0 };
        self.kinds[usize::from(man) % 32] = kind.max(promotion);
        self.put(man, to);
    }

    #[inline]
    fn destinations(&self, man: u8) -> &'static [u8; 16] {
        let (kind, square) = (self.kinds[usize::from(man) % 32], self.squares[usize::from(man) % 32]);
        &DESTINATIONS[usize::from(kind & !u8::from(kind == PAWN && man < 16)) % 8][usize::from(square) % 64]
    }

    #[inline]
    fn toggle(&mut self, man: u8, square: u8) {
        self.roles[usize::from(self.kinds[usize::from(man) % 32]) % 8] ^= bit(square);
        self.sides[usize::from(man >= 16)] ^= bit(square);
    }

    #[inline]
    fn put(&mut self, man: u8, square: u8) {
        (self.men[usize::from(square) % 64], self.squares[usize::from(man) % 32]) = (man, square);
        self.toggle(man, square);
    }

    /// Returns the man.
    #[inline]
    fn lift(&mut self, square: u8) -> u8 {
        let man = self.men[usize::from(square) % 64];
        self.toggle(man, square);
        man
    }
}

/// Without a branch: the lowest byte that is zero borrows, and so gets its high bit.
#[inline]
fn first_place(squares: &[u8; 16], square: u8) -> Option<u8> {
    let ones = u128::MAX / 255;
    let differences = u128::from_le_bytes(*squares) ^ (ones * u128::from(square));
    let place = (differences.wrapping_sub(ones) & ones << 7).trailing_zeros() / 8;
    (place < 16).then_some(place as u8)
}

#[inline]
fn bit(square: u8) -> u64 {
    1 << (square % 64)
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};
    use tabiya_core::game::chess::Chess;
    use tabiya_core::game::{Random, Rules, Variant};

    use super::*;

    #[test]
    fn random_games_are_played_back_as_they_were_played() {
        let random = &mut Random::seed_from_u64(1);
        for variant in [Variant::Chess, Variant::Chess960].repeat(60) {
            let mut position = Chess::random_start(variant, random);
            let mut writer = Replay::new(position.as_shakmaty());
            for _ in 0..300 {
                let Some(&mv) = position.legal_moves().choose(random) else { break };
                let mv = (random.random_ratio(49, 50) || position.is_check()).then_some(mv);
                let (mut reader, mut codes) = (writer, Vec::new());
                let expected = mv.map(|mv| mv.to_shakmaty(position.as_shakmaty().board()));
                writer.encode(expected, &mut codes);
                let step = reader.decode(&mut &codes[..]).unwrap();
                assert_eq!(step.uci().map(|uci| uci.to_move(position.as_shakmaty()).unwrap()), expected);
                reader.play(step);
                position.play_or_pass(mv).unwrap();
                assert!(reader.is(&Replay::new(position.as_shakmaty())), "{}", position.fen());
                assert_eq!(
                    usize::from(reader.head_count()),
                    position.as_shakmaty().board().occupied().count()
                );
            }
        }
    }

    #[test]
    fn any_bytes_can_be_played() {
        let random = &mut Random::seed_from_u64(2);
        let start = Replay::new(&shakmaty::Chess::new());
        let plies = (0..200).map(|_| {
            let bytes: [u8; 200] = random.random();
            let (mut replay, mut codes) = (start, &bytes[..]);
            std::iter::from_fn(|| replay.decode(&mut codes).inspect(|&step| replay.play(step))?.uci()).count()
        });
        assert!(plies.sum::<usize>() > 200);
    }
}
