// Generated from the server's code by `TABIYA_WRITE_TYPES=1 cargo test -p tabiya-board the_pages`.
/** The lowest and the highest rating of each style. */
export const RATINGS = { human: [600, 2600], engine: [200, 3000] };
/** What a tag is filled with when nothing is known. */
export const PLACEHOLDERS = "?.:-* ";
/** The collection of the user's own games. */
export const OWN_GAMES = "My games";
