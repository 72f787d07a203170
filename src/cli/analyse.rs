//! `tabiya analyse`

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::anyhow;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use tabiya_core::game::{History, Parsed, Rules, Variant, with_game};
use tabiya_core::human::{Imitable, Likely, RATINGS, foremost};
use tabiya_core::mate;
use tabiya_core::text::plain_dashes;
use tabiya_engine::protocol::nodes_per_second;
use tabiya_engine::{Limits, Line, Proof, Report, Score, Setting};
use tabiya_record::{Flaw, read_moves};

use super::engines::positive;
use super::progress::warn;
use super::resources::Resources;
use super::table::lay_out;

/// Plies of a line that are shown to a person.
const LINE_SHOWN: usize = 10;
const USUAL_LINES: u16 = 3;
const MOST_LINES: u16 = tabiya_engine::options::MOST_LINES as u16;
const USUAL_TIME: Duration = Duration::from_secs(3);

/// Show a position's best lines, with their scores and winning chances
#[derive(clap::Args)]
pub struct Arguments {
    /// The position [default: the starting position]
    fen: Vec<String>,
    /// chess, chess960, turfwars or trid
    #[arg(long, default_value_t)]
    variant: Variant,
    /// Moves to play first, such as "e4 e5 Nf3"
    #[arg(long, num_args = 1..)]
    moves: Vec<String>,
    /// How many lines to show [default: 3, or with --mate every key]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=i64::from(MOST_LINES)))]
    lines: Option<u16>,
    /// Prove the shortest mate within so many moves, or that there is none
    #[arg(long, value_name = "MOVES", value_parser = clap::value_parser!(u32).range(1..=i64::from(mate::MAX_MOVES)))]
    mate: Option<u32>,
    /// Milliseconds to search for [default: 3000, if no other limit is given]
    #[arg(long, value_name = "MS", value_parser = positive::<u32>)]
    movetime: Option<u32>,
    /// Plies to search to
    #[arg(long, value_name = "N", value_parser = positive::<u32>)]
    depth: Option<u32>,
    /// Positions to search
    #[arg(long, value_name = "N", value_parser = positive::<u64>)]
    nodes: Option<u64>,
    /// Search until Ctrl-C
    #[arg(long, conflicts_with_all = ["movetime", "depth", "nodes", "mate"])]
    infinite: bool,
    /// Also show the moves that people of this Lichess rapid rating would play, in chess
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i32).range(i64::from(*RATINGS.start())..=i64::from(*RATINGS.end())))]
    rating: Option<i32>,
    /// Keep deep results in this file, and start from those that it has
    #[arg(long, value_name = "FILE")]
    analysis_file: Option<String>,
    #[command(flatten)]
    resources: Resources,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Arguments {
    fn limits(&self) -> Limits {
        let &Self { movetime, depth, nodes, mate, infinite, .. } = self;
        let move_time = movetime.map(|time| Duration::from_millis(time.into()));
        let limits = Limits { move_time, depth, nodes, mate, ..Limits::default() };
        if limits.is_endless() && !infinite {
            Limits { move_time: Some(USUAL_TIME), ..limits }
        } else {
            limits
        }
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    with_game!(arguments.variant, G => analyse::<G>(arguments))
}

fn analyse<G: Imitable>(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let history = set_up::<G::Rules>(arguments)?;
    let likely = arguments.rating.map(|rating| likely::<G>(&history, rating)).transpose()?;
    let (position, mut out) = (history.position(), io::stdout());
    let (mut engine, warning) = arguments.resources.engine(arguments.resources.threads())?;
    warn(warning.as_slice());
    let count = arguments.lines.unwrap_or(if arguments.mate.is_some() { MOST_LINES } else { USUAL_LINES });
    engine.set(Setting::MultiPv(count.into()))?;
    engine.set(Setting::ShowWdl(true))?;
    engine.set_history(&history)?;
    engine.set(Setting::AnalysisFile(arguments.analysis_file.clone().unwrap_or_default()))?;
    if !arguments.json {
        let state = history
            .ending()
            .map_or(format!("{:?} to move", position.turn()), |end| format!("{}, {}", end.outcome, end.rule));
        writeln!(out, "{}\n\n{}\n{state}\n", position.diagram().join("\n"), position.fen())?;
    }

    let search = engine.search(&arguments.limits())?;
    let control = search.control.clone();
    ctrlc::set_handler(move || control.stop())?;
    // A finished game has nothing to wait for.
    if position.legal_moves().is_empty() {
        search.stop();
    }
    let live = ProgressBar::no_length().with_style(ProgressStyle::with_template("{msg}")?);
    let (mut lines, mut proof) = (Vec::<Line>::new(), None);
    for report in search.reports() {
        match report {
            Report::Line(line) if !line.moves.is_empty() => {
                lines.retain(|shown| shown.rank != line.rank);
                lines.insert(line.rank - 1, line);
                live.set_message(text(position, &lines));
            }
            Report::Proof(settled) => proof = Some(settled),
            Report::Warning(warning) => live.suspend(|| warn(&[warning])),
            _ => {}
        }
    }
    live.finish_and_clear();
    if arguments.json {
        writeln!(out, "{}", json(&history, &lines, proof.as_ref(), likely.as_deref()))
    } else {
        let conclusion = proof.map(|proof| format!("{}\n", in_san(position, proof)));
        let people =
            arguments.rating.zip(likely).and_then(|(rating, likely)| people_text(position, rating, &likely));
        write!(
            out,
            "{}{}{}",
            text(position, &lines),
            conclusion.unwrap_or_default(),
            people.unwrap_or_default()
        )
    }?;
    Ok(ExitCode::SUCCESS)
}

fn set_up<R: Rules>(arguments: &Arguments) -> anyhow::Result<History<R>> {
    let Parsed { position, repair } = match plain_dashes(&arguments.fen.join(" ")).as_str() {
        "" | "startpos" => Parsed { position: R::start(arguments.variant), repair: None },
        fen => arguments.variant.infer(|variant| R::parse(fen, variant))?,
    };
    warn(repair.as_slice());
    let in_moves = |flaw: &Flaw| format!("in --moves: {}", flaw.cause);
    let record =
        read_moves(&position, &arguments.moves.join(" ")).map_err(|flaw| anyhow!(in_moves(&flaw)))?;
    warn(&record.warnings.iter().map(in_moves).collect::<Vec<_>>());
    Ok(record.tree.history())
}

fn likely<G: Imitable>(history: &History<G::Rules>, rating: i32) -> anyhow::Result<Vec<Likely<G::Move>>> {
    let person =
        G::person()?.ok_or(anyhow!("--rating needs a model of people's moves, which only chess has"));
    Ok(person?.foresee(history, rating))
}

fn people_text<R: Rules>(position: &R, rating: i32, likely: &[Likely<R::Move>]) -> Option<String> {
    let one = |one: &Likely<R::Move>| format!("{} {:.0}%", position.san(one.mv), 100.0 * one.probability);
    let moves: Vec<_> = foremost(likely).iter().map(one).collect();
    (!moves.is_empty()).then(|| format!("People rated {rating} play {}\n", moves.join(", ")))
}

/// A line's score and its chances of a win, a draw and a loss, from White's side.
fn for_white<R: Rules>(position: &R, line: &Line) -> (Score, [u32; 3]) {
    let [win, draw, loss] = line.chances.unwrap_or_default();
    (line.score.for_white(position.turn()), position.turn().fold_wb([win, draw, loss], [loss, draw, win]))
}

fn text<R: Rules>(position: &R, lines: &[Line]) -> String {
    let Some(best) = lines.first() else { return String::new() };
    let row = |line: &Line| {
        let ((score, chances), moves) = (for_white(position, line), position.read_line(&line.moves));
        let chances = chances.map(|thousandths| format!("{:>4}%", (thousandths + 5) / 10)).join(" ");
        // A mate is shown to its end.
        let shown = if matches!(score, Score::Mate(_)) { moves.len() } else { moves.len().min(LINE_SHOWN) };
        vec![format!("{:>7}", score.to_string()), chances, position.line_text(&moves[..shown])]
    };
    let headings = ["  Score", "White  Draw Black", "Line"].map(String::from).to_vec();
    let table = lay_out(&[headings].into_iter().chain(lines.iter().map(row)).collect::<Vec<_>>(), usize::MAX);
    format!(
        "{table}\ndepth {}, {} nodes, {} a second\n",
        best.depth,
        best.nodes,
        nodes_per_second(best.nodes, best.elapsed)
    )
}

/// With its keys as people write them.
fn in_san<R: Rules>(position: &R, mut proof: Proof) -> Proof {
    proof.keys =
        proof.keys.iter().filter_map(|text| position.parse_move(text)).map(|mv| position.san(mv)).collect();
    proof
}

fn json<R: Rules>(
    history: &History<R>,
    lines: &[Line],
    proof: Option<&Proof>,
    likely: Option<&[Likely<R::Move>]>,
) -> Value {
    let position = history.position();
    let one = |line: &Line| {
        let (score, chances) = for_white(position, line);
        let san: Vec<String> =
            position.walk(&position.read_line(&line.moves)).map(|(position, mv)| position.san(mv)).collect();
        json!({ "score": score, "wdl": chances, "depth": line.depth, "san": san, "uci": line.moves })
    };
    let likelihood = |&Likely { mv, probability }: &Likely<R::Move>| json!({ "san": position.san(mv), "uci": position.move_text(mv), "probability": probability });
    json!({
        "fen": position.fen(),
        "ending": history.ending().map(|ending| ending.rule.to_string()),
        "nodes": lines.first().map_or(0, |line| line.nodes),
        "proof": proof.map(|Proof { ruled_out, keys, has_all_keys, .. }| {
            json!({ "ruledOut": ruled_out, "keys": keys, "hasAllKeys": has_all_keys })
        }),
        "lines": lines.iter().map(one).collect::<Value>(),
        "likely": likely.map(|likely| likely.iter().map(likelihood).collect::<Value>()),
    })
}
