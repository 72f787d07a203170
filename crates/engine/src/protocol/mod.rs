//! UCI messages as types, parsed and printed, for both ends of the pipe.

mod command;
mod go;
mod reply;

use std::num::IntErrorKind;

pub use command::{Command, GenFens, Setup};
pub use reply::{Reply, nodes_per_second};

/// Reads a whole number of any size, saturating at 64 bits.
fn number(word: &str) -> Option<i64> {
    match word.parse::<i64>().map_err(|error| *error.kind()) {
        Ok(number) => Some(number),
        Err(IntErrorKind::PosOverflow) => Some(i64::MAX),
        Err(IntErrorKind::NegOverflow) => Some(i64::MIN),
        Err(_) => None,
    }
}

/// The same number as a count: not negative, and saturating at 32 bits.
fn count(number: i64) -> u32 {
    number.clamp(0, u32::MAX.into()) as u32
}

/// The same number as a time in milliseconds, not negative.
fn milliseconds(number: i64) -> std::time::Duration {
    std::time::Duration::from_millis(number.max(0) as u64)
}
