//! The index: a card of 64 bytes for each entry, in shelves of 1,024.
//!
//! SQLite takes longer to step through a row than we take to judge a card. So a search reads whole shelves, and an
//! import writes nothing but the end of each table.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use bytemuck::{Pod, Zeroable};
use rusqlite::{Connection, OptionalExtension, params};

use super::digest::Digest;
use super::line::Structures;
use super::{Error, Result};

pub const SHELF: i64 = 1024;
/// The bytes of moves on a card. Most searches of an opening need no more.
pub const HEAD: usize = 14;
/// Of the shelves that are being changed, so many are held in memory.
const MOST_OPEN: usize = 32;

/// Little-endian. All zero where there is no entry.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Card {
    /// A bit for each.
    pub collections: u64,
    pub structures: Structures,
    /// Such as 20240309 and 183000.
    pub date: u32,
    pub time: u32,
    /// White's, Black's and the event's places among the shelf's names.
    pub names: [u16; 3],
    pub ratings: [u16; 2],
    /// Its place in the list, from 1.
    pub opening: u16,
    pub head: [u8; HEAD],
    pub form: Form,
    /// The men that are left in the end.
    pub head_count: u8,
    /// White's.
    pub half_points: u8,
    pub variant: u8,
    /// From 1.
    pub speed: u8,
    pub has_moves: u8,
}

/// Which form an entry's [line](super::line) has. From the usual start it is the line's length, up to one more than
/// [`HEAD`].
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Form(u8);

impl Form {
    pub const SET_UP: Self = Self(254);
    pub const VISITS: Self = Self(255);

    pub fn usual(length: usize) -> Self {
        Self(length.min(HEAD + 1) as u8)
    }
}

impl Card {
    /// A further bit beside those of its collections.
    pub const DELETED: u64 = 1 << 63;

    /// The first moves of a line from the usual start, and whether that is all of it.
    #[inline]
    pub fn head(&self) -> Option<(&[u8], bool)> {
        let length = usize::from(self.form.0);
        (length <= HEAD + 1).then(|| (&self.head[..length.min(HEAD)], length <= HEAD))
    }

    /// It orders games by when they were played.
    pub fn played(&self) -> u64 {
        u64::from(self.date) << 32 | u64::from(self.time)
    }

    /// The mean of those that are known.
    #[inline]
    pub fn rating(&self) -> Option<u16> {
        match self.ratings {
            [0, 0] => None,
            [0, known] | [known, 0] => Some(known),
            [white, black] => Some(white.midpoint(black)),
        }
    }
}

/// An entry's identity and checksum.
pub type Mark = [u32; 2];

/// The shelves that have an entry of one of these collections.
pub fn shelves(db: &Connection, collections: u64) -> Result<Vec<i64>> {
    let mut query = db.prepare_cached("SELECT shelf FROM shelves WHERE collections & ? ORDER BY shelf")?;
    Ok(query.query_map([collections.cast_signed()], |row| row.get(0))?.collect::<Result<_, _>>()?)
}

/// Each of these replaces what `into` holds.
pub fn read_cards(db: &Connection, shelf: i64, into: &mut Vec<Card>) -> Result<()> {
    read(db, "SELECT cards FROM cards WHERE shelf = ?", shelf, into)
}

/// A line each.
pub fn read_names(db: &Connection, shelf: i64, into: &mut Vec<u8>) -> Result<()> {
    read(db, "SELECT names FROM names WHERE shelf = ?", shelf, into)
}

pub fn read_marks(db: &Connection, shelf: i64, into: &mut Vec<Mark>) -> Result<()> {
    read(db, "SELECT marks FROM marks WHERE shelf = ?", shelf, into)
}

fn read<T: Pod>(db: &Connection, sql: &str, shelf: i64, into: &mut Vec<T>) -> Result<()> {
    let copy = |row: &rusqlite::Row<'_>| {
        let Some((bytes, sum)) = row.get_ref(0)?.as_blob()?.split_last_chunk() else { return Ok(false) };
        let is_sound =
            crc32fast::hash(bytes) == u32::from_le_bytes(*sum) && bytes.len().is_multiple_of(size_of::<T>());
        if is_sound {
            into.resize(bytes.len() / size_of::<T>(), T::zeroed());
            bytemuck::cast_slice_mut(into).copy_from_slice(bytes);
        }
        Ok(is_sound)
    };
    match db.prepare_cached(sql)?.query_row([shelf], copy).optional()? {
        Some(true) => Ok(()),
        _ => Err(Error::Storage(format!(
            "the index of games {} to {} is damaged; move the library aside, and restore it",
            (shelf * SHELF).max(1),
            (shelf + 1) * SHELF - 1
        ))),
    }
}

/// Cards in memory, for a program that searches again and again. Reading them is most of a search's time.
#[derive(Default)]
pub struct Cache {
    pub is_on: AtomicBool,
    /// By shelf, with their checksum, which shows any change by any process.
    shelves: Mutex<HashMap<i64, Cached>>,
}

type Cached = (u32, Arc<Vec<Card>>);

impl Cache {
    /// They take 256 MiB.
    const MOST_SHELVES: usize = 4096;

