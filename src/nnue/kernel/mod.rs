//! The instruction sets that the network can run on, and the choice among them at run time.
//!
//! Plain loops get a kernel's instructions from [`Kernel::run`]. Only the output layer is written by hand
//! for each, since compilers do not find its multiply-and-add.

#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::FULL_ACTIVATION;
use super::network::Block;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    Portable,
}

/// An instruction set that this CPU has. Only [`Kernel::supported`] makes one, which is why using it is safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Set);

impl Kernel {
    /// The fastest first.
    pub fn supported() -> impl Iterator<Item = Self> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            (Set::Avx512, x86::has_avx512()),
            #[cfg(target_arch = "x86_64")]
            (Set::Avx2, x86::has_avx2()),
            #[cfg(target_arch = "aarch64")]
            (Set::Neon, std::arch::is_aarch64_feature_detected!("neon")),
            (Set::Portable, true),
        ];
        sets.into_iter().filter_map(|(set, present)| present.then_some(Self(set)))
    }

    pub fn best() -> Self {
        Self::supported().next().unwrap_or(Self(Set::Portable))
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => "AVX2",
            #[cfg(target_arch = "aarch64")]
            Set::Neon => "NEON",
            Set::Portable => "portable",
        }
    }

    /// Calls `work`, compiled for this instruction set as far as it is `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `supported` found this set on the CPU.
            Set::Avx512 => unsafe { x86::run_avx512(work) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `supported` found this set on the CPU.
            Set::Avx2 => unsafe { x86::run_avx2(work) },
            _ => work(),
        }
    }

    /// The sum over all neurons of the clipped value, squared, times its weight.
    #[inline(always)]
    pub fn activate(self, values: &[Block], weights: &[Block]) -> i64 {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `supported` found this set on the CPU.
            Set::Avx512 => unsafe { x86::activate_avx512(values, weights) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `supported` found this set on the CPU.
            Set::Avx2 => unsafe { x86::activate_avx2(values, weights) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: `supported` found this set on the CPU.
            Set::Neon => unsafe { neon::activate(values, weights) },
            Set::Portable => activate_portably(values, weights),
        }
    }
}

/// Multiplies by the weight before squaring, as all kernels do, so that both factors fit 16 bits.
#[inline(never)]
fn activate_portably(values: &[Block], weights: &[Block]) -> i64 {
    let product = |(&value, &weight): (&i16, &i16)| {
        let clipped = value.clamp(0, FULL_ACTIVATION);
        i32::from(clipped * weight) * i32::from(clipped)
    };
    let block =
        |(values, weights): (&Block, &Block)| values.0.iter().zip(&weights.0).map(product).sum::<i32>();
    values.iter().zip(weights).map(block).map(i64::from).sum()
}

/// Adds up a kernel's 32-bit lanes, whose total can exceed 32 bits.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
fn total<const N: usize>(lanes: [i32; N]) -> i64 {
    lanes.into_iter().map(i64::from).sum()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::nnue::{BLOCK, MAX_OUTPUT_WEIGHT};

    fn scalar_twin(values: &[Block], weights: &[Block]) -> i64 {
        let numbers =
            |blocks: &[Block]| blocks.iter().flat_map(|block| block.0).map(i64::from).collect::<Vec<_>>();
        numbers(values)
            .iter()
            .zip(numbers(weights))
            .map(|(&value, weight)| value.clamp(0, 255).pow(2) * weight)
            .sum()
    }

    #[test]
    fn every_kernel_agrees_with_the_scalar_twin() {
        let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
        for length in 1..=32 {
            let mut blocks = |bound: i16| -> Vec<Block> {
                (0..length)
                    .map(|_| Block(std::array::from_fn(|_| random.random_range(-bound..=bound))))
                    .collect()
            };
            let (values, weights) = (blocks(400), blocks(MAX_OUTPUT_WEIGHT));
            for kernel in Kernel::supported() {
                assert_eq!(kernel.activate(&values, &weights), scalar_twin(&values, &weights), "{kernel:?}");
            }
        }
    }

    #[test]
    fn the_widest_and_heaviest_layer_does_not_overflow() {
        for weight in [MAX_OUTPUT_WEIGHT, -MAX_OUTPUT_WEIGHT] {
            let (values, weights) = ([Block([i16::MAX; BLOCK]); 32], [Block([weight; BLOCK]); 32]);
            for kernel in Kernel::supported() {
                assert_eq!(kernel.activate(&values, &weights), scalar_twin(&values, &weights), "{kernel:?}");
            }
        }
    }
}
