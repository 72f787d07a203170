use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::*;
use crate::coach::practice::{PuzzleLine, Trainer, TryVerdict};
use crate::library::Entry;

const NODES: u64 = 1000;
const SCHOLARS_MATE: &str = r#"[White "Bob"] [Black "Ann"] 1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"#;
const QUIET: &str = r#"[White "Ann"] [Black "Cy"] 1. d4 d5 *"#;

fn save(library: &Library, id: &str, revision: u32, pgn: &str) {
    library.save(&Entry { id: id.into(), revision, pgn: pgn.into(), state: None }).unwrap();
}

fn parsed<T: serde::de::DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

/// Says how many games were done.
fn finish(reviewer: &Reviewer) -> u32 {
    let deadline = Instant::now() + Duration::from_secs(120);
    while reviewer.crew().threads > 0 {
        assert!(Instant::now() < deadline, "the reviews never ended");
        thread::sleep(Duration::from_millis(2));
    }
    let ReviewProgress { done, left, failure } = reviewer.progress().unwrap();
    assert_eq!((left, failure), (0, None));
    done
}

#[test]
fn a_queue_that_was_left_goes_on_and_yields_weaknesses_and_puzzles() {
    let (library, _folder) = Library::with_games(QUIET);
    save(&library, "mate", 0, SCHOLARS_MATE);
    library.queue_all(&Filter::default()).unwrap();
    assert_eq!(library.next_job(&[]).unwrap().unwrap().id, "mate");
    let reviewer = Reviewer::start(&Library::open(library.path()).unwrap(), NODES);
    assert_eq!((finish(&reviewer), reviewer.review_all(&Filter::default()).unwrap().left), (2, 0));

    let assessment = json!(reviewer.assess(&parsed(json!({ "player": "ann" }))).unwrap());
    let example = &assessment["weaknesses"]["byMotif"][0]["examples"][0];
    assert_eq!(
        json!([assessment["games"], assessment["reviewed"], example["game"], example["ply"]]),
        json!([2, 2, "mate", 6])
    );

    let trainer = Trainer::new(&library, 20_000);
    let puzzle_of = |player| trainer.next(&parsed(json!({ "games": { "player": player } }))).unwrap().puzzle;
    let puzzle = puzzle_of("Ann").unwrap();
    assert_eq!((&puzzle.source[..], puzzle.ply, &puzzle.moves[0][..]), ("Bob – Ann", Some(6), "d1h5"));
    assert!(puzzle_of("Cy").is_none());
    let attempt =
        |mv: &str| trainer.attempt(&PuzzleLine { puzzle: puzzle.id, moves: vec![mv.into()] }).unwrap();
    assert_eq!(["g7g6", "d8e7"].map(|mv| attempt(mv).verdict), [TryVerdict::Solved; 2]);
    let again = attempt("g8f6");
    assert!(
        again.verdict == TryVerdict::Wrong && again.line == ["h5f7"] && again.remark.contains("mate in 1")
    );

    let (mut with, mut without) = (Vec::new(), Vec::new());
    library.export(&Filter::default(), &mut with).unwrap();
    library.export_without_reviews(&Filter::default(), &mut without).unwrap();
    assert_eq!([with, without].map(|pgn| String::from_utf8(pgn).unwrap().contains("Nf6 $4")), [true, false]);
}

#[test]
fn a_review_is_shown_only_for_its_own_game_and_main_line() {
    let (library, _folder) = Library::with_games("");
    let (reviewer, trainer) = (Reviewer::start(&library, NODES), Trainer::new(&library, 20_000));
    let states = || ["mate", "twin"].map(|id| reviewer.state(id).unwrap().state);
    let has_puzzles = || trainer.next(&parsed(json!({}))).unwrap().puzzle.is_some();
    save(&library, "mate", 0, SCHOLARS_MATE);
    save(&library, "twin", 0, SCHOLARS_MATE);
    reviewer.review_now("mate").unwrap();
    assert_eq!((finish(&reviewer), states(), has_puzzles()), (1, [State::Done, State::None], true));
    save(&library, "mate", 1, &SCHOLARS_MATE.replace("Nf6 4. Qxf7#", "g6"));
    assert_eq!((states(), has_puzzles()), ([State::None; 2], false));
    save(&library, "mate", 2, &SCHOLARS_MATE.replace("Nf6", "Nf6 {Oh} (3... g6)"));
    assert_eq!((states(), has_puzzles()), ([State::Done, State::None], true));
    library.delete(&["mate".into()]).unwrap();
    assert!(!has_puzzles() && reviewer.review_now("mate").is_err());
}

