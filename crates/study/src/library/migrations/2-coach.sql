-- The engine's opinions of a main line, as JSON. They depend on nothing else in a game.
CREATE TABLE opinions (
    checksum INTEGER NOT NULL,
    line TEXT NOT NULL,
    opinions TEXT NOT NULL
) STRICT;
CREATE INDEX opinions_by_checksum ON opinions (checksum);

-- What was learnt from a game's review, while the game had that `line` and `checksum`.
CREATE TABLE lessons (
    game INTEGER PRIMARY KEY REFERENCES games,
    reviewed_line INTEGER NOT NULL,
    reviewed_checksum INTEGER NOT NULL,
    version TEXT NOT NULL,
    white_summary TEXT,
    black_summary TEXT
) STRICT;

-- The games whose main line is still the one that was reviewed.
CREATE VIEW reviewed AS SELECT * FROM lessons CROSS JOIN games ON number = game WHERE reviewed_line = line;

-- The games to review, lowest place first. Those that are done stay until the next run, for its progress bar.
CREATE TABLE queue (
    game INTEGER PRIMARY KEY REFERENCES games,
    place INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    done INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX queue_in_order ON queue (done, place);

-- A puzzle is of a set, or else of a game. `key` is its position's.
CREATE TABLE puzzles (
    puzzle INTEGER PRIMARY KEY AUTOINCREMENT,
    set_name TEXT,
    game INTEGER REFERENCES games,
    ply INTEGER,
    key INTEGER NOT NULL,
    is_whites INTEGER NOT NULL,
    rating INTEGER,
    -- For a mistake, the share of its player's peers who would find the best move.
    findable REAL,
    -- With commas between them.
    motifs TEXT NOT NULL,
    task TEXT NOT NULL,
    UNIQUE (set_name, key),
    UNIQUE (game, key)
) STRICT;
CREATE INDEX puzzles_in_order ON puzzles (set_name);

-- By position, so that it outlasts a set that is loaded again and a game that is reviewed again.
CREATE TABLE progress (
    key INTEGER PRIMARY KEY,
    rung INTEGER NOT NULL,
    -- Milliseconds since 1970.
    due INTEGER NOT NULL
) STRICT;
