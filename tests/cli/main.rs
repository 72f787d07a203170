//! The built binary, driven as its users drive it.
//!
//! Tests marked `#[ignore]` need the public test data, in `../shared/data` or where `TABIYA_TEST_DATA` says.

mod analysis;
mod benchmarks;
#[cfg(unix)]
mod faults;
mod human;
mod library;
mod matches;
mod notation;
mod openbench;
mod preparation;
mod public_data;
mod ratings;
mod resaved;
mod resume;
mod reviews;
mod saved_files;
mod searches;
mod server;
#[cfg(feature = "board")]
mod stores;
mod suites;
mod support;
mod sync;
mod training;
mod tuning;
mod uci;
mod upgrade;
mod variants;
