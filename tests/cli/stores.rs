//! Backups, damage, and the files that a command must leave alone.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::{Folder, tags, wait_until};

fn game(round: usize) -> String {
    format!("[White \"Ann\"]\n[Round \"{round}\"]\n\n1. e4 {{note {round}{:x<200}}} c5 2. Nf3 d6 1-0\n\n", "")
}

fn import(folder: &Folder, library: &str, pgn: impl AsRef<[u8]>) -> String {
    folder.write("in.pgn", pgn);
    folder.succeed(&format!("library import in.pgn --library {library}"))
}

fn export(folder: &Folder, library: &str) -> String {
    folder.succeed(&format!("library export --library {library}"))
}

#[test]
fn restoring_a_backup_brings_back_what_it_holds_and_keeps_what_came_later() {
    let folder = Folder::new();
    import(&folder, "mine", game(1) + &game(2));
    folder.write("set.epd", "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;");
    folder.succeed("library add-puzzles set.epd --library mine");
    for _ in 0..2 {
        folder.succeed("library backup saved --library mine");
    }
    import(&folder, "other", game(2) + &game(3));
    assert_eq!(
        folder.succeed("library restore saved --library other"),
        "saved: restored 1, already there 1\n"
    );
    assert_eq!(
        folder.succeed("library restore saved --library other"),
        "saved: restored 0, already there 2\n"
    );
    assert_eq!(tags(&export(&folder, "other"), "Round"), ["2", "3", "1"]);
    assert!(folder.succeed("library add-puzzles set.epd --library other").contains("added 0, duplicates 1"));

    for (command, cause) in [
        ("backup other", "--force"),
        ("backup in.pgn", "--force"),
        ("backup mine --force", "never overwritten"),
        ("restore in.pgn", "not a library"),
    ] {
        folder.refuse(&format!("library {command} --library mine"), cause);
    }
    assert_eq!(tags(&export(&folder, "other"), "Round").len(), 3);
    assert!(folder.path().read_dir().unwrap().all(|entry| entry.unwrap().path().is_file()));
}

#[cfg(unix)]
#[test]
fn a_copy_of_the_file_alone_is_whole_after_ctrl_c() {
    let folder = Folder::new();
    let mut command = folder.command("library import - --library mine");
    let mut importing = command.stdin(Stdio::piped()).spawn().unwrap();
    importing.stdin.as_ref().unwrap().write_all((1..=210).map(game).collect::<String>().as_bytes()).unwrap();
    wait_until(|| !folder.run("library export --library mine").stdout.is_empty());
    std::process::Command::new("kill").args(["-INT", &importing.id().to_string()]).status().unwrap();
    wait_until(|| importing.try_wait().unwrap().is_some());
    importing.wait().unwrap();
    folder.write("copy", folder.bytes("mine"));
    assert!(folder.bytes("mine-wal").is_empty() && tags(&export(&folder, "copy"), "Round").len() == 200);
}

