//! Whole searches, on material alone so that no network's opinion is involved.

use super::depth::Singularity;
use super::node::{Node, Probe, StaticEval};
use super::pruning::Skip;
use super::sight::Clear;
use super::*;
use crate::game::chess::testing::{history, random_game};
use crate::game::chess::{Chess, ChessGame, Move};
use crate::game::{History, Outcome, Rules};

/// A quiet node with a null window at zero, for the tests of single techniques.
pub fn node(depth: i32, eval: i32) -> Node<()> {
    node_of(depth, eval)
}

fn node_of<M>(depth: i32, eval: i32) -> Node<M> {
    let eval = Score::from_centipawns(eval);
    Node {
        alpha: Score::DRAW - 1,
        beta: Score::DRAW,
        depth,
        is_pv: false,
        tt_pv: false,
        cut_node: false,
        in_check: false,
        threatened: false,
        improving: false,
        raised_alpha: false,
        excluded: None,
        probe: Probe::NOTHING,
        static_eval: StaticEval { raw: eval, corrected: eval, estimate: eval, uncertainty: 0 },
    }
}

struct Bench {
    searcher: Searcher<ChessGame>,
    table: Table,
    nodes: u64,
}

impl Bench {
    fn new() -> Self {
        Self {
            searcher: Searcher::new(Evaluator::Material).unwrap(),
            table: Table::new(4).unwrap(),
            nodes: 0,
        }
    }

    fn run(&mut self, history: &History<Chess>, budget: Budget) -> Variation<Move> {
        let (moves, control) = (history.position().legal_moves(), Control::untimed());
        self.table.new_search();
        let request = Request::plain(history, &moves, budget, &self.table, &control);
        self.searcher.search(&request, &mut |event| {
            let (Event::Lines(_, progress) | Event::Heartbeat { progress, .. }) = event;
            self.nodes = progress.nodes;
        })
    }

    /// The best move and its score.
    fn solve(&mut self, fen: &str, moves: &str, depth: i32) -> (String, Score) {
        let history = history(fen, moves);
        let line = self.run(&history, Budget { depth, ..Budget::UNLIMITED });
        (history.position().move_text(line.moves[0]), line.score)
    }
}

fn solve(fen: &str, moves: &str, depth: i32) -> (String, Score) {
    Bench::new().solve(fen, moves, depth)
}

