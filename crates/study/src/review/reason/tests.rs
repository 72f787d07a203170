use proptest::prelude::*;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tabiya_core::game::Random;
use tabiya_core::game::chess::testing::{position, random_game};
use tabiya_engine::{Engine, Limits};

use super::check::check;
use super::*;
use crate::review::{Review, analyse};

const EVEN: Score = Score::Centipawns(0);

fn moves(position: &Chess, sans: &str) -> Vec<Move> {
    let mut position = position.clone();
    let play =
        |san| position.parse_san(san).inspect(|&mv| position.play(mv)).unwrap_or_else(|| panic!("{san}"));
    sans.split_whitespace().map(play).collect()
}

fn evaluation(position: &Chess, score: Score, line: &[Move]) -> Evaluation {
    Evaluation::new(score, position.walk(line).map(|(position, mv)| position.move_text(mv)).collect())
}

fn checked(reason: Reason) -> Reason {
    assert_eq!(
        check(&reason.sentence, &reason.claims()),
        Ok(()),
        "{}: {}",
        reason.claim.fen,
        reason.sentence
    );
    reason
}

/// The move with its refutation and the opponent's score, beside the best line and the mover's.
fn judge(fen: &str, (played, reply_score): (&str, Score), (best, score): (&str, Score)) -> Option<Reason> {
    let start = position(fen);
    let played = moves(&start, played);
    let after = evaluation(&start.after(played[0]), reply_score, &played[1..]);
    explain(&start, played[0], &evaluation(&start, score, &moves(&start, best)), &after).map(checked)
}

/// The sentence for a move that loses so many centipawns from a level position, or `-`.
fn sentence(fen: &str, played: &str, best: &str, loss: i32) -> String {
    judge(fen, (played, Score::Centipawns(loss)), (best, EVEN)).map_or("-".into(), |reason| reason.sentence)
}

/// In each row White's first move allows a tactic. Then Black misses it, and plays the last move given instead.
#[test]
fn each_tactic_is_found_whether_it_is_allowed_or_missed() {
    let (won, mate) = (Score::Centipawns(400), Score::Mate);
    for (motif, fen, line, score, instead) in [
        (Motif::HangingPiece, "4k3/8/4p3/8/8/2N5/7P/4K3", "Nd5 exd5", won, "Kd7"),
        (Motif::UnderdefendedPiece, "4k3/8/4p3/8/4P3/2N5/7P/4K3", "Nd5 exd5 exd5", won, "Kd7"),
        (Motif::Fork, "4k3/8/8/8/3n4/8/7P/R3K3", "h3 Nc2+ Kd2 Nxa1", won, "Kd7"),
        (Motif::Pin, "5r1k/3q4/8/8/4Q3/8/7P/4K3", "h3 Re8 Qxe8+ Qxe8+ Kf2", won, "Kg7"),
        (Motif::Pin, "r6k/8/8/5p2/8/4N3/7P/4K3", "h3 Re8 h4 Rxe3+ Kf2", won, "Kg7"),
        (Motif::Skewer, "r6k/8/8/8/4K3/8/7P/4Q3", "h3 Re8+ Kd3 Rxe1", won, "Kg7"),
        (Motif::DiscoveredAttack, "3r2k1/8/3b4/8/3Q4/8/P6P/6K1", "a3 Bxh2+ Kxh2 Rxd4", won, "Kf7"),
        (Motif::DoubleCheck, "4r1k1/8/8/4n3/7Q/8/P7/4K3", "a3 Nf3+ Kf2 Nxh4", won, "Kf7"),
        (Motif::TrappedPiece, "2k5/Bpp5/8/8/8/8/7P/6K1", "h3 b6 h4 Kb7 Bxb6 cxb6", won, "Kd7"),
        (Motif::RemovedDefender, "3r2k1/8/8/8/3B2b1/5N2/P5P1/6K1", "a3 Bxf3 gxf3 Rxd4", won, "Kf7"),
        (
            Motif::OverloadedDefender,
            "2r1r1k1/8/8/8/8/2N1B3/P2P4/6K1",
            "a3 Rxc3 dxc3 Rxe3",
            Score::Centipawns(150),
            "Kf7",
        ),
        (Motif::Deflection, "3q2k1/8/8/2b5/8/8/P4P2/3QK3", "a3 Bxf2+ Kxf2 Qxd1", won, "Kf7"),
        (Motif::Promotion, "7k/8/8/8/8/p7/2K4P/8", "Kd3 a2 h3 a1=Q", won, "Kg7"),
        (Motif::BackRankMate, "r5k1/8/8/8/8/8/1P3PPP/6K1", "b3 Ra1#", mate(1), "Kf7"),
        (Motif::SmotheredMate, "6k1/8/8/8/6n1/8/P5PP/6RK", "a3 Nf2#", mate(1), "Kf7"),
        (Motif::PerpetualCheck, "7k/8/8/8/7q/8/QR4P1/6K1", "Qa3 Qe1+ Kh2 Qh4+ Kg1 Qe1+", EVEN, "Kh7"),
    ] {
        let (fen, (first, rest)) = (format!("{fen} w"), line.split_once(' ').unwrap());
        let lead = Score::Centipawns(if score == EVEN { 400 } else { 0 });
        let allowed = judge(&fen, (line, score), ("", lead));
        let later = position(&fen).after(moves(&position(&fen), first)[0]).fen();
        let missed = judge(&later, (instead, lead), (rest, score));
        let found = [allowed, missed]
            .map(|reason| reason.map(|reason| (reason.claim.pattern.motif, reason.claim.stance)));
        assert_eq!(found, [Stance::Allowed, Stance::Missed].map(|stance| Some((motif, stance))), "{line}");
    }
}

