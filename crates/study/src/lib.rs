//! Learning from games: the review of one, the coach for many, and the library that keeps them.

pub mod coach;
#[cfg(feature = "library")]
pub mod library;
pub mod review;
