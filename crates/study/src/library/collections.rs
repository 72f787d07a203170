//! Collections, which keep other people's games apart from the user's own. A game may be in several.

use rusqlite::{Connection, params};
use serde::Serialize;
use tabiya_core::text::{one_line, quote};

use super::entries::Writer;
use super::names::search_key;
use super::shelf::{Card, SHELF, read_cards, shelves};
use super::{Error, Library, Result, check_length};

/// The collection of the board's games, and of any that are imported without naming another.
pub const OWN_NAME: &str = "My games";
pub(super) const OWN: u64 = 1;
/// Beside the user's own.
const MOST_COLLECTIONS: u32 = 62;
const LONGEST_NAME: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Collection {
    pub name: String,
    pub games: u32,
}

/// Each one's bit and name, the user's own first.
pub(super) fn all(db: &Connection) -> Result<Vec<(u64, String)>> {
    let mut query = db.prepare_cached("SELECT 1 << bit, name FROM collections ORDER BY name")?;
    let others = query.query_map([], |row| Ok((row.get::<_, i64>(0)?.cast_unsigned(), row.get(1)?)))?;
    Ok([Ok((OWN, OWN_NAME.into()))].into_iter().chain(others).collect::<Result<_, _>>()?)
}

fn look_up(db: &Connection, name: &str) -> Result<Option<u64>> {
    let key = search_key(name);
    Ok(all(db)?.into_iter().find(|(_, known)| search_key(known) == key).map(|(bit, _)| bit))
}

pub(super) fn bit_of(db: &Connection, name: &str) -> Result<u64> {
    let Some(bit) = look_up(db, name)? else {
        let names: Vec<_> = all(db)?.iter().map(|(_, name)| quote(name)).collect();
        return Err(Error::Refused(format!(
            "there is no collection {}, only {}",
            quote(name),
            names.join(", ")
        )));
    };
    Ok(bit)
}

/// Makes it if there is none. An empty name is that of the user's own.
pub(super) fn ensure(db: &Connection, name: &str) -> Result<u64> {
    let name = one_line(name);
    check_length("the collection's name", &name, LONGEST_NAME)?;
    if let Some(bit) = look_up(db, &name)?.or(name.is_empty().then_some(OWN)) {
        return Ok(bit);
    }
    let free = all(db)?.iter().fold(0, |taken, (bit, _)| taken | bit).trailing_ones();
    if free > MOST_COLLECTIONS {
        return Err(Error::Refused(format!(
            "there are too many collections: the limit is {MOST_COLLECTIONS}"
        )));
    }
    db.execute("INSERT INTO collections VALUES (?, ?)", params![free, name])?;
    Ok(1 << free)
}

impl Library {
    /// The user's own first.
    pub fn collections(&self) -> Result<Vec<Collection>> {
        self.read(|db| {
            let (mut counts, mut cards) = ([0; 64], Default::default());
            for shelf in shelves(db, !Card::DELETED)? {
                self.0.cache.read_cards(db, shelf, &mut cards)?;
                for mut bits in
                    cards.iter().map(|card| card.collections).filter(|bits| bits & Card::DELETED == 0)
                {
                    while bits != 0 {
                        counts[bits.trailing_zeros() as usize] += 1;
                        bits &= bits - 1;
                    }
                }
            }
            let counted = |(bit, name): (u64, String)| Collection {
                name,
                games: counts[bit.trailing_zeros() as usize],
            };
            Ok(all(db)?.into_iter().map(counted).collect())
        })
    }

    /// Its games are deleted, unless they are in another too. Says how many it had.
    pub fn remove_collection(&self, name: &str) -> Result<u32> {
        let bit = self.read(|db| bit_of(db, name))?;
        if bit == OWN {
            return Err(Error::Refused(format!("{} cannot be removed", quote(OWN_NAME))));
        }
        let without = |bits: u64| if bits == bit { Card::DELETED } else { bits & !bit };
        let (mut count, mut cards) = (0, Vec::new());
        for batch in self.read(|db| shelves(db, bit))?.chunks(16) {
            self.write_batch(|db| {
                Writer::run(db, |writer| {
                    for &shelf in batch {
                        read_cards(db, shelf, &mut cards)?;
                        for (_, number) in
                            cards.iter().zip(shelf * SHELF..).filter(|(card, _)| card.collections & bit != 0)
                        {
                            count += u32::from(writer.change_collections(number, without)?);
                        }
                    }
                    Ok(())
                })
            })?;
        }
        self.write(|db| {
            let sql = "DELETE FROM accounts WHERE collection = (SELECT name FROM collections WHERE bit = ?)";
            db.execute(sql, [bit.trailing_zeros()])?;
            Ok(db.execute("DELETE FROM collections WHERE bit = ?", [bit.trailing_zeros()]).map(|_| count)?)
        })
    }
}
