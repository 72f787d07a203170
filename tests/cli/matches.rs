//! `match`, between sound engines.

use serde_json::json;

use crate::support::{Folder, tags};

const ODDS: &str = "match --engine name=strong depth=6 --engine name=weak depth=1 option.Evaluation=material";

#[test]
fn the_stronger_engine_wins_and_the_json_agrees_with_the_pgn() {
    let folder = Folder::new();
    let result = folder.json(&format!("{ODDS} --games 6 --concurrency 2 --pgn out.pgn --log uci.log"));
    assert_eq!(
        [&result["games"], &result["wins"], &result["pentanomial"]],
        [&json!(6), &json!(6), &json!([0, 0, 0, 0, 3])]
    );
    assert!(
        result["elo"].as_f64().unwrap() > 400.0 && result["elo_error"].is_number() && result["llr"].is_null()
    );
    let pgn = folder.text("out.pgn");
    let winners = tags(&pgn, "White").into_iter().zip(tags(&pgn, "Result"));
    assert_eq!(winners.filter(|game| matches!(game, ("strong", "1-0") | ("weak", "0-1"))).count(), 6);
    assert_eq!((pgn.matches("{book}").count(), pgn.matches(" mates}").count()), (48, 6));
    let log = folder.text("uci.log");
    assert!(log.contains(" >weak(") && log.contains("): go depth 6") && log.contains("): bestmove "));
}

#[test]
fn a_sequential_test_stops_as_soon_as_it_is_decided() {
    let result = Folder::new().json(&format!("{ODDS} --sprt -50,100 --games 500 --resign"));
    assert!(result["games"].as_u64().unwrap() < 40 && result["llr"].as_f64().unwrap() > 2.94);
    assert_eq!(result["accepted"], "H1");
}

#[test]
fn a_round_robin_and_a_gauntlet_get_ratings() {
    let (folder, three) = (Folder::new(), format!("{ODDS} --engine name=middle depth=2 --games 2"));
    let table = folder.succeed(&three);
    assert!(table.contains("Rating") && table.lines().nth(3).unwrap().contains("weak"), "{table}");
    let gauntlet = folder.json(&format!("{three} --gauntlet"));
    assert_eq!([0, 1, 2].map(|engine| gauntlet["engines"][engine]["games"].as_u64().unwrap()), [4, 2, 2]);
}

#[test]
fn openings_are_cut_repeated_with_colours_swapped_and_shuffled_by_the_seed() {
    let folder = Folder::new();
    folder.write(
        "book.pgn",
        ["a3", "b3", "c3", "d3", "e3", "f3"].map(|mv| format!("1. {mv} e5 2. h4 *\r\n")).concat(),
    );
    let first_moves = |name: &str, more: &str| {
        folder.succeed(&format!(
            "match --engine --engine --depth 1 --games 12 --openings book.pgn --plies 2 --pgn {name} {more}"
        ));
        let pgn = folder.text(name);
        assert_eq!((pgn.matches("{book}").count(), tags(&pgn, "White")[0]), (24, tags(&pgn, "Black")[1]));
        pgn.lines().filter_map(|line| line.strip_prefix("1. ")?.chars().next()).collect::<String>()
    };
    assert_eq!(first_moves("plain", ""), "aabbccddeeff");
    let shuffled = first_moves("shuffled", "--seed 1");
    assert!(shuffled != "aabbccddeeff" && shuffled == first_moves("again", "--seed 1"));
}

#[test]
fn chess960_games_carry_their_variant_and_start() {
    let folder = Folder::new();
    let result =
        folder.json("match --engine --engine --nodes 300 --games 8 --variant chess960 --pgn out.pgn");
    let pgn = folder.text("out.pgn");
    assert_eq!(
        (tags(&pgn, "Variant"), result["engines"][0]["forfeits"].as_u64()),
        (vec!["Chess960"; 8], Some(0))
    );
    assert!(tags(&pgn, "FEN")[0] != tags(&pgn, "FEN")[2]);

    folder.write("book.epd", "4rkr1/4p1p1/8/8/8/8/8/5KR1 w G -\n");
    folder.succeed(
        "match --engine --engine --depth 3 --games 2 --variant chess960 --openings book.epd --pgn mate.pgn",
    );
    assert_eq!(folder.text("mate.pgn").matches("1. O-O#").count(), 2);
}

#[test]
fn scores_adjudicate_won_and_dead_games() {
    let folder = Folder::new();
    folder.write("book.epd", "4k3/8/8/8/8/8/8/1NBBK1N1 w - -\nk7/8/8/p1p1p1p1/P1P1P1P1/8/8/K7 w - -\n");
    folder.succeed(
        "match --engine --engine --each option.Evaluation=material --depth 3 --games 4 --openings book.epd \
                    --resign movecount=2 --draw movenumber=1 movecount=1 --pgn out.pgn",
    );
    let pgn = folder.text("out.pgn");
    assert_eq!(tags(&pgn, "Result"), ["1-0", "1-0", "1/2-1/2", "1/2-1/2"]);
    assert_eq!(
        (tags(&pgn, "Termination"), tags(&pgn, "PlyCount")),
        (vec!["adjudication"; 4], vec!["4", "4", "2", "2"])
    );
}

#[test]
fn a_pondering_engine_is_told_of_hits_and_misses_under_a_clock() {
    let folder = Folder::new();
    let result =
        folder.json("match --engine ponder --engine --depth 3 --tc 40/10:00+1 --games 2 --log uci.log");
    let log = folder.text("uci.log");
    for sent in [
        "setoption name Ponder value true",
        "go ponder wtime ",
        "winc 1000 binc 1000 movestogo 39",
        "ponderhit",
        "stop",
    ] {
        assert!(log.contains(sent), "{sent}");
    }
    assert_eq!(result["engines"][0]["forfeits"], 0);
}

#[test]
fn mistakes_are_errors_before_the_first_game() {
    let folder = Folder::new();
    folder.write("bad.epd", "4k3/8/8/8/8/8/4P3/4K3 w - -\n\n4k3/8/8/8/8/8/8/8 w - -\n");
    folder.write("bad.pgn", "1. e4 e5 *\n1. e4\nKe7 *");
    folder.write("empty.epd", "");
    for (words, cause) in [
        ("--depth 1", "two"),
        ("--engine", "limit"),
        ("--engine cmd=./absent --depth 1", "'./absent'"),
        ("--engine arg=--version --depth 1", "uciok"),
        ("--engine option.Contemptt=1 --depth 1", "'Contemptt'"),
        ("--engine --tc fast", "'fast'"),
        ("--engine --depth 1 --sprt 5,0", "lower first"),
        ("--engine --depth 1 --variant shogi", "'shogi'"),
        ("--engine --depth 1 --resign moves=3", "'moves=3'"),
        ("--engine --depth 1 --openings bad.epd", "'bad.epd', line 3"),
        ("--engine --depth 1 --openings bad.pgn", "line 3: 'Ke7'"),
        ("--engine --depth 1 --openings empty.epd", "no opening"),
    ] {
        folder.refuse(&format!("match --pgn out.pgn --engine {words}"), cause);
        assert!(!folder.path().join("out.pgn").exists());
    }
}
