//! `tabiya match`

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, value_parser};
use rand::SeedableRng;

use super::engines::{Engines, MoveLimits};
use super::match_report::MatchReport;
use super::progress::{Progress, say, warn};
use crate::arena::{Contestant, EloModel, Match, Openings, Schedule, Sprt, Standings, Stop, check_engines};
use crate::files::keep_apart;
use crate::game::turf_wars::Half;
use crate::game::{Game, Random, Rules, Variant, with_game};
use crate::referee::{Adjudication, DrawRule, Log, OpeningSet, Pace, ResignRule, TimeControl, parse_seconds};
use crate::text::quote;

/// The status that shells give a program ended by Ctrl-C.
const INTERRUPTED: u8 = 130;

/// Play games between UCI engines, and measure the difference in strength
#[derive(clap::Args)]
#[command(group = ArgGroup::new("halves").conflicts_with_all(["openings", "plies", "seed", "resign", "draw"]))]
pub struct Arguments {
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
    /// Games for each pairing [default: 100; with --sprt, 100000; with halves, 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    games: Option<u64>,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// The first engine plays each other one, in place of a round robin
    #[arg(long)]
    gauntlet: bool,
    /// chess, chess960, turfwars or trid
    #[arg(long, default_value_t)]
    variant: Variant,
    /// Play whole matches of Turf Wars in place of single points, with halves of this length
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, group = "halves")]
    half: Option<Duration>,
    /// The same, with halves of this many turns
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000), group = "halves")]
    half_turns: Option<u32>,
    /// An EPD or PGN file [default: random openings]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Where to cut a PGN opening [default: at its end], or the length of a random one [default: 8; in Turf Wars 3]
    #[arg(long, value_name = "N")]
    plies: Option<u16>,
    /// Shuffles the file's openings, or decides the random ones
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// End a game that both engines score as won: movecount=3 score=500
    #[arg(long, value_name = "WORD", num_args = 0..)]
    resign: Option<Vec<String>>,
    /// End a game that both engines score as dead: movenumber=40 movecount=8 score=10
    #[arg(long, value_name = "WORD", num_args = 0..)]
    draw: Option<Vec<String>>,
    /// Stop once the first engine's lead is shown to be nearer one of these two values
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, value_parser = bounds)]
    sprt: Option<[f64; 2]>,
    /// The kind of Elo in those bounds; OpenBench's is normalized
    #[arg(long, value_name = "MODEL", default_value = "logistic", requires = "sprt", value_parser = elo_model())]
    sprt_model: EloModel,
    /// Save the games in this new file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Go on with the match in that file
    #[arg(long, requires = "pgn")]
    resume: bool,
    /// Add all UCI traffic to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

fn bounds(text: &str) -> Result<[f64; 2], &'static str> {
    let elo = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 200.0);
    let both = text.split_once(',').and_then(|(lower, upper)| Some([elo(lower)?, elo(upper)?]));
    both.filter(|[lower, upper]| lower < upper)
        .ok_or("it needs two numbers from -200 to 200, the lower first, such as 0,5")
}

fn elo_model() -> impl TypedValueParser<Value = EloModel> {
    let model = |name: String| if name == "normalized" { EloModel::Normalized } else { EloModel::Logistic };
    PossibleValuesParser::new(["logistic", "normalized"]).map(model)
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    with_game!(arguments.variant, G => play::<<G as Game>::Rules>(arguments))
}

fn play<R: Rules>(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let contest = Arc::new(plan::<R>(arguments)?);
    let mut standings = Standings::new(&contest.schedule, contest.contestants.len());
    let saved = match &arguments.pgn {
        Some(path) => {
            let (journal, saved) = contest.open_pgn::<R>(path, arguments.resume, &mut standings)?;
            (Some(journal), saved)
        }
        None => (None, HashSet::new()),
    };
    let (interrupt, interrupts) = crossbeam::channel::bounded(1);
    ctrlc::set_handler(move || interrupt.try_send(()).unwrap_or_default())?;

    let progress = Progress::new("games", standings.played(), contest.schedule.games());
    let stop = contest.run::<R>(saved, &mut standings, &interrupts, &mut |finished, standings| {
        let report = MatchReport { contest: &contest, standings };
        if finished.settlement.at_fault.is_some() || contest.halves.is_some() {
            progress.say(report.game(finished));
        }
        progress.update(standings.played(), report.running_score());
    })?;
    drop(progress);

    let report = MatchReport { contest: &contest, standings: &standings };
    if arguments.json {
        writeln!(io::stdout(), "{}", report.json())
    } else {
        write!(io::stdout(), "{}", report.text())
    }?;
    if stop == Stop::Complete {
        return Ok(ExitCode::SUCCESS);
    }
    say(if arguments.pgn.is_some() {
        "interrupted; the same command with --resume goes on"
    } else {
        "interrupted"
    });
    Ok(INTERRUPTED.into())
}

/// Checks all that can be checked before the first game.
fn plan<R: Rules>(arguments: &Arguments) -> anyhow::Result<Match> {
    let outputs: Vec<_> = [&arguments.pgn, &arguments.log].into_iter().flatten().collect();
    keep_apart(arguments.openings.as_deref(), &outputs)?;
    let margin = arguments.time_margin.map(|ms| Duration::from_millis(ms.into()));
    let mut contestants = arguments.engines.contestants(Pace {
        time_control: arguments.tc,
        margin,
        ..arguments.limits.pace()
    })?;
    let halves = arguments.half.map(Half::Time).or(arguments.half_turns.map(Half::Turns));
    if let Some(half) = halves {
        ensure!(arguments.variant == Variant::TurfWars, "only --variant turfwars is played in halves");
        ensure!(half != Half::Time(Duration::ZERO), "--half needs a time above zero");
        for Contestant { pace, .. } in &mut contestants {
            pace.longest_turn = half.longest_turn();
            pace.move_time = if pace.has_limit() { pace.move_time } else { half.usual_turn() };
        }
    }
    ensure!(contestants.len() >= 2, "a match needs at least two of --engine");
    ensure!(contestants.len() == 2 || arguments.sprt.is_none(), "--sprt compares exactly two engines");
    ensure!(
        contestants.iter().all(|one| one.pace.has_limit()),
        "each engine needs a limit: --tc, --movetime, --nodes or --depth"
    );
    let (adjudication, openings) = (adjudication(arguments)?, openings::<R>(arguments)?);
    check_engines(&mut contestants, arguments.variant)?;

    let games =
        arguments.games.unwrap_or(if arguments.sprt.is_some() { 100_000 } else { halves.map_or(100, |_| 1) });
    Ok(Match {
        schedule: Schedule::new(contestants.len(), arguments.gauntlet, games),
        contestants,
        variant: arguments.variant,
        openings,
        halves,
        adjudication,
        sprt: arguments.sprt.map(|bounds| Sprt { bounds, model: arguments.sprt_model }),
        concurrency: arguments.concurrency.into(),
        log: arguments.log.as_deref().map(Log::open).transpose()?,
    })
}

fn openings<R: Rules>(arguments: &Arguments) -> anyhow::Result<Openings> {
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

fn adjudication(arguments: &Arguments) -> anyhow::Result<Adjudication> {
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
