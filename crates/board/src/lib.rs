//! The board in the browser: the answers to the questions of its page, and a local server for both.
//!
//! A question about a game carries the game with it. Only the routes of the library and the coach keep anything.

mod analysis;
mod answer;
#[cfg(feature = "library")]
mod coach;
#[cfg(all(test, feature = "library"))]
mod declarations;
mod files;
mod flat;
mod halves;
#[cfg(feature = "library")]
mod library;
mod people;
mod played;
#[cfg(feature = "library")]
mod preparation;
mod routes;
mod scene;
#[cfg(feature = "server")]
mod server;
mod thinking;
mod verdict;

pub use analysis::{Analyst, Finding};
use answer::Answer;
pub use answer::{Asker, Handler, Question, Refusal, Route};
#[cfg(feature = "library")]
pub use routes::library_routes;
pub use routes::{file_routes, game_routes};
#[cfg(feature = "server")]
pub use server::serve;
