//! The names of chess openings, from Lichess's list. They go by position, so transpositions count.

use std::collections::HashMap;
use std::sync::LazyLock;

use shakmaty::zobrist::Zobrist64;
use shakmaty::{EnPassantMode, Position};
use tabiya_core::game::chess::Chess;
use tabiya_core::game::{History, Rules, Variant};

const LISTS: [&str; 5] = [
    include_str!("a.tsv"),
    include_str!("b.tsv"),
    include_str!("c.tsv"),
    include_str!("d.tsv"),
    include_str!("e.tsv"),
];

/// The bits of [`Book::occupancies`].
const HASH_BITS: u32 = 18;

struct Book {
    openings: Vec<Opening>,
    /// The key of every position on a listed line, with the number of the opening whose line ends there.
    positions: HashMap<u64, Option<u16>>,
    /// A bit for the occupied squares of each named position, which rules out most others without their key.
    occupancies: Vec<u64>,
}

static BOOK: LazyLock<Book> = LazyLock::new(|| {
    let start = Chess::start(Variant::Chess);
    let positions = HashMap::from([(start.key(), None)]);
    let mut book = Book { openings: Vec::new(), positions, occupancies: vec![0; (1 << HASH_BITS) / 64] };
    for ((opening, moves), number) in listed().zip(0..) {
        let mut position = start.clone();
        for word in moves.split(' ').filter(|word| !word.ends_with('.')) {
            position.play(position.parse_san(word).expect("the list's moves are legal"));
            book.positions.entry(position.key()).or_default();
        }
        book.positions.insert(position.key(), Some(number));
        book.openings.push(opening);
        let bit = occupancy_hash(position.as_shakmaty());
        book.occupancies[bit / 64] |= 1 << (bit % 64);
    }
    book
});

fn occupancy_hash(position: &shakmaty::Chess) -> usize {
    (position.board().occupied().0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - HASH_BITS)) as usize
}

/// A named position of chess. The other games have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Opening {
    /// Such as `B90`.
    pub eco: &'static str,
    /// Such as `Sicilian Defense: Najdorf Variation`.
    pub name: &'static str,
}

impl Opening {
    /// The name of this very position.
    pub fn of<R: Rules>(position: &R) -> Option<Self> {
        look_up(position).flatten().map(|number| Self::all()[usize::from(number)])
    }

    /// Libraries hold places in this list, so a change to it needs a migration.
    pub fn all() -> &'static [Self] {
        &BOOK.openings
    }

    /// A quick test, which few positions without a name pass.
    #[inline]
    pub fn may_be(position: &shakmaty::Chess) -> bool {
        let bit = occupancy_hash(position);
        BOOK.occupancies[bit / 64] >> (bit % 64) & 1 == 1
    }

    /// The place in [`Opening::all`] of this very position.
    pub fn number_of(position: &shakmaty::Chess) -> Option<u16> {
        *BOOK.positions.get(&position.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0)?
    }

    /// The name of a game's last position that has one.
    pub fn of_game<R: Rules>(game: &History<R>) -> Option<Self> {
        let earlier = || game.steps().filter_map(|(position, _)| Self::of(&position)).last();
        Self::of(game.position()).or_else(earlier)
    }

    /// Whether a position lies on a listed line. That does not make it sound: the Fool's Mate is listed too.
    pub fn is_book<R: Rules>(position: &R) -> bool {
        look_up(position).is_some()
    }

    /// The name without its variation, such as `Sicilian Defense`.
    pub fn family(self) -> &'static str {
        self.name.split([':', ',']).next().unwrap_or(self.name)
    }
}

fn look_up<R: Rules>(position: &R) -> Option<Option<u16>> {
    (R::NAME == Chess::NAME).then(|| BOOK.positions.get(&position.key()).copied())?
}

/// Each opening, with its moves.
fn listed() -> impl Iterator<Item = (Opening, &'static str)> {
    LISTS.into_iter().flat_map(|list| list.lines().skip(1)).filter_map(|line| {
        let mut fields = line.split('\t');
        Some((Opening { eco: fields.next()?, name: fields.next()? }, fields.next()?))
    })
}

#[cfg(test)]
mod tests {
    use tabiya_core::game::turf_wars::TurfWars;

    use super::*;
    use crate::read_moves;

    fn game(moves: &str) -> History<Chess> {
        read_moves(&Chess::start(Variant::Chess), moves).unwrap().tree.history()
    }

    #[test]
    fn no_two_openings_share_a_position() {
        assert_eq!((listed().count(), BOOK.positions.values().flatten().count()), (3807, 3807));
    }

    #[test]
    fn a_game_has_the_name_of_its_last_named_position_by_any_order_of_moves() {
        let nimzo = Opening { eco: "E20", name: "Nimzo-Indian Defense" };
        for moves in ["d4 Nf6 c4 e6 Nc3 Bb4", "c4 e6 Nc3 Bb4 d4 Nf6", "d4 Nf6 c4 e6 Nc3 Bb4 Rb1 Rg8"] {
            assert_eq!(Opening::of_game(&game(moves)), Some(nimzo), "{moves}");
        }
        let najdorf = Opening::of_game(&game("e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6")).unwrap();
        assert_eq!((najdorf.eco, najdorf.family()), ("B90", "Sicilian Defense"));
    }

    #[test]
    fn the_book_also_holds_the_positions_between_names() {
        let verdicts = ["", "e4 e5 f4", "Nh3 d5", "Nh3 d5 Rg1"].map(|moves| {
            let game = game(moves);
            (Opening::is_book(game.position()), Opening::of(game.position()).map(|opening| opening.name))
        });
        assert_eq!(verdicts, [(true, None), (true, Some("King's Gambit")), (true, None), (false, None)]);
        assert!(!Opening::is_book(&TurfWars::start(Variant::TurfWars)));
    }
}
