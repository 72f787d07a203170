//! The kernels for WebAssembly's SIMD, whose one multiply-and-add is on pairs of 16-bit numbers.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::{Block, FIRST, FULL_ACTIVATION, Levels, Quad, SECOND, SecondWeights, total};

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

/// Quads of levels that are all zero are skipped. The even and the odd bytes of the others are widened apart. Each weight
/// is put in the high byte of its lane, which keeps its sign, so the sums are 256 times too large. They are scaled back
/// after each block, before they could overflow.
pub fn first_layer(levels: &[Levels], weights: &[Quad]) -> [i32; FIRST] {
    const QUADS: usize = size_of::<Levels>() / 4;
    let (zero, high_bytes) = (i32x4_splat(0), i16x8_splat(-256));
    let mut sums = [zero; FIRST / 4];
    for (levels, weights) in levels.iter().zip(weights.as_chunks::<QUADS>().0) {
        let [a, b, c, d] = cast::<_, [v128; 4]>(*levels);
        // Levels have seven bits, so no quad is negative, and narrowing makes none zero.
        let narrowed = i8x16_narrow_i16x8(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d));
        let mut active = u32::from(i8x16_bitmask(i8x16_gt(narrowed, zero)));
        let mut scaled = [zero; FIRST / 4];
        while active != 0 {
            let index = active.trailing_zeros() as usize % QUADS;
            active &= active - 1;
            let quad = u32x4_splat(u32::from_le_bytes(levels.0[index]));
            let (even, odd) = (v128_andnot(quad, high_bytes), u16x8_shr(quad, 8));
            for (sum, weights) in scaled.iter_mut().zip(cast::<_, [v128; FIRST / 4]>(weights[index])) {
                let low = i32x4_dot_i16x8(even, i16x8_shl(weights, 8));
                *sum = i32x4_add(*sum, i32x4_add(low, i32x4_dot_i16x8(odd, v128_and(weights, high_bytes))));
            }
        }
        for (sum, scaled) in sums.iter_mut().zip(scaled) {
            *sum = i32x4_add(*sum, i32x4_shr(scaled, 8));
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
