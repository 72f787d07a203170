//! One search's result, and its bytes. `docs/formats.md` gives the layout.

use std::num::NonZeroU32;

use tabiya_core::search::{Bound, Entry, MAX_DEPTH, Score};

/// The length, its complement, and the checksum.
const FRAME_BYTES: usize = 12;
const BRANCH_BYTES: usize = 18;
/// The bounds, by their numbers in the file.
const BOUNDS: [Bound; 4] = [Bound::None, Bound::Lower, Bound::Upper, Bound::Exact];
const TT_PV: u8 = 4;

/// In the byte of a record's depth: its source follows. Version 1 has none.
const HAS_SOURCE: u8 = 128;

/// What judged the positions of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    /// The [checksum](tabiya_core::nnue::Network::checksum) of the network.
    pub network: u32,
    pub is_built_in: bool,
    /// The WDL tables that were at hand.
    pub tablebases: u16,
}

impl Source {
    const BYTES: usize = 7;
    /// Of the records of version 1.
    const UNNAMED: Self = Self { network: 0, is_built_in: true, tablebases: 0 };

    /// Whether its results may stand in for those of a search by `other`, and steer that search.
    pub fn covers(self, other: Self) -> bool {
        self.network == other.network && self.tablebases >= other.tablebases
    }

    /// Whether it is another release's network where `other` is this one's. An upgrade must not hide the user's results.
    pub fn precedes(self, other: Self) -> bool {
        self.is_built_in && other.is_built_in && Self { network: other.network, ..self }.covers(other)
    }
}

/// The best lines of a position in whose game no position had stood twice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub key: u64,
    /// The plies that were left until a draw by the move count.
    pub room: u16,
    /// The most plies that the search looked ahead.
    pub horizon: u16,
    pub depth: u8,
    pub source: Source,
    /// Best first. There is at least one.
    pub lines: Vec<ScoredLine>,
    pub tree: Tree,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScoredLine {
    pub score: Score,
    /// Packed. There is at least one.
    pub moves: Vec<u32>,
}

/// What the table held on the most deeply searched positions below the root, each with its key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree(Vec<[u8; BRANCH_BYTES]>);

/// A game that has no move count always has the most.
pub fn room(plies_until_draw: i32) -> u16 {
    u16::try_from(plies_until_draw).unwrap_or(u16::MAX)
}

impl Record {
    /// Whether the result stands with so much room: the same as it had, or more than either search could use.
    pub fn holds(&self, room: u16) -> bool {
        room == self.room || room.min(self.room) > self.horizon
    }

    /// Whether it leaves no use for an earlier record of the same position.
    pub fn replaces(&self, earlier: &Self) -> bool {
        self.source.covers(earlier.source)
            && self.room == earlier.room
            && self.depth >= earlier.depth
            && self.lines.len() >= earlier.lines.len()
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        let mut body = Vec::from(self.key.to_le_bytes());
        body.extend([self.room, self.horizon, self.lines.len() as u16].map(u16::to_le_bytes).as_flattened());
        body.push(self.depth | HAS_SOURCE);
        body.extend(self.source.network.to_le_bytes());
        body.push(self.source.is_built_in.into());
        body.extend(self.source.tablebases.to_le_bytes());
        for ScoredLine { score, moves } in &self.lines {
            body.extend((score.get() as i16).to_le_bytes());
            body.extend((moves.len() as u16).to_le_bytes());
            body.extend(moves.iter().flat_map(|mv| mv.to_le_bytes()));
        }
        body.extend(self.tree.0.as_flattened());
        let length = body.len() as u32;
        out.extend([length, !length, crc32fast::hash(&body)].map(u32::to_le_bytes).as_flattened());
        out.extend(body);
    }

    /// The bytes that it takes without its tree.
    pub fn bare_size(&self) -> usize {
        FRAME_BYTES
            + 15
            + Source::BYTES
            + self.lines.iter().map(|line| 4 + 4 * line.moves.len()).sum::<usize>()
    }

    /// Hands over the whole records in `bytes`, skipping all that is torn or damaged. Returns where the last ends.
    pub fn read_all(bytes: &[u8], mut found: impl FnMut(Self)) -> usize {
        let (mut place, mut end) = (0, 0);
        while place < bytes.len() {
            let mut rest = Fields(&bytes[place..]);
            place += 1;
            if let Some(record) = rest.frame().and_then(Self::read) {
                found(record);
                end = bytes.len() - rest.0.len();
                place = end;
            }
        }
        end
    }

