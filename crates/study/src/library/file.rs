//! Creating the library's file, telling it from others, and bringing it up to date.

#[cfg(not(target_family = "wasm"))]
use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use super::{random_token, upgrade};

pub const APPLICATION_ID: i32 = i32::from_be_bytes(*b"TABI");
/// A released one never changes. Each must fail if it is run twice, since two processes may start on it at once.
const MIGRATIONS: &[M<'_>] = &[
    M::up(include_str!("migrations/1-games.sql")),
    M::up(include_str!("migrations/2-coach.sql")),
    // Version 3 differs only by an index, of a table that version 4 replaces.
    M::up(""),
    M::up(include_str!("migrations/4-shelves.sql")),
];
/// A writer asks for its turn this often, which is enough to get in between two batches of an import.
const PAUSE: Duration = Duration::from_millis(2);
const MOST_PAUSES: i32 = 15_000;
/// How often a file is set up, in case another process was in the way.
#[cfg(not(target_family = "wasm"))]
const ATTEMPTS: u32 = 5;
const NOT_OURS: &str = "it is not a library of tabiya's, so it is left as it is";

/// A first connection, and the secret. In a browser the file is always there, and no other process has it.
#[cfg(target_family = "wasm")]
pub fn open(path: &Path) -> Result<(Connection, String)> {
    let mut connection = connect(path)?;
    let is_empty = connection.pragma_query_value(None, "page_count", |row| row.get::<_, i64>(0))? == 0;
    let secret = adopt(&mut connection, is_empty)?;
    Ok((connection, secret))
}

#[cfg(target_family = "wasm")]
pub fn adopt(connection: &mut Connection, is_empty: bool) -> Result<String> {
    check(connection, || Ok(is_empty))?;
    set_up(connection)
}

/// A first connection, and the secret.
#[cfg(not(target_family = "wasm"))]
pub fn open(path: &Path) -> Result<(Connection, String)> {
    create(path)?;
    let mut attempt = 1;
    loop {
        let mut connection = connect(path)?;
        check(&mut connection, || Ok(fs::metadata(path)?.len() == 0))?;
        match set_up(&mut connection) {
            Err(_) if attempt < ATTEMPTS => sleep(10 * PAUSE * attempt),
            secret => return Ok((connection, secret?)),
        }
        attempt += 1;
    }
}

pub fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut connection = Connection::open_with_flags(path, flags)?;
    connection.busy_handler(Some(wait))?;
    connection.set_prepared_statement_cache_capacity(64);
    Ok(connection)
}

fn wait(pauses: i32) -> bool {
    sleep(PAUSE);
    pauses < MOST_PAUSES
}

/// Moves the write-ahead log into the file. Then a copy of the file alone is whole, however the process ends, and no
/// old log is played over a copy that is put back. It waits for nobody: what stays in the log is safe there.
pub fn empty_log(connection: &mut Connection) {
    let _ = connection.busy_handler(None::<fn(i32) -> bool>);
    let _ = connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
    let _ = connection.busy_handler(Some(wait));
}

/// Leaves an empty file for its owner alone, unless there is one with contents. SQLite gives the files that it
/// keeps beside it the same permissions.
#[cfg(not(target_family = "wasm"))]
fn create(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    // A file that exists is not opened here: closing it would drop the locks that this process has on it.
    if let Err(cause) = tabiya_files::private().write(true).create_new(true).open(path)
        && cause.kind() != std::io::ErrorKind::AlreadyExists
    {
        bail!(cause);
    }
    let found = fs::metadata(path)?;
    ensure!(found.is_file(), "it is not an ordinary file");
    #[cfg(unix)]
    if found.len() == 0 {
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    }
    Ok(())
}

fn check(connection: &mut Connection, is_empty: impl Fn() -> Result<bool>) -> Result<()> {
    let moment = connection.transaction()?;
    let number = |name| moment.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let id = match number("application_id") {
        Err(cause) if cause.sqlite_error_code() == Some(ErrorCode::NotADatabase) => bail!(NOT_OURS),
        id => id?,
    };
    ensure!(id == APPLICATION_ID || is_empty()?, NOT_OURS);
    let (version, known) = (number("user_version")?, MIGRATIONS.len() as i32);
    ensure!(
        version <= known,
        "it is a library of version {version}, from a later tabiya; this one reads up to version {known}"
    );
    Ok(())
}

/// Writes only what is missing, and returns the secret.
fn set_up(connection: &mut Connection) -> Result<String> {
    connection.set_transaction_behavior(TransactionBehavior::Immediate);
    // A table that is renamed must not take along what refers to it.
    connection.execute_batch("PRAGMA foreign_keys = OFF; PRAGMA legacy_alter_table = ON")?;
    Migrations::from_slice(MIGRATIONS).to_latest(connection)?;
    upgrade::finish(connection)?;
    connection.execute_batch("PRAGMA foreign_keys = ON")?;
    // With a write-ahead log, readers and the writer do not wait for each other.
    #[cfg(not(target_family = "wasm"))]
    connection.pragma_update(None, "journal_mode", "WAL")?;
    let secret = || connection.query_row("SELECT token FROM secret", [], |row| row.get::<_, String>(0));
    if secret().optional()?.is_none() {
        connection.execute("INSERT OR IGNORE INTO secret VALUES (1, ?)", [random_token()?])?;
    }
    Ok(secret()?)
}
