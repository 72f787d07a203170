//! An efficiently updated network, quantised to integers.
//!
//! Each side's view of the position switches some inputs on. The sum of their weights is that side's
//! *accumulator*, which a move changes by a few rows. Both accumulators, clipped, feed a [`Head`] with several
//! outputs. What the inputs mean, and which output is used, is the game's business.

mod accumulators;
mod block;
mod built_in;
mod error;
mod format;
mod hidden;
mod kernel;
mod network;
mod shape;

pub use accumulators::{Accumulators, Change};
pub use block::{BLOCK, Block, FULL_ACTIVATION};
pub use built_in::BuiltIn;
pub use error::NetworkError;
pub use hidden::{
    FIRST, FIRST_SUM_UNIT, FIRST_UNIT, FirstLayer, HALF, LayerStack, Levels, MAX_STACK_WEIGHT, Quad, SECOND,
    STACK_UNIT,
};
pub use kernel::{Kernel, keep_lanes};
pub use network::{
    MAX_FIRST_WEIGHT, MAX_INPUT_WEIGHT, MAX_OUTPUT_WEIGHT, MAX_RELATION_WEIGHT, MOST_ACTIVE_INPUTS,
    MOST_ACTIVE_RELATIONS, Network, OUTPUT_CENTIPAWNS, OUTPUT_UNIT, SUM_UNIT, Weights,
};
pub use shape::{Head, Shape};
