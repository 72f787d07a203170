//! The transposition table, shared by all threads without locks.

use std::hint::select_unpredictable;
use std::io;
use std::num::NonZeroU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use bytemuck::Zeroable;

use super::{Bound, Score};
use crate::memory::{Pages, mul_hi, prefetch};

const WAYS: usize = 3;
const CHECK_BITS: usize = 21;
const CHECK_MASK: u64 = (1 << CHECK_BITS) - 1;

/// What a search learnt about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The best move, packed.
    pub best: Option<NonZeroU32>,
    /// Mates are counted from this position.
    pub score: Score,
    /// The static evaluation, before any correction.
    pub eval: Score,
    /// Zero for quiescence.
    pub depth: i32,
    pub bound: Bound,
    /// The position has lain on a principal variation.
    pub tt_pv: bool,
}

/// An entry and its age in one word. Zero is an empty slot.
#[derive(Clone, Copy)]
struct Word(u64);

/// A field's lowest bit, and its width.
type Field = (u32, u32);
const MOVE: Field = (0, 20);
const SCORE: Field = (20, 16);
const EVAL: Field = (36, 14);
const DEPTH: Field = (50, 7);
const BOUND: Field = (57, 2);
const TT_PV: Field = (59, 1);
const AGE: Field = (60, 4);
/// Keeps the stored evaluation positive, and so the word from being zero.
const EVAL_OFFSET: i32 = 1 << 13;

impl Word {
    #[inline]
    fn new(entry: Entry, age: u8) -> Self {
        let field = |(shift, width): Field, value: i32| (value as u64 & ((1 << width) - 1)) << shift;
        Self(
            field(MOVE, entry.best.map_or(0, NonZeroU32::get) as i32)
                | field(SCORE, entry.score.get())
                | field(EVAL, entry.eval.get() + EVAL_OFFSET)
                | field(DEPTH, entry.depth.min(127))
                | field(BOUND, entry.bound as i32)
                | field(TT_PV, entry.tt_pv.into())
                | field(AGE, age.into()),
        )
    }

    #[inline]
    fn get(self, (shift, width): Field) -> i32 {
        (self.0 >> shift & ((1 << width) - 1)) as i32
    }

    #[inline]
    fn entry(self) -> Entry {
        Entry {
            best: NonZeroU32::new(self.get(MOVE) as u32),
            score: Score::DRAW + i32::from(self.get(SCORE) as i16),
            eval: Score::DRAW + (self.get(EVAL) - EVAL_OFFSET),
            depth: self.get(DEPTH),
            bound: [Bound::None, Bound::Lower, Bound::Upper, Bound::Exact][self.get(BOUND) as usize],
            tt_pv: self.get(TT_PV) != 0,
        }
    }

    /// How many searches ago it was written.
    #[inline]
    fn staleness(self, age: u8) -> i32 {
        (i32::from(age) - self.get(AGE)) & ((1 << AGE.1) - 1)
    }

    /// The key's low bits, mixed with the word. If two threads interleave their writes, word and check no
    /// longer match, and the slot reads as a miss.
    #[inline]
    fn check(self, key: u64) -> u64 {
        (key ^ self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CHECK_BITS)) & CHECK_MASK
    }
}

/// Half a cache line.
#[derive(Zeroable)]
#[repr(C, align(32))]
struct Bucket {
    words: [AtomicU64; WAYS],
    checks: AtomicU64,
}

impl Bucket {
    #[inline]
    fn find(&self, key: u64) -> Option<(usize, Word)> {
        let checks = self.checks.load(Relaxed);
        let holds_key =
            |&(way, word): &(usize, Word)| checks >> (way * CHECK_BITS) & CHECK_MASK == word.check(key);
        // The bucket has seldom arrived yet, and each branch that waits for it may be mispredicted.
        let found = self
            .slots()
            .rfold((0, Word(0)), |found, slot| select_unpredictable(holds_key(&slot), slot, found));
        Some(found).filter(|(_, word)| word.0 != 0)
    }

    #[inline]
    fn slots(&self) -> impl DoubleEndedIterator<Item = (usize, Word)> {
        self.words.iter().map(|word| Word(word.load(Relaxed))).enumerate()
    }

    #[inline]
    fn write(&self, way: usize, key: u64, word: Word) {
        let others = self.checks.load(Relaxed) & !(CHECK_MASK << (way * CHECK_BITS));
        self.words[way].store(word.0, Relaxed);
        self.checks.store(others | word.check(key) << (way * CHECK_BITS), Relaxed);
    }
}

