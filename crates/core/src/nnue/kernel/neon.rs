//! The kernels for NEON.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{Block, FIRST, FULL_ACTIVATION, Levels, Quad, SECOND, SecondWeights, total};

#[target_feature(enable = "neon")]
pub fn activate(values: &[Block], weights: &[Block]) -> i64 {
    let (zero, full) = (vdupq_n_s16(0), vdupq_n_s16(FULL_ACTIVATION));
    let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
    for (&values, &weights) in values.iter().zip(weights) {
        for (value, weight) in
            cast::<_, [int16x8_t; 8]>(values).into_iter().zip(cast::<_, [int16x8_t; 8]>(weights))
        {
            let clipped = vminq_s16(vmaxq_s16(value, zero), full);
            let weighted = vmulq_s16(clipped, weight);
            low = vmlal_s16(low, vget_low_s16(weighted), vget_low_s16(clipped));
            high = vmlal_high_s16(high, weighted, clipped);
        }
    }
    total::<8>(cast([low, high]))
}

/// Levels have seven bits, so they can be read as signed, and two products fit 16 bits.
#[target_feature(enable = "neon")]
pub fn first_layer(levels: &[Levels], weights: &[Quad]) -> [i32; FIRST] {
    let mut sums = [vdupq_n_s32(0); FIRST / 4];
    for (&quad, &weights) in bytemuck::cast_slice(levels).iter().zip(weights) {
        let quad: int8x16_t = cast(vdupq_n_s32(quad));
        for (sum, weights) in sums.iter_mut().zip(cast::<_, [int8x16_t; FIRST / 4]>(weights)) {
            let low = vmull_s8(vget_low_s8(quad), vget_low_s8(weights));
            *sum = vpadalq_s16(*sum, vpaddq_s16(low, vmull_high_s8(quad, weights)));
        }
    }
    cast(sums)
}

#[target_feature(enable = "neon")]
pub fn second_layer(values: &[[i16; 2]; FIRST], weights: &SecondWeights) -> [i32; SECOND] {
    let mut sums = [vdupq_n_s32(0); SECOND / 4];
    for (&pair, &weights) in values.iter().zip(weights) {
        let pair: int16x8_t = cast(vdupq_n_s32(cast(pair)));
        for (sum, weights) in sums.iter_mut().zip(cast::<_, [int16x8_t; SECOND / 4]>(weights)) {
            let low = vmull_s16(vget_low_s16(pair), vget_low_s16(weights));
            *sum = vaddq_s32(*sum, vpaddq_s32(low, vmull_high_s16(pair, weights)));
        }
    }
    cast(sums)
}
