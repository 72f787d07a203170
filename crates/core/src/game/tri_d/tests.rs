//! The rules and rulings, one by one, and properties of random games.

use proptest::prelude::*;
use rand::SeedableRng;
use shakmaty::{Color, Piece};

use super::*;
use crate::game::notation::write_board;
use crate::game::testing::{
    self, check_notation, check_perft, check_search_view, moves_from, random_positions,
};
use crate::game::{History, Outcome, Random, Rule, Rules, Trainable, Variant};
use crate::testing::seeded;

const HOME: &str = "c2u,f2u,c17u,f17u";

/// The FEN for men written like `Kg1* pd9`, followed by the other fields.
fn fen(men: &str, rest: &str) -> String {
    let man = |file: u8, rank: u8| {
        let name = format!("{}{}", char::from(b'a' + file), rank + 1);
        let word = men.split(' ').find(|word| word[1..].trim_end_matches('*') == name)?;
        Some((Piece::from_char(word.chars().next()?)?, word.ends_with('*')))
    };
    format!("{} {rest}", write_board(18, man))
}

fn history(men: &str, boards: &str, moves: &str) -> History<TriD> {
    testing::history(Variant::TriD, &fen(men, &format!("{boards} w")), moves)
}

fn after(men: &str, boards: &str, moves: &str) -> TriD {
    history(men, boards, moves).position().clone()
}

/// Checks White's moves, with both kings out of the way. Those after a `!` must be illegal.
fn check(men: &str, boards: &str, moves: &str) {
    let kings = if men.contains('K') { "kf16" } else { "kf16 Kf3" };
    let position = after(&format!("{men} {kings}"), boards, "");
    for word in moves.split(' ') {
        assert_eq!(
            position.parse_move(word.trim_start_matches('!')).is_some(),
            !word.starts_with('!'),
            "{word} with {men}"
        );
    }
}

#[test]
fn perft_gives_the_published_counts() {
    check_perft::<TriDGame>(&TriD::tossed(false), &[21, 441, 10_128]);
    check_perft::<TriDGame>(&TriD::tossed(true), &[16, 256, 5142]);
    for (fen, counts) in [
        (
            "r*5k*r*/1p*6/8/8/8/8/8/8/4N3/3b4/8/8/8/8/8/8/P*6P*/R*5K*R* c2u,f2u,c17u,f17u w - 0 1",
            [17, 397, 6530],
        ),
        (
            "8/5k2/4p*3/8/8/8/8/5P2/8/2p5/8/8/8/3Pp3/8/2P*5/5K2/8 c2u,f2u,c17u,f17u b d3d5 0 1",
            [53, 2498, 114_144],
        ),
        (
            "8/8/3P1k2/8/8/8/6p1/4b3/8/8/8/8/1P6/8/2R5/3p1K2/8/8 c5u,c8d,f11u,f14d w - 0 1",
            [71, 4589, 260_689],
        ),
        ("8/5k2/8/3n4/8/8/8/8/3p4/8/8/8/8/8/4B3/2P*5/5K2/8 c8d,f2u,c17u,f17u w - 0 1", [53, 2548, 127_878]),
    ] {
        check_perft::<TriDGame>(&TriD::parse(fen, Variant::TriD).unwrap().position, &counts);
    }
}

#[test]
fn ruling_the_chart_is_three_blocks_with_b2_over_c2_and_c8_over_c4() {
    let start = TriD::start(Variant::TriD);
    let place = |file, rank| start.square(file, rank).unwrap().place();
    assert_eq!(
        [place(2, 1), place(1, 1), place(2, 3), place(2, 7)],
        [[1, 1, 2], [1, 1, 3], [1, 3, 2], [1, 3, 4]]
    );
    assert_eq!((start.existing.len(), start.square(0, 4), start.square(2, 0)), (64, None, None));
}

#[test]
fn ruling_the_coin_chooses_between_two_starts_with_all_boards_above_their_pegs() {
    let starts: Vec<String> = (0..8)
        .map(|seed| TriD::random_start(Variant::TriD, &mut Random::seed_from_u64(seed)).fen())
        .collect();
    assert!(
        starts.iter().all(|fen| fen.contains(HOME))
            && starts.contains(&TriD::tossed(true).fen())
            && starts.contains(&TriD::tossed(false).fen())
    );
    assert_eq!(
        moves_from(&TriD::start(Variant::TriD), ""),
        "c2c8 c2d4 c3c4 c3c5 c3c8 c3c9 d3d4 d3d5 d3d8 d3d9 e3e4 e3e5 e3e8 e3e9 f2e4 f2f8 f3f4 f3f5 f3f8 f3f9 g1h1"
    );
}

#[test]
fn ruling_a_step_changes_height_by_up_to_two_and_a_slide_repeats_one_step() {
    check("Rd3", HOME, "d3d5 d3d8 !d3d9 !d3e8");
    check("Rd4", HOME, "d4d8 d4d9 d4d14 d4c8 !d4d10");
    check("Bc4", HOME, "c4d5 c4d9 c4e14 !c4e10 !c4c9");
    check("Qc4 Kd9", HOME, "c4c8 c4d5 !c4e14 d9d5 d9e14 d9d10 !d9d11");
}

