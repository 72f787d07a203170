//! The unit in which neurons are stored and worked on.

use bytemuck::{Pod, Zeroable};

use crate::memory::prefetch_all;

/// An accumulator value that stands for 1.0, where the activation is clipped.
pub const FULL_ACTIVATION: i16 = 255;

/// The kernels work on this many neurons at a time.
pub const BLOCK: usize = 64;

/// Neighbouring neurons, aligned for the widest kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; BLOCK]);

impl Block {
    pub const ZERO: Self = Self([0; BLOCK]);

    /// Starts loading both of its lines into the cache.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch_all(&self.0);
    }

    /// This block plus those of `rows` that `chosen` numbers.
    #[inline(always)]
    pub fn with_rows(mut self, rows: &[Self], chosen: &[u16]) -> Self {
        for &row in chosen {
            self = self.wrapping_add(&rows[usize::from(row)]);
        }
        self
    }

    /// A plain loop, since `array::from_fn` is not inlined into a kernel in builds of several codegen units, which
    /// then search at a fifth of the speed.
    #[inline(always)]
    pub(super) fn map(mut self, operation: impl Fn(i16, usize) -> i16) -> Self {
        for i in 0..BLOCK {
            self.0[i] = operation(self.0[i], i);
        }
        self
    }

    #[inline(always)]
    pub(super) fn wrapping_add(self, other: &Self) -> Self {
        self.map(|value, i| value.wrapping_add(other.0[i]))
    }

    #[inline(always)]
    pub(super) fn wrapping_sub(self, other: &Self) -> Self {
        self.map(|value, i| value.wrapping_sub(other.0[i]))
    }

    #[inline(always)]
    pub fn saturating_add(self, other: &Self) -> Self {
        self.map(|value, i| value.saturating_add(other.0[i]))
    }
}
