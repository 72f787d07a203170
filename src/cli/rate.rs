//! `tabiya rate`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use tabiya_core::text::quote;
use tabiya_lab::arena::ratings::{Pool, Rating, RatingList};

use super::input::{self, Decoding};
use super::progress::{say, warn};
use super::table::lay_out;

/// Make a rating list from the results in PGN files
#[derive(clap::Args)]
pub struct Arguments {
    /// Games by any players. Only their names and results are read
    #[arg(required = true, value_name = "PGN")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    decoding: Decoding,
    /// The player whose rating is fixed, and whom the errors are measured from [default: the average player]
    #[arg(long, short = 'A', value_name = "NAME")]
    anchor: Option<String>,
    /// The anchor's rating, or without one the average
    #[arg(long, short = 'a', alias = "average", value_name = "ELO", default_value_t = 0.0)]
    #[arg(allow_negative_numbers = true, value_parser = |text: &str| elo(text, 100_000.0))]
    rating: f64,
    /// What having White is worth [default: estimated from the games]
    #[arg(long, short = 'w', value_name = "ELO")]
    #[arg(allow_negative_numbers = true, value_parser = |text: &str| elo(text, 1000.0))]
    white_advantage: Option<f64>,
    /// Print the list as one JSON object
    #[arg(long)]
    json: bool,
}

fn elo(text: &str, most: f64) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|elo: &f64| elo.abs() <= most)
        .ok_or(format!("it needs a number from -{most} to {most}"))
}

/// A game that cannot be read is reported and skipped, and fails the command at the end.
pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (mut pool, mut flaws) = (Pool::default(), Vec::new());
    let mut garbled = None;
    for found in input::games(&arguments.files, arguments.decoding.encoding) {
        match found? {
            (file, Ok(game)) => {
                garbled = garbled.or_else(|| Some(game.garbled()?.in_file(&file)));
                pool.add(&game);
            }
            (file, Err(flaw)) => flaws.push(flaw.in_file(&file)),
        }
    }
    warn(garbled.as_slice());
    warn(&flaws);
    ensure!(pool.games > 0, "no game has a result and two different names, in its White and Black tags");
    if pool.skipped > 0 {
        say(format_args!(
            "warning: games left out for want of a result or of two different names: {}",
            pool.skipped
        ));
    }
    let find = |name: &str| pool.find(name).with_context(|| format!("no player is called {}", quote(name)));
    let anchor = arguments.anchor.as_deref().map(find).transpose()?;

    let RatingList { ratings, white_advantage } = pool.results.rate(anchor, arguments.white_advantage);
    let shifted = ratings.into_iter().map(|rating| Rating { elo: rating.elo + arguments.rating, ..rating });
    let mut players: Vec<_> = pool.names.iter().map(String::as_str).zip(shifted).collect();
    players.sort_by(|(_, a), (_, b)| a.group.cmp(&b.group).then(b.elo.total_cmp(&a.elo)));
    let list = List { pool: &pool, players, white_advantage };
    if let groups @ 2.. = list.groups() {
        say(format_args!(
            "warning: no game links these {groups} groups of players, so compare ratings only within one"
        ));
    }
    let report = if arguments.json { format!("{}\n", list.json()) } else { list.text() };
    io::stdout().write_all(report.as_bytes())?;
    Ok(if flaws.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A rating and its error, for a table. The games of one who has won or lost them all give only a bound.
pub fn rating_cells(Rating { elo, error, tally, .. }: &Rating) -> [String; 2] {
    let bound = match tally.games {
        [0, 0, _] if error.is_some() => ">",
        [_, 0, 0] if error.is_some() => "<",
        _ => "",
    };
    [format!("{bound}{}", elo.round() as i64), error.map_or("-".into(), |error| format!("{error:.0}"))]
}

struct List<'a> {
    pool: &'a Pool,
    /// By group, and then the best first.
    players: Vec<(&'a str, Rating)>,
    white_advantage: (f64, Option<f64>),
}

impl List<'_> {
    fn groups(&self) -> usize {
        self.players.last().map_or(0, |(_, rating)| rating.group + 1)
    }

    fn text(&self) -> String {
        let row = |((name, rating), rank): (&(&str, Rating), usize)| {
            let ([elo, error], Rating { tally, group, .. }) = (rating_cells(rating), rating);
            let share = |part: f64| format!("{:.0}%", 100.0 * part / tally.played() as f64);
            let (points, games) = (tally.points().to_string(), tally.played().to_string());
            let (score, draws) = (share(tally.points()), share(tally.games[1] as f64));
            [
                rank.to_string(),
                (*name).into(),
                elo,
                error,
                points,
                games,
                score,
                draws,
                (group + 1).to_string(),
            ]
        };
        let headings =
            ["#", "Player", "Rating", "+/-", "Points", "Games", "Score", "Draws", "Group"].map(String::from);
        let columns = headings.len() - usize::from(self.groups() == 1);
        let ranked =
            self.players.chunk_by(|a, b| a.1.group == b.1.group).flat_map(|group| group.iter().zip(1..));
        let rows = [headings].into_iter().chain(ranked.map(row)).map(|cells| cells[..columns].to_vec());
        let (advantage, error) = self.white_advantage;
        let error = error.map_or(", as given".into(), |error| format!(" +/- {error:.0}"));
        let table = lay_out(&rows.collect::<Vec<_>>(), 2);
        format!(
            "{table}\n{} games. White's advantage: {}{error}\n",
            self.pool.games,
            advantage.round() as i64
        )
    }

    fn json(&self) -> Value {
        let player = |(name, Rating { elo, error, tally, group }): &(&str, Rating)| {
            let [losses, draws, wins] = tally.games;
            json!({
                "name": name,
                "rating": elo,
                "rating_error": error,
                "games": tally.played(),
                "points": tally.points(),
                "wins": wins,
                "draws": draws,
                "losses": losses,
                "group": group + 1,
            })
        };
        json!({
            "games": self.pool.games,
            "skipped": self.pool.skipped,
            "white_advantage": self.white_advantage.0,
            "white_advantage_error": self.white_advantage.1,
            "players": self.players.iter().map(player).collect::<Value>(),
        })
    }
}
