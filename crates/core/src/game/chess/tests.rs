//! The search's board against shakmaty's, and the incremental evaluation against a plain one.

use std::sync::Arc;

use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use shakmaty::Position;

use super::features::{PIECE_SQUARES, View};
use super::links::{LINKS, rows_by_definition};
use super::placement::Man;
use super::relations::RELATIONS;
use super::testing::{position, random_game};
use super::{Board, Chess, ChessGame, Move};
use crate::game::{
    Evaluator, Game, Outcome, PackedMove, Random, Rules, Trainable, Variant, Verdict, output_bucket, perft,
};
use crate::nnue::{
    BLOCK, FIRST, HALF, Head, Kernel, LayerStack, MAX_INPUT_WEIGHT, Network, SECOND, Shape, Weights,
};

const SHAPE: Shape = Shape {
    inputs: 8 * PIECE_SQUARES,
    links: LINKS,
    relations: RELATIONS,
    width: 128,
    head: Head::Paired,
    outputs: 8,
};
const QUEENS: &str = "QQQQ1Q1k/QQQQQ1pp/QQQQQ3/8/8/8/8/K7 b";

fn line_at(chess: &Chess, evaluator: Evaluator) -> ChessGame {
    let mut game = ChessGame::new(evaluator);
    game.set_root(chess);
    game
}

fn sorted(moves: impl IntoIterator<Item = Move>) -> Vec<u32> {
    let mut packed: Vec<u32> = moves.into_iter().map(Move::pack).collect();
    packed.sort();
    packed
}

/// Each width is summed in tiles of another size.
fn kernels_and_shapes() -> impl Iterator<Item = (Kernel, Shape)> {
    let shapes = [
        SHAPE,
        Shape { width: 192, head: Head::Direct, ..SHAPE },
        Shape { width: 256, links: 0, ..SHAPE },
        Shape { inputs: 20 * PIECE_SQUARES, width: 512, relations: 0, ..SHAPE },
    ];
    Kernel::supported().flat_map(move |kernel| shapes.map(|shape| (kernel, shape)))
}

fn network((kernel, shape): (Kernel, Shape), input_weight: impl Fn(&mut Random) -> i16) -> Arc<Network> {
    let random = &mut Random::seed_from_u64(1);
    let is_input = |place: usize| place / shape.width <= shape.inputs;
    let weight = |place| if is_input(place) { input_weight(random) } else { random.random_range(-127..=127) };
    let weights = Weights {
        rows: (0..shape.blocks() * BLOCK).map(weight).collect(),
        output_biases: (0..8).collect(),
        links: (0..shape.links * shape.width).map(|_| random.random::<i8>()).collect(),
        hidden: (0..shape.hidden_rows() * shape.width).map(|_| random.random_range(-9..=9)).collect(),
        stacks: (0..8).map(|_| LayerStack::from_numbers(|| random.random_range(-500..=500))).collect(),
    };
    Arc::new(Network::new("chess", None, shape, &weights).unwrap().with_kernel(kernel))
}

