//! The flags that say how engines play their games, for `match` and `tune`.

use std::ffi::OsString;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use clap::value_parser;
use crossbeam::channel::{self, Receiver};
use rand::SeedableRng;
use tabiya_core::game::{Random, Rules, Variant};
use tabiya_lab::arena::{Contestant, Match, Openings, Schedule};
use tabiya_lab::referee::{Log, OpeningSet, Pace};
use tabiya_record::TimeControl;

use super::adjudication::AdjudicationFlags;
use super::engines::{Engines, MoveLimits};
use super::progress::warn;
use super::words::Words;

/// The status that shells give a program ended by Ctrl-C.
pub const INTERRUPTED: u8 = 130;

#[derive(clap::Args)]
#[group(skip)]
pub struct Games {
    #[command(flatten)]
    engines: Engines,
    /// The clock: [MOVES/]SECONDS[+INCREMENT], such as 10+0.1, 40/60+0.6 or 40/15:00
    #[arg(long, value_name = "CONTROL", conflicts_with = "movetime")]
    tc: Option<TimeControl>,
    #[command(flatten)]
    limits: MoveLimits,
    /// How far an engine may overstep its time [default: 0 under a clock, 100 under a time per move]
    #[arg(long, value_name = "MS")]
    time_margin: Option<u32>,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// chess, chess960, turfwars or trid
    #[arg(long, default_value_t)]
    pub variant: Variant,
    /// An EPD or PGN file, then start=N for the first opening to play, or order=random [default: random openings]
    #[arg(long, value_names = ["FILE", "WORD"], num_args = 1..)]
    openings: Option<Vec<OsString>>,
    /// Where to cut a PGN opening [default: at its end], or the length of a random one [default: 8; in Turf Wars 3]
    #[arg(long, value_name = "N")]
    plies: Option<u16>,
    /// Shuffles the file's openings, or decides the random ones
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    adjudication: AdjudicationFlags,
    /// Add all UCI traffic to this file
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
}

impl Games {
    pub fn contestants(&self) -> anyhow::Result<Vec<Contestant>> {
        let margin = self.time_margin.map(|ms| Duration::from_millis(ms.into()));
        self.engines.contestants(Pace { time_control: self.tc, margin, ..self.limits.pace() })
    }

    /// The file of openings.
    pub fn book(&self) -> anyhow::Result<Option<PathBuf>> {
        self.openings.as_deref().map(|words| Ok(Book::parse(words)?.path)).transpose()
    }

    /// A match of single games, with no sequential test. Its engines are not yet checked.
    pub fn plan<R: Rules>(&self, contestants: Vec<Contestant>, schedule: Schedule) -> anyhow::Result<Match> {
        ensure!(
            contestants.iter().all(|one| one.pace.has_limit()),
            "each engine needs a limit: --tc, --movetime, --nodes or --depth"
        );
        Ok(Match {
            schedule,
            contestants,
            variant: self.variant,
            adjudication: self.adjudication.rules(self.variant)?,
            openings: openings::<R>(self)?,
            halves: None,
            sprt: None,
            records_nodes: false,
            concurrency: self.concurrency.into(),
            log: self.log.as_deref().map(Log::open).transpose()?,
        })
    }
}

/// From now on Ctrl-C sends a message here, and does not end the program.
pub fn interrupts() -> anyhow::Result<Receiver<()>> {
    let (interrupt, interrupts) = channel::bounded(1);
    ctrlc::set_handler(move || interrupt.try_send(()).unwrap_or_default())?;
    Ok(interrupts)
}

/// What the words of `--openings` ask for.
struct Book {
    path: PathBuf,
    /// Counted from 1.
    start: NonZeroU64,
    plies: Option<u16>,
    shuffled: Option<bool>,
}

impl Book {
    fn parse(given: &[OsString]) -> anyhow::Result<Self> {
        let (path, mut words) = Words::after_file("--openings", given)?;
        let start = words.take("start", "N")?.unwrap_or(NonZeroU64::MIN);
        let plies = words.take("plies", "N")?;
        let shuffled = words.choose("order", &[("sequential", false), ("random", true)])?;
        // The file itself shows which it is.
        words.choose("format", &[("epd", ()), ("pgn", ())])?;
        words.finish().map(|()| Self { path, start, plies, shuffled })
    }
}

fn openings<R: Rules>(arguments: &Games) -> anyhow::Result<Openings> {
    let seed = arguments.seed.unwrap_or(0);
    let Some(book) = arguments.openings.as_deref().map(Book::parse).transpose()? else {
        return Ok(Openings::Random { seed, plies: arguments.plies.map_or(R::OPENING_PLIES, usize::from) });
    };
    let plies = book.plies.or(arguments.plies).map_or(usize::MAX, usize::from);
    let mut openings = OpeningSet::read::<R>(&book.path, arguments.variant, plies)?;
    warn(&openings.warnings);
    if book.shuffled.unwrap_or(arguments.seed.is_some()) {
        openings.shuffle(&mut Random::seed_from_u64(seed));
    }
    openings.start_at(book.start.get() - 1);
    Ok(Openings::File(openings))
}
