//! The replies to which a repertoire has no answer.

use serde::Serialize;
use tabiya_core::game::Rules;

use super::traffic::own_rating;
use super::{Examiner, OpeningLine, Repertoire, Watcher, history};
use crate::library::{Error, Result};

const MOST_GAPS: usize = 1000;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Gaps {
    pub rating: i32,
    /// The library's, at that rating.
    pub games: usize,
    /// The share of games that will follow a line to its end.
    pub covered: f64,
    /// The share in which the user will still have their first move, their second, and so on.
    pub by_move: Vec<f64>,
    pub gaps: Vec<Gap>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Gap {
    /// It ends in the reply.
    pub line: OpeningLine,
    /// Of all the user's games with this colour.
    pub share: f64,
    /// The library's with the reply, and with the position before it. With none, the share is the model's.
    pub games: u32,
    pub out_of: u32,
    /// Whether it follows the end of a line.
    pub is_past_end: bool,
    /// The engine's choice, in SAN and as UCI writes it.
    pub answer: String,
    pub answer_uci: String,
}

impl Repertoire {
    /// The `most` likeliest against people of a rating, or of the user's own.
    pub fn gaps(&self, rating: Option<i32>, most: usize, nodes: u64, watcher: Watcher<'_>) -> Result<Gaps> {
        let rating = rating.map_or_else(|| own_rating(&self.library), Ok)?;
        let (traffic, games) = self.traffic_at(rating, watcher)?;
        let exits = || traffic.exits.iter().filter(|exit| exit.is_unanswered);
        let covered =
            (1.0 - exits().filter(|exit| !exit.is_past_end).map(|exit| exit.share).sum::<f64>()).max(0.0);
        let (mut examiner, mut gaps, most) = (Examiner::new(nodes)?, Vec::new(), most.min(MOST_GAPS));
        for exit in exits().take(most) {
            if !watcher(gaps.len(), most) {
                return Err(Error::Refused("it was called off".into()));
            }
            let position = history(&exit.moves).position().clone();
            let Some(&answer) = position.read_line(&examiner.evaluation(&exit.moves)?.line).first() else {
                continue;
            };
            gaps.push(Gap {
                line: OpeningLine::new(&exit.moves),
                share: exit.share,
                games: exit.games[0],
                out_of: exit.games[1],
                is_past_end: exit.is_past_end,
                answer: position.san(answer),
                answer_uci: position.move_text(answer),
            });
        }
        Ok(Gaps { rating, games, covered, by_move: traffic.by_move, gaps })
    }
}
