//! `tabiya fit-wdl`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use tabiya_core::game::{Variant, with_rules};
use tabiya_lab::train::win_model::Tally;
use tabiya_record::Encoding;

use super::input;

/// Fit the model behind reported scores and winning chances to games that this build has played
#[derive(clap::Args)]
pub struct Arguments {
    /// Files that `match --pgn` wrote
    #[arg(required = true, value_name = "PGN")]
    games: Vec<PathBuf>,
    /// chess, chess960, turfwars or trid
    #[arg(long, default_value_t)]
    variant: Variant,
}

pub fn run(&Arguments { ref games, variant }: &Arguments) -> anyhow::Result<ExitCode> {
    let mut tally = Tally::default();
    for found in input::games(games, Encoding::default()) {
        let (file, game) = found?;
        let added = with_rules!(variant, R => game.and_then(|game| game.resolve_as_tagged::<R>(variant)).map(|record| tally.add(&record)));
        added.map_err(|flaw| flaw.in_file(&file))?;
    }
    anyhow::ensure!(
        tally.positions() > 0,
        "no finished game has scores in its comments, such as {{+0.31/14 0.52s}}"
    );
    writeln!(io::stdout(), "{:?}, from {} positions", tally.fit(), tally.positions())?;
    Ok(ExitCode::SUCCESS)
}
