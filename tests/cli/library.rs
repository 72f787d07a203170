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
fn a_long_import_keeps_its_order_and_finds_copies_across_its_batches() {
    let folder = Folder::new();
    let games = (1..=5000).chain([7, 4999, 2500]).map(game).collect::<String>();
    folder.write("all.pgn", games + &game(9).replace("c5", "c5 {More}"));
    let said = folder.succeed(&format!("{IMPORT} all.pgn"));
    assert_eq!(said, "all.pgn: added 5000, updated 1, duplicates 3, unreadable 0\n");
    let pgn = folder.succeed(EXPORT);
    assert!(tags(&pgn, "Round").into_iter().map(|round| round.parse::<usize>().unwrap()).eq(1..=5000));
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

/// The moves and the complaints that come of importing a file.
fn imported(file: impl AsRef<[u8]>) -> (String, String) {
    let folder = Folder::new();
    folder.write("in", file);
    let said = String::from_utf8(folder.run("library import in --library mine").stderr).unwrap();
    (folder.succeed("library export --library mine"), said)
}

#[test]
fn counters_from_zero_or_in_the_words_of_epd_are_read() {
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
    let (pgn, said) = imported(format!("[FEN \"{start} 0 0\"]\n\n0. e4 e5\n1. Nf3 *"));
    assert!(pgn.contains("1. e4 e5 2. Nf3 *") && said.is_empty(), "{pgn} {said}");
    let (pgn, said) = imported(format!("[FEN \"{start} hmvc 3; fmvn 9;\"]\n\n9. e4 e5 *"));
    assert!(pgn.contains(" - 3 9\"]") && pgn.contains("9. e4 e5 *") && said.is_empty(), "{pgn} {said}");
}

#[test]
fn a_game_that_is_cut_off_is_named_and_not_stored_as_finished() {
    let whole = "[White \"Ann\"]\n[Result \"1-0\"]\n\n1. e4 e5 1-0\n\n[White \"Bob\"]\n[Result \"0-1\"]\n\n1. d4 d5 2. c4 e6 0-1";
    for lost in [4, 7, 13, 22, 27] {
        let (pgn, said) = imported(&whole[..whole.len() - lost]);
        assert!(
            pgn.contains("Ann") && !pgn.contains("Bob") && said.contains("line 6: the game is cut off"),
            "{lost} {said}"
        );
    }
}

#[test]
fn an_electronic_boards_signal_of_the_result_is_left_out_with_a_warning() {
    let (pgn, said) = imported("1. e4 e5 2. Nf3 Kd5 0-1");
    assert!(pgn.contains("2. Nf3 0-1") && said.contains("warning") && said.contains("'Kd5'"), "{pgn} {said}");
    for illegal in ["1. e4 e5 2. Nf3 Kd5 3. Nc3 0-1", "1. e4 e5 2. Nf3 Kc5 0-1"] {
        assert_eq!(imported(illegal).0, "");
    }
}

#[cfg(unix)]
#[test]
fn gzip_and_xz_give_the_same_games_and_a_cut_file_is_named() {
    let folder = Folder::new();
    folder.write("games", "1. e4 e5 1-0\n\n1. d4 *\n");
    for program in ["gzip", "xz"] {
        let packed = std::process::Command::new(program)
            .args(["-c", "games"])
            .current_dir(folder.path())
            .output()
            .unwrap()
            .stdout;
        assert_eq!(imported(&packed), imported(folder.bytes("games")));
        assert!(imported(&packed[..packed.len() - 9]).1.contains("cut short"));
    }
}

#[test]
fn archives_and_folders_give_the_games_of_their_files() {
    let folder = Folder::new();
    let zip = {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (name, text) in [("a.pgn", game(1)), ("__MACOSX/._a.pgn", "junk".into()), ("more/b.PGN", game(2))]
        {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap().into_inner()
    };
    let packed = compress_to_vec(game(3).as_bytes(), CompressionLevel::Fastest);
    let members = [("1.zip", &zip[..]), ("2.pgn.zst", &packed), ("photo.jpg", b"\xff\xd8")];
    let mut tar = tar::Builder::new(Vec::new());
    std::fs::create_dir(folder.path().join("all")).unwrap();
    for (name, bytes) in members {
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, name, bytes).unwrap();
        folder.write(&format!("all/{name}"), bytes);
    }
    folder.write("all.tar", tar.into_inner().unwrap());
    for (path, games) in [("all/1.zip", 2), ("all.tar", 3), ("all", 3)] {
        folder.succeed(&format!("library import {path} --library {games}{}", path.len()));
        let pgn = folder.succeed(&format!("library export --library {games}{}", path.len()));
        assert_eq!(tags(&pgn, "Round"), ["1", "2", "3"][..games], "{path}");
        assert_eq!(
            folder.succeed(&format!("review {path} --nodes 1 --json")).lines().count(),
            games,
            "{path}"
        );
    }
    assert!(imported(&zip[..zip.len() - 9]).1.contains("zip"));
}

#[test]
fn another_encoding_is_named_and_mended_and_a_broken_byte_costs_one_character() {
    let folder = Folder::new();
    folder.write("in.pgn", b"[White \"\xd2\xe0\xeb\xfc\"] 1. e4 *");
    assert!(
        String::from_utf8(folder.run(&format!("{IMPORT} in.pgn")).stderr).unwrap().contains("--encoding")
    );
    folder.succeed(&format!("{IMPORT} in.pgn --encoding windows-1251"));
    assert_eq!(tags(&folder.succeed(EXPORT), "White"), ["Таль"]);
    assert_eq!(folder.json("review in.pgn --nodes 1 --encoding cp1251")["white"], "Таль");
    folder.refuse(&format!("{IMPORT} in.pgn --encoding klingon"), "there is no encoding");
    let (pgn, said) = imported(["[White \"Réti\"] [Black \"Hü".as_bytes(), b"\xffbner\"] 1. e4 *"].concat());
    assert!(
        pgn.contains("Réti") && pgn.contains("Hü\u{fffd}bner") && said.contains("line 1"),
        "{pgn} {said}"
    );
}

#[test]
fn braces_inside_a_comment_neither_lose_nor_invent_a_move() {
    for text in [
        "1. e4 {so {d5} e6 is bad} e5 2. Nf3 *",
        "1. e4 {so {sad} e5 2. Nf3 {good} *",
        "1. e4 {a {b} {c}} e5 2. Nf3 *",
    ] {
        let folder = Folder::new();
        folder.write("in.pgn", text);
        let moves = folder.json("review in.pgn --nodes 1")["moves"].as_array().unwrap().clone();
        assert_eq!(moves.iter().map(|mv| &mv["san"]).collect::<Vec<_>>(), ["e4", "e5", "Nf3"], "{text}");
    }
}

#[test]
fn puzzles_in_pgn_are_added() {
    let folder = Folder::new();
    folder.write("mates.pgn", "[FEN \"6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\"]\n\n1. Ra8# 1-0\n");
    assert_eq!(
        folder.succeed("library add-puzzles mates.pgn --library mine"),
        "mates: added 1, duplicates 0, unreadable 0\n"
    );
}

#[test]
fn a_reviewed_file_is_the_same_game_and_notes_added_to_it_since_are_kept() {
    let folder = Folder::new();
    folder.write("in.pgn", "1. f3 {Mine} e5 2. g4 (2. e4) Qh4# 0-1");
    folder.succeed(&format!("{IMPORT} in.pgn"));
    folder.succeed("review in.pgn --nodes 2000 --threads 1 -o once.pgn");
    folder.succeed("review once.pgn --nodes 2000 --threads 1 -o twice.pgn");
    assert_eq!(folder.text("once.pgn"), folder.text("twice.pgn"));
    assert!(folder.succeed(&format!("{IMPORT} once.pgn")).contains("duplicates 1"));
    folder.write("edited.pgn", folder.text("once.pgn").replacen("{[%eval #-1]", "{Oops [%eval #-1]", 1));
    assert!(folder.succeed(&format!("{IMPORT} edited.pgn")).contains("updated 1"));
    let pgn = folder.succeed(EXPORT);
    assert!(pgn.contains("{Oops}") && pgn.matches("Blunder").count() == 1, "{pgn}");
}
