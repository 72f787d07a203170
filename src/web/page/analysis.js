// The engine's advice on the position that is shown: a hint, or the evaluation bar with the best lines.

/** @import { Controller } from "./controller.js" */
/** @import { Journey, Line } from "./shapes.js" */
import { ask, launch } from "./api.js";
import { field, html, part } from "./dom.js";
import { played } from "./game.js";

/** Milliseconds of each look at a position. After the last, the engine rests. */
const LOOKS = [100, 600, 3000];
const HINT = [500];

export class Analysis {
  /** @type {Line[]} */
  #lines = [];
  #subject = "";
  #hinted = "";
  #waiting = new AbortController();

  /** @param {Controller} controller */
  constructor(controller) {
    this.controller = controller;
  }

  isAllowed() {
    return !this.controller.game.tournament || this.controller.game.ending !== null;
  }

  #isOn() {
    return this.isAllowed() && field("evaluate").checked;
  }

  #position() {
    return played(this.controller.game, this.controller.ply);
  }

  hint() {
    this.#hinted = JSON.stringify(this.#position());
    this.controller.draw();
  }

  stop() {
    this.#waiting.abort();
    [this.#waiting, this.#lines, this.#subject] = [new AbortController(), [], ""];
  }

  /** @returns {[Journey, string][]} */
  arrows() {
    const lines = this.#isOn() ? this.#lines : this.#lines.slice(0, 1);
    return lines.flatMap(({ journeys }, rank) =>
      journeys.map((journey) => /** @type {[Journey, string]} */ ([journey, rank ? "other" : "best"])),
    );
  }

  /** Shows what is known, and starts on the position if it is new. */
  draw() {
    const [game, isOn] = [this.#position(), this.#isOn()];
    const looks = isOn ? LOOKS : this.#hinted === JSON.stringify(game) && this.isAllowed() ? HINT : [];
    const subject = JSON.stringify([game, looks]);
    if (subject !== this.#subject) {
      this.stop();
      this.#subject = subject;
      launch(this.#look(game, looks, this.#waiting.signal));
    }
    part("bar").hidden = part("lines").hidden = !isOn;
    part("lines").replaceChildren(
      ...this.#lines.map(({ score, text }) => html("li", {}, html("b", {}, score), ` ${text}`)),
    );
    const ending = this.controller.isAtEnd() ? this.controller.view.ending : null;
    const chances = ending
      ? { white: 100, black: 0, none: 50 }[ending.winner ?? "none"]
      : this.#lines[0]?.chances;
    if (chances === undefined) return;
    part("bar").style.setProperty("--chances", `${chances}%`);
    part("bar").ariaValueNow = chances.toFixed();
  }

  /**
   * @param {object} game
   * @param {number[]} looks
   * @param {AbortSignal} signal
   */
  async #look(game, looks, signal) {
    for (const time of looks) {
      this.#lines = /** @type {{lines: Line[]}} */ (await ask("lines", { game, time }, signal)).lines;
      this.controller.draw();
    }
  }
}
