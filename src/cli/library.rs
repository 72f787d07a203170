//! `tabiya library`, and `--library`.

use std::cell::Cell;
use std::io::{self, BufWriter};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use indicatif::HumanCount;
use serde_json::json;
use tabiya_files::{FileError, InFile, check_exists, keep_apart, open_input, spare_others};
use tabiya_record::{Encoding, Flaw, files_at};
use tabiya_study::coach::practice::{LoadedSet, load_set};
use tabiya_study::library::{
    Account, Backup, Error, Exported, Imported, Intake, Library, OwnNames, Problem, Restored, Site,
};
use tabiya_study::sync::{Fetcher, Fetching, is_link};

use super::answer::{Style, counted};
use super::filter::{Selection, word};
use super::games::INTERRUPTED;
use super::input::Decoding;
use super::listing;
use super::progress::{Progress, say, warn};
use super::table::{lay_out, with_headings};

/// Put games into the library of `tabiya play`, search them, or take them out
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    style: Style,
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
        /// PGN, an archive or a folder of it, a link to a Lichess game or study, or - for standard input
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Keep them apart from your own games, under this name
        #[arg(long, value_name = "NAME")]
        collection: Option<String>,
        #[command(flatten)]
        decoding: Decoding,
    },
    /// Fetch a player's games, and later only the new ones. With no name, for all who were fetched before
    Sync {
        /// lichess or chess.com
        #[arg(value_parser = word::<Site>, requires = "name")]
        site: Option<Site>,
        name: Option<String>,
        /// The player is somebody else, whose games go into this collection
        #[arg(long, value_name = "NAME", requires = "name")]
        collection: Option<String>,
    },
    /// List games, the latest first
    List {
        #[command(flatten)]
        selection: Box<Selection>,
        /// How many to show, up to 1000
        #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(..=1000))]
        limit: u32,
        /// How many to pass over
        #[arg(long, value_name = "N", default_value_t = 0)]
        offset: u32,
    },
    /// Show the moves that were played in a position, or at the start
    Tree(Box<Selection>),
    /// Write games to standard output, as PGN
    Export {
        #[command(flatten)]
        selection: Box<Selection>,
        /// Leave out the marks, scores and lines of reviews
        #[arg(long)]
        no_reviews: bool,
    },
    /// List the collections
    Collections {
        /// Remove this one, and delete the games that are in no other
        #[arg(long, value_name = "NAME")]
        remove: Option<String>,
    },
    /// Show the names under which you play, or give them all
    Names {
        #[arg(value_name = "NAME")]
        names: Vec<String>,
    },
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

