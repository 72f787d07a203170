//! The moves of the two repertoires, each by its position's key and as UCI writes it.

use rusqlite::params;
use tabiya_core::game::Color;

use super::{Library, Result};

impl Library {
    /// In the order in which they were added.
    pub fn repertoire_moves(&self, color: Color) -> Result<Vec<(u64, String)>> {
        self.read(|db| {
            let mut query =
                db.prepare("SELECT key, move FROM repertoire WHERE is_whites = ? ORDER BY place")?;
            let moves = query.query_map([color.is_white()], |row| {
                Ok((row.get::<_, i64>(0)?.cast_unsigned(), row.get(1)?))
            })?;
            Ok(moves.collect::<Result<_, _>>()?)
        })
    }

    pub fn repertoire_moves_at(&self, color: Color, key: u64) -> Result<Vec<String>> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT move FROM repertoire WHERE is_whites = ? AND key = ? ORDER BY place",
            )?;
            Ok(query
                .query_map(params![color.is_white(), key.cast_signed()], |row| row.get(0))?
                .collect::<Result<_, _>>()?)
        })
    }

    /// Says how many were new.
    pub fn add_repertoire_moves(&self, color: Color, moves: &[(u64, String)]) -> Result<u32> {
        self.change_repertoire("INSERT OR IGNORE INTO repertoire VALUES (NULL, ?, ?, ?)", color, moves)
    }

    /// Says how many were there.
    pub fn remove_repertoire_moves(&self, color: Color, moves: &[(u64, String)]) -> Result<u32> {
        self.change_repertoire(
            "DELETE FROM repertoire WHERE (is_whites, key, move) = (?, ?, ?)",
            color,
            moves,
        )
    }

    fn change_repertoire(&self, sql: &str, color: Color, moves: &[(u64, String)]) -> Result<u32> {
        self.write(|db| {
            let mut change = db.prepare(sql)?;
            moves
                .iter()
                .map(|(key, mv)| Ok(change.execute(params![color.is_white(), key.cast_signed(), mv])? as u32))
                .sum()
        })
    }
}
