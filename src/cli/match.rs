//! `tabiya match`

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, value_parser};

use super::games::{self, Games};
use super::match_report::MatchReport;
use super::progress::{Progress, say};
use crate::arena::{Contestant, EloModel, Match, Schedule, Sprt, Standings, Stop, check_engines};
use crate::files::keep_apart;
use crate::game::turf_wars::Half;
use crate::game::{Game, Rules, Variant, with_game};
use crate::referee::parse_seconds;

/// Play games between UCI engines, and measure the difference in strength
#[derive(clap::Args)]
#[command(group = ArgGroup::new("halves").conflicts_with_all(["openings", "plies", "seed", "resign", "draw"]))]
pub struct Arguments {
    #[command(flatten)]
    play: Games,
    /// Games for each pairing [default: 100; with --sprt, 100000; with halves, 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    games: Option<u64>,
    /// The first engine plays each other one, in place of a round robin
    #[arg(long)]
    gauntlet: bool,
    /// Play whole matches of Turf Wars in place of single points, with halves of this length
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, group = "halves")]
    half: Option<Duration>,
    /// The same, with halves of this many turns
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000), group = "halves")]
    half_turns: Option<u32>,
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
    with_game!(arguments.play.variant, G => play::<<G as Game>::Rules>(arguments))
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
    let interrupts = games::interrupts()?;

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
    Ok(games::INTERRUPTED.into())
}

/// Checks all that can be checked before the first game.
fn plan<R: Rules>(arguments: &Arguments) -> anyhow::Result<Match> {
    let play = &arguments.play;
    let outputs: Vec<_> = [&arguments.pgn, &play.log].into_iter().flatten().collect();
    keep_apart(play.openings.as_deref(), &outputs)?;
    let mut contestants = play.contestants()?;
    let halves = arguments.half.map(Half::Time).or(arguments.half_turns.map(Half::Turns));
    if let Some(half) = halves {
        ensure!(play.variant == Variant::TurfWars, "only --variant turfwars is played in halves");
        ensure!(half != Half::Time(Duration::ZERO), "--half needs a time above zero");
        for Contestant { pace, .. } in &mut contestants {
            pace.longest_turn = half.longest_turn();
            pace.move_time = if pace.has_limit() { pace.move_time } else { half.usual_turn() };
        }
    }
    ensure!(contestants.len() >= 2, "a match needs at least two of --engine");
    ensure!(contestants.len() == 2 || arguments.sprt.is_none(), "--sprt compares exactly two engines");

    let games =
        arguments.games.unwrap_or(if arguments.sprt.is_some() { 100_000 } else { halves.map_or(100, |_| 1) });
    let schedule = Schedule::new(contestants.len(), arguments.gauntlet, games);
    let sprt = arguments.sprt.map(|bounds| Sprt { bounds, model: arguments.sprt_model });
    let mut contest = Match { halves, sprt, ..play.plan::<R>(contestants, schedule)? };
    check_engines(&mut contest.contestants, play.variant)?;
    Ok(contest)
}