#[test]
fn men_are_named_and_a_line_runs_until_its_exchange_is_over() {
    for (fen, played, said) in [
        ("4k3/8/4p3/8/8/2N5/8/4K3 w", "Nd5 exd5 Ke2", "It leaves the knight on d5 hanging: 1... exd5."),
        // The engine's line stops before the recapture.
        (
            "4k3/8/4p3/8/4P3/2N5/8/4K3 w",
            "Nd5 exd5",
            "It allows exd5, and loses the knight on d5 for a pawn: 1... exd5 2. exd5.",
        ),
        (
            "r6k/3q4/8/8/4Q3/8/7P/4K3 w",
            "h3 Re8 Qxe8+ Qxe8+ Kf2",
            "It allows Re8, pinning the queen on e4 to the king, and loses the queen for a rook: 1... Re8 2. Qxe8+ Qxe8+.",
        ),
    ] {
        assert_eq!(sentence(fen, played, "Kf1", 300), said);
    }
}

/// Positions from games, in which a lesser point lies nearer to hand.
#[test]
fn the_reason_is_the_main_point_of_the_engines_lines() {
    let queen_takes = "2r2rk1/1b3pp1/p2pqn1p/1pp1P3/4P2B/1PNP4/1PPQ2PP/R4RK1 b - - 0 17";
    for (fen, (played, reply_score), (best, score), said) in [
        (
            "r1bq1rk1/pppp1ppp/2n2n2/4P3/8/5N2/PPPN1PPP/R2QKB1R b",
            ("d6 exf6 Re8+ Be2 Qxf6 c3 Bg4", 212),
            ("Nxe5 Be2 Nxf3+ Bxf3 d5", 256),
            "It allows exf6, and loses the knight on f6 for a pawn: 2. exf6 Re8+ 3. Be2 Qxf6.",
        ),
        (
            "7r/3k4/2r1p3/P2pP3/4p3/2q5/6QN/R6K w",
            ("Rg1 Qxe5 Qg7+ Qxg7 Rxg7+ Kd6", 570),
            ("Qg7+ Kc8 Qxh8+ Kb7 Rb1+ Ka6", 517),
            "It misses Qg7+, forking the king and the rook on h8, which wins the rook: 1. Qg7+ Kc8 2. Qxh8+.",
        ),
        (
            "7r/3k4/2r1p3/P2pP3/4p3/2q5/6QN/R6K w",
            ("Rg1 Qxe5 Qe2 e3 a6 Qe4+ Qg2 Qxg2+ Kxg2 Rg8+ Kh3 Rxg1", 610),
            ("Qg7+ Kc8 Qxh8+ Kd7 Qg7+ Kc8 Qf8+ Kc7", 517),
            "It misses Qg7+, forking the king and the rook on h8, which wins the rook: 1. Qg7+ Kc8 2. Qxh8+.",
        ),
        (
            "2r5/pp5R/2kp4/3Np1b1/1P2P3/P2PP3/6PP/3K1r2 w",
            ("Ke2 Rcf8 Rc7+ Kb5 Nc3+ Kb6 Nd5+ Ka6 d4 R8f2+ Kd3 exd4 exd4", 371),
            ("Kc2 a5 bxa5 Kb5 Kb2 Ka6 h4 Bd8", -270),
            "It allows Rcf8, threatening mate on f2: 1... Rcf8 2. Rc7+.",
        ),
        (
            "2r5/pp5R/2kp4/3Np1b1/1P2P3/P2PP3/6PP/3K1r2 w",
            ("Ke2 Rcf8 Nf4 Rg1 Kf2 Rb1 g3 exf4 gxf4 Bf6", 520),
            ("Kc2 a5 bxa5 Kb5 Kb2 Ka6 h4 Bd8", -270),
            "It allows Rcf8, threatening mate on f2, and loses the knight for a pawn: 1... Rcf8 2. Nf4 Rg1 3. Kf2 Rb1 4. g3 exf4 5. gxf4.",
        ),
        (
            "r3r1k1/1b3ppp/1q3n2/p3B3/1pN5/1P4Q1/2P2PPP/R3R1K1 b - - 7 20",
            ("Qe6 Nd6 Re7 Bc3 Qxe1+ Rxe1 Rxe1+ Bxe1 Bd5", 320),
            ("Qc6 Nxa5 Rxa5 Bxf6 Rxe1+ Rxe1 Qxf6", -105),
            "It allows Nd6 and then Bc3, with a discovered attack on the queen on e6, and loses the queen for a rook: 21. Nd6 Re7 22. Bc3 Qxe1+ 23. Rxe1 Rxe1+ 24. Bxe1.",
        ),
        // The knight on f6 is defended twice, whether or not the engine's line takes back.
        (
            queen_takes,
            ("Qxe5 Bxf6", 371),
            ("Ne8 exd6 Nxd6 Rae1 f6", -134),
            "It leaves the king without pawn cover on the g-file: 17... Qxe5 18. Bxf6 gxf6.",
        ),
        (
            queen_takes,
            ("Qxe5 Bxf6 Qe6 h3 Kh7 Bh4 f5", 371),
            ("Ne8 exd6 Nxd6 Rae1 f6", -134),
            "It leaves the king without pawn cover on the g-file: 17... Qxe5 18. Bxf6 gxf6.",
        ),
    ] {
        let reason = judge(fen, (played, Score::Centipawns(reply_score)), (best, Score::Centipawns(score)));
        assert_eq!(reason.map(|reason| reason.sentence).unwrap_or_default(), said);
    }
}

