// A person's hand on the board in one position: taking a piece up, setting it down, and the choices that follow.

/** @import { Route, Step } from "../types.js" */
/** @import { App } from "./app.js" */
/** @import { Play } from "./game.js" */
/** @import { Picture, Seen } from "./scene.js" */
import { Entry } from "./entry.js";
import { still } from "./scene.js";

/** What a turn needs of the page. @typedef {Pick<App, "advise" | "askUser" | "launch" | "notify">} Room */

/** @typedef {Pick<Play, "tournament" | "touched" | "steps">} Progress */

export class Turn {
  /** The man is already where it goes, and so must not glide there. */
  #dropped = false;
  #over = new AbortController();

  /**
   * @param {Room} room
   * @param {Seen} scene
   * @param {(route: Route) => void} onMove
   * @param {Progress} progress It is taken up where it stands, and kept up to date.
   */
  constructor(room, scene, onMove, progress = { tournament: false, touched: null, steps: [] }) {
    this.room = room;
    this.scene = scene;
    this.onMove = onMove;
    this.progress = progress;
    this.entry = new Entry(scene.routes);
    if (progress.touched) this.entry.commitTo(progress.touched);
    if (!this.entry.retake(progress.steps) || progress.steps.length === 0) this.entry.take(progress.touched);
  }

  /** From now on it only shows the board as it was left. */
  end() {
    this.#over.abort();
  }

  isOver() {
    return this.#over.signal.aborted;
  }

  holding() {
    return this.entry.holding();
  }

  /** @returns {Picture} */
  picture() {
    const [{ entry, scene }, isOver] = [this, this.isOver()];
    return {
      scene,
      placement: entry.preview(scene.placement),
      chosen: entry.chosen,
      offered: isOver ? [] : entry.offered(),
      touched: isOver ? null : this.progress.touched,
      scoring: isOver
        ? []
        : entry.toward(({ san, steps }) => san.endsWith("#") && steps.at(-1)?.kind === "kick"),
      gliding: this.#dropped ? [] : entry.journeys(),
    };
  }

  /** @param {string | null} target */
  choose(target, dropped = false) {
    const { entry, progress, room } = this;
    if (this.isOver() || entry.finished()) return;
    this.#dropped = dropped;
    if (entry.take(target)) room.advise(this.scene.played, entry.targets(), true);
    else this.#chooseAfresh(target, dropped);
    const touched = entry.chosen[0]?.target ?? target;
    if (progress.tournament && !progress.touched && touched && entry.commitTo(touched)) {
      progress.touched = touched;
      room.notify("");
    }
    room.launch(this.finish());
  }

  /**
   * Takes up something else if that is what was chosen, or else says why nothing happens.
   * @param {string | null} target
   * @param {boolean} dropped
   */
  #chooseAfresh(target, dropped) {
    const { entry, progress, room, scene } = this;
    const [before, isSetDown] = [entry.targets(), entry.chosen.length > 1];
    // Outside a tournament an attack board can be taken up by any of its empty squares.
    const peg = scene.cells.find(({ name }) => name === target && !(name in scene.placement.men))?.peg;
    const thing = peg && !progress.tournament && before.length === 0 ? `@${peg}` : target;
    const isLettingGo = target === null || before.includes(target);
    if (progress.tournament && isSetDown) {
      if (isLettingGo) return room.notify("Touch-move: a piece that has been set down stays there.");
    } else if (isLettingGo) {
      entry.chosen = [];
      return void entry.take(progress.touched);
    } else if (!dropped && !isSetDown && entry.retake([thing])) return room.notify("");

    const isBound = progress.touched && !isSetDown && before[0] !== progress.touched;
    const isOtherPiece =
      progress.touched && !isSetDown && scene.routes.some(({ steps }) => steps[0].target === target);
    if (isBound || isOtherPiece) {
      const duty = scene.routes.some(({ victim }) => victim === progress.touched) ? "captured" : "moved";
      room.notify(`Touch-move: the piece on ${progress.touched?.replace("@", "")} must be ${duty}.`);
    } else room.advise(scene.played, [...before, String(thing)], false);
    if (!isSetDown) entry.retake(progress.touched ? [progress.touched] : []);
  }

  /** Plays the move if its last step has been taken. */
  async finish() {
    const { entry, progress } = this;
    const route = entry.finished();
    progress.steps = entry.targets();
    if (!route) return;
    if (entry.chosen.at(-1)?.kind === "own-goal") {
      const question = "That is your own goal. Kick the ball into it?";
      if (!(await this.room.askUser(question, ["Kick"], this.#over.signal))) {
        entry.chosen.pop();
        return void progress.steps.pop();
      }
    }
    this.end();
    this.onMove(route);
  }
}

/** A move that is chosen while the opponent thinks, to be played if it is legal then. */
export class Premove {
  /**
   * @param {Seen} scene
   * @param {Step[][]} routes
   */
  constructor(scene, routes) {
    this.scene = scene;
    this.entry = new Entry(routes.map((steps) => ({ steps })));
  }

  holding() {
    return this.entry.holding();
  }

  /** @returns {Picture} */
  picture() {
    return { ...still(this.scene), chosen: this.entry.chosen, offered: this.entry.offered() };
  }

  /** @param {string | null} target */
  choose(target, dropped = false) {
    const { entry } = this;
    if (entry.take(target)) return;
    if (dropped || target === entry.holding() || !entry.retake([target])) entry.chosen = [];
  }
}
