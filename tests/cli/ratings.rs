//! `rate`.

use serde_json::{Value, json};

use crate::support::Folder;

fn games(white: &str, black: &str, results: &[&str]) -> String {
    let game = |result| {
        format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n1. e4 {result}\n\n")
    };
    results.iter().map(game).collect()
}

fn ratings(list: &Value) -> Vec<(&str, f64)> {
    let players = list["players"].as_array().unwrap().iter();
    players.map(|one| (one["name"].as_str().unwrap(), one["rating"].as_f64().unwrap().round())).collect()
}

#[test]
fn files_make_one_list_around_an_anchor() {
    let folder = Folder::new();
    // Zoë scores 75% against Max, and he as much against Lee, with either colour.
    let both_colours = |first, second| {
        games(first, second, &["1-0", "1/2-1/2"]) + &games(second, first, &["0-1", "1/2-1/2"])
    };
    folder.write(
        "one.pgn",
        both_colours("Max", "Lee") + &games("Max", "Lee", &["*"]) + &games("?", "Lee", &["1-0"]),
    );
    folder.write(
        "two.pgn",
        format!("\u{feff}My games\n\n{}", both_colours("Zoë", " Max ")).replace('\n', "\r\n"),
    );
    let list = folder.json("rate one.pgn two.pgn --anchor max --rating 2000");
    assert_eq!(ratings(&list), [("Zoë", 2191.0), ("Max", 2000.0), ("Lee", 1809.0)]);
    assert_eq!(
        [&list["games"], &list["skipped"], &list["players"][1]["rating_error"]],
        [&json!(8), &json!(2), &Value::Null]
    );
    assert!(list["players"][0]["rating_error"].as_f64().unwrap() > 200.0);
    assert_eq!(ratings(&folder.json("rate one.pgn")), [("Max", 95.0), ("Lee", -95.0)]);
    folder.refuse("rate one.pgn --anchor Zoë", "no player is called 'Zoë'");
}

#[test]
fn whites_advantage_is_estimated_or_given() {
    let (folder, results) = (Folder::new(), ["1-0", "1/2-1/2"].repeat(100));
    folder.write("even.pgn", games("A", "B", &results) + &games("B", "A", &results));
    assert_eq!(folder.json("rate even.pgn")["white_advantage"].as_f64().unwrap().round(), 190.0);
    folder.write("white.pgn", games("A", "B", &results));
    assert_eq!(ratings(&folder.json("rate white.pgn -A B -w 41")), [("A", 150.0), ("B", 0.0)]);
}

#[test]
fn sweeps_and_strangers_are_marked() {
    let folder = Folder::new();
    folder.write("in.pgn", games("A", "B", &["1-0"; 4]) + &games("C", "D", &["1/2-1/2"]));
    let output = folder.run("rate in.pgn -w 0");
    let table = String::from_utf8(output.stdout).unwrap();
    assert!(table.contains(">191") && table.contains("<-191") && table.contains("Group"), "{table}");
    assert!(String::from_utf8(output.stderr).unwrap().contains("2 groups"));
}

#[test]
fn a_broken_game_is_named_and_the_rest_are_rated() {
    let folder = Folder::new();
    folder.write("in.pgn", games("A", "B", &["1-0", "0-1"]) + "[White \"A\"]\n\n1. e4 {open");
    folder.refuse("rate in.pgn", "'in.pgn', line 15");
    assert!(String::from_utf8(folder.run("rate in.pgn").stdout).unwrap().contains("2 games"));
    folder.write("bare.pgn", "1. e4 1-0");
    folder.refuse("rate bare.pgn", "no game has a result and two different names");
    folder.refuse("rate absent.pgn", "'absent.pgn'");
}

#[test]
fn a_long_ladder_of_versions_is_solved_to_its_far_end() {
    let folder = Folder::new();
    let game = |white: u32, black: u32, result: &str| {
        format!("[White \"v{white}\"]\n[Black \"v{black}\"]\n\n{result}\n\n")
    };
    let rung = |old: u32| {
        [game(old, old + 1, "1-0"), game(old + 1, old, "1-0"), game(old, old + 1, "1/2-1/2")].concat()
    };
    folder.write("ladder.pgn", (0..6000).map(rung).collect::<String>());
    let output = folder
        .command("rate - --anchor v0 --white-advantage 0 --json")
        .stdin(std::fs::File::open(folder.path().join("ladder.pgn")).unwrap())
        .output()
        .unwrap();
    let list: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let error = |name: &str| {
        let players = list["players"].as_array().unwrap();
        players.iter().find(|player| player["name"] == name).unwrap()["rating_error"].as_f64().unwrap()
    };
    // Errors add in squares along the ladder.
    let ratio = error("v6000") / error("v60");
    assert!((8.0..12.0).contains(&ratio), "{ratio}");
}
