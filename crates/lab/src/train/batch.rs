//! Samples, turned into the network's inputs and the outputs wanted from it.

use std::ops::Range;

use tabiya_core::game::{Features, Reading, Relations, output_bucket};
use tabiya_core::nnue::Shape;

use super::Sample;

/// Gradients are summed in 16 bits over a run of perspectives. With this many they seldom saturate.
const LONGEST_RUN: usize = 1024;

/// One side's view of one sample.
#[derive(Clone, Copy)]
pub struct Perspective {
    /// Where its inputs and its relations start among the batch's numbers, and where they end.
    bounds: [u32; 3],
    bucket: u16,
    /// Which of the rows of output weights this side's accumulator feeds. The mover's are even.
    pub output_row: u16,
    /// The sample's place in the batch.
    pub sample: u32,
}

impl Perspective {
    /// 0 for the mover, and 1 for the opponent.
    #[inline(always)]
    pub fn side(&self) -> usize {
        usize::from(self.output_row % 2)
    }

    #[inline(always)]
    pub fn output(&self) -> usize {
        usize::from(self.output_row / 2)
    }
}

/// What a perspective switches on.
pub struct Active<'a> {
    /// Counted from the start of their bucket.
    pub inputs: &'a [u16],
    /// Only the mover sees any.
    pub relations: &'a [u16],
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
    /// By bucket, so that the weights in use stay in the cache. Within one they go by side and by number of
    /// men, so that the loops over them are predictable.
    pub perspectives: Vec<Perspective>,
    /// In the order of the perspectives.
    numbers: Vec<u16>,
    /// The places of the perspectives, in runs that share the bucket, which comes first, the side and the output.
    pub runs: Vec<(usize, Range<usize>)>,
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
        let (mut perspectives, mut numbers) = (Vec::with_capacity(2 * samples.len()), Vec::new());
        let mut goals = Vec::with_capacity(samples.len());
        for (sample, place) in samples.iter().zip(0..) {
            let Reading { views, material, head_count } = (features.read)(&sample.position, shape);
            let relations =
                if shape.relations > 0 { (features.survey)(&sample.position) } else { Relations::new() };
            let output = output_bucket(head_count, shape);
            for (side, mut inputs) in views.into_iter().enumerate() {
                let bucket = inputs.first().map_or(0, |&input| input / features.bucket_inputs as u16);
                inputs.iter_mut().for_each(|input| *input -= bucket * features.bucket_inputs as u16);
                let bounds = [&[][..], &inputs, if side == 0 { &relations } else { &[] }].map(|part| {
                    numbers.extend_from_slice(part);
                    numbers.len() as u32
                });
                perspectives.push(Perspective {
                    bounds,
                    bucket,
                    output_row: (2 * output + side) as u16,
                    sample: place,
                });
            }
            let by_score = expectation(sample.score() as f32, &features);
            let by_result = sample.half_points().map_or(by_score, |points| f32::from(points) / 2.0);
            let expectation = by_score + result_weight * (by_result - by_score);
            goals.push(Goal { material: material as f32, output, expectation });
        }
        Self { perspectives, numbers, runs: Vec::new(), goals }.sorted()
    }

    fn sorted(mut self) -> Self {
        self.perspectives.sort_by_key(|it| {
            u32::from(it.bucket) << 9 | (it.side() as u32) << 8 | (it.bounds[1] - it.bounds[0])
        });
        let mut numbers = Vec::with_capacity(self.numbers.len());
        for Perspective { bounds, .. } in &mut self.perspectives {
            let (from, to) = (bounds[0], numbers.len() as u32);
            numbers.extend_from_slice(&self.numbers[from as usize..bounds[2] as usize]);
            *bounds = bounds.map(|bound| bound - from + to);
        }
        let kind = |it: &Perspective| (it.bucket, it.output_row);
        let alike = self.perspectives.chunk_by(|a, b| kind(a) == kind(b));
        let place = |end: &mut usize, run: &[Perspective]| {
            *end += run.len();
            Some((run[0].bucket.into(), *end - run.len()..*end))
        };
        let runs = alike.flat_map(|run| run.chunks(LONGEST_RUN)).scan(0, place).collect();
        Self { numbers, runs, ..self }
    }

    #[inline(always)]
    pub fn active(&self, Perspective { bounds, .. }: &Perspective) -> Active<'_> {
        let part = |i: usize| &self.numbers[bounds[i] as usize..bounds[i + 1] as usize];
        Active { inputs: part(0), relations: part(1) }
    }
}
