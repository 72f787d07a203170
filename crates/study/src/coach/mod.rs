//! Many reviews in, and out come a player's weaknesses and the puzzles to mend them.
//!
//! `reviewer` works through the library's games, `weakness` sums up what they show, and `practice` drills it.
//! `schedule` says when a puzzle returns, and `standing` is the user's own rating.

#[cfg(feature = "library")]
pub mod practice;
#[cfg(feature = "library")]
pub mod reviewer;
#[cfg(feature = "library")]
pub(crate) mod schedule;
#[cfg(feature = "library")]
pub mod standing;
pub mod weakness;

#[cfg(feature = "library")]
use tabiya_engine::{Engine, Error};

/// An engine that is made when it is first needed.
#[cfg(feature = "library")]
fn ready(engine: &mut Option<Engine>) -> Result<&mut Engine, Error> {
    let made = engine.take().map_or_else(Engine::new, Ok)?;
    Ok(engine.insert(made))
}

#[cfg(feature = "library")]
pub(crate) fn mind() -> crate::library::Result<tabiya_core::human::Mind> {
    let refusal =
        |cause| crate::library::Error::Refused(format!("cannot load the model of people's moves: {cause}"));
    tabiya_core::human::Mind::built_in().map_err(refusal)
}
