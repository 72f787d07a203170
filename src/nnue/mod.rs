//! An efficiently updated network, quantised to integers.
//!
//! Each side's view of the position switches some inputs on. The sum of their weights is that side's
//! *accumulator*, which a move changes by a few rows. Both accumulators, clipped, feed a [`Head`] with several
//! outputs. What the inputs mean, and which output is used, is the game's business.

mod accumulators;
mod built_in;
mod format;
mod hidden;
mod kernel;
mod network;
mod shape;

pub use accumulators::{Accumulators, Change};
pub use built_in::BuiltIn;
pub use format::NetworkError;
pub use hidden::{
    FIRST, FIRST_SUM_UNIT, FIRST_UNIT, FirstLayer, HALF, Levels, MAX_TAIL_WEIGHT, Quad, SECOND, TAIL_UNIT,
    Tail,
};
pub use kernel::{Kernel, keep_lanes};
pub use network::{
    BLOCK, Block, FULL_ACTIVATION, MAX_FIRST_WEIGHT, MAX_INPUT_WEIGHT, MAX_OUTPUT_WEIGHT,
    MAX_RELATION_WEIGHT, MOST_ACTIVE_INPUTS, MOST_ACTIVE_RELATIONS, Network, OUTPUT_CENTIPAWNS, OUTPUT_UNIT,
    SUM_UNIT, Weights,
};
pub use shape::{Head, Shape};
