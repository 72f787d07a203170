// The players' clocks, and the timers of a Turf Wars match. Times are in milliseconds.

/** @import { Side } from "../types.js" */
/** @import { Part, Play } from "./game.js" */
/** @import { Node } from "./tree.js" */
import { SIDES, tag } from "./game.js";
import { lineEnd, nodesAlong } from "./tree.js";

/** Below this a clock shows tenths, and turns red. */
export const SHORT = 10_000;

/** @type {(milliseconds: number) => string} */
export function dial(milliseconds) {
  const seconds = Math.max(0, milliseconds) / 1000;
  const two = (/** @type {number} */ number) => String(Math.floor(number % 60)).padStart(2, "0");
  const tenths = milliseconds < SHORT ? `.${Math.floor(seconds * 10) % 10}` : "";
  const minutes =
    seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}`;
  return `${minutes}:${two(seconds)}${tenths}`;
}

/**
 * Takes time off the mover, and says whether some limit has run out.
 * @param {Play} play
 * @param {Side} side
 * @param {number} spent
 * @param {boolean} isCovered A dialog stops a match's timers, which nobody can see behind it.
 */
export function charge({ clock, match }, side, spent, isCovered) {
  if (clock) clock[side] = Math.max(0, clock[side] - spent);
  if (!match) return clock?.[side] === 0;
  if (!isCovered) {
    match.score.left = Math.max(0, match.score.left - spent);
    match.turn += spent;
  }
  return match.score.left === 0 || match.turn > match.score.longestTurn;
}

/** What a side had left after its last move of a line, if that is known. @type {(line: Node[], side: Side) => number | null} */
export const timeLeft = (line, side) =>
  line.findLast(({ ply, notes }) => ply?.side === side && notes.clock !== null)?.notes.clock ?? null;

/**
 * Sets the clocks to what they were after the game's last move, and the turn's timer to nothing.
 * In a match, each move records the time left in its half.
 * @type {(play: Play, parts: Part[]) => void}
 */
export function restoreClocks({ clock, match }, parts) {
  const [last, previous] = parts.slice(-2).reverse();
  const line = nodesAlong(last.root, lineEnd(last.root));
  if (clock) for (const side of SIDES) clock[side] = timeLeft(line, side) ?? clock.initial;
  if (!match) return;
  const { score } = match;
  const isMidHalf = previous && tag(previous, "Half") === tag(last, "Half");
  const atStart = isMidHalf ? 1000 * Number(tag(previous, "HalfLeft")) : score.length;
  score.left = (line.length > 1 ? line[line.length - 1].notes.clock : atStart) || score.left;
  match.turn = 0;
}
