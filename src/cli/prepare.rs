//! `tabiya prepare`

use std::process::ExitCode;

use tabiya_core::game::Color;
use tabiya_study::library::Filter;
use tabiya_study::opponent::{Dossier, Opponent, Portrait};
use tabiya_study::repertoire::usual;

use super::answer::{Style, counted, or_blank, percent};
use super::filter::Occasion;
use super::library::Location;
use super::repertoire::{fault_text, watcher};
use super::table::{lay_out, with_headings};

/// Show what a player in the library plays, where that meets your repertoire, and where they go wrong
#[derive(clap::Args)]
pub struct Arguments {
    /// Part of it will do
    name: String,
    #[command(flatten)]
    occasion: Occasion,
    /// How many of their latest games to go by
    #[arg(long, value_name = "N", default_value_t = usual::OPPONENT_GAMES)]
    games: usize,
    /// For each position that is searched
    #[arg(long, value_name = "N", default_value_t = usual::OPPONENT_NODES, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    style: Style,
}

pub fn run(
    Arguments { name, occasion, games, nodes, location, style }: Arguments,
) -> anyhow::Result<ExitCode> {
    let opponent =
        Opponent::find(&location.open_existing()?, &Filter { player: Some(name), ..occasion.filter() })?;
    let dossier = opponent.dossier(games, nodes, &watcher("moves"))?;
    style.print(&dossier, text).map(|()| ExitCode::SUCCESS)
}

fn text(Dossier { name, rating, games, since, until, colors, .. }: &Dossier) -> String {
    let rating = or_blank(rating.map(|rating| format!(", rated {rating}")));
    let span = or_blank(
        since.as_ref().zip(until.as_ref()).map(|(since, until)| format!(", from {since} to {until}")),
    );
    colors.iter().fold(format!("{name}{rating}: {}{span}\n", counted(*games as u64, "game")), |text, one| {
        text + &portrait(one)
    })
}

fn portrait(Portrait { color, games, score, habits, meetings, faults, pointers }: &Portrait) -> String {
    let score = or_blank(score.map(|score| format!(", scoring {}", percent(score))));
    let mut text = format!("\nAs {:?}: {}{score}\n", Color::from(*color), counted(*games as u64, "game"));
    if *games == 0 {
        return text;
    }
    let rows = habits.iter().map(|one| {
        [
            "  ".repeat(one.depth) + &one.line.text,
            or_blank(one.opening),
            one.games.to_string(),
            or_blank(one.score.map(percent)),
        ]
    });
    text += &lay_out(&with_headings(["They play", "Opening", "Games", "Score"], rows), 2);
    let rows = meetings.iter().map(|one| {
        let end = if one.is_unanswered { "you have no answer" } else { "new to them" };
        [one.line.text.clone(), end.into(), percent(one.share), one.games.to_string()]
    });
    text += &match meetings.is_empty() {
        true => format!("\nYou have no repertoire for {:?}.\n", !Color::from(*color)),
        false => {
            "\n".to_owned()
                + &lay_out(&with_headings(["Against your repertoire", "Then", "Chance", "Games"], rows), 2)
        }
    };
    text += if faults.is_empty() {
        "\nNo fault is repeated in their openings.\n"
    } else {
        "\nThey go wrong again and again\n"
    };
    text.extend(faults.iter().map(|one| {
        format!("In {} of {}: {}", one.games, counted(one.out_of, "game"), fault_text(&one.fault))
    }));
    text += if pointers.is_empty() { "" } else { "\nLook at\n" };
    text.extend(
        pointers
            .iter()
            .map(|one| format!("{} ({})\n    {}\n", one.line.text, counted(one.games, "game"), one.reason)),
    );
    text
}
