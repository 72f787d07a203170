//! `analyse`.

use serde_json::json;

use crate::support::Folder;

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
