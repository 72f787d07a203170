//! Training data, its file format, and the trainer.
//!
//! `datagen` writes [`Sample`]s to a `data_file`. The `trainer` reads them as a `dataset`, turns them into a
//! `batch` at a time, and fits a floating-point `model`, which is made of `slice`s, to their scores.

mod batch;
mod checkpoint;
mod data_file;
pub mod datagen;
mod dataset;
mod judge;
mod model;
mod playout;
mod sample;
mod slice;
pub mod trainer;
pub mod win_model;

pub use data_file::DataWriter;
use data_file::read_games;
pub use dataset::Dataset;
pub use model::Model;
use sample::{Sample, Sampler};
