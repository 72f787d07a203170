-- The games that were played or studied on the board, which are few among those imported.
CREATE INDEX texts_with_state ON texts (game) WHERE state IS NOT NULL;
