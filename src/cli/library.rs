//! `tabiya library`, and `--library`.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use indicatif::HumanCount;
use serde::de::DeserializeOwned;
use tabiya_core::game::Variant;
use tabiya_files::{FileError, InFile, check_exists, keep_apart, open_input, spare_others};
use tabiya_record::{Encoding, Flaw, files_at};
use tabiya_study::coach::practice::{LoadedSet, load_set};
use tabiya_study::library::{
    Backup, Error, Exported, Filter, Imported, Library, Position, Problem, Restored, Side, Verdict,
};

use super::games::INTERRUPTED;
use super::input::Decoding;
use super::progress::{Progress, say, warn};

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
        /// PGN, an archive or a folder of it, or - for standard input
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        decoding: Decoding,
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
        /// An EPD suite, PGN with FEN tags, or CSV in Lichess's format, which may be packed
        file: PathBuf,
        #[command(flatten)]
        decoding: Decoding,
    },
}

#[derive(clap::Args)]
struct Selection {
    /// Only this player's games. Part of a name will do
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Only those in which that player had this colour: white or black
    #[arg(long, alias = "colour", requires = "player", value_parser = word::<Side>)]
    color: Option<Side>,
    /// Words of the opening's name, or ECO codes such as B90 or B20-B99
    #[arg(long, value_name = "NAME")]
    opening: Option<String>,
    /// 1-0, 0-1, draw or unfinished; or from the player's side, won or lost
    #[arg(long, value_parser = word::<Verdict>)]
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

/// One of the names that the board's filters have.
fn word<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_value(text.to_lowercase().into()).map_err(|cause| cause.to_string())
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
        Action::Import { files, decoding } => {
            let library = [location.path()?];
            files.iter().try_for_each(|path| keep_apart(Some(path), &library))?;
            files.iter().try_for_each(|path| check_exists(path))?;
            let library = location.open()?;
            Ok(status(
                files
                    .iter()
                    .map(|path| import(path, decoding.encoding, &library))
                    .sum::<anyhow::Result<u32>>()?,
            ))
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
        Action::AddPuzzles { file, decoding } => {
            Ok(status(add_puzzles(&file, decoding.encoding, &location)?))
        }
    }
}

/// Says how many games were bad.
fn import(path: &Path, encoding: Encoding, library: &Library) -> anyhow::Result<u32> {
    let (files, mut total) = (files_at(path)?, Imported::default());
    let size: u64 = files.iter().filter_map(|file| Some(file.metadata().ok()?.len())).sum();
    let progress = Progress::new("KiB", 0, size >> 10);
    for file in files {
        let imported = library.import(open_input(&file)?, encoding, |so_far| {
            let games = HumanCount((total.games() + so_far.games()).into());
            progress.update((total.bytes + so_far.bytes) >> 10, format_args!(" ({games} games)"));
            ControlFlow::Continue(())
        });
        let Imported { bytes, added, updated, duplicates, bad, errors, warnings, .. } =
            imported.in_file(&file)?;
        progress.suspend(|| {
            warn(&warnings.iter().map(|problem| placed(problem, &file)).collect::<Vec<_>>());
            report(&errors, bad, &file);
        });
        (total.bytes, total.added, total.updated) =
            (total.bytes + bytes, total.added + added, total.updated + updated);
        (total.duplicates, total.bad) = (total.duplicates + duplicates, total.bad + bad);
    }
    drop(progress);
    ensure!(total.games() > 0, FileError::new(path, "it holds no game"));
    let (name, Imported { added, updated, duplicates, bad, .. }) = (path.display(), total);
    writeln!(
        io::stdout(),
        "{name}: added {added}, updated {updated}, duplicates {duplicates}, unreadable {bad}"
    )?;
    Ok(bad)
}

/// Says how many puzzles were bad. Each file of a folder is a set.
fn add_puzzles(path: &Path, encoding: Encoding, location: &Location) -> anyhow::Result<u32> {
    keep_apart(Some(path), &[location.path()?])?;
    let (files, library) = (files_at(path)?, location.open()?);
    ensure!(!files.is_empty(), FileError::new(path, "it holds no puzzle"));
    let add = |path: &PathBuf| {
        let name = path.file_prefix().unwrap_or_default().to_string_lossy();
        let LoadedSet { added, duplicates, bad, errors, is_cut, garbled } =
            load_set(&library, &name, open_input(path)?, encoding).in_file(path)?;
        report(&errors, bad, path);
        warn((garbled > 0).then(|| FileError::new(path, Flaw::GARBLED)).as_slice());
        warn(is_cut.then_some("only the first 100,000 puzzles of a file are read").as_slice());
        writeln!(io::stdout(), "{name}: added {added}, duplicates {duplicates}, unreadable {bad}")?;
        Ok(bad)
    };
    files.iter().map(add).sum()
}

fn placed(Problem { file, line, cause }: &Problem, path: &Path) -> FileError {
    FileError::at_line(&file.as_ref().map_or(path.into(), |member| path.join(member)), *line, cause)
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
