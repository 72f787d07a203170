//! The kernels for AVX2 and AVX-512.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Block, FULL_ACTIVATION, total};

pub fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
}

pub fn has_avx512() -> bool {
    has_avx2() && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")
}

#[target_feature(enable = "avx2,fma,popcnt,bmi1,bmi2")]
pub fn run_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[target_feature(enable = "avx512f,avx512bw,popcnt,bmi1,bmi2")]
pub fn run_avx512<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn activate_avx2(values: &[Block], weights: &[Block]) -> i64 {
    let (zero, full) = (_mm256_setzero_si256(), _mm256_set1_epi16(FULL_ACTIVATION));
    let mut sums = zero;
    for (&values, &weights) in values.iter().zip(weights) {
        for (value, weight) in
            cast::<_, [__m256i; 4]>(values).into_iter().zip(cast::<_, [__m256i; 4]>(weights))
        {
            let clipped = _mm256_min_epi16(_mm256_max_epi16(value, zero), full);
            sums = _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_mullo_epi16(clipped, weight), clipped));
        }
    }
    total::<8>(cast(sums))
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
pub fn activate_avx512(values: &[Block], weights: &[Block]) -> i64 {
    let (zero, full) = (_mm512_setzero_si512(), _mm512_set1_epi16(FULL_ACTIVATION));
    let mut sums = zero;
    for (&values, &weights) in values.iter().zip(weights) {
        for (value, weight) in
            cast::<_, [__m512i; 2]>(values).into_iter().zip(cast::<_, [__m512i; 2]>(weights))
        {
            let clipped = _mm512_min_epi16(_mm512_max_epi16(value, zero), full);
            sums = _mm512_add_epi32(sums, _mm512_madd_epi16(_mm512_mullo_epi16(clipped, weight), clipped));
        }
    }
    total::<16>(cast(sums))
}
