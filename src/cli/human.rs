//! `tabiya human`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::ensure;
use clap::{Subcommand, value_parser};
use rayon::iter::{ParallelBridge, ParallelIterator};
use tabiya_core::game::Game;
use tabiya_core::game::chess::ChessGame;
use tabiya_core::human::{Mind, Model, evaluator};
use tabiya_core::search::STACK_BYTES;
use tabiya_files::{Draft, InFile};
use tabiya_lab::train::people::{Exam, Quotas, RatedGame, Shard};
use tabiya_record::Encoding;

use super::input;
use super::progress::{Progress, say};

/// Games in a file of samples, which then takes about 130 MB.
const SHARD_GAMES: usize = 500;
/// Games that a thread examines at a time.
const EXAM_GAMES: usize = 10;

/// Make samples for the model of people's moves, or test the model
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    job: Job,
}

#[derive(Subcommand)]
enum Job {
    /// Write the samples that scripts/human_model.py trains on. Files that are already there are kept
    Samples {
        #[command(flatten)]
        source: Source,
        /// The folder to write to
        #[arg(short, long, value_name = "FOLDER")]
        output: PathBuf,
        /// Also search the moves that this model finds likely
        #[arg(long, value_name = "FILE")]
        model: Option<PathBuf>,
    },
    /// Count how often the likeliest move was played, and how well ratings are guessed
    Test {
        #[command(flatten)]
        source: Source,
        /// A model to test in place of the built-in one
        #[arg(long, value_name = "FILE")]
        model: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
struct Source {
    /// Rated games, such as Lichess's
    #[arg(value_name = "PGN")]
    path: PathBuf,
    /// Games to pass over at the start
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip: usize,
    /// The most games to read after those
    #[arg(long, value_name = "N", default_value_t = 200_000)]
    games: usize,
    /// [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    match &arguments.job {
        Job::Samples { source, output, model } => write_samples(source, output, model.as_deref())?,
        Job::Test { source, model } => test(source, model.as_deref())?,
    }
    Ok(ExitCode::SUCCESS)
}

fn load(path: &Path) -> anyhow::Result<Arc<Model>> {
    Ok(Model::from_bytes(&fs::read(path).in_file(path)?).in_file(path)?.into())
}

fn write_samples(source: &Source, folder: &Path, model: Option<&Path>) -> anyhow::Result<()> {
    let model = model.map(load).transpose()?;
    fs::create_dir_all(folder).in_file(folder)?;
    let mut quotas = Quotas::default();
    let written = source.in_batches(
        SHARD_GAMES,
        |game| quotas.apply(game),
        |first, games| {
            let path = folder.join(format!("{first:09}.samples"));
            if path.exists() {
                return Ok(0);
            }
            let mut mind = model.clone().map(Mind::new).transpose()?;
            let (mut shard, mut evaluator) = (Shard::default(), ChessGame::new(evaluator()?));
            games.iter().for_each(|game| shard.add(game, &mut evaluator, mind.as_mut()));
            let (positions, mut draft) = (shard.positions(), Draft::create(&path)?);
            shard.into_bytes().iter().try_for_each(|part| draft.write(part))?;
            draft.finish()?;
            Ok(positions)
        },
    )?;
    say(format_args!("{} new positions in {} files", written.iter().sum::<usize>(), written.len()));
    Ok(())
}

fn test(source: &Source, model: Option<&Path>) -> anyhow::Result<()> {
    let model = model.map_or_else(|| Ok(Model::built_in()?), load)?;
    let parts = source.in_batches(
        EXAM_GAMES,
        |_| {},
        |_, games| {
            let (mut exam, mut mind) = (Exam::default(), Mind::new(model.clone())?);
            games.iter().for_each(|game| exam.add(game, &mut mind));
            Ok(exam)
        },
    )?;
    let mut exam = Exam::default();
    parts.into_iter().for_each(|part| exam.merge(part));
    ensure!(!exam.is_empty(), "no rated player had a move to choose");
    Ok(write!(io::stdout(), "{exam}")?)
}

impl Source {
    /// Shows `each` the games in order, and then shares them out to `work`, with the number of each batch's first.
    /// Games with no rating are left out, and so, with a warning, are those that cannot be read.
    fn in_batches<T: Send>(
        &self,
        size: usize,
        mut each: impl FnMut(&mut RatedGame) + Send,
        work: impl Fn(usize, &[RatedGame]) -> anyhow::Result<T> + Sync,
    ) -> anyhow::Result<Vec<T>> {
        let path = &self.path;
        let read = || {
            input::games(std::slice::from_ref(path), Encoding::default())
                .take(self.skip.saturating_add(self.games))
        };
        // A pipe can be read only once, so its games are not counted first.
        let total = if path.is_file() || path.is_dir() {
            read().count().saturating_sub(self.skip)
        } else {
            self.games
        };
        let mut failure = None;
        let found =
            read().map_while(|found| found.map_err(|cause| failure = Some(cause)).ok()).skip(self.skip);
        let (progress, done) = (Progress::new("games", 0, total as u64), AtomicU64::new(0));
        let mut games = (self.skip + 1..).zip(found).filter_map(|(number, (file, game))| {
            let game = game.and_then(RatedGame::new);
            let mut game =
                game.map_err(|flaw| progress.say(format_args!("warning: {}", flaw.in_file(&file)))).ok()?;
            game.movers.iter().flatten().next()?;
            each(&mut game);
            Some((number, game))
        });
        let batches = std::iter::from_fn(|| {
            let (numbers, batch): (Vec<_>, Vec<_>) = games.by_ref().take(size).unzip();
            Some((*numbers.first()?, batch))
        });
        let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES);
        let results: anyhow::Result<Vec<T>> =
            pool.num_threads(self.threads.map_or(0, usize::from)).build()?.install(|| {
                let finish = |(first, batch): (usize, Vec<RatedGame>)| {
                    let (result, count) = (work(first, &batch), batch.len() as u64);
                    progress.update(done.fetch_add(count, Ordering::Relaxed) + count, "");
                    result
                };
                batches.par_bridge().map(finish).collect()
            });
        let results = failure.map_or(results, |cause| Err(cause.into()))?;
        if results.is_empty() {
            Err("no game in it has a WhiteElo or BlackElo tag").in_file(path)?;
        }
        Ok(results)
    }
}
