//! Moving the entries of a library from before version 4 into today's tables.
//!
//! They move in batches, and the old tables stay until all have. So whoever opens the library next finishes a move
//! that was cut off. They are read outside any transaction, since SQLite commits none that has met damage.

use rusqlite::{Connection, params};

use super::Result;
use super::collections::OWN;
use super::digest::{Body, Digest, checksum};
use super::entries::{Label, Writer, last_number};
use super::shelf::Card;

const BATCH: i64 = 1024;

pub fn finish(connection: &mut Connection) -> Result<()> {
    while is_unfinished(connection)? {
        let highest = |sql| connection.query_row(sql, [], |row| row.get::<_, i64>(0)).ok();
        let last =
            highest("SELECT max(number) FROM old_games").or(highest("SELECT max(game) FROM old_texts"));
        let done = last_number(connection)?;
        let batch = done + 1..=last.unwrap_or(0).min(done + BATCH);
        if batch.is_empty() {
            // Damaged tables cannot be dropped, and do no harm.
            let _ = drop_old_tables(connection);
            break;
        }
        let entries: Vec<_> = batch.map(|number| (number, read(connection, number))).collect();
        let db = connection.transaction()?;
        // Another process may have been quicker.
        if last_number(&db)? == done {
            Writer::run(&db, |writer| {
                entries.into_iter().try_for_each(|(number, old)| write(writer, number, old))
            })?;
        }
        db.commit()?;
    }
    Ok(())
}

fn is_unfinished(db: &Connection) -> Result<bool> {
    Ok(db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'old_games'")?.exists([])?)
}

fn drop_old_tables(connection: &mut Connection) -> rusqlite::Result<()> {
    let db = connection.transaction()?;
    db.execute_batch(
        "DROP TABLE positions; DROP TABLE old_lessons; DROP TABLE old_texts; DROP TABLE old_games",
    )?;
    db.commit()?;
    connection.execute_batch("VACUUM")
}

/// As much of an entry as can be read.
struct Old {
    label: Label,
    pgn: Option<String>,
    digest: Option<Digest>,
    /// Whether its lesson is of its present tags and notes, its version, and its summaries.
    lesson: Option<(bool, String, Option<String>, Option<String>)>,
}

fn read(db: &Connection, number: i64) -> Old {
    fn row<T: for<'a> TryFrom<&'a rusqlite::Row<'a>, Error = rusqlite::Error>>(
        db: &Connection,
        sql: &str,
        number: i64,
    ) -> Option<T> {
        db.prepare_cached(sql).ok()?.query_row([number], |row| row.try_into()).ok()
    }
    let text: Option<(Vec<u8>, _)> =
        row(db, "SELECT CAST(pgn AS BLOB), state FROM old_texts WHERE game = ?", number);
    let (pgn, state) =
        text.map(|(bytes, state)| (String::from_utf8_lossy(&bytes).into_owned(), state)).unzip();
    let heading = row(db, "SELECT id, revision, deleted, checksum FROM old_games WHERE number = ?", number);
    let (id, revision, is_deleted, sum) =
        heading.unwrap_or((None, 1, false, pgn.as_deref().map_or(0, checksum)));
    // A text that has changed keeps its old checksum, so that it is still named as damaged.
    let digest = pgn.as_deref().and_then(|pgn| match checksum(pgn) == sum {
        true => Digest::compact(pgn).ok(),
        false => Digest::of(pgn).ok().map(|digest| Digest { checksum: sum, ..digest }),
    });
    let sql = "SELECT reviewed_checksum = checksum, version, white_summary, black_summary
               FROM old_lessons JOIN old_games ON number = game WHERE game = ? AND reviewed_line = line";
    let collections = if is_deleted { OWN | Card::DELETED } else { OWN };
    Old {
        label: Label { id, revision, collections, state: state.flatten() },
        pgn,
        digest,
        lesson: row(db, sql, number),
    }
}

fn write(writer: &mut Writer<'_>, number: i64, Old { label, pgn, digest, lesson }: Old) -> Result<()> {
    let is_lost = pgn.is_none();
    let digest = digest.unwrap_or_else(|| {
        let body = Body::Text(pgn.unwrap_or_default());
        Digest {
            card: Card::default(),
            names: String::new(),
            identity: 0,
            checksum: 0,
            line: Vec::new(),
            body,
        }
    });
    writer.put(number, &label, digest)?;
    if is_lost {
        writer.db.execute("UPDATE games SET body = NULL WHERE number = ?", [number])?;
    }
    if let Some((is_current, version, white, black)) = lesson {
        let sql = "INSERT INTO lessons SELECT number, line, iif(?, checksum, 0), ?, ?, ? FROM games WHERE number = ?";
        writer.db.prepare_cached(sql)?.execute(params![is_current, version, white, black, number])?;
    }
    Ok(())
}
