//! The user's own rating, from their results against the levels that play like people.
//!
//! It is worked out afresh from the library, so it is the same in every browser, and follows a game's deletion.

use serde::Serialize;

use crate::game::{Color, Outcome};
use crate::library::{Filter, Heading, Library, Result};

/// The names that the board gives the two players.
const USER: &str = "You";
const ENGINE: &str = "tabiya";
const FIRST_GUESS: f64 = 1200.0;
/// Of the user's latest games, of any kind.
const GAMES_READ: u32 = 500;

#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OwnRating {
    pub rating: i32,
    /// Those that it rests on.
    pub games: u32,
}

impl OwnRating {
    pub fn of(library: &Library) -> Result<Self> {
        let rows =
            library.list(&Filter { player: Some(USER.into()), ..Filter::default() }, 0, GAMES_READ)?.rows;
        Ok(Self::after(rows.iter().rev().filter_map(|row| rated_result(&row.heading))))
    }

    /// Elo's rule, with steps that start large and settle. Each result is the opponent's rating and the score.
    fn after(results: impl Iterator<Item = [f64; 2]>) -> Self {
        let (rating, games) = results.fold((FIRST_GUESS, 0), |(rating, games), [opponent, score]| {
            let expected = 1.0 / (1.0 + 10_f64.powf((opponent - rating) / 400.0));
            (rating + (700.0 / f64::from(games + 2)).max(32.0) * (score - expected), games + 1)
        });
        Self { rating: rating.round() as i32, games }
    }
}

/// The board gives the engine's side a rating only while the game counts.
fn rated_result(heading: &Heading) -> Option<[f64; 2]> {
    let side = Color::from_white(heading.white.as_deref() == Some(USER));
    let (own, name, rating) = side.fold_wb(
        (&heading.white, &heading.black, heading.black_elo),
        (&heading.black, &heading.white, heading.white_elo),
    );
    let score = f64::from(Outcome::parse(&heading.result)?.half_points(side)) / 2.0;
    (own.as_deref()? == USER && name.as_deref()?.starts_with(ENGINE)).then_some([rating?.into(), score])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_moves_fast_at_first_and_settles_where_the_results_are_even() {
        assert_eq!(OwnRating::after([].into_iter()), OwnRating { rating: 1200, games: 0 });
        assert_eq!(OwnRating::after([[1200.0, 1.0]].into_iter()), OwnRating { rating: 1375, games: 1 });
        let even = OwnRating::after((0..100).map(|game| [1800.0, f64::from(game % 2)]));
        assert!((1770..1830).contains(&even.rating), "{even:?}");
    }

    #[test]
    fn only_a_finished_game_against_a_rated_level_counts() {
        let game = |white: &str, result: &str, white_elo| {
            let (white, black) = (Some(white.into()), Some(USER.into()));
            rated_result(&Heading { white, black, white_elo, result: result.into(), ..Heading::default() })
        };
        assert_eq!(game("tabiya 1500", "0-1", Some(1500)), Some([1500.0, 1.0]));
        assert_eq!(
            [
                game("tabiya 1500", "*", Some(1500)),
                game("tabiya 1500", "0-1", None),
                game("Ann", "0-1", Some(1500))
            ],
            [None; 3]
        );
    }
}
