//! One step for the weights of all slices: AdamW, in the frame of each layer's [rotations](Rotation).

use rayon::prelude::*;
use tabiya_core::game::Features;
use tabiya_core::nnue::{BLOCK, Kernel, Shape};

use super::rotation::Rotation;
use super::rows::{Rows, Stride};
use super::slice::{LAYERS, Slice};

pub struct Optimiser {
    /// The steps taken, as a number that a checkpoint can hold.
    steps: f32,
    /// In the order of [`Slice::layers`].
    rotations: [Option<Rotation>; LAYERS],
}

impl Optimiser {
    pub fn new(features: Features, shape: Shape) -> Self {
        let grouped = |rows: usize, groups: usize, width: usize| {
            (rows > 0).then(|| Rotation::new(groups, rows / groups, width))
        };
        let rotations = [
            grouped(shape.inputs, shape.inputs / features.bucket_inputs, shape.width),
            grouped(shape.rows() - shape.inputs - 1, 1, shape.width),
            grouped(shape.relations, 1, BLOCK),
            grouped(shape.hidden_rows(), shape.outputs, shape.width),
        ];
        Self { steps: 0.0, rotations }
    }

    /// Every number that training depends on.
    pub fn state(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let rotations = self.rotations.iter_mut().flatten().flat_map(Rotation::state);
        [std::slice::from_mut(&mut self.steps)].into_iter().chain(rotations)
    }

    /// Follows the slices' gradients, and clears them.
    pub fn descend(&mut self, slices: &mut [Slice], stride: Stride, kernel: Kernel) {
        self.steps += 1.0;
        let step = self.steps as u32;
        self.rotate(slices, |rotation, layer| {
            rotation.follow(layer, step, kernel);
            rotation.enter(layer, kernel);
        });
        slices.par_iter_mut().for_each(|slice| {
            kernel.run(
                #[inline(always)]
                || {
                    for layer in slice.layers() {
                        layer.aim();
                    }
                },
            );
        });
        self.rotate(slices, |rotation, layer| rotation.leave(layer, kernel));
        slices.par_iter_mut().for_each(|slice| {
            kernel.run(
                #[inline(always)]
                || slice.step(stride),
            );
        });
    }

    /// Gives `work` each rotation, with the blocks of its layer.
    fn rotate(&mut self, slices: &mut [Slice], work: impl Fn(&mut Rotation, &mut [&mut Rows]) + Sync) {
        let mut layers: [Vec<&mut Rows>; LAYERS] = Default::default();
        for slice in slices {
            for (layer, rows) in layers.iter_mut().zip(slice.layers()) {
                layer.extend(Some(rows).filter(|rows| !rows.gradients.is_empty()));
            }
        }
        layers.par_iter_mut().zip(&mut self.rotations).for_each(|(layer, rotation)| {
            rotation.iter_mut().for_each(|rotation| work(rotation, layer));
        });
    }
}
