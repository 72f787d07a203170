// Generated from the server's code by `TABIYA_WRITE_TYPES=1 cargo test -p tabiya-board the_pages`.
// Times are in milliseconds.

export type Account = { site: Site, name: string,
/**
 * Where its games go. With an empty name, it is the user's own account.
 */
collection: string, };

export type Added = {
/**
 * Of both sides: those that are new, and those that were there.
 */
moves: number, known: number,
/**
 * Those that no line from the start leads to yet. They count once one does.
 */
unreached: number,
/**
 * The first hundred among the positions that were given.
 */
conflicts: Array<Conflict>,
/**
 * The games and variations that could not be read, and why not, for the first hundred.
 */
bad: number, errors: Array<Problem>, };

export type Advice = { advice: string | null, };

export type Arrival = { number: number, san: string, journeys: Array<[string, string]>, taken: string | null, };

export type Arrow = { from: string, to: string, };

export type Assessment = {
/**
 * The player's games of chess, and how many of them have been reviewed.
 */
games: number, reviewed: number, weaknesses: Weaknesses | null, };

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

export type Book = { color: Side,
/**
 * For gaps: in place of the user's own.
 */
rating?: number | null,
/**
 * For a drill: when nothing is due or new, any line will do.
 */
early?: boolean | null, };

/**
 * A line, whose last move is the one that is meant.
 */
export type BookLine = { color: Side, game: Played, };

/**
 * What each repertoire has in a position.
 */
export type BookMoves = { white: Array<Ply>, black: Array<Ply>, };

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

export type Choice = { move: string,
/**
 * Only from a person.
 */
manner: Manner | null, };

/**
 * Squares are named as in `e4`, and moves are in UCI's notation.
 */
export type Claim = {
/**
 * The position before the move.
 */
fen: string, stance: Stance,
/**
 * It starts with the move played or, if the stance is `missed`, with the better one.
 */
line: Array<string>,
/**
 * The plies of `line` that come before the part that the sentence quotes.
 */
unquoted: number,
/**
 * Further tactics in `line`.
 */
others: Array<Pattern>,
/**
 * The men that the quoted moves win, such as `rook`, with even trades left out.
 */
won: Array<string>,
/**
 * Those that the winner gives for them.
 */
given: Array<string>,
/**
 * How the engine's line goes on after `line`, to a quiet end. What is `won` stays won through it.
 */
sequel: Array<string>,
/**
 * The line that `line` is compared with, from the same position.
 */
instead: Array<string>,
/**
 * Whose king, pawns or pieces the two lines leave different: `White` or `Black`.
 */
owner: string | null, motif: Motif,
/**
 * It holds after so many plies of the claim's line.
 */
ply: number,
/**
 * The man that acts comes first.
 */
men: Array<Man>, arrows: Array<Arrow>, squares: Array<string>, };

export type Collection = { name: string, games: number, };

export type Composition = { variant: Variant, placement: Layout, };

/**
 * A position in which the user has more than one move.
 */
export type Conflict = { line: OpeningLine,
/**
 * The main one first.
 */
moves: Array<string>, };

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
export type Continuation = { uci: string, san: string, games: number, white: number, draws: number, black: number,
/**
 * The mover's share of the points, from 0 to 1.
 */
score: number | null,
/**
 * The mean of the games' ratings.
 */
rating: number | null, lastYear: number | null, };

export type Conversion = {
/**
 * The finished games in which the player had a won position, and those of them that the player won.
 */
won: number, converted: number,
/**
 * Where the others slipped.
 */
examples: Array<Example>, };

/**
 * What is told once a puzzle is over.
 */
export type Debrief = {
/**
 * From the puzzle's position, as people write it.
 */
solution: string, motifs: Array<string>,
/**
 * The review's, on the move that was played in the game.
 */
remark: string | null,
/**
 * When the puzzle returns, since 1970.
 */
due: number, };

/**
 * How much a hint tells. Each degree tells all that the one before does.
 */
export type Degree = "theme" | "piece" | "move";

export type Departure = "me" | "opponent" | "nobody";

export type Deviation = { game: Row, leftBy: Departure,
/**
 * The game up to and with the move that left, or as far as the repertoire went.
 */
line: OpeningLine,
/**
 * That move, such as `3... a6`, and what the repertoire has in its place.
 */
played: string | null, expected: Array<string>, };

