//! `tabiya library`, and `--library`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use indicatif::HumanCount;

use super::games::INTERRUPTED;
use super::progress::{Progress, say, warn};
use crate::coach::practice::{LoadedSet, load_set};
use crate::files::{FileError, InFile, keep_apart, open_input, spare_others};
use crate::game::Variant;
use crate::library::{
    Backup, Error, Exported, Filter, Imported, Library, Position, Problem, Restored, Side, Verdict,
};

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
        /// PGN, which may be packed, or - for standard input
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Write games to standard output, as PGN
    Export(Selection),
    /// Save the whole library in one file: its games, reviews, puzzles and progress
    Backup {
        file: PathBuf,
        /// Replace the file even if it is not an earlier backup
        #[arg(long)]
        force: bool,
    },
    /// Add what a backup, or a copy of a library, holds. Nothing is taken away
    Restore { file: PathBuf },
    /// Look for damage
    Check,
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

    /// Creates the library if there is none. Ctrl-C then closes it before it ends the program.
    pub fn open(&self) -> anyhow::Result<Library> {
        let library = Library::open(&self.path()?)?;
        let closing = library.closer();
        ctrlc::set_handler(move || closing(&|| std::process::exit(INTERRUPTED.into())))?;
        Ok(library)
    }

    pub fn forget_secret(&self) -> anyhow::Result<()> {
        Ok(Library::open(&self.path()?)?.forget_secret()?)
    }

    fn open_existing(&self) -> anyhow::Result<Library> {
        let path = self.path()?;
        ensure!(path.exists(), FileError::new(&path, "there is no library here"));
        self.open()
    }
}

pub fn run(Arguments { action, location }: Arguments) -> anyhow::Result<ExitCode> {
    match action {
        Action::Import { files } => {
            let library = [location.path()?];
            files.iter().try_for_each(|path| keep_apart(Some(path), &library))?;
            files
                .iter()
                .try_for_each(|path| path.metadata().map(drop).or_else(|_| open_input(path).map(drop)))?;
            let library = location.open()?;
            Ok(status(files.iter().map(|path| import(path, &library)).sum::<anyhow::Result<u32>>()?))
        }
        Action::Backup { file, force } => backup(&file, force, &location).map(|()| ExitCode::SUCCESS),
        Action::Restore { file } => restore(&file, &location),
        Action::Check => {
            let Exported { games, damage } = location.open_existing()?.check()?;
            let verdict = if damage.is_empty() { "no damage" } else { "damaged" };
            writeln!(io::stdout(), "{games} games can be read; {verdict}")?;
            Ok(name_damage(&damage))
        }
        Action::Export(selection) => export(selection, &location),
        Action::AddPuzzles { file } => Ok(status(add_puzzles(&file, &location)?)),
    }
}

/// Says how many games were bad.
fn import(path: &Path, library: &Library) -> anyhow::Result<u32> {
    let (file, size) = (open_input(path)?, path.metadata().map_or(0, |found| found.len()));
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
    let write = if no_reviews { Library::export_without_reviews } else { Library::export };
    let Exported { games, damage } =
        match write(&location.open_existing()?, &filter, BufWriter::new(io::stdout().lock())) {
            Err(Error::Output(cause)) => return Err(cause.into()),
            exported => exported?,
        };
    warn((games == 0).then_some("no game was found").as_slice());
    Ok(name_damage(&damage))
}

fn name_damage(damage: &[String]) -> ExitCode {
    damage.iter().for_each(|fault| say(format_args!("error: {fault}")));
    status(damage.len() as u32)
}

fn backup(path: &Path, force: bool, location: &Location) -> anyhow::Result<()> {
    keep_apart(Some(&location.path()?), &[path])?;
    if !force {
        spare_others(path, Backup::is_one)?;
    }
    ensure!(!path.exists() || path.is_file(), FileError::new(path, "it is not an ordinary file"));
    let backup = location.open_existing()?.backup(path).in_file(path)?;
    std::fs::rename(backup.path(), path).in_file(path)?;
    Ok(writeln!(io::stdout(), "{}: the whole library", path.display())?)
}

fn restore(path: &Path, location: &Location) -> anyhow::Result<ExitCode> {
    keep_apart(Some(path), &[location.path()?])?;
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    let (file, log) = (open_input(path)?, Some(Path::new(&log)).filter(|log| log.is_file()));
    let Restored { games, unchanged, damage } = location.open()?.restore_backup(file, log).in_file(path)?;
    writeln!(io::stdout(), "{}: restored {games}, already there {unchanged}", path.display())?;
    Ok(name_damage(&damage))
}
