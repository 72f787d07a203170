//! The network that training starts from.

use std::array::from_fn;

use rand::{RngExt, SeedableRng};
use tabiya_core::game::{Features, Random};
use tabiya_core::nnue::{FIRST, Head, LayerStack, Network, NetworkError, STACK_UNIT, Shape, Weights};

/// The largest weights that a new neuron of the accumulator starts with, going in and coming out.
const INPUT_DRAW: i16 = 12;
const OUTPUT_DRAW: i16 = 3;
/// A product learns nothing while either of its neurons is off, so those start well on.
const PAIRED_BIAS: i16 = 50;
/// The largest weights that new hidden layers start with.
const FIRST_DRAW: i8 = 10;
const TAIL_DRAW: i16 = 250;

/// A network of `shape` that holds all that `parent` knows, and small random weights for its new neurons,
/// the same in every bucket and output. It must be no smaller than the parent, and have the same outputs and head.
pub fn initial_network(
    features: Features,
    shape: Shape,
    parent: Option<&Network>,
    seed: u64,
) -> Result<Network, NetworkError> {
    let (mut random, bucket_inputs) = (Random::seed_from_u64(seed), features.bucket_inputs);
    let mut draw = |most: i16, rows: usize| -> Vec<i16> {
        (0..rows * shape.width).map(|_| random.random_range(-most..=most)).collect()
    };
    let (mut inward, outward) = (draw(INPUT_DRAW, bucket_inputs + 1), draw(OUTPUT_DRAW, 2));
    if shape.head == Head::Paired {
        inward[bucket_inputs * shape.width..].iter_mut().for_each(|bias| *bias += PAIRED_BIAS);
    }
    let old_shape = parent.map_or(Shape::plain(0, 0, 0), Network::shape);
    let old = parent.map(Network::weights).unwrap_or_default();
    let new_width = shape.width - old_shape.width;
    // The first block alone sees the relations. If the parent has none, new neurons take that place.
    let first_new = if old_shape.relations == 0 && shape.relations > 0 { 0 } else { old_shape.width };

    let rows = (0..shape.rows()).flat_map(|row| {
        let (draws, drawn_row) = match row.checked_sub(shape.inputs) {
            None => (&inward, row % bucket_inputs),
            Some(0) => (&inward, bucket_inputs),
            Some(output_row) => (&outward, output_row % 2),
        };
        let old: &[i16] = parent.map_or(&[], |parent| {
            bytemuck::cast_slice(parent.row(parent_row(features, row, shape, old_shape)))
        });
        widened(old, first_new, &draws[drawn_row * shape.width..][..new_width])
    });
    let relations = parent.map_or(&[][..], |parent| bytemuck::cast_slice(parent.relations()));
    let mut weights = Weights { rows: rows.chain(relations.iter().copied()).collect(), ..old };
    if parent.is_some() {
        let hidden = weights.hidden.chunks(old_shape.width);
        weights.hidden = hidden.flat_map(|row| widened(row, first_new, &vec![0; new_width])).collect();
    } else {
        let first: Vec<_> =
            (0..FIRST * shape.width).map(|_| random.random_range(-FIRST_DRAW..=FIRST_DRAW)).collect();
        weights.hidden = first.repeat(shape.stacks()).into();
        weights.stacks = vec![new_tail(&mut random); shape.stacks()].into();
    }
    Network::new(features.game, Some(features.hash(shape)), shape, &weights)
}

fn widened<T: Copy>(old: &[T], at: usize, new: &[T]) -> Vec<T> {
    [&old[..at], new, &old[at..]].concat()
}

/// The biases start each neuron where it is not clipped.
fn new_tail(random: &mut Random) -> LayerStack<i16> {
    let mut draw = |most: i16| random.random_range(-most..=most);
    LayerStack {
        first_biases: [STACK_UNIT as i16 / 3; FIRST],
        second: from_fn(|_| from_fn(|_| [draw(TAIL_DRAW), draw(TAIL_DRAW)])),
        second_biases: from_fn(|_| STACK_UNIT as i16 / 4),
        last: from_fn(|_| draw(TAIL_DRAW)),
    }
}

/// The row of a smaller network that did the job of `row`.
fn parent_row(features: Features, row: usize, shape: Shape, parent: Shape) -> usize {
    let (bucket, place) = (row / features.bucket_inputs, row % features.bucket_inputs);
    match row.checked_sub(shape.inputs) {
        None => (features.coarser_bucket)(bucket, shape, parent) * features.bucket_inputs + place,
        Some(past_inputs) => parent.inputs + past_inputs,
    }
}
