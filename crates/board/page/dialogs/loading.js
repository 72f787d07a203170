// Taking in what the user pastes or chooses: games go into the library, and a position onto the board.

/** @import { App } from "../state/app.js" */
/** @import { Problem } from "../types.js" */
import { counted } from "../modes/library.js";
import { ask, Refusal } from "../server/api.js";
import { OWN_GAMES } from "../server/constants.js";
import { newGame, newPart } from "../state/game.js";

/** Enough to tell games from positions. */
const HEAD_BYTES = 1 << 16;
const MOST_LISTED_BYTES = 16 << 20;
export const MOST_LISTED = 500;
const LINK = /^\s*((https?:\/\/|lichess\.org\/)\S+)\s*$/i;
const LONGEST_LINK = 1000;

/** @type {(problem: Problem) => string} */
export const located = ({ file, line, cause }) => `${file ? `${file}, ` : ""}line ${line}: ${cause}`;

export class Loading {
  /** @readonly */
  name = "loading";
  pasted = "";
  /** With an empty name, the user's own. */
  collection = "";
  flaw = "";
  /** A file of several positions, to choose from. @type {{file: Blob, titles: string[]} | null} */
  listed = null;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
  }

  /** Whether games go into a library. */
  isKept() {
    return this.app.hasLibrary;
  }

  /**
   * @param {Blob} file
   * @param {number} [number] Of one that was listed.
   */
  async load(file, number) {
    this.flaw = "";
    try {
      const isImported = this.isKept() && !(await ask("lists-positions", file.slice(0, HEAD_BYTES)));
      await (isImported ? this.#import(file) : this.#choose(file, number));
    } catch (error) {
      if (!(error instanceof Refusal) || this.app.dialog !== this) throw error;
      this.flaw = `That cannot be loaded: ${error.message}.`;
    }
  }

  /** @param {Blob} file */
  async #import(file) {
    const { app } = this;
    const [link, { collection }] = [file.size < LONGEST_LINK && LINK.exec(await file.text())?.[1], this];
    const report = await (link
      ? app.importer.fetch({ link }, collection)
      : app.importer.run(file, collection));
    const { ids, bad, errors, warnings, added, updated, duplicates } = report;
    if (ids.length === 0) throw new Refusal(errors.map(located)[0] ?? "no game or position was found there");
    if (ids.length === 1 && bad === 0 && report.garbled === 0) {
      app.open(await app.fetch(ids[0]));
      return app.notify(warnings.map((warning) => `In ${located(warning)}.`)[0] ?? "");
    }
    app.importer.report = report;
    const show = () =>
      app
        .enter("library")
        .show(
          added + updated + duplicates > ids.length
            ? { collection: collection.trim() || OWN_GAMES }
            : { ids },
        );
    if (app.dialog === this || app.mode.name === "library") show();
    else app.notify(`${counted(added, "game")} imported.`, ["Show", show]);
  }

  /** @type {(file: Blob, number?: number) => Promise<void>} */
  async #choose(file, number) {
    const { app } = this;
    if (file.size > MOST_LISTED_BYTES) throw new Refusal("the file is too large: the limit is 16 MiB");
    const { titles, game, flaw } = await ask(["import", app.desk.part().variant, number ?? 1], file);
    if (titles.length > 1 && number === undefined) return void (this.listed = { file, titles });
    if (!game) throw new Refusal(flaw);
    if (!("source" in game)) return app.open(newGame([newPart(game.variant, game.fen)]));
    const games = await ask("read", { pgn: game.source });
    app.open(await app.keeper.gameOf({ id: crypto.randomUUID(), revision: 0, games, state: null }));
    app.notify(game.warnings.map((warning) => `In ${warning}.`)[0] ?? "");
  }
}