    fn read(mut body: Fields<'_>) -> Option<Self> {
        let (key, room, horizon, count) =
            (u64::from_le_bytes(body.take()?), body.u16()?, body.u16()?, body.u16()?);
        let [depth] = body.take()?;
        let source = match depth & HAS_SOURCE {
            0 => Source::UNNAMED,
            _ => Source { network: body.u32()?, is_built_in: body.take()? != [0], tablebases: body.u16()? },
        };
        let depth = depth & !HAS_SOURCE;
        let mut line = || {
            let (score, length) = (body.score()?, body.u16().filter(|&length| length > 0)?);
            Some(ScoredLine { score, moves: (0..length).map(|_| body.u32()).collect::<Option<_>>()? })
        };
        let lines = (0..count).map(|_| line()).collect::<Option<_>>()?;
        let tree = Tree(body.0.as_chunks().0.into());
        (count > 0 && (1..=MAX_DEPTH).contains(&depth.into())).then_some(Self {
            key,
            room,
            horizon,
            depth,
            source,
            lines,
            tree,
        })
    }
}

impl Tree {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn size(&self) -> usize {
        self.len() * BRANCH_BYTES
    }

    pub fn push(&mut self, key: u64, entry: Entry) {
        let bound = BOUNDS.iter().position(|&bound| bound == entry.bound).unwrap_or(0) as u8;
        let fields: [&[u8]; 5] = [
            &key.to_le_bytes(),
            &entry.best.map_or(0, NonZeroU32::get).to_le_bytes(),
            &(entry.score.get() as i16).to_le_bytes(),
            &(entry.eval.get() as i16).to_le_bytes(),
            &[entry.depth as u8, bound | if entry.tt_pv { TT_PV } else { 0 }],
        ];
        self.0.extend(fields.concat().first_chunk());
    }

    pub fn entries(&self) -> impl Iterator<Item = (u64, Entry)> {
        self.0.iter().filter_map(|branch| {
            let mut fields = Fields(branch);
            let (key, best) = (u64::from_le_bytes(fields.take()?), NonZeroU32::new(fields.u32()?));
            let (score, eval, [depth, flags]) = (fields.score()?, fields.score()?, fields.take()?);
            let (bound, tt_pv) = (BOUNDS[usize::from(flags % TT_PV)], flags & TT_PV != 0);
            Some((key, Entry { best, score, eval, depth: depth.into(), bound, tt_pv }))
        })
    }
}

/// Bytes that are read from the front.
struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn u16(&mut self) -> Option<u16> {
        self.take().map(u16::from_le_bytes)
    }

    fn u32(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }

    fn score(&mut self) -> Option<Score> {
        Some(Score::DRAW + i32::from(i16::from_le_bytes(self.take()?)))
    }

    /// The body of the record that starts here, if it is whole.
    fn frame(&mut self) -> Option<Self> {
        let (length, complement, checksum) = (self.u32()?, self.u32()?, self.u32()?);
        let body = self.0.split_off(..length as usize).filter(|_| length == !complement)?;
        (crc32fast::hash(body) == checksum).then_some(Self(body))
    }
}

#[cfg(test)]
impl Record {
    /// With one line of two moves, and a tree of so many positions.
    pub fn sample(key: u64, depth: u8, branches: u64) -> Self {
        let (score, mut tree) = (-Score::win_in(6), Tree::default());
        let entry = Entry {
            best: NonZeroU32::new(77),
            score,
            eval: Score::DRAW - 5,
            depth: 9,
            bound: Bound::Upper,
            tt_pv: true,
        };
        (0..branches).for_each(|key| tree.push(key, entry));
        assert!(tree.entries().eq((0..branches).map(|key| (key, entry))));
        Self {
            key,
            room: 100,
            horizon: 30,
            depth,
            source: Source { network: 7, is_built_in: false, tablebases: 35 },
            lines: vec![ScoredLine { score, moves: vec![1, 2] }],
            tree,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_or_a_changed_byte_loses_its_own_record_alone() {
        let records = [1, 2, 3].map(|key| Record::sample(key, 20, 2));
        let mut bytes = Vec::new();
        records.iter().for_each(|record| record.write(&mut bytes));
        let size = records[0].bare_size() + records[0].tree.size();
        assert_eq!(bytes.len(), 3 * size);
        for place in size..2 * size {
            let (cut, mut changed) = ([&bytes[..place], &bytes[2 * size..]].concat(), bytes.clone());
            changed[place] ^= 0x10;
            for damaged in [cut, changed] {
                let mut read = Vec::new();
                assert_eq!(Record::read_all(&damaged, |record| read.push(record)), damaged.len());
                assert_eq!(read, [records[0].clone(), records[2].clone()]);
            }
            assert_eq!(Record::read_all(&bytes[..place], drop), size);
        }
    }

    #[test]
    fn a_result_holds_at_another_move_count_only_if_neither_search_could_reach_the_limit() {
        let record = Record::sample(1, 20, 0);
        assert_eq!([100, 31, 30].map(|room| record.holds(room)), [true, true, false]);
        let late = Record { room: 20, ..record };
        assert_eq!([100, 21, 20].map(|room| late.holds(room)), [false, false, true]);
    }
}
