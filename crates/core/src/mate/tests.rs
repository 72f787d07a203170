//! The prover against a search that tries everything by the referee's rules, and against known answers.

use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use shakmaty::{Board, Piece, Square};

use super::*;
use crate::game::chess::testing::history;
use crate::game::chess::{Chess, ChessGame};
use crate::game::testing::random_positions;
use crate::game::tri_d::{TriD, TriDGame};
use crate::game::{Outcome, Random, Rules, Variant};

/// The plies of the shortest mate within `most` moves, negative if the mover gets mated. Its line is checked.
fn solve<G: Game>(history: &History<G::Rules>, most: u32, backward: bool) -> Option<i32> {
    let mut poll = |_, _| Ok(());
    let mut prover = Prover::<G>::new(history, 1 << 16, &mut poll).unwrap();
    if backward {
        prover.work_backward(most);
    }
    let (all, mover) = (history.position().legal_moves(), history.position().turn());
    let (line, winner) = (1..=most).find_map(|moves| {
        let win = prover.mate(&all, moves).unwrap().map(|line| (line, mover));
        let (line, winner) = win.or_else(|| Some((prover.defeat(&all, moves).unwrap()?, !mover)))?;
        assert_eq!(line.len() as u32, 2 * moves - u32::from(winner == mover), "{}", history.position().fen());
        Some((line, winner))
    })?;
    let mut end = history.clone();
    line.iter().for_each(|&mv| end.play(mv));
    assert_eq!(end.ending().map(|ending| ending.outcome), Some(Outcome::Win(winner)));
    Some(if winner == mover { line.len() as i32 } else { -(line.len() as i32) })
}

fn chess(fen: &str, moves: &str, most: u32) -> Option<i32> {
    let [forward, backward] =
        [false, true].map(|backward| solve::<ChessGame>(&history(fen, moves), most, backward));
    assert_eq!(forward, backward, "{fen}");
    forward
}

fn mates<R: Rules>(position: &R, plies: i32) -> bool {
    position.legal_moves().into_iter().map(|mv| position.after(mv)).any(|reply| match reply.ending() {
        Some(ending) => ending.outcome == Outcome::Win(position.turn()),
        None => {
            let loses = |after: R| after.ending().is_none() && mates(&after, plies - 2);
            plies > 1 && reply.legal_moves().into_iter().map(|mv| reply.after(mv)).all(loses)
        }
    })
}

/// Returns how many of the positions have a mate in two.
fn agrees_with_brute_force<G: Game>(positions: impl Iterator<Item = G::Rules>) -> usize {
    let answers = positions.filter(|position| position.ending().is_none()).map(|position| {
        let proved = solve::<G>(&History::new(position.clone()), 2, false).filter(|&plies| plies > 0);
        assert_eq!(proved, [1, 3].into_iter().find(|&plies| mates(&position, plies)), "{}", position.fen());
        proved
    });
    answers.filter(|&plies| plies == Some(3)).count()
}

#[test]
fn yes_and_no_are_both_true_in_random_games() {
    assert!(agrees_with_brute_force::<ChessGame>(random_positions(Variant::Chess960, 0..12).step_by(3)) > 0);
}

#[test]
fn yes_and_no_are_both_true_in_tri_d() {
    // Heavy pieces that move at random often have a mate, and often just miss one.
    let fen = "8/8/2QR4/2Q5/8/8/8/8/8/8/8/8/8/8/3k4/8/8/Q6K c2u,f2u,c17u,f17u w - 0 1";
    let (start, mut random) = (TriD::parse(fen, Variant::TriD).unwrap().position, Random::seed_from_u64(1));
    let positions = (0..40).map(|_| {
        let mut position = start.clone();
        for _ in 0..6 {
            position.legal_moves().into_iter().choose(&mut random).inspect(|&mv| position.play(mv));
        }
        position
    });
    assert!(agrees_with_brute_force::<TriDGame>(positions) > 0);
}

#[test]
fn zugzwang_and_special_moves_are_seen_and_stalemate_is_no_mate() {
    assert_eq!(chess("kbK5/pp6/1P6/8/8/8/8/R7 w", "", 3), Some(3));
    assert_eq!(chess("kbK5/pp6/1P6/8/8/8/8/R7 w", "a1a6", 3), Some(-2));
    assert_eq!(chess("8/8/8/8/R7/4pkp1/8/2N1K2R w K", "", 1), Some(1));
    assert_eq!(chess("6nb/5Ppk/6pp/8/8/8/8/K7 w", "", 1), Some(1));
    assert_eq!(chess("8/8/8/8/8/2k5/K1p5/8 b", "", 3), Some(3));
    // A queen would stalemate, and a rook mates.
    assert_eq!(chess("8/k1P5/2K5/8/8/8/8/8 w", "", 3), Some(3));
    assert_eq!(chess("8/k1P5/2K5/8/8/8/8/8 w", "c7c8r", 3), Some(-2));
}

#[test]
fn a_mate_that_a_draw_by_rule_forestalls_is_none() {
    let at_clock = |clock: u32| chess(&format!("7k/8/5K2/8/8/8/8/R7 w - - {clock} 90"), "", 4);
    assert_eq!([0, 97, 98].map(at_clock), [Some(3), Some(3), None]);
    // A pawn's move restarts the count.
    assert_eq!(chess("7k/8/5K2/8/8/8/1P6/R7 w - - 99 90", "", 4), Some(5));
    // The only key would repeat a position for the third time.
    let (fen, there_and_back) = ("kbK5/pp6/1P6/8/8/8/8/R7 w", "a1a6 b8h2 a6a1 h2b8 ");
    assert_eq!([1, 2].map(|times| chess(fen, &there_and_back.repeat(times), 2)), [Some(3), None]);
}

#[test]
fn the_longest_mates_of_the_basic_endings_have_their_known_lengths() {
    for (fen, moves) in [
        ("8/8/8/5k2/8/8/1Q6/K7 w", 10),
        ("8/8/8/8/8/2k5/1R6/K7 w", 16),
        ("8/8/8/1k6/8/8/K5P1/8 w", 28),
        ("8/8/8/8/8/7B/8/Nk5K w", 33),
    ] {
        assert_eq!(solve::<ChessGame>(&history(fen, ""), 40, true), Some(2 * moves - 1), "{fen}");
    }
}

#[test]
fn working_backward_agrees_with_searching_forward() {
    let (mut random, mut mates) = (Random::seed_from_u64(1), 0);
    for men in ["KQkr", "KRkp", "KQPk"] {
        let mut tables = None;
        for _ in 0..150 {
            let placed = men
                .chars()
                .map(|man| (Square::new(random.random_range(0..64)), Piece::from_char(man).unwrap()));
            let board: Board = placed.collect();
            let Ok(parsed) = Chess::parse(&format!("{board} w"), Variant::Chess) else { continue };
            if board.occupied().count() < 4 || parsed.position.ending().is_some() {
                continue;
            }
            let mut game = ChessGame::new(Evaluator::Material);
            game.set_root(&parsed.position);
            let table = tables.get_or_insert_with(|| game.mate_table(game.turn()).unwrap());
            while table.depth() < 3 {
                table.extend();
            }
            let backward = (1..=3).find(|&moves| table.mates_within(&game, moves).unwrap());
            let forward =
                solve::<ChessGame>(&History::new(parsed.position), 3, false).filter(|&plies| plies > 0);
            assert_eq!(backward.map(|moves| 2 * moves as i32 - 1), forward, "{board}");
            mates += usize::from(forward.is_some());
        }
    }
    assert!(mates > 10, "{mates}");
}
