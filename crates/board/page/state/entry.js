// A move being entered, step by step, along the routes that the server says are legal.

/** @import { Layout, Step } from "../types.js" */
/** @import { Journey } from "./scene.js" */

/** @template {{steps: Step[], victim?: string | null}} R */
export class Entry {
  /** @type {Step[]} */
  chosen = [];

  /** @param {R[]} routes */
  constructor(routes) {
    this.routes = routes;
  }

  #open() {
    return this.routes.filter(({ steps }) =>
      this.chosen.every(({ target }, place) => steps[place].target === target),
    );
  }

  targets() {
    return this.chosen.map(({ target }) => target);
  }

  /** What has been taken up and not yet set down. */
  holding() {
    return this.chosen.length === 1 ? this.chosen[0].target : null;
  }

  /** The steps that could come next. */
  offered() {
    const next = this.#open().flatMap(({ steps }) => steps.slice(this.chosen.length, this.chosen.length + 1));
    return [...new Map(next.map((step) => [step.target, step])).values()];
  }

  /** The targets of the next steps on the routes of some kind. @param {(route: R) => boolean} isOfKind */
  toward(isOfKind) {
    return this.#open()
      .filter(isOfKind)
      .flatMap(({ steps }) => steps[this.chosen.length]?.target ?? []);
  }

  /** The route, once its last step has been taken. */
  finished() {
    return this.#open().find(({ steps }) => steps.length === this.chosen.length);
  }

  /**
   * Takes a step if it is on offer, and says whether it was.
   * @param {string | null} target
   */
  take(target) {
    const step = this.offered().find((offer) => offer.target === target);
    if (step) this.chosen.push(step);
    return step !== undefined;
  }

  /** Starts again with these steps if they can all be taken, and says whether they could. @param {(string | null)[]} targets */
  retake(targets) {
    const before = this.chosen;
    this.chosen = [];
    const isLegal = targets.every((target) => this.take(target));
    if (!isLegal) this.chosen = before;
    return isLegal;
  }

  /**
   * Touch-move: keeps only the routes that move or capture what was touched, and says whether there are any.
   * @param {string} touched
   */
  commitTo(touched) {
    const routes = this.routes.filter(
      ({ steps: [first], victim }) =>
        victim === touched || (first.kind === "pick" && first.target === touched),
    );
    if (routes.length > 0) this.routes = routes;
    return routes.length > 0;
  }

  /**
   * The man's journey, once it has been set down.
   * @returns {Journey[]}
   */
  journeys() {
    const [pick, arrival] = this.chosen;
    return arrival && arrival.kind !== "say" && !pick.target.startsWith("@")
      ? [[pick.target, arrival.target]]
      : [];
  }

  /**
   * The board as it looks part of the way through the move.
   * @param {Layout} placement
   * @returns {Layout}
   */
  preview(placement) {
    const [[from, to] = []] = this.journeys();
    const isSwap = this.chosen[1]?.kind === "move" && to !== undefined && to in placement.men;
    if (from === undefined || to === undefined || isSwap) return placement;
    const { [from]: man, ...others } = placement.men;
    return {
      ...placement,
      men: { ...others, [to]: man },
      ball: placement.ball === from ? to : placement.ball,
    };
  }
}
