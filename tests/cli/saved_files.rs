//! Files that released versions wrote. The files in `saved/` never change, and these tests only grow.

use crate::support::{Client, Folder};

#[test]
fn a_version_1_network_evaluates_as_it_did() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/saved/v1.nnue");
    let lines = Client::new().ask(
        &format!("setoption name EvalFile value {path}\nposition startpos moves e2e4 d7d5 e4d5\neval"),
        "info",
    );
    assert!(lines[0].contains("material -100 network -1 "), "{lines:?}");
}

/// The later one has hidden layers.
#[test]
fn networks_of_versions_2_and_3_evaluate_as_they_did() {
    let fen = "r1b1k2r/1P3ppp/2n5/4q3/1b2N3/5P2/P2BQ1PP/R3KB1R w";
    for (version, term) in [(2, -36), (3, 32)] {
        let path = format!("{}/tests/cli/saved/v{version}.nnue", env!("CARGO_MANIFEST_DIR"));
        let lines = Client::new()
            .ask(&format!("setoption name EvalFile value {path}\nposition fen {fen}\neval"), "info");
        assert!(lines[0].contains(&format!("material 200 network {term} ")), "{lines:?}");
    }
}

#[test]
fn version_1_data_is_read_whole_and_can_be_added_to() {
    let folder = Folder::new();
    folder.write("data", include_bytes!("saved/v1.data"));
    assert_eq!(folder.samples("data"), 100);
    folder.succeed("datagen -o data --nodes 50 --positions 400");
    assert!(folder.bytes("data").starts_with(include_bytes!("saved/v1.data")));
}

#[test]
fn a_version_1_match_can_be_resumed() {
    let folder = Folder::new();
    folder.write("out.pgn", include_bytes!("saved/v1.pgn"));
    let command = "match --engine depth=3 option.Hash=1 --engine depth=1 --tc 600+1 --resign --seed 7 --pgn out.pgn --resume";
    folder.refuse(&format!("{command} --games 4 --maxmoves 9"), "without --maxmoves");
    assert_eq!(folder.json(&format!("{command} --games 4"))["games"], 4);
    assert!(folder.bytes("out.pgn").starts_with(include_bytes!("saved/v1.pgn")));
}

#[test]
fn a_version_1_review_can_be_resumed() {
    let folder = Folder::new();
    folder.write("in.pgn", "1. f3 e5 2. g4 *");
    folder.write("out.pgn.progress", include_bytes!("saved/v1.progress"));
    let review = folder.json("review in.pgn --nodes 1 -o out.pgn --resume");
    assert_eq!(review["moves"][0]["score"], serde_json::json!({ "cp": -76 }));
}

#[test]
fn version_1_analysis_is_there_at_once_in_every_game() {
    let folder = Folder::new();
    folder.write("kept", include_bytes!("saved/v1.analysis"));
    for variant in ["chess", "turfwars", "trid"] {
        let result =
            folder.json(&format!("analyse --variant {variant} --lines 2 --depth 1 --analysis-file kept"));
        assert!(result["lines"][1]["depth"] == 10 && result["nodes"] == 0, "{result}");
    }
}

#[test]
fn analysis_by_an_earlier_network_is_named_as_such_and_then_deepened_afresh() {
    let folder = Folder::new();
    folder.write("kept", include_bytes!("saved/v1.analysis"));
    let go = |depth: u32| {
        let option = format!("setoption name AnalysisFile value {}", folder.path().join("kept").display());
        Client::new().ask(&format!("{option}\ngo depth {depth}"), "bestmove")
    };
    let deeper = go(11);
    assert!(
        deeper[0].contains("another release's network") && deeper[1].starts_with("info depth 10 "),
        "{deeper:?}"
    );
    assert!(go(1)[0].starts_with("info depth 11 "));
    assert!(folder.bytes("kept")[12..].starts_with(&include_bytes!("saved/v1.analysis")[12..]));
}
