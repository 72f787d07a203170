//! `tabiya library`, and `--library`.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use indicatif::HumanCount;

use super::progress::{Progress, say, warn};
use crate::coach::practice::{LoadedSet, load_set};
use crate::files::{FileError, InFile, keep_apart};
use crate::game::Variant;
use crate::library::{Error, Filter, Imported, Library, Position, Problem, Side, Verdict};

/// Put games into the library of `tabiya play`, or take them out
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    location: Location,
}

#[derive(clap::Args)]
pub struct Location {
    /// The library's file [default: tabiya/library.sqlite in your data folder]
    #[arg(long, value_name = "PATH", global = true)]
    library: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add the games of PGN files, but for those that are already there
    Import {
        /// PGN, which may be packed as .zst, or - for standard input
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Write games to standard output, as PGN
    Export(Selection),
    /// Add a set of puzzles to practise with, under the name of its file
    AddPuzzles {
        /// An EPD suite, or CSV in Lichess's format, which may be packed as .zst
        file: PathBuf,
    },
}

#[derive(clap::Args)]
struct Selection {
    /// Only this player's games. Part of a name will do
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Only those in which that player had this colour
    #[arg(long, alias = "colour", requires = "player", ignore_case = true)]
    color: Option<Side>,
    /// Words of the opening's name, or ECO codes such as B90 or B20-B99
    #[arg(long, value_name = "NAME")]
    opening: Option<String>,
    /// The result; won and lost are from the player's side
    #[arg(long, ignore_case = true)]
    result: Option<Verdict>,
    /// chess, chess960, turfwars or trid
    #[arg(long, value_name = "NAME")]
    variant: Option<Variant>,
    /// Only games that reach this position
    #[arg(long, alias = "position")]
    fen: Option<String>,
    /// The deleted games, in place of the others
    #[arg(long)]
    deleted: bool,
    /// Leave out the marks, scores and lines of reviews
    #[arg(long)]
    no_reviews: bool,
}

impl Location {
    fn path(&self) -> anyhow::Result<PathBuf> {
        let path = self.library.clone().or_else(Library::usual_path);
        path.context("you have no data folder to keep the library in; name a file with --library")
    }

    /// Creates the library if there is none.
    pub fn open(&self) -> anyhow::Result<Library> {
        Ok(Library::open(&self.path()?)?)
    }
}

pub fn run(Arguments { action, location }: Arguments) -> anyhow::Result<ExitCode> {
    match action {
        Action::Import { files } => {
            let bad = files.iter().map(|path| import(path, &location)).sum::<anyhow::Result<u32>>()?;
            Ok(status(bad))
        }
        Action::Export(selection) => export(selection, &location),
        Action::AddPuzzles { file } => Ok(status(add_puzzles(&file, &location)?)),
    }
}

/// Says how many games were bad.
fn import(path: &Path, location: &Location) -> anyhow::Result<u32> {
    keep_apart(Some(path), &[location.path()?])?;
    let file: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).in_file(path)?)
    };
    let (library, size) = (location.open()?, path.metadata().map_or(0, |found| found.len()));
    let progress = Progress::new("KiB", 0, size >> 10);
    let imported = library.import(file, |so_far| {
        progress.update(so_far.bytes >> 10, format_args!(" ({} games)", HumanCount(so_far.games().into())));
        ControlFlow::Continue(())
    })?;
    drop(progress);
    ensure!(imported.games() > 0, FileError::new(path, "it holds no game"));

    let Imported { added, updated, duplicates, bad, errors, warnings, .. } = imported;
    warn(&warnings.iter().map(|problem| placed(problem, path)).collect::<Vec<_>>());
    report(&errors, bad, path);
    let name = path.display();
    writeln!(
        io::stdout(),
        "{name}: added {added}, updated {updated}, duplicates {duplicates}, unreadable {bad}"
    )?;
    Ok(bad)
}

/// Says how many puzzles were bad.
fn add_puzzles(path: &Path, location: &Location) -> anyhow::Result<u32> {
    keep_apart(Some(path), &[location.path()?])?;
    let (file, name) =
        (File::open(path).in_file(path)?, path.file_prefix().unwrap_or_default().to_string_lossy());
    let LoadedSet { added, duplicates, bad, errors, is_cut } =
        load_set(&location.open()?, &name, file).in_file(path)?;
    report(&errors, bad, path);
    warn(is_cut.then_some("only the first 100,000 puzzles of a file are read").as_slice());
    writeln!(io::stdout(), "{name}: added {added}, duplicates {duplicates}, unreadable {bad}")?;
    Ok(bad)
}

fn placed(problem: &Problem, path: &Path) -> FileError {
    FileError::at_line(path, problem.line, &problem.cause)
}

/// `errors` are the first of so many.
fn report(errors: &[Problem], count: u32, path: &Path) {
    errors.iter().for_each(|problem| say(format_args!("error: {}", placed(problem, path))));
    if let more @ 1.. = count as usize - errors.len() {
        say(format_args!("error: and {more} more"));
    }
}

fn status(bad: u32) -> ExitCode {
    if bad == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn export(selection: Selection, location: &Location) -> anyhow::Result<ExitCode> {
    let Selection { player, color, opening, result, variant, fen, deleted, no_reviews } = selection;
    let position = fen.map(|fen| Position { variant: variant.unwrap_or_default(), fen });
    let filter =
        Filter { player, color, opening, result, variant, position, ids: None, deleted: Some(deleted) };
    let path = location.path()?;
    ensure!(path.exists(), FileError::new(&path, "there is no library here"));
    let write = if no_reviews { Library::export_without_reviews } else { Library::export };
    match write(&location.open()?, &filter, BufWriter::new(io::stdout().lock())) {
        Ok(0) => say("warning: no game was found"),
        Err(Error::Output(cause)) => return Err(cause.into()),
        exported => _ = exported?,
    }
    Ok(ExitCode::SUCCESS)
}
