-- `upgrade.rs` then moves the entries over, and drops the old tables.
DROP VIEW shelves;
DROP VIEW reviewed;
ALTER TABLE games RENAME TO old_games;
ALTER TABLE texts RENAME TO old_texts;
ALTER TABLE lessons RENAME TO old_lessons;

CREATE TABLE games (
    number INTEGER PRIMARY KEY,
    -- An imported game has none until it is changed, and goes by its number and checksum.
    id TEXT,
    revision INTEGER NOT NULL,
    -- A bit for each collection that it is in. The highest says that it is deleted.
    collections INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    -- Its main line, as `line.rs` writes it.
    line BLOB NOT NULL,
    -- Its whole PGN as text, or the rest as `packed.rs` writes it. NULL if that was lost to damage.
    body ANY,
    state TEXT
) STRICT;
CREATE UNIQUE INDEX games_by_id ON games (id) WHERE id IS NOT NULL;
-- The games that were played or studied on the board, which are few among those imported.
CREATE INDEX games_with_state ON games (number) WHERE state IS NOT NULL;

-- The index, which `shelf.rs` describes. It is derived from `games`. Each BLOB ends in its CRC-32.
CREATE TABLE shelves (shelf INTEGER PRIMARY KEY, collections INTEGER NOT NULL, cards_checksum INTEGER NOT NULL) STRICT;
CREATE TABLE cards (shelf INTEGER PRIMARY KEY, cards BLOB NOT NULL) STRICT;
CREATE TABLE names (shelf INTEGER PRIMARY KEY, names BLOB NOT NULL) STRICT;
CREATE TABLE marks (shelf INTEGER PRIMARY KEY, marks BLOB NOT NULL) STRICT;

-- What was learnt from a game's review, while the game had that `line` and `checksum`.
CREATE TABLE lessons (
    game INTEGER PRIMARY KEY REFERENCES games,
    reviewed_line BLOB NOT NULL,
    reviewed_checksum INTEGER NOT NULL,
    version TEXT NOT NULL,
    white_summary TEXT,
    black_summary TEXT
) STRICT;

-- The games whose main line is still the one that was reviewed.
CREATE VIEW reviewed AS SELECT * FROM lessons CROSS JOIN games ON number = game WHERE reviewed_line = line;

-- Bit 0 is the user's own, and has no row.
CREATE TABLE collections (bit INTEGER PRIMARY KEY, name TEXT NOT NULL) STRICT;
CREATE TABLE own_names (name TEXT NOT NULL UNIQUE COLLATE NOCASE) STRICT;

-- Whose games are fetched, and how far that has got.
CREATE TABLE accounts (
    site TEXT NOT NULL,
    name TEXT NOT NULL COLLATE NOCASE,
    collection TEXT NOT NULL COLLATE NOCASE,
    reached INTEGER NOT NULL,
    UNIQUE (site, name, collection)
) STRICT;

-- The moves of both sides, as UCI writes them, by their position's key. Of the user's own, the first is the main one.
CREATE TABLE repertoire (
    place INTEGER PRIMARY KEY,
    is_whites INTEGER NOT NULL,
    key INTEGER NOT NULL,
    move TEXT NOT NULL,
    UNIQUE (is_whites, key, move)
) STRICT;

-- FSRS takes the place of a ladder of fixed waits. A rung's wait becomes the stability, which is in days.
ALTER TABLE progress ADD COLUMN stability REAL NOT NULL DEFAULT 1;
ALTER TABLE progress ADD COLUMN difficulty REAL NOT NULL DEFAULT 5;
-- Milliseconds since 1970.
ALTER TABLE progress ADD COLUMN answered INTEGER NOT NULL DEFAULT 0;
ALTER TABLE progress ADD COLUMN is_failed INTEGER NOT NULL DEFAULT FALSE;
UPDATE progress SET stability = '[0.2, 1, 3, 8, 20, 50, 125, 365]' ->> min(rung, 7), is_failed = rung = 0;
UPDATE progress SET answered = due - iif(is_failed, 600000, CAST(stability * 86400000 AS INTEGER));
ALTER TABLE progress DROP COLUMN rung;
