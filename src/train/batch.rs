//! Samples, turned into the network's inputs and the outputs wanted from it.

use std::ops::Range;

use super::Sample;
use crate::game::{Features, Inputs, Reading, output_bucket};
use crate::nnue::{MOST_ACTIVE_INPUTS, Shape};

/// One side's view of one sample.
#[derive(Clone)]
pub struct Sight {
    /// Counted from the start of their bucket.
    pub inputs: Inputs,
    /// Their place among the batch's. Only the mover sees any.
    relations: Range<u32>,
    /// Which of the rows of output weights this side's accumulator feeds.
    pub output_row: u16,
    /// The sample's place in the batch.
    pub sample: u32,
}

/// What the network should make of one sample.
#[derive(Clone, Copy)]
pub struct Goal {
    /// In centipawns.
    pub material: f32,
    pub output: usize,
    /// The mover's expected share of the point.
    pub expectation: f32,
}

pub struct Batch {
    /// By bucket, so that the weights in use stay in the cache. Within one they go by number of men and by
    /// side, so that the loops over them are predictable.
    pub buckets: Vec<Vec<Sight>>,
    relations: Vec<u16>,
    pub goals: Vec<Goal>,
}

/// From centipawns to an expected share of the point. The loss is measured after this, so that an error
/// counts for most where it could change the result.
pub fn expectation(centipawns: f32, features: &Features) -> f32 {
    1.0 / (1.0 + (-centipawns / features.centipawns_per_logit).exp())
}

impl Batch {
    /// `result_weight` is how much a game's result counts against the score, where a sample has both.
    pub fn new(samples: &[Sample], features: Features, shape: Shape, result_weight: f32) -> Self {
        const GROUPS: usize = 2 * (MOST_ACTIVE_INPUTS + 1);
        let mut groups = vec![Vec::new(); shape.inputs / features.bucket_inputs * GROUPS];
        let (mut goals, mut relations) = (Vec::with_capacity(samples.len()), Vec::new());
        for (sample, place) in samples.iter().zip(0..) {
            let Reading { views, material, head_count } = (features.read)(&sample.position, shape);
            let (output, first) = (output_bucket(head_count, shape), relations.len() as u32);
            if shape.relations > 0 {
                relations.extend_from_slice(&(features.relate)(&sample.position));
            }
            for (side, mut inputs) in views.into_iter().enumerate() {
                let bucket = inputs.first().map_or(0, |&input| usize::from(input) / features.bucket_inputs);
                inputs.iter_mut().for_each(|input| *input -= (bucket * features.bucket_inputs) as u16);
                groups[bucket * GROUPS + 2 * inputs.len() + side].push(Sight {
                    inputs,
                    relations: if side == 0 { first..relations.len() as u32 } else { 0..0 },
                    output_row: (2 * output + side) as u16,
                    sample: place,
                });
            }
            let by_score = expectation(sample.score() as f32, &features);
            let by_result = sample.half_points().map_or(by_score, |points| f32::from(points) / 2.0);
            let expectation = by_score + result_weight * (by_result - by_score);
            goals.push(Goal { material: material as f32, output, expectation });
        }
        Self { buckets: groups.chunks(GROUPS).map(<[_]>::concat).collect(), relations, goals }
    }

    #[inline(always)]
    pub fn relations_in(&self, sight: &Sight) -> &[u16] {
        &self.relations[sight.relations.start as usize..sight.relations.end as usize]
    }
}
