//! `tabiya review`

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::ensure;
use clap::ArgGroup;
use tabiya_core::game::Color;
use tabiya_core::game::chess::Chess;
use tabiya_core::human::Mind;
use tabiya_core::text::{one_line, quote};
use tabiya_engine::Limits;
use tabiya_files::{Draft, FileError, Fingerprint, keep_apart, spare_others, starts_with_mark};
use tabiya_record::{RawGame, Record, file_lines, pgn_games};
use tabiya_study::coach::weakness::{self, Game, GameSummary, Weaknesses};
use tabiya_study::review::{
    Done, EXERCISE_ID, Earlier, Ledger, REVIEW_TAG, Review, annotated, exercises, html, review_all,
};

use super::engines::positive;
use super::input::{self, Decoding};
use super::progress::{Progress, warn};
use super::resources::Resources;
use super::weaknesses;

/// Find the mistakes in games, and say why they are mistakes
#[derive(clap::Args)]
#[command(group = ArgGroup::new("files").multiple(true))]
pub struct Arguments {
    /// A PGN file, an archive or a folder of them, or - for standard input
    games: PathBuf,
    #[command(flatten)]
    decoding: Decoding,
    /// Milliseconds for each position
    #[arg(long, value_name = "MS", default_value_t = 100, value_parser = positive::<u32>)]
    movetime: u32,
    /// Nodes for each position, in place of a time
    #[arg(long, value_name = "N", conflicts_with = "movetime", value_parser = positive::<u64>)]
    nodes: Option<u64>,
    /// Write the games with the review's marks, scores and lines added
    #[arg(long, short, value_name = "PGN", group = "files")]
    output: Option<PathBuf>,
    /// Write a report with graphs and diagrams
    #[arg(long, value_name = "FILE", group = "files")]
    html: Option<PathBuf>,
    /// Sum up where this player loses points, and what to work on
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Write that player's mistakes and blunders as exercises
    #[arg(long, value_name = "EPD", requires = "player", group = "files")]
    exercises: Option<PathBuf>,
    /// Go on with a review that was interrupted while writing these files
    #[arg(long, requires = "files")]
    resume: bool,
    /// Replace those files even if they are not from an earlier review
    #[arg(long, requires = "files")]
    force: bool,
    #[command(flatten)]
    resources: Resources,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
}

/// Where the reviews go.
struct Outputs<'a> {
    arguments: &'a Arguments,
    pgn: Option<Draft>,
    html: Option<Draft>,
    exercises: Option<Draft>,
    ledger: Option<Ledger>,
    reviewed: u64,
    /// Those of `--player`, by their numbers.
    games: Vec<Game>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let path = &arguments.games;
    let games = || input::games(std::slice::from_ref(path), arguments.decoding.encoding);
    // A pipe can be read only once, so its games are not counted first.
    let total = if path.is_file() || path.is_dir() { games().count() } else { usize::MAX };
    let mut games = games().peekable();
    games.next_if(Result::is_err).transpose()?;
    ensure!(games.peek().is_some(), FileError::new(path, "it holds no game"));
    let threads = arguments.resources.threads();
    let at_once = threads.min(total);
    let engines = (0..at_once).map(|_| arguments.resources.engine(threads / at_once));
    let (engines, warnings): (Vec<_>, Vec<_>) = engines.collect::<Result<_, _>>()?;
    warn(warnings[0].as_slice());
    let engines =
        engines.into_iter().map(|engine| Ok((engine, Mind::built_in()?))).collect::<io::Result<_>>()?;
    let move_time = arguments.nodes.is_none().then(|| Duration::from_millis(arguments.movetime.into()));
    let limits = Limits { nodes: arguments.nodes, move_time, ..Limits::default() };

    let (mut outputs, earlier) = Outputs::open(arguments)?;
    let (progress, mut status, mut done) = (Progress::new("games", 0, total as u64), ExitCode::SUCCESS, 0);
    let warn = |text: String| progress.say(format_args!("warning: {text}"));
    // The files of the games that are under way.
    let (files, mut failure) = (Mutex::new(VecDeque::new()), None);
    let games = games.map_while(|found| {
        let (file, game) = found.map_err(|cause| failure = Some(cause)).ok()?;
        game.iter().filter_map(RawGame::garbled).for_each(|flaw| warn(flaw.in_file(&file).to_string()));
        files.lock().ok()?.push_back(file);
        Some(game)
    });
    review_all(games, earlier, (engines, &limits), &warn, |game| -> anyhow::Result<()> {
        let path = &files
            .lock()
            .ok()
            .and_then(|mut files| files.pop_front())
            .unwrap_or_else(|| path.as_path().into());
        match game {
            Done::Reviewed { review, fresh } => {
                if let Some((ledger, evaluations)) = outputs.ledger.as_mut().zip(fresh) {
                    ledger.append(&review.record.tree.history(), &evaluations)?;
                }
                for flaw in &review.record.warnings {
                    warn(format!("game {}: {}", review.number, flaw.clone().in_file(path)));
                }
                progress.suspend(|| outputs.add(*review))?;
            }
            Done::Refused(number, flaw) => {
                progress.say(format_args!("error: game {number}: {}", flaw.in_file(path)));
                status = ExitCode::FAILURE;
            }
            Done::Failed(error) => return Err(error.into()),
        }
        done += 1;
        progress.update(done, "");
        Ok(())
    })?;
    drop(progress);
    outputs.finish()?;
    failure.map_or(Ok(status), |cause| Err(cause.into()))
}

