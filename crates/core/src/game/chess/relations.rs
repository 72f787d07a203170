//! What the men do to each other, as inputs of the network.
//!
//! From pieces and squares alone, a network needs many neurons to tell what is attacked or which lines are
//! open. Bitboards tell it at once. Each relation is a few small counts about one side, and has its own
//! weights. Changing any of them changes what every saved network means.

use shakmaty::{Bitboard, ByColor, Color, Role, Square};

use super::attacks;
use super::placement::{Placement, advance, pawn_attacks};
use super::reach::Reach;

/// Relations of one kind: one for each side and each combination of `N` counts.
struct Family<const N: usize> {
    first: usize,
    /// How many values of each count are told apart. Higher ones are the same as the highest.
    values: [usize; N],
    end: usize,
}

const fn family<const N: usize>(first: usize, values: [usize; N]) -> Family<N> {
    let (mut size, mut count) = (2, 0);
    while count < N {
        size *= values[count];
        count += 1;
    }
    Family { first, values, end: first + size }
}

const ATTACKED: Family<4> = family(0, [6, 4, 4, 2]);
const LOOSE: Family<5> = family(ATTACKED.end, [3, 3, 2, 3, 3]);
const PINNED: Family<3> = family(LOOSE.end, [2, 6, 3]);
const CHECKS: Family<5> = family(PINNED.end, [2, 3, 3, 3, 3]);
const SHELTER: Family<5> = family(CHECKS.end, [2, 6, 4, 3, 4]);
const PASSER: Family<4> = family(SHELTER.end, [6, 5, 2, 6]);
const MINOR_ROOM: Family<3> = family(PASSER.end, [7, 9, 3]);
const MAJOR_ROOM: Family<2> = family(MINOR_ROOM.end, [11, 11]);
const ARMY: Family<5> = family(MAJOR_ROOM.end, [2, 3, 3, 4, 9]);

pub const RELATIONS: usize = ARMY.end;

/// Reports the number of each relation that holds.
#[inline(always)]
pub fn relations(men: &Placement, turn: Color, reach: ByColor<&Reach>, mut found: impl FnMut(usize)) {
    for side in [turn, !turn] {
        let (ours, theirs) = (reach[side], reach[!side]);
        let mut survey = Survey { men, side, ours, theirs, waits: side != turn, found: &mut found };
        survey.attacked_men();
        survey.loose_men();
        survey.pins();
        survey.king_safety();
        survey.passed_pawns();
        survey.room();
        survey.army();
    }
}

/// Finds the relations of one side.
struct Survey<'a, F> {
    men: &'a Placement,
    side: Color,
    ours: &'a Reach,
    theirs: &'a Reach,
    /// It is the other side's turn.
    waits: bool,
    found: F,
}

