//! `tabiya tune`

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::{ArgGroup, value_parser};
use tabiya_core::game::{Rules, with_rules};
use tabiya_core::text::quote;
use tabiya_files::{self as files, Fingerprint, keep_apart};
use tabiya_lab::arena::tuning::{LEGEND, Parameter, Spsa, Tuning, plot};
use tabiya_lab::arena::{Match, Schedule, Stop, check_engines};
use tabiya_lab::referee::UciPlayer;

use super::games::{self, Games};
use super::progress::{Progress, say};

const PLOT_INTERVAL: Duration = Duration::from_secs(30);

/// Tune a UCI engine's spin options by SPSA, in games against itself
#[derive(clap::Args)]
#[command(group = ArgGroup::new("tuned").required(true).multiple(true))]
pub struct Arguments {
    /// The file that keeps the run's results
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Go on with the run in that file; give the other arguments as before
    #[arg(long)]
    resume: bool,
    /// Options to tune, from their defaults and over the ranges that the engine declares
    #[arg(long, value_name = "NAME", num_args = 1.., group = "tuned")]
    option: Vec<String>,
    /// A file of options to tune, in OpenBench's format: NAME, int, VALUE, MIN, MAX, STEP, RATE
    #[arg(long, value_name = "FILE", group = "tuned")]
    parameters: Option<PathBuf>,
    /// Games in all. The steps shrink over them, so a run cannot be lengthened
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..=100_000_000))]
    games: u64,
    /// Keep a picture of each value's course in this SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Replace that file even if it is not an earlier picture
    #[arg(long, requires = "plot")]
    force: bool,
    #[command(flatten)]
    play: Games,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    with_rules!(arguments.play.variant, R => tune::<R>(arguments))
}

fn tune<R: Rules>(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let mut tuning = open::<R>(arguments)?;
    let draw =
        |spsa: &Spsa| arguments.plot.iter().try_for_each(|path| files::replace(path, plot(spsa).as_bytes()));
    draw(&tuning.spsa)?;

    let (progress, mut drawn) =
        (Progress::new("games", 2 * tuning.spsa.counted, 2 * tuning.spsa.pairs), Instant::now());
    let stop = tuning.run::<R>(&games::interrupts()?, &mut |games, spsa| {
        for game in games.iter().filter(|game| game.settlement.at_fault.is_some()) {
            progress.say(format_args!("game {}: {}", game.fixture.number, game.reason));
        }
        progress.update(2 * spsa.counted, "");
        if drawn.elapsed() >= PLOT_INTERVAL {
            draw(spsa).unwrap_or_else(|error| progress.say(format_args!("warning: {error}")));
            drawn = Instant::now();
        }
    })?;
    drop(progress);

    tuning.spsa.parameters.iter().try_for_each(|parameter| writeln!(io::stdout(), "{parameter}"))?;
    draw(&tuning.spsa)?;
    if stop == Stop::Complete {
        return Ok(ExitCode::SUCCESS);
    }
    say("interrupted; the same command with --resume goes on");
    Ok(games::INTERRUPTED.into())
}

/// Checks all that can be checked before the first game.
fn open<R: Rules>(arguments: &Arguments) -> anyhow::Result<Tuning> {
    let Arguments { output, play, .. } = arguments;
    let outputs: Vec<_> =
        [Some(output), arguments.plot.as_ref(), play.log.as_ref()].into_iter().flatten().collect();
    [play.book()?, arguments.parameters.clone()]
        .iter()
        .try_for_each(|input| keep_apart(input.as_deref(), &outputs))?;
    if let Some(path) = arguments.plot.as_ref().filter(|_| !arguments.force) {
        files::spare_others(path, |file| files::starts_with_mark(file, LEGEND))?;
    }
    let (there, shown) = (output.exists(), output.display());
    ensure!(arguments.resume || !there, "'{shown}' already exists: add --resume, or name another file");
    ensure!(!arguments.resume || there, "there is no run '{shown}' to resume");

    let mut contestants = play.contestants()?;
    ensure!(contestants.len() == 1, "one engine is tuned at a time, against itself");
    contestants.extend_from_within(..);
    let pairs = arguments.games.div_ceil(2);
    let mut contest = play.plan::<R>(contestants, Schedule::new(2, false, 2 * pairs))?;
    check_engines(&mut contest.contestants, play.variant, say)?;
    let spsa = Spsa::new(parameters(arguments, &contest)?, pairs, play.seed.unwrap_or(0));

    let openings: String =
        (0..10).map(|number| contest.openings.get::<R>(number, play.variant).position().fen()).collect();
    let settings = Fingerprint::default().with("--seed", play.seed.unwrap_or(0)).with("--openings", openings);
    Ok(Tuning::open(output, contest, spsa, settings)?)
}

fn parameters(arguments: &Arguments, contest: &Match) -> anyhow::Result<Vec<Parameter>> {
    let engine =
        UciPlayer::start(&contest.contestants[0].engine, contest.variant, None).context("the engine")?;
    let declared = |name: &str| {
        engine.spin(name).with_context(|| format!("the engine has no spin option {}", quote(name)))
    };
    let mut parameters =
        arguments.parameters.as_deref().map(Parameter::read_all).transpose()?.unwrap_or_default();
    for name in &arguments.option {
        let (default, range) = declared(name)?;
        parameters.push(Parameter::new(name, default, range));
    }
    ensure!(!parameters.is_empty(), "there is no parameter to tune");
    let mut names = HashSet::new();
    for Parameter { name, range, .. } in &parameters {
        let (min, max) = declared(name)?.1.into_inner();
        ensure!(
            min <= *range.start() && *range.end() <= max,
            "the engine takes {} only from {min} to {max}",
            quote(name)
        );
        ensure!(names.insert(name.to_lowercase()), "{} is named twice", quote(name));
    }
    Ok(parameters)
}
