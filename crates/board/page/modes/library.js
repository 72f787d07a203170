// The library's page: searching, choosing, deleting and exporting games.

/** @import { App } from "../state/app.js" */
/** @import { Account, Filter, Page } from "../types.js" */
import { ask, exported } from "../server/api.js";
import { OWN_GAMES } from "../server/constants.js";
import { Query } from "../state/query.js";

export const PAGE = 50;
const FIRST_FILTERS = [
  "collection",
  "player",
  "color",
  "opening",
  "result",
  "variant",
  "position",
  "deleted",
  "ids",
];

/** @type {(count: number, thing: string) => string} */
export const counted = (count, thing) => `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

/** An empty value asks for nothing. @type {(filter: Filter, changes: Record<string, unknown>) => Filter} */
export const narrowed = (filter, changes) =>
  Object.fromEntries(Object.entries({ ...filter, ...changes }).filter(([, value]) => value));

export class LibraryMode {
  name = "library";
  /** No filter that is in force is hidden. */
  showsAllFilters = false;
  /** What is typed, until it is sent. @type {Account} */
  account = { site: "lichess", name: "", collection: "" };
  /** @type {string | null} */
  typedNames = null;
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
    this.search = app.search ??= { filter: { collection: OWN_GAMES }, offset: 0 };
    this.listing = new Query(app, (/** @type {Page} */ page, signal) => ask("library/list", page, signal));
    this.contents = new Query(app, async (_, signal) => {
      const [players, collections, accounts, own] = await Promise.all([
        ask("library/players", {}, signal),
        ask("library/collections", {}, signal),
        ask("library/accounts", {}, signal),
        ask("library/names", {}, signal),
      ]);
      return { players, collections, accounts, own };
    });
  }

  async start() {
    await this.app.keeper.sync(this.app.desk.game);
    this.listing.expire();
  }

  settle() {
    this.showsAllFilters ||= Object.keys(this.search.filter).some((name) => !FIRST_FILTERS.includes(name));
    // The list is fetched again when an import starts or ends.
    const isImporting = this.app.importer.progress !== null;
    this.listing.follow({ ...this.search, limit: PAGE, ...{ isImporting } });
    this.contents.follow({ isImporting });
  }

  /** @param {Record<string, unknown>} changes */
  narrow(changes) {
    this.show(narrowed(this.search.filter, changes));
  }

  /** @param {Account} account */
  async sync(account) {
    this.app.importer.report = await this.app.importer.fetch({ account });
    this.show({ collection: account.collection.trim() || OWN_GAMES });
  }

  /** They are parted by semicolons, since a name may have a comma. */
  async saveNames() {
    if (this.typedNames === null) return;
    await ask("library/set-names", this.typedNames.split(";"));
    this.app.choose({ player: "" });
    this.app.notify("Your names are saved.");
    this.contents.expire();
  }

  /** @param {string} name */
  async removeCollection(name) {
    const question = `Remove “${name}”? Its games are deleted, unless they are in another collection too.`;
    if (!(await this.app.askUser(question, ["Remove"], this.leaving))) return;
    await ask("library/remove-collection", { name });
    this.show({ collection: OWN_GAMES });
    this.#refresh([]);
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
    this.contents.expire();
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
    this.contents.expire();
  }
}
