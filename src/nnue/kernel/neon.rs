//! The kernel for NEON.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{Block, FULL_ACTIVATION, total};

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
