//! A position as a request gives it, and as it is described.

use serde::Deserialize;
use serde_json::{Value, json};
use tabiya_core::game::{History, Rules, Variant};

use crate::Answer;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Position {
    pub variant: Variant,
    /// The usual start if there is none.
    pub fen: Option<String>,
    /// In UCI's notation, or as people write them.
    pub moves: Vec<String>,
}

impl Position {
    pub fn history<R: Rules>(&self) -> Answer<History<R>> {
        let parsed =
            self.fen.as_ref().map(|fen| self.variant.infer(|variant| R::parse(fen, variant))).transpose()?;
        let mut history =
            History::new(parsed.map_or_else(|| R::start(self.variant), |parsed| parsed.position));
        for text in &self.moves {
            let now = history.position();
            match now.parse_move(text).or_else(|| now.parse_san(text)) {
                Some(mv) => history.play(mv),
                None => history.play_text(text)?,
            }
        }
        Ok(history)
    }
}

pub fn describe<R: Rules>(history: &History<R>) -> Value {
    let now = history.position();
    let moves =
        now.legal_moves().into_iter().map(|mv| json!({ "uci": now.move_text(mv), "san": now.san(mv) }));
    let ending = history
        .ending()
        .map(|end| json!({ "result": end.outcome.to_string(), "rule": end.rule.to_string() }));
    json!({ "fen": now.fen(), "turn": now.turn().to_string(), "moves": moves.collect::<Value>(), "ending": ending })
}
