//! The user's own rating, from their results against the levels that play like people.
//!
//! It is worked out afresh from the library, so it is the same in every browser, and follows a game's deletion.

use serde::{Deserialize, Serialize};
use tabiya_core::elo::expected_score;

use crate::library::{Library, Result};

const FIRST_GUESS: f64 = 1200.0;

/// On the scale of those levels, which is Lichess rapid.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct OwnRating {
    pub rating: i32,
    /// Those that it rests on.
    pub games: usize,
    /// The oldest first.
    pub history: Vec<RatedGame>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct RatedGame {
    pub id: String,
    pub before: i32,
    pub after: i32,
}

impl OwnRating {
    /// Elo's rule, with steps that start large and settle.
    pub fn of(library: &Library) -> Result<Self> {
        let (mut rating, mut history) = (FIRST_GUESS, Vec::new());
        for (id, state, elos) in library.states()? {
            let Some([opponent, score]) = rated_result(&state, elos) else { continue };
            let before = rating.round() as i32;
            rating +=
                (700.0 / (history.len() + 2) as f64).max(32.0) * (score - expected_score(rating - opponent));
            history.push(RatedGame { id, before, after: rating.round() as i32 });
        }
        Ok(Self { rating: rating.round() as i32, games: history.len(), history })
    }
}

/// As much of the board's state of a game as a rating needs. `page/state/game.js` describes it.
#[derive(Deserialize)]
struct State {
    version: u32,
    play: Play,
}

#[derive(Deserialize)]
struct Play {
    engines: [String; 1],
    level: f64,
    loaded: bool,
    unrated: Option<String>,
    ending: Ending,
}

#[derive(Deserialize)]
struct Ending {
    winner: Option<String>,
}

/// The opponent's rating, and the score.
fn rated_result(state: &str, [white_elo, black_elo]: [Option<u16>; 2]) -> Option<[f64; 2]> {
    let State { version, play: Play { engines: [engine], level, loaded, unrated, ending } } =
        serde_json::from_str(state).ok()?;
    // Version 2 gave the engine's side an Elo tag only while the game counted.
    let engines_elo = if engine == "white" { white_elo } else { black_elo };
    let is_rated = if version == 2 { engines_elo.is_some() && !loaded } else { unrated.is_none() };
    is_rated.then(|| [level, ending.winner.map_or(0.5, |winner| f64::from(winner != engine))])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::Entry;

    #[test]
    fn a_game_saved_by_version_2_counts_if_its_engine_has_a_rating() {
        let (library, _folder) = Library::with_games("");
        let play = r#"{"engines": ["black"], "level": 1200, "loaded": false, "ending": {"winner": "white"}}"#;
        for (id, pgn) in [("rated", "[BlackElo \"1200\"] 1. e4 1-0"), ("hinted", "1. d4 1-0")] {
            let state = Some(format!(r#"{{"version": 2, "play": {play}}}"#));
            library.save(&Entry { id: id.into(), revision: 0, pgn: pgn.into(), state }).unwrap();
        }
        let history = vec![RatedGame { id: "rated".into(), before: 1200, after: 1375 }];
        assert_eq!(OwnRating::of(&library).unwrap(), OwnRating { rating: 1375, games: 1, history });
    }
}
