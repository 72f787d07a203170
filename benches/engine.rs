//! The engine's hot paths, one at a time: `cargo bench`.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use tabiya::{Engine, Limits};
use tabiya_core::game::chess::{Chess, ChessGame};
use tabiya_core::game::{Evaluator, Game, Rules, Variant, perft};
use tabiya_core::search::{Bound, Entry, Score, Table};
use tabiya_engine::host::load_network;

fn positions() -> Vec<Chess> {
    ChessGame::BENCH.lines().map(|fen| Chess::parse(fen, Variant::Chess960).unwrap().position).collect()
}

/// The search's own board, beside the shakmaty position that it stands in for.
fn move_generation(criterion: &mut Criterion) {
    let (positions, mut game) = (positions(), ChessGame::new(Evaluator::Material));
    let mut group = criterion.benchmark_group("perft 3");
    let mut count = |position: &Chess| {
        game.set_root(position);
        perft(&mut game, 3, &|| false).unwrap()
    };
    group.throughput(Throughput::Elements(positions.iter().map(&mut count).sum()));
    group.bench_function("tabiya", |bencher| bencher.iter(|| positions.iter().map(&mut count).sum::<u64>()));
    group.bench_function("shakmaty", |bencher| {
        bencher.iter(|| {
            positions.iter().map(|position| shakmaty::perft(position.as_shakmaty(), 3)).sum::<u64>()
        });
    });
}

fn evaluation(criterion: &mut Criterion) {
    let mut game = ChessGame::new(Evaluator::Network(load_network::<ChessGame>(None).unwrap()));
    let cases: Vec<_> = positions().into_iter().map(|position| (position.legal_moves(), position)).collect();
    let mut group = criterion.benchmark_group("evaluation");
    group.throughput(Throughput::Elements(cases.iter().map(|(moves, _)| moves.len() as u64).sum()));
    group.bench_function("after each move", |bencher| {
        bencher.iter(|| {
            for (moves, position) in &cases {
                game.set_root(position);
                for &mv in moves {
                    game.make(mv);
                    black_box(game.evaluate());
                    game.unmake();
                }
            }
        });
    });
}

fn table(criterion: &mut Criterion) {
    let table = Table::new(16).unwrap();
    let entry = Entry {
        best: None,
        score: Score::DRAW,
        eval: Score::DRAW,
        depth: 5,
        bound: Bound::Lower,
        tt_pv: false,
    };
    let mut key = 1_u64;
    criterion.bench_function("table: probe and store", |bencher| {
        bencher.iter(|| {
            key = key.wrapping_add(0x9e37_79b9_7f4a_7c15);
            table.store(key, table.probe(key).unwrap_or(entry));
        });
    });
}

fn search(criterion: &mut Criterion) {
    let (mut engine, mut limits) = (Engine::new().unwrap(), Limits::default());
    limits.nodes = Some(50_000);
    criterion.bench_function("search: 50,000 nodes", |bencher| {
        bencher.iter(|| {
            engine.clear();
            engine.search(&limits).unwrap().reports().count()
        });
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    [move_generation, evaluation, table, search].iter().for_each(|benchmark| benchmark(&mut criterion));
    criterion.final_summary();
}
