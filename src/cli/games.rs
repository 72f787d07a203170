//! The flags that say how engines play their games, for `match` and `tune`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::value_parser;
use crossbeam::channel::{self, Receiver};
use rand::SeedableRng;

use super::engines::{Engines, MoveLimits};
use super::progress::warn;
use crate::arena::{Contestant, Match, Openings, Schedule};
use crate::game::{Random, Rules, Variant};
use crate::referee::{Adjudication, DrawRule, Log, OpeningSet, Pace, ResignRule, TimeControl};
use crate::text::quote;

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
    /// An EPD or PGN file [default: random openings]
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// Where to cut a PGN opening [default: at its end], or the length of a random one [default: 8; in Turf Wars 3]
    #[arg(long, value_name = "N")]
    plies: Option<u16>,
    /// Shuffles the file's openings, or decides the random ones
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// End a game that both engines score as won: movecount=3 score=500
    #[arg(long, value_name = "WORD", num_args = 0..)]
    resign: Option<Vec<String>>,
    /// End a game that both engines score as dead: movenumber=40 movecount=8 score=10
    #[arg(long, value_name = "WORD", num_args = 0..)]
    draw: Option<Vec<String>>,
    /// Add all UCI traffic to this file
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
}

impl Games {
    pub fn contestants(&self) -> anyhow::Result<Vec<Contestant>> {
        let margin = self.time_margin.map(|ms| Duration::from_millis(ms.into()));
        self.engines.contestants(Pace { time_control: self.tc, margin, ..self.limits.pace() })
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
            adjudication: adjudication(self)?,
            openings: openings::<R>(self)?,
            halves: None,
            sprt: None,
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

fn openings<R: Rules>(arguments: &Games) -> anyhow::Result<Openings> {
    let plies = arguments.plies.map(usize::from);
    let Some(path) = &arguments.openings else {
        return Ok(Openings::Random {
            seed: arguments.seed.unwrap_or(0),
            plies: plies.unwrap_or(R::OPENING_PLIES),
        });
    };
    let mut book = OpeningSet::read::<R>(path, arguments.variant, plies.unwrap_or(usize::MAX))?;
    warn(&book.warnings);
    if let Some(seed) = arguments.seed {
        book.shuffle(&mut Random::seed_from_u64(seed));
    }
    Ok(Openings::File(book))
}

fn adjudication(arguments: &Games) -> anyhow::Result<Adjudication> {
    let resign = arguments
        .resign
        .as_ref()
        .map(|words| settings(words, [("movecount", 3), ("score", 500)]).context("--resign"));
    let draw = arguments.draw.as_ref().map(|words| {
        settings(words, [("movenumber", 40), ("movecount", 8), ("score", 10)]).context("--draw")
    });
    Ok(Adjudication {
        resign: resign
            .transpose()?
            .map(|[moves, score]| ResignRule { moves: moves.into(), centipawns: score.into() }),
        draw: draw.transpose()?.map(|[from, moves, score]| DrawRule {
            from_move: from.into(),
            moves: moves.into(),
            centipawns: score.into(),
        }),
    })
}

/// Reads `key=number` words over their defaults.
fn settings<const N: usize>(words: &[String], mut known: [(&str, u16); N]) -> anyhow::Result<[u16; N]> {
    for word in words {
        let (key, value) = word.split_once('=').unwrap_or((word, ""));
        match (known.iter_mut().find(|(name, _)| *name == key), value.parse()) {
            (Some((_, setting)), Ok(number)) if number > 0 || key != "movecount" => *setting = number,
            _ => bail!(
                "bad word {}; it takes {}",
                quote(word),
                known.map(|(name, _)| format!("{name}=N")).join(" ")
            ),
        }
    }
    Ok(known.map(|(_, number)| number))
}
