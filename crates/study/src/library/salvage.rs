//! Reading what damage to the file has spared.

use rusqlite::Connection;

use super::Result;
use super::entries::Stored;
use super::scan::Selection;
use super::shelf::{SHELF, card_names, read_cards, read_names};

/// The highest number that an entry may have.
pub(super) fn highest_number(db: &Connection) -> Result<i64> {
    let number = |sql: &str| db.query_row(sql, [], |row| row.get::<_, i64>(0));
    let by_index = || {
        let (shelf, mut cards) = (number("SELECT max(shelf) FROM shelves")?, Vec::new());
        read_cards(db, shelf, &mut cards).map(|()| shelf * SHELF + cards.len() as i64 - 1)
    };
    let last = number("SELECT coalesce(max(number), 0) FROM games").or_else(|_| by_index())?;
    // Numbers are given out in turn, so a higher one than the file has room for is itself damage.
    Ok(last.min(number("SELECT page_count * page_size / 50 FROM pragma_page_count, pragma_page_size")?))
}

/// The entries on a shelf that are selected, in order. If the index cannot tell, all are taken.
pub(super) fn salvage_numbers(
    db: &Connection,
    selection: &Selection,
    shelf: i64,
    last: i64,
    damage: &mut Vec<String>,
) -> Vec<i64> {
    let mut numbers = Vec::new();
    if let Err(cause) = selection.scan(db, &[shelf], |hit| numbers.push(hit.number)) {
        let all = (shelf * SHELF).max(1)..=last.min((shelf + 1) * SHELF - 1);
        damage.push(format!("games {} to {} are taken unfiltered: {cause}", all.start(), all.end()));
        let may_be_meant = |&number: &i64| {
            Stored::at(db, number).map_or(true, |one| selection.admits(one.label.collections))
        };
        numbers = all.filter(may_be_meant).collect();
    }
    numbers
}

/// An entry and its PGN, if that can be read. Whatever is wrong with it is added to `damage`.
pub(super) fn salvage(db: &Connection, number: i64, damage: &mut Vec<String>) -> Option<(Stored, String)> {
    let found = Stored::at(db, number).ok().and_then(|stored| stored.pgn().map(|pgn| (stored, pgn)));
    let fault = match &found {
        None => "cannot be read",
        Some((stored, _)) if !stored.is_sound() => "was read, but is not as it was saved",
        _ => return found,
    };
    damage.push(format!("{} {fault}", name(db, number)));
    found
}

/// By its card, which may have outlasted it.
pub(super) fn name(db: &Connection, number: i64) -> String {
    let (shelf, mut cards, mut names) = (number / SHELF, Vec::new(), Vec::new());
    let is_read = read_cards(db, shelf, &mut cards).and(read_names(db, shelf, &mut names)).is_ok();
    let Some(card) = cards.get((number % SHELF) as usize).filter(|_| is_read) else {
        return format!("game {number}");
    };
    let names = String::from_utf8_lossy(&names);
    let [white, black, _] = card_names(card, &names.split('\n').collect::<Vec<_>>())
        .map(|name| if name.is_empty() { "?" } else { name });
    let fields = [card.date / 10_000, card.date / 100 % 100, card.date % 100]
        .into_iter()
        .take_while(|&field| field > 0);
    let date = fields.map(|field| format!("{field:02}")).reduce(|date, field| format!("{date}-{field}"));
    format!("game {number} ({white} against {black}, {})", date.unwrap_or("?".into()))
}
