//! `tabiya repertoire`

use std::cell::OnceCell;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use serde::Serialize;
use tabiya_core::game::Color;
use tabiya_files::{InFile, keep_apart, replace, spare_others, starts_with_mark};
use tabiya_study::library::{Filter, Library, Side};
use tabiya_study::repertoire::{
    Added, Conflict, Departure, Deviation, Fault, Gaps, MARK, Repertoire, RepertoireSize, usual,
};

use super::answer::{Style, counted, or_blank, percent};
use super::filter::{Occasion, typed_line, word};
use super::input::Decoding;
use super::library::{Location, as_link, open_source, report, status};
use super::progress::Progress;
use super::table::{lay_out, with_headings};

/// Build your opening repertoire, find its faults and gaps, and drill it
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
    /// Whose repertoire: white or black [default: both, where that makes sense]
    #[arg(long, alias = "colour", global = true, value_parser = word::<Side>)]
    color: Option<Side>,
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    style: Style,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add lines, and name any position where you now have two moves
    #[command(group = clap::ArgGroup::new("source").required(true))]
    Add {
        /// PGN with variations, a link to a Lichess study, or - for standard input
        #[arg(group = "source")]
        file: Option<PathBuf>,
        /// One line, such as "1. e4 c5 2. c3"
        #[arg(long, group = "source")]
        moves: Option<String>,
        /// What you have played at least twice in your own games, up to this move
        #[arg(long, group = "source", value_name = "MOVE", num_args = 0..=1, default_missing_value = usual::OWN_MOVES.to_string())]
        from_games: Option<usize>,
        #[command(flatten)]
        decoding: Decoding,
    },
    /// Take out the last move of a line, such as "1. e4 c5 2. c3"
    Remove { moves: String },
    /// Say how large it is, and where you have two moves
    Show,
    /// Write it as PGN, or as a Polyglot book
    Export {
        /// A name that ends in .bin makes a book [default: standard output]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// Replace the file even if it is not an earlier export of PGN
        #[arg(long)]
        force: bool,
    },
    /// Name each of your moves that the engine faults
    Check {
        /// For each position
        #[arg(long, value_name = "N", default_value_t = usual::NODES, value_parser = clap::value_parser!(u64).range(1..))]
        nodes: u64,
    },
    /// List the replies that you have no answer to, the likeliest first
    Gaps {
        /// Of your opponents [default: your own]
        #[arg(long, value_name = "ELO", value_parser = clap::value_parser!(i32).range(1..=4000))]
        rating: Option<i32>,
        /// How many to list
        #[arg(long, value_name = "N", default_value_t = usual::GAPS)]
        limit: usize,
        /// For each suggested answer
        #[arg(long, value_name = "N", default_value_t = usual::NODES, value_parser = clap::value_parser!(u64).range(1..))]
        nodes: u64,
    },
    /// Show where each of your games left it, and who left
    Deviations {
        /// Of the latest games with each colour
        #[arg(long, value_name = "N", default_value_t = usual::DEVIATIONS)]
        limit: usize,
        /// In place of your own names
        #[arg(long, value_name = "NAME")]
        player: Option<String>,
        #[command(flatten)]
        occasion: Occasion,
    },
    /// Play through the lines that are due, typing your moves
    Drill {
        /// Go on even when nothing is due
        #[arg(long)]
        early: bool,
    },
}

/// An answer about one colour's repertoire.
#[derive(Serialize)]
struct Of<T> {
    color: Side,
    #[serde(flatten)]
    answer: T,
}

#[derive(Serialize)]
struct Faults {
    faults: Vec<Fault>,
}

#[derive(Serialize)]
struct Games {
    games: Vec<Deviation>,
}