/// Runs `test` on a search that has come to a position by one quiet move, with a node for that position whose
/// window is at `beta`, and whose evaluation is the material.
fn at_node<T>(
    fen: &str,
    last_move: &str,
    (depth, beta): (i32, i32),
    test: impl FnOnce(&mut Search<'_, ChessGame, Clear>, Node<Move>, &Chess) -> T,
) -> T {
    let (history, mut bench, control) = (history(fen, ""), Bench::new(), Control::untimed());
    let (moves, mv) = (history.position().legal_moves(), history.position().parse_move(last_move).unwrap());
    let (request, alone) =
        (Request::plain(&history, &moves, Budget::UNLIMITED, &bench.table, &control), Team::new(1));
    let mut ignore = |_: Event<'_, Move>| ();
    let mut search = bench.searcher.start(Clear, &request, &alone, &mut ignore);
    search.root.depth = depth + 2;
    search.make(mv);
    let beta = Score::from_centipawns(beta);
    let node = Node { alpha: beta - 1, beta, cut_node: true, ..node_of(depth, search.game.evaluate()) };
    test(&mut search, node, &history.position().after(mv))
}

#[test]
fn a_pass_cuts_a_lead_that_is_safe_but_not_one_under_threat_or_open_to_zugzwang() {
    let cuts =
        |fen| at_node(fen, "h8g8", (8, 0), |search, node, _| search.null_move(&node).unwrap().is_some());
    assert!(cuts("7k/1r3ppp/8/8/8/8/5PPP/3Q2K1 b"));
    // The rook would take the queen.
    assert!(!cuts("3r3k/5ppp/8/8/8/8/5PPP/3Q2K1 b"));
    assert!(!cuts("7k/8/8/8/8/8/5PPP/6K1 b"));
}

#[test]
fn a_lead_is_corrected_but_a_certain_win_is_not() {
    let corrected = |fen| {
        at_node(fen, "h8g8", (8, 0), |search, node, _| {
            // The lesson is that of a level position, which shares its slots.
            let lesson = Node { static_eval: node_of::<Move>(8, 0).static_eval, ..node };
            let before = search.static_eval(&Probe::NOTHING).corrected;
            search.update_correction_history(&lesson, None, Score::from_centipawns(-300), Bound::Upper);
            search.static_eval(&Probe::NOTHING).corrected != before
        })
    };
    assert!(corrected("7k/8/8/8/8/8/8/KQ6 b"));
    assert!(!corrected("7k/8/8/8/8/8/8/KQQQ4 b"));
}

#[test]
fn a_futile_move_bounds_the_score_but_a_check_is_never_futile_or_too_late() {
    at_node("7k/1r3ppp/8/8/8/8/5PPP/3Q2K1 b", "h8g8", (1, 900), |search, node, chess| {
        let skip = |text, number| {
            let candidate =
                search.candidate(&node, chess.parse_move(text).unwrap(), number, &search.contexts(1));
            search.prune_move(&node, &candidate)
        };
        let Some(Skip::AllQuietBelow(ceiling)) = skip("h2h3", 1) else { panic!("{:?}", skip("h2h3", 1)) };
        assert!(node.static_eval.corrected < ceiling && ceiling <= node.alpha);
        assert_eq!([skip("h2h3", 30), skip("d1d8", 30)], [Some(Skip::AllQuiet), None]);
    });
}

#[test]
fn probcut_needs_a_capture_that_still_wins_after_the_replies() {
    let score = |fen: &str| at_node(fen, "h8g8", (7, 0), |search, node, _| search.probcut(&node).unwrap());
    assert!(score("r6k/5ppp/8/3n4/8/1B5P/5PP1/4R1K1 b").is_some_and(|score| score >= Score::DRAW));
    // The rook cannot take it, since it must guard against mate.
    assert_eq!(score("4r2k/5ppp/8/3n4/8/1P6/1B3PPP/3R2K1 b"), None);
}

#[test]
fn the_tables_move_is_extended_if_it_alone_holds_and_the_node_is_cut_if_another_does() {
    let verdict = |fen, best: &str, score| {
        at_node(fen, "h8g8", (8, 0), |search, mut node, chess| {
            let (best, score) = (chess.parse_move(best), Score::from_centipawns(score));
            node.probe = Probe { tt_move: best, score, depth: 7, bound: Bound::Lower, ..Probe::NOTHING };
            match search.singular_extension(&node).unwrap() {
                Singularity::Extend(plies) => Some(plies),
                Singularity::MultiCut(_) => None,
            }
        })
    };
    assert_eq!(verdict("7k/5ppp/8/3q4/8/1B5P/5PP1/6K1 b", "b3d5", 300), Some(3));
    assert_eq!(verdict("7k/5ppp/8/3q4/8/1B5P/5PP1/3R2K1 b", "b3d5", 700), None);
}

/// Whether the mover can force mate in so many plies, by trying everything.
fn can_mate(chess: &Chess, plies: i32) -> bool {
    chess.legal_moves().into_iter().map(|mv| chess.after(mv)).any(|reply| match reply.ending() {
        Some(ending) => ending.outcome != Outcome::Draw,
        None => plies > 1 && reply.legal_moves().into_iter().all(|mv| can_mate(&reply.after(mv), plies - 2)),
    })
}

#[test]
fn every_mate_that_is_claimed_is_true_and_comes_with_its_whole_line() {
    let (mut bench, mut mates) = (Bench::new(), 0);
    for (chess, _) in
        (0..25).flat_map(|seed| random_game(seed).steps().skip(60).step_by(3).collect::<Vec<_>>())
    {
        let mut history = History::new(chess.clone());
        let line = bench.run(&history, Budget { depth: 7, ..Budget::UNLIMITED });
        let Some(plies) = line.score.plies_to_end() else { continue };
        line.moves.iter().for_each(|&mv| history.play(mv));
        let winner = if line.score.is_win() { chess.turn() } else { !chess.turn() };
        assert_eq!(history.ending().map(|end| end.outcome), Some(Outcome::Win(winner)), "{}", chess.fen());
        assert_eq!(line.moves.len() as i32, plies, "{}", chess.fen());
        if line.score.is_win() && plies <= 3 {
            assert!(can_mate(&chess, plies), "{}", chess.fen());
            mates += 1;
        }
    }
    assert!(mates > 20, "{mates}");
}

#[test]
fn a_mate_keeps_its_length_through_the_table() {
    let (fen, mut bench) = ("8/8/8/6k1/R7/1R6/8/7K w", Bench::new());
    let first = bench.run(&history(fen, ""), Budget { depth: 22, ..Budget::UNLIMITED });
    let mut later = history(fen, "");
    first.moves[..2].iter().for_each(|&mv| later.play(mv));
    let second = bench.run(&later, Budget { depth: 22, ..Budget::UNLIMITED });
    assert_eq!([first, second].map(|line| line.score.plies_to_end()), [Some(7), Some(5)]);
}

#[test]
fn stalemate_is_seen_even_at_the_horizon() {
    // Taking the knight leaves Black no move.
    assert_ne!(solve("7k/5n2/6K1/8/8/8/8/5Q2 w", "", 1).0, "f1f7");
}

#[test]
fn a_capture_that_leaves_too_little_to_mate_is_a_draw() {
    assert_eq!(solve("7k/8/8/8/8/8/r7/KN6 w", "", 4).1, Score::DRAW);
}

#[test]
fn the_games_earlier_moves_count_toward_repetition() {
    let (fen, once) = ("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq", "g1f3 g8f6 f3g1");
    assert!(solve(fen, once, 5).1 < Score::DRAW - 500);
    assert_eq!(solve(fen, &format!("{once} f6g8 {once}"), 5), ("f6g8".into(), Score::DRAW));
}

#[test]
fn a_perpetual_check_saves_a_lost_game() {
    assert_eq!(solve("6k1/6p1/8/7Q/8/8/qrr5/7K w", "", 8).1, Score::DRAW);
}

#[test]
fn a_mate_on_the_hundredth_ply_counts_and_a_later_one_does_not_even_from_the_table() {
    let mut bench = Bench::new();
    let mut score = |clock: u32| bench.solve(&format!("7k/8/5K2/8/8/8/8/R7 w - - {clock} 90"), "", 9).1;
    assert_eq!([0, 97, 98].map(&mut score), [Score::win_in(3), Score::win_in(3), Score::DRAW]);
}

#[test]
fn a_search_by_depth_or_nodes_is_repeatable() {
    for budget in [Budget { depth: 9, ..Budget::UNLIMITED }, Budget { nodes: 20_000, ..Budget::UNLIMITED }] {
        let mut bench = Bench::new();
        let [first, second] = [(); 2].map(|()| {
            bench.searcher.clear(0, 1);
            bench.table.clear_part(0, 1);
            (bench.run(&history("startpos", "e2e4 d7d5"), budget).moves, bench.nodes)
        });
        assert!(first == second && first.1 <= budget.nodes);
    }
}

#[test]
fn the_deepest_search_needs_under_a_quarter_of_a_threads_stack() {
    let search = || {
        // Few positions, and pawn moves to spare, so that lines run to the limit.
        let history = history("k7/p6p/8/1p1p1p2/1P1P1P2/8/P6P/K7 w", "");
        Bench::new().run(&history, Budget { nodes: 2_000_000, ..Budget::UNLIMITED });
        solve("k7/8/8/p1p1p1p1/P1P1P1P1/8/8/K7 w", "", MAX_DEPTH).1
    };
    assert_eq!(
        std::thread::Builder::new().stack_size(STACK_BYTES / 4).spawn(search).unwrap().join().unwrap(),
        Score::DRAW
    );
}
