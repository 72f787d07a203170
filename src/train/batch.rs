//! Samples, turned into the network's inputs and the outputs wanted from it.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use shakmaty::{Role, Square};

use super::Sample;
use crate::game::ByColor;
use crate::game::chess::features::{PIECE_SQUARES, View, output_bucket};
use crate::game::chess::value;
use crate::nnue::{OUTPUT_CENTIPAWNS, Shape};

const MOST_MEN: usize = 32;

/// One side's view of one sample.
#[derive(Clone, Copy)]
pub struct Sight {
    inputs: [u16; MOST_MEN],
    count: u8,
    /// The row of output weights that this side's accumulator feeds.
    pub output_row: u16,
    /// The sample's place in the batch.
    pub sample: u32,
}

impl Sight {
    #[inline(always)]
    pub fn inputs(&self) -> &[u16] {
        &self.inputs[..self.count.into()]
    }
}

/// What the network should make of one sample. Scores are in units of the network's output.
#[derive(Clone, Copy)]
pub struct Goal {
    pub material: f32,
    pub output: usize,
    /// The mover's expected share of the point.
    pub expectation: f32,
}

pub struct Batch {
    /// Grouped by king bucket, so that the weights in use stay in the cache, and by number of men, so that
    /// the loops over them are predictable.
    pub sights: Vec<Sight>,
    pub goals: Vec<Goal>,
}

/// From a score to an expected share of the point. The loss is measured after this, so that an error counts
/// for most where it could change the result.
pub fn sigmoid(score: f32) -> f32 {
    1.0 / (1.0 + (-score).exp())
}

impl Batch {
    /// `result_weight` is how much a game's result counts against the score, where a sample has both.
    pub fn new(samples: &[Sample], shape: Shape, result_weight: f32) -> Self {
        let mut groups = vec![Vec::new(); shape.inputs / PIECE_SQUARES * (MOST_MEN + 1)];
        let mut goals = Vec::with_capacity(samples.len());
        for (sample, place) in samples.iter().zip(0..) {
            let (mover, men): (_, ArrayVec<_, MOST_MEN>) = (sample.turn(), sample.men().collect());
            let (mut kings, mut material) = (ByColor::new_with(|_| Square::A1), 0);
            for &(square, piece) in &men {
                kings[piece.color] =
                    select_unpredictable(piece.role == Role::King, square, kings[piece.color]);
                material += value(piece.role) * select_unpredictable(piece.color == mover, 1, -1);
            }
            let output = output_bucket(men.len(), shape);
            for (side, row) in [mover, !mover].into_iter().zip(shape.output_rows(output)) {
                let (view, mut inputs) = (View::new(side, kings[side], shape), [0; MOST_MEN]);
                inputs
                    .iter_mut()
                    .zip(&men)
                    .for_each(|(input, &(square, piece))| *input = view.input(piece, square) as u16);
                let group = usize::from(inputs[0]) / PIECE_SQUARES * (MOST_MEN + 1) + men.len();
                groups[group].push(Sight {
                    inputs,
                    count: men.len() as u8,
                    output_row: row as u16,
                    sample: place,
                });
            }
            let scaled = |centipawns: i32| centipawns as f32 / OUTPUT_CENTIPAWNS as f32;
            let by_score = sigmoid(scaled(sample.score()));
            let by_result = sample.half_points().map_or(by_score, |points| f32::from(points) / 2.0);
            goals.push(Goal {
                material: scaled(material),
                output,
                expectation: by_score + result_weight * (by_result - by_score),
            });
        }
        Self { sights: groups.concat(), goals }
    }
}
