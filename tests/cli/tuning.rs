//! `tune`.

use crate::support::{Folder, wait_until};

const TUNE: &str = "tune --engine option.UCI_LimitStrength=true --nodes 300 --resign --draw";
const ELO: &str = "\u{feff}# A level\r\n\r\nuci_elo, int, 1000, 200, 2000, 500, 0.1\r\n";

#[test]
fn a_handicap_is_tuned_away_and_its_course_is_drawn() {
    let folder = Folder::new();
    folder.write("elo", ELO);
    let tuned = folder.succeed(&format!(
        "{TUNE} -o run --parameters elo --option Contempt --games 12 --concurrency 2 --plot plot.svg"
    ));
    let fields: Vec<_> = tuned.lines().map(|line| line.split(", ").collect::<Vec<_>>()).collect();
    assert!(fields[0][2].parse::<i32>().unwrap() > 1200, "{tuned}");
    assert_eq!((fields.len(), fields[1][0], folder.text("run").lines().count()), (2, "Contempt", 7));
    assert!(
        folder.text("plot.svg").contains("uci_elo: 1000 → ")
            && folder.text("plot.svg").contains("12 of 12 games")
    );
}

#[test]
fn a_run_that_is_killed_ends_as_an_unbroken_one_does() {
    let (folder, tune) = (Folder::new(), "tune --nodes 200 --option Contempt --games 24");
    let mut first = folder.spawn(&format!("{tune} -o broken"));
    wait_until(|| folder.text("broken").lines().count() > 2);
    first.kill().unwrap();
    first.wait().unwrap();
    folder.refuse(&format!("{tune} -o broken"), "--resume");
    folder.refuse(&format!("{tune} -o broken --resume --seed 3"), "with --seed 0");
    folder.refuse(&format!("{tune} -o broken --resume --plies 3"), "a different --openings");
    assert_eq!(
        folder.succeed(&format!("{tune} -o broken --resume")),
        folder.succeed(&format!("{tune} -o unbroken"))
    );
    assert_eq!(folder.text("broken"), folder.text("unbroken"));
}

#[test]
fn mistakes_are_named_before_any_game() {
    let folder = Folder::new();
    folder.write("elo", ELO);
    folder.write("wide", "Contempt, int, 0, -9000, 9000, 5, 0.002\n");
    folder.write("bad", "\nContempt 5\n");
    for (arguments, cause) in [
        ("-o run --option Ponder", "no spin option 'Ponder'"),
        ("-o run --parameters wide", "takes 'Contempt' only from"),
        ("-o run --parameters bad", "'bad', line 2"),
        ("-o run --parameters elo --option UCI_Elo", "named twice"),
        ("-o run --option Contempt --engine", "one engine"),
        ("-o run --option Contempt --resume", "no run 'run'"),
        ("-o run --parameters elo --plot elo", "it is the input"),
        ("-o bad --option Contempt --resume", "not a tuning run"),
    ] {
        folder.refuse(&format!("{TUNE} {arguments}"), cause);
    }
    assert!(!folder.path().join("run").exists() && folder.text("elo") == ELO);
}
