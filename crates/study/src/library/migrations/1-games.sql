PRAGMA application_id = 0x54414249; -- "TABI"

-- What lists and filters need of each entry. All that follows `deleted` is derived from its PGN.
CREATE TABLE games (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL,
    deleted INTEGER NOT NULL DEFAULT 0,
    -- Checksums of the PGN, of its main lines, and of those with who played them and when.
    checksum INTEGER NOT NULL,
    line INTEGER NOT NULL,
    identity INTEGER NOT NULL,
    variant TEXT NOT NULL,
    result TEXT NOT NULL,
    date TEXT,
    time TEXT,
    -- Names as they are searched: in lower case, without accents.
    white_key TEXT NOT NULL,
    black_key TEXT NOT NULL,
    opening_key TEXT NOT NULL,
    eco TEXT,
    opening TEXT,
    white TEXT,
    black TEXT,
    white_elo INTEGER,
    black_elo INTEGER,
    event TEXT,
    time_control TEXT,
    score TEXT,
    moves INTEGER NOT NULL
) STRICT;
CREATE INDEX games_by_identity ON games (identity, checksum);

-- Apart from `games`, so that a search does not read through them.
CREATE TABLE texts (
    game INTEGER PRIMARY KEY REFERENCES games,
    pgn TEXT NOT NULL,
    state TEXT
) STRICT;

-- The positions of the main lines. Keys are random, so in one index each batch of an import would rewrite every
-- page. Instead each 512 games have a shelf: a write touches one shelf, and a search looks once into each.
CREATE TABLE positions (
    shelf INTEGER NOT NULL,
    key INTEGER NOT NULL,
    game INTEGER NOT NULL,
    -- Which point of a match, from 0.
    part INTEGER NOT NULL,
    -- The first move that was played there, as UCI writes it, and White's half points in the end.
    move TEXT,
    half_points INTEGER,
    PRIMARY KEY (shelf, key, game, part)
) STRICT, WITHOUT ROWID;

CREATE VIEW shelves AS
    WITH RECURSIVE counted (shelf) AS (
        SELECT 0 UNION ALL SELECT shelf + 1 FROM counted WHERE shelf < (SELECT max(number) FROM games) / 512
    )
    SELECT shelf FROM counted;

CREATE TABLE secret (one INTEGER PRIMARY KEY CHECK (one = 1), token TEXT NOT NULL) STRICT;
