// A drill: a line of the repertoire, in which the user has to find each of their moves.

/** @import { App, Position } from "../state/app.js" */
/** @import { Hand, Mark } from "../state/scene.js" */
/** @import { Drill } from "../types.js" */
import { ask, pause } from "../server/api.js";
import { opening } from "../state/line.js";
import { arrows, onlooker, sceneOf } from "../state/scene.js";
import { Turn } from "../state/turn.js";

/** Milliseconds before a reply. */
const BEAT = 450;

export class DrillMode {
  name = "drill";
  /** @type {Drill | null} */
  drill = null;
  /** @type {"waiting" | "asking" | "done"} */
  stage = "waiting";
  remark = "";
  /** In this line. */
  misses = 0;
  #ply = 0;
  #isEarly = false;
  /** @type {Hand | null} */
  #hand = null;
  /** @type {Mark[]} */
  #marks = [];

  /**
   * @param {App} app
   * @param {AbortSignal} leaving
   */
  constructor(app, leaving) {
    this.app = app;
    this.leaving = leaving;
    this.color = app.settings.values.repertoire;
    this.flipped = this.color === "black";
  }

  /** @returns {Promise<void>} */
  start() {
    return this.next();
  }

  settle() {}

  hand() {
    return this.#hand;
  }

  marks() {
    return this.#marks;
  }

  /** @returns {Position | null} */
  position() {
    const scene = this.#hand?.picture().scene;
    return scene ? { variant: "chess", fen: scene.fen } : null;
  }

  async next(early = this.#isEarly) {
    [this.stage, this.remark, this.misses, this.#isEarly] = ["waiting", "", 0, early];
    await this.#show(0);
    this.drill = await ask("repertoire/drill", { color: this.color, early }, this.leaving);
    if (this.drill.line) await this.#goOn();
  }

  /** @param {string | null} tried With none, the user has given up. */
  async answer(tried) {
    if (this.stage !== "asking") return;
    this.stage = "waiting";
    const [moves, ply] = [this.#moves(), this.#ply];
    const { isRight, expected } = await ask(
      "repertoire/answer",
      { color: this.color, game: opening(moves.slice(0, ply)), tried },
      this.leaving,
    );
    if (tried === moves[ply]) {
      this.remark = "Right.";
      await this.#show(ply + 1);
      return this.#goOn();
    }
    this.misses += Number(!isRight);
    this.remark = isRight
      ? "That is yours too, but this line has another."
      : `Your move is ${expected.join(" or ")}. Play it.`;
    await this.#ask();
    this.#marks = arrows([[moves[ply].slice(0, 2), moves[ply].slice(2, 4)]], "best");
  }

  #moves() {
    return this.drill?.line?.moves ?? [];
  }

  async #goOn() {
    if (this.#ply === this.#moves().length) return void (this.stage = "done");
    if ((this.#ply % 2 === 0) !== (this.color === "white")) {
      await pause(BEAT, this.leaving);
      await this.#show(this.#ply + 1);
    }
    await this.#ask();
  }

  async #ask() {
    const scene = await sceneOf(opening(this.#moves().slice(0, this.#ply)), this.leaving);
    [this.#hand, this.stage] = [
      new Turn(this.app, scene, ({ move }) => this.app.launch(this.answer(move))),
      "asking",
    ];
  }

  /** @param {number} ply */
  async #show(ply) {
    const scene = await sceneOf(opening(this.#moves().slice(0, ply)), this.leaving);
    [this.#ply, this.#hand, this.#marks] = [ply, onlooker(scene), []];
    this.app.changed();
  }
}
