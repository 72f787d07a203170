use serde_json::{Value, json};
use tabiya_core::game::chess::Chess;
use tabiya_record::read_moves;
use tempfile::TempDir;

use super::TryVerdict::{Right, Solved, Wrong};
use super::*;
use crate::coach::schedule::{DAY, MINUTE};

const HEADER: &str = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl";
/// After ...h6, Nc7+ wins the rook.
const FORK: &str =
    "fork1,r3k3/1p3ppp/8/3N4/8/8/PP3PPP/4K3 b - - 0 1,h7h6 d5c7 e8d7 c7a8,900,80,90,100,fork short,";
const BACK_RANK: &str = "mate2,2r3k1/q4ppp/8/8/8/8/4RPPP/4R1K1 b - - 0 1,a7a2 e2e8 c8e8 e1e8,1400,80,90,100,backRankMate mateIn2,";

fn trainer(file: &str) -> (Trainer, TempDir) {
    let (library, folder) = Library::with_games("");
    assert_eq!(load(&library, "set", file.as_bytes()).unwrap().errors, []);
    (Trainer { clock: || 0, ..Trainer::new(&library, 3000) }, folder)
}

fn next(trainer: &Trainer, mut choice: Value) -> Practice {
    choice["set"] = "set".into();
    trainer.next(&serde_json::from_value(choice).unwrap()).unwrap()
}

/// `moves` are as people write them.
fn line(trainer: &Trainer, puzzle: u32, moves: &str) -> PuzzleLine {
    let start: Chess = trainer.fetch(puzzle).unwrap().1.history(&[]).unwrap().position().clone();
    PuzzleLine { puzzle, moves: read_moves(&start, moves).unwrap().tree.history().move_texts() }
}

fn attempt(trainer: &Trainer, puzzle: u32, moves: &str) -> TryAnswer {
    trainer.attempt(&line(trainer, puzzle, moves)).unwrap()
}

#[test]
fn a_combination_is_hidden_and_played_out_to_its_point() {
    let (trainer, _folder) = trainer(FORK);
    let practice = next(&trainer, json!({}));
    let puzzle = json!(practice.puzzle);
    assert_eq!(
        (&puzzle["moves"], &puzzle["task"]),
        (&json!(["h7h6"]), &json!("White to play. Find the best move."))
    );
    assert!(!puzzle.to_string().contains("c7"));
    let first = attempt(&trainer, 1, "Nc7+");
    assert!(first.verdict == Right && first.line == ["e8d7"] && first.debrief.is_none());
    let last = attempt(&trainer, 1, "Nc7+ Kd7 Nxa8");
    let expected =
        json!({ "solution": "2. Nc7+ Kd7 3. Nxa8", "motifs": ["fork"], "remark": null, "due": 2 * DAY });
    assert_eq!((last.verdict, json!(last.debrief)), (Solved, expected));
}

#[test]
fn a_wrong_try_is_refuted_without_giving_the_answer_away() {
    let (trainer, _folder) = trainer(FORK);
    for (tried, remark, refutation) in [("Nf6+", "knight", Some("g7f6")), ("a3", "There is better", None)] {
        let answer = attempt(&trainer, 1, tried);
        assert!(answer.verdict == Wrong && answer.remark.contains(remark), "{answer:?}");
        assert!(refutation.is_none_or(|mv| answer.line[0] == mv && answer.claim.is_some()), "{answer:?}");
        assert!(!["Nc7", "d5c7"].iter().any(|best| json!(answer).to_string().contains(best)), "{answer:?}");
    }
}

#[test]
fn a_move_as_good_as_the_answer_is_accepted_and_played_out_too() {
    let fork = "r3k3/1p3ppp/8/3N4/8/8/PP3PPP/4K3 w - - bm Nc7+;";
    let two_captures = "4k3/5ppp/8/3q4/2P1P3/8/5PPP/R3K3 w - - bm cxd5;";
    let two_mates = "6k1/5ppp/8/8/8/8/8/RR2K3 w - - dm 1;";
    let poisoned = "4k3/5ppp/2p5/3p4/8/8/5PPP/3QK3 w - - am Qxd5;";
    let (trainer, _folder) = trainer(&[fork, two_captures, two_mates, poisoned].join("\n"));
    for (puzzle, moves, verdict) in [
        (1, "Nc7+", Right),
        (1, "Nc7+ Kd7 Nb5", Wrong),
        (1, "Nc7+ Kd7 Nxa8", Solved),
        (2, "cxd5", Solved),
        (2, "exd5", Solved),
        (2, "Ra8+", Wrong),
        (3, "Ra8#", Solved),
        (3, "Rb8#", Solved),
        (3, "Ra7", Wrong),
        (4, "Qxd5", Wrong),
    ] {
        let answer = attempt(&trainer, puzzle, moves);
        assert_eq!(answer.verdict, verdict, "{moves}: {answer:?}");
    }
    assert_eq!(attempt(&trainer, 2, "exd5").remark, "That is just as good. Solved.");
}

