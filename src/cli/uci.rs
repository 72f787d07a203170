//! `tabiya`, with no subcommand

use std::io::{self, BufReader, IsTerminal, Write};
use std::process::ExitCode;

use tabiya_engine::Engine;
use tabiya_engine::uci::serve;
use tabiya_files::{Lines, TextLine};
use tabiya_lab::genfens;

const GREETING: &str = concat!(
    "tabiya ",
    env!("CARGO_PKG_VERSION"),
    ", a UCI chess engine. Type 'go movetime 1000' for a move, 'help' for more, or 'quit'."
);

pub fn run() -> anyhow::Result<ExitCode> {
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        writeln!(io::stdout(), "{GREETING}")?;
    }
    serve(
        Engine::new()?,
        Lines::new(BufReader::new(io::stdin())).map_while(Result::ok),
        io::stdout(),
        genfens::openings,
    )?;
    Ok(ExitCode::SUCCESS)
}

/// OpenBench passes its commands as arguments.
pub fn run_commands(commands: Vec<String>) -> anyhow::Result<ExitCode> {
    let lines =
        commands.into_iter().zip(1..).map(|(text, number)| TextLine { number, text, too_long: false });
    serve(Engine::new()?, lines, io::stdout(), genfens::openings)?;
    Ok(ExitCode::SUCCESS)
}
