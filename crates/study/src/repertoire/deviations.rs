//! Where the user's games left their repertoire.

use serde::Serialize;
use tabiya_core::game::Rules;

use super::{OpeningLine, Repertoire, start};
use crate::library::{Filter, Opened, Result, Row};

const MOST_GAMES: usize = 10_000;
const MOST_PLIES: usize = 120;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Deviation {
    pub game: Row,
    pub left_by: Departure,
    /// The game up to and with the move that left, or as far as the repertoire went.
    pub line: OpeningLine,
    /// That move, such as `3... a6`, and what the repertoire has in its place.
    pub played: Option<String>,
    pub expected: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Departure {
    Me,
    Opponent,
    /// The line or the game came to its end.
    Nobody,
}

impl Repertoire {
    /// Of the user's `most` latest games with its colour. A game that finds its way back has not left.
    pub fn deviations(&self, filter: &Filter, most: usize) -> Result<Vec<Deviation>> {
        let mine = filter.player.is_none().then_some(true);
        let filter = Filter { mine, color: Some(self.color.into()), ..filter.clone() };
        let games = self.library.openings(&filter, most.min(MOST_GAMES), MOST_PLIES)?;
        let deviation = |game: &Opened| {
            let positions =
                start().walk(&game.moves).map(|(position, mv)| position.after(mv)).collect::<Vec<_>>();
            let plies = positions.iter().rposition(|position| self.holds(position)).map_or(0, |ply| ply + 1);
            let place = plies.checked_sub(1).map_or(0, |ply| self.places[&positions[ply].key()]);
            let (position, expected) = (&self.nodes[place].position, self.sans(place));
            let played = game.moves.get(plies).filter(|_| !expected.is_empty());
            let left_by = match played {
                None => Departure::Nobody,
                Some(_) if self.is_own_turn(place) => Departure::Me,
                Some(_) => Departure::Opponent,
            };
            let line = OpeningLine::new(&game.moves[..plies + usize::from(played.is_some())]);
            let played = played.map(|&mv| {
                format!(
                    "{} {}",
                    positions.get(plies.wrapping_sub(1)).unwrap_or(position).move_label(),
                    position.san(mv)
                )
            });
            Ok(Deviation { game: self.library.row_of(game)?, left_by, line, played, expected })
        };
        games.iter().map(deviation).collect()
    }
}