#[test]
fn every_square_on_the_way_must_exist() {
    check("Rb2", HOME, "b2c3 !b2c4");
    check("Ra2", "c2u,c5u,c17u,f17u", "a2b2 !a2a5");
}

#[test]
fn a_step_straight_up_by_two_is_blocked_by_a_piece_between() {
    check("Rc5", "c5u,f2u,c17u,f17u", "c5b5 c5c9");
    check("Rc5 Nb5", "c5u,f2u,c17u,f17u", "!c5c9");
    check("Rb5 Nc9", "c5u,c14d,c17u,f17u", "!b5b13");
}

#[test]
fn a_knight_leaps_flat_or_between_levels_over_anything() {
    check("Nd4 Pd5 Pd9 Pd8", HOME, "d4f5 d4f8 d4d10 !d4d14 !d4e9");
    check("Nd5", HOME, "d5d14 !d5d15");
}

#[test]
fn a_pawn_steps_forward_or_straight_up_or_down_and_captures_on_a_slant() {
    assert_eq!(moves_from(&after("Pd4 pe5 pc9 pe8 Kf2 kf16", HOME, ""), "d4"), "d4c9 d4d5 d4d8 d4d9 d4e5");
}

#[test]
fn ruling_a_double_step_is_any_two_forward_steps_by_an_empty_square() {
    check("Pd3* Nd4", HOME, "d3d5 d3d9");
    check("Pd3* Nd4 Nd8", HOME, "!d3d5 !d3d9");
    check("Pd3", HOME, "!d3d5");
}

#[test]
fn en_passant_is_on_any_square_that_the_step_could_have_passed_and_only_at_once() {
    let men = "Pd3* pe5 Kf2 kf16";
    assert_eq!(moves_from(&after(men, HOME, "d3d5"), "e5d"), "e5d4 e5d8");
    assert_eq!(after(men, HOME, "d3d5 e5d8").material(), 1);
    assert_eq!(moves_from(&after(men, HOME, "d3d5 f16f17 f2e2"), "e5d"), "");
}

#[test]
fn ruling_a_pawn_on_an_attack_board_may_first_go_sideways_which_is_no_double_step() {
    check("Pa2*", HOME, "a2b2 a2c2 !a2d2");
    check("Pb2*", HOME, "b2a2 b2c2 b2d2");
    check("Pb2* Nc2", HOME, "!b2d2");
    check("Pb2 Pd3*", HOME, "!b2a2 !d3c3");
    assert!(after("Pb2* Kf3 kf16", HOME, "b2d2").fen().ends_with(" b - 1 1"));
}

#[test]
fn ruling_pawns_promote_on_the_last_two_ranks() {
    assert_eq!(moves_from(&after("Pd16 Kf3 kf14", HOME, ""), "d16d17"), "d16d17b d16d17n d16d17q d16d17r");
    assert_eq!(moves_from(&after("pd3 Kf5 kf14", HOME, "f5f4"), "d3"), "d3d2b d3d2n d3d2q d3d2r");
}

#[test]
fn ruling_castling_needs_unmoved_men_room_and_no_check() {
    let men = "Kg1* Ra1* Rh1* kf16";
    assert!(
        after(men, HOME, "g1h1").fen().contains("/R*5RK ")
            && after(men, HOME, "g1a1").fen().contains("/1K4RR* ")
    );
    check("Kg1* Ra1* Rh1 Qb1", HOME, "!g1a1 !g1h1");
    check("Kg1 Ra1* Rh1*", HOME, "!g1a1 !g1h1");
    check("Kg1* Ra1* Rh1* rg2", HOME, "!g1a1 !g1h1");
    check("Kg1* Ra1* Rh1* rh2", HOME, "g1a1 !g1h1");
}

#[test]
fn ruling_a_board_goes_to_a_free_peg_empty_for_its_owner_or_with_one_pawn_for_the_pawns() {
    check("Nd4", HOME, "@c2f8d @c2f8u !@c2f2d !@c2c2d !@c17f8d");
    check("Pa1 Ph5", "c2u,f2u,f5u,f17u", "@c2c8u @f5c8u");
    check("pa5 Ng1", "c5u,f2u,c17u,f17u", "!@c5c8u !@f2c8u");
    check("Pa1 Pa2", HOME, "!@c2c8u");
}

#[test]
fn ruling_a_carried_pawn_keeps_its_corner_counts_as_moved_and_can_promote() {
    let (men, boards) = ("Pb2* Kf3 kf15", "c2u,f2u,c14u,f17u");
    assert_eq!(after(men, boards, "@c2f8d").fen(), fen("Ph8 Kf3 kf15", "f8d,f2u,c14u,f17u b - 1 1"));
    assert_eq!(after(men, boards, "@c2c17un").fen(), fen("Nb18 Kf3 kf15", "c17u,f2u,c14u,f17u b - 1 1"));
}

