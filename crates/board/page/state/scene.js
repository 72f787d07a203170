// Positions as the server describes them, and what the board is to show of one.

/** @import { Layout, Played, Scene, Step } from "../types.js" */
import { ask } from "../server/api.js";

/** A scene, with the line that it is the end of. @typedef {Scene & {played: Played}} Seen */

/** @typedef {[from: string, to: string]} Journey */

/** An arrow, or with both ends the same a ring. Its kind is a class of `board.css`. @typedef {{from: string, to: string, kind: string}} Mark */

/**
 * @typedef {object} Picture
 * @property {Seen} scene
 * @property {Layout} placement As it looks part of the way through a move.
 * @property {Step[]} chosen The steps taken toward a move.
 * @property {Step[]} offered Those that could come next.
 * @property {string[]} [scoring] The targets of those that lead to a goal in this turn.
 * @property {string | null} touched
 * @property {Journey[]} gliding What is on its way in that move.
 */

/**
 * What the pointer and the keys act on.
 * @typedef {object} Hand
 * @property {(target: string | null, dropped?: boolean) => void} choose Null chooses nothing, and so lets go.
 * @property {() => string | null} holding What has been taken up and not yet set down.
 * @property {() => Picture} picture
 */

const REMEMBERED = 300;
/** The oldest first. @type {Map<string, Seen>} */
const known = new Map();

/** @type {(played: Played) => Seen | undefined} */
export const knownScene = (played) => known.get(JSON.stringify(played));

/** @type {(played: Played, signal?: AbortSignal) => Promise<Seen>} */
export async function sceneOf(played, signal) {
  const scene = knownScene(played) ?? { ...(await ask("scene", played, signal)), played };
  known.set(JSON.stringify(played), scene);
  if (known.size > REMEMBERED) known.delete(known.keys().next().value ?? "");
  return scene;
}

/** @type {(scene: Seen) => Picture} */
export const still = (scene) => ({
  scene,
  placement: scene.placement,
  chosen: [],
  offered: [],
  touched: null,
  gliding: [],
});

/** For a position in which no move can be made. @type {(scene: Seen, onTry?: (target: string) => void) => Hand} */
export const onlooker = (scene, onTry) => ({
  choose: (target) => target !== null && onTry?.(target),
  holding: () => null,
  picture: () => still(scene),
});

/** @type {(journeys: Journey[], kind: string) => Mark[]} */
export const arrows = (journeys, kind) => journeys.map(([from, to]) => ({ from, to, kind }));
