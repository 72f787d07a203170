//! PGN, EPD and CSV, saved again as people, Windows and spreadsheets save them.

use crate::support::Folder;

const PGN: &str =
    "[White \"Réti\"]\n[Date \"1923.04.01\"]\n\n1. Nf3 {Ça va} d5 2. c4 1-0\n\n[White \"Ann\"]\n\n1. e4 *\n";
const EPD: &str =
    "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id \"né\";\nr3k3/8/8/8/8/8/5PPP/6K1 b - - bm Ra1#;\n";
const CSV: &str = "PuzzleId,FEN,Moves,Rating\na,6k1/p4ppp/8/8/8/8/8/1R2K3 b - - 0 1,a7a6 b1b8,600\n\
                   b,r3k3/8/8/8/8/8/1P3PPP/6K1 w - - 0 1,b2b3 a8a1,700\n";

/// The clean file first.
fn copies(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide =
        [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| windows.encode_utf16().flat_map(bytes).collect());
    let texts = [
        text.into(),
        windows.clone(),
        text.replace('\n', "\r"),
        text.replace('\n', " \t\n"),
        text.trim_end().into(),
        format!("\n\n{text}\n\n\n"),
        text.replace(' ', "\u{a0}"),
        text.replace(',', ";"),
        text.replace(',', "\t"),
        text.replace('"', "”").replace(" ”", " “"),
    ];
    texts.into_iter().map(String::into_bytes).chain(wide).collect()
}

fn assert_alike(text: &str, read: impl Fn(&Folder) -> String) -> String {
    let outcomes: Vec<String> = copies(text)
        .into_iter()
        .map(|copy| {
            let folder = Folder::new();
            folder.write("in", copy);
            read(&folder)
        })
        .collect();
    outcomes.iter().enumerate().for_each(|(copy, outcome)| assert_eq!(outcome, &outcomes[0], "copy {copy}"));
    outcomes[0].clone()
}

#[test]
fn games_are_read_as_the_clean_file_is() {
    let pgn = assert_alike(PGN, |folder| {
        folder.succeed("library import in --library mine");
        folder.succeed("library export --library mine")
    });
    assert!(pgn.contains("Réti") && pgn.contains("1. Nf3 {Ça va} d5 2. c4 1-0") && pgn.contains("1. e4 *"));
}

#[test]
fn puzzles_are_read_as_the_clean_file_is() {
    for clean in [EPD, CSV] {
        let said = assert_alike(clean, |folder| {
            let first = folder.succeed("library add-puzzles in --library mine");
            folder.write("in", clean);
            first + &folder.succeed("library add-puzzles in --library mine")
        });
        assert_eq!(
            said,
            "in: added 2, duplicates 0, unreadable 0\nin: added 0, duplicates 2, unreadable 0\n"
        );
    }
}
