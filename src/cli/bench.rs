//! `tabiya bench`

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use crate::engine::{Engine, Limits, Report};
use crate::game::{Game, Variant, with_game};
use crate::nnue::Kernel;
use crate::protocol::nodes_per_second;
use crate::search::MAX_DEPTH;

/// Search fifty positions on one thread. The node count is the same on every machine
#[derive(clap::Args)]
pub struct Arguments {
    /// The depth of each search
    #[arg(default_value_t = 13, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: u32,
    /// chess, chess960, turfwars or trid
    #[arg(long, default_value_t)]
    variant: Variant,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (mut engine, mut out) = (Engine::new()?, io::stdout());
    let limits = Limits { depth: Some(arguments.depth), ..Limits::default() };
    let (mut total, mut elapsed) = (0, Duration::ZERO);
    engine.set_option("UCI_Variant", &arguments.variant.game().to_string())?;
    // Some of the chess positions are from Chess960, and the others mean the same in it.
    engine.set_option("UCI_Chess960", "true")?;
    for fen in with_game!(arguments.variant, G => G::BENCH).lines() {
        engine.set_position(Some(fen), &[])?;
        engine.clear();
        let started = Instant::now();
        let search = engine.search(&limits)?;
        let counts = search
            .reports()
            .filter_map(|report| if let Report::Line(line) = report { Some(line.nodes) } else { None });
        let nodes = counts.last().unwrap_or_default();
        (total, elapsed) = (total + nodes, elapsed + started.elapsed());
        writeln!(out, "{nodes:>9}  {fen}")?;
    }
    writeln!(out, "kernel: {}", Kernel::best().name())?;
    writeln!(out, "{total} nodes {} nps", nodes_per_second(total, elapsed))?;
    Ok(ExitCode::SUCCESS)
}
