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
fn a_sequential_test_takes_its_error_rates_in_either_spelling() {
    for words in ["-5,5 alpha=0.01 beta=0.2", "elo0=-5 elo1=5 alpha=0.01 beta=0.2 model=normalized"] {
        let result = Folder::new().json(&format!("{ODDS} --sprt {words} --games 1 --plies 0 --maxmoves 1"));
        let bounds = [0, 1].map(|end| (100.0 * result["llr_bounds"][end].as_f64().unwrap()).round());
        assert_eq!(bounds, [-160.0, 438.0]);
    }
}

#[test]
fn two_games_at_the_move_cap_are_drawn_and_prove_nothing() {
    let folder = Folder::new();
    let result =
        folder.json("match --engine --engine --depth 2 --games 2 --maxmoves 3 --pgn file=out.pgn nodes=true");
    assert!(result["elo"] == 0.0 && result["elo_error"].as_f64().unwrap() > 400.0, "{result}");
    let pgn = folder.text("out.pgn");
    assert_eq!((tags(&pgn, "PlyCount"), pgn.matches("s, n=").count()), (vec!["14"; 2], 12));
    assert_eq!(pgn.matches("Draw by adjudication: maximal game length").count(), 2);
}

#[test]
fn a_null_move_in_an_opening_never_reaches_an_engine() {
    let (folder, play) =
        (Folder::new(), "match --engine --engine --depth 1 --openings book.pgn --maxmoves 1");
    folder.write("book.pgn", "1. e4 -- 2. d4 *\n\n1. e4 -- *");
    folder.succeed(&format!("{play} --games 2 --pgn out.pgn --log uci.log"));
    folder.succeed(&format!("{play} --games 4 --pgn out.pgn --log uci.log --resume"));
    let (log, position) =
        (folder.text("uci.log"), "fen rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 1 2");
    assert!(
        log.contains(&format!("{position} moves d2d4\n")) && log.contains(&format!("{position}\n")),
        "{log}"
    );
    assert!(!log.contains(" 0000") && folder.text("out.pgn").contains("1. e4 {book} -- {book}"));
}

#[test]
fn what_an_engine_says_of_an_option_is_shown() {
    let output =
        Folder::new().run("match --engine --engine option.BookFile=nope --depth 1 --games 1 --maxmoves 1");
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && said.starts_with("engine 2 says: warning: BookFile 'nope'"), "{said}");
}

#[test]
fn a_round_robin_and_a_gauntlet_get_ratings() {
    let (folder, three) = (Folder::new(), format!("{ODDS} --engine name=middle depth=2 --games 2"));
    let table = folder.succeed(&three);
    assert!(table.contains("Rating") && table.lines().nth(3).unwrap().contains("weak"), "{table}");
    let gauntlet = folder.json(&format!("{three} --gauntlet"));
    assert_eq!([0, 1, 2].map(|engine| gauntlet["engines"][engine]["games"].as_u64().unwrap()), [4, 2, 2]);
    assert!(gauntlet["engines"][1]["rating_error"].as_f64().unwrap() > 200.0, "{gauntlet}");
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
            "match --engine --engine --depth 1 --games 12 --plies 2 --maxmoves 1 --pgn {name} --openings book.pgn {more}"
        ));
        let pgn = folder.text(name);
        assert_eq!((pgn.matches("{book}").count(), tags(&pgn, "White")[0]), (24, tags(&pgn, "Black")[1]));
        pgn.lines().filter_map(|line| line.strip_prefix("1. ")?.chars().next()).collect::<String>()
    };
    assert_eq!(first_moves("plain", ""), "aabbccddeeff");
    assert_eq!(first_moves("later", "start=5"), "eeffaabbccdd");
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
        (vec!["fischerandom"; 8], Some(0))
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
        ("--engine option.Hash=abc --depth 1", "Hash takes a whole number from 1 to"),
        ("--engine option.Evaluation=magic --depth 1", "network or material, not 'magic'"),
        ("--engine option.EvalFile=nope --depth 1", "EvalFile cannot be 'nope'"),
        ("--engine --depth 1 --sprt 0,5 alpha=0", "above 0"),
        ("--engine --depth 1 --sprt 0,5 gamma=1", "'gamma=1'"),
        ("--engine --depth 1 stray", "'stray'"),
        ("--engine --depth 1 --resign twosided=1", "twosided=true|false"),
        ("--engine --depth 1 --openings bad.epd start=0", "'start=0'"),
        ("--engine --depth 1 --tb .", "no tablebases"),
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

#[test]
#[ignore = "needs the public test data"]
fn tablebases_adjudicate_the_results_that_are_asked_for() {
    let folder = Folder::new();
    // Won for White, lost for White, and drawn; and one with five men, in which White must take the queen.
    let openings = [
        "8/8/8/4k3/8/8/8/KR6 w",
        "8/8/8/4k3/7r/8/8/K7 w",
        "k7/8/8/8/8/8/P7/K7 w",
        "7k/8/8/8/8/7r/1q4p1/K7 w",
    ];
    folder.write("book.epd", openings.map(|fen| format!("{fen} - -\n")).concat());
    let tables = crate::public_data::data("syzygy").display().to_string().replace(' ', "~");
    let adjudged = |name: &str, more: &str| {
        let play = "match --engine --engine --depth 1 --games 8 --openings book.epd --maxmoves 1";
        folder.succeed(&format!("{play} --pgn {name} --tb {tables} {more}"));
        let pgn = folder.text(name);
        let games = pgn.split("[Event").skip(1).step_by(2);
        games
            .map(|game| if game.contains("SyzygyTB") { tags(game, "Result")[0] } else { "-" })
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(adjudged("all", ""), "1-0 0-1 1/2-1/2 0-1");
    assert_eq!(adjudged("wins", "--tbadjudicate WIN_LOSS --tbpieces 3"), "1-0 0-1 - -");
    assert_eq!(adjudged("draws", "--tbadjudicate DRAW --tbignore50"), "- - 1/2-1/2 -");
}
