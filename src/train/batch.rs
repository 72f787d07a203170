//! Samples, turned into the network's inputs and the outputs wanted from it.

use super::Sample;
use crate::game::{Features, Inputs, Reading, output_bucket};
use crate::nnue::{MOST_ACTIVE_INPUTS, OUTPUT_CENTIPAWNS, Shape};

/// One side's view of one sample.
#[derive(Clone)]
pub struct Sight {
    pub inputs: Inputs,
    /// The row of output weights that this side's accumulator feeds.
    pub output_row: u16,
    /// The sample's place in the batch.
    pub sample: u32,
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
    /// Grouped by bucket, so that the weights in use stay in the cache, and by number of men, so that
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
    pub fn new(samples: &[Sample], features: Features, shape: Shape, result_weight: f32) -> Self {
        const COUNTS: usize = MOST_ACTIVE_INPUTS + 1;
        let mut groups = vec![Vec::new(); shape.inputs / features.bucket_inputs * COUNTS];
        let mut goals = Vec::with_capacity(samples.len());
        for (sample, place) in samples.iter().zip(0..) {
            let Reading { views, material, head_count } = (features.read)(&sample.position, shape);
            let output = output_bucket(head_count, shape);
            for (inputs, row) in views.into_iter().zip(shape.output_rows(output)) {
                let bucket = inputs.first().map_or(0, |&input| usize::from(input) / features.bucket_inputs);
                groups[bucket * COUNTS + inputs.len()].push(Sight {
                    inputs,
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
