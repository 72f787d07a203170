//! The rules and rulings, one by one, and properties of random games.

use proptest::prelude::*;
use rand::SeedableRng;

use super::*;
use crate::game::testing::{
    self, check_notation, check_perft, check_search_view, moves_from, random_positions,
};
use crate::game::{Evaluator, Game, History, Outcome, Random, Rules, Variant};
use crate::testing::seeded;

fn history(fen: &str, moves: &str) -> History<TurfWars> {
    testing::history(Variant::TurfWars, fen, moves)
}

fn after(fen: &str, moves: &str) -> TurfWars {
    history(fen, moves).position().clone()
}

fn is_legal(fen: &str, text: &str) -> bool {
    after(fen, "").parse_move(text).is_some()
}

fn outcome(fen: &str, moves: &str) -> Option<Outcome> {
    history(fen, moves).ending().map(|ending| ending.outcome)
}

#[test]
fn perft_gives_the_published_counts() {
    for (fen, counts) in [
        ("startpos", &[4, 253, 14_827, 1_022_184][..]),
        ("r2k3r/8/2n5/8/3N4/8/8/R2K3R w d4", &[93, 3162, 164_484]),
        ("4k3/8/8/3q4/8/2B5/8/R3K3 b c3", &[32, 3638, 118_397]),
        ("8/8/8/8/8/8/1k6/8 w b2", &[1, 63, 61]),
    ] {
        check_perft::<TurfWarsGame>(&after(fen, ""), counts);
    }
}

#[test]
fn ruling_the_pieces_start_on_the_back_ranks() {
    assert_eq!(after("startpos", "").fen(), "rnbqkbnr/8/8/8/8/8/8/RNBQKBNR b -");
}

#[test]
fn black_places_the_ball_in_the_centre_and_then_white_moves() {
    assert_eq!(moves_from(&after("startpos", ""), ""), "@d4 @d5 @e4 @e5");
    assert!(after("startpos", "@e5").fen().ends_with(" w e5"));
}

#[test]
fn ruling_a_king_is_an_ordinary_piece() {
    let fen = "r3k3/8/8/8/8/8/4r3/4K2R w h5";
    assert!(is_legal(fen, "h1h2") && is_legal(fen, "e1d2") && !is_legal(fen, "e1g1"));
    assert_eq!(outcome(fen, "h1h2 e2e1 h2h3"), None);
}

#[test]
fn a_piece_takes_the_ball_loose_or_from_its_holder_and_carries_it() {
    assert!(after("8/8/8/8/8/8/7k/R7 w a4", "a1a4 h2h3 a4c4").fen().ends_with(" c4"));
    assert!(after("8/8/8/8/n7/8/7k/R7 w a4", "a1a4 h2h3 a4c4").fen().ends_with(" c4"));
}

#[test]
fn ruling_a_loose_ball_blocks_nothing() {
    assert!(after("8/8/8/8/8/8/7k/R7 w a4", "a1a7").fen().ends_with(" a4"));
}

#[test]
fn only_the_holder_kicks_alone_or_after_its_own_move() {
    let fen = "8/7k/8/8/8/8/8/R6N w a1";
    assert!(is_legal(fen, "@a5") && is_legal(fen, "a1a3@c3") && is_legal(fen, "a1a3@a1"));
    assert!(!is_legal(fen, "h1g3@a5") && !is_legal(fen, "h1g3@e4"));
    assert_eq!(moves_from(&after(fen, "h1g3"), "@"), "");
}

#[test]
fn ruling_a_turn_is_skipped_only_with_nothing_to_play() {
    assert!(history("startpos", "@d4").play_text("0000").is_err());
    assert_eq!(moves_from(&after("8/8/8/8/8/8/1k6/8 w b2", ""), ""), "0000");
}

#[test]
fn a_sliding_kick_ends_on_a_teammate_or_short_of_an_opponent_and_a_knights_flies_over() {
    assert_eq!(moves_from(&after("8/8/8/8/8/N7/8/R1n5 w a1", ""), "@"), "@a2 @a3 @b1");
    assert_eq!(moves_from(&after("8/8/8/8/8/8/nn6/Nn6 w a1", ""), "@"), "@b3 @c2");
}

