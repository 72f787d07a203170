//! `datagen`, `train` and `fit-wdl`.

use crate::support::{Client, Folder, wait_until};

const TEACHER: &str = "datagen -o data --teacher TABIYA";

#[test]
fn a_teachers_data_trains_a_network_that_the_engine_plays_with() {
    let folder = Folder::new();
    folder.succeed(&format!("{TEACHER} --positions 3000 --threads 2"));
    folder.succeed("train data -o first --width 64 --king-buckets 4 --epochs 20");
    folder.succeed("train data -o second --from first --epochs 1");
    assert!(
        folder.bytes("first").len() == folder.bytes("second").len()
            && folder.bytes("first") != folder.bytes("second")
    );
    assert!(!folder.path().join("first.checkpoint").exists());

    let mut client = Client::new();
    // Two networks may well agree on one position.
    let openings =
        ["e2e4", "d2d4", "g2g4", "b1a3", "f2f3"].map(|mv| format!("position startpos moves {mv}\neval"));
    let built_in = openings.each_ref().map(|commands| client.eval(commands));
    client.ask(
        &format!("setoption name EvalFile value {}\nisready", folder.path().join("second").display()),
        "readyok",
    );
    let loaded = openings.each_ref().map(|commands| client.eval(commands));
    assert!(loaded != built_in && loaded[0][0].contains("material 0 network "), "{loaded:?}");
    client.ask("go depth 5", "bestmove");
}

#[test]
fn positions_from_search_trees_train_a_paired_network_that_makes_more() {
    let folder = Folder::new();
    folder.succeed("datagen -o data --trees --nodes 400 --one-in 2 --positions 2000");
    assert!(folder.samples("data") >= 2000);
    folder.succeed("train data -o net --width 64 --paired --epochs 2");
    assert!(folder.bytes("net").windows(4).any(|name| name == b"PAIR"));
    folder.succeed("datagen -o more --trees --net net --positions 100");
    folder.succeed("datagen -o more --playouts --net net --positions 3000");
    assert!(folder.samples("more") >= 3000);
    folder.refuse("datagen -o more --playouts --nodes 9", "--nodes");
    folder.refuse("train data -o other --from net --paired", "--paired");
    folder.refuse("datagen -o more --one-in 2", "--trees");
}

#[test]
fn data_generation_goes_on_after_a_kill_with_other_games() {
    let folder = Folder::new();
    let mut first = folder.spawn("datagen -o data --nodes 50");
    wait_until(|| folder.bytes("data").len() > 5000);
    first.kill().unwrap();
    first.wait().unwrap();
    let before = folder.bytes("data");
    folder.succeed(&format!("datagen -o data --nodes 50 --positions {}", before.len() / 10));
    let after = folder.bytes("data");
    let first_game = &before[28..200];
    assert!(after.len() > 2 * before.len() && after.starts_with(&before[..5000]));
    assert_eq!(after.windows(first_game.len()).filter(|window| *window == first_game).count(), 1);
}

#[test]
fn training_goes_on_from_its_checkpoint_after_a_kill() {
    let (folder, train) = (Folder::new(), "train data --width 64 --epochs 150");
    folder.succeed("datagen -o data --nodes 50 --positions 1000");
    let mut first = folder.spawn(&format!("{train} -o broken"));
    wait_until(|| folder.path().join("broken.checkpoint").exists());
    first.kill().unwrap();
    first.wait().unwrap();
    folder.refuse(&format!("{train} -o broken"), "--resume");
    folder.succeed("datagen -o other --nodes 50 --positions 1000 --seed 1");
    for (command, cause) in [
        ("train other --width 64 --epochs 150", "a different dataset"),
        ("train data --width 64 --epochs 150 --seed 2", "--seed 0"),
        ("train data --width 64 --epochs 1", "--epochs 150"),
    ] {
        folder.refuse(&format!("{command} -o broken --resume"), cause);
    }
    folder.succeed(&format!("{train} -o broken --resume"));
    folder.succeed(&format!("{train} -o unbroken"));
    assert!(folder.bytes("broken") == folder.bytes("unbroken"));
}

#[test]
fn a_matchs_comments_become_data_with_results() {
    let folder = Folder::new();
    folder.write(
        "games.pgn",
        "1. e4 {book} d5 {-0.50/9 0.1s} 2. exd5 {+0.60/9 0.1s} Nf6 {-0.55/8 12 3456} 3. c4 {+M9/9 1s} 1-0\n",
    );
    folder.succeed("datagen -o data --from-pgn games.pgn");
    // The book move, the capture and the mate are left out.
    assert_eq!(folder.samples("data"), 2);
    folder.write("mixed.pgn", format!("1. e5 *\n{}", folder.text("games.pgn")));
    folder.refuse("datagen -o data --from-pgn mixed.pgn", "'mixed.pgn', line 1");
    assert_eq!(folder.samples("data"), 4);
}

#[test]
fn the_win_model_is_fitted_to_a_matchs_games() {
    let folder = Folder::new();
    folder.succeed("match --engine --engine --nodes 300 --games 6 --pgn games.pgn");
    assert!(folder.succeed("fit-wdl games.pgn").starts_with("WinModel { midpoint: ["));
    folder.write("bare.pgn", "1. e4 e5 1-0");
    folder.refuse("fit-wdl bare.pgn", "no finished game has scores");
}

#[test]
fn mistakes_are_named_and_no_file_is_harmed() {
    let folder = Folder::new();
    folder.write("notes", "My notes, which are long enough to pass for a header.");
    folder.succeed("datagen -o data --nodes 50 --positions 500");
    let files = || [folder.bytes("notes"), folder.bytes("data")];
    let before = files();
    for (command, cause) in [
        ("datagen -o notes", "not tabiya's training data"),
        ("datagen -o data --teacher ./absent", "'./absent'"),
        ("datagen -o data --net notes", "not a tabiya network"),
        ("datagen -o data --from-pgn notes", "no quiet move"),
        ("train notes -o net", "'notes'"),
        ("train data -o data", "not be overwritten"),
        ("train data -o net --width 100", "multiple of 64"),
        ("train data -o net --validation notes", "'notes'"),
        ("train data -o net --king-buckets 3", "--king-buckets"),
        ("train data -o net --resume", "no checkpoint"),
        ("train data -o absent/net --width 64", "absent"),
    ] {
        folder.refuse(command, cause);
    }
    assert!(files() == before);
}
