//! Measuring and making engines: the referee of one game, the arena for many, and the trainers.

pub mod arena;
pub mod genfens;
pub mod perft;
pub mod referee;
pub mod train;