#[test]
fn a_pattern_that_wins_nothing_is_no_reason_for_a_large_loss() {
    for (fen, played, best) in [
        ("r3k3/8/5n2/8/4P3/2N5/8/4K2R w", "Nd5 Nxd5", "Ke2"),
        ("4k3/8/8/8/3n4/3B4/7P/R3K3 w", "h3 Nc2+ Bxc2 Ke7", "Kd2"),
        ("r6k/8/8/5p2/8/4N3/7P/4K3 w", "h3 Re8 Kf2 Kg7", "Kf2"),
        ("r6k/n7/8/8/8/4K3/7P/4R3 w", "h3 Re8+ Kd2 Kg7", "Kd2"),
        // The best line loses the knight too.
        ("4k3/8/8/8/8/8/1b5P/N3K3 w", "h3 Bxa1 h4", "h4 Bxa1 h5"),
    ] {
        let said = sentence(fen, played, best, 900);
        assert!(!said.starts_with("It ") && !said.contains("fork"), "{played}: {said}");
    }
}

#[test]
fn a_pawn_explains_a_small_loss_only_and_the_larger_of_two_reasons_is_given() {
    let pawn = |loss| sentence("4k3/8/8/2b5/8/8/1P5P/4K3 w", "b4 Bxb4+ Ke2", "h3", loss);
    assert_eq!(
        [pawn(130), pawn(900)],
        [
            "It leaves the pawn on b4 hanging: 1... Bxb4+.",
            "For one thing, it leaves the pawn on b4 hanging: 1... Bxb4+."
        ]
    );
    let both =
        judge("4k3/8/8/2b4r/8/8/1P6/3BK3 w", ("b4 Bxb4+ Kf1", Score::Centipawns(300)), ("Bxh5+ Ke7", EVEN));
    assert_eq!(both.unwrap().sentence, "It misses taking the rook on h5, which is undefended: 1. Bxh5+.");
}

