//! Engines that follow each other on one file.

use std::path::Path;

use tempfile::NamedTempFile;

use crate::{Engine, Limits, Line, Report, Score};

/// White is a queen down, and has few moves, so that deep searches are quick.
const LOST: &str = "6k1/8/2q5/8/8/8/PP6/K7 w";
const PAWNS: &str = "8/5k2/3p4/1p1P4/1P6/8/5PK1/8 w";

fn engine(file: &Path, options: &[(&str, &str)]) -> Engine {
    let mut engine = Engine::new().unwrap();
    for (name, value) in [("Hash", "1"), ("AnalysisFile", file.to_str().unwrap())].iter().chain(options) {
        assert_eq!(engine.set_option(name, value), Ok(None));
    }
    engine
}

fn search(engine: &mut Engine, fen: &str, moves: &str, depth: u32) -> Vec<Line> {
    engine.set_position(Some(fen), &moves.split_whitespace().collect::<Vec<_>>()).unwrap();
    let search = engine.search(&Limits { depth: Some(depth), ..Limits::default() }).unwrap();
    search
        .reports()
        .filter_map(|report| if let Report::Line(line) = report { Some(line) } else { None })
        .collect()
}

/// What a new engine reports.
fn run(file: &NamedTempFile, options: &[(&str, &str)], fen: &str, moves: &str, depth: u32) -> Vec<Line> {
    search(&mut engine(file.path(), options), fen, moves, depth)
}

fn outline(lines: &[Line]) -> Vec<(u32, Score, &[String])> {
    lines.iter().map(|line| (line.depth, line.score, &line.moves[..])).collect()
}

#[test]
fn another_engine_starts_from_the_saved_lines_and_goes_deeper() {
    let (file, three) = (NamedTempFile::new().unwrap(), [("MultiPV", "3")]);
    let mut waiting = engine(file.path(), &[("MultiPV", "2"), ("Threads", "2")]);
    let first = run(&file, &three, PAWNS, "", 11);
    let saved = outline(first.last_chunk::<3>().unwrap());
    let again = run(&file, &three, PAWNS, "", 12);
    assert_eq!((outline(&again[..3]), again[0].nodes, again.len()), (saved, 0, 6));
    assert_eq!(outline(&search(&mut waiting, PAWNS, "", 5)), outline(&again[3..5]));
    assert_eq!(run(&file, &[("MultiPV", "4")], PAWNS, "", 3)[0].depth, 1);

    let next = run(&file, &[], PAWNS, &again[4].moves[0], 1);
    assert_eq!((next[0].depth, &next[0].moves[..]), (11, &again[4].moves[1..]));
}

#[test]
fn an_earlier_position_learns_what_was_found_later_on() {
    let (file, all) = (NamedTempFile::new().unwrap(), [("MultiPV", "3")]);
    let fen = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w";
    let to_b1 = |lines: &[Line]| lines.iter().rfind(|line| line.moves[0] == "a1b1").unwrap().clone();
    let shallow = to_b1(&run(&file, &all, fen, "", 10));
    let deep = run(&file, &[], fen, "a1b1", 14).pop().unwrap();
    let lines = run(&file, &all, fen, "", 10);
    let informed = to_b1(&lines);
    assert_eq!(informed.score.as_centipawns(), -deep.score.as_centipawns());
    assert!(informed.moves[1..] == deep.moves && informed.moves != shallow.moves, "{informed:?}");
    assert_eq!(outline(&run(&file, &all, fen, "", 10)), outline(lines.last_chunk::<3>().unwrap()));
}

#[test]
fn a_draw_by_repetition_or_the_move_count_is_neither_passed_on_nor_overlooked() {
    let (repeating, late) = ("a1b1 g8h8 b1a1 h8g8 a1b1 g8h8 b1a1 h8g8", "6k1/8/2r5/8/8/8/8/K7 w - - 96 90");
    for (drawn, moves, lost) in [(LOST, repeating, LOST), (late, "", "6k1/8/2r5/8/8/8/8/K7 w")] {
        let file = NamedTempFile::new().unwrap();
        let is_draw = |lines: Vec<Line>| lines.last().unwrap().score == Score::Centipawns(0);
        let mut kept = engine(file.path(), &[]);
        assert!(is_draw(search(&mut kept, drawn, moves, 10)));
        let fresh = run(&NamedTempFile::new().unwrap(), &[], lost, "", 10);
        assert_eq!(outline(&search(&mut kept, lost, "", 10)), outline(&fresh));
        assert!(!is_draw(run(&file, &[], lost, "", 10)) && is_draw(run(&file, &[], drawn, moves, 10)));
    }
}

#[test]
fn other_judgements_neither_read_nor_write() {
    let file = NamedTempFile::new().unwrap();
    run(&file, &[], PAWNS, "", 10);
    let saved = std::fs::read(file.path()).unwrap();
    for option in [("Contempt", "50"), ("Evaluation", "material"), ("Skill Level", "19")] {
        assert_eq!(run(&file, &[option], PAWNS, "", 11)[0].depth, 1);
    }
    let mut partial = engine(file.path(), &[]);
    partial.set_position(Some(PAWNS), &[]).unwrap();
    let limits = Limits { depth: Some(11), search_moves: vec!["g2h1".into()], ..Limits::default() };
    let last = partial.search(&limits).unwrap().reports().last();
    assert!(matches!(last, Some(Report::Best { best: Some(best), .. }) if best == "g2h1"));
    assert_eq!(std::fs::read(file.path()).unwrap(), saved);
}

#[test]
fn each_network_has_results_of_its_own() {
    let file = NamedTempFile::new().unwrap();
    let small = [("EvalFile", concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cli/saved/v3.nnue"))];
    let built_in = run(&file, &[], PAWNS, "", 11);
    let (other, alone) =
        (run(&file, &small, PAWNS, "", 10), run(&NamedTempFile::new().unwrap(), &small, PAWNS, "", 10));
    assert_eq!(outline(&other), outline(&alone));
    assert_eq!(outline(&run(&file, &[], PAWNS, "", 1)), outline(&built_in[10..]));
    assert_eq!(outline(&run(&file, &small, PAWNS, "", 1)), outline(&other[9..]));
}