/// The network's term from scratch, in wide integers.
fn scalar_twin(network: &Network, weights: &Weights, chess: &Chess) -> i32 {
    let (board, shape) = (chess.as_shakmaty().board(), network.shape());
    let weight = |row: usize, neuron: usize| i64::from(weights.rows[row * shape.width + neuron]);
    let output = output_bucket(board.occupied().count(), shape);
    let relations = (ChessGame::FEATURES.survey)(&ChessGame::packed_board(chess));
    let (mut direct, mut first) = (0, [0; FIRST]);
    for (place, side) in [chess.turn(), !chess.turn()].into_iter().enumerate() {
        let view = View::new(side, board.king_of(side).unwrap(), shape);
        let links = rows_by_definition(&Board::from(chess).men, view.flip);
        let clipped = |neuron: usize| {
            let mut sum: i64 = board
                .iter()
                .map(|(square, piece)| weight(view.input(Man::new(piece, square)).into(), neuron))
                .sum();
            for &link in links.iter().filter(|_| shape.links > 0) {
                sum += i64::from(weights.links[usize::from(link) * shape.width + neuron]);
            }
            for &relation in relations.iter().filter(|_| shape.relations > 0 && place == 0 && neuron < BLOCK)
            {
                sum += i64::from(network.relations()[usize::from(relation)].0[neuron]);
            }
            (sum + weight(shape.inputs, neuron)).clamp(0, 255)
        };
        for neuron in 0..shape.width {
            if shape.head == Head::Direct {
                direct += clipped(neuron).pow(2) * weight(shape.output_rows(output)[place], neuron);
            } else if neuron % BLOCK < HALF {
                let (level, column) = (clipped(neuron) * clipped(neuron + HALF) / 512, neuron + place * HALF);
                for (to, first) in first.iter_mut().enumerate() {
                    *first += level * i64::from(weights.hidden[(output * FIRST + to) * shape.width + column]);
                }
            }
        }
    }
    if shape.head == Head::Direct {
        return (direct * 200 / (255 * 255 * 64)) as i32 + output as i32;
    }
    let tail = &weights.stacks[output];
    let second = (0..SECOND).map(|to| {
        let sum = (0..FIRST).map(|from| {
            let value = ((first[from] >> 4) + i64::from(tail.first_biases[from])).clamp(0, 1024);
            let [plain, squared] = tail.second[from][to].map(i64::from);
            value * plain + value * value / 1024 * squared
        });
        ((sum.sum::<i64>() >> 10) + i64::from(tail.second_biases[to])).clamp(0, 1024)
            * i64::from(tail.last[to])
    });
    (second.sum::<i64>() / 1024 * 200 / 1024) as i32 + output as i32
}

#[test]
fn a_repetition_is_seen_one_move_ahead_but_not_at_the_root_or_across_a_pass() {
    let has_upcoming_repetition = |moves: &str| {
        let (mut chess, mut game) = (position("startpos"), ChessGame::new(Evaluator::Material));
        for text in moves.split(' ') {
            if let Some(mv) = chess.parse_move(text) {
                game.make(mv);
                chess.play(mv);
            } else {
                game.make_null_move();
                chess = chess.passed().unwrap();
            }
        }
        game.has_upcoming_repetition()
    };
    assert!(has_upcoming_repetition("e2e3 g8f6 g1f3 f6g8"));
    assert!(!has_upcoming_repetition("g1f3 g8f6 f3g1"));
    assert!(!has_upcoming_repetition("e2e3 g8f6 g1f3 b8c6"));
    assert!(!has_upcoming_repetition("e2e3 0000 g1f3 0000"));
}

proptest! {
    #![proptest_config(crate::testing::seeded(150))]

    #[test]
    fn the_board_has_shakmatys_moves_and_endings(seed: u64) {
        let history = random_game(seed);
        for chess in history.steps().map(|(chess, _)| chess).chain([history.position().clone()]) {
            let game = line_at(&chess, Evaluator::Material);
            let (mut all, mut noisy, mut quiet) = (Vec::new(), Vec::new(), Vec::new());
            game.all_moves(|mv| all.push(mv));
            game.noisy_moves(|mv| noisy.push(mv));
            game.quiet_moves(|mv, _| quiet.push(mv));
            prop_assert!(noisy.iter().all(|mv| mv.is_noisy()) && !quiet.iter().any(|mv| mv.is_noisy()));
            prop_assert_eq!(sorted(all), sorted(chess.legal_moves()));
            prop_assert_eq!(sorted([noisy, quiet].concat()), sorted(chess.legal_moves()));
            let verdict = chess.ending().map(|end| if end.outcome == Outcome::Draw { Verdict::Drawn } else { Verdict::Lost });
            prop_assert_eq!(game.verdict(), verdict);
        }
    }

    #[test]
    fn a_board_kept_up_to_date_equals_a_fresh_one(seed: u64) {
        for (chess, _) in random_game(seed).steps() {
            for mv in chess.legal_moves() {
                let (mut board, mut after) = (Board::from(&chess), chess.clone());
                board.play(mv);
                after.play(mv);
                prop_assert_eq!(board, Board::from(&after));
            }
            if let Some(after) = chess.passed() {
                let mut board = Board::from(&chess);
                board.make_null_move();
                prop_assert_eq!(board, Board::from(&after));
            }
        }
    }

    #[test]
    fn positions_and_moves_read_back_as_printed(seed: u64) {
        for (chess, mv) in random_game(seed).steps() {
            let parsed = Chess::parse(&chess.fen(), chess.variant()).unwrap();
            prop_assert_eq!((parsed.position.key(), parsed.repair), (chess.key(), None));
            prop_assert_eq!(chess.parse_move(&chess.move_text(mv.unwrap())), mv);
            prop_assert_eq!(chess.parse_san(&chess.san(mv.unwrap())), mv);
        }
    }

    #[test]
    fn whatever_fen_is_accepted_can_be_played(
        ranks in proptest::collection::vec("8|8|8|[1-7][QRBNPqrbnp]|R3K2R|r3k2r|K7|7k|[QqPp]{8}", 8),
        rest in "[wb] (-|[KQkqA-Ha-h]{1,5}) (-|[a-h][1-8]) [0-9]{1,12}",
    ) {
        if let Ok(parsed) = Chess::parse(&format!("{} {rest}", ranks.join("/")), Variant::Chess960) {
            let count = perft(&mut line_at(&parsed.position, Evaluator::Material), 2, &|| false);
            prop_assert_eq!(count, Some(shakmaty::perft(parsed.position.as_shakmaty(), 2)));
        }
    }
}

