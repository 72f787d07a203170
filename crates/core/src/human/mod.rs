//! How people play chess: the probability of each move, at any rating.
//!
//! `features` says what the model is told, and `model` is the network. A [`Mind`] runs the two, `person` plays
//! by them with `manners`, and `rating` works back from moves to their player.

mod features;
mod manners;
mod mind;
mod model;
mod person;
mod rating;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

pub use features::{FEATURE_SET, MOVE_SIZES, Mover, POSITION_SIZES, Situation, UNIT, row_counts};
pub use manners::{Decision, is_hopeless};
pub use mind::{Likely, Mind, evaluator, foremost};
pub use model::Model;
pub use person::{Choice, Imitable, Person, Turn};
pub use rating::Evidence;

/// The Lichess rapid ratings that there are games enough to imitate.
pub const RATINGS: RangeInclusive<i32> = 600..=2600;

/// The nearest of them.
pub fn imitable(rating: i32) -> i32 {
    rating.clamp(*RATINGS.start(), *RATINGS.end())
}