impl<F: FnMut(usize)> Survey<'_, F> {
    #[inline(always)]
    fn report<const N: usize>(&mut self, family: &Family<N>, counts: [usize; N]) {
        let mut number = usize::from(self.waits);
        for (count, values) in counts.into_iter().zip(family.values) {
            number = number * values + count.min(values - 1);
        }
        (self.found)(family.first + number);
    }

    /// Each man under attack: his role, his cheapest attacker, how well he is guarded, and whether there is a
    /// second attacker.
    #[inline(always)]
    fn attacked_men(&mut self) {
        let (ours, theirs) = (self.ours, self.theirs);
        for square in self.men.side(self.side) & theirs.all {
            let attacker = among(square, [theirs.pawns, theirs.below_rook(), theirs.below_queen()]);
            let guard = among(square, [ours.all, ours.twice | ours.pawns, ours.pawns]);
            self.report(
                &ATTACKED,
                [self.men.role_number(square), attacker, guard, among(square, [theirs.twice])],
            );
        }
    }

    /// What the next move could attack: unguarded minors, rooks and queen, men that a pawn can be pushed at,
    /// and in how many ways a cheaper man can get at the queen.
    #[inline(always)]
    fn loose_men(&mut self) {
        let (men, ours, theirs, occupied) = (self.men, self.ours, self.theirs, self.men.occupied());
        let loose = men.side(self.side) & !ours.all & !theirs.all;
        let pushes = advance(men.pieces(!self.side, Role::Pawn), !self.side) & !occupied;
        let kicked = pawn_attacks(pushes & !ours.pawns & (theirs.all | !ours.all), !self.side);
        let open = !men.side(!self.side) & !ours.pawns & (!ours.all | theirs.twice & !ours.twice);
        let harried = men.pieces(self.side, Role::Queen).first().map_or(0, |queen| {
            let slides = attacks::bishop_attacks(queen, occupied) & theirs.bishops
                | attacks::rook_attacks(queen, occupied) & theirs.rooks;
            any(attacks::knight_attacks(queen) & theirs.knights & open) + any(slides & open)
        });
        let counts = [
            (loose & (men.role(Role::Knight) | men.role(Role::Bishop))).count(),
            (loose & men.role(Role::Rook)).count(),
            any(loose & men.role(Role::Queen)),
            (kicked & men.side(self.side) & !men.role(Role::Pawn)).count(),
            harried,
        ];
        self.report(&LOOSE, counts);
    }

    /// Each man who alone stands between the king and a slider: whose he is, his role, and the slider's.
    #[inline(always)]
    fn pins(&mut self) {
        let (men, king) = (self.men, self.men.king(self.side));
        for slider in men.sliders_aimed_at(king) & men.side(!self.side) {
            if let Some(shield) = (attacks::between(king, slider) & men.occupied()).single_square() {
                self.report(
                    &PINNED,
                    [
                        among(shield, [men.side(self.side)]),
                        self.men.role_number(shield),
                        self.men.role_number(slider) - 2,
                    ],
                );
            }
        }
    }

    /// Which roles can give check, and safely. Then, of the squares beside the king, how many are attacked,
    /// weak, attacked twice and free.
    #[inline(always)]
    fn king_safety(&mut self) {
        let (men, ours, theirs, king) = (self.men, self.ours, self.theirs, self.men.king(self.side));
        let (beside, queen) = (attacks::king_attacks(king), any(men.pieces(!self.side, Role::Queen)));
        let weak = theirs.all & !ours.twice & (!ours.all | beside | ours.queens);
        let (open, safe) = (!men.side(!self.side), !ours.all | weak & theirs.twice);
        let danger = |checks: Bitboard| any(checks & open) + any(checks & open & safe);
        let diagonal = attacks::bishop_attacks(king, men.occupied());
        let straight = attacks::rook_attacks(king, men.occupied());
        let counts = [
            queen,
            danger(attacks::knight_attacks(king) & theirs.knights),
            danger(diagonal & theirs.bishops),
            danger(straight & theirs.rooks),
            danger((diagonal | straight) & theirs.queens),
        ];
        self.report(&CHECKS, counts);
        let count = |squares: Bitboard| (beside & squares).count();
        let free = !theirs.all & !men.side(self.side);
        self.report(&SHELTER, [queen, count(theirs.all), count(weak), count(theirs.twice), count(free)]);
    }

    /// Each passed pawn: its rank, how clear its path is, whether its next step is guarded, and how far the
    /// other king is from there.
    #[inline(always)]
    fn passed_pawns(&mut self) {
        let (men, side, theirs) = (self.men, self.side, self.theirs);
        let barred = onward(advance(men.role(Role::Pawn), !side) | theirs.pawns, !side);
        for pawn in men.pieces(side, Role::Pawn) & !barred {
            let (step, hostile) = (advance(pawn.into(), side), men.side(!side));
            let hindrances = any(step & hostile)
                + any(step & men.occupied())
                + any(step & (men.occupied() | theirs.all))
                + any(step & men.occupied() | onward(step, side) & (hostile | theirs.all));
            let rank = (side.relative_rank(pawn.rank()) as usize).saturating_sub(1);
            let distance = men.king(!side).distance(step.first().unwrap_or(pawn)) as usize;
            self.report(&PASSER, [rank, hindrances, any(step & self.ours.all), distance]);
        }
    }

    /// For each role, the squares that it can go to and not be taken by a cheaper man, in twos.
    #[inline(always)]
    fn room(&mut self) {
        let (men, ours, theirs, side) = (self.men, self.ours, self.theirs, self.side);
        let room =
            |reach: Bitboard, perils: Bitboard| (reach & !perils & !men.side(side)).count().div_ceil(2);
        let pushes = room(advance(men.pieces(side, Role::Pawn), side), men.occupied() | theirs.pawns);
        self.report(
            &MINOR_ROOM,
            [room(ours.knights, theirs.pawns), room(ours.bishops, theirs.pawns), pushes],
        );
        self.report(
            &MAJOR_ROOM,
            [room(ours.rooks, theirs.below_rook()), room(ours.queens, theirs.below_queen())],
        );
    }

    /// How many of each role there are. A lone bishop that cannot meet the other side's counts apart.
    #[inline(always)]
    fn army(&mut self) {
        let (men, side) = (self.men, self.side);
        let count = |role: Role| men.pieces(side, role).count();
        let bishops = men.role(Role::Bishop);
        let opposite = bishops.count() == 2 && (bishops & Bitboard::DARK_SQUARES).count() == 1;
        let kind = if opposite && count(Role::Bishop) == 1 { 3 } else { count(Role::Bishop).min(2) };
        self.report(
            &ARMY,
            [count(Role::Queen), count(Role::Rook), count(Role::Knight), kind, count(Role::Pawn)],
        );
    }
}