pub struct Table {
    buckets: Pages<Bucket>,
    age: AtomicU8,
}

impl Table {
    pub fn new(mebibytes: usize) -> io::Result<Self> {
        let buckets = Pages::zeroed(mebibytes.max(1).saturating_mul((1 << 20) / size_of::<Bucket>()))?;
        Ok(Self { buckets, age: AtomicU8::new(0) })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.buckets)
    }

    /// Empties one of `parts` equal parts, so that several threads can share the work.
    pub fn clear_part(&self, part: usize, parts: usize) {
        for bucket in self.buckets.chunks(self.buckets.len().div_ceil(parts)).nth(part).unwrap_or_default() {
            bucket.words.iter().chain([&bucket.checks]).for_each(|word| word.store(0, Relaxed));
        }
    }

    /// Marks all entries as one search older.
    pub fn new_search(&self) {
        self.age.fetch_add(1, Relaxed);
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    #[inline]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        self.bucket(key).find(key).map(|(_, word)| word.entry())
    }

    /// Replaces the position's own entry unless that is fresh and much deeper, or else the bucket's
    /// shallowest and stalest.
    #[inline]
    pub fn store(&self, key: u64, mut entry: Entry) {
        let (bucket, age) = (self.bucket(key), self.age.load(Relaxed));
        let way = if let Some((way, word)) = bucket.find(key) {
            let old = word.entry();
            entry.best = entry.best.or(old.best);
            let much_deeper = old.depth >= entry.depth + 4 + 2 * i32::from(entry.tt_pv);
            if much_deeper && entry.bound != Bound::Exact && word.staleness(age) == 0 {
                entry = Entry { best: entry.best, ..old };
            }
            way
        } else {
            let worth =
                |word: Word| if word.0 == 0 { i32::MIN } else { word.get(DEPTH) - 4 * word.staleness(age) };
            bucket.slots().min_by_key(|&(_, word)| worth(word)).map_or(0, |(way, _)| way)
        };
        bucket.write(way, key, Word::new(entry, age));
    }

    /// UCI's `hashfull`: thousandths of the table that this search has written, judged by a sample.
    pub fn hashfull(&self) -> u32 {
        let age = self.age.load(Relaxed);
        let sample = self.buckets.iter().flat_map(Bucket::slots).take(1000);
        sample.filter(|(_, word)| word.0 != 0 && word.staleness(age) == 0).count() as u32
    }

    /// The key's high bits choose the bucket, so any size of table serves.
    #[inline]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[mul_hi(key, self.buckets.len())]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(depth: i32) -> Entry {
        let (score, eval) = (-Score::win_in(6), Score::from_centipawns(-9999));
        Entry { best: NonZeroU32::new(0xfffff), score, eval, depth, bound: Bound::Lower, tt_pv: false }
    }

    #[test]
    fn an_entry_is_found_whole_under_its_own_key_until_cleared() {
        let table = Table::new(1).unwrap();
        table.store(u64::MAX, entry(127));
        assert_eq!([u64::MAX, u64::MAX - 1, 0].map(|key| table.probe(key)), [Some(entry(127)), None, None]);
        (0..7).for_each(|part| table.clear_part(part, 7));
        assert_eq!(table.probe(u64::MAX), None);
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry() {
        let table = Table::new(1).unwrap();
        [(1, 9), (2, 3), (3, 7), (4, 1)].into_iter().for_each(|(key, depth)| table.store(key, entry(depth)));
        assert_eq!([1, 2, 3, 4].map(|key| table.probe(key).is_some()), [true, false, true, true]);
    }

    #[test]
    fn a_deep_entry_yields_to_a_shallow_one_only_once_it_is_stale() {
        let table = Table::new(1).unwrap();
        table.store(1, entry(20));
        table.store(1, entry(2));
        assert_eq!(table.probe(1), Some(entry(20)));
        table.new_search();
        table.store(1, Entry { best: None, ..entry(2) });
        assert_eq!(table.probe(1), Some(entry(2)));
    }

    #[test]
    fn racing_threads_never_read_one_keys_entry_under_another() {
        let table = Table::new(1).unwrap();
        std::thread::scope(|scope| {
            for first in [1, 5] {
                let table = &table;
                scope.spawn(move || {
                    for key in (first..first + 4).cycle().take(200_000) {
                        table.store(key, entry(key as i32));
                        assert!(table.probe(9 - key).is_none_or(|found| found.depth == 9 - key as i32));
                    }
                });
            }
        });
    }
}
