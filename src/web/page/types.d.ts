// Generated from the server's structs by `TABIYA_WRITE_TYPES=1 cargo test --lib types`.
// Times are in milliseconds.

export type Advice = { advice: string | null, };

export type Arrival = { number: number, san: string, journeys: Array<[string, string]>, taken: string | null, };

export type AttackBoard = { peg: string, above: boolean, };

export type Attempt = { game: Played,
/**
 * The targets of the steps so far.
 */
tried: Array<string>,
/**
 * Whether the last of them was on offer.
 */
taken: boolean, };

/**
 * A place where a square can be.
 */
export type Cell = { name: string,
/**
 * Its place on the flat chart, from zero.
 */
file: number, rank: number,
/**
 * Its x and y, seen from above. Cells that share them lie over one another.
 */
column: [number, number],
/**
 * If it is part of an attack board, the peg that the board must hang on for the square to exist.
 */
peg: string | null, goal: boolean, };

export type Choice = { move: string, };

export type Composition = { variant: Variant, placement: Layout, };

/**
 * What a file holds.
 */
export type Contents = { titles: Array<string>,
/**
 * The one that was asked for, or else what is wrong with it.
 */
game?: Found, flaw?: string, };

/**
 * A move that was played in a position, and how those games ended. Unfinished ones count only in `games`.
 */
export type Continuation = { uci: string, san: string, games: number, white: number, draws: number, black: number, };

export type Ending = { winner: Side | null, reason: string, };

/**
 * With the score and the chances from White's side, on the scale of the review.
 */
export type EngineLine = {
/**
 * Of its first move.
 */
journeys: Array<[string, string]>, plies: Array<Ply>, text: string, score: string, chances: number, };

/**
 * An entry must meet all that is given.
 */
export type Filter = {
/**
 * The player of this name or, if there is none, all whose names hold its words. Case and accents do not count.
 */
player?: string | null,
/**
 * That player's.
 */
color?: Side | null,
/**
 * Words of its name, or codes: `B90`, `B9`, `B20-B99`.
 */
opening?: string | null, result?: Verdict | null, variant?: Variant | null,
/**
 * One that the main line reaches, by any order of moves.
 */
position?: SoughtPosition | null, ids?: Array<string> | null,
/**
 * The deleted entries, in place of the others.
 */
deleted?: boolean | null, };

export type Finding = { number: number, depth: number, nodesPerSecond: number, lines: Array<EngineLine>,
/**
 * Whether the search has ended by itself.
 */
done: boolean, warning: string | null, };

export type FlatGame = { variant: Variant, fen: string | null, tags: Array<[string, string]>, result: string,
/**
 * The root first, and each node followed by all that lie below it.
 */
nodes: Array<FlatNode>, };

export type FlatNode = {
/**
 * In plies from the start.
 */
depth: number, ply: Ply | null, notes: Notes | null, };

export type Found = { variant: Variant, fen: string, } | { variant: Variant, fen: string, moves: Array<string>, white: string | null, black: string | null, ending: Ending | null, comments: Array<string>, warnings: Array<string>,
/**
 * The whole game as we write it.
 */
source: string, };

export type ImportProgress = { bytes: number, games: number, };

/**
 * How far an import has got. A match counts as one game.
 */
export type Imported = {
/**
 * Of the file as it is, packed or not.
 */
bytes: number,
/**
 * With those that had been deleted, and are back.
 */
added: number,
/**
 * Those that were there, and now have more tags, comments or variations.
 */
updated: number, duplicates: number,
/**
 * Of the first 500 entries that the file holds, new or not, in its order.
 */
ids: Array<string>,
/**
 * Those that could not be read.
 */
bad: number,
/**
 * Why not, for the first hundred.
 */
errors: Array<Problem>,
/**
 * The first hundred flaws of games that were read all the same.
 */
warnings: Array<Problem>, };

/**
 * An entry, with its games as trees.
 */
export type Kept = { id: string, revision: number, games: Array<FlatGame>, state: string | null, };

export type KnownPlayer = { name: string, games: number, };

export type LastTurn = { mover: Side, spent: number, };

/**
 * What stands where. It need not be a legal position.
 */
export type Layout = {
/**
 * FEN's letters, by the names of their squares.
 */
men: Record<string, string>, turn: Side, ball: string | null,
/**
 * White's, then Black's.
 */
boards: Array<AttackBoard>, };

export type Lines = { lines: Array<EngineLine>, };

/**
 * One page of a list.
 */
export type Listing = {
/**
 * On all pages together.
 */
total: number, rows: Array<Row>, };

export type Notes = { glyphs: Array<number>,
/**
 * What is said before the move, and after it.
 */
preamble: string, comment: string, shapes: Array<Shape>,
/**
 * The mover's time left, in milliseconds.
 */
clock: number | null,
/**
 * The other commands of the comment, as they were written.
 */
commands: Array<string>,
/**
 * What one of those says of the position.
 */
score: string | null, };

export type Offer = { game: Played,
/**
 * The engine's.
 */
side: Side, };

