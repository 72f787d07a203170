//! The [stacks](LayerStack) of the hidden layers under training. They are small, so they learn in floating point, and
//! their units are so fine that rounding them changes next to nothing.

use std::array::from_fn;

use bytemuck::Zeroable;
use tabiya_core::nnue::{BLOCK, Block, FIRST, LayerStack, MAX_STACK_WEIGHT, SECOND, STACK_UNIT, keep_lanes};

use super::rows::Rows;

/// The rows that a stack's numbers take.
const ROWS: usize = LayerStack::<i16>::NUMBERS.div_ceil(BLOCK);

/// The numbers of all stacks, as a group of rows for each.
pub struct LayerStacks {
    pub rows: Rows,
}

impl LayerStacks {
    pub fn new(stacks: &[LayerStack<i16>]) -> Self {
        let blocks = stacks.iter().flat_map(|stack| {
            let mut numbers = stack.numbers();
            [(); ROWS].map(|()| Block(from_fn(|_| numbers.next().unwrap_or(0))))
        });
        Self { rows: Rows::new(blocks.collect(), STACK_UNIT as i16, MAX_STACK_WEIGHT).in_groups(ROWS) }
    }

    pub fn rounded(&self) -> Vec<LayerStack<i16>> {
        let stack = |blocks: &[Block]| {
            let mut numbers = blocks.iter().flat_map(|block| block.0);
            LayerStack::from_numbers(|| numbers.next().unwrap_or(0))
        };
        self.rows.rounded.chunks(ROWS).map(stack).collect()
    }

    /// As the samples see them.
    pub fn current(&self) -> Vec<Layers> {
        self.rounded().iter().map(Layers::of).collect()
    }

    pub fn add_gradients(&mut self, gradients: &[Layers]) {
        for (rows, gradients) in self.rows.gradients.chunks_mut(ROWS).zip(gradients) {
            let sums = rows.iter_mut().flat_map(|lanes| &mut lanes.0);
            sums.zip(gradients.as_tail().numbers()).for_each(|(sum, gradient)| *sum += gradient);
        }
    }
}

/// One stack's weights, or their gradients, laid out for plain loops.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
pub struct Layers {
    first_biases: [f32; FIRST],
    /// By input: the first layer's clipped values, and then their squares.
    second: [[f32; SECOND]; 2 * FIRST],
    /// The same by neuron. Gradients leave it empty.
    transposed: [[f32; 2 * FIRST]; SECOND],
    second_biases: [f32; SECOND],
    last: [f32; SECOND],
}

/// What one sample did in a stack.
pub struct Pass {
    first: [f32; 2 * FIRST],
    second: [f32; SECOND],
    pub output: f32,
}

impl Layers {
    fn of(stack: &LayerStack<i16>) -> Self {
        let real = |number: i16| f32::from(number) / STACK_UNIT as f32;
        let weight = |from: usize, to: usize| real(stack.second[from % FIRST][to][from / FIRST]);
        Self {
            first_biases: stack.first_biases.map(real),
            second: from_fn(|from| from_fn(|to| weight(from, to))),
            transposed: from_fn(|to| from_fn(|from| weight(from, to))),
            second_biases: stack.second_biases.map(real),
            last: stack.last.map(real),
        }
    }

    fn as_tail(&self) -> LayerStack<f32> {
        let &Self { first_biases, ref second, second_biases, last, .. } = self;
        let second = from_fn(|from| from_fn(|to| [second[from][to], second[FIRST + from][to]]));
        LayerStack { first_biases, second, second_biases, last }
    }

    #[inline(always)]
    pub fn forward(&self, sums: &[f32; FIRST]) -> Pass {
        let clipped: [f32; FIRST] = from_fn(|i| clip(sums[i] + self.first_biases[i]));
        let first = bytemuck::cast([clipped, from_fn(|i| clipped[i] * clipped[i])]);
        let sums = weighted_sum(self.second_biases, &self.second, &first);
        let second: [f32; SECOND] = from_fn(|i| clip(sums[i]));
        let products: [f32; SECOND] = from_fn(|i| second[i] * self.last[i]);
        Pass { first, second, output: products.iter().sum() }
    }

    /// Takes the output's error back: adds to `gradients`, and returns the errors of the first layer's sums.
    #[inline(always)]
    pub fn backward(
        &self,
        Pass { first, second, .. }: &Pass,
        error: f32,
        gradients: &mut Self,
    ) -> [f32; FIRST] {
        let errors: [f32; SECOND] = from_fn(|i| unless_clipped(second[i], error * self.last[i]));
        add_scaled(&mut gradients.last, second, error);
        add_scaled(&mut gradients.second_biases, &errors, 1.0);
        for (gradient, &value) in gradients.second.iter_mut().zip(first) {
            add_scaled(gradient, &errors, value);
            keep_lanes();
        }
        let pulls = weighted_sum([0.0; 2 * FIRST], &self.transposed, &errors);
        let errors = from_fn(|i| unless_clipped(first[i], pulls[i] + 2.0 * first[i] * pulls[FIRST + i]));
        add_scaled(&mut gradients.first_biases, &errors, 1.0);
        errors
    }
}

#[inline(always)]
fn clip(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

#[inline(always)]
fn unless_clipped(value: f32, error: f32) -> f32 {
    if (value > 0.0) & (value < 1.0) { error } else { 0.0 }
}

#[inline(always)]
fn add_scaled<const N: usize>(sum: &mut [f32; N], row: &[f32; N], factor: f32) {
    *sum = from_fn(|i| row[i].mul_add(factor, sum[i]));
}

#[inline(always)]
fn weighted_sum<const N: usize, const M: usize>(
    mut sum: [f32; N],
    rows: &[[f32; N]; M],
    factors: &[f32; M],
) -> [f32; N] {
    for (row, &factor) in rows.iter().zip(factors) {
        add_scaled(&mut sum, row, factor);
        keep_lanes();
    }
    sum
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use tabiya_core::game::Random;

    use super::*;

    #[test]
    fn the_errors_that_come_back_are_the_derivatives_of_the_output() {
        let mut random = Random::seed_from_u64(1);
        let stack = LayerStack::from_numbers(|| random.random_range(-200..=250));
        let (layers, mut gradients) = (Layers::of(&stack), Layers::zeroed());
        let sums = from_fn(|_| random.random_range(-0.2..1.2));
        let errors = layers.backward(&layers.forward(&sums), 1.0, &mut gradients);
        assert!(errors.iter().filter(|error| error.abs() > 0.02).count() > 4);
        for (neuron, error) in errors.into_iter().enumerate() {
            let output = |step: f32| {
                layers.forward(&from_fn(|i| sums[i] + if i == neuron { step } else { 0.0 })).output
            };
            assert!(((output(0.001) - output(-0.001)) / 0.002 - error).abs() < 0.005, "{neuron}");
        }
        let mut moved = stack;
        moved.second[3].iter_mut().for_each(|pair| pair[1] += 8);
        let expected: f32 = gradients.as_tail().second[3].iter().map(|pair| pair[1] / 128.0).sum();
        let change = Layers::of(&moved).forward(&sums).output - layers.forward(&sums).output;
        assert!((change - expected).abs() <= expected.abs() / 10.0, "{change} {expected}");
    }
}