    /// Replaces what `into` holds.
    pub fn read_cards(&self, db: &Connection, shelf: i64, into: &mut Arc<Vec<Card>>) -> Result<()> {
        if !self.is_on.load(Relaxed) {
            return read_cards(db, shelf, Arc::make_mut(into));
        }
        let shelves = || self.shelves.lock().unwrap_or_else(PoisonError::into_inner);
        let mut query = db.prepare_cached("SELECT cards_checksum FROM shelves WHERE shelf = ?")?;
        let sum = query.query_row([shelf], |row| row.get(0))?;
        if let Some((_, cards)) = shelves().get(&shelf).filter(|(known, _)| *known == sum) {
            *into = cards.clone();
            return Ok(());
        }
        *into = Arc::default();
        read_cards(db, shelf, Arc::make_mut(into))?;
        let mut shelves = shelves();
        if shelves.len() < Self::MOST_SHELVES || shelves.contains_key(&shelf) {
            shelves.insert(shelf, (sum, into.clone()));
        }
        Ok(())
    }
}

/// Changes to the index, which reach the library when they are flushed.
pub struct Index<'a> {
    db: &'a Connection,
    open: BTreeMap<i64, Vec<Slot>>,
}

#[derive(Clone, Default)]
struct Slot {
    card: Card,
    names: String,
    mark: Mark,
}

impl<'a> Index<'a> {
    pub fn new(db: &'a Connection) -> Self {
        Self { db, open: BTreeMap::new() }
    }

    pub fn put(&mut self, number: i64, digest: Digest, collections: u64) -> Result<()> {
        let Digest { card, names, identity, checksum, .. } = digest;
        *self.slot(number)? = Slot { card: Card { collections, ..card }, names, mark: [identity, checksum] };
        Ok(())
    }

    pub fn set_collections(&mut self, number: i64, collections: u64) -> Result<()> {
        self.slot(number).map(|slot| slot.card.collections = collections)
    }

    pub fn flush(&mut self) -> Result<()> {
        std::mem::take(&mut self.open).into_iter().try_for_each(|(shelf, slots)| self.write(shelf, &slots))
    }

    fn slot(&mut self, number: i64) -> Result<&mut Slot> {
        let (shelf, place) = (number / SHELF, (number % SHELF) as usize);
        if !self.open.contains_key(&shelf) {
            if self.open.len() == MOST_OPEN {
                self.flush()?;
            }
            self.open.insert(shelf, self.load(shelf)?);
        }
        let slots = self.open.entry(shelf).or_default();
        slots.resize_with(slots.len().max(place + 1), Slot::default);
        Ok(&mut slots[place])
    }

    fn load(&self, shelf: i64) -> Result<Vec<Slot>> {
        if !self.db.prepare_cached("SELECT 1 FROM shelves WHERE shelf = ?")?.exists([shelf])? {
            return Ok(Vec::new());
        }
        let (mut cards, mut names, mut marks) = Default::default();
        read_cards(self.db, shelf, &mut cards)?;
        read_names(self.db, shelf, &mut names)?;
        read_marks(self.db, shelf, &mut marks)?;
        let names = String::from_utf8_lossy(&names);
        let names: Vec<&str> = names.split('\n').collect();
        let slot =
            |(card, mark): (Card, Mark)| Slot { card, names: card_names(&card, &names).join("\n"), mark };
        Ok(cards.into_iter().zip(marks).map(slot).collect())
    }

    fn write(&self, shelf: i64, slots: &[Slot]) -> Result<()> {
        let (mut places, mut names, mut cards) =
            (HashMap::with_capacity(2 * slots.len()), Vec::new(), Vec::new());
        for slot in slots {
            let mut card = slot.card;
            for (place, name) in card.names.iter_mut().zip(slot.names.split('\n')) {
                *place = *places.entry(name).or_insert_with(|| {
                    names.push(name);
                    names.len() as u16 - 1
                });
            }
            cards.push(card);
        }
        let marks: Vec<Mark> = slots.iter().map(|slot| slot.mark).collect();
        for (sql, bytes) in [
            (
                "INSERT INTO cards VALUES (?1, ?2) ON CONFLICT DO UPDATE SET cards = ?2",
                bytemuck::cast_slice(&cards),
            ),
            (
                "INSERT INTO names VALUES (?1, ?2) ON CONFLICT DO UPDATE SET names = ?2",
                names.join("\n").as_bytes(),
            ),
            (
                "INSERT INTO marks VALUES (?1, ?2) ON CONFLICT DO UPDATE SET marks = ?2",
                bytemuck::cast_slice(&marks),
            ),
        ] {
            self.db
                .prepare_cached(sql)?
                .execute(params![shelf, [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat()])?;
        }
        let collections = cards.iter().fold(0, |all, card| all | card.collections).cast_signed();
        let row = params![shelf, collections, crc32fast::hash(bytemuck::cast_slice(&cards))];
        Ok(self.db.prepare_cached("REPLACE INTO shelves VALUES (?, ?, ?)")?.execute(row).map(drop)?)
    }
}

/// White's, Black's and the event's, given those of its shelf.
pub fn card_names<'a>(card: &Card, names: &[&'a str]) -> [&'a str; 3] {
    card.names.map(|place| names.get(usize::from(place)).copied().unwrap_or_default())
}
