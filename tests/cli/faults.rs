//! Matches and suites with engines that misbehave.

use std::process::Command;

use crate::support::{Folder, TABIYA, tags, wait_until};

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("mock.sh", include_str!("mock_engine.sh"));
    folder
}

fn against(fault: &str, limit: &str) -> String {
    format!(
        "match --engine depth=1 tc=inf --engine cmd=sh arg=mock.sh arg={fault} {limit} --plies 0 --games 2 --pgn out.pgn"
    )
}

/// A process that has ended but has not been reaped yet does not count.
fn any_alive(folder: &Folder) -> bool {
    folder.text("pids").lines().any(|pid| {
        let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
        !matches!(state.trim_ascii().first(), None | Some(b'Z'))
    })
}

fn loses_both_games(fault: &str, limit: &str, termination: &str, reason: &str) {
    let folder = folder();
    let result = folder.json(&against(fault, limit));
    let pgn = folder.text("out.pgn");
    assert_eq!([&result["wins"], &result["engines"][1]["forfeits"]], [2, 2]);
    assert_eq!((tags(&pgn, "Result"), tags(&pgn, "Termination")), (vec!["1-0", "0-1"], vec![termination; 2]));
    assert!(pgn.contains(&format!("Black {reason}")) && pgn.contains(&format!("White {reason}")), "{pgn}");
    // Once to be checked, and afresh for each game.
    assert!(folder.text("pids").lines().count() >= 3);
    wait_until(|| !any_alive(&folder));
}

#[test]
fn a_crash_loses() {
    loses_both_games("crash", "tc=60", "abandoned", "disconnects");
}

#[test]
fn an_illegal_move_loses() {
    loses_both_games("illegal", "tc=60", "illegal move", "makes an illegal move: 'e2e5'");
}

#[test]
fn a_late_answer_loses() {
    loses_both_games("late", "st=0.1", "time forfeit", "loses on time");
}

#[test]
fn a_hang_loses_with_or_without_a_clock() {
    loses_both_games("hang", "tc=0.2", "time forfeit", "loses on time");
    loses_both_games("hang", "nodes=1 --move-timeout 1", "stalled connection", "stalls");
}

#[test]
fn a_flood_does_not_stop_the_clock() {
    loses_both_games("flood", "tc=0.2", "time forfeit", "loses on time");
    loses_both_games("endless-line", "tc=0.2", "time forfeit", "loses on time");
}

#[test]
fn the_time_margin_forgives_a_late_answer() {
    let folder = folder();
    folder.succeed(&against("late", "st=0.1 --time-margin 30000"));
    assert!(folder.text("out.pgn").contains("\n1. e4 {1."));
    assert_eq!(tags(&folder.text("out.pgn"), "Termination"), ["illegal move"; 2]);
}

#[test]
fn an_engines_own_margin_forgives_it_alone() {
    let folder = folder();
    folder.succeed(&against("late", "st=0.1 timemargin=30000 --time-margin 0"));
    assert_eq!(tags(&folder.text("out.pgn"), "Termination"), ["illegal move"; 2]);
}

#[test]
fn what_an_engine_says_as_it_fails_is_shown_before_any_game() {
    let folder = folder();
    for (fault, words, cause) in [
        ("unlinked", "", "engine 2 says: libc.so.7 is missing"),
        (
            "netless",
            "option.EvalFile=nope",
            "says: I will look for it later\nengine 2 says: there is no such net",
        ),
        ("netless", "option.EvalFile=nope", "it disconnects in its first search"),
    ] {
        folder.refuse(&against(fault, &format!("{words} depth=1")), cause);
    }
    assert!(!folder.path().join("out.pgn").exists());
}

#[test]
fn a_program_is_found_in_its_folder_and_can_be_restarted_for_each_game() {
    for (restart, processes) in [("off", 2), ("on", 5)] {
        let folder = Folder::new();
        std::fs::create_dir(folder.path().join("home")).unwrap();
        write_program(&folder, "home/engine", &format!("echo $$ >>../pids; exec '{TABIYA}'"));
        folder.succeed(&format!(
            "match --engine --engine dir=home cmd=engine restart={restart} --depth 1 --games 4 --maxmoves 1"
        ));
        assert_eq!(folder.text("pids").lines().count(), processes);
    }
}

#[test]
fn no_engine_and_no_child_of_one_outlives_a_runner_that_is_killed_or_interrupted() {
    for (signal, status) in [("KILL", None), ("INT", Some(130))] {
        let folder = folder();
        let mut runner = folder.spawn(&against("hang", "tc=900"));
        wait_until(|| folder.text("pids").lines().count() == 3);
        assert!(any_alive(&folder));
        Command::new("kill").args(["-s", signal, &runner.id().to_string()]).status().unwrap();
        assert_eq!(runner.wait().unwrap().code(), status);
        wait_until(|| !any_alive(&folder));
    }
}

#[test]
fn a_suite_goes_on_after_a_crash_and_its_status_says_so() {
    let folder = folder();
    folder.write("suite.epd", "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8;\n".repeat(2));
    let output = folder.run("suite suite.epd --depth 2 --engine cmd=sh arg=mock.sh arg=crash --engine");
    let table = String::from_utf8(output.stdout).unwrap();
    assert!(table.matches("failed: disconnects").count() == 2 && table.ends_with("2 of 2\n"), "{table}");
    assert_eq!(output.status.code(), Some(1));
}

fn write_program(folder: &Folder, name: &str, script: &str) {
    folder.write(name, format!("#!/bin/sh\n{script}\n"));
    Command::new("chmod").arg("+x").arg(folder.path().join(name)).status().unwrap();
}

#[test]
fn a_teacher_that_crashes_is_an_error() {
    let folder = folder();
    write_program(&folder, "teacher", "exec sh mock.sh crash");
    folder.refuse("datagen -o data --teacher ./teacher --threads 2", "the teacher disconnects");
}

#[test]
fn a_judges_scores_go_with_their_positions() {
    let folder = folder();
    let by_turn = r#"for word in $fens; do case $word in w) printf '7 ';; b) printf ' -9 ';; esac; done"#;
    write_program(
        &folder,
        "judge",
        &format!("while read -r fens && [ \"$fens\" != quit ]; do {by_turn}; echo; done"),
    );
    folder.succeed("datagen -o data --judge ./judge --positions 1");
    let (data, count) = (folder.bytes("data"), folder.samples("data"));
    let samples = data[data.len() - 32 * count..].chunks(32);
    let mut seen: Vec<_> =
        samples.map(|bytes| (bytes[28], i16::from_le_bytes([bytes[30], bytes[31]]))).collect();
    seen.sort();
    seen.dedup();
    assert_eq!(seen, [(0, -9), (1, 7)]);
}

#[test]
fn a_judge_that_crashes_or_answers_amiss_is_an_error() {
    let folder = folder();
    for (script, cause) in [
        ("exit 1", "the judge disconnects"),
        ("read -r fens; echo 'Unknown command'", "whole numbers, but answers 'Unknown command'"),
        ("read -r fens; echo 12", "whole numbers, but answers '12'"),
    ] {
        write_program(&folder, "judge", script);
        folder.refuse("datagen -o data --judge ./judge", cause);
    }
    folder.refuse("datagen -o data --judge ./absent", "'./absent'");
}
