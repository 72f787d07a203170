//! `tabiya perft`

use std::io::{self, Write};
use std::process::ExitCode;

use tabiya_core::game::Variant;
use tabiya_lab::perft::{Divide, divide};

use super::progress::warn;

/// Count the move sequences of a given length, to check a move generator
#[derive(clap::Args)]
pub struct Arguments {
    /// Plies
    #[arg(value_parser = clap::value_parser!(u32).range(0..=64))]
    depth: u32,
    /// chess, chess960, turfwars or trid
    #[arg(long, default_value_t)]
    variant: Variant,
    /// The position [default: the starting position]
    #[arg(long)]
    fen: Option<String>,
}

pub fn run(&Arguments { depth, variant, ref fen }: &Arguments) -> anyhow::Result<ExitCode> {
    let Divide { repair, moves } = divide(variant, fen.as_deref(), depth)?;
    warn(repair.as_slice());
    let (mut out, mut total) = (io::stdout(), u64::from(depth == 0));
    for (mv, leaves) in moves {
        writeln!(out, "{mv}: {leaves}")?;
        total += leaves;
    }
    writeln!(out, "Nodes searched: {total}")?;
    Ok(ExitCode::SUCCESS)
}
