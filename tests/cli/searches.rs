//! `tabiya library list` and `tree`, collections, and the user's names.

use serde_json::json;

use crate::support::{Folder, tags};

const GAMES: &str = r#"
[Event "Oslo Open"] [Round "1"] [White "Ann"] [Black "Bob"] [WhiteElo "1500"] [BlackElo "1700"] [Date "2021.05.02"] [TimeControl "180+2"]
1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 a6 6. Nd5 1-0

[Event "Club"] [Round "2"] [White "Cy"] [Black "A. Smith"] [WhiteElo "2200"] [Date "2023.??.??"] [TimeControl "40/7200:3600"]
1. c4 e5 2. d3 Nc6 3. Nf3 Nd4 1/2-1/2

[Event "Rated Bullet game"] [Round "3"] [White "Bob"] [Black "Cy"] [Date "2024.01.31"]
1. e4 e5 2. Nf3 0-1

[Round "4"] [FEN "4k2r/8/8/8/8/8/4P2p/4K2R w - - 0 1"]
1. Rxh2 Kd7 *
"#;

fn library() -> Folder {
    let folder = Folder::new();
    folder.write("in.pgn", GAMES);
    folder.succeed("library import in.pgn --library mine");
    folder
}

fn rounds(folder: &Folder, flags: &str) -> String {
    let listed = folder.json(&format!("library list --library mine {flags}"))["total"].as_u64().unwrap();
    let pgn = folder.succeed(&format!("library export --library mine {flags}"));
    assert_eq!(listed as usize, tags(&pgn, "Round").len());
    tags(&pgn, "Round").join(" ")
}

#[test]
fn each_filter_and_pattern_finds_its_games() {
    let folder = library();
    for (flags, found) in [
        ("--min-rating 1600", "1 2"),
        ("--max-rating 1599", ""),
        ("--since 2023-06", "2 3"),
        ("--since 2021.05.02 --until 2023", "1 2"),
        ("--until 2021/05/01", ""),
        ("--event open~OSLO", "1"),
        ("--speed Blitz", "1"),
        ("--speed classical", "2"),
        ("--speed bullet", "3"),
        ("--moves 1.e4", "1 3"),
        ("--men Nd5,pd6", "1"),
        ("--men Nd5,pd6 --either-color", "1 2"),
        ("--material KRPvKR", "4"),
        ("--material kr-krp", ""),
        ("--material KRvKRP --either-color", "4"),
        ("--material KRP*vKRP*", "4"),
        ("--pawns 8/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/8", "1"),
        ("--pawns 8/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/8 --either-color", "1 2"),
    ] {
        assert_eq!(rounds(&folder, flags), found, "{flags}");
    }
    for (flags, cause) in [
        ("--since 03/09/2024", "starts with its year"),
        ("--until 2024-13", "'2024-13' is not a date"),
        ("--men Xd5", "'Xd5' is not a man on a square"),
        ("--material KRP", "'KRP' is not material"),
        ("--pawns soup", "'soup' is not a FEN"),
        ("--moves 1.e5", "'e5' is not a legal move"),
        ("--collection Nope", "there is no collection 'Nope', only 'My games'"),
    ] {
        folder.refuse(&format!("library list --library mine {flags}"), cause);
    }
}

#[test]
fn a_tree_has_games_score_rating_and_last_year() {
    let folder = library();
    let first = json!({
        "uci": "e2e4", "san": "e4", "games": 2, "white": 1, "draws": 0, "black": 1, "score": 0.5, "rating": 1600, "lastYear": 2024,
    });
    assert_eq!(folder.json("library tree --library mine")[0], first);
    let text = folder.succeed("library tree --moves e4 --speed blitz --library mine");
    assert_eq!(
        text,
        "Move  Games  1-0  Draws  0-1  Score  Rating  Last\nc5        1    1      0    0     0%    1600  2021\n"
    );
    assert!(
        folder
            .succeed("library list --limit 1 --offset 2 --library mine")
            .contains("Ann (1500)  Bob (1700)  1-0")
    );
}

#[test]
fn a_collection_keeps_other_peoples_games_apart_and_a_backup_keeps_that() {
    let folder = library();
    let shared = GAMES.split("\n\n").next().unwrap();
    folder.write("more.pgn", format!("{shared}\n\n[Round \"5\"] [White \"Ann\"] 1. d4 *\n"));
    assert!(
        folder.succeed("library import more.pgn --collection Masters --library mine").contains("added 2")
    );
    folder.succeed("library names ann A.~Smith --library mine");
    folder.succeed("library backup saved --library mine");
    let check = |folder: &Folder| {
        let found = [
            "",
            "--collection masters",
            "--collection my~games",
            "--mine",
            "--mine --color black",
            "--player Ann",
        ];
        assert_eq!(
            found.map(|flags| rounds(folder, flags)),
            ["1 2 3 4 5", "1 5", "1 2 3 4", "1 2", "2", "1 5"]
        );
    };
    check(&folder);
    let left = folder.json("library collections --remove Masters --library mine");
    assert_eq!(
        (left, rounds(&folder, "--deleted")),
        (json!([{ "name": "My games", "games": 4 }]), "5".into())
    );
    folder.succeed("library restore saved --library mine");
    check(&folder);
    std::fs::remove_file(folder.path().join("mine")).unwrap();
    folder.succeed("library restore saved --library mine");
    check(&folder);
}

#[test]
fn clocks_comments_and_tags_come_back_as_they_went_in() {
    let comments = [
        "[%clk 0:03:00]",
        "[%clk 0:03:05]",
        "[%eval -0.2] [%clk 0:02:00]",
        "[%clk 0:02:58.9]",
        "Hm, é [%clk 9:59:59]",
        "[%eval #-3]",
        "[%clk 10:00:00]",
        "[%clk 0:00:01.50]",
        "[%clk 0:00:00] late",
        "a[%clk 0:00:07]",
        "one} {two",
        "[%clk 0:61:00]",
    ];
    let moves = ["Nf3", "Nf6", "Ng1", "Ng8"].into_iter().cycle().zip(comments);
    let moves: String = moves
        .map(|(mv, comment)| {
            format!("{mv}{} {{{comment}}} ", if comment.contains("eval") { "?!" } else { "" })
        })
        .collect();
    let head = "[Event \"Rated \\\"x\\\"\"] [Site \"https://lichess.org/abc\"] [Odd \"-1:+?\"] [Empty \"\"] [Result \"1-0\"]";
    let folder = Folder::new();
    // A glyph by its number takes a game off the quick way, and a variation keeps it as text.
    let exports = ["1-0", "$1 1-0", "(6... a6) 1-0"].map(|end| {
        folder.write("in.pgn", format!("{head}\n\n{{Before}} 1. {moves}{end}\n"));
        folder.succeed(&format!("library import in.pgn --library {}", end.len()));
        let pgn = folder.succeed(&format!("library export --library {}", end.len()));
        pgn.split_whitespace().collect::<Vec<_>>().join(" ").replace(" $1", "").replace(" ( 6... a6 )", "")
    });
    assert!(comments.iter().all(|comment| exports[2].contains(comment)), "{}", exports[2]);
    assert_eq!([&exports[0], &exports[1]], [&exports[2]; 2]);
}
