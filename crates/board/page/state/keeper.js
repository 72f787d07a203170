// Keeping games in the library. A tab that is behind never overwrites: it takes the newer game, and adds its own work.

/** @import { ask } from "../server/api.js" */
/** @import { Kept } from "../types.js" */
/** @import { Game, Part } from "./game.js" */
import { Refusal } from "../server/api.js";
import { flattenParts, newGame, STATE_VERSION, unflattenParts, upgraded } from "./game.js";
import { course, leads, mergeParts } from "./merge.js";
import { resume } from "./sheet.js";

/** What has happened to a game elsewhere. If it is `merged`, this tab's work was added to it. If it was only `annotated`, this tab plays on.
 * @typedef {"overtaken" | "merged" | "annotated" | "deleted"} News */

/** @type {(game: Game) => Kept} */
export const entryOf = ({ id, revision, parts, flipped, play, isImported }) => ({
  id,
  revision,
  games: flattenParts(parts),
  state: JSON.stringify({ version: STATE_VERSION, flipped, play, isImported }),
});

/** All but what PGN may spell otherwise. @type {(parts: Part[]) => string} */
const gist = (parts) =>
  JSON.stringify(
    flattenParts(parts).map(({ nodes }, place) => [
      course([parts[place]]),
      nodes.map(({ depth, ply, notes }) => [
        depth,
        ply?.move,
        notes?.comment || "",
        String(notes?.glyphs ?? ""),
        notes?.shapes.length ?? 0,
      ]),
    ]),
  );

export class Keeper {
  /** The saves that are under way. @type {Map<Game, Promise<void>>} */
  #saving = new Map();
  /** The last save was refused, as when the disk is full. */
  isFailing = false;

  /**
   * @param {typeof ask} ask
   * @param {(game: Game, news: News, old: Part[]) => void} tell
   */
  constructor(ask, tell) {
    this.ask = ask;
    this.tell = tell;
  }

  /** @type {(id: string) => Promise<Game>} */
  async open(id) {
    const opened = await this.ask("library/open", { id });
    if (opened.status !== "present") throw new Refusal("that game is no longer in the library");
    return this.gameOf(opened.entry);
  }

  /** @type {(entry: Kept) => Promise<Game>} */
  async gameOf({ id, revision, games, state }) {
    const parts = unflattenParts(games);
    const stored = state === null ? null : JSON.parse(state);
    if (stored?.version > STATE_VERSION) throw new Refusal("a later version of tabiya saved that game");
    if (stored)
      return {
        ...newGame(parts, upgraded(stored.play, stored.version, parts)),
        id,
        revision,
        base: parts,
        flipped: stored.flipped,
        isImported: Boolean(stored.isImported),
      };
    const { play = null, standing } = resume(parts) ?? {};
    if (play && standing) play.match = { score: await this.ask("score", standing), turn: 0 };
    return { ...newGame(parts, play), id, revision, base: parts, isImported: true };
  }

  /**
   * Saves what is unsaved, or else fetches what is new. One question at a time is asked for each game.
   * @type {(game: Game) => Promise<void>}
   */
  sync(game) {
    const work = this.#saving.get(game) ?? Promise.resolve().then(() => this.#exchange(game));
    this.#saving.set(game, work);
    return work;
  }

  /** @param {Game} game */
  async #exchange(game) {
    try {
      if (game.unsaved === 0 && game.revision > 0 && !(await this.#catchUp(game))) return;
      while (game.unsaved > 0) {
        const { parts, unsaved } = game;
        const saved = await this.ask("library/save", entryOf(game));
        if (saved.status === "saved")
          Object.assign(game, { revision: saved.revision, base: parts, unsaved: game.unsaved - unsaved });
        else if (!(await this.#catchUp(game))) return;
      }
      this.isFailing = false;
    } catch (error) {
      this.isFailing = game.unsaved > 0;
      throw error;
    } finally {
      this.#saving.delete(game);
    }
  }

  /** Says whether the game can still be saved. @param {Game} game */
  async #catchUp(game) {
    const opened = await this.ask("library/open", { id: game.id, revision: game.revision });
    if (opened.status === "deleted") this.tell(game, "deleted", game.parts);
    if (opened.status === "unknown") Object.assign(game, { revision: 0, unsaved: game.unsaved + 1 });
    if (opened.status !== "present") return opened.status !== "deleted";

    const newer = await this.gameOf(opened.entry);
    const { base, parts: old, play } = game;
    // Our own save can have arrived although its answer did not.
    const isAhead = game.unsaved > 0 && (gist(old) === gist(newer.parts) || leads(base, old, newer.parts));
    const [trunk, other] = isAhead ? [old, newer.parts] : [newer.parts, game.unsaved > 0 ? old : []];
    const parts = mergeParts({ base, trunk, other });
    const unrated = newer.play?.unrated ?? play?.unrated ?? null;
    const isMerged = parts.some((part, place) => part !== trunk[place]);
    const isUnsaved = isAhead || isMerged || unrated !== (newer.play?.unrated ?? null);
    Object.assign(game, { revision: newer.revision, base: newer.parts, parts, unsaved: Number(isUnsaved) });
    if (!isAhead) game.play = newer.play;
    if (game.play) game.play.unrated = unrated;
    if (isAhead && isMerged) this.tell(game, "annotated", old);
    else if (!isAhead) this.tell(game, isMerged ? "merged" : "overtaken", old);
    return true;
  }
}
