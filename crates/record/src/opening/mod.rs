//! The names of chess openings, from Lichess's list. They go by position, so transpositions count.

use std::collections::HashMap;
use std::sync::LazyLock;

use tabiya_core::game::chess::Chess;
use tabiya_core::game::{History, Rules, Variant};

const LISTS: [&str; 5] = [
    include_str!("a.tsv"),
    include_str!("b.tsv"),
    include_str!("c.tsv"),
    include_str!("d.tsv"),
    include_str!("e.tsv"),
];

/// The key of every position on a listed line, with the opening whose line ends there.
static BOOK: LazyLock<HashMap<u64, Option<Opening>>> = LazyLock::new(|| {
    let start = Chess::start(Variant::Chess);
    let mut book = HashMap::from([(start.key(), None)]);
    for (opening, moves) in listed() {
        let mut position = start.clone();
        for word in moves.split(' ').filter(|word| !word.ends_with('.')) {
            position.play(position.parse_san(word).expect("the list's moves are legal"));
            book.entry(position.key()).or_default();
        }
        book.insert(position.key(), Some(opening));
    }
    book
});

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
        look_up(position).flatten()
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

fn look_up<R: Rules>(position: &R) -> Option<Option<Opening>> {
    (R::NAME == Chess::NAME).then(|| BOOK.get(&position.key()).copied())?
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
        assert_eq!((listed().count(), BOOK.values().flatten().count()), (3807, 3807));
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
