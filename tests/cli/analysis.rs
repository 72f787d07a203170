//! `analyse`.

use serde_json::json;

use crate::support::{Client, Folder};

#[test]
fn a_person_sees_the_board_and_the_best_lines_in_san() {
    let text = Folder::new().succeed("analyse --moves 1.~f3~e5~2.~g4 --lines 2 --movetime 100 --threads 1");
    let words = |start: &str| {
        text.lines()
            .find(|line| line.trim().starts_with(start))
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
    };
    assert!(text.contains("4 . . . . . . P .") && text.contains("Black to move"), "{text}");
    assert_eq!(
        (words("#"), text.matches("2... ").count()),
        (vec!["#-1", "0%", "0%", "100%", "2...", "Qh4#"], 2)
    );
}

#[test]
fn the_json_has_each_line_from_whites_side() {
    let result = Folder::new().json("analyse 6k1/5ppp/8/8/8/8/8/R3K3 w Q --moves O-O-O Kh8 --movetime 100");
    let best = &result["lines"][0];
    assert_eq!(
        [&best["score"], &best["san"], &best["uci"]],
        [&json!({"mate": 1}), &json!(["Rd8#"]), &json!(["d1d8"])]
    );
    assert_eq!(result["lines"].as_array().unwrap().len(), 3);
}

#[test]
fn a_finished_game_is_named_and_bad_input_is_quoted() {
    let folder = Folder::new();
    assert_eq!(folder.json("analyse 7k/5Q2/6K1/8/8/8/8/8~b")["ending"], "stalemate");
    folder.refuse("analyse --moves e4~e4", "'e4' is not a legal move");
    folder.refuse("analyse 8/8~w", "bad FEN '8/8 w'");
    folder.refuse("analyse --hash 0", "Hash");
}

#[test]
fn a_problem_gets_its_keys_or_word_that_it_has_none() {
    let (folder, morphy) = (Folder::new(), "analyse kbK5/pp6/1P6/8/8/8/8/R7~w --threads 1");
    let text = folder.succeed(&format!("{morphy} --mate 2"));
    assert!(text.ends_with("the shortest mate is in 2, and the only key within 2 is Ra6\n"), "{text}");
    let proof = |moves: u32| folder.json(&format!("{morphy} --mate {moves}"))["proof"].take();
    assert_eq!(proof(1), json!({ "ruledOut": 1, "keys": [], "hasAllKeys": true }));
    assert_eq!(proof(2), json!({ "ruledOut": 1, "keys": ["a1a6"], "hasAllKeys": true }));
    folder.refuse("analyse --mate 0", "--mate");

    let lines = Client::new().ask("go mate 1", "bestmove");
    assert!(
        matches!(&lines[..], [.., none, best] if none == "info string no mate in 1" && !best.contains("0000"))
    );
}

const PAWNS: &str = "8/5k2/3p4/1p1P4/1P6/8/5PK1/8 w";

#[test]
fn a_search_ends_at_its_depth_or_its_nodes() {
    let folder = Folder::new();
    assert_eq!(folder.json("analyse --depth 3 --threads 1")["lines"][2]["depth"], 3);
    assert_eq!(folder.json("analyse --nodes 2000 --threads 1")["nodes"], 2000);
    assert_eq!(folder.json("analyse 7k/5Q2/6K1/8/8/8/8/8~b --infinite")["ending"], "stalemate");
    folder.refuse("analyse --infinite --depth 3", "--infinite");
}

#[test]
#[cfg(unix)]
fn ctrl_c_ends_an_infinite_analysis_with_its_result() {
    let folder = Folder::new();
    let mut command =
        folder.command(&format!("analyse {PAWNS} --infinite --threads 1 --analysis-file kept --json"));
    let child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    crate::support::wait_until(|| folder.bytes("kept").len() > 100);
    std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(output.status.success() && result["lines"][2]["depth"].as_u64() >= Some(10), "{result}");
}

#[test]
fn what_a_killed_engine_had_shown_is_there_at_once() {
    let (folder, mut client) = (Folder::new(), Client::new());
    let set_up = format!("setoption name AnalysisFile value {}", folder.path().join("kept").display());
    client.ask(&format!("{set_up}\nposition fen {PAWNS}\ngo infinite"), "info depth 12 ");
    drop(client);
    let result = folder.json(&format!("analyse {PAWNS} --lines 1 --depth 12 --analysis-file kept"));
    assert!(result["nodes"] == 0 && result["lines"][0]["depth"].as_u64() >= Some(12), "{result}");

    folder.write("games.pgn", "1. e4 *");
    folder.refuse("analyse --analysis-file games.pgn", "'games.pgn': it is not an analysis file");
    assert_eq!(folder.text("games.pgn"), "1. e4 *");
}

#[test]
fn rooks_pawns_with_the_wrong_bishop_score_as_a_draw_and_with_the_right_one_as_a_win() {
    let folder = Folder::new();
    let score = |fen: &str| {
        let result = folder.json(&format!("analyse {} --depth 14 --threads 1", fen.replace(' ', "~")));
        let score = &result["lines"][0]["score"];
        score["cp"].as_i64().unwrap_or_else(|| 1000 * score["mate"].as_i64().unwrap())
    };
    for drawn in [
        "7k/8/7P/7P/8/3B4/5K2/8 w",
        "5k2/8/8/7P/7P/3B3P/2B2K2/8 b",
        "8/2k5/4b3/p7/p7/p7/8/1K6 b",
        "6k1/8/7p/7P/7P/3B4/5K2/8 w",
        "k7/8/P7/P7/P7/8/5K2/8 w",
        "8/8/8/2N5/8/7K/8/5N1k w",
    ] {
        assert!(score(drawn).abs() <= 20, "{drawn}: {}", score(drawn));
    }
    for won in [
        "7k/8/7P/7P/8/4B3/5K2/8 w",
        "8/2k5/3b4/p7/p7/p7/8/1K6 b",
        "7k/8/7P/6P1/8/3B4/5K2/8 w",
        "8/8/7P/7P/8/3B4/5K2/k7 w",
    ] {
        assert!(score(won) * if won.ends_with('w') { 1 } else { -1 } > 200, "{won}: {}", score(won));
    }
}
