//! Turf Wars and Tri-D chess, through every command that takes them.

use crate::support::{Client, Folder, tags};

const GAMES: [&str; 2] = ["turfwars", "trid"];
const TURF_WARS: &str = "setoption name UCI_Variant value turfwars";

#[test]
fn uci_plays_each_game_with_the_options_that_were_set_before() {
    let mut client = Client::new();
    client.ask("setoption name Threads value 2\nsetoption name MultiPV value 3\nsetoption name Evaluation value material\nisready", "readyok");
    for (game, first, count) in [("turfwars", "@d4", 253), ("trid", "c2d4", 441), ("chess", "e2e4", 400)] {
        let lines =
            client.ask(&format!("setoption name UCI_Variant value {game}\ngo perft 2"), "Nodes searched");
        assert_eq!(lines.last().unwrap(), &format!("Nodes searched: {count}"));
        assert!(client.eval("eval")[0].contains("material 0 network 0 "));
        assert!(
            client.ask("go wtime 2000 btime 2000", "bestmove").iter().any(|line| line.contains("multipv 3"))
        );
        let lines = client.ask(&format!("go ponder depth 3 searchmoves {first}\nponderhit"), "bestmove");
        assert!(lines.last().unwrap().starts_with(&format!("bestmove {first}")), "{lines:?}");
        let lines = client.ask("position startpos moves a1a9\ngo", "bestmove");
        assert!(lines[0].contains("illegal move 'a1a9'") && lines[2] == "bestmove 0000", "{lines:?}");
    }
}

#[test]
fn a_forced_goal_is_a_mate_and_after_a_goal_there_is_no_move() {
    let mut client = Client::new();
    let lines =
        client.ask(&format!("{TURF_WARS}\nposition fen 7k/8/8/8/8/8/8/1N6 w b1\ngo depth 8"), "bestmove");
    assert!(lines[lines.len() - 2].contains("score mate 3 "), "{lines:?}");
    let lines = client.ask("position fen R7/8/8/8/8/8/7k/8 w a8 moves @e8\ngo depth 3", "bestmove");
    assert_eq!(lines, ["info depth 0 score mate 0", "bestmove 0000"]);
}

#[test]
fn contempt_is_what_a_draw_costs_in_every_game() {
    let mut client = Client::new();
    for (game, position) in [("chess", "7k/8/8/8/8/8/8/K7 w"), ("turfwars", "8/8/8/8/8/8/8/8 w b2")] {
        let commands = format!(
            "setoption name UCI_Variant value {game}\nsetoption name Evaluation value material\nsetoption name Contempt value 30"
        );
        let lines = client.ask(&format!("{commands}\nposition fen {position}\ngo depth 6"), "bestmove");
        assert!(lines[lines.len() - 2].contains("score cp -30 "), "{lines:?}");
    }
}

#[test]
fn games_are_saved_resumed_and_read_back_as_openings_and_training_data() {
    for (game, name) in GAMES.into_iter().zip(["Turf Wars", "Tri-D"]) {
        let (folder, variant) = (Folder::new(), format!("--variant {game}"));
        let command = format!("match {variant} --engine --engine --nodes 200 --pgn out.pgn");
        folder.succeed(&format!("{command} --games 2"));
        let result = folder.json(&format!("{command} --games 4 --resume"));
        assert_eq!((result["games"].as_u64(), result["engines"][0]["forfeits"].as_u64()), (Some(4), Some(0)));
        assert_eq!(tags(&folder.text("out.pgn"), "Variant"), [name; 4]);
        folder.succeed(&format!(
            "match {variant} --engine --engine --depth 1 --games 2 --openings out.pgn --plies 12"
        ));

        folder.succeed(&format!("datagen {variant} -o data --from-pgn out.pgn"));
        folder.succeed(&format!("datagen {variant} -o data --material --nodes 30 --positions 1500"));
        folder.succeed(&format!("train {variant} data -o net --width 64 --epochs 2"));
        folder.succeed(&format!("datagen {variant} -o data --net net --nodes 30 --positions 2000"));
        folder.refuse("train data -o other", game);
        folder.refuse("datagen -o other --net net", game);
        folder.refuse("review out.pgn", &format!("a game of {game}"));
    }
}

