use std::collections::HashSet;

use super::*;
use crate::game::chess::testing::history;
use crate::game::chess::{Chess, Move};
use crate::game::{Color, History, Outcome, Rules, Variant};
use crate::search::Budget;

fn shares(mind: &mut Mind, game: &History<Chess>, rating: i32) -> Vec<(String, f32)> {
    mind.foresee(game, rating).iter().map(|one| (game.position().san(one.mv), one.probability)).collect()
}

fn choice(mind: &mut Mind, game: &History<Chess>, rating: i32, seed: u64) -> Move {
    let moves = &game.position().legal_moves();
    mind.choose(&Turn { history: game, moves, rating, seed, deadline: None, stopwatch: Default::default })
        .line
        .moves[0]
}

#[test]
fn every_legal_move_has_a_probability_whatever_was_asked_before() {
    let (mut mind, game) = (Mind::built_in().unwrap(), history("startpos", "e2e4 c7c5 g1f3 d7d6 d2d4"));
    let first = shares(&mut mind, &game, 1500);
    assert_eq!((first.len(), &first[0].0[..]), (game.position().legal_moves().len(), "cxd4"));
    assert!((first.iter().map(|(_, share)| share).sum::<f32>() - 1.0).abs() < 1e-4);
    assert!(first.is_sorted_by(|one, other| one.1 >= other.1));
    choice(&mut mind, &history("startpos", "e2e4 c7c5 g1f3 d7d6"), 2600, 1);
    assert_eq!(shares(&mut mind, &game, 1500), first);
}

#[test]
fn odd_positions_are_answered() {
    let mut mind = Mind::built_in().unwrap();
    for (fen, moves, count) in [
        ("startpos", "f2f3 e7e5 g2g4 d8h4", 0),
        ("startpos", "e2e4 0000 d2d4", 20),
        ("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w", "", 218),
        ("7k/8/8/8/8/8/5r2/7K w - - 99 4000000000", "", 1),
    ] {
        assert_eq!(shares(&mut mind, &history(fen, moves), 600).len(), count, "{fen}");
    }
}

#[test]
fn a_stronger_player_is_likelier_to_see_a_trap_and_to_play_the_sicilian() {
    let mut mind = Mind::built_in().unwrap();
    let mut share = |moves, san: &str, rating| {
        shares(&mut mind, &history("startpos", moves), rating).iter().find(|one| one.0 == san).unwrap().1
    };
    let scholars = "e2e4 e7e5 f1c4 b8c6 d1h5";
    assert!(share(scholars, "Nf6", 700) > 2.0 * share(scholars, "Nf6", 2200));
    assert!(share("e2e4", "c5", 2200) > 2.0 * share("e2e4", "c5", 800));
}

#[test]
fn its_openings_vary_and_the_commonest_reply_to_e4_is_e5() {
    let (mut mind, game) = (Mind::built_in().unwrap(), history("startpos", "e2e4"));
    let replies: Vec<_> =
        (0..60).map(|seed| game.position().san(choice(&mut mind, &game, 1500, seed))).collect();
    assert!((18..40).contains(&replies.iter().filter(|&san| san == "e5").count()), "{replies:?}");
    assert!(replies.iter().collect::<HashSet<_>>().len() >= 5);
}

#[test]
fn from_1200_it_wins_won_endings_against_the_engine() {
    let (mut mind, mut defender) = (Mind::built_in().unwrap(), Mind::built_in().unwrap());
    for fen in [
        "8/8/8/3k4/8/8/8/R6K w",
        "8/8/4k3/8/8/4K3/4P3/8 w",
        "8/5pk1/6p1/8/8/8/5PPP/R3Q1K1 w",
        "8/p4k2/1p6/8/8/8/PP6/R5K1 w",
    ] {
        let mut game = history(fen, "");
        while game.ending().is_none() {
            let (moves, budget) =
                (game.position().legal_moves(), Budget { nodes: 3000, ..Budget::UNLIMITED });
            game.play(match game.position().turn() {
                Color::White => choice(&mut mind, &game, 1200, game.plies() as u64),
                Color::Black => {
                    defender.search(&game, &moves, (budget, crate::search::Control::untimed()), |_| {}).moves
                        [0]
                }
            });
        }
        assert_eq!(game.ending().unwrap().outcome, Outcome::Win(Color::White), "{fen}");
    }
}

#[test]
fn the_games_of_a_high_level_look_stronger_than_those_of_a_low_one_in_chess960_too() {
    let mut mind = Mind::built_in().unwrap();
    let shuffled =
        Chess::parse("brnknqrb/pppppppp/8/8/8/8/PPPPPPPP/BRNKNQRB w KQkq - 0 1", Variant::Chess960);
    let (mut weak, mut strong) = (Evidence::default(), Evidence::default());
    for (start, seed) in [Chess::start(Variant::Chess), shuffled.unwrap().position].into_iter().zip([0, 1000])
    {
        let mut game = History::new(start);
        while game.ending().is_none() && game.plies() < 70 {
            let rating = game.position().turn().fold_wb(800, 2400);
            game.play(choice(&mut mind, &game, rating, seed + game.plies() as u64));
        }
        let evidence = mind.evidence(&game);
        weak += evidence.white;
        strong += evidence.black;
    }
    assert!(
        strong.rating().unwrap() > weak.rating().unwrap() + 400,
        "{:?} {:?}",
        weak.rating(),
        strong.rating()
    );
}
