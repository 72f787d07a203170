//! `tabiya bench`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::anyhow;
use clap::value_parser;
use serde_json::json;
use tabiya_core::game::{Game, Rules, Variant, with_game};
use tabiya_core::nnue::Kernel;
use tabiya_core::search::MAX_DEPTH;
use tabiya_engine::options::DEFAULT_HASH;
use tabiya_engine::protocol::{Setup, nodes_per_second};
use tabiya_engine::uci::Bench;
use tabiya_engine::{Engine, Limits, Setting};
use tabiya_lab::arena::speed::{self, FEWEST_ROUNDS, Work};
use tabiya_lab::referee::{EngineSpec, Fault, Program, UciPlayer};

use super::progress::Progress;
use super::table::lay_out;

/// Search fifty positions. On one thread, the node count is the same on every machine
#[derive(clap::Args)]
pub struct Arguments {
    /// The depth of each search
    #[arg(default_value_t = 13, value_parser = value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: u32,
    /// chess, chess960, turfwars or trid
    #[arg(long, default_value_t)]
    variant: Variant,
    /// Threads to search on
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// The size of the hash table
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_HASH)]
    hash: i32,
    /// Take turns with this UCI engine, and give the ratio of the two speeds
    #[arg(long, value_name = "ENGINE")]
    against: Option<PathBuf>,
    /// How often the two go through the positions. More rounds narrow the interval
    #[arg(long, value_name = "N", default_value_t = 8, requires = "against")]
    #[arg(value_parser = value_parser!(u16).range(i64::from(FEWEST_ROUNDS)..))]
    rounds: u16,
    /// Print the comparison as one JSON object
    #[arg(long, requires = "against")]
    json: bool,
}

impl Arguments {
    fn limits(&self) -> Limits {
        Limits { depth: Some(self.depth), ..Limits::default() }
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    match &arguments.against {
        Some(other) => compare(arguments, other)?,
        None => count(arguments)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn count(arguments: &Arguments) -> anyhow::Result<()> {
    let (mut model, mut out) = (Engine::new()?, io::stdout());
    model.set(Setting::Variant(arguments.variant))?;
    let mut bench = Bench::new(&model, arguments.hash, arguments.threads.into(), arguments.limits())?;
    while let Some(search) = bench.search_next() {
        search?.reports().for_each(|report| bench.hear(&report));
        bench.work.last().map_or(Ok(()), |(fen, nodes, _)| writeln!(out, "{nodes:>9}  {fen}"))?;
    }
    let (total, elapsed) = bench.total();
    writeln!(out, "kernel: {}", Kernel::best().name())?;
    writeln!(out, "{total} nodes {} nps", nodes_per_second(total, elapsed))?;
    Ok(())
}

/// tabiya is a child too, so that both pay alike for the pipe.
fn compare(arguments: &Arguments, other: &Path) -> anyhow::Result<()> {
    let start = |path| start(path, arguments).map_err(|fault| anyhow!("the engine {fault}"));
    let mut engines = [start(None)?, start(Some(other))?];
    let positions = with_game!(arguments.variant, G => positions::<G>(arguments.variant));
    let (progress, mut rounds) = (Progress::new("rounds", 0, arguments.rounds.into()), Vec::new());
    for number in 0..arguments.rounds.into() {
        rounds.push(speed::round(&mut engines, &positions, &arguments.limits(), number)?);
        progress.update(rounds.len() as u64, "");
    }
    drop(progress);

    let (ratio, interval @ [low, high]) = speed::ratio(&rounds);
    let figures = [0, 1].map(|place| {
        let Work { nodes, time } = rounds.iter().map(|round| round[place]).fold(Work::default(), Work::plus);
        (engines[place].name(), nodes / rounds.len() as u64, nodes_per_second(nodes, time) as u64)
    });
    if arguments.json {
        let engines =
            figures.map(|(name, nodes, speed)| json!({ "name": name, "nodes": nodes, "nps": speed }));
        let report =
            json!({ "ratio": ratio, "ratio_interval": interval, "rounds": rounds.len(), "engines": engines });
        return Ok(writeln!(io::stdout(), "{report}")?);
    }
    let rows = figures
        .map(|(name, nodes, speed)| vec![name.into(), format!("{nodes} nodes"), format!("{speed} nps")]);
    let (table, rounds) = (lay_out(&rows, 1), rounds.len());
    Ok(writeln!(
        io::stdout(),
        "{table}Speed ratio {ratio:.3} (95%: {low:.3} to {high:.3}), over {rounds} rounds"
    )?)
}

/// An engine with no option for threads has one, and one with none for its table is taken as it is.
fn start(path: Option<&Path>, arguments: &Arguments) -> Result<UciPlayer, Fault> {
    let program = Program { path: path.map(PathBuf::from), ..Program::default() };
    let mut engine =
        UciPlayer::start(&EngineSpec { program, ..EngineSpec::default() }, arguments.variant, None)?;
    for (name, value, usual) in
        [("Threads", arguments.threads.into(), 1), ("Hash", arguments.hash, DEFAULT_HASH)]
    {
        if value != usual || engine.has_option(name) {
            engine.set_option(name, &value.to_string())?;
        }
    }
    Ok(engine)
}

/// Those of the game's positions that belong to this variant of it, since not every engine plays Chess960.
fn positions<G: Game>(variant: Variant) -> Vec<Setup> {
    let parsed = G::BENCH.lines().filter_map(|fen| G::Rules::parse(fen, variant).ok());
    let sound = parsed.filter(|parsed| parsed.repair.is_none());
    sound.map(|parsed| Setup { fen: Some(parsed.position.fen()), moves: String::new() }).collect()
}
