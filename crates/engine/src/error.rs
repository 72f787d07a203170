//! Refusals.

use std::fmt::Display;

/// Why the engine refused something. The message names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    #[doc(hidden)]
    pub fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }
}
