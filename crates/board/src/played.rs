//! A line of play as the page names it, and its moves as the page shows them.

use serde::{Deserialize, Serialize};
use tabiya_core::game::{Color, ColorName, Ending, History, Rules, Variant};
use tabiya_core::with_rules;

use super::{Answer, Refusal};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Played {
    pub variant: Variant,
    /// The usual start if there is none.
    fen: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
    /// Whether it is a point of a timed match, which is never drawn.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub in_match: bool,
}

impl Played {
    pub fn history<R: Rules>(&self) -> Answer<History<R>> {
        check_length(self.moves.len())?;
        let mut history = History::new(start(self.variant, self.fen.as_deref())?);
        self.moves.iter().try_for_each(|text| history.play_text(text))?;
        Ok(history)
    }

    pub fn ending<R: Rules>(&self, history: &History<R>) -> Option<Ending> {
        if self.in_match { history.official_ending() } else { history.bounded_ending() }
    }
}

pub fn start<R: Rules>(variant: Variant, fen: Option<&str>) -> Answer<R> {
    let parsed = fen.map(|fen| R::parse(fen, variant)).transpose()?;
    Ok(parsed.map_or_else(|| R::start(variant), |parsed| parsed.position))
}

pub fn check_length(plies: usize) -> Answer<()> {
    tabiya_record::check_size(plies, plies).map_err(Refusal)
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ply {
    /// In UCI's notation.
    pub r#move: String,
    pub san: String,
    pub number: u32,
    #[serde(with = "ColorName")]
    #[cfg_attr(test, ts(as = "ColorName"))]
    side: Color,
}

impl Ply {
    /// `None` is a pass.
    pub fn new<R: Rules>(position: &R, mv: Option<R::Move>) -> Self {
        let (text, san) =
            mv.map_or(("0000".into(), "--".into()), |mv| (position.move_text(mv), position.san(mv)));
        Self { r#move: text, san, number: position.move_number(), side: position.turn() }
    }
}

pub fn spell(played: Played) -> Answer<Vec<Ply>> {
    with_rules!(played.variant, R => {
        Ok(played.history::<R>()?.steps().map(|(position, mv)| Ply::new(&position, mv)).collect())
    })
}
