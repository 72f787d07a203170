//! The frame in which the optimiser sees a layer: SOAP (Vyas and others, 2024).
//!
//! Inputs that are on together, and neurons that do alike, make a few directions of a layer's gradient very steep
//! and most others flat. Adam scales each weight by itself, and so cannot tell those apart. Turned onto the
//! eigenvectors of the gradient's covariance, by rows and by columns, each direction gets its own scale.

use tabiya_core::nnue::Kernel;

use super::matrix::Matrix;
use super::rows::{Lanes, Rows};

/// The steps from one look at the gradient's covariance to the next, and from one turn of the axes to the next.
const LOOK_INTERVAL: u32 = 10;
const TURN_INTERVAL: u32 = 50;
/// The share of the running covariance that each look leaves.
const MEMORY: f32 = 0.9;
/// A share of the mean variance, which is added to every direction's. Those with none then stay as they are.
const RIDGE: f32 = 1e-4;
/// A longer side is left as it is, since the work grows with its square, and a turn's with its cube.
const LONGEST_SIDE: usize = 1024;

/// The axes along one side of a layer.
struct Basis {
    covariance: Matrix,
    /// One in each row.
    axes: Matrix,
    transposed: Matrix,
}

impl Basis {
    fn new(size: usize) -> Self {
        let axes = Matrix::identity(size);
        Self { covariance: Matrix::zeroed(size, size), transposed: axes.clone(), axes }
    }

    fn look(&mut self, covariance: &Matrix, memory: f32) {
        for (mean, lanes) in self.covariance.lanes.iter_mut().zip(&covariance.lanes) {
            *mean = mean.times(memory).plus(lanes).without_dust();
        }
    }

    /// One step of orthogonal iteration, which follows the eigenvectors as they drift.
    fn turn(&mut self, kernel: Kernel) {
        let mut covariance = self.covariance.clone();
        let mean = covariance.trace() / covariance.rows() as f32;
        if mean > 0.0 {
            covariance.lanes.iter_mut().for_each(|lanes| *lanes = lanes.times(mean.recip()));
            covariance.add_to_diagonal(RIDGE);
            self.axes = self.axes.times(&covariance, kernel);
            self.axes.orthonormalise(kernel);
            self.transposed = self.axes.transposed();
        }
    }
}

/// For a layer whose rows come in groups, which share their axes.
pub struct Rotation {
    groups: usize,
    group_rows: usize,
    /// Among the rows of a group, and among the neurons.
    rows: Option<Basis>,
    columns: Option<Basis>,
}

impl Rotation {
    pub fn new(groups: usize, group_rows: usize, width: usize) -> Self {
        let basis = |size| (size <= LONGEST_SIDE).then(|| Basis::new(size));
        Self { groups, group_rows, rows: basis(group_rows), columns: basis(width) }
    }

    /// Every number that training depends on.
    pub fn state(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let bases = self.rows.iter_mut().chain(&mut self.columns);
        let matrices = bases.flat_map(|it| [&mut it.covariance, &mut it.axes, &mut it.transposed]);
        matrices.map(|matrix| bytemuck::cast_slice_mut(&mut matrix.lanes))
    }

    /// Learns from the gradients of a step, counted from 1. The first steps all count, to find the axes soon.
    pub fn follow(&mut self, layer: &[&mut Rows], step: u32, kernel: Kernel) {
        if step <= LOOK_INTERVAL || step.is_multiple_of(LOOK_INTERVAL) {
            for group in 0..self.groups {
                let (gradient, memory) = (self.group(layer, group), if group == 0 { MEMORY } else { 1.0 });
                let transposed = gradient.transposed();
                for (basis, left, right) in
                    [(&mut self.rows, &gradient, &transposed), (&mut self.columns, &transposed, &gradient)]
                {
                    basis.iter_mut().for_each(|basis| basis.look(&left.times(right, kernel), memory));
                }
            }
        }
        if step.is_multiple_of(TURN_INTERVAL) || step < TURN_INTERVAL && step.is_power_of_two() {
            self.rows.iter_mut().chain(&mut self.columns).for_each(|basis| basis.turn(kernel));
        }
    }

    /// Puts the layer's gradients into this frame.
    pub fn enter(&self, layer: &mut [&mut Rows], kernel: Kernel) {
        let (left, right) = (self.rows.as_ref(), self.columns.as_ref());
        self.multiply(layer, left.map(|it| &it.axes), right.map(|it| &it.transposed), kernel);
    }

    /// Takes what stands in their place back out.
    pub fn leave(&self, layer: &mut [&mut Rows], kernel: Kernel) {
        let (left, right) = (self.rows.as_ref(), self.columns.as_ref());
        self.multiply(layer, left.map(|it| &it.transposed), right.map(|it| &it.axes), kernel);
    }

    fn multiply(
        &self,
        layer: &mut [&mut Rows],
        left: Option<&Matrix>,
        right: Option<&Matrix>,
        kernel: Kernel,
    ) {
        for group in 0..self.groups {
            let mut matrix = self.group(layer, group);
            if let Some(left) = left {
                matrix = left.times(&matrix, kernel);
            }
            if let Some(right) = right {
                matrix = matrix.times(right, kernel);
            }
            for (block, rows) in layer.iter_mut().enumerate() {
                let places = rows.gradients[group * self.group_rows..].iter_mut();
                places.zip(matrix.block(block)).for_each(|(place, lanes)| *place = *lanes);
            }
        }
    }

    fn group(&self, layer: &[&mut Rows], group: usize) -> Matrix {
        let first = group * self.group_rows;
        let blocks: Vec<&[Lanes]> =
            layer.iter().map(|rows| &rows.gradients[first..][..self.group_rows]).collect();
        Matrix::joined(&blocks)
    }
}

#[cfg(test)]
mod tests {
    use tabiya_core::nnue::{BLOCK, Block};

    use super::*;

    #[test]
    fn a_gradient_of_rank_one_comes_to_lie_on_the_first_axes_and_turns_back_whole() {
        let gradient =
            Matrix::from_fn(20, 2 * BLOCK, |row, column| (row as f32 - 7.0) * (column as f32).cos());
        let [mut low, mut high] = [0, 1].map(|block| {
            let mut rows = Rows::new(vec![Block::ZERO; 20], 1, 1);
            rows.gradients = gradient.block(block).copied().collect();
            rows
        });
        let (layer, kernel) = (&mut [&mut low, &mut high], Kernel::best());
        let mut rotation = Rotation::new(1, 20, 2 * BLOCK);
        (1..=32).for_each(|step| rotation.follow(layer, step, kernel));
        let length = gradient.times(&gradient.transposed(), kernel).trace().sqrt();

        rotation.enter(layer, kernel);
        assert!((layer[0].gradients[0].0[0].abs() / length - 1.0).abs() < 1e-3);
        rotation.leave(layer, kernel);
        let back = rotation.group(layer, 0);
        assert!((0..20).all(|row| (back.at(row, 99) - gradient.at(row, 99)).abs() < 1e-3));
    }
}
