// The library's page: searching, choosing, deleting and exporting games.

/** @import { App } from "../state/app.js" */
/** @import { Filter, Page } from "../types.js" */
import { ask, exported } from "../server/api.js";
import { Query } from "../state/query.js";

export const PAGE = 50;

/** @type {(count: number, thing: string) => string} */
export const counted = (count, thing) => `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

export class LibraryMode {
  name = "library";
  /** The ids that are ticked. @type {Set<string>} */
  ticked = new Set();

  /**
   * @param {App} app
   * @param {AbortSignal} leaving
   */
  constructor(app, leaving) {
    this.app = app;
    this.leaving = leaving;
    /** It outlasts the mode, so that one can look at a game and come back. @type {{filter: Filter, offset: number}} */
    this.search = app.search ??= { filter: {}, offset: 0 };
    this.listing = new Query(app, (/** @type {Page} */ page, signal) => ask("library/list", page, signal));
    this.players = new Query(app, (_, signal) => ask("library/players", {}, signal));
  }

  async start() {
    await this.app.keeper.sync(this.app.desk.game);
    this.listing.expire();
  }

  settle() {
    // The list is fetched again when an import starts or ends.
    const isImporting = this.app.importer.progress !== null;
    this.listing.follow({ ...this.search, limit: PAGE, ...{ isImporting } });
    this.players.follow({ isImporting });
  }

  /** An empty value asks for nothing. @param {Record<string, unknown>} changes */
  narrow(changes) {
    this.show(
      Object.fromEntries(Object.entries({ ...this.search.filter, ...changes }).filter(([, value]) => value)),
    );
  }

  /** @param {Filter} filter */
  show(filter) {
    Object.assign(this.search, { filter, offset: 0 });
    this.ticked.clear();
  }

  /** @param {string[]} ids */
  tick(ids, isTicked = true) {
    for (const id of ids) this.ticked[isTicked ? "add" : "delete"](id);
  }

  /** @param {string} id */
  async open(id) {
    const game = await this.app.fetch(id);
    this.leaving.throwIfAborted();
    this.app.open(game);
  }

  /** @param {string[]} ids */
  async remove(ids) {
    const count = await ask("library/delete", { ids });
    if (ids.includes(this.app.desk.game.id)) this.app.close();
    this.#refresh(ids);
    this.app.notify(`${counted(count, "game")} deleted.`, ["Undo", () => this.restore(ids)]);
  }

  /** @param {string[]} ids */
  async restore(ids) {
    const count = await ask("library/restore", { ids });
    this.#refresh(ids);
    this.app.notify(`${counted(count, "game")} restored.`);
  }

  /** The games that are ticked, or else all that were found. @returns {Filter} */
  selection() {
    const { filter } = this.search;
    return this.ticked.size > 0 ? { ids: [...this.ticked], deleted: filter.deleted } : filter;
  }

  async export() {
    const pgn = await exported(this.selection());
    const faults = pgn.match(/^% damaged: /gm)?.length;
    if (faults)
      this.app.notify(`The library is damaged. The end of the file names ${counted(faults, "fault")}.`);
    return pgn;
  }

  /** @param {Blob} file */
  async restoreBackup(file) {
    const { games, unchanged, damage } = await ask("library/restore-backup", file);
    this.listing.expire();
    this.players.expire();
    const faults =
      damage.length > 0 ? ` The backup is damaged in ${counted(damage.length, "place")}: ${damage[0]}.` : "";
    this.app.notify(`${counted(games, "game")} restored, and ${unchanged} already here.${faults}`);
  }

  /** @param {string[]} gone */
  #refresh(gone) {
    this.tick(gone, false);
    const isEmptied = this.listing.value?.rows.every(({ id }) => gone.includes(id));
    if (isEmptied) this.search.offset = Math.max(0, this.search.offset - PAGE);
    this.listing.expire();
  }
}
