//! What comes of reading a position.

use crate::text::quote;

/// Why a position or a move was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PositionError(pub(crate) String);

impl PositionError {
    pub(super) fn bad_fen(text: &str, cause: &str) -> Self {
        Self(format!("bad FEN {}: {cause}", quote(text)))
    }

    /// The message without the position's text.
    pub fn cause(&self) -> &str {
        self.0.split_once("': ").map_or(&self.0, |(_, cause)| cause)
    }
}

/// A position read from text.
#[derive(Debug)]
pub struct Parsed<R> {
    pub position: R,
    /// What had to be changed to make it playable.
    pub repair: Option<String>,
}
