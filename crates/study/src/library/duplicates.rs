//! Whether an imported game is already in the library.
//!
//! Two entries are copies of one game if they have the same main lines, players, date, time and round. A copy is
//! dropped only in favour of one that says all that it says, so no tag, comment or variation is ever lost.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use rusqlite::Connection;
use tabiya_core::game::Rules;
use tabiya_record::{Flaw, NodeId, Note, Record, dotted_date, is_known};

use super::Result;
use super::digest::{Digest, Parts, games, with_record};
use super::entries::Stored;
use super::shelf::{Mark, SHELF, read_marks, shelves};

/// Of the copies of one game that each say something else, so many are compared with a new one.
const MOST_COMPARED: usize = 20;
/// What these say is in the game itself, however it is spelt.
const DERIVED_TAGS: [&str; 4] = ["result", "variant", "fen", "setup"];

pub enum Novelty {
    New,
    /// This entry says all that the game does.
    Within(Stored),
    /// The game says all that this entry does, and more.
    Beyond(Stored),
}

/// The entries that may be copies of some games. One pass through the index finds them for a whole batch, so that no
/// index of identities has to be kept, whose every page each batch would rewrite.
pub struct Copies {
    /// The first few numbers, by identity.
    alike: HashMap<u32, Vec<i64>>,
    /// The last number, by identity and checksum.
    same: HashMap<Mark, i64>,
    /// How many of the batch have each value of an identity's lowest bits.
    is_sought: Vec<u8>,
}

impl Copies {
    const BITS: u32 = 20;

    pub fn find<'a>(db: &Connection, digests: impl Iterator<Item = &'a Digest>) -> Result<Self> {
        let mut copies =
            Self { alike: HashMap::new(), same: HashMap::new(), is_sought: vec![0; 1 << Self::BITS] };
        let mut identities = HashSet::new();
        for digest in digests {
            let count = &mut copies.is_sought[Self::place(digest.identity)];
            *count = count.saturating_add(1);
            identities.insert(digest.identity);
        }
        let mut marks = Vec::new();
        for shelf in shelves(db, u64::MAX)? {
            read_marks(db, shelf, &mut marks)?;
            for (&mark, number) in marks.iter().zip(shelf * SHELF..) {
                if copies.is_sought[Self::place(mark[0])] > 0 && identities.contains(&mark[0]) && number > 0 {
                    copies.keep(mark, number);
                }
            }
        }
        Ok(copies)
    }

    /// One of the batch is being stored, and may be a copy of another.
    pub fn note(&mut self, digest: &Digest, number: i64) {
        if self.is_sought[Self::place(digest.identity)] > 1 {
            self.keep([digest.identity, digest.checksum], number);
        }
    }

    fn place(identity: u32) -> usize {
        identity as usize % (1 << Self::BITS)
    }

    fn keep(&mut self, mark: Mark, number: i64) {
        let alike = self.alike.entry(mark[0]).or_default();
        alike.extend((alike.len() < MOST_COMPARED).then_some(number));
        self.same.insert(mark, number);
    }

    pub fn novelty(&self, db: &Connection, digest: &Digest) -> Result<Novelty> {
        let Some(alike) = self.alike.get(&digest.identity) else { return Ok(Novelty::New) };
        let same = self.same.get(&[digest.identity, digest.checksum]).map(|&number| Stored::at(db, number));
        let is_same = |copy: &Stored| {
            copy.line == digest.line && copy.body.as_ref() == Some(&digest.body) && !copy.is_deleted()
        };
        if let Some(same) = same.transpose()?.filter(is_same) {
            return Ok(Novelty::Within(same));
        }
        let numbers = alike.iter().chain(self.same.get(&[digest.identity, digest.checksum]));
        let mut copies = numbers.map(|&number| Stored::at(db, number)).collect::<Result<Vec<_>>>()?;
        copies.sort_by_key(Stored::is_deleted);
        let pgn = digest.body.pgn(&digest.line).unwrap_or_default();
        let (new, mut novelty) = (Facts::of(&pgn)?, Novelty::New);
        for copy in copies {
            let text = copy.pgn().unwrap_or_default();
            let Ok(old) = Facts::of(&text) else { continue };
            if old.0.is_superset(&new.0) {
                return Ok(Novelty::Within(copy));
            }
            let mends = || {
                text.contains(char::REPLACEMENT_CHARACTER)
                    && Facts::of(&garbled(&pgn)).is_ok_and(|misread| misread.0.is_superset(&old.0))
            };
            if (new.0.is_superset(&old.0) || mends()) && matches!(novelty, Novelty::New) {
                novelty = Novelty::Beyond(copy);
            }
        }
        Ok(novelty)
    }
}

/// What becomes of text in an encoding of one byte a letter, when it is read as UTF-8.
fn garbled(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii(), "\u{fffd}")
}

/// Whether one version of an entry has all the tags, moves and notes of another, as when it was only played on.
pub fn says_all_of(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(Facts::without_identity);
    one.ok().zip(other.ok()).is_some_and(|(one, other)| one.0.is_superset(&other.0))
}

/// A hash of each thing that an entry says, with where it says it.
struct Facts(HashSet<u64>);

impl Facts {
    fn of(pgn: &str) -> Result<Self, Flaw> {
        let mut facts = Self::without_identity(pgn)?;
        facts.add(0, Parts::of(pgn)?.identity());
        Ok(facts)
    }

    fn without_identity(pgn: &str) -> Result<Self, Flaw> {
        let mut facts = Self(HashSet::new());
        for (raw, part) in games(pgn).zip(1..) {
            let raw = raw?;
            with_record!(raw, record => facts.add_game(part, &record));
        }
        Ok(facts)
    }

    /// Returns the fact's hash, which is the place of whatever is said about it in turn.
    fn add(&mut self, place: u64, fact: impl Hash) -> u64 {
        let mut hasher = DefaultHasher::new();
        (place, fact).hash(&mut hasher);
        self.0.insert(hasher.finish());
        hasher.finish()
    }

    fn add_game<R: Rules>(&mut self, part: u64, record: &Record<R>) {
        let tags = record.tags.iter().map(|(name, value)| (name.to_lowercase(), value.trim().to_owned()));
        let tags = tags.map(
            |(name, value)| if name.ends_with("date") { (name, dotted_date(&value)) } else { (name, value) },
        );
        let tags = tags.filter(|(name, _)| !DERIVED_TAGS.contains(&&name[..]));
        for tag in tags.chain([("result".into(), record.result())]).filter(|(_, value)| is_known(value)) {
            self.add(part, tag);
        }
        let (tree, mut open) =
            (&record.tree, vec![(NodeId::ROOT, self.add(part, record.tree.start().key()))]);
        for (node, ply) in tree.main_line().zip(0_usize..) {
            self.add(part, (ply, format!("{:?}", tree.move_to(node))));
        }
        while let Some((node, place)) = open.pop() {
            for note in tree.notes(node).iter() {
                match note {
                    Note::Glyph(number) => _ = self.add(place, number),
                    // A command such as `[%clk 0:03:00]` counts by itself, whatever stands beside it.
                    Note::Comment(text) | Note::Preamble(text) => {
                        let pieces = text.split(['[', ']']).map(str::trim).filter(|piece| !piece.is_empty());
                        pieces.for_each(|piece| _ = self.add(place, ("comment", piece)));
                    }
                }
            }
            for child in tree.children_backward(node) {
                open.push((child, self.add(place, format!("{:?}", tree.move_to(child)))));
            }
        }
    }
}