impl<'a> Outputs<'a> {
    fn open(arguments: &'a Arguments) -> anyhow::Result<(Self, Earlier)> {
        let paths = [&arguments.output, &arguments.html, &arguments.exercises];
        let named = || paths.into_iter().flatten();
        let progress = named().next().map(|path| path.with_added_extension("progress"));
        let written = named().flat_map(|path| [path.clone(), Draft::path_for(path)]).chain(progress.clone());
        keep_apart(Some(&arguments.games), &written.collect::<Vec<_>>())?;
        for (path, is_ours) in paths.into_iter().zip([is_reviewed_pgn, is_report, are_exercises]) {
            path.iter().filter(|_| !arguments.force).try_for_each(|path| spare_others(path, is_ours))?;
        }
        if let Some(path) = progress.as_ref().filter(|path| path.exists() && !arguments.resume) {
            return Err(
                FileError::new(path, "it holds an unfinished review: add --resume, or delete it").into()
            );
        }
        let settings = Fingerprint::default()
            .with_optional("--movetime", arguments.nodes.is_none().then_some(arguments.movetime))
            .with_optional("--nodes", arguments.nodes)
            .with_optional("--syzygy", arguments.resources.syzygy.as_ref());
        let [pgn, html, exercises] = paths.map(|path| path.as_deref().map(Draft::create).transpose());
        let (pgn, mut html, exercises) = (pgn?, html?, exercises?);
        html.as_mut().map_or(Ok(()), |file| file.write(html::HEAD))?;
        let (ledger, earlier) = progress.map(|path| Ledger::open(&path, &settings)).transpose()?.unzip();
        Ok((
            Self { arguments, pgn, html, exercises, ledger, reviewed: 0, games: Vec::new() },
            earlier.unwrap_or_else(Earlier::nothing),
        ))
    }

    fn add(&mut self, review: Review) -> anyhow::Result<()> {
        self.reviewed += 1;
        self.html.as_mut().map_or(Ok(()), |file| file.write(html::section(&review)))?;
        if let Some(player) = &self.arguments.player {
            let summaries = review.sides_of(player).filter_map(|side| GameSummary::new(&review, side));
            self.games.extend(summaries.map(|summary| (review.number.to_string(), summary)));
            self.exercises.as_mut().map_or(Ok(()), |file| file.write(exercises(&review, player)))?;
        }
        let report = if self.arguments.json { review.to_json().to_string() } else { game_text(&review) };
        self.pgn.as_mut().map_or(Ok(()), |file| file.write(marked(review).to_string()))?;
        Ok(writeln!(io::stdout(), "{report}")?)
    }

    /// A file is replaced only if there were games to fill it from.
    fn finish(mut self) -> anyhow::Result<()> {
        let (report, played) = (Weaknesses::new(&self.games), self.games.len() as u64);
        if let Some((file, player)) =
            self.html.as_mut().zip(self.arguments.player.as_ref()).filter(|_| played > 0)
        {
            file.write(weakness::html::section(player, &report))?;
        }
        for (draft, games) in
            [(self.pgn, self.reviewed), (self.html, self.reviewed), (self.exercises, played)]
        {
            draft.map_or(Ok(()), if games > 0 { Draft::finish } else { Draft::discard })?;
        }
        self.ledger.map_or(Ok(()), Ledger::remove)?;
        let Some(player) = &self.arguments.player else { return Ok(()) };
        ensure!(
            played > 0,
            "{} made no move in these games; the name must be as in their tags",
            quote(player)
        );
        let report = if self.arguments.json {
            format!("{}\n", weaknesses::json(player, &report, &self.games))
        } else {
            weaknesses::text(player, &report)
        };
        Ok(io::stdout().write_all(report.as_bytes())?)
    }
}

fn marked(review: Review) -> Record<Chess> {
    let mut record = annotated(review);
    if record.tags.get(REVIEW_TAG).is_none() {
        record.tags.add(REVIEW_TAG, "1");
    }
    record
}

fn is_reviewed_pgn(file: File) -> bool {
    let mut games = pgn_games(file_lines(file)).peekable();
    games.peek().is_some() && games.all(|game| game.is_ok_and(|game| game.tags.get(REVIEW_TAG).is_some()))
}

fn is_report(file: File) -> bool {
    starts_with_mark(file, html::TITLE)
}

fn are_exercises(file: File) -> bool {
    file_lines(file).all(|line| line.is_ok_and(|line| line.text.contains(EXERCISE_ID)))
}

fn game_text(review: &Review) -> String {
    let [white, black] = [Color::White, Color::Black].map(|side| one_line(review.player(side)));
    let mut text = format!("Game {}: {white} against {black}, {}\n", review.number, review.record.result());
    text.extend(review.opening_text().map(|opening| format!("  {opening}\n")));
    for judged in review.moves.iter().filter(|judged| !judged.is_book) {
        text.extend(judged.comment().map(|comment| format!("  {:<14} {comment}\n", judged.title())));
        text.extend(judged.judgement.map(|_| format!("  {:<14} Better: {}\n", "", judged.better_line())));
        text.extend(judged.findability().map(|share| format!("  {:<14} {share}\n", "")));
    }
    text + &format!(
        "  {white}: {}\n  {black}: {}\n",
        review.scorecard(Color::White),
        review.scorecard(Color::Black)
    )
}
