//! Whether an imported game is already in the library.
//!
//! Two entries are copies of one game if they have the same main lines, players, date, time and round. A copy is
//! dropped only in favour of one that says all that it says, so no tag, comment or variation is ever lost.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use rusqlite::Connection;
use tabiya_core::game::Rules;
use tabiya_record::{Flaw, NodeId, Note, Record, dotted_date, is_known};

use super::Result;
use super::digest::{Digest, checksum, games, with_record};
use super::entries::Stored;

/// Of the copies of one game that each say something else, so many are compared with a new one.
const MOST_COMPARED: u32 = 20;
/// What these say is in the game itself, however it is spelt.
const DERIVED_TAGS: [&str; 4] = ["result", "variant", "fen", "setup"];

pub enum Novelty {
    New,
    /// This entry says all that the game does.
    Within(Stored),
    /// The game says all that this entry does, and more.
    Beyond(Stored),
}

pub fn novelty(db: &Connection, pgn: &str, digest: &Digest) -> Result<Novelty> {
    let identities = [digest.identity(), digest.identity_as_written(), garbled(&digest.identity())];
    let [identity, as_written, misread] = identities.map(|text| checksum(&text));
    let find = |condition: &str, number: u32| -> Result<Vec<Stored>> {
        let mut query =
            db.prepare_cached(&format!("{} WHERE identity IN (?, ?, ?) {condition}", Stored::SELECT))?;
        Ok(query
            .query_map([identity, as_written, misread, number], Stored::from_row)?
            .collect::<Result<_, _>>()?)
    };
    let mut alike = find("AND checksum = ? AND NOT deleted", checksum(pgn))?.into_iter();
    if let Some(same) = alike.find(|copy| copy.entry.pgn == pgn) {
        return Ok(Novelty::Within(same));
    }
    let mut copies = find("LIMIT ?", MOST_COMPARED)?;
    if copies.is_empty() {
        return Ok(Novelty::New);
    }
    copies.sort_by_key(|copy| copy.is_deleted);
    let (new, mut novelty) = (Facts::of(pgn)?, Novelty::New);
    for copy in copies {
        let Ok(old) = Facts::of(&copy.entry.pgn) else { continue };
        if old.0.is_superset(&new.0) {
            return Ok(Novelty::Within(copy));
        }
        let mends = || {
            copy.entry.pgn.contains(char::REPLACEMENT_CHARACTER)
                && Facts::of(&garbled(pgn)).is_ok_and(|misread| misread.0.is_superset(&old.0))
        };
        if (new.0.is_superset(&old.0) || mends()) && matches!(novelty, Novelty::New) {
            novelty = Novelty::Beyond(copy);
        }
    }
    Ok(novelty)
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
        facts.add(0, Digest::of(pgn)?.identity());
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
