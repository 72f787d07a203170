//! `tabiya library`

use std::io::Write;
use std::process::Stdio;

use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::support::{Folder, tags, wait_until};

const IMPORT: &str = "library import --library my.sqlite";
const EXPORT: &str = "library export --library my.sqlite";

fn game(round: usize) -> String {
    format!("[White \"Ann\"]\n[Round \"{round}\"]\n\n1. e4 {{{round}}} c5 2. Nf3 d6 1-0\n\n")
}

#[test]
fn an_import_that_is_killed_and_run_again_loses_and_doubles_nothing() {
    const GAMES: usize = 1200;
    let folder = Folder::new();
    let stored = || tags(&String::from_utf8_lossy(&folder.run(EXPORT).stdout), "Round").len();
    // Each run is given only a part of the file and never its end, so it cannot finish before it is killed.
    for sent in [500, 1100] {
        let (before, mut command) = (stored(), folder.command(&format!("{IMPORT} -")));
        let mut import = command.stdin(Stdio::piped()).spawn().unwrap();
        import
            .stdin
            .as_ref()
            .unwrap()
            .write_all((1..=sent).map(game).collect::<String>().as_bytes())
            .unwrap();
        wait_until(|| stored() > before);
        import.kill().unwrap();
        import.wait().unwrap();
    }
    let kept = stored();
    folder.write("all.pgn", (1..=GAMES).map(game).collect::<String>());
    let said = folder.succeed(&format!("{IMPORT} all.pgn"));
    assert_eq!(
        said,
        format!("all.pgn: added {}, updated 0, duplicates {kept}, unreadable 0\n", GAMES - kept)
    );
    let sicilian = "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR~w~KQkq~-";
    let pgn = folder.succeed(&format!("{EXPORT} --fen {sicilian}"));
    assert!(tags(&pgn, "Round").into_iter().map(|round| round.parse::<usize>().unwrap()).eq(1..=GAMES));
}

#[test]
fn two_imports_at_once_store_each_game_once() {
    let folder = Folder::new();
    folder.write("all.pgn", (1..=600).map(game).collect::<String>());
    for mut import in [(); 2].map(|()| folder.spawn(&format!("{IMPORT} all.pgn"))) {
        assert!(import.wait().unwrap().success());
    }
    assert_eq!(tags(&folder.succeed(EXPORT), "Round").len(), 600);
}

#[test]
fn a_packed_file_goes_in_less_its_bad_games_and_a_selection_comes_out() {
    let folder = Folder::new();
    let pgn = game(1) + "1. e4 e4 *\n\n[Black \"Ann\"]\n[Round \"2\"]\n\n1. d4 d5 1-0\n";
    folder.write("games.pgn.zst", compress_to_vec(pgn.as_bytes(), CompressionLevel::Fastest));
    folder.refuse(&format!("{IMPORT} games.pgn.zst"), "'games.pgn.zst', line 6: 'e4' is not a legal move");
    for (flags, rounds) in [
        ("", "1 2"),
        ("--player ann --result lost", "2"),
        ("--player ann --color white", "1"),
        ("--opening Sicilian --result 1-0 --variant chess", "1"),
        ("--deleted", ""),
    ] {
        assert_eq!(tags(&folder.succeed(&format!("{EXPORT} {flags}")), "Round").join(" "), rounds, "{flags}");
    }
}

#[test]
fn a_wrong_path_is_named_and_nothing_is_overwritten() {
    let folder = Folder::new();
    folder.write("games.pgn", game(1));
    folder.write("empty.pgn", "");
    folder.refuse(EXPORT, "there is no library here");
    folder.refuse("library import empty.pgn --library games.pgn", "it is not a library");
    folder.refuse("library import games.pgn --library games.pgn", "it is the input");
    folder.refuse(&format!("{IMPORT} empty.pgn"), "it holds no game");
    assert_eq!(folder.text("games.pgn"), game(1));
}

#[test]
fn a_suite_loads_as_a_set_of_its_name() {
    let (folder, command) = (Folder::new(), "library add-puzzles pawns.epd --library my.sqlite");
    folder.write("pawns.epd", "4k3/8/8/8/8/8/4P3/4K3 w - - bm Kd2;\n");
    assert_eq!(folder.succeed(command), "pawns: added 1, duplicates 0, unreadable 0\n");
    assert_eq!(folder.succeed(command), "pawns: added 0, duplicates 1, unreadable 0\n");
}

#[cfg(target_os = "linux")]
#[test]
fn the_library_is_in_the_data_folder_unless_another_is_named() {
    let folder = Folder::new();
    folder.write("games.pgn", game(1));
    let import =
        folder.command("library import games.pgn").env("XDG_DATA_HOME", folder.path()).output().unwrap();
    assert!(import.status.success());
    assert_eq!(tags(&folder.succeed("library export --library tabiya/library.sqlite"), "Round"), ["1"]);
}