#[test]
fn without_a_tactic_it_says_what_lastingly_changes() {
    for (fen, played, best, said) in [
        (
            "3q2k1/5ppp/8/6B1/8/5n2/5PPP/3Q3K w",
            "gxf3 Qxg5",
            "Qxf3 Qxg5",
            "It leaves the king without pawn cover on the g-file: 1. gxf3 Qxg5.",
        ),
        (
            "4k3/2p2ppp/3r4/3P4/8/2r5/5PPP/R3K2R b",
            "c5 Kd2 Rc4",
            "Kd7 Kd2 Rc4",
            "It gives White a passed pawn on d5: 1... c5.",
        ),
        (
            "r1bqkb1r/pppp1ppp/2n2n2/1B2p3/4P3/5N2/PPPP1PPP/RNBQK2R w KQkq",
            "Bxc6 dxc6 d3 Bd6",
            "d3 Bc5 c3 d6",
            "It gives up the bishop pair: 1. Bxc6 dxc6.",
        ),
    ] {
        assert_eq!(sentence(fen, played, best, 90), said);
    }
    let slipped = judge("8/p7/8/4k3/8/8/PP6/6K1 w", ("a4 Kd5", EVEN), ("a3 Kd5", Score::Centipawns(900)));
    assert_eq!(slipped.unwrap().sentence, "It lets a won pawn ending slip: 1. a3 Kd5.");
    let traded =
        judge("8/4k3/3r4/8/8/3R4/4PK2/8 w", ("Rxd6 Kxd6 Ke3 Ke5", EVEN), ("Ra3 Kf6", Score::Centipawns(300)));
    assert_eq!(
        traded.unwrap().sentence,
        "It gives up the win by allowing a trade into a pawn ending: 1. Rxd6 Kxd6."
    );
}

#[test]
fn a_gain_that_is_given_back_and_a_change_that_is_none_are_not_claimed() {
    for (fen, played, best, untrue) in [
        ("4k3/p7/8/2b5/8/8/1P5P/R3K3 w", "b4 Bxb4+ Ke2 Kf8 h3 Kg8 h4 Kh8 Rxa7 Kg8", "h3 Kf7", "hanging"),
        ("4k3/8/P7/8/8/7p/3P4/6K1 w", "Kh2 Kd7 Kxh3", "a7 Kd7 Kh2", "getting a passed pawn"),
        ("3qk3/pp3ppp/8/3p4/4P3/8/PP3PPP/3QK3 w", "h3 h6 a3 a6", "exd5 h6 h3 a6", "space"),
        ("r3k3/7p/8/3N4/8/8/7P/4K3 b", "h6 Nc7+ Kd7 Nb5 Kc6", "Kd7 Ke2", "fork"),
    ] {
        let said = sentence(fen, played, best, 90);
        assert!(!said.contains(untrue), "{said}");
    }
}

#[test]
fn stalemate_throws_a_win_away_and_can_be_a_missed_way_out() {
    let thrown = judge("7k/8/6K1/5Q2/8/8/8/8 w", ("Qf7", EVEN), ("Qf8#", Score::Mate(1))).unwrap();
    assert_eq!(
        thrown.sentence,
        "It throws away a win by stalemate: 1. Qf7. It also misses mate in 1: 1. Qf8#."
    );
    let missed = judge("7k/5Q2/8/8/8/8/r7/6K1 b", ("Ra8", Score::Centipawns(900)), ("Rg2+ Kxg2", EVEN));
    assert_eq!(missed.unwrap().sentence, "It misses a draw by stalemate: 1... Rg2+ 2. Kxg2.");
}

