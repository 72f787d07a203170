//! The accounts whose games are fetched.

use rusqlite::{OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::collections::{self, OWN};
use super::names::add_own_name;
use super::{Library, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Site {
    #[serde(rename = "lichess", alias = "lichess.org")]
    Lichess,
    #[serde(rename = "chess.com", alias = "chesscom")]
    ChessCom,
}

impl Site {
    pub fn name(self) -> &'static str {
        match self {
            Self::Lichess => "Lichess",
            Self::ChessCom => "Chess.com",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Account {
    pub site: Site,
    pub name: String,
    /// Where its games go. With an empty name, it is the user's own account.
    #[serde(default)]
    pub collection: String,
}

impl Library {
    /// Those that have been fetched before.
    pub fn accounts(&self) -> Result<Vec<Account>> {
        let account = |row: &rusqlite::Row<'_>| {
            let site =
                if row.get::<_, String>(0)? == Site::Lichess.name() { Site::Lichess } else { Site::ChessCom };
            Ok(Account { site, name: row.get(1)?, collection: row.get(2)? })
        };
        self.read(|db| {
            Ok(db.prepare("SELECT * FROM accounts")?.query_map([], account)?.collect::<Result<_, _>>()?)
        })
    }

    /// How far its games have been fetched, in a measure of its site's.
    pub fn reached(&self, Account { site, name, collection }: &Account) -> Result<Option<i64>> {
        let sql = "SELECT reached FROM accounts WHERE (site, name, collection) = (?, ?, ?)";
        self.read(|db| Ok(db.query_row(sql, [site.name(), name, collection], |row| row.get(0)).optional()?))
    }

    /// It never goes back. The name of an account of the user's own becomes one of theirs.
    pub fn reach(&self, account @ Account { site, name, collection }: &Account, reached: i64) -> Result<()> {
        let sql = "INSERT INTO accounts VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET reached = max(reached, excluded.reached)";
        let is_new = self.reached(account)?.is_none();
        self.write(|db| {
            if collections::ensure(db, collection)? == OWN && is_new {
                add_own_name(db, name)?;
            }
            Ok(db.execute(sql, params![site.name(), name, collection, reached]).map(drop)?)
        })
    }
}
