//! Games as people paste them, through each command that reads some. `crates/record` tests the many spellings.

use serde_json::Value;

use crate::support::Folder;

#[test]
fn moves_on_the_command_line_are_read_as_pgn_is() {
    let (folder, analyse) = (Folder::new(), "analyse --movetime 1 --moves");
    let fen = |moves: &str| folder.json(&format!("{analyse} {moves}"))["fen"].clone();
    let plain = fen("e4 e5 Nf3 Nf6 Bc4 Nxe4 O-O");
    for moves in [
        "1.e2–e4, e5 2.♘f3 ♞f6 3.Bc4± Nf6e4 4.0–0 1–0 resigned",
        "[pgn]1.e4 e5 2.Sf3 Sf6 3.Lc4 S:e4 4.0-0[/pgn]",
    ] {
        assert_eq!(fen(moves), plain, "{moves}");
    }
    folder.refuse(&format!("{analyse} 1.e4 e5 1.d4 d5"), "a second game");
    folder.refuse(&format!("{analyse} banana split"), "'banana'");
}

#[test]
fn a_review_reports_a_bad_variation_and_keeps_it_and_an_unplayed_result() {
    let folder = Folder::new();
    folder.write("in.pgn", "[Result \"+/-\"]\n\n1. e4 (1. Qh9 banana Kxz3) e5 +/-");
    let output = folder.run("review in.pgn --nodes 1 --json -o out.pgn");
    let game: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(output.status.success() && game["result"] == "+/-" && game["moves"][1]["san"] == "e5");
    assert!(
        String::from_utf8(output.stderr).unwrap().contains("'in.pgn', line 3: 'Qh9' is not a legal move")
    );
    let pgn = folder.text("out.pgn");
    assert!(pgn.contains("[Result \"+/-\"]") && pgn.contains("{(1. Qh9 banana Kxz3)}"), "{pgn}");
}

#[cfg(unix)]
#[test]
fn an_overlong_line_costs_only_its_own_game_and_an_endless_one_ends_the_review() {
    let folder = Folder::new();
    folder.write("in.pgn", format!("1. e4 {{{}}} *\n1. d4 *", "x".repeat(2 << 20)));
    folder.refuse("review in.pgn --nodes 1 -o out.pgn", "line 1: the line is too long");
    assert!(folder.text("out.pgn").contains("1. d4 "));
    folder.refuse("review /dev/zero", "nothing further is read");
}

/// The kernel keeps a process's peak of memory, and the review waits for more of its input while that is read.
#[cfg(target_os = "linux")]
#[test]
fn variations_take_less_than_twenty_times_their_text() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let peak = |variations: &str| {
        let folder = Folder::new();
        let mut command = folder.command("review /dev/stdin --nodes 1 --threads 1 --json -o out.pgn");
        let mut review =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        write!(review.stdin.as_ref().unwrap(), "1. e4\n{variations} e5 *\n1. d4\n").unwrap();
        BufReader::new(review.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        let status = std::fs::read_to_string(format!("/proc/{}/status", review.id())).unwrap();
        assert!(review.wait().unwrap().success());
        let kibibytes = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
        kibibytes.parse::<usize>().unwrap() << 10
    };
    // Huge pages make the start vary by megabytes.
    let least = peak("").max(peak("")).max(peak(""));
    for variation in ["(d4)\n", "(d4! d5? c4!)\n", "(1. d4 {a} d5 (1... f5))\n", "(x)\n"] {
        let text = variation.repeat((1 << 20) / variation.len());
        let growth = peak(&text).saturating_sub(least);
        assert!(growth < 20 * text.len(), "{variation}: {growth} bytes");
    }
}