export type Dossier = { name: string, rating: number | null,
/**
 * The one that a sparring partner plays at.
 */
level: number, games: number,
/**
 * The dates of the first and the last of those.
 */
since: string | null, until: string | null,
/**
 * With White, and with Black.
 */
colors: Array<Portrait>, };

export type Drill = {
/**
 * It ends in a move of the user's. There is none if nothing is due or new.
 */
line: OpeningLine | null,
/**
 * Of the positions in which the user has a move.
 */
total: number, new: number, due: number,
/**
 * The next time at which one falls due, since 1970.
 */
nextDue: number | null, };

export type DrillAnswer = { isRight: boolean,
/**
 * The repertoire's moves there.
 */
expected: Array<string>,
/**
 * When the position returns, since 1970.
 */
due: number, };

export type Ending = { winner: Side | null, reason: string, };

/**
 * With the score and the chances from White's side, on the scale of the review.
 */
export type EngineLine = {
/**
 * Of its first move.
 */
journeys: Array<[string, string]>, plies: Array<Ply>, text: string, score: string, chances: number, };

export type Example = { game: string, opponent: string, date: string | null,
/**
 * The player's.
 */
color: Side,
/**
 * From 1.
 */
ply: number,
/**
 * Such as `12... Nf6?`.
 */
title: string, loss: number,
/**
 * The share of the player's peers who would have found the best move.
 */
findable: number, };

/**
 * An entry must meet all that is given.
 */
