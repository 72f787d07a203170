//! The customary perft and test suites, and files that other programs wrote.

use std::path::PathBuf;

use crate::support::Folder;

fn files(folder: &str) -> Vec<PathBuf> {
    let root = std::env::var_os("TABIYA_TEST_DATA")
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data").into());
    let paths: Vec<_> =
        PathBuf::from(root).join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    paths
}

/// Checks each position's deepest count of at most `TABIYA_PERFT_LEAVES`.
#[test]
#[ignore = "needs the public test data"]
fn the_perft_suites_pass() {
    let most: u64 = std::env::var("TABIYA_PERFT_LEAVES").map_or(10_000_000, |text| text.parse().unwrap());
    let (folder, suites) =
        (Folder::new(), files("perft").into_iter().map(|path| std::fs::read_to_string(path).unwrap()));
    let lines: Vec<String> =
        suites.flat_map(|text| text.lines().map(String::from).collect::<Vec<_>>()).collect();
    for line in &lines {
        let (fen, counts) = line.split_once(";D").unwrap();
        let counts = counts.split(";D").map(|count| count.trim().split_once(' ').unwrap());
        let (depth, leaves) =
            counts.min_by_key(|(_, leaves)| most.wrapping_sub(leaves.parse().unwrap())).unwrap();
        let output = folder.succeed(&format!("perft {depth} --fen {}", fen.replace(' ', "~")));
        assert!(output.ends_with(&format!("Nodes searched: {leaves}\n")), "{fen}, depth {depth}");
    }
    assert!(lines.len() > 1000);
}

#[test]
#[ignore = "needs the public test data"]
fn every_test_suite_runs_as_it_is() {
    let folder = Folder::new();
    for path in files("suites") {
        folder.write("suite.epd", std::fs::read(&path).unwrap());
        let positions = folder.text("suite.epd").lines().filter(|line| !line.trim().is_empty()).count();
        assert_eq!(folder.json("suite suite.epd --nodes 500")["total"], positions, "{path:?}");
    }
}

#[test]
#[ignore = "needs the public test data"]
fn every_book_and_game_file_serves_as_openings() {
    let folder = Folder::new();
    for path in [files("openings"), files("pgn")].concat() {
        let name = path.file_name().unwrap().to_str().unwrap();
        folder.write(name, std::fs::read(&path).unwrap());
        let variant = if name.contains("960") || name.contains("fischer") { "chess960" } else { "chess" };
        let result = folder.json(&format!(
            "match --engine --engine --depth 1 --games 2 --plies 7 --variant {variant} --openings {name}"
        ));
        assert_eq!(result["games"], 2, "{name}");
    }
}
