// The coach's page: reviewing a player's games in the background, and where that player loses points.

/** @import { App } from "../state/app.js" */
/** @import { Example, Filter, ReviewProgress } from "../types.js" */
import { ask, pause } from "../server/api.js";
import { OWN_GAMES } from "../server/constants.js";
import { played } from "../state/game.js";
import { Query } from "../state/query.js";
import { sceneOf } from "../state/scene.js";
import { ENGINE_NAME } from "../state/sheet.js";
import { lineEnd } from "../state/tree.js";

const POLL = 700;
/** The choice of the user, under any of their names. */
export const ME = "(me)";

/** The library's players, and which of them the user has chosen: at first the user, or else the commonest person. */
export class Pupil {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.players = new Query(app, (_, signal) => ask("library/players", {}, signal));
    this.players.follow({});
    this.own = new Query(app, (_, signal) => ask("library/names", {}, signal));
    this.own.follow({});
  }

  /** Empty in a library without players, and unknown until it has answered. */
  name() {
    const [known, own] = [this.players.value, this.own.value];
    if (!known || !own) return null;
    const commonest = (known.find(({ name }) => !ENGINE_NAME.test(name)) ?? known[0])?.name ?? "";
    return this.app.settings.values.player || (own.isGuess ? commonest : ME);
  }

  /** @returns {Filter | null} */
  games() {
    const player = this.name();
    if (!player) return null;
    return player === ME ? { mine: true } : { player, collection: OWN_GAMES };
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
    /** The position of each finding's first example. */
    this.diagrams = new Query(app, (/** @type {(Example | null)[]} */ examples, signal) => {
      const scene = async (/** @type {Example} */ { game, ply }) => {
        const [part] = (await app.keeper.open(game)).parts;
        return sceneOf(played(part, lineEnd(part.root).slice(0, ply)), signal);
      };
      return Promise.all(examples.map((example) => example && scene(example)));
    });
  }

  async start() {
    for (;;) {
      const progress = await ask("coach/progress", {}, this.leaving);
      if (JSON.stringify(progress) !== JSON.stringify(this.progress)) this.#hear(progress);
      await pause(POLL, this.leaving);
    }
  }

  settle() {
    this.assessment.follow(this.pupil.games());
    this.diagrams.follow(
      this.assessment.value?.weaknesses?.priorities.map(({ examples }) => examples[0] ?? null) ?? null,
    );
  }

  async reviewAll() {
    this.#hear(await ask("coach/review-all", { filter: this.pupil.games() ?? {} }));
  }

  async stop() {
    this.#hear(await ask("coach/stop", {}));
  }

  /** @param {ReviewProgress} progress */
  #hear(progress) {
    this.progress = progress;
    if (this.assessment.isFresh) this.assessment.expire();
    this.app.changed();
  }
}
