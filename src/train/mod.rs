//! Training data, its file format, and the trainer.
//!
//! `datagen` writes [`Sample`]s to a `data_file`. The `trainer` reads them as a `dataset`, turns them into a
//! `batch` at a time, and fits a `model` to their scores. That starts as a `seedling`, and is made of `slice`s
//! of `rows`.

mod batch;
mod checkpoint;
mod data_file;
pub mod datagen;
mod dataset;
mod judge;
mod model;
mod playout;
mod rows;
mod sample;
mod seedling;
mod slice;
pub mod trainer;
mod trees;
pub mod win_model;

pub use data_file::DataWriter;
use data_file::read_games;
pub use dataset::Dataset;
pub use model::Model;
use sample::{Sample, Sampler};
pub use seedling::seedling;
pub use trees::Sampling;
