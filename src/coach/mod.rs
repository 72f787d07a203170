//! Many reviews in, and out come a player's weaknesses.

pub mod weakness;
