//! The library's games, and the moves played in a position, as text.

use tabiya_study::library::{Continuation, Heading, Listing};

use super::answer::{counted, or_blank, percent};
use super::table::{lay_out, with_headings};

pub fn games(Listing { total, rows }: &Listing) -> String {
    let player = |name: &Option<String>, elo: Option<u16>| {
        format!("{}{}", name.as_deref().unwrap_or("?"), or_blank(elo.map(|elo| format!(" ({elo})"))))
    };
    let row = |one: &Heading| {
        let opening = one.eco.as_ref().zip(one.opening.as_ref()).map(|(eco, name)| format!("{eco} {name}"));
        [
            or_blank(one.date.as_ref()),
            player(&one.white, one.white_elo),
            player(&one.black, one.black_elo),
            one.score.clone().unwrap_or(one.result.clone()),
            or_blank(one.event.as_ref()),
            opening.unwrap_or(one.variant.to_string()),
            or_blank(one.time_control.as_ref()),
            one.moves.to_string(),
        ]
    };
    let headings = ["Played", "White", "Black", "Result", "Event", "Opening", "Clock", "Moves"];
    let table = lay_out(&with_headings(headings, rows.iter().map(|one| row(&one.heading))), 7);
    let shown = if rows.len() < *total as usize { format!("{} of ", rows.len()) } else { String::new() };
    format!("{}{shown}{}\n", if rows.is_empty() { "" } else { &table }, counted(*total, "game"))
}

pub fn tree(moves: &[Continuation]) -> String {
    if moves.is_empty() {
        return "No game goes on from this position.\n".into();
    }
    let row = |one: &Continuation| {
        let [games, white, draws, black] =
            [one.games, one.white, one.draws, one.black].map(|count| count.to_string());
        [
            one.san.clone(),
            games,
            white,
            draws,
            black,
            or_blank(one.score.map(percent)),
            or_blank(one.rating),
            or_blank(one.last_year),
        ]
    };
    lay_out(
        &with_headings(
            ["Move", "Games", "1-0", "Draws", "0-1", "Score", "Rating", "Last"],
            moves.iter().map(row),
        ),
        1,
    )
}
