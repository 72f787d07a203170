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
    folder.refuse("review bad.pgn -o a --html b --force", "'e5'");
    folder.refuse("review in.pgn --nodes 1 --player Bob --exercises a --force", "'Bob'");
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

/// The review of a game's last move, and of the whole game.
fn last_move(pgn: &str) -> (Value, Value) {
    let folder = Folder::new();
    folder.write("in.pgn", pgn);
    let game = folder.json("review in.pgn --nodes 10000 --threads 1");
    (game["moves"].as_array().unwrap().last().unwrap().clone(), game)
}

#[test]
fn the_reason_is_the_main_point_and_names_the_men() {
    for (fen, san, parts) in [
        (
            "r1bq1rk1/pppp1ppp/2n2n2/4P3/8/5N2/PPPN1PPP/R2QKB1R b",
            "d6",
            &["exf6", "loses the knight on f6"][..],
        ),
        (
            "7r/3k4/2r1p3/P2pP3/4p3/2q5/6QN/R6K w",
            "Rg1",
            &["misses Qg7+, forking the king and the rook on h8"],
        ),
    ] {
        let (review, _) = last_move(&format!("[FEN \"{fen}\"]\n{san} *"));
        let reason = review["reason"].as_str().unwrap_or_default();
        assert!(parts.iter().all(|part| reason.contains(part)) && !reason.contains("hanging"), "{review}");
        assert!(review["claims"][0]["line"][0].is_string(), "{review}");
    }
}

#[test]
fn a_book_move_is_not_judged_unless_it_is_a_blunder() {
    let (gambit, game) = last_move("1. e4 e5 2. f4 *");
    assert!(gambit["book"] == true && gambit["judgement"].is_null() && game["leftBook"].is_null());
    assert_eq!([&game["eco"], &game["opening"]], ["C30", "King's Gambit"]);
    let (fools, _) = last_move("1. f3 e5 2. g4 *");
    assert!(fools["book"] == false && fools["reason"] == "It allows mate in 1: 2... Qh4#.", "{fools}");

    let folder = Folder::new();
    folder.write("in.pgn", "1. c4 e6 2. Nc3 Bb4 3. d4 Nf6 4. Rb1 *");
    let text = folder.succeed("review in.pgn --nodes 500 -o out.pgn");
    assert!(text.contains("E20 Nimzo-Indian Defense. White left the book with 4. Rb1"), "{text}");
    assert!(folder.text("out.pgn").contains("[ECO \"E20\"]") && folder.text("out.pgn").contains("move.}"));
}

#[test]
fn a_short_mate_is_pointed_out_even_if_the_move_still_wins() {
    let (review, _) = last_move("[FEN \"6k1/5ppp/8/8/8/8/8/R1Q1K3 w\"]\nKd2 *");
    assert_eq!([&review["judgement"], &review["motif"]], ["inaccuracy", "missed mate"]);
    assert_eq!(review["claims"][0]["motif"], "back-rank mate");
}

#[test]
fn an_only_move_and_a_sound_sacrifice_are_praised() {
    let (only, _) = last_move("[FEN \"4k3/8/8/8/3n4/7P/8/R3K3 b\"]\nNc2+ *");
    assert!(only["praise"].as_str().unwrap().starts_with("No other move holds") && only["reason"].is_null());
    let (sacrifice, _) =
        last_move("[FEN \"4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 0 16\"]\nQb8+ *");
    assert_eq!(sacrifice["praise"], "It gives up the queen on b8, and mates: 16. Qb8+ Nxb8 17. Rd8#.");
}

#[test]
fn a_players_weaknesses_lead_to_their_examples_in_every_output() {
    let folder = Folder::new();
    folder.write("in.pgn", GAME.replace("Nf6", "Nf6 {[%clk 0:00:09]}").repeat(2));
    let command = "review in.pgn --nodes 2000 --player Amy";
    let text = folder.succeed(&format!("{command} --html out.html"));
    assert!(text.contains("1. Mating threats") && text.contains("See game 1, 3... Nf6??; game 2"), "{text}");
    let html = folder.text("out.html");
    assert!(
        html.contains("href=\"#game-2-6\"")
            && html.contains("id=\"game-2-6\"")
            && html.contains("By time left")
    );

    let report = &lines(folder.succeed(&format!("{command} --json")).as_bytes())[2]["weaknesses"];
    assert_eq!([&report["byClock"][0]["name"], &report["byColor"][0]["name"]], ["under 15 s", "Black"]);
    assert_eq!([&report["byClock"][0]["faults"][2], &report["priorities"][0]["examples"][0]["ply"]], [2, 6]);
    folder.succeed("review in.pgn --nodes 1 --html out.html --player Zoë~<script>");
    assert!(!folder.text("out.html").contains("<script"));
}