pub fn run(Arguments { action, color, location, style }: Arguments) -> anyhow::Result<ExitCode> {
    let named =
        || color.map(Color::from).context("say whose repertoire it is, with --color white or --color black");
    match action {
        Action::Add { file, moves, from_games, decoding } => {
            let color = named()?;
            let source = file
                .as_deref()
                .map(|path| Ok::<_, anyhow::Error>((path, open_input(path, &location)?)))
                .transpose()?;
            let mut repertoire = Repertoire::open(&location.open()?, color)?;
            let added = match (source, moves) {
                (Some((path, file)), _) => repertoire.add_pgn(file, decoding.encoding).in_file(path)?,
                (_, Some(moves)) => {
                    let line = typed_line(&moves)?;
                    repertoire.add_line(
                        line.start(),
                        &line.moves().iter().map_while(|&mv| mv).collect::<Vec<_>>(),
                    )?
                }
                _ => repertoire.add_own_games(from_games.unwrap_or(usual::OWN_MOVES))?,
            };
            report(&added.errors, added.bad, file.as_deref().unwrap_or(Path::new("")));
            style.print(&added, added_text)?;
            return Ok(status(added.bad));
        }
        Action::Remove { moves } => {
            let (position, mv) = typed_line(&moves)?
                .steps()
                .last()
                .and_then(|(position, mv)| Some((position, mv?)))
                .context("no move is given")?;
            let mut repertoire = Repertoire::open(&location.open_existing()?, named()?)?;
            repertoire.remove(&position, mv)?;
            style.print(&repertoire.size(), size_text)?;
        }
        Action::Export { output, force } => {
            let library = location.open_existing()?;
            let (color, repertoire) = chosen(&library, Some(named()?.into()))?.remove(0);
            keep_apart(Some(library.path()), output.as_slice())?;
            export(&repertoire, color, output.as_deref(), force, style)?
        }
        Action::Drill { early } => {
            let library = location.open_existing()?;
            let colors: Vec<Color> = chosen(&library, color)?.into_iter().map(|(color, _)| color).collect();
            super::drill::run(&library, &colors, early, style)?
        }
        Action::Show => each(&location, color, style, |repertoire| Ok(repertoire.size()), size_text)?,
        Action::Check { nodes } => {
            let check =
                |repertoire: &Repertoire| Ok(Faults { faults: repertoire.check(nodes, &watcher("moves"))? });
            each(&location, color, style, check, faults_text)?
        }
        Action::Gaps { rating, limit, nodes } => each(
            &location,
            color,
            style,
            |repertoire| Ok(repertoire.gaps(rating, limit, nodes, &|_, _| true)?),
            gaps_text,
        )?,
        Action::Deviations { limit, player, occasion } => {
            let filter = Filter { player, ..occasion.filter() };
            each(
                &location,
                color,
                style,
                |repertoire| Ok(Games { games: repertoire.deviations(&filter, limit)? }),
                deviations_text,
            )?
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// A progress bar, for a job that tells its length once it has begun.
pub fn watcher(unit: &'static str) -> impl Fn(usize, usize) -> bool {
    let progress = OnceCell::new();
    move |done, total| {
        progress.get_or_init(|| Progress::new(unit, 0, total as u64)).update(done as u64, "");
        true
    }
}

fn open_input(path: &Path, location: &Location) -> anyhow::Result<Box<dyn Read>> {
    keep_apart(as_link(path).is_none().then_some(path), &[location.path()?])?;
    open_source(path)
}

/// The one that is named, or all that have a move.
fn chosen(library: &Library, color: Option<Side>) -> anyhow::Result<Vec<(Color, Repertoire)>> {
    let colors = Color::ALL.into_iter().filter(|&one| color.is_none_or(|color| one == color.into()));
    let mut all = colors
        .map(|color| Ok((color, Repertoire::open(library, color)?)))
        .collect::<anyhow::Result<Vec<_>>>()?;
    all.retain(|(_, repertoire)| !repertoire.is_empty());
    let whose = or_blank(color.map(|color| format!(" for {:?}", Color::from(color))));
    ensure!(!all.is_empty(), "there is no repertoire{whose} yet: start one with `tabiya repertoire add`");
    Ok(all)
}

fn each<T: Serialize>(
    location: &Location,
    color: Option<Side>,
    style: Style,
    ask: impl Fn(&Repertoire) -> anyhow::Result<T>,
    text: fn(&T) -> String,
) -> anyhow::Result<()> {
    chosen(&location.open_existing()?, color)?.iter().enumerate().try_for_each(
        |(place, (color, repertoire))| {
            let answer = Of { color: (*color).into(), answer: ask(repertoire)? };
            style.print(&answer, |one| {
                format!("{}{color:?}: {}", if place > 0 { "\n" } else { "" }, text(&one.answer))
            })
        },
    )
}

fn export(
    repertoire: &Repertoire,
    color: Color,
    output: Option<&Path>,
    force: bool,
    style: Style,
) -> anyhow::Result<()> {
    let Some(path) = output else {
        let pgn = repertoire.pgn();
        return match style.json {
            true => style.print(&serde_json::json!({ "pgn": pgn }), |_| String::new()),
            false => Ok(io::stdout().write_all(pgn.as_bytes())?),
        };
    };
    let is_book = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("bin"));
    if !force {
        spare_others(path, |file| !is_book && starts_with_mark(file, &format!("{MARK}{color:?}\"]")))?;
    }
    replace(path, &if is_book { repertoire.polyglot() } else { repertoire.pgn().into() })?;
    style.print(&repertoire.size(), |size| {
        format!("{}: {}\n", path.display(), counted(size.positions as u64, "position"))
    })
}

fn place(line: &str) -> String {
    if line.is_empty() { "At the start".into() } else { format!("After {line}") }
}

fn conflicts_text(conflicts: &[Conflict]) -> String {
    let text = |Conflict { line, moves }: &Conflict| {
        format!(
            "{} you have {}. The first counts as your main move.\n",
            place(&line.text),
            moves.join(" and ")
        )
    };
    conflicts.iter().map(text).collect()
}

fn added_text(Added { moves, known, unreached, conflicts, .. }: &Added) -> String {
    let unreached = or_blank((*unreached > 0).then(|| format!("; no line leads to {unreached} of them yet")));
    format!(
        "added {}, already there {known}{unreached}\n{}",
        counted(*moves, "move"),
        conflicts_text(conflicts)
    )
}

fn size_text(RepertoireSize { positions, lines, conflicts }: &RepertoireSize) -> String {
    format!(
        "your move in {}, along {}\n{}",
        counted(*positions as u64, "position"),
        counted(*lines as u64, "line"),
        conflicts_text(conflicts)
    )
}

pub fn fault_text(Fault { line, remark, better, .. }: &Fault) -> String {
    let better = better
        .as_ref()
        .filter(|better| !remark.contains(*better))
        .map(|better| format!(" Better is {better}."));
    format!("{}\n    {remark}{}\n", line.text, or_blank(better))
}

fn faults_text(Faults { faults }: &Faults) -> String {
    let count = if faults.is_empty() { "no move".into() } else { counted(faults.len() as u64, "move") };
    faults.iter().fold(format!("the engine faults {count}\n"), |text, fault| text + &fault_text(fault))
}

fn gaps_text(Gaps { rating, games, covered, by_move, gaps }: &Gaps) -> String {
    let shares: Vec<_> =
        by_move.iter().zip(1..=10).map(|(&share, number)| format!("{number}: {}", percent(share))).collect();
    let rows = gaps.iter().map(|gap| {
        let games = if gap.out_of > 0 { format!("{} of {}", gap.games, gap.out_of) } else { "model".into() };
        [
            gap.line.text.clone() + if gap.is_past_end { " (past the end)" } else { "" },
            gap.answer.clone(),
            percent(gap.share),
            games,
        ]
    });
    format!(
        "it covers {} of your games to the end of a line, at rating {rating} ({} in the library)\nStill in it at move {}\n{}",
        percent(*covered),
        counted(*games as u64, "game"),
        shares.join(", "),
        lay_out(&with_headings(["Gap", "Answer", "Share", "Games"], rows), 2)
    )
}

fn deviations_text(Games { games }: &Games) -> String {
    let count = |who| games.iter().filter(|game| game.left_by == who).count();
    let rows = games.iter().map(|Deviation { game, left_by, line, played, expected }| {
        let [white, black] =
            [&game.heading.white, &game.heading.black].map(|name| name.as_deref().unwrap_or("?"));
        let who = match left_by {
            Departure::Me => "you",
            Departure::Opponent => "opponent",
            Departure::Nobody => "nobody",
        };
        let expected = or_blank(played.as_ref().map(|_| expected.join(", ")));
        [
            or_blank(game.heading.date.as_ref()),
            format!("{white} - {black}"),
            who.into(),
            or_blank(played.as_ref()),
            expected,
            line.text.clone(),
        ]
    });
    let table =
        lay_out(&with_headings(["Played", "Game", "Left by", "With", "In place of", "Line"], rows), 6);
    format!(
        "of {}, you left it in {} and your opponent in {}\n{}",
        counted(games.len() as u64, "game"),
        count(Departure::Me),
        count(Departure::Opponent),
        if games.is_empty() { "`tabiya library names` shows which games count as yours.\n" } else { &table }
    )
}
