//! An efficiently updated network, quantised to integers.
//!
//! Each side's view of the position switches some inputs on. The sum of their weights is that side's
//! *accumulator*, which a move changes by a few rows. Both accumulators, clipped and squared, feed one of
//! several output layers. What the inputs mean, and which output is used, is the game's business.

mod accumulators;
mod format;
mod kernel;
mod network;

pub use accumulators::Accumulators;
pub use format::NetworkError;
pub use kernel::Kernel;
pub use network::{
    BLOCK, Block, FULL_ACTIVATION, MAX_INPUT_WEIGHT, MAX_OUTPUT_WEIGHT, MAX_RELATION_WEIGHT,
    MOST_ACTIVE_INPUTS, MOST_ACTIVE_RELATIONS, Network, OUTPUT_CENTIPAWNS, OUTPUT_UNIT, SUM_UNIT, Shape,
    Weights,
};
