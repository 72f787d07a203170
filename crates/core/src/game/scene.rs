//! What a board on a screen must know of a game, so that it need know no rule.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use shakmaty::{Board, Piece, Role, Square};

use super::notation::write_board;
use super::{Color, Rules};

/// A place where a square can be.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Cell {
    pub name: String,
    /// Its place on the flat chart, from zero.
    pub file: u8,
    pub rank: u8,
    /// Its x and y, seen from above. Cells that share them lie over one another.
    pub column: [i8; 2],
    /// If it is part of an attack board, the peg that the board must hang on for the square to exist.
    pub peg: Option<String>,
    pub goal: bool,
}

impl Cell {
    pub(super) fn flat(square: Square) -> Self {
        let (file, rank) = (square.file() as u8, square.rank() as u8);
        Self { name: square.to_string(), file, rank, column: [file as i8, rank as i8], ..Self::default() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct AttackBoard {
    pub peg: String,
    pub above: bool,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "Side", rename_all = "lowercase"))]
#[serde(remote = "Color", rename_all = "lowercase")]
pub enum ColorName {
    White,
    Black,
}

/// What stands where. It need not be a legal position.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Layout {
    /// FEN's letters, by the names of their squares.
    #[cfg_attr(feature = "ts", ts(type = "Record<string, string>"))]
    pub men: BTreeMap<String, char>,
    #[serde(with = "ColorName")]
    #[cfg_attr(feature = "ts", ts(as = "ColorName"))]
    pub turn: Color,
    pub ball: Option<String>,
    /// White's, then Black's.
    pub boards: Vec<AttackBoard>,
}

impl Layout {
    pub(super) fn flat(board: &Board, turn: Color) -> Self {
        let men = board.iter().map(|(square, piece)| (square.to_string(), piece.char())).collect();
        Self { men, turn, ball: None, boards: Vec::new() }
    }

    pub(super) fn piece_at(&self, name: &str) -> Option<Piece> {
        Piece::from_char(*self.men.get(name)?)
    }

    /// The first field of a position's text. `starred` says whether a man on a square has a `*`.
    pub(super) fn chart(&self, ranks: u8, starred: impl Fn(&str, Piece) -> bool) -> String {
        write_board(ranks, |file, rank| {
            let name = format!("{}{}", char::from(b'a' + file), rank + 1);
            self.piece_at(&name).map(|piece| (piece, starred(&name, piece)))
        })
    }
}

/// One of the choices by which a person makes a move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", content = "target", rename_all = "kebab-case")]
pub enum Step {
    /// Takes up the man on a square, or the attack board on a peg, such as `@c2`.
    Pick(String),
    /// Sets it down on a square, or on a berth, such as `@f8d`.
    Move(String),
    Capture(String),
    /// The new piece, as FEN's letter.
    Promote(char),
    Kick(String),
    OwnGoal(String),
    /// A choice that has no place on the board, in words.
    Say(&'static str),
}

impl Step {
    pub(super) fn arrival(square: impl ToString, captures: bool) -> Self {
        if captures { Self::Capture(square.to_string()) } else { Self::Move(square.to_string()) }
    }
}

/// The part of the rules that is about showing positions and entering moves.
pub trait Scenic: Rules {
    fn cells() -> Vec<Cell>;
    /// The listed value of a piece in centipawns, if the game has that piece.
    fn worth(role: Role) -> Option<i32> {
        Some(super::chess::value(role))
    }
    fn layout(&self) -> Layout;
    /// A layout as the text of a position, in which men on their starting squares have their rights.
    fn compose(layout: &Layout) -> String;
    /// The square of the mover's king, if it is in check.
    fn check(&self) -> Option<String>;

    /// Each series of steps that makes a legal move. None is the start of another, of this move or any other.
    fn routes(&self, mv: Self::Move) -> Vec<Vec<Step>>;
    /// Where things go from and to in a legal move, with the mover's own man first.
    fn journeys(&self, mv: Self::Move) -> Vec<[String; 2]>;

    /// Why the last of these steps, given by their targets, is not on offer.
    fn objection(&self, tried: &[&str]) -> Option<&'static str>;
    /// What a newcomer might wrongly expect of the last of these steps, which is on offer.
    fn caution(&self, _tried: &[&str]) -> Option<&'static str> {
        None
    }
}

