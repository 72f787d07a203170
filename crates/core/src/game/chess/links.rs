//! Threats and pawn pairs: the inputs of the network that link two men.
//!
//! A threat is one man attacking or defending another. Kings take no part, and a threat that another one implies is
//! left out, such as a bishop's on a queen. A pawn pair is two pawns on one file, or on neighbouring files. So two men
//! have one link at most, and it is found from either end. Changing any of this changes what saved networks mean.

use std::sync::LazyLock;

use shakmaty::{Bitboard, Color, Piece, Role, Square};

use super::attacks;
use super::placement::{Flip, Man, Placement};
use crate::memory::Pages;

const THREATS: usize = 53_312;
const PAWN_PAIRS: usize = 1_488;
pub const LINKS: usize = THREATS + PAWN_PAIRS;
/// More than any position has: a man makes eight threats at most, and a pawn two, besides half of its 17 pairs.
const MOST_LINKS: usize = 512;

/// A link's row under each [flip](Flip::number), so that one load serves both sides' views.
type Rows = [u16; Flip::COUNT];

/// The rows of each link, by its [`place`].
pub struct Numbering(Pages<Rows>);

pub static NUMBERING: LazyLock<Numbering> = LazyLock::new(|| {
    let mut table = Pages::<Rows>::zeroed(Man::FIRST_KING.pow(2) / 2).expect("there is memory for 2 MiB");
    for (row, ends) in threats().chain(pawn_pairs()).enumerate() {
        for flip in Flip::ALL {
            table[place(ends.map(|man| man.flipped(flip)))][flip.number()] = row as u16;
        }
    }
    Numbering(table)
});

/// Where two men stand in a triangular table, whichever comes first.
#[inline(always)]
fn place([one, other]: [Man; 2]) -> usize {
    let (low, high) = (one.index().min(other.index()), one.index().max(other.index()));
    high * (high - 1) / 2 + low
}

/// As White sees them, by attacker, victim, and the square of each. Two men of one role attack each other, and the higher one counts.
fn threats() -> impl Iterator<Item = [Man; 2]> {
    let pieces = || {
        let sides = [Color::White, Color::Black].into_iter();
        sides.flat_map(|color| Role::ALL[..5].iter().map(move |role| role.of(color)))
    };
    let counts = |attacker: Piece, victim: &Piece| match attacker.role {
        Role::Pawn => matches!(victim.role, Role::Knight | Role::Rook),
        Role::Bishop | Role::Rook => victim.role != Role::Queen,
        _ => true,
    };
    let lines = |attacker: Piece, victim: Piece| {
        let sources = if attacker.role == Role::Pawn { !Bitboard::BACKRANKS } else { Bitboard::FULL };
        sources.into_iter().flat_map(move |from| {
            let targets = attacks::attacks(from, attacker, Bitboard::EMPTY).into_iter();
            let counted = targets.filter(move |&to| attacker.role != victim.role || from > to);
            counted.map(move |to| [Man::new(attacker, from), Man::new(victim, to)])
        })
    };
    pieces().flat_map(move |attacker| {
        pieces()
            .filter(move |victim| counts(attacker, victim))
            .flat_map(move |victim| lines(attacker, victim))
    })
}

/// By the first pawn and then the second, where White's come before Black's.
fn pawn_pairs() -> impl Iterator<Item = [Man; 2]> {
    let pawns = [Color::White, Color::Black]
        .into_iter()
        .flat_map(|color| (!Bitboard::BACKRANKS).into_iter().map(move |square| (color.pawn(), square)));
    pawns.clone().enumerate().flat_map(move |(place, (pawn, square))| {
        let near = pawns.clone().skip(place + 1).filter(move |other| files_around(square).contains(other.1));
        near.map(move |other| [Man::new(pawn, square), Man::new(other.0, other.1)])
    })
}

/// The other squares of its file, and those of the neighbouring files.
#[inline(always)]
fn files_around(square: Square) -> Bitboard {
    Bitboard(0x0101_0101_0101_0101 * u64::from((7_u16 << square.file() as u16 >> 1) as u8)).without(square)
}

/// A list of links.
pub struct Links {
    rows: [Rows; MOST_LINKS],
    count: usize,
}

impl Links {
    pub const NONE: Self = Self { rows: [[0; Flip::COUNT]; MOST_LINKS], count: 0 };

    #[inline(always)]
    pub fn rows(&self, flip: Flip) -> impl ExactSizeIterator<Item = u16> + Clone {
        self.rows[..self.count % MOST_LINKS].iter().map(move |rows| rows[flip.number()])
    }

