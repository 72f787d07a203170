//! Taking games out as PGN. What damage to the file has spared is saved, and the rest is named.

use std::io::Write;

use rusqlite::Connection;

use super::entries::Stored;
use super::filter::Filter;
use super::reviews::with_review;
use super::salvage::{highest_number, name, salvage, salvage_numbers};
use super::scan::Selection;
use super::shelf::{SHELF, read_cards, read_marks, read_names};
use super::{Error, Library, Result};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Exported {
    pub games: u32,
    /// What could not be read, or is not as it was saved.
    pub damage: Vec<String>,
}

impl Library {
    /// Writes PGN, in the order in which the entries came into the library. A game that has been reviewed has its
    /// review written in.
    pub fn export(&self, filter: &Filter, output: impl Write) -> Result<Exported> {
        self.read(|db| write_out(db, &Selection::new(db, filter)?, true, output))
    }

    /// The same, with each game as it is stored.
    pub fn export_without_reviews(&self, filter: &Filter, output: impl Write) -> Result<Exported> {
        self.read(|db| write_out(db, &Selection::new(db, filter)?, false, output))
    }

    /// Reads every entry, the deleted ones too, and has SQLite check the rest of the file.
    pub fn check(&self) -> Result<Exported> {
        self.read(|db| {
            let (mut found, last) = (Exported::default(), highest_number(db)?);
            for number in 1..=last {
                let is_sound = Stored::at(db, number).is_ok_and(|stored| stored.is_sound());
                found.games += u32::from(is_sound || salvage(db, number, &mut found.damage).is_some());
            }
            for shelf in shelves_up_to(last) {
                let read = read_cards(db, shelf, &mut Vec::new())
                    .and(read_names(db, shelf, &mut Vec::new()))
                    .and(read_marks(db, shelf, &mut Vec::new()));
                found.damage.extend(read.err().map(|cause| cause.to_string()));
            }
            let mut note = |verdict: String| {
                found.damage.extend((verdict != "ok").then(|| format!("SQLite finds: {verdict}")))
            };
            if let Err(cause) = db.pragma_query(None, "integrity_check", |row| row.get(0).map(&mut note)) {
                note(cause.to_string());
            }
            Ok(found)
        })
    }
}

fn write_out(
    db: &Connection,
    selection: &Selection,
    reviews: bool,
    mut output: impl Write,
) -> Result<Exported> {
    let (mut exported, last) = (Exported::default(), highest_number(db)?);
    for shelf in shelves_up_to(last) {
        for number in salvage_numbers(db, selection, shelf, last, &mut exported.damage) {
            let Some((_, pgn)) = salvage(db, number, &mut exported.damage) else { continue };
            let reviewed = if reviews { with_review(db, number, &pgn) } else { Ok(None) };
            let reviewed = reviewed.unwrap_or_else(|cause| {
                exported.damage.push(format!("the review of {} is lost: {cause}", name(db, number)));
                None
            });
            write!(output, "{}\n\n", reviewed.unwrap_or(pgn).trim()).map_err(Error::Output)?;
            exported.games += 1;
        }
    }
    output.flush().map_err(Error::Output)?;
    Ok(exported)
}

fn shelves_up_to(last: i64) -> std::ops::Range<i64> {
    0..last / SHELF + i64::from(last > 0)
}
