//! The board in the browser: the answers to the questions of its page, and a local server for both.
//!
//! A question about a game carries the game with it. Only the routes of the library and the coach keep anything.

mod analysis;
mod answer;
mod coach;
#[cfg(test)]
mod declarations;
mod files;
mod flat;
mod halves;
mod library;
mod people;
mod played;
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
pub use routes::routes;
#[cfg(feature = "server")]
pub use server::serve;
