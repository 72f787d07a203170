//! Training data, its file format, and the trainer.
//!
//! `datagen` writes [`Sample`]s to a `data_file`. The `trainer` streams them as a `dataset`, turns them into a
//! `batch` at a time, and fits a `model` to their scores. That starts from an `initial` network, and is made of
//! `slice`s of `rows`, and of `stacks`. The larger errors go back through them as `lessons`, and the `optimiser` moves
//! their weights, in the frame of a `rotation`.

mod batch;
mod checkpoint;
mod data_file;
pub mod datagen;
mod dataset;
mod initial;
mod judge;
mod lessons;
mod matrix;
mod model;
mod optimiser;
pub mod people;
mod playout;
mod rotation;
mod rows;
mod sample;
mod slice;
mod stacks;
pub mod trainer;
mod trees;
pub mod win_model;

pub use data_file::DataWriter;
pub use dataset::Dataset;
pub use initial::initial_network;
pub use model::Model;
pub use rows::USUAL_WEIGHT_DECAY;
use sample::{Sample, Sampler};
pub use trees::Sampling;
