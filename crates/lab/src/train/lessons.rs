//! The samples of a batch that are worth a backward pass.
//!
//! Most samples have a small error, and add little to the gradient but cost as much as any other. So each is taken with
//! a chance that grows with its error, and then counts for those that were left out: importance sampling.

use bytemuck::Zeroable;
use tabiya_core::nnue::FIRST;

use super::batch::Batch;

/// An error of this many times the mean is always taken.
const ALWAYS_TAKEN: f32 = 1.5;

/// A number for the direct output, and one for each neuron of the first hidden layer.
#[derive(Clone, Copy, Zeroable)]
pub struct Sums<T> {
    pub direct: T,
    pub first: [T; FIRST],
}

/// One perspective of a sample that was taken.
pub struct Lesson {
    /// Its place among the batch's perspectives.
    pub place: usize,
    /// The loss's derivatives by the sums that it feeds.
    pub error: Sums<f32>,
}

/// The lessons of each of the batch's runs, given each sample's errors.
pub fn lessons(batch: &Batch, errors: &[Sums<f32>]) -> Vec<Vec<Lesson>> {
    let weights = weights(&errors.iter().map(|error| error.direct.abs()).collect::<Vec<_>>());
    let lesson = |place: usize| {
        let sample = batch.perspectives[place].sample as usize;
        let (weight, Sums { direct, first }) = (weights[sample]?, errors[sample]);
        let error = Sums { direct: direct * weight, first: first.map(|error| error * weight) };
        Some(Lesson { place, error })
    };
    batch.runs.iter().map(|(_, run)| run.clone().filter_map(lesson).collect()).collect()
}

/// How many samples each one counts for, if it is taken. They come shuffled, so no lot need be drawn: one is taken
/// whenever the chances have added up to a whole.
fn weights(sizes: &[f32]) -> Vec<Option<f32>> {
    let bar = (ALWAYS_TAKEN * sizes.iter().sum::<f32>() / sizes.len() as f32).max(f32::MIN_POSITIVE);
    let mut owed = 0.5;
    let weight = |size: &f32| {
        let chance = (size / bar).min(1.0);
        owed += chance;
        (owed >= 1.0).then(|| {
            owed -= 1.0;
            chance.recip()
        })
    };
    sizes.iter().map(weight).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use tabiya_core::game::Random;

    use super::*;

    #[test]
    fn under_half_are_taken_and_they_stand_for_the_small_errors_as_for_the_large() {
        let mut random = Random::seed_from_u64(1);
        let sizes: Vec<f32> = (0..100_000).map(|_| random.random::<f32>().powi(4)).collect();
        let weights = weights(&sizes);
        assert!(weights.iter().flatten().count() < sizes.len() / 2);
        for range in [0.0..0.1, 0.1..0.4, 0.4..1.0] {
            let part = || sizes.iter().zip(&weights).filter(|(size, _)| range.contains(*size));
            let taken: f32 = part().map(|(size, weight)| size * weight.unwrap_or(0.0)).sum();
            assert!((taken / part().map(|(size, _)| size).sum::<f32>() - 1.0).abs() < 0.03, "{range:?}");
        }
    }

    #[test]
    fn a_batch_without_errors_teaches_nothing() {
        assert_eq!(weights(&[0.0; 3]), [None; 3]);
    }
}
