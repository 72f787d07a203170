//! `tabiya suite`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;
use clap::value_parser;
use serde_json::{Value, json};
use tabiya_core::game::{Rules, Variant, with_rules};
use tabiya_engine::Score;
use tabiya_files::{FileError, keep_apart};
use tabiya_lab::arena::suite::{self, Attempt, Effort, Problem};
use tabiya_lab::arena::{Contestant, check_engines};
use tabiya_lab::referee::{Log, Pace};
use tabiya_record::epd::{self, Item};
use tabiya_record::{Encoding, Flaw, each_file};

use super::engines::{Engines, MoveLimits};
use super::input::Decoding;
use super::progress::{Progress, say, warn};
use super::table::lay_out;

/// Nothing is at stake in overstepping `--movetime`, so only an engine that hangs is cut off.
const MARGIN: Duration = Duration::from_secs(5);

/// Run a test suite: positions with a best move, a move to avoid, or a mate to find
#[derive(clap::Args)]
pub struct Arguments {
    /// An EPD file with bm, am or dm operations
    file: PathBuf,
    #[command(flatten)]
    decoding: Decoding,
    #[command(flatten)]
    limits: MoveLimits,
    #[command(flatten)]
    engines: Engines,
    /// Positions to work on at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// chess, chess960, turfwars or trid
    #[arg(long, default_value_t)]
    variant: Variant,
    /// Add all UCI traffic to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

/// A problem, with an attempt by each engine.
struct Row {
    name: String,
    task: String,
    attempts: Vec<Attempt>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    with_rules!(arguments.variant, R => solve::<R>(arguments))
}

fn solve<R: Rules>(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let mut contestants =
        arguments.engines.contestants(Pace { margin: Some(MARGIN), ..arguments.limits.pace() })?;
    let is_limited = |one: &Contestant| one.pace.has_limit() && one.pace.time_control.is_none();
    ensure!(
        contestants.iter().all(is_limited),
        "each engine needs --movetime, --nodes or --depth, and no clock"
    );
    keep_apart(Some(&arguments.file), arguments.log.as_slice())?;
    let (problems, bad_lines) = read::<R>(&arguments.file, arguments.decoding.encoding, arguments.variant)?;
    check_engines(&mut contestants, arguments.variant, say)?;
    let log = arguments.log.as_deref().map(Log::open).transpose()?;

    let (progress, mut done, mut first_solved) = (Progress::new("positions", 0, problems.len() as u64), 0, 0);
    let concurrency = arguments.concurrency.into();
    let attempts = suite::solve(&problems, &contestants, concurrency, log.as_ref(), &mut |attempts| {
        (done, first_solved) = (done + 1, first_solved + usize::from(attempts[0].solved_after.is_some()));
        progress.update(done, format_args!(", {first_solved} solved"));
    })?;
    drop(progress);
    let row =
        |(problem, attempts): (Problem<R>, _)| Row { task: problem.task(), name: problem.name, attempts };
    let rows: Vec<Row> = problems.into_iter().zip(attempts).map(row).collect();

    let names: Vec<&str> = contestants.iter().map(Contestant::name).collect();
    let report =
        if arguments.json { format!("{}\n", json(&names, &rows, &bad_lines)) } else { text(&names, &rows) };
    io::stdout().write_all(report.as_bytes())?;
    let faults = rows.iter().flat_map(|row| &row.attempts).any(|attempt| attempt.answer.is_err());
    Ok(if bad_lines.is_empty() && !faults { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The problems, and the numbers of the bad lines, which are reported as they are met.
fn read<R: Rules>(
    path: &Path,
    encoding: Encoding,
    variant: Variant,
) -> anyhow::Result<(Vec<Problem<R>>, Vec<usize>)> {
    let (mut problems, mut bad_lines) = (Vec::new(), Vec::new());
    let mut garbled = None;
    each_file(path, encoding, &mut |path, lines| {
        let lines = lines.inspect(|line| {
            garbled = garbled.take().or_else(|| {
                line.as_ref()
                    .ok()
                    .and_then(|line| Some(Flaw::garbled(line.number, &line.text)?.in_file(path)))
            })
        });
        for item in epd::read::<R>(lines, variant) {
            let problem = match item {
                Item::Position(epd) => Problem::new(&epd).map_err(|cause| (epd.line, cause)),
                Item::Error(flaw) => Err((flaw.line, flaw.cause)),
                Item::Warning(flaw) => {
                    say(format_args!("warning: {}", flaw.in_file(path)));
                    continue;
                }
            };
            match problem {
                Ok(problem) => problems.push(problem),
                Err((line, cause)) => {
                    say(format_args!("error: {}", FileError::at_line(path, line, cause)));
                    bad_lines.push(line);
                }
            }
        }
        anyhow::Ok(())
    })?;
    warn(garbled.as_slice());
    ensure!(!problems.is_empty(), FileError::new(path, "it holds no position to solve"));
    Ok((problems, bad_lines))
}

fn solved(rows: &[Row], engine: usize) -> usize {
    rows.iter().filter(|row| row.attempts[engine].solved_after.is_some()).count()
}

fn text(names: &[&str], rows: &[Row]) -> String {
    let cell = |attempt: &Attempt| {
        let mate = if let Some(Score::Mate(moves)) = attempt.score {
            format!(" (mate {moves})")
        } else {
            String::new()
        };
        match (&attempt.answer, attempt.solved_after) {
            (Ok(mv), Some(Effort { time, nodes })) => {
                let nodes = nodes.map(|nodes| format!(" {nodes} nodes")).unwrap_or_default();
                format!("solved {:.3}s{nodes} {mv}{mate}", time.as_secs_f64())
            }
            (Ok(mv), None) => format!("missed {mv}{mate}"),
            (Err(fault), _) => format!("failed: {fault}"),
        }
    };
    let headings = ["Position", "Task"].iter().chain(names).map(|&name| name.into()).collect();
    let body = rows.iter().map(|row| {
        [row.name.clone(), row.task.clone()].into_iter().chain(row.attempts.iter().map(cell)).collect()
    });
    let totals = (0..names.len()).map(|engine| format!("{} of {}", solved(rows, engine), rows.len()));
    let totals = ["Solved".into(), String::new()].into_iter().chain(totals).collect();
    lay_out(&[headings].into_iter().chain(body).chain([totals]).collect::<Vec<_>>(), usize::MAX)
}

fn json(names: &[&str], rows: &[Row], bad_lines: &[usize]) -> Value {
    let attempt = |attempt: &Attempt| {
        json!({
            "solved": attempt.solved_after.is_some(),
            "seconds": attempt.solved_after.map(|effort| effort.time.as_secs_f64()),
            "nodes": attempt.solved_after.and_then(|effort| effort.nodes),
            "move": attempt.answer.as_ref().ok(),
            "fault": attempt.answer.as_ref().err().map(ToString::to_string),
        })
    };
    let position = |row: &Row| json!({ "id": row.name, "task": row.task, "results": row.attempts.iter().map(attempt).collect::<Value>() });
    let engine = |(engine, name): (usize, &&str)| json!({ "name": name, "solved": solved(rows, engine) });
    json!({
        "solved": solved(rows, 0),
        "total": rows.len(),
        "bad_lines": bad_lines,
        "engines": names.iter().enumerate().map(engine).collect::<Value>(),
        "positions": rows.iter().map(position).collect::<Value>(),
    })
}
