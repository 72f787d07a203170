// The page on an opponent.

/** @import { App } from "../state/app.js" */
/** @import { Dossier, Filter, Side, Site } from "../types.js" */
import { ask } from "../server/api.js";
import { newPart, newPlay } from "../state/game.js";
import { Query } from "../state/query.js";
import { begin } from "../state/sheet.js";
import { narrowed } from "./library.js";

/** The collection that their games are fetched into. */
const OPPONENTS = "Opponents";

export class PrepareMode {
  name = "prepare";

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    /**
     * It outlasts the mode, so that one can look at a line and come back.
     * @type {{typed: Filter, dossier: Query<Filter, Dossier>, isAsked: boolean}}
     */
    this.inquiry = app.inquiry ??= {
      typed: {},
      dossier: new Query(app, (/** @type {Filter} */ filter, signal) =>
        ask("opponent/prepare", filter, signal),
      ),
      isAsked: false,
    };
  }

  start() {}

  settle() {}

  /** @param {Record<string, unknown>} changes */
  narrow(changes) {
    this.inquiry.typed = narrowed(this.inquiry.typed, changes);
  }

  prepare() {
    const { dossier, typed } = Object.assign(this.inquiry, { isAsked: true });
    dossier.expire();
    dossier.follow(typed);
  }

  /** @param {Site} site */
  async fetch(site) {
    await this.app.importer.fetch({
      account: { site, name: this.inquiry.typed.player ?? "", collection: OPPONENTS },
    });
    this.prepare();
  }

  /** @type {(dossier: Dossier, theirs: Side) => void} */
  spar({ name, level }, theirs) {
    this.app.open(begin(newPart("chess", null), newPlay({ engines: [theirs], level, human: true }), name));
  }
}
