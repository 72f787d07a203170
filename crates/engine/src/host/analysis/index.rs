//! The records that are still of use, by position.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use tabiya_core::search::{Memory, Recollection};

use super::record::{Record, Source, Tree, room};

/// A record, and its place in the order of writing.
#[derive(Clone)]
pub struct Filed {
    pub record: Arc<Record>,
    pub number: u64,
}

#[derive(Clone, Default)]
pub struct Index {
    positions: HashMap<u64, Vec<Filed>>,
    count: u64,
}

impl Index {
    pub fn add(&mut self, record: Record) {
        let filed = self.positions.entry(record.key).or_insert_with(|| Vec::with_capacity(1));
        filed.retain(|earlier| !record.replaces(&earlier.record));
        if !filed.iter().any(|earlier| earlier.record.replaces(&record)) {
            self.count += 1;
            filed.push(Filed { record: record.into(), number: self.count });
        }
    }

    /// The deepest record from a fitting source that holds with so much room and has so many lines, and of equals the
    /// latest.
    pub fn deepest(
        &self,
        key: u64,
        room: u16,
        lines: usize,
        fits: impl Fn(Source) -> bool,
    ) -> Option<&Filed> {
        let filed = self.positions.get(&key)?.iter().filter(|filed| fits(filed.record.source));
        filed
            .filter(|filed| filed.record.holds(room) && filed.record.lines.len() >= lines)
            .max_by_key(|filed| (filed.record.depth, filed.number))
    }

    /// The bytes of the deepest records that fit in `for_lines`, with the latest trees that fit in `for_trees`.
    pub fn best_part(&self, for_lines: usize, for_trees: usize) -> Vec<u8> {
        let fitting = |filed: &[&Filed], most: usize, size: fn(&Record) -> usize| {
            let totals = filed.iter().scan(0, |total, filed| {
                *total += size(&filed.record);
                Some(*total)
            });
            totals.take_while(|&total| total <= most).count()
        };
        let mut kept: Vec<_> = self.positions.values().flatten().collect();
        kept.sort_by_key(|filed| Reverse((filed.record.depth, filed.number)));
        kept.truncate(fitting(&kept, for_lines, Record::bare_size));
        kept.sort_by_key(|filed| Reverse(filed.number));
        let (with_trees, mut bytes) = (fitting(&kept, for_trees, |record| record.tree.size()), Vec::new());
        for Filed { record, .. } in kept[with_trees..].iter().rev() {
            Record { tree: Tree::default(), lines: record.lines.clone(), ..**record }.write(&mut bytes);
        }
        kept[..with_trees].iter().rev().for_each(|filed| filed.record.write(&mut bytes));
        bytes
    }
}

/// The records that a search may build on.
pub struct Trusted {
    pub index: Arc<Index>,
    /// The search's own.
    pub source: Source,
}

impl Trusted {
    pub fn deepest(&self, key: u64, room: u16, lines: usize) -> Option<&Filed> {
        self.index.deepest(key, room, lines, |source| source.covers(self.source))
    }
}

impl Memory for Trusted {
    fn recall(&self, key: u64, plies_until_draw: i32) -> Option<Recollection<'_>> {
        let Record { depth, horizon, lines, .. } = &*self.deepest(key, room(plies_until_draw), 1)?.record;
        let (depth, horizon) = ((*depth).into(), (*horizon).into());
        Some(Recollection { score: lines[0].score, depth, horizon, moves: &lines[0].moves })
    }
}