export type Filter = {
/**
 * The player of this name or, if there is none, all whose names hold its words. Case and accents do not count.
 */
player?: string | null,
/**
 * In place of a player: the user, under any of their names, in their own collection.
 */
mine?: boolean | null,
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
position?: SoughtPosition | null,
/**
 * Men on squares, White's in capitals: `Nd5 Pe4 pd6`. One position must meet this and the next two.
 */
men?: string | null,
/**
 * White's against Black's: `KRPvKR`. A star allows any number, or none: `KRP*vKRP*`.
 */
material?: string | null,
/**
 * A FEN with the same pawns, and no others.
 */
pawns?: string | null,
/**
 * Those three count with the colours changed, too.
 */
eitherColor?: boolean | null,
/**
 * Bounds on the mean of the players' ratings.
 */
minRating?: number | null, maxRating?: number | null,
/**
 * The first and the last day, month or year.
 */
since?: string | null, until?: string | null,
/**
 * Words of its name.
 */
event?: string | null, speed?: Speed | null, collection?: string | null, ids?: Array<string> | null,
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
 * What its `TimeControl` says: the time of each side, and the increment. It is not written.
 */
clock?: [number, number] | null,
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

export type GameReview = { opening: Opening | null,
/**
 * The ply, from 1, of the move that left the book.
 */
leftBook: number | null,
/**
 * White's, then Black's.
 */
accuracy: [number | null, number | null],
/**
 * The Lichess rapid ratings that their moves look like.
 */
looksLike: [number | null, number | null], scorecards: [string, string], moves: Array<MoveReview>, };

export type Gap = {
/**
 * It ends in the reply.
 */
line: OpeningLine,
/**
 * Of all the user's games with this colour.
 */
share: number,
/**
 * The library's with the reply, and with the position before it. With none, the share is the model's.
 */
games: number, outOf: number,
/**
 * Whether it follows the end of a line.
 */
isPastEnd: boolean,
/**
 * The engine's choice, in SAN and as UCI writes it.
 */
answer: string, answerUci: string, };

export type Gaps = { rating: number,
/**
 * The library's, at that rating.
 */
games: number,
/**
 * The share of games that will follow a line to its end.
 */
covered: number,
/**
 * The share in which the user will still have their first move, their second, and so on.
 */
byMove: Array<number>, gaps: Array<Gap>, };

export type Group = { name: string,
/**
 * Inaccuracies, mistakes and blunders.
 */
faults: [number, number, number], points: number,
/**
 * Those of them that the player's peers would have saved, by finding the best move.
 */
withinReach: number,
/**
 * Those at which such a fault could have been made.
 */
moves: number, per100Moves: number,
/**
 * For a group of whole games, their number.
 */
games: number | null, examples: Array<Example>, };

export type Habit = { line: OpeningLine, opening: string | null, depth: number, games: number,
/**
 * Theirs, from 0 to 1.
 */
score: number | null, };

export type Hint = { motifs: Array<string>,
/**
 * The squares of the next move.
 */
from: string | null, to: string | null, };

export type ImportProgress = { bytes: number, games: number,
/**
 * A site has asked for a pause.
 */
waits: boolean, };

/**
 * How far an import has got. A match counts as one game.
 */
export type Imported = {
/**
 * Of the file as it is, packed or not.
 */
bytes: number,
/**
 * With those that had been deleted, or were only in another collection.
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
warnings: Array<Problem>,
/**
 * The games with bytes that are not text in the encoding. A second import in the right one mends them.
 */
garbled: number,
/**
 * Those of variants that tabiya does not play, if they are passed over.
 */
skipped: number, };

export type Judgement = "inaccuracy" | "mistake" | "blunder";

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

export type LikelyMove = { ply: Ply,
/**
 * From 0 to 1.
 */
share: number, };

export type Lines = { lines: Array<EngineLine>, };

/**
 * One page of a list.
 */
export type Listing = {
/**
 * On all pages together.
 */
total: number, rows: Array<Row>, };

export type LoadedSet = { added: number,
/**
 * Those whose position the set had already.
 */
duplicates: number, bad: number,
/**
 * Why, for the first hundred.
 */
errors: Array<Problem>,
/**
 * Only the first 100,000 puzzles of the file were read.
 */
isCut: boolean,
/**
 * Those whose names have bytes that are not text in the encoding.
 */
garbled: number, };

export type Man = { square: string,
/**
 * FEN's letter.
 */
piece: string, };

export type Manner = {
/**
 * What the move would have taken.
 */
time: number,
/**
 * In place of the move.
 */
resigns: boolean, offersDraw: boolean, };

/**
 * Where a game between them and the repertoire stops being known.
 */
export type Meeting = { line: OpeningLine, share: number,
/**
 * Those with their last move in it.
 */
games: number,
/**
 * Either the user has no answer to that, or they have never met the user's.
 */
isUnanswered: boolean, };

/**
 * What a reason is about. Stored summaries hold these names, so none is ever renamed or dropped.
 */
export type Motif = "back-rank mate" | "smothered mate" | "mate" | "stalemate" | "perpetual check" | "repetition" | "hanging piece" | "double check" | "discovered attack" | "fork" | "skewer" | "trapped piece" | "pin" | "removed defender" | "overloaded defender" | "deflection" | "promotion" | "underdefended piece" | "loose pawn" | "double attack" | "mate threat" | "material" | "king's cover" | "attack on the king" | "exposed king" | "castling" | "passed pawn" | "doubled pawns" | "isolated pawn" | "bishop pair" | "outpost" | "seventh rank" | "open file" | "development" | "centre" | "space" | "pawn break" | "invasion" | "passive piece" | "piece activity" | "active king" | "tempo" | "wrong capture" | "trade" | "unequal trade" | "queen trade" | "pawn ending" | "opposition" | "drawn ending" | "ending" | "only move" | "sacrifice";

export type MotifTally = { name: string, tally: Tally, };

export type MoveReview = {
/**
 * Such as `12... Nf6?`.
 */
title: string, judgement: Judgement | null, praise: Praise | null, book: boolean, symbol: string | null,
/**
 * White's after the move, such as `+0.31` or `#-2`. A checkmate has none.
 */
score: string | null,
/**
 * White's after the move, out of 100.
 */
chances: number,
/**
 * Points of winning chances.
 */
loss: number, remark: string | null,
/**
 * The reason, in one short sentence.
 */
gist: string | null,
/**
 * The line that shows it, from the position before the move, in UCI's notation.
 */
proof: Array<string>,
/**
 * For a fault, the best line from the position before it, in UCI's notation.
 */
better: Array<string>,
/**
 * For a fault, how many players would find the best move.
 */
findability: string | null, claim: Claim | null, };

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

export type OpeningFault = {
/**
 * It ends in the move.
 */
line: OpeningLine,
/**
 * Such as `3... Nf6??`.
 */
title: string,
/**
 * Points of winning chances.
 */
loss: number,
/**
 * The judgement, with the coach's reason.
 */
remark: string, better: string | null,
/**
 * The best reply.
 */
refutation: string | null, };

/**
 * Moves from the usual start.
 */
export type OpeningLine = {
/**
 * As people write them.
 */
text: string,
/**
 * As UCI does.
 */
moves: Array<string>, };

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

/**
 * The names under which the user plays, beside the board's `You`.
 */
export type OwnNames = { names: Array<string>,
/**
 * Until the user gives any, it is the person with the most games among their own.
 */
isGuess: boolean, };

/**
 * On the scale of those levels, which is Lichess rapid.
 */
export type OwnRating = { rating: number,
/**
 * Those that it rests on.
 */
games: number,
/**
 * The oldest first.
 */
history: Array<RatedGame>, };

export type Page = { filter: Filter, offset: number, limit: number, };

/**
 * Something to be seen on the board.
 */
export type Pattern = { motif: Motif,
/**
 * It holds after so many plies of the claim's line.
 */
ply: number,
/**
 * The man that acts comes first.
 */
men: Array<Man>, arrows: Array<Arrow>, squares: Array<string>, };

export type Period = {
/**
 * Its dates, or else its games' numbers.
 */
label: string, games: number, accuracy: number, pointsPerGame: number, };

export type Played = { variant: Variant,
/**
 * The usual start if there is none.
 */
fen: string | null, moves: Array<string>,
/**
 * Whether it is a point of a timed match, which is never drawn.
 */
inMatch?: boolean, };

export type Plea = { degree: Degree, puzzle: number, moves: Array<string>, };

export type Ply = {
/**
 * In UCI's notation.
 */
move: string, san: string, number: number, side: Side, };

export type Pointer = { line: OpeningLine, reason: string, games: number, };

export type Poll = { game: Played, rating: number, };

export type Portrait = {
/**
 * Theirs.
 */
color: Side, games: number, score: number | null,
/**
 * As an outline: each is followed by those that go on from it.
 */
habits: Array<Habit>,
/**
 * With the user's repertoire for the other colour, the likeliest first.
 */
meetings: Array<Meeting>, faults: Array<RepeatedFault>,
/**
 * The lines to look at.
 */
pointers: Array<Pointer>, };

export type Practice = { puzzle: Puzzle | null, tally: Tally,
/**
 * Of the choice without its motif, the largest first.
 */
motifs: Array<MotifTally>,
/**
 * The next time at which one falls due, since 1970.
 */
nextDue: number | null, sets: Array<string>, };

export type Praise = "onlyMove" | "sacrifice";

export type Priority = { title: string, advice: string,
/**
 * The costliest of those that it covers.
 */
motif: Motif | null,
/**
 * What there is to gain, and as much of that as the player's peers would have.
 */
points: number, withinReach: number, examples: Array<Example>,
/**
 * The game and the ply of each of its mistakes and blunders, which can be practised.
 */
puzzles: Array<[string, number]>, };

/**
 * What is wrong with one line of a file.
 */
export type Problem = {
/**
 * In an archive, the file that the line is in.
 */
file: string | null, line: number, cause: string, };

/**
 * All that the solver may know beforehand.
 */
export type Puzzle = { id: number, variant: Variant, fen: string,
/**
 * The opponent's last move, if it is known. The solver is to move after it.
 */
moves: Array<string>, task: string,
/**
 * Its game, or its name in its set.
 */
source: string, rating: number | null,
/**
 * The id of the game, and the ply of the mistake, from 1.
 */
game: string | null, ply: number | null, isNew: boolean, };

export type PuzzleChoice = { motif?: string | null,
/**
 * Puzzles to pass over.
 */
skip?: Array<number> | null,
/**
 * When none is due or new, the one that is due soonest will do.
 */
early?: boolean | null,
/**
 * With none, the mistakes in reviewed games.
 */
set?: string | null,
/**
 * Those games. Only the mistakes of its player count.
 */
games?: Filter | null,
/**
 * Only the mistake at this ply, from 1.
 */
ply?: number | null,
/**
 * Only these mistakes: each is its game's id, and its ply.
 */
mistakes?: Array<[string, number]> | null, minRating?: number | null, maxRating?: number | null, };

/**
 * A puzzle, and all moves since its position, with the replies.
 */
export type PuzzleLine = { puzzle: number, moves: Array<string>, };

export type RatedGame = { id: string, before: number, after: number, };

export type Recall = {
/**
 * After the line. With none, the user has given up.
 */
tried: string | null, color: Side, game: Played, };

export type RepeatedFault = {
/**
 * Those with the move, and with its position.
 */
games: number, outOf: number, isInRepertoire: boolean,
/**
 * It ends in the move.
 */
line: OpeningLine,
/**
 * Such as `3... Nf6??`.
 */
title: string,
/**
 * Points of winning chances.
 */
loss: number,
/**
 * The judgement, with the coach's reason.
 */
remark: string, better: string | null,
/**
 * The best reply.
 */
refutation: string | null, };

export type RepertoireSize = {
/**
 * Those in which the user has a move.
 */
positions: number, lines: number,
/**
 * The first hundred.
 */
conflicts: Array<Conflict>, };

export type Reply = { accepted: boolean, };

/**
 * What a backup has brought.
 */
export type Restored = {
/**
 * The games that the library lacked, had deleted, or had less of.
 */
games: number,
/**
 * Those that it had.
 */
unchanged: number,
/**
 * What could not be read from the backup.
 */
damage: Array<string>, };

export type Revealed = {
/**
 * The rest of the solution.
 */
line: Array<string>, debrief: Debrief, };

/**
 * In games, since the queue was last empty.
 */
export type ReviewProgress = { done: number, left: number, failure: string | null, };

export type ReviewStage = "none" | "waiting" | "running" | "done";

export type ReviewState = { state: ReviewStage,
/**
 * Of this game's positions, those that are searched, from 0 to 1.
 */
share: number, review: GameReview | null, };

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

export type Site = "lichess" | "chess.com";

export type SoughtPosition = { variant: Variant, fen: string, };

export type SparMove = { uci: string, san: string, source: SparSource,
/**
 * Their games with this move, and with the position.
 */
games: number, outOf: number, };

export type SparSource = "games" | "model";

export type Sparring = { player: string, game: Played, };

/**
 * How fast a game was played, by Lichess's bounds on the time for 40 moves.
 */
export type Speed = "bullet" | "blitz" | "rapid" | "classical" | "correspondence";

/**
 * Whose chance a claim is about.
 */
export type Stance = "allowed" | "missed" | "found";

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

/**
 * A puzzle is new, or its last answer was right or wrong. Of the last two kinds, some are due.
 */
export type Tally = { total: number, new: number, solved: number, failed: number, due: number, };

export type Text = { pgn: string, };

export type Toss = { variant: Variant,
/**
 * In a game that begins with a toss. Otherwise chance chooses among a variant's starts.
 */
heads?: boolean, };

export type TryAnswer = { verdict: TryVerdict, remark: string,
/**
 * From the position after the try: the reply to a right one, or the refutation of a wrong one.
 */
line: Array<string>,
/**
 * What the remark on a wrong one claims.
 */
claim: Claim | null, debrief: Debrief | null, };

export type TryVerdict = "right" | "solved" | "wrong";

/**
 * Times are in milliseconds.
 */
export type Turn = { game: Played,
/**
 * A rating, or none for full strength.
 */
level: number | null,
/**
 * In chess, it plays as a person of that rating would.
 */
human: boolean, time: number | null,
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

/**
 * Points are those of winning chances, lost by inaccuracies, mistakes and blunders.
 */
export type Weaknesses = { games: number, moves: number,
/**
 * The mean over the games.
 */
accuracy: number,
/**
 * The Lichess rapid rating that the moves look like.
 */
looksLike: number | null,
/**
 * Inaccuracies, mistakes and blunders.
 */
faults: [number, number, number], points: number,
/**
 * The costliest first.
 */
byMotif: Array<Group>, byPhase: Array<Group>,
/**
 * Whole games, by the opening's family and the player's colour. The costliest first.
 */
byOpening: Array<Group>, byColor: Array<Group>,
/**
 * By the time left after the move, in games that record it.
 */
byClock: Array<Group>, conversion: Conversion,
/**
 * The earliest first.
 */
trend: Array<Period>,
/**
 * The three things most worth working on, if there are so many.
 */
priorities: Array<Priority>, };
