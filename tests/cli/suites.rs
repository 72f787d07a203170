//! `suite`.

use serde_json::{Value, json};

use crate::support::Folder;

const SUITE: &str = "\
6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id \"back rank\";
6k1/5ppp/8/8/8/8/8/R3K3 w - - am a1a8;
r5k1/5ppp/8/8/8/8/4R1PP/4R1K1 w - - bm #2;
r5k1/5ppp/8/8/8/8/4R1PP/4R1K1 w - - dm 1;
";

#[test]
fn each_position_gets_a_verdict_and_a_time() {
    let folder = Folder::new();
    folder.write("suite.epd", SUITE);
    let result = folder.json("suite suite.epd --depth 9");
    let attempts = [0, 1, 2, 3].map(|place| &result["positions"][place]["results"][0]);
    assert_eq!([&result["solved"], &result["total"]], [2, 4]);
    assert_eq!(attempts.map(|attempt| attempt["seconds"].is_number()), [true, false, true, false]);
    assert_eq!([&result["positions"][0]["id"], &attempts[0]["move"]], ["back rank", "Ra8#"]);
}

#[test]
fn positions_keep_their_order_and_their_nodes_when_solved_at_once() {
    let folder = Folder::new();
    folder.write("suite.epd", SUITE);
    let nodes = |concurrency: u32| {
        let result = folder.json(&format!("suite suite.epd --depth 6 --concurrency {concurrency}"));
        [0, 1, 2, 3].map(|place| result["positions"][place]["results"][0]["nodes"].as_u64())
    };
    let alone = nodes(1);
    assert!(matches!(alone, [Some(1..), None, Some(1..), None]) && alone[0] < alone[2], "{alone:?}");
    assert_eq!(nodes(3), alone);
}

#[test]
fn several_engines_stand_side_by_side() {
    let folder = Folder::new();
    folder.write("suite.epd", SUITE);
    let table =
        folder.succeed("suite suite.epd --movetime 50 --engine name=one --engine name=two nodes=5000");
    let words =
        |line: usize| table.lines().nth(line).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(
        [words(0), words(2)],
        ["Position Task one two", "line 2 am Ra8# missed Ra8# (mate 1) missed Ra8# (mate 1)"]
    );
}

#[test]
fn a_bad_line_is_reported_and_the_rest_still_run() {
    let folder = Folder::new();
    folder.write(
        "suite.epd",
        format!("{SUITE}8/8/8/8 w - - bm e4;\n4k3/8/8/8/8/8/4P3/4K3 w - - bm e5;\n{SUITE}"),
    );
    let output = folder.run("suite suite.epd --depth 9 --json");
    let (result, errors): (Value, _) =
        (serde_json::from_slice(&output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert_eq!(
        (output.status.code(), &result["total"], &result["bad_lines"]),
        (Some(1), &json!(8), &json!([5, 6]))
    );
    assert!(
        errors.contains("'suite.epd', line 5: bad FEN") && errors.contains("line 6: bm 'e5'"),
        "{errors}"
    );
}

#[test]
fn a_suite_needs_a_file_and_a_limit() {
    let folder = Folder::new();
    folder.write("suite.epd", SUITE);
    folder.refuse("suite suite.epd", "--movetime");
    folder.refuse("suite absent.epd --depth 1", "'absent.epd'");
}
