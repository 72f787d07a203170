// The review of a game of chess: the graph of winning chances, and the reason for each bad move.

/** @import { Controller } from "./controller.js" */
/** @import { Journey, Review } from "./shapes.js" */
import { ask } from "./api.js";
import { button, html, part, svg } from "./dom.js";
import { played, SIDES } from "./game.js";

const WIDTH = 400;

export class Reviewer {
  /** @type {Review | null} */
  review = null;
  /** The game that has been asked about. */
  #subject = "";
  #waiting = new AbortController();

  /** @param {Controller} controller */
  constructor(controller) {
    this.controller = controller;
  }

  canStart() {
    const { variant, moves, ending, source } = this.controller.game;
    return (
      variant.startsWith("chess") &&
      moves.length > 0 &&
      (ending !== null || source !== null) &&
      !this.#subject
    );
  }

  async start() {
    const { controller } = this;
    this.#subject = JSON.stringify(played(controller.game));
    part("review").replaceChildren("Reviewing the game…");
    controller.draw();
    const review = /** @type {Review} */ (await ask("review", played(controller.game), this.#waiting.signal));
    const cards = SIDES.map((side, place) =>
      html("p", {}, html("b", {}, controller.game.players[side].name), `: ${review.scorecards[place]}`),
    );
    const faults = review.moves.flatMap(({ judgement, title, remark, line }, ply) => {
      const words = html(
        "span",
        {},
        html("b", { class: judgement }, title),
        ` ${remark} `,
        html("i", {}, `Better: ${line}`),
      );
      return judgement ? [button(words, () => controller.goTo(ply + 1), { "data-ply": ply + 1 })] : [];
    });
    this.review = review;
    part("review").replaceChildren(
      this.#graph(review),
      ...cards,
      html("div", { class: "faults" }, ...faults),
    );
    controller.draw();
  }

  /** @param {Review} review */
  #graph({ moves }) {
    const places = moves.map(({ chances }, ply) => [(WIDTH * (ply + 1)) / moves.length, 100 - chances]);
    const dots = moves.flatMap(({ judgement }, ply) =>
      judgement ? [svg("circle", { class: judgement, cx: places[ply][0], cy: places[ply][1], r: 4 })] : [],
    );
    const graph = svg(
      "svg",
      { class: "graph", viewBox: `0 0 ${WIDTH} 100`, role: "img", "aria-label": "White's winning chances" },
      svg("polygon", { points: `0,100 0,50 ${places.join(" ")} ${WIDTH},100` }),
      svg("path", { d: `M0 50H${WIDTH}` }),
      svg("path", { class: "cursor" }),
      ...dots,
    );
    graph.addEventListener("click", ({ clientX }) => {
      const { left, width } = graph.getBoundingClientRect();
      this.controller.goTo(Math.round(((clientX - left) / width) * moves.length));
    });
    return graph;
  }

  /** The move that was better than the one shown. @returns {[Journey, string][]} */
  arrows() {
    return (this.review?.moves[this.controller.ply - 1]?.journeys ?? []).map((journey) => [
      journey,
      "better",
    ]);
  }

  /** Drops a review that is of some other game, and marks the move that is shown. */
  draw() {
    const [{ game, ply }, panel] = [this.controller, part("review")];
    if (this.#subject && this.#subject !== JSON.stringify(played(game))) {
      this.#waiting.abort();
      [this.#waiting, this.#subject, this.review] = [new AbortController(), "", null];
    }
    panel.hidden = !this.#subject;
    panel.querySelector(".cursor")?.setAttribute("d", `M${(WIDTH * ply) / (game.moves.length || 1)} 0v100`);
    for (const fault of panel.querySelectorAll("button"))
      fault.ariaCurrent = fault.dataset.ply === String(ply) ? "true" : null;
  }
}