#[test]
fn a_damaged_page_costs_only_its_own_games_which_are_named() {
    let folder = Folder::new();
    import(&folder, "mine", (1..=300).map(game).collect::<String>());
    assert_eq!(folder.succeed("library check --library mine"), "300 games can be read; no damage\n");
    let whole = folder.bytes("mine");
    let page_of =
        |text: &[u8]| whole.windows(text.len()).position(|there| there == text).unwrap() / 4096 * 4096;
    // A page of the games, and one of their index.
    for (page, least) in [(page_of(b"140xxx"), 280), (page_of(b"\nAnn"), 300)] {
        let mut damaged = whole.clone();
        damaged[page..page + 4096].fill(0xaa);
        folder.write("damaged", damaged);
        let output = folder.run("library export --player Ann --library damaged");
        let (pgn, said) =
            (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        let saved = tags(&pgn, "Round").len();
        assert!(saved >= least && output.status.code() == Some(1), "{saved} {said}");
        assert_eq!(saved + said.lines().filter(|line| line.ends_with("cannot be read")).count(), 300);
        folder.refuse("library check --library damaged", "SQLite finds");
        let restoring = folder.run(&format!("library restore damaged --library new{least}"));
        assert_eq!(restoring.status.success(), saved == 300);
        assert_eq!(export(&folder, &format!("new{least}")), pgn);
    }
}

#[test]
fn a_changed_byte_is_found_by_its_checksum_and_mended_from_a_backup() {
    let folder = Folder::new();
    import(&folder, "mine", game(1) + &game(2));
    let sound = export(&folder, "mine");
    folder.succeed("library backup saved --library mine");
    let mut bytes = folder.bytes("mine");
    let place = bytes.windows(6).position(|there| there == b"2xxxxx").unwrap();
    bytes[place] = b'v';
    folder.write("mine", bytes);
    for command in ["check", "export"] {
        folder.refuse(
            &format!("library {command} --library mine"),
            "game 2 (Ann against ?, ?) was read, but is not as",
        );
    }
    folder.succeed("library restore saved --library mine");
    assert_eq!(export(&folder, "mine"), sound);
}

#[test]
fn a_command_replaces_only_its_own_earlier_output() {
    let folder = Folder::new();
    import(&folder, "mine", "[White \"Ann\"] 1. f3 e5 2. g4 *");
    folder.write("notes.pgn", game(1));
    let (library, review) = (folder.bytes("mine"), "review in.pgn --nodes 100 --threads 1 --player Ann");
    for flag in ["--output", "--html", "--exercises"] {
        for file in ["mine", "notes.pgn"] {
            folder.refuse(&format!("{review} {flag} {file}"), "--force");
        }
        for _ in 0..2 {
            folder.succeed(&format!("{review} {flag} out{flag}"));
        }
    }
    let tune = "tune --option Contempt --depth 1 --games 2";
    folder.refuse(&format!("{tune} -o run --plot mine"), "--force");
    for run in ["first", "second"] {
        folder.succeed(&format!("{tune} -o {run} --plot plot.svg"));
    }
    assert!(folder.bytes("mine") == library && folder.text("notes.pgn") == game(1));
    folder.succeed(&format!("{review} --output notes.pgn --force"));
    assert_eq!(folder.text("notes.pgn"), folder.text("out--output"));
}

#[test]
fn a_line_too_long_to_open_is_refused_by_the_library_and_the_review() {
    let folder = Folder::new();
    let line = "Nf3 Nf6 Ng1 Ng8 ".repeat(3001);
    folder.write("aside.pgn", format!("1. e4 (1. {line}) *"));
    folder.write("long.pgn", format!("1. {line} *"));
    for command in ["library import aside.pgn --library mine", "review long.pgn --nodes 1"] {
        folder.refuse(command, "line 1: the game is too long: the limit is 12000 plies");
    }
}

#[test]
fn copies_with_other_dates_are_one_game_and_names_are_found_however_they_are_spelt() {
    let folder = Folder::new();
    let copy = |more: &str| {
        format!("[White \"Hübner, R.\"] [Black \"Huebner, A.\"] {more} 1. d4 Nf6 2. c4 g6 3. Nc3 d5 1-0")
    };
    import(&folder, "mine", copy("[Date \"1999-03-07\"]"));
    assert!(import(&folder, "mine", copy("[Date \"1999.03.07\"]")).contains("duplicates 1"));
    let studied = copy("[Date \"1999.03.07\"] [UTCDate \"2023.05.01\"] [UTCTime \"10:00:00\"]");
    assert!(import(&folder, "mine", studied).contains("added 0, updated 1"));
    import(&folder, "mine", "[White \"Jo\"] [Black \"Huebner, Alfred\"] 1. e4 *");
    let found = |filter: &str| tags(&export(&folder, &format!("mine {filter}")), "White").len();
    let filters = [
        "--player Huebner,~R",
        "--player Hübner,~A",
        "--opening Gruenfeld",
        "--player Hübner",
        "--player Joe",
    ];
    assert_eq!(filters.map(found), [1, 1, 1, 2, 0]);
    folder.write("one.pgn", copy(""));
    folder.succeed("review one.pgn --nodes 1 --player Huebner,~R");
}

#[test]
fn a_library_and_a_tuning_run_of_the_first_formats_open_whole() {
    let folder = Folder::new();
    folder.write("mine", include_bytes!("saved/v2.sqlite"));
    assert!(
        import(&folder, "mine", include_bytes!("saved/v2-library.pgn"))
            .contains("added 0, updated 0, duplicates 3")
    );
    folder.write("run", include_bytes!("saved/v1.tuning"));
    folder.write("start", "Contempt, int, 5, -50, 50, 4, 0.002\nHash, int, 2.5, 1, 8, 1, 0.002\n");
    folder.succeed("tune -o run --parameters start --depth 1 --games 8 --resume");
    assert!(
        folder.bytes("run").starts_with(include_bytes!("saved/v1.tuning"))
            && folder.text("run").lines().count() == 5
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_secret_reaches_no_list_of_processes_and_can_be_changed() {
    use std::io::Read;
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    // It stands in for the browser.
    folder.write("xdg-open", "#!/bin/sh\necho \"$1\" >opened\n");
    std::fs::set_permissions(folder.path().join("xdg-open"), PermissionsExt::from_mode(0o700)).unwrap();
    let start = |flags: &str| {
        let mut command = folder.command(&format!("play --port 0 --library mine {flags}"));
        let mut board =
            command.env("PATH", folder.path()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(board.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        (board, address.split('/').nth(3).unwrap().to_owned())
    };
    let (mut board, secret) = start("");
    wait_until(|| folder.text("opened").ends_with('\n'));
    let opened = folder.text("opened");
    let (host, path) = opened.trim().strip_prefix("http://").unwrap().split_once('/').unwrap();
    let answers = [(); 2].map(|()| {
        let (mut stream, mut answer) = (std::net::TcpStream::connect(host).unwrap(), String::new());
        write!(stream, "GET /{path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer.contains(&format!("location: /{secret}/"))
    });
    board.kill().and_then(|()| board.wait()).unwrap();
    assert!(!opened.contains(&secret) && answers == [true, false]);
    for (flags, is_kept) in [("--no-open", true), ("--no-open --new-secret", false)] {
        let (mut board, next) = start(flags);
        board.kill().and_then(|()| board.wait()).unwrap();
        assert_eq!(next == secret, is_kept);
    }

    folder.succeed("analyse --depth 1 --analysis-file kept");
    assert_eq!(folder.path().join("kept").metadata().unwrap().permissions().mode() & 0o077, 0);
}
