//! `review`.

use serde_json::Value;

use crate::support::{Folder, tags, wait_until};

const GAME: &str = r#"[White "Zoë <script>"]
[Black "Amy"]
[Opening "Mine"]

1. e4 { [%clk 0:03:00] } e5 2. Qh5 Nc6 (2... d6) 3. Bc4 Nf6 {a <b>bold</b> try} 4. Qxf7# 1-0
"#;

fn lines(stdout: &[u8]) -> Vec<Value> {
    str::from_utf8(stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_blunder_is_marked_and_explained_in_every_output_and_the_games_own_notes_stay() {
    let folder = Folder::new();
    folder.write("in.pgn", GAME);
    let output = folder.succeed("review in.pgn --nodes 20000 --json --output out.pgn --html out.html --player amy --exercises out.epd");
    let [game, summary] = &lines(output.as_bytes())[..] else { panic!("{output}") };
    let (blunder, reason) = (&game["moves"][5], "It allows mate in 1: 4. Qxf7#.");
    assert_eq!([&blunder["san"], &blunder["judgement"], &blunder["reason"]], ["Nf6", "blunder", reason]);
    assert!(blunder["ply"] == 6 && blunder["best"].is_string() && game["moves"][6]["judgement"].is_null());
    assert_eq!(
        [&summary["motifs"]["allowed mate"]["blunder"], &summary["phases"]["opening"]["blunder"]],
        [1, 1]
    );

    let pgn = folder.text("out.pgn").replace('\n', " ");
    for kept in [
        "[Opening \"Mine\"]",
        "{[%clk 0:03:00]} {[%eval ",
        "( 2... d6 )",
        "Nf6 $4 {a <b>bold</b> try} {[%eval #1] Blunder. It allows",
    ] {
        assert!(pgn.contains(kept), "{kept} in {pgn}");
    }
    let html = folder.text("out.html");
    assert!(
        html.contains("Zoë &lt;script&gt;")
            && html.contains("&lt;b&gt;bold")
            && html.contains(reason)
            && !html.contains("<script")
    );
    assert_eq!(folder.json("suite out.epd --depth 5")["total"], 1);
    assert_eq!((folder.text("in.pgn").as_str(), folder.path().read_dir().unwrap().count()), (GAME, 4));
}

#[test]
fn the_report_shows_a_games_clock_and_drawings_and_a_second_review_adds_nothing() {
    let folder = Folder::new();
    folder.write("in.pgn", GAME.replace("Bc4 Nf6", "Bc4 {[%csl Rf7][%cal Gh5f7]} Nf6 {[%clk 0:01:07]}"));
    folder.succeed("review in.pgn --nodes 2000 --threads 1 -o once.pgn --html out.html");
    let html = folder.text("out.html");
    assert!(html.contains("Played with 1:07 left.") && html.matches("class=\"drawn\"").count() == 2);
    folder.succeed("review once.pgn --nodes 2000 --threads 1 -o twice.pgn");
    assert_eq!(folder.text("twice.pgn"), folder.text("once.pgn"));
}

#[test]
fn a_bad_game_is_reported_by_number_and_the_others_are_reviewed_in_order() {
    let folder = Folder::new();
    let unusual = "[FEN \"rk5r/1p6/8/8/8/8/P7/1R3KR1 w GBha - 0 1\"]\n1. 0-0 -- 2. a4";
    folder.write("in.pgn", format!("{GAME}1. e4 e4 *\n[Variant \"Atomic\"]\n1. e4 *\n{GAME}{unusual}"));
    let output = folder.run("review in.pgn --nodes 100 --threads 3 --json");
    let (games, errors) = (lines(&output.stdout), String::from_utf8(output.stderr).unwrap());
    assert_eq!(games.iter().map(|game| &game["game"]).collect::<Vec<_>>(), [1, 4, 5]);
    assert!(
        errors.contains("game 2: 'in.pgn', line 6: 'e4'")
            && errors.contains("game 3: 'in.pgn', line 7: unknown variant 'Atomic'"),
        "{errors}"
    );
    assert_eq!((output.status.code(), games[2]["moves"][0]["san"].as_str()), (Some(1), Some("O-O")));
}

#[test]
fn a_killed_review_goes_on_without_searching_its_finished_games_again() {
    let folder = Folder::new();
    folder.write("in.pgn", GAME.repeat(200));
    let mut first = folder.spawn("review in.pgn --nodes 20000 --output out.pgn");
    wait_until(|| folder.text("out.pgn.progress").lines().count() > 2);
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(!folder.path().join("out.pgn").exists());
    folder.refuse("review in.pgn --nodes 20000 --output out.pgn", "--resume");
    for other in ["--nodes 1", "--movetime 5"] {
        folder.refuse(&format!("review in.pgn {other} --output out.pgn --resume"), "with --nodes 20000");
    }

    // A search would never find this line, so it can only come from the file.
    folder.write("out.pgn.progress", folder.text("out.pgn.progress").replace("h5f7", "a2a3"));
    folder.write("in.pgn", GAME.repeat(20));
    let games =
        lines(folder.succeed("review in.pgn --nodes 20000 --output out.pgn --resume --json").as_bytes());
    assert_eq!([&games[0]["moves"][6]["best"], &games[19]["moves"][6]["best"]], ["a3", "Qxf7#"]);
    assert_eq!(tags(&folder.text("out.pgn"), "Black").len(), 20);
}

#[test]
fn no_file_is_lost_to_a_name_like_the_outputs_or_to_a_review_of_nothing() {
    let folder = Folder::new();
    for name in ["out.pgn.part", "out.pgn.progress", "out.pgn.tabiya-draft"] {
        folder.write(name, GAME);
        let output = folder.run(&format!("review {name} --nodes 1 -o out.pgn"));
        assert_eq!((output.status.success(), folder.text(name).as_str()), (name.ends_with("part"), GAME));
    }
    let folder = Folder::new();
    for (name, text) in [("bad.pgn", "1. e5 *"), ("in.pgn", GAME), ("a", "mine"), ("b", "mine")] {
        folder.write(name, text);
    }
    folder.refuse("review bad.pgn -o a --html b", "'e5'");
    folder.refuse("review in.pgn --nodes 1 --player Bob --exercises a", "'Bob'");
    assert_eq!([folder.text("a"), folder.text("b")], ["mine", "mine"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 4);
}

#[test]
fn the_input_is_never_overwritten_and_mistakes_are_named() {
    let folder = Folder::new();
    folder.write("in.pgn", GAME);
    folder.write("empty.pgn", "");
    folder.refuse("review in.pgn --output ./in.pgn", "never overwritten");
    folder.refuse("review in.pgn --output a --html a", "two outputs");
    folder.refuse("review empty.pgn", "no game");
    folder.refuse("review in.pgn --nodes 1 --player Bob", "'Bob'");
    assert_eq!(folder.text("in.pgn"), GAME);
}