#[test]
fn a_board_that_arrives_can_open_a_line_and_one_that_leaves_can_cut_one() {
    // The line from c4 to c10 passes b5, when a board is above the peg on c5.
    check("Kc10 rc4", HOME, "@c2c5d !@c2c5u");
    check("Kc10 rc4", "c5u,f2u,c17u,f17u", "@c5c2u !@f2f5u");
}

#[test]
fn ruling_the_count_restarts_on_a_capture_or_a_pawns_forward_step_and_fifty_moves_draw() {
    let count = |moves| after("Pd4 Rc2 nc5 Kf2 kf16", HOME, moves).reversible_plies();
    assert_eq!(["d4d9", "c2c5", "d4d8", "@c2c8u"].map(count), [0, 0, 1, 1]);
    let late =
        testing::history::<TriD>(Variant::TriD, &fen("Rc2 Kf2 kf16", &format!("{HOME} w - 99 80")), "c2c3");
    assert_eq!(late.ending().unwrap().rule, Rule::FiftyMoves);
}

#[test]
fn ruling_king_against_king_is_drawn_and_so_is_a_third_repetition() {
    let outcome = |men, moves: &str| history(men, HOME, moves).ending().map(|ending| ending.outcome);
    assert_eq!([outcome("Kf2 kf16 nf3", ""), outcome("Kf2 kf16 nf3", "f2f3")], [None, Some(Outcome::Draw)]);
    assert_eq!(outcome("Kf2 kf16 Rc2", &"@c2c8u @c17c11d @c8c2u @c11c17u ".repeat(2)), Some(Outcome::Draw));
}

#[test]
fn a_king_with_no_way_out_is_mated_or_stalemated() {
    let ending =
        |men: &str| TriD::parse(&fen(men, "c2u,f2u,c17u,f17u b"), Variant::TriD).unwrap().position.ending();
    assert_eq!(ending("kh18 Qg17 Kf16 Na17").unwrap().outcome, Outcome::Win(Color::White));
    assert_eq!(ending("kh18 Rg17 Kf16 Na17").unwrap().rule, Rule::Stalemate);
}

#[test]
fn moves_have_short_names() {
    let position = after("Kg1* Rh1* Rd4 Rd9 Pe16 pf4 Pb2 kf14", "c2u,f2u,c14u,f17u", "");
    let name = |text: &str| position.san(position.parse_move(text).unwrap());
    assert_eq!(
        ["g1h1", "d4d5", "d4f4", "e16e17N", "@c2c17dr"].map(name),
        ["O-O", "R4d5", "Rxf4+", "e17=N", "@c2c17d=R"]
    );
}

#[test]
fn a_bad_position_is_refused_with_its_cause_and_a_stale_right_is_dropped() {
    let parse = |men: &str, rest: &str| TriD::parse(&fen(men, rest), Variant::TriD);
    for (men, rest, cause) in [
        ("Kf2 kf16", "c2u,f2u,c17u,f17u", "the side to move"),
        ("Kf2 kf16", "c2u,f2u,c17u w", "four attack boards"),
        ("Kf2 kf16", "c2u,c2d,c17u,f17u w", "two attack boards hang on c2"),
        ("Kf2 kf16", "c3u,f2u,c17u,f17u w", "'c3u'"),
        ("Kf2 kf16", "c2u,f2u,c17u,f17u w d3", "'d3'"),
        ("Kf2 kf16", "c2u,f2u,c17u,f17u w - x", "'x'"),
        ("Kf2 kf16 Ra5", "c2u,f2u,c17u,f17u w", "a5"),
        ("Kf2 kf16 Pd17", "c2u,f2u,c17u,f17u w", "promoted"),
        ("Kf2 kf16 Rf14", "c2u,f2u,c17u,f17u w", "in check"),
        ("Kf2", "c2u,f2u,c17u,f17u w", "one king"),
    ] {
        assert!(parse(men, rest).unwrap_err().to_string().contains(cause), "{men} {rest}");
    }
    assert!(parse("Kf2* kf16", "c2u,f2u,c17u,f17u w").unwrap().repair.unwrap().contains("castling"));
    assert!(parse("Kf2 kf16", "c2u,f2u,c17u,f17u b d3d5").unwrap().repair.unwrap().contains("en passant"));
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn notation_keys_and_the_searchs_view_hold_in_random_games(seed in 0..1_u64 << 32) {
        let mut random = Random::seed_from_u64(seed);
        for position in random_positions::<TriD>(Variant::TriD, seed..seed + 1) {
            check_notation(&position, &mut random);
            check_search_view::<TriDGame>(&position, &mut random);
            let shape = crate::nnue::Shape::plain(TriDGame::FEATURES.bucket_inputs, 64, 1);
            prop_assert_eq!((TriDGame::FEATURES.read)(&position.packed_board(), shape), position.reading());
        }
    }

    #[test]
    fn no_legal_move_leaves_the_king_in_check(seed in 0..1_u64 << 32) {
        for position in random_positions::<TriD>(Variant::TriD, seed..seed + 5) {
            for mv in position.legal_moves() {
                prop_assert!(!position.after(mv).is_checked(position.turn()), "{} in {}", position.move_text(mv), position.fen());
            }
        }
    }
}