/// The objections that all games share. `reaches` says whether the man on one square bears on another.
pub(super) fn objection(
    position: &impl Scenic,
    tried: &[&str],
    reaches: impl Fn(&str, &str) -> bool,
) -> Option<&'static str> {
    let layout = position.layout();
    // A threat to score forbids no move.
    let in_check = position.check().is_some() && layout.ball.is_none();
    let man = layout.piece_at(tried.first()?)?;
    Some(match *tried {
        _ if man.color != layout.turn => layout.turn.fold_wb("It is White's turn.", "It is Black's turn."),
        [_] if in_check => "That piece cannot stop the check.",
        [_] => "That piece has no legal move.",
        [from, to] if reaches(from, to) => match layout.piece_at(to).map(|other| other.color) {
            Some(side) if side == man.color => "A piece of your own stands there.",
            None if man.role == Role::Pawn => "A pawn goes diagonally only to capture.",
            _ => "The king would be in check.",
        },
        _ if in_check => "The king is in check.",
        _ => "That piece cannot go there.",
    })
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::game::{Game, Random, Variant, with_game};

    fn check_random_games<R: Scenic>(variant: Variant) {
        let mut random = Random::seed_from_u64(7);
        for _ in 0..6 {
            let mut position = R::random_start(variant, &mut random);
            let composed = R::parse(&R::compose(&position.layout()), variant).unwrap();
            assert_eq!((composed.position.fen(), composed.repair), (position.fen(), None));
            for _ in 0..120 {
                let (moves, before) = (position.legal_moves(), position.layout());
                let routes: Vec<_> = moves.iter().flat_map(|&mv| position.routes(mv)).collect();
                for route in &routes {
                    let longer = routes.iter().filter(|other| other.starts_with(route));
                    assert_eq!(longer.count(), 1, "{route:?} in {}", position.fen());
                }
                assert_eq!(
                    R::parse_composed(&R::compose(&before), variant).unwrap().position.layout().men,
                    before.men
                );
                let Some(&mv) = moves.choose(&mut random) else { break };
                let journeys = position.journeys(mv);
                position.play(mv);
                for (square, man) in position.layout().men {
                    assert!(
                        before.men.get(&square) == Some(&man) || journeys.iter().any(|[_, to]| *to == square)
                    );
                }
            }
        }
    }

    #[test]
    fn a_try_that_does_nothing_has_its_reason() {
        let (pinned, loose, held) =
            ("4r2k/8/8/8/8/8/P3B3/4K3 w", "3k4/8/8/8/8/2n5/8/R7 w d4", "3k4/8/8/8/1n1R4/8/8/8 w d4");
        let boards = "8/5k2/8/8/8/8/8/8/8/8/8/8/8/8/8/8/PP2PK2/8 c2u,f2u,c17u,f17u w";
        for (variant, fen, tried, reason) in [
            (Variant::Chess, pinned, "e8", "White's turn"),
            (Variant::Chess, pinned, "e2", "no legal move"),
            (Variant::Chess, pinned, "e2 d3", "would be in check"),
            (Variant::Chess, pinned, "a2 b3", "only to capture"),
            (Variant::Chess, pinned, "a2 a5", "cannot go there"),
            (Variant::TurfWars, "3k4/8/8/8/8/8/8/R7 b -", "d8", "placing the ball"),
            (Variant::TurfWars, loose, "d4", "Move a piece onto it"),
            (Variant::TurfWars, held, "d4 d5 d8", "stands in a goal"),
            (Variant::TurfWars, held, "d4 c4 b4", "on an opponent"),
            (Variant::TurfWars, held, "d4 c4 b5", "the way that the kicker moves"),
            (Variant::TriD, boards, "@c2", "just one pawn"),
            (Variant::TriD, boards, "@c17", "side that it started with"),
            (Variant::TriD, boards, "e2 e17", "cannot go there"),
        ] {
            let tried: Vec<&str> = tried.split(' ').collect();
            let found = with_game!(variant, G => {
                <G as Game>::Rules::parse(fen, variant).unwrap().position.objection(&tried)
            });
            assert!(found.is_some_and(|found| found.contains(reason)), "{tried:?} in {fen}: {found:?}");
        }
    }

    #[test]
    fn steps_tell_all_moves_apart_journeys_explain_each_change_and_layouts_read_back() {
        for variant in [Variant::Chess, Variant::Chess960, Variant::TurfWars, Variant::TriD] {
            with_game!(variant, G => check_random_games::<<G as Game>::Rules>(variant));
        }
    }
}
