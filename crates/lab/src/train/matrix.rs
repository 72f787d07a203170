//! Dense matrices for the optimiser. Every sum is taken in a fixed order, so neither the CPU nor the number of
//! threads changes a result.

use rayon::prelude::*;
use tabiya_core::nnue::{BLOCK, Kernel, keep_lanes};

use super::rows::Lanes;

/// The rows of a product that share one fetch of the right factor. With their sums, they fill the registers.
const TILE: usize = 6;

/// Each row is padded with zeros to whole blocks.
#[derive(Clone)]
pub struct Matrix {
    pub lanes: Vec<Lanes>,
    columns: usize,
}

impl Matrix {
    pub fn zeroed(rows: usize, columns: usize) -> Self {
        Self { lanes: bytemuck::zeroed_vec(rows * columns.div_ceil(BLOCK)), columns }
    }

    pub fn identity(size: usize) -> Self {
        let mut matrix = Self::zeroed(size, size);
        matrix.add_to_diagonal(1.0);
        matrix
    }

    /// From its blocks of columns.
    pub fn joined(blocks: &[&[Lanes]]) -> Self {
        let lanes = (0..blocks[0].len()).flat_map(|row| blocks.iter().map(move |block| block[row]));
        Self { lanes: lanes.collect(), columns: blocks.len() * BLOCK }
    }

    /// One block of columns.
    pub fn block(&self, block: usize) -> impl Iterator<Item = &Lanes> {
        self.lanes[block..].iter().step_by(self.blocks())
    }

    pub fn rows(&self) -> usize {
        self.lanes.len() / self.blocks()
    }

    fn blocks(&self) -> usize {
        self.columns.div_ceil(BLOCK)
    }

    fn number(&mut self, row: usize, column: usize) -> &mut f32 {
        let place = row * self.blocks() + column / BLOCK;
        &mut self.lanes[place].0[column % BLOCK]
    }

    pub fn trace(&mut self) -> f32 {
        (0..self.rows()).map(|i| *self.number(i, i)).sum()
    }

    pub fn add_to_diagonal(&mut self, amount: f32) {
        (0..self.rows()).for_each(|i| *self.number(i, i) += amount);
    }

    pub fn transposed(&self) -> Self {
        let mut turned = Self::zeroed(self.columns, self.rows());
        for (band, rows) in self.lanes.chunks(BLOCK * self.blocks()).enumerate() {
            for column in 0..self.columns {
                let place = column * turned.blocks() + band;
                for (number, row) in turned.lanes[place].0.iter_mut().zip(rows.chunks(self.blocks())) {
                    *number = row[column / BLOCK].0[column % BLOCK];
                }
            }
        }
        turned
    }

    pub fn times(&self, right: &Self, kernel: Kernel) -> Self {
        assert_eq!(self.columns, right.rows());
        let multiply = |block| {
            let right: Vec<Lanes> = right.block(block).copied().collect();
            let mut product = Vec::with_capacity(self.rows());
            kernel.run(
                #[inline(always)]
                || {
                    self.extend_product::<TILE>(&right, &mut product, kernel);
                    self.extend_product::<1>(&right, &mut product, kernel);
                },
            );
            product
        };
        let blocks: Vec<_> = (0..right.blocks()).into_par_iter().map(multiply).collect();
        Self { columns: right.columns, ..Self::joined(&blocks.iter().map(Vec::as_slice).collect::<Vec<_>>()) }
    }

    /// Adds `N` rows at a time to a block of a product, while so many are left.
    #[inline(always)]
    fn extend_product<const N: usize>(&self, right: &[Lanes], product: &mut Vec<Lanes>, kernel: Kernel) {
        let (numbers, stride): (&[f32], _) = (bytemuck::cast_slice(&self.lanes), self.blocks() * BLOCK);
        for tile in numbers[product.len() * stride..].chunks_exact(N * stride) {
            let left: [&[f32]; N] = std::array::from_fn(|row| &tile[row * stride..][..right.len()]);
            let mut sums = [[0.0; BLOCK]; N];
            kernel.add_product(&mut sums, bytemuck::cast_slice(right), |row, i| left[row][i]);
            product.extend(sums.map(Lanes));
        }
    }

    /// Takes from each row what it has in common with those before it, and scales it to length 1 (Gram-Schmidt).
    pub fn orthonormalise(&mut self, kernel: Kernel) {
        let blocks = self.blocks();
        kernel.run(
            #[inline(always)]
            || {
                for start in (0..self.lanes.len()).step_by(blocks) {
                    let (before, row) = self.lanes[..start + blocks].split_at_mut(start);
                    for other in before.chunks(blocks) {
                        let common = dot(row, other);
                        for (lanes, other) in row.iter_mut().zip(other) {
                            *lanes = lanes.plus_times(other, -common);
                            keep_lanes();
                        }
                    }
                    let scale = dot(row, row).sqrt().recip();
                    row.iter_mut().for_each(|lanes| *lanes = lanes.times(scale).without_dust());
                }
            },
        );
    }
}

#[inline(always)]
fn dot(left: &[Lanes], right: &[Lanes]) -> f32 {
    let mut sums = [0.0; BLOCK];
    for (Lanes(left), Lanes(right)) in left.iter().zip(right) {
        for i in 0..BLOCK {
            sums[i] = left[i].mul_add(right[i], sums[i]);
        }
        keep_lanes();
    }
    let quarters: [f32; BLOCK / 4] = std::array::from_fn(|i| sums[i..].iter().step_by(BLOCK / 4).sum());
    quarters.iter().sum()
}

#[cfg(test)]
impl Matrix {
    pub fn from_fn(rows: usize, columns: usize, mut number: impl FnMut(usize, usize) -> f32) -> Self {
        let mut matrix = Self::zeroed(rows, columns);
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            *matrix.number(row, column) = number(row, column);
        }
        matrix
    }

    pub fn at(&self, row: usize, column: usize) -> f32 {
        self.lanes[row * self.blocks() + column / BLOCK].0[column % BLOCK]
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use tabiya_core::game::Random;

    use super::*;

    fn random(rows: usize, columns: usize) -> Matrix {
        let mut random = Random::seed_from_u64(rows as u64);
        Matrix::from_fn(rows, columns, |_, _| random.random_range(-9..=9) as f32)
    }

    #[test]
    fn every_kernel_multiplies_matrices_of_odd_sizes() {
        let (left, right) = (random(15, 70), random(130, 70));
        for kernel in Kernel::supported() {
            let product = left.times(&right.transposed(), kernel);
            assert_eq!((product.rows(), product.columns), (15, 130));
            for (row, column) in (0..15).flat_map(|row| (0..130).map(move |column| (row, column))) {
                let expected: f32 = (0..70).map(|i| left.at(row, i) * right.at(column, i)).sum();
                assert_eq!(product.at(row, column), expected);
            }
        }
    }

    #[test]
    fn orthonormal_rows_times_their_transpose_give_the_identity() {
        let mut matrix = random(70, 100);
        matrix.orthonormalise(Kernel::best());
        let product = matrix.times(&matrix.transposed(), Kernel::best());
        for (row, column) in (0..70).flat_map(|row| (0..70).map(move |column| (row, column))) {
            assert!((product.at(row, column) - f32::from(row == column)).abs() < 1e-5);
        }
    }
}
