// The coach's page: reviewing a player's games in the background, and where that player loses points.

/** @import { App } from "../state/app.js" */
/** @import { Example, Filter, ReviewProgress } from "../types.js" */
import { ask, pause } from "../server/api.js";
import { nameOf } from "../state/game.js";
import { Query } from "../state/query.js";
import { ENGINE_NAME } from "../state/sheet.js";
import { lineEnd, mainLine } from "../state/tree.js";

const POLL = 700;

/** The library's players, and which of them the user has chosen: at first, the commonest person. */
export class Pupil {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.players = new Query(app, (_, signal) => ask("library/players", {}, signal));
    this.players.follow({});
  }

  /** Empty in a library without players, and unknown until it has answered. */
  name() {
    const known = this.players.value;
    return known
      ? this.app.settings.values.player ||
          ((known.find(({ name }) => !ENGINE_NAME.test(name)) ?? known[0])?.name ?? "")
      : null;
  }
}

export class CoachMode {
  name = "coach";
  /** @type {ReviewProgress | null} */
  progress = null;
  /** The bar whose examples show. */
  opened = "";

  /**
   * @param {App} app
   * @param {AbortSignal} leaving
   */
  constructor(app, leaving) {
    this.app = app;
    this.leaving = leaving;
    this.pupil = new Pupil(app);
    this.assessment = new Query(app, (/** @type {Filter} */ filter, signal) =>
      ask("coach/weaknesses", { filter }, signal),
    );
  }

  async start() {
    for (;;) {
      const progress = await ask("coach/progress", {}, this.leaving);
      if (JSON.stringify(progress) !== JSON.stringify(this.progress)) this.#hear(progress);
      await pause(POLL, this.leaving);
    }
  }

  settle() {
    const player = this.pupil.name();
    this.assessment.follow(player ? { player } : null);
  }

  async reviewAll() {
    this.#hear(await ask("coach/review-all", { filter: { player: this.pupil.name() } }));
  }

  async stop() {
    this.#hear(await ask("coach/stop", {}));
  }

  /** @param {Example} example */
  async show({ game: id, ply }) {
    const game = await this.app.fetch(id);
    this.leaving.throwIfAborted();
    const { desk } = this.app.enter("analyse", game);
    game.flipped = nameOf(desk.part(), "black") === this.pupil.name();
    desk.goTo(mainLine(Math.min(ply, lineEnd(desk.part().root).length)));
  }

  /** @param {ReviewProgress} progress */
  #hear(progress) {
    this.progress = progress;
    if (this.assessment.isFresh) this.assessment.expire();
    this.app.changed();
  }
}
