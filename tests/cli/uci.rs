//! The parts of UCI that the contract's checker does not reach.

use crate::support::{Client, Folder};

const ERROR: &str = "info string error: ";

fn errors(lines: &[String]) -> Vec<&str> {
    lines.iter().filter_map(|line| line.strip_prefix(ERROR)).collect()
}

/// What a search finds, without its timings.
fn outcome(client: &mut Client, before: &str) -> Vec<String> {
    let lines = client.ask(&format!("{before}\ngo depth 8"), "bestmove");
    lines.iter().map(|line| line.split(" nps ").next().unwrap().into()).collect()
}

#[test]
fn perft_lists_each_move_and_the_total() {
    let lines = Client::new().ask("go perft 3\nquit", "Nodes searched");
    assert_eq!((lines.len(), lines[20].as_str()), (21, "Nodes searched: 8902"));
    assert!(lines.contains(&"e2e4: 600".into()));
}

#[test]
fn an_endless_perft_can_be_stopped_and_claims_no_total() {
    let lines = Client::new().ask("go perft 30\nisready\nstop\ngo depth 1", "bestmove");
    assert_eq!(lines[..2], ["readyok", "info string perft stopped"]);
}

#[test]
fn d_shows_the_board_and_its_fen() {
    let lines = Client::new().ask("position startpos moves e2e4\nd", "Checkers");
    assert_eq!(lines[9], " |   |   |   |   | P |   |   |   | 4");
    assert_eq!(lines[19], "Fen: rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
}

#[test]
fn eval_shows_both_terms_and_material_switches_the_network_off() {
    let mut client = Client::new();
    let with_network = client.eval("position fen 4k3/p7/8/8/8/8/3PP3/RN2K3 b\neval");
    assert!(with_network[0].contains("material -900 network ") && !with_network[0].contains("network 0 "));
    let without = client.eval("setoption name evaluation value MATERIAL\neval");
    assert!(without[0].contains("material -900 network 0 total -900"));
}

#[test]
fn a_bad_network_file_is_named_and_the_old_network_stays() {
    let (folder, mut client) = (Folder::new(), Client::new());
    let network = tabiya_nets::CHESS.bytes().unwrap();
    folder.write("good net", &network);
    folder.write("cut", &network[..network.len() - 1]);
    folder.write("text", "not a network");
    let before = client.eval("eval");
    for (name, cause) in [
        ("cut", Some("bytes")),
        ("text", Some("not a tabiya")),
        ("absent", Some("absent")),
        ("good net", None),
    ] {
        let lines = client.ask(
            &format!("setoption name EvalFile value {}\nisready", folder.path().join(name).display()),
            "readyok",
        );
        assert_eq!(errors(&lines).len(), cause.iter().len(), "{lines:?}");
        assert!(
            cause.is_none_or(|cause| lines[0].contains(cause) && lines[0].contains("EvalFile")),
            "{lines:?}"
        );
        assert_eq!(client.eval("eval"), before);
    }
}

#[test]
fn the_table_survives_an_unchanged_hash_but_not_a_new_game() {
    let mut client = Client::new();
    let fresh = outcome(&mut client, "");
    let second = outcome(&mut client, "");
    assert_ne!(second, fresh);
    assert_eq!(outcome(&mut client, "ucinewgame"), fresh);
    assert_eq!(outcome(&mut client, "setoption name Hash value 16"), second);
}

#[test]
fn only_the_variant_option_resets_the_position() {
    let lines =
        Client::new().ask("position startpos moves e2e4\nsetoption name UCI_Variant value Chess\nd", "Fen");
    assert!(lines.last().unwrap().contains("PPPPPPPP/RNBQKBNR w"));
}

#[test]
fn one_stop_ends_every_search_asked_for_so_far_and_no_later_one() {
    let mut client = Client::new();
    client.ask("go depth 99\ngo movetime 9999999\ngo infinite\nstop\ngo depth 9", "bestmove");
    let later = [(); 3].map(|()| client.ask("", "bestmove"));
    assert!(later[2][later[2].len() - 2].starts_with("info depth 9 "));
}

#[test]
fn a_ponderhit_reaches_a_search_that_is_still_waiting() {
    let mut client = Client::new();
    client.ask("go movetime 100\ngo ponder depth 3\nponderhit", "bestmove");
    assert_eq!(client.ask("", "bestmove").len(), 4);
}

#[test]
fn a_finished_game_waits_for_stop_when_asked_to() {
    let mut client = Client::new();
    client.ask("position startpos moves f2f3 e7e5 g2g4 d8h4\ngo infinite", "info depth 0 score mate 0");
    assert_eq!(client.ask("isready", "readyok"), ["readyok"]);
    assert_eq!(client.ask("stop", "bestmove"), ["bestmove 0000"]);
}

#[test]
fn a_forced_move_is_played_without_thought() {
    let lines = Client::new()
        .ask("position fen 7k/8/8/8/8/8/r7/KN3Q2 w\ngo wtime 9999999 btime 9999999", "bestmove a1a2");
    assert_eq!(lines.len(), 2);
}

#[test]
fn a_faulty_go_gets_one_error_and_one_best_move() {
    let mut client = Client::new();
    for (go, named, best) in [
        ("go depth 2 searchmoves e2e5 a2a3 h9h9".into(), "'e2e5'", "bestmove a2a3"),
        ("go soon searchmoves e2e5 a2a3".into(), "'soon'", "bestmove a2a3"),
        (format!("go depth 1{}", " ".repeat(1 << 20)), "too long", "bestmove 0000"),
    ] {
        let lines = client.ask(&go, best);
        assert!(matches!(errors(&lines)[..], [error] if error.contains(named)), "{lines:?}");
    }
}

#[test]
fn a_long_analysis_shows_signs_of_life_and_ends_in_a_whole_set_of_lines() {
    let mut client = Client::new();
    let mut lines = client.ask("setoption name Threads value 3\nsetoption name MultiPV value 3\ngo", "info");
    while !lines.last().unwrap().contains(" currmove ") {
        lines.extend(client.ask("", "info"));
    }
    lines.extend(client.ask("stop", "bestmove"));
    // The set may come before the last sign of life, if the thread that found it is slow to stop.
    lines.retain(|line| !line.contains(" currmove "));
    let [first, second, third, best] = lines.last_chunk().unwrap();
    assert!(first.contains("multipv 1 ") && second.contains("multipv 2 ") && third.contains("multipv 3 "));
    assert!(first.contains(&format!(" pv {}", best.split(' ').nth(1).unwrap())) && best.contains(" ponder "));
}

#[test]
fn several_threads_keep_to_the_depth_and_play_the_line_that_was_shown_last() {
    let mut client = Client::new();
    client.ask("setoption name Threads value 4\nisready", "readyok");
    for depth in 1..=12 {
        for (limit, is_reached) in [("", true), ("nodes 3000", false)] {
            let lines = client.ask(&format!("ucinewgame\ngo depth {depth} {limit}"), "bestmove");
            let (best, infos) = lines.split_last().unwrap();
            let depths: Vec<u32> =
                infos.iter().map(|line| line.split(' ').nth(2).unwrap().parse().unwrap()).collect();
            assert!(depths.is_sorted() && depths.last() <= Some(&depth), "{lines:?}");
            assert!(!is_reached || depths.last() == Some(&depth), "{lines:?}");
            let shown = infos.iter().rfind(|line| line.contains(" pv ")).unwrap();
            assert!(shown.contains(&format!(" pv {}", best.split(' ').nth(1).unwrap())), "{lines:?}");
        }
    }
}

#[test]
fn genfens_starts_from_a_book_and_names_one_that_is_missing() {
    let folder = Folder::new();
    folder.write("book.epd", "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - -\n");
    let fens = folder.succeed("genfens~5~seed~18446744073709551615~book~book.epd~more~words quit");
    let boards: Vec<_> = fens.lines().map(|line| line.split(' ').nth(3).unwrap()).collect();
    assert!(boards.len() == 5 && boards.iter().all(|board| !board.contains(['r', 'R'])));
    assert!(
        folder.succeed("genfens~5~seed~1~book~absent.epd quit").starts_with(&format!("{ERROR}'absent.epd'"))
    );
}

#[test]
fn tunables_are_options_only_in_a_tuning_build() {
    let mut client = Client::new();
    let usual = outcome(&mut client, "");
    let tuned = outcome(&mut client, "setoption name reverse_futility_per_ply value 120\nucinewgame");
    if cfg!(feature = "tune") {
        assert!(errors(&tuned).is_empty() && tuned != usual);
        assert!(Folder::new().succeed("tunables").starts_with("aspiration_window, int, "));
    } else {
        assert!(errors(&tuned).len() == 1 && tuned[1..] == usual);
    }
}

#[test]
fn a_seed_makes_a_game_repeatable_and_the_level_can_follow_the_opponent() {
    let game = |options: &str| {
        let (mut client, mut moves) = (Client::new(), String::new());
        client.ask(&format!("setoption name Style value human\n{options}\nucinewgame\nisready"), "readyok");
        for _ in 0..12 {
            let lines = client.ask(&format!("position startpos moves {moves}\ngo depth 5"), "bestmove");
            moves = format!("{moves} {}", lines.last().unwrap().split(' ').nth(1).unwrap());
        }
        moves
    };
    let seeded =
        |seed: u32, more: &str| game(&format!("setoption name Seed value {seed}\nsetoption name {more}"));
    let matched = "MatchOpponent value true\nsetoption name UCI_Opponent value none 700 human Ann Lind";
    let weak = seeded(5, "UCI_Elo value 700");
    assert_eq!(weak, seeded(5, matched));
    assert!(weak != seeded(6, matched) && weak != seeded(5, "UCI_Elo value 2500"));
}

#[test]
fn with_human_time_a_move_waits_but_not_past_a_stop() {
    let mut client = Client::new();
    let options = "setoption name Style value human\nsetoption name HumanTime value true";
    let started = std::time::Instant::now();
    client.ask(&format!("{options}\ngo wtime 600000 btime 600000"), "bestmove");
    assert!(started.elapsed().as_millis() >= 400);
    client.ask("go wtime 600000 btime 600000", "info depth");
    assert_eq!(client.ask("isready", "readyok"), ["readyok"]);
    client.ask("stop", "bestmove");
}

#[test]
fn the_log_has_both_sides_of_the_conversation_and_spoils_no_other_file() {
    let (folder, mut client) = (crate::support::Folder::new(), Client::new());
    folder.write("games.pgn", "1. e4 *");
    let mut log_to = |name| {
        client.ask(
            &format!("setoption name Debug Log File value {}\nisready", folder.path().join(name).display()),
            "readyok",
        )
    };
    assert!(log_to("games.pgn")[0].contains("something other than a log") && log_to("log") == ["readyok"]);
    assert_eq!([folder.text("log"), folder.text("games.pgn")], [">> isready\n<< readyok\n", "1. e4 *"]);
}

#[test]
fn bench_counts_the_same_over_uci() {
    let lines = Client::new().ask("bench 16 1 3\nquit", "Nodes searched");
    let nodes = lines.last().unwrap().rsplit(' ').next().unwrap();
    assert!(crate::support::Folder::new().succeed("bench 3").contains(&format!("\n{nodes} nodes ")));
}
