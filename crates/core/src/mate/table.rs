//! What the prover has settled about each position.

use std::num::NonZeroU32;

use bytemuck::Zeroable;

/// Counted in the attacker's moves.
#[derive(Clone, Copy, Zeroable)]
pub struct Entry {
    /// All of it, so that no proof rests on another position's entry.
    key: u64,
    /// The packed move that last served the side to move.
    pub best: Option<NonZeroU32>,
    /// There is a mate in so many; zero if none is known.
    proved: u8,
    /// There is none in fewer than so many.
    pub least: u8,
}

impl Entry {
    /// Whether there is a mate within `moves`, if that is known.
    #[inline]
    pub fn answer(&self, moves: u32) -> Option<bool> {
        let is_proved = (1..=moves).contains(&self.proved.into());
        (is_proved || moves < self.least.into()).then_some(is_proved)
    }

    #[inline]
    pub fn learn(&mut self, moves: u32, mates: bool, best: Option<NonZeroU32>) {
        self.best = best.or(self.best);
        if mates { self.proved = moves as u8 } else { self.least = moves as u8 + 1 }
    }
}

type Bucket = [Entry; 4];

pub struct Table(Box<[Bucket]>);

impl Table {
    pub fn new(bytes: usize) -> Option<Self> {
        bytemuck::try_zeroed_slice_box(bytes.div_ceil(size_of::<Bucket>())).ok().map(Self)
    }

    /// The position's entry, or a blank one for it.
    #[inline]
    pub fn probe(&self, key: u64) -> Entry {
        let known = self.0[self.place(key)].iter().find(|entry| entry.key == key);
        known.copied().unwrap_or(Entry { key, ..Entry::zeroed() })
    }

    /// Replaces the position's own entry, or else the bucket's that was cheapest to find.
    #[inline]
    pub fn store(&mut self, entry: Entry) {
        let (place, worth) =
            (self.place(entry.key), |old: &Entry| (old.key != entry.key, old.proved.max(old.least)));
        if let Some(slot) = self.0[place].iter_mut().min_by_key(|old| worth(old)) {
            *slot = entry;
        }
    }

    #[inline]
    fn place(&self, key: u64) -> usize {
        crate::memory::mul_hi(key, self.0.len())
    }
}