#[test]
fn a_failed_puzzle_returns_soon_and_before_new_ones() {
    let (mut trainer, _folder) = trainer(&[FORK, BACK_RANK].join("\n"));
    let revealed = trainer.reveal(&line(&trainer, 2, "Re8+ Rxe8")).unwrap();
    assert_eq!((&revealed.line[..], revealed.debrief.due), (&["e1e8".to_owned()][..], 10 * MINUTE));
    assert_eq!(attempt(&trainer, 2, "Re8+ Rxe8 Rxe8#").debrief.unwrap().due, 10 * MINUTE);
    let chosen = |trainer: &Trainer, choice| next(trainer, choice).puzzle.map(|puzzle| puzzle.id);
    let choices = [json!({}), json!({ "skip": [1] }), json!({ "skip": [1], "early": true })];
    assert_eq!(choices.map(|choice| chosen(&trainer, choice)), [Some(1), None, Some(2)]);
    assert_eq!(next(&trainer, json!({})).next_due, Some(10 * MINUTE));

    trainer.library.remove_set("set").unwrap();
    assert!(trainer.attempt(&PuzzleLine { puzzle: 1, moves: vec!["d5c7".into()] }).is_err());
    load(&trainer.library, "set", [FORK, BACK_RANK].join("\n").as_bytes()).unwrap();
    trainer.clock = || 11 * MINUTE;
    assert_eq!(next(&trainer, json!({})).tally, Tally { total: 2, new: 1, solved: 0, failed: 1, due: 1 });
    let choices =
        [json!({}), json!({ "motif": "fork" }), json!({ "maxRating": 1000 }), json!({ "motif": "pin" })];
    assert_eq!(choices.map(|choice| chosen(&trainer, choice)), [Some(4), Some(3), Some(3), None]);
}

#[test]
fn lichesss_format_is_read_however_it_was_saved() {
    let plain = [HEADER, FORK, BACK_RANK].join("\n");
    let quoted = plain.lines().map(|line| format!("\"{}\"\r\n", line.replace(',', "\",\""))).collect();
    let reordered =
        plain.lines().map(|line| line.split_once(',').map(|(id, rest)| format!("{rest},{id}\n")).unwrap());
    for file in [
        [FORK, BACK_RANK].join("\n"),
        format!("\u{feff}My puzzles\n\n{}\n;;;;\n", plain.replace(',', ";")),
        plain.replace(',', "\t").replace("FEN", "fen"),
        quoted,
        plain.replace("fork short", "\"short, fork\"").replace("900", "900.0"),
        reordered.collect(),
    ] {
        let practice = next(&trainer(&file).0, json!({}));
        let (puzzle, motifs) =
            (practice.puzzle.unwrap(), practice.motifs.into_iter().map(|motif| motif.name));
        let found = json!([puzzle.source, puzzle.rating, motifs.collect::<Vec<_>>(), practice.sets]);
        assert_eq!(found, json!(["fork1", 900, ["back-rank mate", "fork", "mate in 2"], ["set"]]), "{file}");
    }
}

#[test]
fn the_bad_lines_of_a_set_are_named_and_the_rest_are_loaded() {
    let (library, _folder) = Library::with_games("");
    let csv =
        [HEADER, FORK, &FORK.replace("d5c7", "d5d6"), FORK, &FORK.replace("900", "\"1,900\"")].join("\n");
    let epd =
        "4k3/8/8/8/8/8/4P3/4K3 w - - bm e4;\n4k3/8/8/8/8/8/4P3/4K3 b - -\n4k3/8/8/8/8/8/4P3/4K3 b - - bm e5;";
    for (file, counts, lines) in [(&csv[..], [1, 1, 2], [3, 5]), (epd, [1, 0, 2], [2, 3])] {
        let LoadedSet { added, duplicates, bad, errors, .. } =
            load(&library, "set", file.as_bytes()).unwrap();
        assert_eq!(([added, duplicates, bad], [errors[0].line, errors[1].line]), (counts, lines));
    }
    assert!(load(&library, "set", &b"1. e4 e5 *"[..]).unwrap_err().to_string().contains("no puzzle"));
}

fn load(library: &Library, name: &str, file: &[u8]) -> Result<LoadedSet> {
    load_set(library, name, file, Default::default())
}
