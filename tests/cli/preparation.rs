//! `tabiya repertoire`, `prepare` and `spar`

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Client, Folder};

const LINES: &str = "1. e4 e5 (1... c5 2. Nf3 d6 (2... Nc6 3. d4) 3. d4) 2. Nf3 Nc6 3. Bc4 *";

fn with_repertoire() -> Folder {
    let folder = Folder::new();
    folder.write("white.pgn", LINES);
    assert_eq!(
        folder.succeed("repertoire add white.pgn --color white --library mine"),
        "added 11 moves, already there 0\n"
    );
    folder
}

fn import(folder: &Folder, games: &[(&str, &str, &str, usize)], flags: &str) {
    let copies = games
        .iter()
        .flat_map(|&(white, black, moves, count)| std::iter::repeat_n((white, black, moves), count));
    let game = |((white, black, moves), round)| {
        format!(
            "[White \"{white}\"] [Black \"{black}\"] [Round \"{round}\"] [WhiteElo \"1500\"] [BlackElo \"1500\"]\n1. {moves}\n\n"
        )
    };
    folder.write("in.pgn", copies.zip(1..).map(game).collect::<String>());
    folder.succeed(&format!("library import in.pgn --library mine {flags}"));
}

fn typing(folder: &Folder, line: &str, typed: &str) -> Vec<Value> {
    let mut child = folder
        .command(line)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn transpositions_meet_a_second_move_is_named_and_an_export_comes_back_whole() {
    let folder = with_repertoire();
    let said = folder.succeed("repertoire add --moves 1.Nf3~Nc6~2.e4~e5~3.Bb5 --color white --library mine");
    assert!(
        said.contains("At the start you have e4 and Nf3") && said.contains("you have Bc4 and Bb5"),
        "{said}"
    );
    folder.succeed("repertoire export --color white -o out.pgn --library mine");
    assert!(folder.text("out.pgn").replace('\n', " ").contains("{Transposes to 1. e4 e5 2. Nf3 Nc6}"));
    folder.succeed("repertoire add out.pgn --color white --library other");
    assert_eq!(folder.succeed("repertoire export --color white --library other"), folder.text("out.pgn"));
    folder.succeed("repertoire remove 1.Nf3 --color white --library mine");
    assert_eq!(folder.json("repertoire show --library mine")["conflicts"].as_array().unwrap().len(), 1);

    folder.write("bad.pgn", "1. d4 d5 2. Ke3 *\n\n1. e4 e6 (1... e7 2. d4) 2. d4 *");
    folder.refuse(
        "repertoire add bad.pgn --color white --library mine",
        "'bad.pgn', line 1: 'Ke3' is not a legal move",
    );
    assert!(folder.succeed("repertoire export --color white --library mine").contains("1... e6 2. d4"));
    for (command, cause) in [
        ("add white.pgn", "--color"),
        ("gaps --color black", "there is no repertoire for Black"),
        ("remove 1.h4 --color white", "1. h4 is not in the repertoire"),
        ("export --color white -o white.pgn", "--force"),
        ("export --color white -o mine --force", "never overwritten"),
    ] {
        folder.refuse(&format!("repertoire {command} --library mine"), cause);
    }
    assert_eq!(folder.text("white.pgn"), LINES);
}

#[test]
fn the_engine_plays_from_an_exported_book() {
    let folder = Folder::new();
    let line = "1.e4~e5~2.Nf3~Qh4~3.Be2~a5~4.O-O";
    folder.succeed(&format!("repertoire add --moves {line} --color white --library mine"));
    folder.succeed("repertoire export --color white -o book.bin --library mine");
    let book = folder.path().join("book.bin");
    let commands = format!(
        "setoption name OwnBook value true\nsetoption name BookFile value {}\nposition startpos moves e2e4 e7e5 g1f3 d8h4 f1e2 a7a5\ngo nodes 2000",
        book.display()
    );
    assert_eq!(Client::new().ask(&commands, "bestmove").pop().unwrap().split(' ').nth(1), Some("e1g1"));
}

#[test]
fn a_check_names_a_fault_with_its_reason_and_no_sound_move() {
    let folder = with_repertoire();
    folder.succeed("repertoire add --moves 1.e4~e5~2.Nf3~d6~3.Nxe5 --color white --library mine");
    let faults = folder.json("repertoire check --nodes 5000 --library mine")["faults"].clone();
    assert_eq!(
        (faults.as_array().unwrap().len(), &faults[0]["line"]["text"]),
        (1, &json!("1. e4 e5 2. Nf3 d6 3. Nxe5"))
    );
    assert!(faults[0]["remark"].as_str().unwrap().contains("knight"), "{faults}");
}

#[test]
fn gaps_follow_the_model_until_the_library_has_games_at_my_rating() {
    let folder = with_repertoire();
    let gaps =
        |rating| folder.json(&format!("repertoire gaps --rating {rating} --nodes 2000 --library mine"));
    let before = gaps(1500);
    assert!(
        (0.1..0.7).contains(&before["covered"].as_f64().unwrap()) && before["gaps"][0]["outOf"] == 0,
        "{before}"
    );
    import(
        &folder,
        &[("A", "B", "e4 h5 0-1", 150), ("A", "B", "e4 e5 Nf3 Nc6 0-1", 40)],
        "--collection Others",
    );
    let after = gaps(1500);
    let first = &after["gaps"][0];
    assert_eq!(
        [&first["line"]["text"], &first["games"], &first["outOf"]],
        [&json!("1. e4 h5"), &json!(150), &json!(190)]
    );
    assert!((first["share"].as_f64().unwrap() - 0.75).abs() < 0.01 && first["answer"].is_string());
    assert!((0.17..0.25).contains(&after["covered"].as_f64().unwrap()), "{after}");
    assert_eq!(gaps(2200)["games"], 0);
}

#[test]
fn deviations_say_who_left_and_my_habits_become_a_repertoire() {
    let folder = with_repertoire();
    let games = [
        ("Me", "A", "e4 e5 Bc4 Nf6 1-0", 3),
        ("Me", "B", "e4 c6 d4 1-0", 1),
        ("Me", "C", "Nf3 Nc6 e4 e5 Bc4 Nf6 1-0", 1),
        ("D", "Me", "d4 d5 1-0", 1),
    ];
    import(&folder, &games, "");
    let found = folder.json("repertoire deviations --library mine")["games"].clone();
    let brief =
        |game: &Value| json!([game["game"]["black"], game["leftBy"], game["played"], game["expected"]]);
    let expected = json!([
        ["C", "nobody", null, []],
        ["B", "opponent", "1... c6", ["e5", "c5"]],
        ["A", "me", "2. Bc4", ["Nf3"]]
    ]);
    assert_eq!(found.as_array().unwrap()[..3].iter().map(brief).collect::<Value>(), expected);

    folder.succeed("library import in.pgn --library fresh");
    folder.succeed("repertoire add --from-games --color white --library fresh");
    assert!(
        folder
            .succeed("repertoire export --color white --library fresh")
            .ends_with("\n1. e4 e5 2. Bc4 *\n\n")
    );
    folder.refuse("repertoire add --from-games --color black --library fresh", "no move is played twice");
}

#[test]
fn a_drill_brings_back_a_miss_in_minutes_and_a_hit_in_days_also_from_a_backup() {
    let folder = Folder::new();
    folder.succeed("repertoire add --moves 1.d4~Nf6~2.c4~e6 --color black --library mine");
    let said = typing(&folder, "repertoire drill --json --library mine", "Nf7\nNf6\ng6\n");
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() as f64;
    let minutes = |answer: &Value| ((answer["due"].as_f64().unwrap() - now) / 60_000.0).round();
    assert_eq!(
        json!([said[0]["new"], said[3]["line"], said[4]["expected"]]),
        json!([2, "1. d4 Nf6 2. c4", ["e6"]])
    );
    assert_eq!([minutes(&said[2]), minutes(&said[4])], [2880.0, 10.0]);
    folder.succeed("library backup saved --library mine");
    folder.succeed("library restore saved --library other");
    assert_eq!(typing(&folder, "repertoire drill --json --library other", ""), [said[5].clone()]);
    assert_eq!(said[5]["nextDue"], said[4]["due"]);
}

#[test]
fn a_page_on_an_opponent_and_a_game_against_their_stand_in() {
    let folder = with_repertoire();
    let games = [
        ("A", "Rival, Ray", "e4 e5 Nf3 Nc6 Bc4 Qh4 Nxh4 1-0", 6),
        ("B", "Rival, Ray", "e4 d5 exd5 0-1", 2),
        ("Rival, Ray", "Rivalo", "b3 e5 Bb2 1-0", 3),
    ];
    import(&folder, &games, "--collection Opponents");
    folder.refuse("prepare rival --library mine", "several players have that name");
    folder.refuse("prepare nobody --library mine", "no game of 'nobody'");
    folder.refuse("prepare ray --speed bullet --library mine", "no game of chess of Rival, Ray fits");
    let page = folder.json("prepare ray --nodes 3000 --library mine");
    let (white, black) = (&page["colors"][0], &page["colors"][1]);
    assert_eq!(
        json!([page["rating"], white["habits"][0]["line"]["text"], white["score"]]),
        json!([1500, "1. b3 e5 2. Bb2", 1.0])
    );
    let meetings = black["meetings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| json!([one["line"]["text"], one["share"], one["games"]]));
    assert_eq!(
        meetings.collect::<Value>(),
        json!([["1. e4 e5 2. Nf3 Nc6 3. Bc4 Qh4", 0.75, 6], ["1. e4 d5", 0.25, 2]])
    );
    assert_eq!(json!([black["faults"][0]["title"], black["faults"][0]["games"]]), json!(["3... Qh4??", 6]));
    assert!(folder.succeed("prepare ray --nodes 3000 --library mine").contains("Answer with Nxh4."));

    let replies = typing(&folder, "spar ray --color black --json --library mine", "e5\nNc6\n");
    let brief = |reply: &Value| json!([reply["source"], reply["games"]]);
    assert_eq!(
        replies.iter().map(brief).collect::<Value>(),
        json!([["games", 3], ["games", 3], ["model", 0]])
    );
    let found = folder.json("spar ray --predict in.pgn --library mine");
    assert!(found["moves"] == 26 && found["spar"] == 24 && found["model"].as_u64() < Some(20), "{found}");
}
