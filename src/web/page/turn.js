// A person's hand on the board: taking a piece up, setting it down, and the choices that follow.

/** @import { Controller } from "./controller.js" */
/** @import { Step } from "./shapes.js" */
import { launch } from "./api.js";
import { button, confirmed, part, renew } from "./dom.js";
import { Entry } from "./entry.js";
import { icon, nameOf, piece, sideOf } from "./pieces.js";

export class Turn {
  entry = new Entry([]);
  /** The squares of a move made while the engine thinks, to be played if it is legal then. @type {string[]} */
  #early = [];
  /** The man is already where it goes, and so must not glide there. */
  dropped = false;

  /** @param {Controller} controller */
  constructor(controller) {
    this.controller = controller;
  }

  /** Starts on the position that has just arrived. */
  begin() {
    const { game, view } = this.controller;
    const isOurs = !game.ending && !this.controller.mover().engine;
    this.entry = new Entry(isOurs ? view.routes : []);
    if (game.touched && this.entry.commitTo(game.touched)) this.entry.take(game.touched);
    if (!isOurs) return;
    if (!this.#early.splice(0).every((target) => this.entry.take(target))) this.entry.chosen = [];
    launch(this.#finish());
  }

  end() {
    this.entry = new Entry([]);
  }

  dropEarlyMove() {
    this.#early = [];
  }

  /** @returns {Step[]} */
  chosen() {
    return this.#early.length > 0
      ? this.#early.map((target) => ({ kind: "pick", target }))
      : this.entry.chosen;
  }

  holding() {
    const chosen = this.chosen();
    return chosen.length === 1 ? chosen[0].target : null;
  }

  /** @param {string | null} target */
  choose(target, dropped = false) {
    const { controller, entry } = this;
    if (!controller.isAtEnd()) return controller.goTo(Infinity);
    if (controller.game.ending || entry.move()) return;
    this.dropped = dropped;
    if (controller.mover().engine) this.#chooseEarly(target);
    else if (!entry.take(target)) this.#chooseAfresh(target, dropped);
    if (
      controller.game.tournament &&
      !controller.game.touched &&
      target &&
      entry.commitTo(entry.chosen[0]?.target ?? target)
    ) {
      controller.touch(entry.chosen[0]?.target ?? target);
    }
    controller.draw();
    launch(this.#finish());
  }

  /**
   * Lets go of what is held, and takes up something else if that is what was chosen. An attack board can be
   * taken up by any of its squares that offers nothing else.
   * @param {string | null} target
   * @param {boolean} dropped
   */
  #chooseAfresh(target, dropped) {
    const { entry, controller } = this;
    const [held, { touched, tournament }] = [this.holding(), controller.game];
    // Under touch-move a piece that has been set down stays there.
    if (tournament && entry.chosen.length > 1) return;
    entry.chosen = [];
    const board = `@${controller.view.cells.find(({ name }) => name === target)?.peg}`;
    const isFresh =
      !dropped && target !== held && (entry.take(target) || (board !== held && entry.take(board)));
    if (!isFresh && touched) entry.take(touched);
  }

  /** @param {string | null} target */
  #chooseEarly(target) {
    const { game } = this.controller;
    const man = target && this.controller.frame().placement.men[target];
    if (game.tournament || !target || target.startsWith("@") || target === this.holding()) this.#early = [];
    else if (man && !game.players[sideOf(man)].engine) this.#early = [target];
    else this.#early = this.#early.length === 1 ? [...this.#early, target] : [];
  }

  async #finish() {
    const { entry, controller } = this;
    const move = entry.move();
    if (!move) return;
    if (
      entry.chosen.at(-1)?.kind === "own-goal" &&
      !(await confirmed("That is your own goal. Kick the ball into it?", "Kick"))
    ) {
      entry.chosen.pop();
      return controller.draw();
    }
    if (entry === this.entry) controller.play(move);
  }

  /** Shows the choices that have no place on the board. */
  drawChoices() {
    const offered = this.controller.isAtEnd() ? this.entry.offered() : [];
    const [promotions, words] = ["promote", "say"].map((kind) =>
      offered.filter((step) => step.kind === kind),
    );
    const inOrder = promotions.sort(
      (a, b) => "qrbn".indexOf(a.target.toLowerCase()) - "qrbn".indexOf(b.target.toLowerCase()),
    );
    const choice = (/** @type {Step} */ { kind, target }) =>
      kind === "say"
        ? button(target, () => this.choose(target))
        : button(icon(piece(target)), () => this.choose(target), {
            "aria-label": `Promote to ${nameOf(target)}`,
          });
    const picker = part("promotion");
    const isOpening = picker.hidden && promotions.length > 0;
    picker.hidden = promotions.length === 0;
    if (isOpening) picker.replaceChildren(...inOrder.map(choice));
    if (isOpening) picker.querySelector("button")?.focus();
    renew(part("choices"), words.map(choice));
  }
}