/// In how many of `sets` the square is.
#[inline(always)]
fn among<const N: usize>(square: Square, sets: [Bitboard; N]) -> usize {
    sets.into_iter().map(|set| usize::from(set.contains(square))).sum()
}

#[inline(always)]
fn any(squares: Bitboard) -> usize {
    squares.any().into()
}

/// `squares`, and all that lie beyond them as `side` advances.
#[inline(always)]
fn onward(squares: Bitboard, side: Color) -> Bitboard {
    let from_below = |bits: u64| [8, 16, 32].into_iter().fold(bits, |bits, step| bits | bits << step);
    Bitboard(if side.is_white() {
        from_below(squares.0)
    } else {
        from_below(squares.0.swap_bytes()).swap_bytes()
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use shakmaty::Piece;

    use super::*;
    use crate::game::chess::Board;
    use crate::game::chess::testing::{position, random_game};

    fn sorted(men: &Placement, turn: Color) -> Vec<usize> {
        let mut numbers = Vec::new();
        relations(men, turn, ByColor::new_with(|side| Reach::of(men, side)).as_ref(), |number| {
            numbers.push(number)
        });
        numbers.sort();
        numbers
    }

    /// The counts of the mover's relations in one family.
    fn counts<const N: usize>(family: &Family<N>, fen: &str) -> Vec<[usize; N]> {
        let board = Board::from(&position(fen));
        let movers = family.first..(family.first + family.end) / 2;
        let split = |number: usize| {
            let weight = |count: usize| family.values[count + 1..].iter().product::<usize>();
            std::array::from_fn(|count| (number - family.first) / weight(count) % family.values[count])
        };
        sorted(&board.men, board.turn)
            .into_iter()
            .filter(|number| movers.contains(number))
            .map(split)
            .collect()
    }

    #[test]
    fn each_family_counts_what_it_says() {
        let pinned_knight = "4r1k1/8/8/3p4/4N3/5P2/8/4K3 w";
        assert_eq!(counts(&ATTACKED, pinned_knight), [[1, 3, 3, 1]]);
        assert_eq!(counts(&PINNED, pinned_knight), [[1, 1, 1]]);
        assert_eq!(counts(&PASSER, pinned_knight), [[1, 1, 0, 4]]);
        assert_eq!(counts(&MINOR_ROOM, pinned_knight), [[4, 0, 1]]);
        let back_rank = "3r2k1/8/8/1p6/8/N7/5PPP/6K1 w";
        assert_eq!(counts(&CHECKS, back_rank), [[0, 0, 0, 2, 0]]);
        assert_eq!(counts(&SHELTER, back_rank), [[0, 0, 0, 0, 2]]);
        assert_eq!(counts(&LOOSE, back_rank), [[1, 0, 0, 1, 0]]);
        assert_eq!(counts(&MAJOR_ROOM, "startpos"), [[0, 0]]);
        assert_eq!(counts(&ARMY, "2b1k3/8/8/8/8/8/PP6/R1B1K3 w"), [[0, 1, 0, 3, 2]]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(30))]

        #[test]
        fn relations_are_the_same_with_the_colours_or_the_wings_swapped(seed: u64) {
            for (chess, _) in random_game(seed).steps() {
                let Board { men, turn, .. } = Board::from(&chess);
                let (mut turned, mut mirrored) = (Placement::EMPTY, Placement::EMPTY);
                for (square, piece) in shakmaty::Position::board(chess.as_shakmaty()).iter() {
                    turned.toggle(Piece { color: !piece.color, ..piece }, square.flip_vertical());
                    mirrored.toggle(piece, square.flip_horizontal());
                }
                // Only one queen of a side is looked at, and which depends on the way up.
                if Color::ALL.iter().all(|&side| !men.pieces(side, Role::Queen).more_than_one()) {
                    prop_assert_eq!(sorted(&men, turn), sorted(&turned, !turn));
                    prop_assert_eq!(sorted(&men, turn), sorted(&mirrored, turn));
                }
            }
        }
    }
}
