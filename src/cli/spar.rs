//! `tabiya spar`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use tabiya_core::game::{Color, Rules, Variant};
use tabiya_study::library::{Filter, Side};
use tabiya_study::opponent::{Opponent, Prediction, Source};

use super::answer::{Style, counted, percent};
use super::drill::{Typed, read_typed};
use super::filter::{Occasion, typed_line, word};
use super::input::{Decoding, games};
use super::library::Location;
use super::progress::say;

/// Play against a player of the library, typing your moves: their own openings, and then people at their rating
#[derive(clap::Args)]
pub struct Arguments {
    /// Part of it will do
    name: String,
    /// Yours: white or black
    #[arg(long, alias = "colour", default_value = "white", value_parser = word::<Side>)]
    color: Side,
    /// Start after these, such as "1. e4 c5"
    #[arg(long, default_value = "", hide_default_value = true)]
    moves: String,
    /// Do not play, but say how often the likeliest move is the one that they made in these games
    #[arg(long, value_name = "FILE", conflicts_with_all = ["color", "moves"])]
    predict: Option<PathBuf>,
    #[command(flatten)]
    decoding: Decoding,
    #[command(flatten)]
    occasion: Occasion,
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    style: Style,
}

pub fn run(
    Arguments { name, color, moves, predict, decoding, occasion, location, style }: Arguments,
) -> anyhow::Result<ExitCode> {
    let opponent =
        Opponent::find(&location.open_existing()?, &Filter { player: Some(name), ..occasion.filter() })?;
    match predict {
        Some(path) => {
            let read = games(&[path], decoding.encoding).map(|found| {
                let (file, raw) = found?;
                raw.and_then(|raw| raw.resolve_as_tagged(Variant::Chess)).map_err(|flaw| flaw.in_file(&file))
            });
            let prediction = opponent.predict(read.collect::<Result<Vec<_>, _>>()?.into_iter())?;
            ensure!(prediction.moves > 0, "the file has no move of {}", opponent.name);
            style.print(&prediction, |&Prediction { games, moves, spar, model }| {
                let [spar, model] = [spar, model].map(|hits| percent(f64::from(hits) / f64::from(moves)));
                format!(
                    "{moves} moves in {}: Spar predicts {spar}, and the model of people alone {model}\n",
                    counted(games, "game")
                )
            })?;
        }
        None => play(&opponent, color.into(), &moves, style)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn play(opponent: &Opponent, color: Color, moves: &str, style: Style) -> anyhow::Result<()> {
    let mut history = typed_line(moves)?;
    say(format_args!(
        "You are {color:?} against {}. Type your move, ? for the board, or quit.",
        opponent.name
    ));
    while history.ending().is_none() {
        let position = history.position().clone();
        if position.turn() == color {
            match read_typed(&position)? {
                Typed::Move(mv) => history.play(mv),
                Typed::Question => say(position.diagram().join("\n")),
                Typed::End => return Ok(()),
            }
            continue;
        }
        let reply = opponent.reply(&history)?;
        style.print(&reply, |reply| {
            let grounds = match reply.source {
                Source::Games => format!("in {} of their {}", reply.games, counted(reply.out_of, "game")),
                Source::Model => format!("as people rated {} play", opponent.level()),
            };
            format!("{} {} ({grounds})\n", position.move_label(), reply.san)
        })?;
        history.play_text(&reply.uci)?;
    }
    let result = history.ending().map(|ending| ending.outcome.to_string());
    style.print(&serde_json::json!({ "result": result }), |_| result.clone().unwrap_or_default() + "\n")
}
