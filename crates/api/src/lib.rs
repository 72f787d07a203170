//! What the bindings for JavaScript, Python and C offer, so that they need no logic of their own.
//!
//! A [`Session`] takes a request in JSON, and starts a [`Task`], which sends [`Event`]s. `docs/embedding.md` lists them.

mod position;
mod request;
mod session;
mod task;

pub use session::Session;
pub use task::{Event, Task};

/// Why a request has no answer.
#[derive(Debug)]
pub struct Refusal(pub String);

impl<E: std::error::Error> From<E> for Refusal {
    fn from(cause: E) -> Self {
        Self(cause.to_string())
    }
}

pub type Answer<T> = Result<T, Refusal>;
