//! What OpenBench sends, and what it asks for.

use crate::support::Folder;

/// Two games, each in a bz2 file of its own, packed by Python's `tarfile`. One has only scores in its comments.
const ARCHIVE: &[u8] = include_bytes!("openbench.pgn.tar");

#[test]
fn an_archive_of_games_is_read_as_it_is() {
    let folder = Folder::new();
    folder.write("12.pgn.tar", ARCHIVE);
    let list = folder.json("rate 12.pgn.tar");
    assert!(list["games"] == 2 && list["players"][0]["name"] == "tabiya-dev", "{list}");
    folder.succeed("datagen --from-pgn 12.pgn.tar -o data");
    assert_eq!(folder.samples("data"), 6);
    assert!(folder.succeed("fit-wdl 12.pgn.tar").ends_with("from 6 positions\n"));
}

#[test]
fn a_damaged_archive_is_named() {
    let (folder, second) = (Folder::new(), ARCHIVE.windows(3).rposition(|bytes| bytes == b"BZh").unwrap());
    folder.write("short.tar", &ARCHIVE[..second + 50]);
    folder.refuse("rate short.tar", "the .tar file is cut short or damaged");
    folder.write("changed.tar", [&ARCHIVE[..second + 10], b"crc!", &ARCHIVE[second + 14..]].concat());
    folder.refuse("rate changed.tar", "the .bz2 file is cut short or damaged");
}

#[test]
fn a_seed_fixes_which_of_a_books_openings_are_drawn() {
    let folder = Folder::new();
    // Each is known by the hundreds of its move number. The last is over.
    let line = |number: u32| format!("4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - - 0 {number}00\r\n");
    folder.write(
        "book.epd",
        format!("A title\n{}7k/5Q2/6K1/8/8/8/8/8 b - -", (1..=30).map(line).collect::<String>()),
    );
    let drawn = |count: u32, seed: u32| -> Vec<u32> {
        let fens = folder.succeed(&format!("genfens~{count}~seed~{seed}~book~book.epd quit"));
        fens.lines().map(|fen| fen.rsplit(' ').next().unwrap().parse::<u32>().unwrap() / 100).collect()
    };
    let mut all = drawn(30, 1);
    assert!(all.starts_with(&drawn(5, 1)) && !all.starts_with(&drawn(5, 2)));
    all.sort();
    assert!(all.into_iter().eq(1..=30));
}