export type Opened = { "status": "present", entry: Kept, } | { "status": "unchanged" } | { "status": "deleted" } | { "status": "unknown" };

/**
 * A named position of chess. The other games have none.
 */
export type Opening = {
/**
 * Such as `B90`.
 */
eco: string,
/**
 * Such as `Sicilian Defense: Najdorf Variation`.
 */
name: string, };

export type Order = {
/**
 * Its findings repeat this.
 */
number: number,
/**
 * With none the engine is let go.
 */
game: Played | null, lines: number, threads: number,
/**
 * In MiB.
 */
hash: number,
/**
 * Folders, as `SyzygyPath` takes them.
 */
tablebases: string, };

export type Page = { filter: Filter, offset: number, limit: number, };

export type Played = { variant: Variant,
/**
 * The usual start if there is none.
 */
fen: string | null, moves: Array<string>,
/**
 * Whether it is a point of a timed match, which is never drawn.
 */
inMatch?: boolean, };

export type Ply = {
/**
 * In UCI's notation.
 */
move: string, san: string, number: number, side: Side, };

/**
 * What is wrong with one line of a file.
 */
export type Problem = { line: number, cause: string, };

export type Reply = { accepted: boolean, };

/**
 * One way to make a move.
 */
export type Route = { steps: Array<Step>,
/**
 * Where the man stands that it captures.
 */
victim: string | null,
/**
 * In UCI's notation.
 */
move: string, san: string, number: number, side: Side, };

export type Row = { id: string, white: string | null, black: string | null, whiteElo: number | null, blackElo: number | null, event: string | null,
/**
 * As much of `2024-03-09` as is known.
 */
date: string | null, time: string | null, timeControl: string | null, variant: Variant, eco: string | null, opening: string | null,
/**
 * Each is White's and Black's.
 */
moves: number,
/**
 * As PGN writes it.
 */
result: string,
/**
 * The goals of a match.
 */
score: string | null, };

/**
 * What came of a save. Unless it is `saved`, nothing was written.
 */
export type Saved = { "status": "saved", revision: number, } | { "status": "stale" } | { "status": "deleted" };

/**
 * The last position of a line.
 */
export type Scene = {
/**
 * The men that were captured on the way.
 */
taken: Array<string>, opening: Opening | null, cells: Array<Cell>,
/**
 * In pawns, by FEN's small letters.
 */
worths: Record<string, number>, routes: Array<Route>, ending: Ending | null, onTime: Ending, fen: string, placement: Layout, check: string | null, arrival: Arrival | null, };

/**
 * How a match stands for its next point.
 */
export type Scored = { length: number, left: number, secondHalf: boolean, goals: [number, number], contempt: [number, number], longestTurn: number, usualTurn: number, ending: Ending | null,
/**
 * How a clock ended the last point, if one did.
 */
stoppage: Ending | null,
/**
 * Whether the players now change colours.
 */
swap: boolean, };

/**
 * An arrow between two squares, or a circle if they are the same.
 */
export type Shape = {
/**
 * Its initial: `G`, `R`, `Y` or `B`.
 */
colour: string, from: string, to: string, };

/**
 * A game with no variations of its own.
 */
export type Sheet = { game: Played,
/**
 * Those that `source` has are left as they are there.
 */
tags: Array<[string, string]>, result: string,
/**
 * The PGN that the game was loaded from. Where the game has left it, its moves become a variation.
 */
source: string | null, };

export type Side = "white" | "black";

export type SoughtPosition = { variant: Variant, fen: string, };

/**
 * Times are in milliseconds.
 */
export type Standing = { length: number, left: number, secondHalf: boolean,
/**
 * White's and Black's.
 */
goals: [number, number],
/**
 * Who has just scored.
 */
scorer?: string,
/**
 * The turn in which a clock ran out, if that is why play has stopped.
 */
turn?: LastTurn, };

export type Start = { fen: string, heads?: boolean, };

/**
 * One of the choices by which a person makes a move.
 */
export type Step = { "kind": "pick", "target": string } | { "kind": "move", "target": string } | { "kind": "capture", "target": string } | { "kind": "promote", "target": string } | { "kind": "kick", "target": string } | { "kind": "own-goal", "target": string } | { "kind": "say", "target": string };

export type Study = { game: Played, time: number, };

export type Text = { pgn: string, };

export type Toss = { variant: Variant,
/**
 * In a game that begins with a toss. Otherwise chance chooses among a variant's starts.
 */
heads?: boolean, };

/**
 * Times are in milliseconds.
 */
export type Turn = { game: Played,
/**
 * A rating, or none for full strength.
 */
level: number | null, time: number | null,
/**
 * The mover's time left, and its increment.
 */
clock: [number, number] | null, contempt: number, };

/**
 * A game, with the conventions that its positions and moves are written in.
 */
export type Variant = "chess" | "chess960" | "turfwars" | "trid";

/**
 * A result. `won` and `lost` are from the side of the filter's player or colour.
 */
export type Verdict = "1-0" | "0-1" | "1/2-1/2" | "*" | "won" | "lost";

export type Wanted = { id: string,
/**
 * One that the asker already has.
 */
revision?: number, };
