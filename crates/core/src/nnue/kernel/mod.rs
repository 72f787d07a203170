//! The instruction sets that the network can run on, and the choice among them at run time.
//!
//! Plain loops get a kernel's instructions from [`Kernel::run`]. Only the layers after the accumulators, and the
//! trainer's products, are written by hand, since compilers do not find their multiply-and-add or spill their sums.

#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_feature = "simd128")]
pub(super) mod simd128;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::{Block, FIRST, FULL_ACTIVATION, FirstLayer, Levels, Quad, SECOND};

type SecondWeights = [[[i16; 2]; SECOND]; FIRST];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    #[cfg(target_arch = "x86_64")]
    Vnni,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_feature = "simd128")]
    Simd128,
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
            (Set::Vnni, x86::has_vnni()),
            #[cfg(target_arch = "x86_64")]
            (Set::Avx512, x86::has_avx512()),
            #[cfg(target_arch = "x86_64")]
            (Set::Avx2, x86::has_avx2()),
            #[cfg(target_arch = "aarch64")]
            (Set::Neon, std::arch::is_aarch64_feature_detected!("neon")),
            #[cfg(target_feature = "simd128")]
            (Set::Simd128, true),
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
            Set::Vnni => "AVX-512 VNNI",
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => "AVX2",
            #[cfg(target_arch = "aarch64")]
            Set::Neon => "NEON",
            #[cfg(target_feature = "simd128")]
            Set::Simd128 => "WebAssembly SIMD",
            Set::Portable => "portable",
        }
    }

    /// How many blocks its registers hold, with room to spare.
    #[inline(always)]
    pub fn tile(self) -> usize {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Vnni | Set::Avx512 => 8,
            #[cfg(target_feature = "simd128")]
            Set::Simd128 => 1,
            _ => 2,
        }
    }

    /// Calls `work`, compiled for this instruction set as far as it is `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `supported` found this set on the CPU.
            Set::Vnni | Set::Avx512 => unsafe { x86::run_avx512(work) },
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
            Set::Vnni | Set::Avx512 => unsafe { x86::activate_avx512(values, weights) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `supported` found this set on the CPU.
            Set::Avx2 => unsafe { x86::activate_avx2(values, weights) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: `supported` found this set on the CPU.
            Set::Neon => unsafe { neon::activate(values, weights) },
            #[cfg(target_feature = "simd128")]
            Set::Simd128 => simd128::activate(values, weights),
            Set::Portable => activate_portably(values, weights),
        }
    }

    /// The sums of the first hidden layer.
    #[inline(always)]
    pub fn first_layer(self, levels: &[Levels], layer: &FirstLayer) -> [i32; FIRST] {
        let weights = &layer.quads;
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `supported` found this set on the CPU.
            Set::Vnni => unsafe { x86::first_layer_vnni(levels, weights) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `supported` found this set on the CPU.
            Set::Avx512 => unsafe { x86::first_layer_avx512(levels, weights) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `supported` found this set on the CPU.
            Set::Avx2 => unsafe {
                match layer.run {
                    4 => x86::first_layer_avx2::<4>(levels, weights),
                    2 => x86::first_layer_avx2::<2>(levels, weights),
                    _ => x86::first_layer_avx2::<1>(levels, weights),
                }
            },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: `supported` found this set on the CPU.
            Set::Neon => unsafe { neon::first_layer(levels, weights) },
            #[cfg(target_feature = "simd128")]
            Set::Simd128 => simd128::first_layer(levels, &layer.pairs),
            Set::Portable => first_layer_portably(levels, weights),
        }
    }

    /// The sums of the second hidden layer.
    #[inline(always)]
    pub fn second_layer(self, values: &[[i16; 2]; FIRST], weights: &SecondWeights) -> [i32; SECOND] {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `supported` found this set on the CPU.
            Set::Vnni | Set::Avx512 => unsafe { x86::second_layer_avx512(values, weights) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `supported` found this set on the CPU.
            Set::Avx2 => unsafe { x86::second_layer_avx2(values, weights) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: `supported` found this set on the CPU.
            Set::Neon => unsafe { neon::second_layer(values, weights) },
            #[cfg(target_feature = "simd128")]
            Set::Simd128 => simd128::second_layer(values, weights),
            Set::Portable => second_layer_portably(values, weights),
        }
    }

    /// Adds to each of the sums every row in turn, times the factor for that sum and that row. It is fused, and so
    /// the same on every CPU.
    #[inline(always)]
    pub fn add_product<const N: usize, const W: usize>(
        self,
        sums: &mut [[f32; W]; N],
        rows: &[[f32; W]],
        factor: impl Fn(usize, usize) -> f32,
    ) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `supported` found this set on the CPU.
            Set::Vnni | Set::Avx512 => unsafe { x86::add_product_avx512(sums, rows, factor) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `supported` found this set on the CPU.
            Set::Avx2 => unsafe { x86::add_product_avx2(sums, rows, factor) },
            _ => *sums = plus_product_portably(*sums, rows, factor),
        }
    }
}

