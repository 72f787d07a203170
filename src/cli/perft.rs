//! `tabiya perft`

use std::io::{self, Write};
use std::process::ExitCode;

use tabiya_core::game::{Game, PositionError, Rules, Variant, perft_by_move, with_game};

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

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    with_game!(arguments.variant, G => count::<G>(arguments))
}

fn count<G: Game>(&Arguments { depth, variant, ref fen }: &Arguments) -> anyhow::Result<ExitCode> {
    let position = fen.as_deref().map_or_else(|| Ok(G::Rules::start(variant)), |fen| read(fen, variant))?;
    let (mut out, mut total) = (io::stdout(), u64::from(depth == 0));
    for (mv, leaves) in perft_by_move::<G>(position, depth, || false) {
        writeln!(out, "{mv}: {leaves}")?;
        total += leaves;
    }
    writeln!(out, "Nodes searched: {total}")?;
    Ok(ExitCode::SUCCESS)
}

/// The customary suites have positions that no game could reach.
fn read<R: Rules>(fen: &str, variant: Variant) -> Result<R, PositionError> {
    let parsed = variant.infer(|variant| R::parse_composed(fen, variant))?;
    warn(parsed.repair.as_slice());
    Ok(parsed.position)
}
