// The whole state of the page. Nothing here or below touches the DOM: the views are drawn from it.

/** @import { Socket } from "../server/socket.js" */
/** @import { Filter, Played, Poll, Variant } from "../types.js" */
/** @import { Draft } from "../modes/set-up.js" */
/** @import { Guide } from "../dialogs/guide.js" */
/** @import { Loading } from "../dialogs/loading.js" */
/** @import { NewGame } from "../dialogs/new-game.js" */
/** @import { Saving } from "../dialogs/saving.js" */
/** @import { Game, Part, Play } from "./game.js" */
/** @import { News } from "./keeper.js" */
/** @import { Settings, Values } from "./settings.js" */
/** @import { Tab } from "./stash.js" */
import { AnalyseMode } from "../modes/analyse.js";
import { CoachMode } from "../modes/coach.js";
import { DrillMode } from "../modes/drill.js";
import { LibraryMode } from "../modes/library.js";
import { PlayMode } from "../modes/play.js";
import { PractiseMode } from "../modes/practise.js";
import { PrepareMode } from "../modes/prepare.js";
import { RepertoireMode } from "../modes/repertoire.js";
import { ReviewMode } from "../modes/review.js";
import { SetUpMode } from "../modes/set-up.js";
import { ask, delays, Refusal } from "../server/api.js";
import { Analysis } from "./analysis.js";
import { Desk } from "./desk.js";
import { isBlank, isChess, isLive, newPart, newPlay } from "./game.js";
import { Importer } from "./importer.js";
import { Keeper } from "./keeper.js";
import { lingering, Query } from "./query.js";
import { Reviewer } from "./review.js";
import { knownScene, onlooker, sceneOf } from "./scene.js";
import { begin } from "./sheet.js";

/** @typedef {PlayMode | AnalyseMode | PractiseMode | SetUpMode | LibraryMode | CoachMode | RepertoireMode | DrillMode | PrepareMode} Mode */
/** @typedef {NewGame | Loading | Saving | Guide | {name: "engine"} | {name: "details"}} Dialog */
/** @typedef {[label: string, act: () => unknown]} Action */
/** @typedef {{variant: Variant, fen: string}} Position */

const MODES = {
  play: PlayMode,
  analyse: AnalyseMode,
  practise: PractiseMode,
  review: ReviewMode,
  "set-up": SetUpMode,
  library: LibraryMode,
  coach: CoachMode,
  repertoire: RepertoireMode,
  drill: DrillMode,
  prepare: PrepareMode,
};
const FIRST_LEVEL = 1200;

/** @typedef {keyof MODES} ModeName */

/** @type {(name: string) => boolean} */
export const isMode = (name) => Object.hasOwn(MODES, name);

export function firstGame() {
  return begin(newPart("chess", null), newPlay({ engines: ["black"], level: FIRST_LEVEL, human: true }));
}

