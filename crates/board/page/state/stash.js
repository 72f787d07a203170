// What the browser keeps: each tab's game through a reload, and the games that version 1 stored there.

/** @import { Ending, Played, Scored, Sheet, Side } from "../types.js" */
/** @import { Draft } from "../modes/set-up.js" */
/** @import { Game, Part, Play } from "./game.js" */
/** @import { Path } from "./tree.js" */
import { ask } from "../server/api.js";
import {
  flattenParts,
  newGame,
  newPart,
  newPlay,
  resultOf,
  SIDES,
  STATE_VERSION,
  tag,
  unflattenParts,
  upgraded,
  withTags,
} from "./game.js";
import { entryOf } from "./keeper.js";
import { withGoals } from "./match.js";
import { withStanding } from "./sheet.js";

/** @typedef {{game: Game, part: number, path: Path, mode: string, draft?: Draft | null}} Tab */

/**
 * @typedef {Played & {
 *   id: string,
 *   date: number,
 *   players: Record<Side, {name: string, engine: boolean}>,
 *   match: {score: Scored, turn: number, points: Sheet[]} | null,
 *   ending: Ending | null,
 *   source: string | null,
 *   flipped: boolean,
 * } & Pick<Play, "level" | "clock" | "tournament" | "touched">} GameV1
 */

const TAB = "tabiya.tab";
const TAB_V1 = "tabiya";
const ARCHIVED_V1 = "tabiya.game.";

/** A game too large for the browser's storage is found again in the library. @type {(storage: Storage, tab: Tab) => void} */
export function stash(storage, { game, ...rest }) {
  const flat = {
    ...game,
    parts: flattenParts(game.parts),
    base: game.unsaved > 0 ? flattenParts(game.base) : null,
  };
  try {
    storage.setItem(TAB, JSON.stringify({ version: STATE_VERSION, ...rest, game: flat }));
  } catch {
    storage.setItem(TAB, JSON.stringify({ version: STATE_VERSION, ...rest, game: game.id }));
  }
}

/** @type {(storage: Storage, open: (id: string) => Promise<Game>) => Promise<Tab | null>} */
export async function unstash(storage, open) {
  const tab = JSON.parse(storage.getItem(TAB) ?? "null");
  if (!tab || tab.version > STATE_VERSION) {
    const old = storage.getItem(TAB_V1);
    return old ? { game: await fromV1(JSON.parse(old)), part: 0, path: [], mode: "" } : null;
  }
  if (typeof tab.game === "string") return { ...tab, game: await open(tab.game), part: 0, path: [] };
  const parts = unflattenParts(tab.game.parts);
  return {
    ...tab,
    game: {
      ...tab.game,
      parts,
      play: upgraded(tab.game.play, tab.version, parts),
      base: tab.game.base ? unflattenParts(tab.game.base) : parts,
    },
  };
}

/**
 * Moves version 1's games into the library. Each leaves the browser only once the library has it.
 * @param {Storage} storage
 * @returns {Promise<{moved: number, left: string[]}>} Why any had to stay.
 */
export async function moveIn(storage) {
  const report = { moved: 0, left: /** @type {string[]} */ ([]) };
  for (const [key, text] of Object.entries(storage).filter(([key]) => key.startsWith(ARCHIVED_V1))) {
    try {
      const entry = entryOf(await fromV1(JSON.parse(text)));
      // An old tab may have played on in a game that has already moved.
      const { status } = await ask("library/save", entry);
      if (status !== "saved") await ask("library/save", { ...entry, id: crypto.randomUUID() });
      storage.removeItem(key);
      report.moved++;
    } catch (error) {
      report.left.push(error instanceof Error ? error.message : String(error));
    }
  }
  return report;
}

/** @type {(old: GameV1) => Promise<Game>} */
async function fromV1({
  id,
  date,
  variant,
  fen,
  moves,
  players,
  match,
  ending,
  source,
  flipped,
  level,
  clock,
  tournament,
  touched,
}) {
  const game = { variant, fen, moves, inMatch: match !== null };
  const named = withTags(newPart(variant, fen, new Date(date)), {
    White: players.white.name,
    Black: players.black.name,
    TimeControl: clock && `${clock.initial / 1000}+${clock.increment / 1000}`,
    Half: match && (match.score.secondHalf ? 2 : 1),
    ...(source === null ? {} : { Date: null, Time: null }),
  });
  const result = resultOf(match && ending ? (await ask("scene", game)).ending : ending);
  const sheets = [...(match?.points ?? []), { game, tags: named.tags, result, source }];
  const parts = unflattenParts(await ask("read", await ask("export", sheets)));
  if (source !== null) return { ...newGame(parts), id, flipped, isImported: true };

  parts[0] = withTags(parts[0], { Time: tag(named, "Time") ?? null });
  if (match) await addGoals(parts);
  const engines = SIDES.filter((side) => players[side].engine);
  const play = newPlay({
    engines,
    level,
    clock,
    tournament,
    touched,
    ending,
    match: match && { score: match.score, turn: match.turn },
  });
  return { ...newGame(withStanding(parts, play), play), id, flipped };
}

/** Version 1 recorded no score with the points of a match, so the server counts them again. @param {Part[]} parts */
async function addGoals(parts) {
  let goals = /** @type {[number, number]} */ ([0, 0]);
  for (const [place, part] of parts.slice(0, -1).entries()) {
    const left = Number(tag(part, "Half") === tag(parts[place + 1], "Half"));
    const scorer = { "1-0": "white", "0-1": "black" }[part.result];
    const score = await ask("score", { length: 1, left, secondHalf: false, goals, scorer });
    goals = score.goals;
    parts[place] = withGoals(part, score.swap ? goals.toReversed() : goals);
  }
}