#[test]
fn a_mate_is_missed_unless_the_move_mates_as_soon() {
    let start = position("7k/8/6K1/8/8/8/8/RR6 w");
    let before = evaluation(&start, Score::Mate(1), &moves(&start, "Ra8#"));
    let misses = |san, score| {
        misses_short_mate(&start, moves(&start, san)[0], &before, &Evaluation::new(score, Vec::new()))
    };
    assert_eq!([misses("Rb8#", Score::Mate(0)), misses("Ra7", Score::Mate(-1))], [false, true]);
}

#[test]
fn a_short_mate_is_told_in_full_even_if_the_engines_line_breaks_off() {
    let missed =
        judge("4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k", ("a3", EVEN), ("Qb8+", Score::Mate(2)));
    assert!(missed.unwrap().sentence.ends_with("1. Qb8+ Nxb8 2. Rd8#."));
}

#[test]
fn a_sacrifice_is_praised_only_if_it_is_sound_and_an_only_move_only_if_the_next_is_far_worse() {
    let praised = |fen: &str, line: &str, score: i32, second: Option<(&str, Score)>| {
        let (start, line) = (position(fen), moves(&position(fen), line));
        let second = second.map(|(line, score)| Box::new(evaluation(&start, score, &moves(&start, line))));
        let before = Evaluation { second, ..evaluation(&start, Score::Centipawns(score), &line) };
        let after = evaluation(&start.after(line[0]), Score::Centipawns(-score), &line[1..]);
        praise(&start, line[0], [&before, &after], 0.0).map(|(_, reason)| checked(reason).sentence)
    };
    let greek_gift = |score| {
        praised("r1bq1rk1/ppp2ppp/4p3/4P3/3P4/3B1N2/PP3PPP/R1BQK2R w", "Bxh7+ Kxh7 Ng5+ Kg6", score, None)
    };
    assert_eq!(greek_gift(200).unwrap(), "It gives up the bishop on h7: 1. Bxh7+ Kxh7 2. Ng5+.");
    assert_eq!(greek_gift(-200), None);

    let defence =
        |second| praised("r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b", "g6 Qf3", 0, Some(second));
    let said = "No other move holds the position. The next best, Nf6, allows mate in 1: 2. Qxf7#.";
    assert_eq!(defence(("Nf6 Qxf7#", Score::Mate(-1))).unwrap(), said);
    assert_eq!(defence(("Qe7 Nf3", Score::Centipawns(-20))), None);
}

#[test]
fn a_combination_reaches_its_point_with_the_last_capture_that_it_needs() {
    let start = position("4k3/8/8/8/3n4/7P/8/R3K3 b");
    let plies = |line| plies_to_point(&start, &evaluation(&start, EVEN, &moves(&start, line)));
    assert_eq!([plies("Nc2+ Kd2 Nxa1 h4 Nb3+ Kc3 Nc5"), plies("Kd7 Kd2 Kd6")], [3, 1]);
    // A pawn that falls after quiet moves is no part of it.
    assert_eq!([plies("Nc2+ Kd2 Nxa1 h4 Kf7 h5 Kg7 h6+ Kxh6"), plies("Kd7 h4 Nf5 Kd2 Nxh4")], [3, 1]);
}

#[test]
fn the_checker_refuses_a_claim_that_is_wrong_in_any_part() {
    let Reason { sentence, claim, .. } =
        judge("4k3/8/8/8/3n4/8/7P/R3K3 w", ("h3 Nc2+ Kd2 Nxa1", Score::Centipawns(500)), ("Kd2", EVEN))
            .unwrap();
    let spoilers: [fn(&mut Claim); 7] = [
        |claim| claim.sequel = ["d2c1", "a1b3", "c1b2", "b3a1", "b2a1"].map(String::from).into(),
        |claim| claim.won = vec!["queen".into()],
        |claim| claim.given.push("pawn".into()),
        |claim| claim.pattern.ply = 3,
        |claim| claim.pattern.motif = Motif::Skewer,
        |claim| claim.line.truncate(3),
        |claim| claim.fen = claim.fen.replace("7P", "1B5P"),
    ];
    for (number, spoil) in spoilers.iter().enumerate() {
        let mut claim = claim.clone();
        spoil(&mut claim);
        assert!(check(&sentence, &[claim]).is_err(), "{number}");
    }
    for (right, wrong) in [("loses the rook", "loses the queen"), ("on a1", "on a2"), ("Kd2", "Ke2")] {
        assert!(check(&sentence.replace(right, wrong), std::slice::from_ref(&claim)).is_err(), "{wrong}");
    }
}

