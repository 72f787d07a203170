//! `tabiya fit-wdl`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::files::open_input;
use crate::game::{Game, Variant, with_game};
use crate::record::pgn_games;
use crate::text::file_lines;
use crate::train::win_model::Tally;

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
    for path in games {
        for game in pgn_games(file_lines(open_input(path)?)) {
            let added = with_game!(variant, G => game.and_then(|game| game.resolve_as_tagged::<<G as Game>::Rules>(variant)).map(|record| tally.add(&record)));
            added.map_err(|flaw| flaw.in_file(path))?;
        }
    }
    anyhow::ensure!(
        tally.positions() > 0,
        "no finished game has scores in its comments, such as {{+0.31/14 0.52s}}"
    );
    writeln!(io::stdout(), "{:?}, from {} positions", tally.fit(), tally.positions())?;
    Ok(ExitCode::SUCCESS)
}
