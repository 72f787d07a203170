//! A particular opponent: a page of what their games show, and a sparring partner who plays as they do.

mod dossier;
mod spar;

pub use dossier::{Dossier, Habit, Meeting, Pointer, Portrait, RepeatedFault};
pub use spar::{Prediction, Source, SparMove};

use crate::library::{Filter, Library, Result};
use crate::repertoire::recent_rating;

/// For one whose games give none.
const USUAL_RATING: i32 = 1500;

pub struct Opponent {
    library: Library,
    /// Their games.
    filter: Filter,
    pub name: String,
    pub rating: Option<i32>,
}

impl Opponent {
    /// The filter's player, in the games that it lets through.
    pub fn find(library: &Library, filter: &Filter) -> Result<Self> {
        let name = library.find_player(filter.player.as_deref().unwrap_or_default())?;
        let filter = Filter { player: Some(name.clone()), ..filter.clone() };
        let rating = recent_rating(&library.openings(&filter, 100, 0)?);
        Ok(Self { library: library.clone(), filter, name, rating })
    }

    /// By a whole name, with no look at their games yet.
    pub fn named(library: &Library, name: &str) -> Self {
        let filter = Filter { player: Some(name.into()), ..Filter::default() };
        Self { library: library.clone(), filter, name: name.into(), rating: None }
    }

    /// The one at which the model of people stands in for them.
    pub fn level(&self) -> i32 {
        tabiya_core::human::imitable(self.rating.unwrap_or(USUAL_RATING))
    }
}
