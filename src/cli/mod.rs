//! The command line: a file for each subcommand.

mod adjudication;
mod analyse;
#[cfg(feature = "board")]
mod answer;
mod bench;
mod datagen;
#[cfg(feature = "board")]
mod drill;
mod engines;
#[cfg(feature = "board")]
mod filter;
mod fit_wdl;
mod games;
mod human;
mod imports;
mod input;
#[cfg(feature = "board")]
mod library;
#[cfg(feature = "board")]
mod listing;
mod r#match;
mod match_report;
mod perft;
#[cfg(feature = "board")]
mod play;
#[cfg(feature = "board")]
mod prepare;
mod progress;
mod rate;
#[cfg(feature = "board")]
mod repertoire;
mod resources;
mod review;
#[cfg(feature = "board")]
mod spar;
mod suite;
mod table;
mod train;
#[cfg(feature = "tune")]
mod tunables;
mod tune;
mod uci;
mod weaknesses;
mod words;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A chess engine. With no arguments it speaks UCI, for a GUI or a match runner.
#[derive(Parser)]
#[command(name = "tabiya", version = tabiya_engine::version::described())]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "board")]
    Play(play::Arguments),
    #[command(alias = "analyze")]
    Analyse(analyse::Arguments),
    Review(review::Arguments),
    #[cfg(feature = "board")]
    Library(library::Arguments),
    #[cfg(feature = "board")]
    Repertoire(repertoire::Arguments),
    #[cfg(feature = "board")]
    Prepare(prepare::Arguments),
    #[cfg(feature = "board")]
    Spar(spar::Arguments),
    Match(Box<r#match::Arguments>),
    Tune(Box<tune::Arguments>),
    Rate(rate::Arguments),
    Suite(suite::Arguments),
    Bench(bench::Arguments),
    Perft(perft::Arguments),
    Datagen(datagen::Arguments),
    Train(train::Arguments),
    FitWdl(fit_wdl::Arguments),
    Human(human::Arguments),
    /// Print the search's tunables in OpenBench's SPSA format
    #[cfg(feature = "tune")]
    Tunables,
}

/// Runs the program on a command line, and returns its exit status.
pub fn run(words: Vec<OsString>) -> u8 {
    let code = dispatch(words).unwrap_or_else(|error| {
        // Whoever closed the pipe has heard enough.
        if error.downcast_ref::<io::Error>().is_some_and(is_closed_pipe) {
            return ExitCode::SUCCESS;
        }
        progress::say(format_args!("error: {error:#}"));
        ExitCode::FAILURE
    });
    // The standard library does not say which number an `ExitCode` is.
    (0..=u8::MAX).find(|&status| ExitCode::from(status) == code).unwrap_or(1)
}

fn is_closed_pipe(error: &io::Error) -> bool {
    /// Windows has a further code for it, which has no kind of its own.
    const PIPE_NOT_CONNECTED: i32 = 233;
    error.kind() == io::ErrorKind::BrokenPipe
        || cfg!(windows) && error.raw_os_error() == Some(PIPE_NOT_CONNECTED)
}

fn dispatch(line: Vec<OsString>) -> anyhow::Result<ExitCode> {
    let words: Vec<String> = line.iter().skip(1).map(|word| word.to_string_lossy().into()).collect();
    if words.first().is_some_and(|first| first.starts_with("genfens ")) {
        return uci::run_commands(words);
    }
    match Arguments::parse_from(line).command {
        None => uci::run(),
        #[cfg(feature = "board")]
        Some(Command::Play(arguments)) => play::run(&arguments),
        Some(Command::Analyse(arguments)) => analyse::run(&arguments),
        Some(Command::Review(arguments)) => review::run(&arguments),
        #[cfg(feature = "board")]
        Some(Command::Library(arguments)) => library::run(arguments),
        #[cfg(feature = "board")]
        Some(Command::Repertoire(arguments)) => repertoire::run(arguments),
        #[cfg(feature = "board")]
        Some(Command::Prepare(arguments)) => prepare::run(arguments),
        #[cfg(feature = "board")]
        Some(Command::Spar(arguments)) => spar::run(arguments),
        Some(Command::Match(arguments)) => r#match::run(&arguments),
        Some(Command::Tune(arguments)) => tune::run(&arguments),
        Some(Command::Rate(arguments)) => rate::run(&arguments),
        Some(Command::Suite(arguments)) => suite::run(&arguments),
        Some(Command::Bench(arguments)) => bench::run(&arguments),
        Some(Command::Perft(arguments)) => perft::run(&arguments),
        Some(Command::Datagen(arguments)) => datagen::run(arguments),
        Some(Command::Train(arguments)) => train::run(arguments),
        Some(Command::FitWdl(arguments)) => fit_wdl::run(&arguments),
        Some(Command::Human(arguments)) => human::run(&arguments),
        #[cfg(feature = "tune")]
        Some(Command::Tunables) => tunables::run(),
    }
}
