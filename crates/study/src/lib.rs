//! Learning from games: the review of one, the coach for many, the library that keeps them, and
//! preparation for the next.

pub mod coach;
#[cfg(feature = "library")]
pub mod library;
#[cfg(feature = "library")]
pub mod opponent;
#[cfg(feature = "library")]
pub mod repertoire;
pub mod review;
#[cfg(feature = "sync")]
pub mod sync;
