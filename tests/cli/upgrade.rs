//! Libraries of version 2.

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::server::Server;
use crate::support::{Folder, tags, wait_until};

const COPIES: usize = 5000;

/// It has a deleted game, a reviewed one whose puzzle was failed, and one with a variation.
fn reviewed() -> Folder {
    let folder = Folder::new();
    folder.write("games.sqlite", include_bytes!("saved/v2-reviewed.sqlite"));
    folder
}

fn open(folder: &Folder) -> Connection {
    Connection::open(folder.path().join("games.sqlite")).unwrap()
}

/// With more games, each of its own round.
fn enlarged(copies: usize) -> Folder {
    let folder = reviewed();
    let mut connection = open(&folder);
    let db = connection.transaction().unwrap();
    for number in 4..4 + copies as i64 {
        let pgn = format!("[Round \"{number}\"]\n\n1. e4 {{note {number}.}} *");
        let heading = "INSERT INTO games (number, id, revision, checksum, line, identity, variant, result, white_key, black_key,
                       opening_key, moves) VALUES (?1, ?1, 1, ?2, 0, 0, 'chess', '*', '', '', '', 1)";
        db.execute(heading, (number, crc32fast::hash(pgn.as_bytes()))).unwrap();
        db.execute("INSERT INTO texts VALUES (?, ?, NULL)", (number, pgn)).unwrap();
    }
    db.commit().unwrap();
    folder
}

#[test]
fn games_ids_reviews_puzzles_and_progress_are_kept() {
    let folder = reviewed();
    let sql = "SELECT id, pgn, due FROM games JOIN texts ON game = number, progress WHERE number = 2";
    let (id, pgn, due): (String, String, i64) =
        open(&folder).query_row(sql, [], |row| row.try_into()).unwrap();
    assert_eq!(folder.succeed("library export --no-reviews --player Ann --library games.sqlite"), pgn);
    assert_eq!(tags(&folder.succeed("library export --deleted --library games.sqlite"), "White"), ["Bob"]);
    assert!(folder.succeed("library export --moves c4 --library games.sqlite").contains("( 1. e4 )"));

    let server = Server::in_folder(folder);
    assert_eq!(server.answer("coach/review", &json!({ "id": id }))["state"], "done");
    let practice: Value = server.answer("coach/practice", &json!({ "early": true }));
    assert_eq!([&practice["tally"]["failed"], &practice["puzzle"]["game"]], [&json!(1), &json!(id)]);
    assert!(practice["nextDue"] == due || practice["tally"]["due"] == 1, "{practice}");
}

#[test]
fn a_kill_in_the_middle_loses_nothing() {
    let folder = enlarged(COPIES);
    let mut upgrading = folder.spawn("library check --library games.sqlite");
    let moved = || {
        open(&folder).query_row(
            "SELECT count(*) FROM games WHERE collections AND (SELECT 1 FROM old_games)",
            [],
            |row| row.get(0),
        )
    };
    wait_until(|| moved().is_ok_and(|count: i64| count > 0));
    upgrading.kill().and_then(|()| upgrading.wait()).unwrap();
    assert!(moved().unwrap() < COPIES as i64);
    let pgn = folder.succeed("library export --library games.sqlite");
    assert!(tags(&pgn, "Round")[2..].iter().map(|round| round.parse::<usize>().unwrap()).eq(4..4 + COPIES));
    assert!(moved().is_err() && folder.succeed("library check --library games.sqlite").contains("no damage"));
}

#[test]
fn a_damaged_page_costs_only_its_own_games_which_are_named() {
    let folder = enlarged(600);
    let mut bytes = folder.bytes("games.sqlite");
    let page = bytes.windows(9).rposition(|there| there == b"note 300.").unwrap() / 4096 * 4096;
    bytes[page..page + 4096].fill(0xaa);
    folder.write("games.sqlite", bytes);
    let output = folder.run("library export --library games.sqlite");
    let [pgn, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let (saved, lost) = (tags(&pgn, "Round").len(), said.matches("cannot be read").count());
    assert!((1..120).contains(&lost) && saved + lost == 602, "{saved} {said}");
}
