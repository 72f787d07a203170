//! Reading what damage to the file has spared.

use rusqlite::{Connection, OptionalExtension, params_from_iter};

use super::Result;
use super::digest::checksum;
use super::filter::Selection;
use super::search::row;

/// The entries that are selected, in order. One damaged page ends a query, so each is then asked for alone, and
/// those that cannot be told are taken.
pub(super) fn salvage_numbers(db: &Connection, selection: &Selection) -> Result<Vec<i64>> {
    let sql = format!("SELECT number FROM games NOT INDEXED WHERE {}", selection.condition());
    let numbers = |clause: &str| -> rusqlite::Result<Vec<i64>> {
        db.prepare(&format!("{sql} {clause}"))?
            .query_map(params_from_iter(&selection.values), |row| row.get(0))?
            .collect()
    };
    numbers("ORDER BY number").or_else(|cause| {
        let highest = ["SELECT max(number) FROM games", "SELECT max(game) FROM texts"];
        let last = highest
            .iter()
            .find_map(|sql| db.query_row(sql, [], |row| row.get::<_, i64>(0)).ok())
            .ok_or(cause)?;
        // Numbers are given out in turn, so a higher one than the file has room for is itself damage.
        let room: i64 = db.query_row(
            "SELECT page_count * page_size / 50 FROM pragma_page_count, pragma_page_size",
            [],
            |row| row.get(0),
        )?;
        let is_left_out =
            |number: &i64| numbers(&format!("AND number = {number}")).is_ok_and(|found| found.is_empty());
        Ok((1..=last.min(room)).filter(|number| !is_left_out(number)).collect())
    })
}

/// An entry's PGN, if it can be read. Whatever is wrong with it is added to `damage`.
pub(super) fn salvage_text(db: &Connection, number: i64, damage: &mut Vec<String>) -> Option<String> {
    let sum = db
        .prepare_cached("SELECT checksum FROM games WHERE number = ?")
        .and_then(|mut query| query.query_row([number], |row| row.get::<_, u32>(0)));
    let text = db
        .prepare_cached("SELECT CAST(pgn AS BLOB) FROM texts WHERE game = ?")
        .and_then(|mut query| query.query_row([number], |row| row.get::<_, Vec<u8>>(0)).optional());
    let pgn = text.ok().flatten().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let fault = match (&pgn, sum) {
        (None, _) => "cannot be read",
        (Some(_), Err(_)) => "was read, but its checksum is lost",
        (Some(pgn), Ok(sum)) if checksum(pgn) != sum => "was read, but is not as it was saved",
        _ => return pgn,
    };
    damage.push(format!("{} {fault}", name(db, number)));
    pgn
}

pub(super) fn name(db: &Connection, number: i64) -> String {
    let Ok(row) = row(db, number) else { return format!("game {number}") };
    let [white, black, date] =
        [row.heading.white, row.heading.black, row.heading.date].map(|text| text.unwrap_or("?".into()));
    format!("game {number} ({white} against {black}, {date})")
}
