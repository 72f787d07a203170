//! `Style` at `human`, `human`, and what the coach takes from the model of people.

use serde_json::Value;

use crate::support::{Client, Folder};

const RATED: &str = r#"[White "Ann"] [Black "Bob"] [WhiteElo "1400"] [BlackElo "900"] [TimeControl "600+5"]

1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O d6 5. c3 Bg4 6. d4 Qf6 7. Bg5 Qg6 8. h3 Qxg5 9. Nxg5 1-0
"#;

/// The moves of the first line, with their probabilities, and the move played.
fn search(client: &mut Client, commands: &str) -> (Vec<(String, f64)>, String) {
    let lines = client.ask(commands, "bestmove");
    let words: Vec<_> = lines[0].strip_prefix("info string likely ").expect(&lines[0]).split(' ').collect();
    let likely = words.chunks(2).map(|pair| (pair[0].into(), pair[1].parse().unwrap())).collect();
    (likely, lines.last().unwrap().split(' ').nth(1).unwrap().into())
}

#[test]
fn each_search_first_lists_the_likely_moves_whatever_its_limits() {
    let mut client = Client::new();
    let (likely, _) = search(&mut client, "setoption name Style value Human\nposition startpos\ngo nodes 1");
    assert_eq!((likely.len(), &likely[0].0[..], &likely[1].0[..]), (20, "e2e4", "d2d4"));
    assert!((likely.iter().map(|(_, share)| share).sum::<f64>() - 1.0).abs() < 0.002);
    for go in ["go wtime 1 btime 1", "go infinite\nstop", "go ponder movetime 50\nponderhit", "go mate 2"] {
        assert_eq!(search(&mut client, go).0, likely, "{go}");
    }
    assert_eq!(search(&mut client, "go depth 5 searchmoves g1h3").1, "g1h3");
    assert_ne!(search(&mut client, "setoption name UCI_Elo value 2500\ngo depth 5").0, likely);
    let lines = client.ask("setoption name Style value engine\ngo depth 2", "bestmove");
    assert!(lines.iter().all(|line| !line.contains("likely")));
}

#[test]
fn it_castles_in_chess960_and_the_levels_stand_in_for_it_in_other_games() {
    let mut client = Client::new();
    let position = "position fen 1rk4r/ppp3pp/8/8/8/8/PPP3PP/1RK4R w HBhb - 0 12\ngo depth 5";
    let options = "setoption name Style value human\nsetoption name UCI_Chess960 value true";
    assert!(search(&mut client, &format!("{options}\n{position}")).0.iter().any(|(text, _)| text == "c1h1"));
    let lines = client.ask("setoption name UCI_Variant value trid\ngo depth 30", "bestmove");
    assert!(lines[0].starts_with("info depth 1 "), "{lines:?}");
    search(&mut client, "setoption name UCI_Variant value chess\ngo depth 5");
}

#[test]
fn analyse_shows_what_people_would_play() {
    let folder = Folder::new();
    assert!(
        folder.succeed("analyse --depth 2 --rating 1500 --moves e4").contains("People rated 1500 play e5 ")
    );
    assert_eq!(folder.json("analyse --depth 2 --rating 1500")["likely"][0]["uci"], "e2e4");
    folder.refuse("analyse --rating 1500 --variant trid", "only chess has");
}

#[test]
fn a_review_says_how_findable_the_best_move_was_and_what_rating_the_moves_look_like() {
    let folder = Folder::new();
    folder.write("in.pgn", RATED);
    let output = folder.succeed("review in.pgn --nodes 5000 --json --player Bob --html out.html");
    let lines: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let (moves, looks_like) = (&lines[0]["moves"], &lines[0]["looksLike"]);
    assert!(moves[15]["judgement"] == "blunder" && moves[15]["findable"]["rating"] == 900, "{}", moves[15]);
    assert!(moves[15]["findable"]["share"].as_f64().unwrap() > 0.05 && moves[0]["findable"].is_null());
    assert!(looks_like["black"].as_i64().unwrap() < looks_like["white"].as_i64().unwrap(), "{looks_like}");
    assert_eq!(lines[1]["weaknesses"]["looksLike"], looks_like["black"]);
    assert!(folder.text("out.html").contains("% of players rated 900 would find"));
}

#[test]
fn samples_are_written_once_and_a_bad_game_is_passed_over() {
    let folder = Folder::new();
    folder.write("in.pgn", format!("[WhiteElo \"1500\"]\n1. e5 *\n\n1. d4 *\n\n{RATED}"));
    let stderr = |line: &str| String::from_utf8(folder.run(line).stderr).unwrap();
    let first = stderr("human samples in.pgn -o out");
    assert!(first.contains("line 2") && first.contains("17 new positions in 1 files"), "{first}");
    assert!(folder.bytes("out/000000003.samples").starts_with(b"TABIYAHS"));
    assert!(stderr("human samples in.pgn -o out").contains("0 new positions"));
    assert!(folder.succeed("human test in.pgn").contains("% of 4 moves"));

    folder.write("plain.pgn", "1. e4 *");
    folder.refuse("human samples plain.pgn -o out", "no game in it has a WhiteElo or BlackElo tag");
    folder.refuse("human test in.pgn --model in.pgn", "not a model of people's moves");
}