/// Up to ten random moves, half of them captures where there are any.
fn wild_line(start: &Chess, random: &mut Random) -> Vec<Move> {
    let mut position = start.clone();
    let (plies, mut line) = (random.random_range(1..=10), Vec::new());
    while line.len() < plies {
        let all = position.legal_moves();
        let captures: Vec<Move> =
            all.iter().copied().filter(|mv| mv.is_capture() && random.random()).collect();
        let Some(&mv) = captures.choose(random).or(all.choose(random)) else { break };
        position.play(mv);
        line.push(mv);
    }
    line
}

proptest! {
    #![proptest_config(tabiya_core::testing::seeded(25))]

    #[test]
    fn whatever_the_lines_every_claim_passes_its_check(seed: u64) {
        let mut random = Random::seed_from_u64(seed);
        for (start, _) in random_game(seed).steps().step_by(3) {
            let [played, best] = [(); 2].map(|()| wild_line(&start, &mut random));
            let [score, reply_score] = [(); 2].map(|()| Score::Centipawns(100 * random.random_range(0..3)));
            let (before, after) = (evaluation(&start, score, &best), evaluation(&start.after(played[0]), reply_score, &played[1..]));
            if played[0] != best[0] {
                explain(&start, played[0], &before, &after).map(checked);
            }
            praise(&start, played[0], [&before, &after], 0.0).map(|(_, reason)| checked(reason));
        }
    }
}

#[test]
fn every_claim_about_a_real_game_passes_its_check() {
    let text = "1. f4 d5 2. Kf2 Nc6 3. Kf3 Nf6 4. c3 Bg4+ 5. Kg3 e5 6. Kf2 exf4 7. d3 h5 8. Bxf4 d4 9. c4 Bc5 10. g3 g6 \
                11. Kg2 Qe7 12. Nf3 O-O-O 13. Qd2 Bb4 14. Qc2 a6 15. b3 Bc3 16. Nxc3 dxc3 17. Qxc3 Nd4 18. e4 Bxf3+ \
                19. Kf2 Bxh1 20. Bh3+ Kb8 21. Qa5 Rc8 22. Bxc8 Nc6 23. Qg5 Kxc8 24. Rxh1 Ng4+ 25. Kf3 Nge5+";
    let record = tabiya_record::read_moves(&position("startpos"), text).unwrap();
    let limits = Limits { nodes: Some(1500), ..Limits::default() };
    let evaluations =
        analyse(&mut Engine::new().unwrap(), &record.tree.history(), &limits, &drop, &|| true).unwrap();
    let review = Review::new(1, record, &evaluations);
    assert!(review.moves.iter().filter_map(|judged| judged.grounds().cloned()).map(checked).count() > 10);
}

/// `scripts/reviews.sh` names the file, which holds the output of `tabiya review --json`.
#[test]
#[ignore = "needs a file of reviews"]
fn every_claim_in_a_file_of_reviews_passes_its_check() {
    let text =
        std::fs::read_to_string(std::env::var("TABIYA_REVIEWS").expect("TABIYA_REVIEWS names no file"))
            .unwrap();
    let (mut sentences, mut failures) = (0, 0);
    for line in text.lines() {
        let game: serde_json::Value = serde_json::from_str(line).unwrap();
        for mv in game["moves"].as_array().into_iter().flatten() {
            let Some(sentence) = mv["reason"].as_str().or(mv["praise"].as_str()) else { continue };
            let claims: Vec<Claim> = serde_json::from_value(mv["claims"].clone()).unwrap();
            sentences += 1;
            if let Err(flaw) = check(sentence, &claims) {
                failures += 1;
                println!("game {}, ply {}: {flaw}: {sentence}", game["game"], mv["ply"]);
            }
        }
    }
    println!("{sentences} sentences, of which {failures} fail their check");
    assert!(sentences > 0 && failures == 0);
}
