//! Searches and saves in a library of 50,000 games: `cargo bench --bench library`.
//!
//! The games are those of the public test data, or of the file that `TABIYA_GAMES` names.

use std::fs::File;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use criterion::Criterion;
use serde_json::{Value, json};
use tabiya_study::library::{Entry, Filter, Found, Library};

const GAMES: u32 = 50_000;
const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const SICILIAN: &str = "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2";

fn filled(path: &Path) -> Library {
    let data = std::env::var_os("TABIYA_TEST_DATA").map_or("../shared/data".into(), PathBuf::from);
    let games = std::env::var_os("TABIYA_GAMES").map_or(data.join("human/train.pgn.zst"), PathBuf::from);
    let file = File::open(&games).unwrap_or_else(|cause| panic!("{}: {cause}", games.display()));
    let (library, start) = (Library::open(path).unwrap(), Instant::now());
    let until_full = |added| if added < GAMES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let added = library.import(file, Default::default(), |so_far| until_full(so_far.added)).unwrap().added;
    let megabytes = path.metadata().unwrap().len() / 1_000_000;
    println!("{added} games were imported in {:.1?}, and take {megabytes} MB", start.elapsed());
    library
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let library = filled(&folder.path().join("library.sqlite"));
    let quick = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200));
    let mut criterion = quick.measurement_time(Duration::from_secs(1)).configure_from_args();

    let at = |fen| -> Value { json!({ "variant": "chess", "fen": fen }) };
    for (name, fields) in [
        ("all", json!({})),
        ("a player", json!({ "player": library.players().unwrap()[0].name })),
        ("part of a name", json!({ "player": "a", "result": "won" })),
        ("an opening", json!({ "opening": "sicilian" })),
        ("the start", json!({ "position": at(START) })),
        ("1. e4 c5", json!({ "position": at(SICILIAN) })),
    ] {
        let filter: Filter = serde_json::from_value(fields).unwrap();
        criterion.bench_function(&format!("list {name}"), |run| {
            run.iter(|| library.list(&filter, 0, 50).unwrap())
        });
        if filter.position.is_some() {
            criterion.bench_function(&format!("explore {name}"), |run| {
                run.iter(|| library.explore(&filter).unwrap())
            });
        }
    }
    criterion.bench_function("players", |run| run.iter(|| library.players().unwrap()));

    let newest = library.list(&Filter::default(), 0, 1).unwrap().rows.remove(0);
    let Found::Present { mut entry } = library.get(&newest.id).unwrap() else {
        panic!("a listed game is there")
    };
    criterion.bench_function("save", |run| {
        run.iter(|| {
            let saved = library.save(&Entry { state: Some(entry.revision.to_string()), ..entry.clone() });
            entry.revision += 1;
            saved.unwrap()
        })
    });
    criterion.final_summary();
}