#[test]
fn no_kick_ends_on_a_piece_in_a_goal_and_one_may_cross_an_empty_goal() {
    assert!(!is_legal("3N4/8/8/8/8/8/7k/3R4 w d1", "@d8") && !is_legal("8/8/8/8/8/8/7k/R2K4 w a1", "@d1"));
    assert_eq!(outcome("R7/8/8/8/8/8/7k/8 w a8", "@g8"), None);
}

#[test]
fn a_kick_onto_an_empty_goal_square_ends_the_point() {
    let fen = "R7/8/8/8/8/8/7k/8 w a8";
    assert_eq!(outcome(fen, "@e8"), Some(Outcome::Win(Color::White)));
    assert_eq!(moves_from(&after(fen, "@e8"), ""), "");
}

#[test]
fn ruling_carrying_the_ball_into_a_goal_scores_nothing() {
    assert_eq!(outcome("R7/8/8/8/8/8/7k/8 w a8", "a8d8"), None);
}

#[test]
fn ruling_an_own_goal_is_legal_and_scores_for_the_opponent() {
    assert_eq!(outcome("8/7k/8/8/8/8/8/R7 w a1", "@d1"), Some(Outcome::Win(Color::Black)));
}

#[test]
fn a_third_repetition_draws_a_point_between_engines() {
    assert_eq!(
        outcome("startpos", &format!("@d4 {}", "a1a2 a8a7 a2a1 a7a8 ".repeat(2))),
        Some(Outcome::Draw)
    );
}

#[test]
fn moves_have_short_names() {
    let position = after("8/7k/8/2n5/8/8/8/R1R2N2 w c1", "");
    let name = |text: &str| position.san(position.parse_move(text).unwrap());
    assert_eq!(
        ["a1b1", "c1c5@c8", "@c3", "f1e3", "c1d1@d8"].map(name),
        ["Rab1", "Rxc5@c8", "@c3", "Ne3", "Rd1@d8#"]
    );
    assert_eq!(position.parse_san("Rb1"), None);
}

#[test]
fn a_bad_position_is_refused_with_its_cause() {
    for (fen, cause) in [
        ("8/8/8/8/8/8/8/R7 w", "three fields"),
        ("8/8/8/8/8/8/R7 w a1", "8 ranks"),
        ("8/8/8/8/8/8/8/R8 w a1", "rank 1"),
        ("8/8/8/8/8/8/8/P7 w a1", "no pawns"),
        ("8/8/8/8/8/8/8/X7 w a1", "'X'"),
        ("8/8/8/8/8/8/8/R7 white a1", "'white'"),
        ("8/8/8/8/8/8/8/R7 w a9", "'a9'"),
        ("8/8/8/8/8/8/8/R7 w -", "placed the ball"),
        ("8/8/8/8/8/Q7/QQQQQQQQ/QQQQQQQQ w a1", "16 men"),
    ] {
        assert!(TurfWars::parse(fen, Variant::TurfWars).unwrap_err().to_string().contains(cause), "{fen}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn notation_keys_and_the_searchs_view_hold_in_random_games(seed in 0..1_u64 << 32) {
        let mut random = Random::seed_from_u64(seed);
        for position in random_positions::<TurfWars>(Variant::TurfWars, seed..seed + 1) {
            check_notation(&position, &mut random);
            check_search_view::<TurfWarsGame>(&position, &mut random);
        }
    }

    #[test]
    fn no_evaluation_stands_exactly_when_a_side_has_a_shot(seed in 0..1_u64 << 32) {
        let mut game = TurfWarsGame::new(Evaluator::Material);
        for position in random_positions::<TurfWars>(Variant::TurfWars, seed..seed + 4).filter(|found| found.ending().is_none()) {
            let can_score = |position: &TurfWars| position.legal_moves().into_iter().any(|mv| position.scores(mv));
            game.set_root(&position);
            prop_assert_eq!(game.in_check(), can_score(&position) || can_score(&position.after(Move::NOTHING)), "{}", position.fen());
        }
    }
}