#[test]
fn of_all_packed_moves_just_the_legal_ones_pass() {
    for (chess, _) in (0..4).flat_map(|seed| random_game(seed).steps().step_by(5).collect::<Vec<_>>()) {
        let board = Board::from(&chess);
        assert_eq!(
            sorted((0..1 << 16).map(Move::unpack).filter(|&mv| board.is_legal(mv))),
            sorted(chess.legal_moves())
        );
    }
}

#[test]
fn every_kernel_updates_to_the_scalar_twins_value_however_seldom_it_is_asked() {
    for kernel in kernels_and_shapes() {
        let network = network(kernel, |random| random.random_range(-40..=44));
        let weights = network.weights();
        let mut game = ChessGame::new(Evaluator::Network(network.clone()));
        for seed in 0..4 {
            let (history, mut random) = (random_game(seed), Random::seed_from_u64(seed));
            game.set_root(history.start());
            for (chess, mv) in history.steps() {
                if let Some(passed) = chess.passed().filter(|_| random.random_bool(0.1)) {
                    game.make_null_move();
                    assert_eq!(game.terms().network, scalar_twin(&network, &weights, &passed), "{kernel:?}");
                    game.unmake();
                }
                if random.random_bool(0.4) {
                    assert_eq!(
                        game.terms().network,
                        scalar_twin(&network, &weights, &chess),
                        "{kernel:?} {}",
                        chess.fen()
                    );
                }
                game.make(mv.unwrap());
            }
        }
    }
}

#[test]
fn extreme_material_and_weights_do_not_overflow() {
    for kernel in kernels_and_shapes() {
        for weight in [MAX_INPUT_WEIGHT, -MAX_INPUT_WEIGHT] {
            let network = network(kernel, |_| weight);
            let weights = network.weights();
            for chess in [position(QUEENS), position("startpos")] {
                assert_eq!(
                    line_at(&chess, Evaluator::Network(network.clone())).terms().network,
                    scalar_twin(&network, &weights, &chess)
                );
            }
        }
    }
    assert_eq!(line_at(&position(QUEENS), Evaluator::Material).evaluate(), 200 - 15 * 900);
}

#[test]
fn stale_rights_and_squares_are_repaired_and_named() {
    for (fen, named, repaired) in [
        ("r3k3/8/8/8/8/8/8/RR2K2R w KQBkq", "castling", "r3k3/8/8/8/8/8/8/RR2K2R w KQq - 0 1"),
        ("4k3/8/8/3pP3/8/8/8/r3K3 w - d6", "en passant", "4k3/8/8/3pP3/8/8/8/r3K3 w - - 0 1"),
    ] {
        let parsed = Chess::parse(fen, Variant::Chess).unwrap();
        assert!(parsed.repair.unwrap().contains(named));
        assert_eq!(parsed.position.fen(), repaired);
    }
}