    /// Lists the links that `men` has and another position lacks, given the squares on which the two differ.
    #[inline(always)]
    pub fn list(&mut self, numbering: &Numbering, men: &Placement, changes: Bitboard) {
        let (occupied, mut count) = (men.occupied(), 0);
        let mut push = |one: Man, other: Man| {
            self.rows[count % MOST_LINKS] = numbering.0[place([one, other])];
            count += 1;
        };

        let mut unlisted = occupied & !men.role(Role::King);
        for square in changes & unlisted {
            unlisted.toggle(square);
            for other in partners(men, square) & unlisted {
                push(men.man(square), men.man(other));
            }
        }
        // Two men who stayed gain a link when the line between them opens. Until its turn a vacated square still
        // blocks, so that a line through several of them is listed once.
        let mut blockers = occupied | changes;
        for square in changes & !occupied {
            blockers.toggle(square);
            let diagonal = attacks::bishop_attacks(square, blockers) & unlisted;
            let straight = attacks::rook_attacks(square, blockers) & unlisted;
            let mut sliders = diagonal & men.diagonal_sliders() | straight & men.straight_sliders();
            while let Some(slider) = sliders.first() {
                let line = attacks::ray(square, slider);
                sliders &= !line;
                if let Some(other) = (line & (diagonal | straight)).without(slider).first() {
                    push(men.man(slider), men.man(other));
                }
            }
        }
        self.count = count;
    }
}

/// The men whom the one on `square` has a link with, and perhaps kings.
#[inline(always)]
fn partners(men: &Placement, square: Square) -> Bitboard {
    let if_among = |set: Bitboard| Bitboard((set.0 >> square as u32 & 1).wrapping_neg());
    let mutual = |reach: Bitboard, movers: Bitboard| reach & (movers | if_among(movers));
    let (pawns, prey) = (men.role(Role::Pawn), men.role(Role::Knight) | men.role(Role::Rook));
    let [ahead, behind] = [Color::White, Color::Black].map(|color| attacks::pawn_attacks(color, square));
    let (white, black) = (pawns & men.side(Color::White), pawns & men.side(Color::Black));
    mutual(attacks::bishop_attacks(square, men.occupied()), men.diagonal_sliders())
        | mutual(attacks::rook_attacks(square, men.occupied()), men.straight_sliders())
        | mutual(attacks::knight_attacks(square), men.role(Role::Knight))
        | (ahead & if_among(white) | behind & if_among(black)) & prey
        | (ahead & black | behind & white) & if_among(prey)
        | files_around(square) & pawns & if_among(pawns)
}

/// All rows of a position in one view, straight from the definition.
#[cfg(test)]
pub fn rows_by_definition(men: &Placement, flip: Flip) -> Vec<u16> {
    static ALL: LazyLock<Vec<[Man; 2]>> = LazyLock::new(|| threats().chain(pawn_pairs()).collect());
    let holds = |row: usize| {
        let ends = ALL[row].map(|man| man.flipped(flip));
        ends.iter().all(|&man| men.occupied().contains(man.square()) && men.man(man.square()) == man)
            && (row >= THREATS
                || (attacks::between(ends[0].square(), ends[1].square()) & men.occupied()).is_empty())
    };
    (0..ALL.len()).filter(|&row| holds(row)).map(|row| row as u16).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::chess::Board;
    use crate::game::chess::testing::random_game;

    #[test]
    fn the_rows_are_as_many_as_networks_have() {
        assert_eq!([threats().count(), pawn_pairs().count()], [THREATS, PAWN_PAIRS]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(8))]

        #[test]
        fn the_links_listed_are_those_that_one_position_has_and_the_other_lacks(seed: u64) {
            let flip = Flip::ALL[seed as usize / 2 % 4];
            let boards: Vec<_> = random_game(seed).steps().map(|(chess, _)| Board::from(&chess).men).collect();
            let rows: Vec<_> = boards.iter().map(|men| rows_by_definition(men, flip)).collect();
            for (one, men) in boards.iter().enumerate() {
                for other in one.saturating_sub(9)..boards.len().min(one + 3) {
                    let mut links = Links::NONE;
                    links.list(&NUMBERING, men, men.changes(&boards[other]));
                    let mut listed = links.rows(flip).collect::<Vec<_>>();
                    listed.sort();
                    let gained = rows[one].iter().copied().filter(|row| !rows[other].contains(row));
                    prop_assert_eq!(listed, gained.collect::<Vec<_>>());
                }
            }
        }
    }
}
