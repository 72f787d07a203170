//! The network that training starts from.

use rand::{RngExt, SeedableRng};

use crate::game::{Features, Random};
use crate::nnue::{BLOCK, Network, NetworkError, Shape, Weights};

/// The largest weights that a new neuron starts with, going in and coming out.
const INPUT_DRAW: i16 = 12;
const OUTPUT_DRAW: i16 = 3;

/// A network of `shape` that holds all that `parent` knows, and small random weights for its new neurons,
/// the same in every bucket. It must be no smaller than the parent, and have the same outputs.
pub fn seedling(
    features: Features,
    shape: Shape,
    parent: Option<&Network>,
    seed: u64,
) -> Result<Network, NetworkError> {
    let (mut random, bucket_inputs) = (Random::seed_from_u64(seed), features.bucket_inputs);
    let mut draw = |most: i16, rows: usize| -> Vec<i16> {
        (0..rows * shape.width).map(|_| random.random_range(-most..=most)).collect()
    };
    let (inward, outward) = (draw(INPUT_DRAW, bucket_inputs + 1), draw(OUTPUT_DRAW, 2));
    let new_width = shape.width - parent.map_or(0, |parent| parent.shape().width);
    // The first block alone sees the relations. If the parent has none, new neurons take that place.
    let first_new = if parent.is_some_and(|parent| parent.shape().relations > 0) { BLOCK } else { 0 };

    let rows = (0..shape.rows()).flat_map(|row| {
        let (draws, drawn_row) = match row.checked_sub(shape.inputs) {
            None => (&inward, row % bucket_inputs),
            Some(0) => (&inward, bucket_inputs),
            Some(output_row) => (&outward, output_row % 2),
        };
        let old: &[i16] = parent.map_or(&[], |parent| {
            bytemuck::cast_slice(parent.row(parent_row(features, row, shape, parent.shape())))
        });
        [&old[..first_new], &draws[drawn_row * shape.width..][..new_width], &old[first_new..]].concat()
    });
    let relations = parent.map_or(&[][..], |parent| bytemuck::cast_slice(parent.relations()));
    let output_biases = parent.map_or(vec![0; shape.outputs], |parent| parent.output_biases().into());
    Network::new(features.game, shape, Weights { rows: rows.chain(relations.iter().copied()), output_biases })
}

/// The row of a smaller network that did the job of `row`.
fn parent_row(features: Features, row: usize, shape: Shape, parent: Shape) -> usize {
    let (bucket, place) = (row / features.bucket_inputs, row % features.bucket_inputs);
    match row.checked_sub(shape.inputs) {
        None => (features.coarser_bucket)(bucket, shape, parent) * features.bucket_inputs + place,
        Some(past_inputs) => parent.inputs + past_inputs,
    }
}