#[test]
fn perft_bench_analyse_and_suite_take_a_variant() {
    let folder = Folder::new();
    for (game, moves) in GAMES.into_iter().zip(["@d4 Nc3", "d9 O-O"]) {
        assert!(folder.succeed(&format!("perft 1 --variant {game}")).contains("Nodes searched: "));
        assert!(folder.succeed(&format!("bench 2 --variant {game}")).lines().count() > 20);
        let analysis = folder.json(&format!("analyse --variant {game} --movetime 50 --moves {moves}"));
        let (fen, best) =
            (analysis["fen"].as_str().unwrap(), analysis["lines"][0]["san"][0].as_str().unwrap());
        folder.write("suite.epd", format!("{fen} am {best};\n{fen} bm {best};"));
        let result = folder.json(&format!("suite suite.epd --variant {game} --depth 3"));
        assert_eq!((result["solved"].as_u64(), result["total"].as_u64()), (Some(1), Some(2)));
    }
}

#[test]
fn levels_are_in_order_in_each_game() {
    for game in GAMES {
        let engines =
            "--engine option.UCI_Elo=2000 --engine option.UCI_Elo=400 --each option.UCI_LimitStrength=true";
        let result = Folder::new().json(&format!("match --variant {game} {engines} --depth 50 --games 10"));
        assert!(result["wins"].as_u64() > result["losses"].as_u64(), "{result}");
    }
}

#[test]
fn a_point_between_engines_is_drawn_after_200_turns() {
    let folder = Folder::new();
    // Neither bishop can ever reach the ball, and contempt keeps them from repeating.
    folder.write("start.epd", "5b2/8/8/8/8/8/8/2B5 w a2");
    folder.succeed("match --variant turfwars --engine --engine --each option.Contempt=900 option.Evaluation=material --depth 4 --games 1 --openings start.epd --pgn out.pgn");
    assert_eq!(tags(&folder.text("out.pgn"), "PlyCount"), ["200"]);
}

const HALVES: &str = "match --variant turfwars --engine name=strong nodes=3000 --engine name=weak depth=9 option.Skill~Level=0";

#[test]
fn a_whole_match_has_two_halves_with_colours_swapped_and_is_scored_in_goals() {
    let (folder, command) = (Folder::new(), format!("{HALVES} --half-turns 90 --pgn out.pgn --log uci.log"));
    let result = folder.json(&command);
    let pgn = folder.text("out.pgn");
    let points: Vec<_> = tags(&pgn, "Half").into_iter().zip(tags(&pgn, "White")).collect();
    assert!(points.iter().all(|point| matches!(point, ("1", "strong") | ("2", "weak"))) && points.len() > 3);
    assert_eq!(tags(&pgn, "PlyCount").iter().map(|plies| plies.parse::<u32>().unwrap()).sum::<u32>(), 180);
    assert_eq!(pgn.matches("\n1... @").count(), points.len());
    assert_eq!(result["engines"][0]["goals"].to_string(), *tags(&pgn, "BlackGoals").last().unwrap());
    assert!(result["wins"] == 1 && folder.text("uci.log").contains("setoption name Contempt value 100"));

    // A match that was only partly written is played again.
    let first_point = pgn[..pgn[1..].find("[Event").unwrap() + 1].replace("[Round \"1.", "[Round \"2.");
    folder.write("out.pgn", format!("{pgn}{first_point}"));
    let resumed = folder.json(&format!("{command} --games 2 --resume"));
    assert!(
        resumed["wins"] == 2
            && resumed["engines"][0]["goals"].as_u64() > result["engines"][0]["goals"].as_u64()
    );
    assert_eq!(folder.text("out.pgn").matches("[Round \"2.1\"]").count(), 1);
}

#[test]
fn ruling_a_turn_that_takes_over_a_twentieth_of_the_half_concedes_a_goal() {
    let folder = Folder::new();
    let result =
        folder.json("match --variant turfwars --engine depth=1 --engine depth=100 --half 0.6 --pgn out.pgn");
    assert!(
        result["wins"] == 1 && tags(&folder.text("out.pgn"), "Termination").contains(&"time forfeit"),
        "{result}"
    );
    folder.refuse("match --engine --engine --half 60", "--variant turfwars");
}