/// Keeps the compiler from vectorising the loop that calls it. The lanes inside are the vectors, and to spread
/// the loop's turns over them instead takes gathers, which are ten times as slow.
#[inline(always)]
pub fn keep_lanes() {
    std::hint::black_box(());
}

#[inline(always)]
fn plus_product_portably<const N: usize, const W: usize>(
    mut sums: [[f32; W]; N],
    rows: &[[f32; W]],
    factor: impl Fn(usize, usize) -> f32,
) -> [[f32; W]; N] {
    for (place, &row) in rows.iter().enumerate() {
        for (i, sum) in sums.iter_mut().enumerate() {
            let factor = factor(i, place);
            *sum = std::array::from_fn(|n| row[n].mul_add(factor, sum[n]));
        }
        keep_lanes();
    }
    sums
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

/// Levels that are zero are skipped, since a product is dear here.
#[inline(never)]
fn first_layer_portably(levels: &[Levels], weights: &[Quad]) -> [i32; FIRST] {
    let mut sums = [0; FIRST];
    for (levels, Quad(weights)) in levels.iter().flat_map(|block| block.0).zip(weights) {
        if levels != [0; 4] {
            for (sum, weights) in sums.iter_mut().zip(weights) {
                *sum += (0..4).map(|i| i32::from(i16::from(levels[i]) * i16::from(weights[i]))).sum::<i32>();
            }
        }
    }
    sums
}

#[inline(never)]
fn second_layer_portably(values: &[[i16; 2]; FIRST], weights: &SecondWeights) -> [i32; SECOND] {
    let mut sums = [0; SECOND];
    for (pair, weights) in values.iter().zip(weights) {
        for (sum, weights) in sums.iter_mut().zip(weights) {
            *sum += (0..2).map(|i| i32::from(pair[i]) * i32::from(weights[i])).sum::<i32>();
        }
    }
    sums
}

/// Adds up a kernel's 32-bit lanes, whose total can exceed 32 bits.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
#[inline(always)]
fn total<const N: usize>(lanes: [i32; N]) -> i64 {
    lanes.into_iter().map(i64::from).sum()
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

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
                (0..length).map(|_| Block(from_fn(|_| random.random_range(-bound..=bound)))).collect()
            };
            let (values, weights) = (blocks(400), blocks(MAX_OUTPUT_WEIGHT));
            for kernel in Kernel::supported() {
                assert_eq!(kernel.activate(&values, &weights), scalar_twin(&values, &weights), "{kernel:?}");
            }
        }
    }

    #[test]
    fn every_kernel_sums_the_hidden_layers_as_the_portable_one_does() {
        let random = &mut rand::rngs::Xoshiro256PlusPlus::seed_from_u64(2);
        // The lowest value of a neuron, the weights, and the run that they allow. The last two only just do.
        for (length, lowest, range, run) in [
            (1, -500, -128..=127, 1),
            (3, 0, -60..=60, 2),
            (21, -500, -30..=30, 4),
            (64, 255, -128..=-128, 1),
            (2, 255, 64..=64, 2),
            (2, 255, -32..=-32, 4),
        ] {
            let mut block = || Block(from_fn(|_| random.random_range(lowest..300)));
            let levels: Vec<_> = (0..length).map(|_| Levels::products(&block(), &block())).collect();
            let mut weight = || random.random_range(range.clone());
            let quads: Vec<_> = (0..16 * length).map(|_| Quad(from_fn(|_| from_fn(|_| weight())))).collect();
            let layer = FirstLayer::new(quads.clone());
            assert_eq!(layer.run, run);
            let values = from_fn(|_| from_fn(|_| random.random_range(0..=1024)));
            let weights = from_fn(|_| from_fn(|_| from_fn(|_| random.random_range(-8192..=8192))));
            for kernel in Kernel::supported() {
                assert_eq!(
                    kernel.first_layer(&levels, &layer),
                    first_layer_portably(&levels, &quads),
                    "{kernel:?}"
                );
                assert_eq!(
                    kernel.second_layer(&values, &weights),
                    second_layer_portably(&values, &weights),
                    "{kernel:?}"
                );
            }
        }
    }

    #[test]
    fn every_kernel_rounds_a_product_as_the_portable_one_does() {
        let rows: Vec<[f32; 32]> =
            (1..50).map(|row| std::array::from_fn(|n| n as f32 / row as f32)).collect();
        let factor = |sum: usize, row: usize| (sum as f32 - 2.3) / (row + 1) as f32;
        for kernel in Kernel::supported() {
            let mut sums = [[0.1; 32]; 6];
            kernel.add_product(&mut sums, &rows, factor);
            assert_eq!(sums, plus_product_portably([[0.1; 32]; 6], &rows, factor), "{kernel:?}");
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
