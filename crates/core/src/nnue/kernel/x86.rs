//! The kernels for AVX2 and AVX-512.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Block, FIRST, FULL_ACTIVATION, Levels, Quad, SECOND, SecondWeights, total};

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

pub fn has_vnni() -> bool {
    has_avx512() && is_x86_feature_detected!("avx512vnni")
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

/// Even with the neurons in the best order, only a fifth of the quads of levels are all zero. That is too few to pay
/// for finding them.
#[inline]
#[target_feature(enable = "avx2")]
pub fn first_layer_avx2<const RUN: usize>(levels: &[Levels], weights: &[Quad]) -> [i32; FIRST] {
    let (zero, ones) = (_mm256_setzero_si256(), _mm256_set1_epi16(1));
    let (mut sums, runs) = ([zero; 2], bytemuck::cast_slice::<_, i32>(levels).as_chunks::<RUN>().0);
    for (levels, weights) in runs.iter().zip(weights.as_chunks::<RUN>().0) {
        for (half, sum) in sums.iter_mut().enumerate() {
            let mut pairs = zero;
            for i in 0..RUN {
                let weights = cast::<_, [__m256i; 2]>(weights[i])[half];
                pairs = _mm256_add_epi16(pairs, _mm256_maddubs_epi16(_mm256_set1_epi32(levels[i]), weights));
            }
            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pairs, ones));
        }
    }
    cast(sums)
}

#[target_feature(enable = "avx512f,avx512bw")]
pub fn first_layer_avx512(levels: &[Levels], weights: &[Quad]) -> [i32; FIRST] {
    let (mut sums, ones) = (_mm512_setzero_si512(), _mm512_set1_epi16(1));
    for (&levels, &weights) in bytemuck::cast_slice(levels).iter().zip(weights) {
        let pairs = _mm512_maddubs_epi16(_mm512_set1_epi32(levels), cast(weights));
        sums = _mm512_add_epi32(sums, _mm512_madd_epi16(pairs, ones));
    }
    cast(sums)
}

#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
pub fn first_layer_vnni(levels: &[Levels], weights: &[Quad]) -> [i32; FIRST] {
    // Several sums, so that none waits for the last.
    let mut sums = [_mm512_setzero_si512(); 8];
    for (levels, weights) in
        bytemuck::cast_slice::<_, i32>(levels).as_chunks::<8>().0.iter().zip(weights.as_chunks::<8>().0)
    {
        for i in 0..8 {
            sums[i] = _mm512_dpbusd_epi32(sums[i], _mm512_set1_epi32(levels[i]), cast(weights[i]));
        }
    }
    cast(sums.into_iter().fold(_mm512_setzero_si512(), |all, sum| _mm512_add_epi32(all, sum)))
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn second_layer_avx2(values: &[[i16; 2]; FIRST], weights: &SecondWeights) -> [i32; SECOND] {
    let mut sums = [_mm256_setzero_si256(); 4];
    for (&pair, &weights) in values.iter().zip(weights) {
        for (sum, weights) in sums.iter_mut().zip(cast::<_, [__m256i; 4]>(weights)) {
            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(_mm256_set1_epi32(cast(pair)), weights));
        }
    }
    cast(sums)
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
pub fn second_layer_avx512(values: &[[i16; 2]; FIRST], weights: &SecondWeights) -> [i32; SECOND] {
    let mut sums = [_mm512_setzero_si512(); 2];
    for (&pair, &weights) in values.iter().zip(weights) {
        for (sum, weights) in sums.iter_mut().zip(cast::<_, [__m512i; 2]>(weights)) {
            *sum = _mm512_add_epi32(*sum, _mm512_madd_epi16(_mm512_set1_epi32(cast(pair)), weights));
        }
    }
    cast(sums)
}

/// Works in strips of two registers, so that the sums of six rows fit in the sixteen that AVX2 has.
macro_rules! add_product {
    ($name:ident, $features:literal, $vector:ty, $splat:ident, $multiply_add:ident) => {
        #[inline]
        #[target_feature(enable = $features)]
        pub fn $name<const N: usize, const W: usize>(
            sums: &mut [[f32; W]; N],
            rows: &[[f32; W]],
            factor: impl Fn(usize, usize) -> f32,
        ) {
            const STRIP: usize = 2 * size_of::<$vector>() / size_of::<f32>();
            const { assert!(W.is_multiple_of(STRIP)) };
            for strip in 0..W / STRIP {
                let part = |row: &[f32; W]| cast::<[f32; STRIP], [$vector; 2]>(row.as_chunks().0[strip]);
                let mut parts = sums.each_ref().map(part);
                for (place, [low, high]) in rows.iter().map(part).enumerate() {
                    for (i, sum) in parts.iter_mut().enumerate() {
                        let factor = $splat(factor(i, place));
                        *sum = [$multiply_add(low, factor, sum[0]), $multiply_add(high, factor, sum[1])];
                    }
                }
                for (sum, part) in sums.iter_mut().zip(parts) {
                    sum.as_chunks_mut::<STRIP>().0[strip] = cast(part);
                }
                // Or else the finished strip keeps its registers, and the next one spills.
                std::hint::black_box(&mut *sums);
            }
        }
    };
}

add_product!(add_product_avx2, "avx2,fma", __m256, _mm256_set1_ps, _mm256_fmadd_ps);
add_product!(add_product_avx512, "avx512f", __m512, _mm512_set1_ps, _mm512_fmadd_ps);