impl Location {
    pub fn path(&self) -> anyhow::Result<PathBuf> {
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

    pub fn open_existing(&self) -> anyhow::Result<Library> {
        let path = self.path()?;
        ensure!(path.exists(), FileError::new(&path, "there is no library here"));
        self.open()
    }
}

pub fn run(Arguments { action, location, style }: Arguments) -> anyhow::Result<ExitCode> {
    match action {
        Action::Import { files, collection, decoding } => {
            let library = [location.path()?];
            for path in files.iter().filter(|path| as_link(path).is_none()) {
                keep_apart(Some(path), &library).and(check_exists(path))?;
            }
            let (library, collection) = (location.open()?, collection.as_deref().unwrap_or_default());
            let intake = Intake { encoding: decoding.encoding, collection, ..Intake::default() };
            return Ok(status(
                files
                    .iter()
                    .map(|path| import(path, intake, &library, style))
                    .sum::<anyhow::Result<u32>>()?,
            ));
        }
        Action::Sync { site, name, collection } => {
            let account = site.zip(name).map(|(site, name)| Account {
                site,
                name,
                collection: collection.unwrap_or_default(),
            });
            return sync(account, &location.open()?, style);
        }
        Action::List { selection, limit, offset } => style.print(
            &location.open_existing()?.list(&selection.filter(false)?, offset, limit)?,
            listing::games,
        )?,
        Action::Tree(selection) => style
            .print(&location.open_existing()?.explore(&selection.filter(true)?)?, |moves| {
                listing::tree(moves)
            })?,
        Action::Collections { remove } => {
            let library = location.open_existing()?;
            remove.map(|name| library.remove_collection(&name)).transpose()?;
            style.print(&library.collections()?, |all| {
                lay_out(
                    &with_headings(
                        ["Collection", "Games"],
                        all.iter().map(|one| [one.name.clone(), one.games.to_string()]),
                    ),
                    1,
                )
            })?
        }
        Action::Names { names } => {
            let names = if names.is_empty() {
                location.open_existing()?.own_names()
            } else {
                location.open()?.set_own_names(&names)
            }?;
            style.print(&names, |OwnNames { names, is_guess }| match (names.first(), is_guess) {
                (None, _) => "No name is known.\n".into(),
                (Some(name), true) => format!("{name} (a guess, by the most games)\n"),
                _ => names.join("\n") + "\n",
            })?
        }
        Action::Backup { file, force } => backup(&file, force, &location, style)?,
        Action::Restore { file } => return restore(&file, &location, style),
        Action::Check => {
            let Exported { games, damage } = location.open_existing()?.check()?;
            let verdict = if damage.is_empty() { "no damage" } else { "damaged" };
            style.print(&json!({ "games": games, "damage": damage }), |_| {
                format!("{games} games can be read; {verdict}\n")
            })?;
            return Ok(name_damage(&damage));
        }
        Action::Export { selection, no_reviews } => {
            ensure!(!style.json, "an export is PGN; for JSON, use list");
            return export(*selection, no_reviews, &location);
        }
        Action::AddPuzzles { file, decoding } => {
            return Ok(status(add_puzzles(&file, decoding.encoding, &location, style)?));
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// A file of that name comes first.
pub fn as_link(path: &Path) -> Option<&str> {
    path.to_str().filter(|text| is_link(text) && !path.exists())
}

/// A file, or what a link leads to.
pub fn open_source(path: &Path) -> anyhow::Result<Box<dyn io::Read>> {
    Ok(match as_link(path) {
        Some(link) => Box::new(Fetcher::new(&listener()).open_link(link)?),
        None => open_input(path)?,
    })
}

/// Says how a fetch is going, whenever that changes by much.
fn listener() -> impl Fn(Fetching) -> ControlFlow<()> {
    let last = Cell::new(Fetching::default());
    move |now| {
        let before = last.replace(now);
        if now.is_waiting && !before.is_waiting {
            say("the site asks for a pause, so tabiya waits for a minute");
        } else if now.games / 500 > before.games / 500 {
            say(format_args!("{} so far", counted(now.games, "game")));
        }
        ControlFlow::Continue(())
    }
}

/// An account that fails does not keep the others from being fetched.
fn sync(account: Option<Account>, library: &Library, style: Style) -> anyhow::Result<ExitCode> {
    let accounts = account.map_or_else(|| library.accounts(), |account| Ok(vec![account]))?;
    ensure!(!accounts.is_empty(), "no account has been fetched yet: give a site and a name");
    let mut bad = 0;
    for account in accounts {
        let name = PathBuf::from(format!("{} on {}", account.name, account.site.name()));
        match Fetcher::new(&listener()).sync(library, &account) {
            Ok(imported) => {
                report(&imported.errors, imported.bad, &name);
                bad += sum_up(&name, &imported, style)?;
            }
            Err(cause) => {
                say(format_args!("error: {cause}"));
                bad += 1;
            }
        }
    }
    Ok(status(bad))
}

/// Says how many games were bad.
fn import(path: &Path, intake: Intake<'_>, library: &Library, style: Style) -> anyhow::Result<u32> {
    let (files, mut total) =
        (if as_link(path).is_some() { vec![path.into()] } else { files_at(path)? }, Imported::default());
    let size: u64 = files.iter().filter_map(|file| Some(file.metadata().ok()?.len())).sum();
    let progress = Progress::new("KiB", 0, size >> 10);
    for file in files {
        let imported = library.import(open_source(&file)?, intake, |so_far| {
            let games = HumanCount((total.games() + so_far.games()).into());
            progress.update((total.bytes + so_far.bytes) >> 10, format_args!(" ({games} games)"));
            ControlFlow::Continue(())
        });
        let imported = imported.in_file(&file)?;
        progress.suspend(|| {
            warn(&imported.warnings.iter().map(|problem| placed(problem, &file)).collect::<Vec<_>>());
            report(&imported.errors, imported.bad, &file);
        });
        total.add(imported);
    }
    drop(progress);
    ensure!(total.games() > 0, FileError::new(path, "it holds no game"));
    sum_up(path, &total, style)
}

/// Says how many games were bad.
fn sum_up(source: &Path, imported: &Imported, style: Style) -> anyhow::Result<u32> {
    style.print(imported, |Imported { added, updated, duplicates, bad, skipped, .. }| {
        let skipped = if *skipped > 0 { format!(", of other variants {skipped}") } else { String::new() };
        format!(
            "{}: added {added}, updated {updated}, duplicates {duplicates}, unreadable {bad}{skipped}\n",
            source.display()
        )
    })?;
    Ok(imported.bad)
}

/// Says how many puzzles were bad. Each file of a folder is a set.
fn add_puzzles(path: &Path, encoding: Encoding, location: &Location, style: Style) -> anyhow::Result<u32> {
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
        let answer = json!({ "set": name, "added": added, "duplicates": duplicates, "bad": bad });
        style.print(&answer, |_| {
            format!("{name}: added {added}, duplicates {duplicates}, unreadable {bad}\n")
        })?;
        Ok(bad)
    };
    files.iter().map(add).sum()
}

fn placed(Problem { file, line, cause }: &Problem, path: &Path) -> FileError {
    FileError::at_line(&file.as_ref().map_or(path.into(), |member| path.join(member)), *line, cause)
}

/// `errors` are the first of so many.
pub fn report(errors: &[Problem], count: u32, path: &Path) {
    errors.iter().for_each(|problem| say(format_args!("error: {}", placed(problem, path))));
    if let more @ 1.. = count as usize - errors.len() {
        say(format_args!("error: and {more} more"));
    }
}

pub fn status(bad: u32) -> ExitCode {
    if bad == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn export(selection: Selection, no_reviews: bool, location: &Location) -> anyhow::Result<ExitCode> {
    let filter = selection.filter(false)?;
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

fn backup(path: &Path, force: bool, location: &Location, style: Style) -> anyhow::Result<()> {
    keep_apart(Some(&location.path()?), &[path])?;
    if !force {
        spare_others(path, Backup::is_one)?;
    }
    ensure!(!path.exists() || path.is_file(), FileError::new(path, "it is not an ordinary file"));
    let backup = location.open_existing()?.backup(path).in_file(path)?;
    std::fs::rename(backup.path(), path).in_file(path)?;
    style.print(&json!({ "file": path.to_string_lossy() }), |_| {
        format!("{}: the whole library\n", path.display())
    })
}

fn restore(path: &Path, location: &Location, style: Style) -> anyhow::Result<ExitCode> {
    keep_apart(Some(path), &[location.path()?])?;
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    let (file, log) = (open_input(path)?, Some(Path::new(&log)).filter(|log| log.is_file()));
    let restored = location.open()?.restore_backup(file, log).in_file(path)?;
    style.print(&restored, |Restored { games, unchanged, .. }| {
        format!("{}: restored {games}, already there {unchanged}\n", path.display())
    })?;
    Ok(name_damage(&restored.damage))
}
