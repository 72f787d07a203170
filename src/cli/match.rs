//! `tabiya match`

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, value_parser};
use tabiya_core::game::turf_wars::Half;
use tabiya_core::game::{Rules, Variant, with_rules};
use tabiya_core::text::quote;
use tabiya_files::keep_apart;
use tabiya_lab::arena::{Contestant, EloModel, Match, Schedule, Sprt, Standings, Stop, check_engines};
use tabiya_record::parse_seconds;

use super::games::{self, Games};
use super::match_report::MatchReport;
use super::progress::{Progress, say};
use super::words::Words;

const USUAL_ERROR_RATE: f64 = 0.05;

/// Play games between UCI engines, and measure the difference in strength
#[derive(clap::Args)]
#[command(group = ArgGroup::new("halves").conflicts_with_all(["openings", "plies", "seed", "resign", "draw", "maxmoves", "tb"]))]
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
    /// Stop once the first engine's lead is shown to be nearer one of these two values. Further words may follow:
    /// alpha=0.05 beta=0.05 model=logistic, and elo0=N elo1=N may stand for the values
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<String>,
    /// The words after that. They cannot be values of the flag: since a bound may be negative, it would take
    /// the next flags for values too.
    #[arg(hide = true)]
    sprt_words: Vec<String>,
    /// The kind of Elo in those bounds; OpenBench's is normalized
    #[arg(long, value_name = "MODEL", default_value = "logistic", requires = "sprt", value_parser = elo_model())]
    sprt_model: EloModel,
    /// Save the games in this new file; with nodes=true after it, each move's comment has its nodes
    #[arg(long, alias = "pgnout", value_names = ["FILE", "WORD"], num_args = 1..)]
    pgn: Option<Vec<OsString>>,
    /// Go on with the match in that file
    #[arg(long, requires = "pgn")]
    resume: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

/// What the words of `--pgn` ask for.
struct PgnFile {
    path: PathBuf,
    with_nodes: bool,
}

impl PgnFile {
    fn parse(given: &[OsString]) -> anyhow::Result<Self> {
        let (path, mut words) = Words::after_file("--pgn", given)?;
        let with_nodes = words.switch("nodes")?.unwrap_or(false);
        words.finish().map(|()| Self { path, with_nodes })
    }
}

fn sprt(arguments: &Arguments) -> anyhow::Result<Option<Sprt>> {
    const BOUNDS: &str = "--sprt needs two numbers from -200 to 200, the lower first, such as 0,5";
    let Some(first) = &arguments.sprt else {
        return arguments
            .sprt_words
            .first()
            .map_or(Ok(None), |word| bail!("unexpected argument {}", quote(word)));
    };
    let spell_out = |word: &String| match word.split_once(',') {
        Some((lower, upper)) if !word.contains('=') => vec![format!("elo0={lower}"), format!("elo1={upper}")],
        _ => vec![word.clone()],
    };
    let mut words =
        Words::new("--sprt", [first].into_iter().chain(&arguments.sprt_words).flat_map(spell_out));
    let bounds: [Option<f64>; 2] = [words.take("elo0", "ELO")?, words.take("elo1", "ELO")?];
    let alpha = words.take("alpha", "RATE")?.unwrap_or(USUAL_ERROR_RATE);
    let beta = words.take("beta", "RATE")?.unwrap_or(USUAL_ERROR_RATE);
    let model = words
        .choose("model", &EloModel::ALL.map(|model| (model.name(), model)))?
        .unwrap_or(arguments.sprt_model);
    let [Some(lower), Some(upper)] = bounds else { bail!(BOUNDS) };
    words.finish()?;
    ensure!(-200.0 <= lower && lower < upper && upper <= 200.0, BOUNDS);
    ensure!(
        alpha > 0.0 && beta > 0.0 && alpha + beta < 1.0,
        "--sprt needs an alpha and a beta above 0 that add up to less than 1"
    );
    Ok(Some(Sprt { bounds: [lower, upper], model, alpha, beta }))
}

fn elo_model() -> impl TypedValueParser<Value = EloModel> {
    let model = |name: String| if name == "normalized" { EloModel::Normalized } else { EloModel::Logistic };
    PossibleValuesParser::new(EloModel::ALL.map(EloModel::name)).map(model)
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    with_rules!(arguments.play.variant, R => play::<R>(arguments))
}

fn play<R: Rules>(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let pgn = arguments.pgn.as_deref().map(PgnFile::parse).transpose()?;
    let contest = Arc::new(plan::<R>(arguments, pgn.as_ref())?);
    let mut standings = Standings::new(&contest.schedule, contest.contestants.len());
    let saved = match &pgn {
        Some(PgnFile { path, .. }) => {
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
fn plan<R: Rules>(arguments: &Arguments, pgn: Option<&PgnFile>) -> anyhow::Result<Match> {
    let (play, sprt) = (&arguments.play, sprt(arguments)?);
    let outputs: Vec<_> = pgn.map(|pgn| &pgn.path).into_iter().chain(&play.log).collect();
    keep_apart(play.book()?.as_deref(), &outputs)?;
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
    let records_nodes = pgn.is_some_and(|pgn| pgn.with_nodes);
    let mut contest = Match { halves, sprt, records_nodes, ..play.plan::<R>(contestants, schedule)? };
    check_engines(&mut contest.contestants, play.variant, say)?;
    Ok(contest)
}
