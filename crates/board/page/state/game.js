// A game as the page holds it: an entry of the library.

/** @import { Ending, FlatGame, Played, Scored, Side, Variant } from "../types.js" */
/** @import { Node, Path } from "./tree.js" */
import { PLACEHOLDERS } from "../server/constants.js";
import { flatten, leaf, movesAlong, NO_NOTES, unflatten } from "./tree.js";

/**
 * One game of PGN. A match of Turf Wars has one for each point.
 * @typedef {Omit<FlatGame, "nodes"> & {root: Node}} Part
 */

/**
 * What it takes to go on playing. The library stores it, so a change needs a new `STATE_VERSION`.
 * @typedef {object} Play
 * @property {Side[]} engines The sides that tabiya plays.
 * @property {number | null} level Its rating, or null for full strength.
 * @property {boolean} human Whether it plays as a person of that rating would.
 * @property {(Record<Side, number> & {initial: number, increment: number}) | null} clock
 * @property {{score: Scored, turn: number} | null} match With the time that this turn has taken.
 * @property {boolean} tournament
 * @property {string | null} touched What the mover has touched, under touch-move.
 * @property {string[]} steps The targets of a turn that is half made.
 * @property {Ending | null} ending
 * @property {keyof UNRATED | null} unrated Why it does not count for the user's rating, if it does not.
 * @property {boolean} loaded Whether it came from a file, and so must never be cut short.
 */

/**
 * @typedef {object} Game
 * @property {string} id
 * @property {Part[]} parts
 * @property {Play | null} play None in a game that is only studied.
 * @property {boolean} isImported Whether it came from a file.
 * @property {boolean} flipped
 * @property {number} revision The last that this tab knows, or 0 if it was never saved.
 * @property {Part[]} base The parts at that revision.
 * @property {number} unsaved The changes since.
 */

export const STATE_VERSION = 3;
export const UNRATED = {
  opponent: "only games of chess against a level that plays like a person count",
  position: "it began from a set-up position",
  loaded: "it was loaded from a file",
  sparring: "it was sparring",
  hint: "a hint was given",
  "take-back": "a move was taken back",
  evaluation: "the evaluation was shown",
  "early-draw": "a draw was agreed before move 30",
  unrecorded: "an earlier version did not count it",
};
/** The tags that the user may edit. */
export const DETAILS = ["White", "Black", "Event", "Site", "Date"];
/** @type {Side[]} */
export const SIDES = ["white", "black"];
/** @type {Record<Variant, string>} */
export const VARIANTS = { chess: "Chess", chess960: "Chess960", turfwars: "Turf Wars", trid: "Tri-D chess" };

/** Chess960 counts. @type {(variant: string) => boolean} */
export const isChess = (variant) => variant.startsWith("chess");

/** @type {(side: Side) => Side} */
export const other = (side) => (side === "white" ? "black" : "white");

/** @type {(text: string) => string} */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(ending: Pick<Ending, "winner"> | null) => string} */
export const resultOf = (ending) =>
  ending ? { white: "1-0", black: "0-1", none: "1/2-1/2" }[ending.winner ?? "none"] : "*";

/** A tag's value, unless it only holds its place. @type {(part: Part, name: string) => string | undefined} */
export function tag({ tags }, name) {
  const value = tags.find(([found]) => found.toLowerCase() === name.toLowerCase())?.[1].trim();
  return value && [...value].some((sign) => !PLACEHOLDERS.includes(sign)) ? value : undefined;
}

/** A null takes its tag away. @type {(part: Part, values: Record<string, string | number | null>) => Part} */
export function withTags(part, values) {
  const names = Object.keys(values).map((name) => name.toLowerCase());
  const tags = part.tags.filter(([name]) => !names.includes(name.toLowerCase()));
  for (const [name, value] of Object.entries(values)) if (value !== null) tags.push([name, String(value)]);
  return { ...part, tags };
}

/** @type {(part: Part, side: Side) => string} */
export const nameOf = (part, side) => tag(part, side) ?? capitalised(side);

/** Unless the name already gives it, as a level's does. @type {(part: Part, side: Side) => string | undefined} */
export function ratingOf(part, side) {
  const rating = tag(part, `${side}Elo`);
  return nameOf(part, side).split(" ").includes(String(rating)) ? undefined : rating;
}

/** @type {(part: Part, path: Path) => Played & {inMatch: boolean}} */
export const played = (part, path) => ({
  variant: part.variant,
  fen: part.fen,
  moves: movesAlong(part.root, path),
  inMatch: tag(part, "Half") !== undefined,
});

/** @type {(variant: Variant, fen: string | null, date?: Date) => Part} */
export function newPart(variant, fen, date = new Date()) {
  const [day, time] = date.toLocaleString("sv").split(" ");
  const part = { variant, fen, tags: [], result: "*", root: leaf() };
  return withTags(part, { Date: day.replaceAll("-", "."), Time: time });
}

/** @type {(parts: Part[], play?: Play | null) => Game} */
export const newGame = (parts, play = null) => ({
  id: crypto.randomUUID(),
  parts,
  play,
  isImported: false,
  flipped: play?.engines.join() === "white",
  revision: 0,
  base: [],
  unsaved: 0,
});

/** Between two people, unless the settings say otherwise. @type {(settings: Partial<Play>) => Play} */
export const newPlay = (settings) => ({
  engines: [],
  level: null,
  human: false,
  clock: null,
  match: null,
  tournament: false,
  touched: null,
  steps: [],
  ending: null,
  unrated: "opponent",
  loaded: false,
  ...settings,
});

/**
 * A stored play as it is now written. Version 2 gave the engine's side an Elo tag only while the game counted.
 * @type {(play: Play | null, version: number, parts: Part[]) => Play | null}
 */
export function upgraded(play, version, [first]) {
  if (!play || version > 2) return play;
  const isRated = !play.loaded && play.engines.length === 1 && tag(first, `${play.engines[0]}Elo`);
  return { ...play, unrated: isRated ? null : "unrecorded" };
}

/** Whether nothing in it is worth keeping yet. @type {(game: Game) => boolean} */
export const isBlank = ({ parts: [{ root }, second] }) =>
  !second && root.children.length === 0 && root.notes === NO_NOTES;

/** Whether its moves are still being made. @type {(game: Game) => boolean} */
export const isLive = ({ play }) => play !== null && play.ending === null;

/** Whether its main line and result are facts, which only playing on may change. @type {(game: Game) => boolean} */
export const isFact = ({ play, isImported }) => play !== null || isImported;

/** @type {(parts: Part[]) => FlatGame[]} */
export const flattenParts = (parts) => parts.map(({ root, ...rest }) => ({ ...rest, nodes: flatten(root) }));

/** @type {(games: FlatGame[]) => Part[]} */
export const unflattenParts = (games) =>
  games.map(({ nodes, ...rest }) => ({ ...rest, root: unflatten(nodes) }));
