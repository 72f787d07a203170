//! `tabiya perft`

use std::io::{self, Write};
use std::process::ExitCode;

use super::progress::warn;
use crate::engine::Engine;

/// Count the move sequences of a given length, to check a move generator
#[derive(clap::Args)]
pub struct Arguments {
    /// Plies
    #[arg(value_parser = clap::value_parser!(u64).range(0..=64))]
    depth: u64,
    /// A position of chess or Chess960 [default: the starting position]
    #[arg(long)]
    fen: Option<String>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (mut engine, mut out) = (Engine::new()?, io::stdout());
    let fen = arguments.fen.as_deref();
    // Castling rights that only Chess960 allows make it a position of Chess960.
    if engine.set_position(fen, &[])?.is_some() {
        engine.set_option("UCI_Chess960", "true")?;
        warn(engine.set_position(fen, &[])?.as_slice());
    }
    let mut total = u64::from(arguments.depth == 0);
    if arguments.depth > 0 {
        for (mv, leaves) in engine.perft(arguments.depth)?.counts {
            writeln!(out, "{mv}: {leaves}")?;
            total += leaves;
        }
    }
    writeln!(out, "Nodes searched: {total}")?;
    Ok(ExitCode::SUCCESS)
}