export class App {
  /** @type {{text: string, action?: Action} | null} */
  notice = null;
  /** @type {{text: string, answers: string[], answer: (chosen: string | null) => void} | null} */
  question = null;
  /** @type {Dialog | null} */
  dialog = null;
  /** What the library's page was last asked for. @type {LibraryMode["search"] | undefined} */
  search;
  /** The same for an opponent. @type {PrepareMode["inquiry"] | undefined} */
  inquiry;
  /** Which games the explorer counts. @type {Filter} */
  explored = {};
  /** What was last set up. @type {Draft | null} */
  draft = null;
  desk = new Desk(firstGame(), () => this.save());
  /** The position that the desk shows. */
  scene = new Query(this, sceneOf, knownScene);
  /** What people would play there, while the engine's lines show. */
  likely = new Query(
    this,
    lingering((/** @type {Poll} */ poll, signal) => ask("likely", poll, signal)),
  );
  /** The user's own, where it is shown. */
  rating = new Query(this, (_, signal) => ask("coach/rating", {}, signal));
  /** The level of Tri-D chess that is shown large, once one has been chosen. @type {number | null} */
  level = null;
  keeper = new Keeper(ask, (game, news, old) => this.#hear(game, news, old));
  importer = new Importer(this);
  reviewer = new Reviewer(this);
  /** Aborted when the mode is left. */
  #leaving = new AbortController();
  #advising = new AbortController();
  #isDue = false;

  /** @param {{settings: Settings, socket: Socket, hasLibrary: boolean, draw: () => void}} world */
  constructor({ settings, socket, hasLibrary, draw }) {
    this.settings = settings;
    this.hasLibrary = hasLibrary;
    this.draw = draw;
    this.analysis = new Analysis(socket);
    /** @type {Mode} */
    this.mode = new PlayMode(this, this.#leaving.signal);
  }

  /** Every change to the state is followed by this. What depends on it is asked for, and the page is drawn. */
  changed() {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      const { desk, mode } = this;
      this.scene.follow(desk.shown());
      this.reviewer.follow(mode instanceof AnalyseMode || mode instanceof ReviewMode);
      mode.settle();
      if (this.dialog?.name === "new-game") this.dialog.settle();
      const game = "wantsEngine" in mode && mode.wantsEngine() ? desk.shown() : null;
      if ((game || this.reviewer.state?.review) && !isBlank(desk.game)) this.unrate("evaluation");
      this.analysis.follow(game, this.settings.values);
      this.likely.follow(
        game && isChess(game.variant) ? { game, rating: this.settings.values.people } : null,
      );
      const isCounted = mode instanceof PlayMode && desk.game.play?.ending && desk.game.unsaved === 0;
      this.rating.follow(
        this.hasLibrary && (isCounted || mode instanceof CoachMode) ? [mode.name, desk.game.id] : null,
      );
      this.draw();
    });
  }

  /**
   * Lets a task run that nobody waits for. A refusal is shown, and being called off is no fault.
   * @param {unknown} task
   */
  launch(task) {
    Promise.resolve(task)
      .catch((error) => {
        if (error instanceof Refusal) this.notify(`That cannot be done: ${error.message}.`);
        else if (error.name !== "AbortError") throw error;
      })
      .finally(() => this.changed());
  }

  /**
   * @param {string} text With none, the last notice goes.
   * @param {Action} [action]
   */
  notify(text, action) {
    this.#advising.abort();
    this.notice = text ? { text, action } : null;
    this.changed();
  }

