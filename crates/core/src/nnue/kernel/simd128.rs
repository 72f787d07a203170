//! The kernels for WebAssembly's SIMD, whose one multiply-and-add is on pairs of 16-bit numbers.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::{Block, FIRST, FULL_ACTIVATION, Levels, SECOND, SecondWeights, total};
use crate::nnue::hidden::Pair;

pub fn activate(values: &[Block], weights: &[Block]) -> i64 {
    let (zero, full) = (i16x8_splat(0), i16x8_splat(FULL_ACTIVATION));
    let mut sums = [zero; 2];
    for (&values, &weights) in values.iter().zip(weights) {
        let (values, weights) = (cast::<_, [v128; 8]>(values), cast::<_, [v128; 8]>(weights));
        for i in 0..8 {
            let clipped = i16x8_min(i16x8_max(values[i], zero), full);
            sums[i % 2] = i32x4_add(sums[i % 2], i32x4_dot_i16x8(i16x8_mul(clipped, weights[i]), clipped));
        }
    }
    total::<8>(cast(sums))
}

/// Pairs of levels that are both zero are skipped.
pub fn first_layer(levels: &[Levels], weights: &[Pair]) -> [i32; FIRST] {
    const PAIRS: usize = size_of::<Levels>() / 2;
    let zero = i32x4_splat(0);
    let mut sums = [zero; FIRST / 4];
    for (&levels, weights) in levels.iter().zip(weights.as_chunks::<PAIRS>().0) {
        let bytes = cast::<_, [v128; 4]>(levels);
        let wide = bytes.map(|bytes| [u16x8_extend_low_u8x16(bytes), u16x8_extend_high_u8x16(bytes)]);
        let pairs = cast::<_, [u32; PAIRS]>(wide);
        // Levels have seven bits, so no pair is negative, and narrowing makes none zero.
        let mask = |one, other| u32::from(i8x16_bitmask(i8x16_gt(i8x16_narrow_i16x8(one, other), zero)));
        let mut active = mask(bytes[0], bytes[1]) | mask(bytes[2], bytes[3]) << 16;
        while active != 0 {
            let index = active.trailing_zeros() as usize % PAIRS;
            active &= active - 1;
            let pair = u32x4_splat(pairs[index]);
            for (sum, weights) in sums.iter_mut().zip(cast::<_, [v128; FIRST / 4]>(weights[index])) {
                *sum = i32x4_add(*sum, i32x4_dot_i16x8(pair, weights));
            }
        }
    }
    cast(sums)
}

pub fn second_layer(values: &[[i16; 2]; FIRST], weights: &SecondWeights) -> [i32; SECOND] {
    let mut sums = [i32x4_splat(0); SECOND / 4];
    for (&pair, &weights) in values.iter().zip(weights) {
        for (sum, weights) in sums.iter_mut().zip(cast::<_, [v128; SECOND / 4]>(weights)) {
            *sum = i32x4_add(*sum, i32x4_dot_i16x8(i32x4_splat(cast(pair)), weights));
        }
    }
    cast(sums)
}
