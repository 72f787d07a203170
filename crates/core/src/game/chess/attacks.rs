//! The squares that a man attacks, for the search.
//!
//! Sliders' attacks are worked out by hyperbola quintessence. shakmaty's magic bitboards take fewer steps, but the
//! network's rows keep pushing their 700 KB out of the cache. Only WebAssembly uses them, since it has no
//! instruction that reverses bytes.

pub use shakmaty::attacks::{between, king_attacks, knight_attacks, pawn_attacks, ray};
use shakmaty::{Bitboard, Piece, Role, Square};

/// The other squares of each square's two diagonals, and of its file.
static LINES: [[u64; 3]; 64] = {
    let mut lines = [[0; 3]; 64];
    let mut number = 0;
    while number < 64 {
        let square = Square::new(number as u32);
        let diagonals = shakmaty::attacks::bishop_attacks(square, Bitboard::EMPTY).0;
        let (above, below) = (u64::MAX << number, !(u64::MAX << number));
        let left = 0x0101_0101_0101_0101 * ((1 << (number % 8)) - 1);
        let rising = diagonals & (above & !left | below & left);
        lines[number] = [rising, diagonals ^ rising, (0x0101_0101_0101_0101 << (number % 8)) ^ (1 << number)];
        number += 1;
    }
    lines
};

/// A rook's attacks along a rank, by what stands on its six inner squares, and by the rook's file.
static ALONG_RANK: [[u8; 8]; 64] = {
    let mut table = [[0; 8]; 64];
    let mut case = 0;
    while case < 64 * 8 {
        let (inner, file) = (case / 8, case % 8);
        table[inner][file] =
            shakmaty::attacks::rook_attacks(Square::new(file as u32), Bitboard(2 * inner as u64)).0 as u8;
        case += 1;
    }
    table
};

/// A subtraction borrows as far as the first blocker. With the ranks reversed it does so the other way.
#[inline(always)]
fn along(line: u64, square: Square, occupied: Bitboard) -> u64 {
    let (blockers, slider) = (occupied.0 & line, 1_u64 << square as u32);
    (blockers.wrapping_sub(slider) ^ blockers.swap_bytes().wrapping_sub(slider.swap_bytes()).swap_bytes())
        & line
}

#[inline(always)]
pub fn bishop_attacks(square: Square, occupied: Bitboard) -> Bitboard {
    if cfg!(target_family = "wasm") {
        return shakmaty::attacks::bishop_attacks(square, occupied);
    }
    let [rising, falling, _] = LINES[square as usize];
    Bitboard(along(rising, square, occupied) | along(falling, square, occupied))
}

#[inline(always)]
pub fn rook_attacks(square: Square, occupied: Bitboard) -> Bitboard {
    if cfg!(target_family = "wasm") {
        return shakmaty::attacks::rook_attacks(square, occupied);
    }
    let ([.., file], rank) = (LINES[square as usize], square as u32 & 56);
    let sideways = ALONG_RANK[(occupied.0 >> rank >> 1) as usize % 64][square.file() as usize];
    Bitboard(along(file, square, occupied) | u64::from(sideways) << rank)
}

#[inline(always)]
pub fn queen_attacks(square: Square, occupied: Bitboard) -> Bitboard {
    bishop_attacks(square, occupied) | rook_attacks(square, occupied)
}

#[inline]
pub fn attacks(square: Square, piece: Piece, occupied: Bitboard) -> Bitboard {
    match piece.role {
        Role::Pawn => pawn_attacks(piece.color, square),
        Role::Knight => knight_attacks(square),
        Role::Bishop => bishop_attacks(square, occupied),
        Role::Rook => rook_attacks(square, occupied),
        Role::Queen => queen_attacks(square, occupied),
        Role::King => king_attacks(square),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn attacks_are_shakmatys(some: u64, others: u64) {
            for (square, role) in Square::ALL.into_iter().flat_map(|square| Role::ALL.map(|role| (square, role))) {
                let (piece, occupied) = (role.of(shakmaty::Color::White), Bitboard(some & others));
                prop_assert_eq!(attacks(square, piece, occupied), shakmaty::attacks::attacks(square, piece, occupied));
            }
        }
    }
}
