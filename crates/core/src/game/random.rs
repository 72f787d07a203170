//! Random numbers, and numbers that only look random.

/// The generator behind every seed. It gives the same numbers on all systems.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// SplitMix64's output function: every bit of the result depends on every bit of `number`. It is quick
/// enough to stand in for a table of Zobrist keys.
#[inline]
pub const fn scramble(number: u64) -> u64 {
    let bits = number.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
