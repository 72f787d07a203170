//! Many reviews in, and out come a player's weaknesses and the puzzles to mend them.
//!
//! `reviewer` works through the library's games, `weakness` sums up what they show, and `practice` drills it.
//! `standing` is the user's own rating.

#[cfg(feature = "library")]
pub mod practice;
#[cfg(feature = "library")]
pub mod reviewer;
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
