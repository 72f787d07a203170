//! Playing as an opponent would: their own moves at their own frequencies, and then the model of people.

use rand::seq::IndexedRandom;
use serde::Serialize;
use tabiya_core::game::chess::Chess;
use tabiya_core::game::{Color, History, Rules};
use tabiya_core::human::Mover;
use tabiya_engine::host::unseeded;
use tabiya_engine::{Engine, Limits, Report, Setting};
use tabiya_record::Record;

use super::Opponent;
use crate::coach::mind;
use crate::library::{Continuation, Error, Filter, Position, Result};

/// Of a game, the player's first so many are predicted.
const PREDICTED_MOVES: usize = 10;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SparMove {
    pub uci: String,
    pub san: String,
    pub source: Source,
    /// Their games with this move, and with the position.
    pub games: u32,
    pub out_of: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "SparSource"))]
#[serde(rename_all = "camelCase")]
pub enum Source {
    Games,
    Model,
}

/// How often the likeliest move was the one that the player made.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Prediction {
    pub games: u32,
    pub moves: u32,
    /// By the sparring partner, and by the model of people alone.
    pub spar: u32,
    pub model: u32,
}

impl Opponent {
    /// There is none where their games run out.
    pub fn own_move(&self, position: &Chess) -> Result<Option<SparMove>> {
        let played = self.played(position)?;
        let out_of = played.iter().map(|one| one.games).sum();
        let chosen = played.choose_weighted(&mut unseeded(), |one| one.games).ok().cloned();
        Ok(chosen.map(|Continuation { uci, san, games, .. }| SparMove {
            uci,
            san,
            source: Source::Games,
            games,
            out_of,
        }))
    }

    pub fn reply(&self, history: &History<Chess>) -> Result<SparMove> {
        let position = history.position();
        if let Some(own) = self.own_move(position)? {
            return Ok(own);
        }
        let mut engine = Engine::new()?;
        engine.set_history(history)?;
        [Setting::LimitStrength(true), Setting::Elo(self.level()), Setting::PlaysLikePeople(true)]
            .into_iter()
            .try_for_each(|setting| engine.set(setting).map(drop))?;
        let search = engine.search_to_wait_for(&Limits {
            move_time: Some(std::time::Duration::from_secs(1)),
            ..Limits::default()
        })?;
        let best = search
            .reports()
            .find_map(|report| if let Report::Best { best, .. } = report { best } else { None });
        let mv = best
            .and_then(|text| position.parse_move(&text))
            .ok_or(Error::Refused("the game is over".into()))?;
        Ok(SparMove {
            uci: position.move_text(mv),
            san: position.san(mv),
            source: Source::Model,
            games: 0,
            out_of: 0,
        })
    }

    /// Of their first ten moves in those of some games that are theirs.
    pub fn predict(&self, games: impl Iterator<Item = Record<Chess>>) -> Result<Prediction> {
        let (mut mind, mut prediction) = (mind()?, Prediction::default());
        for record in games {
            let is_theirs = |&side: &Color| {
                record.tags.player(side).is_some_and(|name| name.eq_ignore_ascii_case(&self.name))
            };
            let Some(side) = Color::ALL.into_iter().find(is_theirs) else { continue };
            let mut history = History::new(record.tree.start().clone());
            prediction.games += 1;
            for mv in record.tree.steps().take(2 * PREDICTED_MOVES).map_while(|(_, mv, _)| mv) {
                let position = history.position();
                if position.turn() == side {
                    let likely = mind.likely(&history, Mover::rapid(self.level()));
                    // Of moves that they have played equally often, the model chooses.
                    let played = self.played(position)?;
                    let games =
                        |mv| played.iter().find(|one| one.uci == position.move_text(mv)).map(|one| one.games);
                    let spar = likely.iter().rev().map(|one| one.mv).max_by_key(|&mv| games(mv));
                    prediction.moves += 1;
                    prediction.spar += u32::from(spar == Some(mv));
                    prediction.model += u32::from(likely.first().is_some_and(|one| one.mv == mv));
                }
                history.play(mv);
            }
        }
        Ok(prediction)
    }

    fn played(&self, position: &Chess) -> Result<Vec<Continuation>> {
        let sought = Position { variant: position.variant(), fen: position.fen() };
        self.library.explore(&Filter {
            color: Some(position.turn().into()),
            position: Some(sought),
            ..self.filter.clone()
        })
    }
}
