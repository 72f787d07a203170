//! How well each puzzle, and each move of the repertoire, is remembered.

use rusqlite::{Connection, OptionalExtension, params};

use super::{Library, Result};

/// Those that [`Progress::read`] needs.
pub(super) const COLUMNS: &str = "due, stability, difficulty, answered, is_failed";

/// Where something stands in the schedule. Times are in milliseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    pub due: i64,
    /// FSRS's state of memory.
    pub stability: f32,
    pub difficulty: f32,
    /// The last answer that changed that state, and whether it was wrong.
    pub answered: i64,
    pub is_failed: bool,
}

impl Progress {
    pub(super) fn read(row: &rusqlite::Row<'_>) -> rusqlite::Result<Option<Self>> {
        let Some(due) = row.get("due")? else { return Ok(None) };
        let (stability, difficulty) = (row.get("stability")?, row.get("difficulty")?);
        Ok(Some(Self {
            due,
            stability,
            difficulty,
            answered: row.get("answered")?,
            is_failed: row.get("is_failed")?,
        }))
    }
}

fn progress(db: &Connection, key: i64) -> Result<Option<Progress>> {
    let mut query = db.prepare_cached("SELECT * FROM progress WHERE key = ?")?;
    Ok(query.query_row([key], Progress::read).optional()?.flatten())
}

impl Library {
    /// There is none for what has never been tried.
    pub fn progress(&self, keys: &[i64]) -> Result<Vec<Option<Progress>>> {
        self.read(|db| keys.iter().map(|&key| progress(db, key)).collect())
    }

    pub fn update_progress(
        &self,
        key: i64,
        next: impl FnOnce(Option<Progress>) -> Result<Progress>,
    ) -> Result<Progress> {
        self.write(|db| {
            let new @ Progress { due, stability, difficulty, answered, is_failed } =
                next(progress(db, key)?)?;
            let row = params![key, due, stability, difficulty, answered, is_failed];
            Ok(db.execute("REPLACE INTO progress VALUES (?, ?, ?, ?, ?, ?)", row).map(|_| new)?)
        })
    }
}
