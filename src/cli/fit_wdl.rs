//! `tabiya fit-wdl`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::train::read_games;
use crate::train::win_model::Tally;

/// Fit the model behind UCI_ShowWDL to scored positions whose games have a result
#[derive(clap::Args)]
pub struct Arguments {
    /// Files that `datagen` made without a teacher
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let mut tally = Tally::default();
    for path in &arguments.data {
        read_games(path, |game| game.iter().for_each(|sample| tally.add(sample)))?;
    }
    anyhow::ensure!(
        tally.positions() > 0,
        "no position has a result; those that a teacher labelled never do"
    );
    writeln!(io::stdout(), "{:?}, from {} positions", tally.fit(), tally.positions())?;
    Ok(ExitCode::SUCCESS)
}
