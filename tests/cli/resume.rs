//! Matches and imports that are cut off and taken up again.

use crate::support::{Folder, tags, wait_until};

const MATCH: &str = "match --engine depth=2 --engine depth=1 --seed 3 --pgn out.pgn";

#[test]
fn a_match_killed_ten_times_ends_as_an_unbroken_one_does() {
    let (broken, unbroken) = (Folder::new(), Folder::new());
    let command = format!("{MATCH} --games 120 --concurrency 2 --resume");
    for kill in 1..=10 {
        let (mut runner, before) = (broken.spawn(&command), broken.bytes("out.pgn").len());
        wait_until(|| broken.bytes("out.pgn").len() > before);
        std::thread::sleep(std::time::Duration::from_micros(kill * 7919 % 9000));
        runner.kill().unwrap();
        runner.wait().unwrap();
    }
    assert_eq!(broken.json(&command), unbroken.json(&command));
    let mut rounds: Vec<u32> =
        tags(&broken.text("out.pgn"), "Round").iter().map(|round| round.parse().unwrap()).collect();
    rounds.sort();
    assert!(rounds.into_iter().eq(1..=120));
}

#[test]
fn a_game_that_was_half_written_is_played_again() {
    let (folder, command) = (Folder::new(), format!("{MATCH} --games 2 --resume"));
    let result = folder.json(&command);
    let whole = folder.text("out.pgn");
    let second = whole.rfind("[Event").unwrap();
    for length in
        [3, second - 1, second, second + 3, second + 90, whole.len() - 40, whole.len() - 3, whole.len() - 1]
    {
        folder.write("out.pgn", &whole[..length]);
        assert_eq!(folder.json(&command), result, "{length}");
        assert_eq!(tags(&folder.text("out.pgn"), "Round"), ["1", "2"], "{length}");
    }
}

#[test]
fn a_finished_match_can_be_extended() {
    let folder = Folder::new();
    folder.succeed(&format!("{MATCH} --games 3"));
    let first_games = folder.text("out.pgn");
    assert_eq!(folder.json(&format!("{MATCH} --games 6 --resume"))["games"], 6);
    assert!(folder.text("out.pgn").starts_with(&first_games));
}

#[test]
fn a_file_of_another_match_is_never_touched() {
    let folder = Folder::new();
    folder.succeed(&format!("{MATCH} --games 2"));
    let ours = folder.text("out.pgn");
    for (contents, command, cause) in [
        (&ours[..], format!("{MATCH} --games 4"), "--resume"),
        (&ours, format!("{MATCH} --games 1 --resume"), "--games"),
        (&ours, format!("{MATCH} --games 4 --resume --each option.Hash=1"), "a different --engine"),
        (&ours, format!("{MATCH} --games 4 --resume --each nodes=9"), "a different limit"),
        (&ours, format!("{MATCH} --games 4 --resume --resign"), "without --resign"),
        (&ours, format!("{MATCH} --games 4 --resume --maxmoves 9"), "without --maxmoves"),
        (&ours, format!("{MATCH} --games 4 --resume --each restart=on"), "without restart"),
        (&ours, format!("{MATCH} --games 4 --resume --log out.pgn"), "two outputs"),
        (&ours, format!("{MATCH} --games 4 --resume --plies 2"), "another opening"),
        (&ours.repeat(2), format!("{MATCH} --games 4 --resume"), "twice"),
        ("[Event \"Mine\"]\n\n1. e4", format!("{MATCH} --resume"), "not from this match"),
        ("My notes", format!("{MATCH} --resume"), "no game of this match"),
    ] {
        folder.write("out.pgn", contents);
        folder.refuse(&command, cause);
        assert_eq!(folder.text("out.pgn"), contents);
    }
}

#[test]
fn an_import_that_was_cut_off_anywhere_ends_as_an_unbroken_one_does() {
    let (folder, import) = (Folder::new(), "datagen --from-pgn out.pgn -o data");
    folder.succeed(&format!("{MATCH} --games 4"));
    folder.succeed(import);
    let (data, notes) = (folder.bytes("data"), folder.bytes("data.imports"));
    for length in [0, data.len() / 3, data.len() - 1, data.len()] {
        folder.write("data", &data[..length]);
        folder.write("data.imports", &notes);
        folder.succeed(import);
        assert!(folder.bytes("data") == data, "{length}");
    }

    // Games that are played in between do not pass for those that are missing.
    let imported = folder.samples("data");
    folder.write("data", "");
    folder.succeed(&format!("datagen -o data --nodes 20 --positions {imported}"));
    let played = folder.samples("data");
    folder.succeed(import);
    assert_eq!(folder.samples("data"), played + imported);
}
