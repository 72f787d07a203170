//! The customary perft and test suites, books, tablebases, and games that other programs wrote.

use std::path::PathBuf;

use crate::support::{Client, Folder};

pub fn data(folder: &str) -> PathBuf {
    let beside = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data");
    PathBuf::from(std::env::var_os("TABIYA_TEST_DATA").unwrap_or(beside.into())).join(folder)
}

fn files(folder: &str) -> Vec<PathBuf> {
    let paths: Vec<_> = data(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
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
fn short_mates_are_proved_and_an_ordinary_search_announces_them() {
    let (suite, mut client) =
        (std::fs::read_to_string(data("suites/short-mates.epd")).unwrap(), Client::new());
    for (fen, moves) in suite.lines().filter_map(|line| line.strip_suffix(';')?.split_once(" bm #")) {
        let mut says = |go: &str, text: String| {
            let lines = client.ask(&format!("ucinewgame\nposition fen {fen}\ngo {go}"), "bestmove");
            assert!(lines[lines.len() - 2].contains(&text), "{fen}: {lines:?}");
        };
        if moves < "5" {
            says("mate 4", format!("the shortest mate is in {moves};"));
        }
        if moves < "4" {
            says("nodes 200000 depth 30", format!(" score mate {moves} "));
        }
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

#[test]
#[ignore = "needs the public test data"]
fn every_game_file_is_reviewed_and_its_annotated_copy_has_the_same_moves() {
    let folder = Folder::new();
    let moves = |line: &str| {
        folder
            .succeed(line)
            .split("\"san\":")
            .skip(1)
            .map(|rest| rest[..rest.find(',').unwrap()].to_owned())
            .collect::<Vec<_>>()
    };
    for path in files("pgn") {
        folder.write("in.pgn", std::fs::read(&path).unwrap());
        let original = moves("review in.pgn --nodes 200 --json --output out.pgn");
        assert_eq!(moves("review out.pgn --nodes 1 --json"), original, "{path:?}");
    }
}

#[test]
#[ignore = "needs the public test data"]
fn the_book_is_used_for_play_within_its_depth_and_never_for_analysis() {
    let mut client = Client::new();
    let set_up = format!("setoption name BookFile value {}\nisready", files("book")[0].display());
    assert_eq!(client.ask(&set_up, "readyok"), ["readyok"]);
    let mut is_from_book = |before: &str, more: &str| {
        !client
            .ask(&format!("{before}\ngo depth 7 {more}"), "bestmove")
            .iter()
            .any(|line| line.starts_with("info depth 7 "))
    };
    assert!(!is_from_book("", ""));
    assert!(is_from_book("setoption name OwnBook value true", ""));
    assert!(!is_from_book("", "searchmoves e2e4 d2d4"));
    assert!(!is_from_book("setoption name UCI_AnalyseMode value true", ""));
    assert!(is_from_book(
        "setoption name UCI_AnalyseMode value false\nposition startpos moves e2e4 e7e5",
        ""
    ));
    assert!(!is_from_book("setoption name BookDepth value 1", ""));
    let warning = client
        .ask(&format!("setoption name BookFile value {}", files("pgn")[0].display()), "info string warning");
    assert!(warning[0].contains(".pgn"));
}

fn with_tablebases(folder: &std::path::Path) -> (Client, Vec<String>) {
    let mut client = Client::new();
    let notices =
        client.ask(&format!("setoption name SyzygyPath value {}\nisready", folder.display()), "readyok");
    (client, notices)
}

/// The last line with a score.
fn verdict(client: &mut Client, fen: &str) -> String {
    let lines = client.ask(&format!("ucinewgame\nposition fen {fen}\ngo depth 4"), "bestmove");
    lines.into_iter().rfind(|line| line.contains(" score ")).unwrap()
}

#[test]
#[ignore = "needs the public test data"]
fn tablebases_decide_the_root_and_the_search_within_their_limits() {
    let (mut client, notices) = with_tablebases(&data("syzygy"));
    assert_eq!(notices, ["info string found 35 WDL and 35 DTZ tablebase files, of up to 4 men", "readyok"]);
    let (knight_and_bishop, too_late) = ("8/8/8/4k3/8/8/8/KBN5 w", "8/8/8/4k3/8/8/8/KBN5 w - - 80 90");
    assert!(verdict(&mut client, knight_and_bishop).contains("score cp 20000 "));
    assert!(verdict(&mut client, too_late).contains("score cp 0 "));
    let after_capture = verdict(&mut client, "8/8/8/4k3/8/1p6/8/KBN5 w");
    assert!(
        after_capture.contains("score cp 19999 ")
            && after_capture.ends_with(" pv c1b3")
            && !after_capture.contains("tbhits 0 ")
    );
    client.ask("setoption name Syzygy50MoveRule value false\nisready", "readyok");
    assert!(verdict(&mut client, too_late).contains("score cp 20000 "));
    client.ask("setoption name SyzygyProbeLimit value 3\nisready", "readyok");
    assert!(verdict(&mut client, knight_and_bishop).contains(" tbhits 0 "));
}

#[test]
#[ignore = "needs the public test data"]
fn each_of_several_lines_has_its_own_result_from_the_tablebases() {
    let (mut client, _) = with_tablebases(&data("syzygy"));
    let mut scores = |lines: usize, fen: &str| -> Vec<i32> {
        let go = format!("setoption name MultiPV value {lines}\nposition fen {fen}\ngo depth 3");
        let answers = client.ask(&go, "bestmove");
        let last = answers.iter().filter(|line| line.starts_with("info depth 3 "));
        last.map(|line| line.split(' ').skip_while(|&word| word != "cp").nth(1).unwrap().parse().unwrap())
            .collect()
    };
    assert_eq!(scores(3, "8/8/8/4k3/8/8/8/KBN5 w - - 80 100"), [0; 3]);
    assert_eq!(scores(3, "8/8/8/3k4/3r4/8/8/KQ6 w"), [20_000; 3]);
    // Only the two steps that keep the king before its pawn win.
    assert_eq!(
        scores(9, "8/8/4k3/8/8/4K3/4P3/8 w").iter().map(|score| score / 20_000).collect::<Vec<_>>(),
        [1, 1, 1, 0, 0, 0, 0]
    );
    let all = scores(99, "8/8/8/3k4/3r4/8/8/KQ6 w");
    assert!(all.is_sorted_by(|a, b| a >= b) && all.contains(&0) && all.contains(&-20_000), "{all:?}");
}

#[test]
#[ignore = "needs the public test data"]
fn a_rounded_distance_neither_makes_a_win_nor_hides_one() {
    let (mut client, _) = with_tablebases(&data("syzygy"));
    // The knight falls on the 17th ply. With the rook's side to move, and then a ply later.
    let mut score = |clock: u32| verdict(&mut client, &format!("8/8/8/n7/7k/4K3/8/6R1 w - - {clock} 1"));
    let (in_time, too_late) = (score(83), score(84));
    assert!(in_time.contains("score cp 20000 ") && too_late.contains("score cp 0 "), "{in_time} {too_late}");
    let best = in_time.split(" pv ").nth(1).unwrap().split(' ').next().unwrap();
    let mut score =
        |clock: u32| verdict(&mut client, &format!("8/8/8/n7/7k/4K3/8/6R1 w - - {clock} 1 moves {best}"));
    assert!(score(83).contains("score cp -20000 ") && score(84).contains("score cp 0 "));
}

#[test]
#[ignore = "needs the public test data"]
fn with_tablebases_the_hardest_endings_are_won_at_depth_one() {
    let folder = Folder::new();
    folder.write(
        "won.epd",
        "8/8/8/4k3/8/8/8/KBN5 w - -\n8/8/8/3rk3/8/8/8/K1Q5 w - -\n8/8/4k3/8/8/4K3/4P3/8 w - -\n",
    );
    let tables = data("syzygy").display().to_string().replace(' ', "~");
    folder.succeed(&format!("match --engine --engine --each option.SyzygyPath={tables} --depth 1 --games 6 --openings won.epd --pgn out.pgn"));
    assert_eq!(folder.text("out.pgn").matches("White mates").count(), 6);
}

#[test]
#[ignore = "needs the public test data"]
fn a_missing_cut_or_corrupt_table_is_named_and_play_goes_on() {
    let table = |name: &str| std::fs::read(data("syzygy").join(name)).unwrap();
    let whole = table("KRvK.rtbz");
    let scrambled = [&whole[..4], &vec![0xff; whole.len() - 4]].concat();
    for damaged in [None, Some(&whole[..whole.len() - 9]), Some(&[0; 80][..]), Some(&scrambled)] {
        let folder = Folder::new();
        folder.write("KRvK.rtbw", table("KRvK.rtbw"));
        ["KQvK.rtbw", "KQvK.rtbz"].into_iter().for_each(|name| folder.write(name, table(name)));
        damaged.inspect(|bytes| folder.write("KRvK.rtbz", bytes));
        let (mut client, mut lines) = with_tablebases(folder.path());
        lines.extend(client.ask("position fen 8/8/8/4k3/8/8/8/KR6 w\ngo depth 4", "bestmove"));
        assert!(
            lines.iter().any(|line| line.starts_with("info string warning: ") && line.contains("KRvK.rtbz")),
            "{lines:?}"
        );
        assert!(!lines.last().unwrap().contains("0000"));
    }
}

#[test]
#[ignore = "needs the public test data"]
fn wdl_files_alone_keep_a_win_at_the_root_and_hold_no_descriptors() {
    let folder = Folder::new();
    for path in files("syzygy").into_iter().filter(|path| path.extension().unwrap() == "rtbw") {
        folder.write(path.file_name().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
    }
    let (mut client, notices) = with_tablebases(folder.path());
    assert_eq!(notices, ["info string found 35 WDL and 0 DTZ tablebase files, of up to 4 men", "readyok"]);
    for depth in [1, 8] {
        let lines =
            client.ask(&format!("position fen 8/7k/n7/6R1/8/8/3K4/8 w\ngo depth {depth}"), "bestmove");
        assert!(lines.last().unwrap().starts_with("bestmove g5a5"), "{lines:?}");
        assert!(!lines.iter().any(|line| line.contains("warning")), "{lines:?}");
    }
    #[cfg(target_os = "linux")]
    for descriptor in std::fs::read_dir(format!("/proc/{}/fd", client.id())).unwrap() {
        assert!(!descriptor.unwrap().path().read_link().unwrap().starts_with(folder.path()));
    }
}

#[test]
#[ignore = "needs the public test data"]
fn the_probe_depth_spares_the_largest_tables() {
    let (mut client, _) = with_tablebases(&data("syzygy"));
    let fen = "8/8/8/4k3/8/1p6/8/KBN5 w";
    client.ask("setoption name SyzygyProbeDepth value 20\nisready", "readyok");
    assert!(verdict(&mut client, fen).contains(" tbhits 0 "));
    client.ask("setoption name SyzygyProbeDepth value 1\nisready", "readyok");
    assert!(verdict(&mut client, fen).contains("score cp 19999 "));
}

#[test]
#[ignore = "needs the public test data"]
fn analysis_that_was_saved_without_tablebases_does_not_override_them() {
    let folder = Folder::new();
    let tables = format!("setoption name SyzygyPath value {}", data("syzygy").display());
    let file = format!("setoption name AnalysisFile value {}", folder.path().join("kept").display());
    let best = |options: &[&str], depth: u32| {
        let go = format!("{}\nposition fen 8/6p1/2KP2k1/2p5/8/8/8/8 w\ngo depth {depth}", options.join("\n"));
        let lines = Client::new().ask(&go, "bestmove");
        let last = lines.iter().rfind(|line| line.contains(" score ")).unwrap();
        (last.contains(" nodes 0 "), lines.last().unwrap().clone())
    };
    let fresh = best(&[&tables], 10);
    best(&[&file], 12);
    assert_eq!(best(&[&file, &tables], 10), fresh);
    assert_eq!(best(&[&file, &tables], 10), (true, fresh.1));
}