#[test]
fn a_lesson_of_another_release_is_made_again_from_the_evaluations() {
    let (library, _folder) = Library::with_games(SCHOLARS_MATE);
    library.queue_all(&Filter::default()).unwrap();
    let job = library.next_job(&[]).unwrap().unwrap();
    let (history, limits) =
        (job.record().unwrap().tree.history(), Limits { nodes: Some(NODES), ..Limits::default() });
    let evaluations = analyse(&mut Engine::new().unwrap(), &history, &limits, &drop, &|| true).unwrap();
    let old = Lesson { version: "0.0.1", summaries: ByColor::default(), mistakes: Vec::new() };
    library.finish_job(&job, &history, &evaluations, &old).unwrap();

    // A search of so many nodes would never end.
    let reviewer = Reviewer::start(&library, u64::MAX);
    assert_eq!(finish(&reviewer), 1);
    assert!(reviewer.assess(&parsed(json!({ "player": "Ann" }))).unwrap().weaknesses.is_some());
}

#[test]
fn stopping_empties_the_queue_and_is_no_failure() {
    let long = format!("{} *", "Nf3 Nf6 Ng1 Ng8 ".repeat(500));
    let (library, _folder) = Library::with_games(QUIET);
    save(&library, "long", 0, &long);
    let reviewer = Reviewer::start(&library, 20 * NODES);
    assert_eq!(reviewer.review_now("long").unwrap().left, 1);
    reviewer.stop().unwrap();
    assert_eq!((finish(&reviewer), reviewer.state("long").unwrap().state), (0, State::None));
}

#[test]
fn a_review_that_ends_while_the_library_is_busy_is_kept() {
    let (library, _folder) = Library::with_games(QUIET);
    save(&library, "mate", 0, SCHOLARS_MATE);
    let (reviewer, other) =
        (Reviewer::start(&library, 100 * NODES), rusqlite::Connection::open(library.path()).unwrap());
    reviewer.review_now("mate").unwrap();
    while reviewer.crew().under_way.is_empty() {
        thread::yield_now();
    }
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(reviewer.state("mate").unwrap().state, State::Running);
    // This waits as long as the reviewer does, which began a moment later.
    assert!(matches!(library.clear_queue(), Err(Error::Busy)));
    thread::sleep(Duration::from_secs(8));
    other.execute_batch("COMMIT").unwrap();
    finish(&reviewer);
    assert_eq!(reviewer.state("mate").unwrap().state, State::Done);
}

#[test]
fn a_win_that_is_offered_and_thrown_away_at_once_counts_and_each_priority_has_its_own_puzzles() {
    let missed = r#"[White "Bob"] [Black "Ann"] 1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. a3 Nxh5 0-1"#;
    let fork = r#"[White "Bob"] [Black "Cy"] [FEN "4k3/pp6/8/8/3n4/8/PP5P/R3K3 w - - 0 1"] 1. h3 Nc2+ 0-1"#;
    let (library, _folder) = Library::with_games(&[missed, fork].join("\n"));
    let reviewer = Reviewer::start(&library, 5 * NODES);
    reviewer.review_all(&Filter::default()).unwrap();
    finish(&reviewer);
    let found = reviewer.assess(&parsed(json!({ "player": "Bob" }))).unwrap().weaknesses.unwrap();
    assert!(
        found.conversion.converted == 0
            && found.conversion.examples.iter().any(|slip| slip.title == "4. a3??")
    );
    assert_eq!(found.by_opening[0].games, Some(1));
    let forks = found.priorities.iter().find(|priority| priority.title == "Forks").unwrap();
    let practice =
        Trainer::new(&library, 20_000).next(&parsed(json!({ "mistakes": forks.puzzles }))).unwrap();
    assert_eq!((practice.tally.total, &practice.puzzle.unwrap().source[..]), (1, "Bob – Cy"));
}