  /** Says what there is to say of a step toward a move. @type {(game: Played, tried: string[], taken: boolean) => void} */
  advise(game, tried, taken) {
    this.notify("");
    const { signal } = (this.#advising = new AbortController());
    this.launch(
      ask("advice", { game, tried, taken }, signal).then(({ advice }) => advice && this.notify(advice)),
    );
  }

  /**
   * @param {string} text
   * @param {string[]} answers Beside the one that declines.
   * @param {AbortSignal} signal It withdraws the question.
   * @returns {Promise<string | null>}
   */
  async askUser(text, answers, signal) {
    this.question?.answer(null);
    const { promise, resolve } = /** @type {PromiseWithResolvers<string | null>} */ (Promise.withResolvers());
    const question = (this.question = { text, answers, answer: resolve });
    signal.addEventListener("abort", () => resolve(null));
    this.changed();
    const answer = await promise;
    if (this.question === question) this.question = null;
    this.changed();
    signal.throwIfAborted();
    return answer;
  }

  /** @param {Partial<Values>} changes */
  choose(changes) {
    this.settings.set(changes);
  }

  /** Why the server cannot be reached, if it cannot. */
  trouble() {
    return delays.causes.values().next().value;
  }

  /** What the pointer and the keys act on. */
  hand() {
    return "hand" in this.mode ? this.mode.hand() : null;
  }

  /** The open game's position, only to be looked at. */
  onlooker() {
    return this.scene.value && onlooker(this.scene.value);
  }

  showsGame() {
    return this.mode instanceof PlayMode || this.mode instanceof AnalyseMode;
  }

  /** Whatever remembers which way up the board is. @returns {{flipped: boolean}} */
  orientation() {
    return "flipped" in this.mode ? this.mode : this.desk.game;
  }

  /** Why a mode cannot be entered now, if it cannot. @param {ModeName} name */
  obstacle(name, game = this.desk.game) {
    if (name === "review" && (game.parts[0].root.children.length === 0 || !isChess(game.parts[0].variant)))
      return "There is nothing to review";
    if (["analyse", "review"].includes(name) && game.play?.tournament && isLive(game))
      return "Not while a tournament game is under way";
    const needsLibrary = !["play", "analyse", "set-up"].includes(name);
    return needsLibrary && !this.hasLibrary ? "Open the whole address that tabiya play printed" : null;
  }

  /**
   * @template {keyof MODES} N
   * @param {N} name
   * @param {Game} [game] It takes the place of the one that was open.
   */
  enter(name, game) {
    const from = this.position();
    this.#leaving.abort();
    this.#leaving = new AbortController();
    if (game) [this.desk, this.level] = [new Desk(game, () => this.save()), null];
    [this.mode, this.dialog] = [new MODES[name](this, this.#leaving.signal), null];
    this.notify("");
    this.launch(this.mode.start(from));
    return /** @type {InstanceType<MODES[N]>} */ (this.mode);
  }

  /** A game that is still being played goes on. @param {Game} game */
  open(game) {
    this.enter(isLive(game) ? "play" : "analyse", game);
  }

  /** A game of the library. @param {string} id */
  async fetch(id) {
    if (id !== this.desk.game.id) return this.keeper.open(id);
    await this.keeper.sync(this.desk.game);
    return this.desk.game;
  }

  /** Puts the open game away. */
  close() {
    this.desk = new Desk(firstGame(), () => this.save());
  }

  /** Takes up what a tab was doing before its reload. @param {Tab | null} tab */
  async resume(tab) {
    if (!tab) return void this.enter("play");
    const { game, part, path, mode } = tab;
    this.draft = tab.draft ?? null;
    const isGone =
      this.hasLibrary &&
      (await ask("library/open", { id: game.id, revision: game.revision })).status === "deleted";
    if (isGone) {
      this.enter("play");
      return this.notify("The game that was open here has been deleted.", [
        "Restore it",
        () => this.#restore(game),
      ]);
    }
    this.desk = new Desk(game, () => this.save());
    if (mode) this.desk.goTo(path, part);
    if (this.hasLibrary) await this.keeper.sync(game);
    const { notice } = this;
    this.enter(isMode(mode) ? /** @type {keyof MODES} */ (mode) : isLive(game) ? "play" : "analyse");
    this.notice = notice;
  }

  /** @returns {Tab} */
  tab() {
    const { desk, mode } = this;
    if (mode instanceof PlayMode) mode.tick();
    return { game: desk.game, part: desk.place, path: desk.path, mode: mode.name, draft: this.draft };
  }

  /** The position on the board, unless it cannot be played. @returns {Promise<Position | null>} */
  async position() {
    if ("position" in this.mode) return this.mode.position();
    const { played, fen } = await sceneOf(this.desk.shown());
    return { variant: played.variant, fen };
  }

  /** A game that is still being played no longer counts for the user's rating. @param {Play["unrated"]} reason */
  unrate(reason) {
    const { play } = this.desk.game;
    if (!play || play.ending || play.unrated) return;
    play.unrated = reason;
    this.save();
  }

  /** The open game has changed. */
  save() {
    const { game } = this.desk;
    if (game.revision === 0 && isBlank(game)) return;
    game.unsaved++;
    this.sync();
  }

  sync() {
    if (this.hasLibrary) this.launch(this.keeper.sync(this.desk.game));
  }

  /** @param {Game} game */
  async #restore(game) {
    await ask("library/restore", { ids: [game.id] });
    await this.keeper.sync(game);
    this.open(game);
  }

  /** @type {(game: Game, news: News, old: Part[]) => void} */
  #hear(game, news, old) {
    if (game !== this.desk.game) return;
    if (news === "deleted")
      return this.notify("This game has been deleted, so nothing more is kept of it.", [
        "Restore it",
        () => this.#restore(game),
      ]);
    this.desk.follow(old);
    if (news === "annotated")
      return this.notify("The notes that another tab made on this game have been added.");
    if (this.mode instanceof PlayMode) this.launch(this.mode.standBy());
    const yours = news === "merged" ? " What you added here is kept with it." : "";
    this.notify(`This game was changed in another tab, and this is its newest version.${yours}`);
  }
}
