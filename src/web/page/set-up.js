// Set-up mode: putting anything anywhere. The server says whether the result can be played.

/** @import { Controller } from "./controller.js" */
/** @import { Picture, Layout, Step, View } from "./shapes.js" */
import { ask, launch, Refusal } from "./api.js";
import { button, capitalised, field, find, part } from "./dom.js";
import { ball, icon, nameOf, piece } from "./pieces.js";

export class SetUp {
  /** A man's letter, `ball`, `move` or `remove`. */
  #tool = "move";
  /** @type {string | null} */
  #held = null;
  /** The position, while it can be played. @type {string | null} */
  fen = null;
  #waiting = new AbortController();

  /** @param {Controller} controller */
  constructor(controller) {
    this.controller = controller;
    /** @type {Layout} */
    this.placement = structuredClone(controller.frame(controller.ply).placement);
    const tool = (/** @type {string} */ name, /** @type {Node | string} */ face, label = name) =>
      button(face, () => this.#useTool(name), { "data-tool": name, "aria-label": capitalised(label) });
    const men = [..."KQRBNPkqrbnp"].filter((man) => man.toLowerCase() in controller.view.worths);
    const hasBall = controller.view.cells.some(({ goal }) => goal);
    part("palette").style.setProperty("--columns", String(men.length / 2));
    part("palette").replaceChildren(...men.map((man) => tool(man, icon(piece(man)), nameOf(man))));
    part("tools").replaceChildren(
      tool("move", "Move"),
      tool("remove", "Remove"),
      ...(hasBall ? [tool("ball", icon(ball()))] : []),
    );
    this.#useTool("move");
    this.change({});
  }

  /** @param {string} name */
  #useTool(name) {
    this.#tool = name;
    for (const tool of part("set-up").querySelectorAll("button[data-tool]")) {
      tool.ariaPressed = String(tool.getAttribute("data-tool") === name);
    }
  }

  /** @param {Partial<Layout>} changes */
  change(changes) {
    this.placement = { ...this.placement, ...changes };
    field(`turn-${this.placement.turn}`).checked = true;
    this.#waiting.abort();
    this.#waiting = new AbortController();
    launch(this.#judge(this.#waiting.signal));
  }

  async reset() {
    const { frames } = /** @type {View} */ (await ask("view", { variant: this.controller.game.variant }));
    this.change(frames[0].placement);
  }

  /** @param {AbortSignal} signal */
  async #judge(signal) {
    const question = { variant: this.controller.game.variant, placement: this.placement };
    const play = find("set-up-play", HTMLButtonElement);
    [this.fen, play.disabled] = [null, true];
    try {
      this.fen = /** @type {{fen: string}} */ (await ask("compose", question, signal)).fen;
      part("set-up-verdict").textContent = "This position can be played.";
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      part("set-up-verdict").textContent = `This position cannot be played: ${error.message}.`;
    }
    play.disabled = this.fen === null;
    this.controller.draw();
  }

  holding() {
    return this.#held;
  }

  /** @param {string | null} target */
  choose(target, dropped = false) {
    const [held, tool, men] = [this.#held, this.#tool, { ...this.placement.men }];
    this.#held = null;
    if (target && held?.startsWith("@") && this.#berths(held).some((step) => step.target === target))
      this.#hang(held, target);
    else if (target?.startsWith("@")) this.#held = target === held || dropped ? null : target;
    else if (held && held in men && (target || dropped)) {
      // A man that is dragged off the board is removed.
      const { [held]: man, ...others } = men;
      this.change({ men: target ? { ...others, [target]: man } : others });
    } else if (target && tool === "move") this.#held = target in men ? target : null;
    else if (target && tool === "ball") this.change({ ball: this.placement.ball === target ? null : target });
    else if (target) {
      if (tool === "remove" || men[target] === tool) delete men[target];
      else men[target] = tool;
      this.change({ men });
    }
    this.controller.draw();
  }

  /**
   * Where an attack board could hang.
   * @param {string} held
   * @returns {Step[]}
   */
  #berths(held) {
    const pegs = new Set(this.controller.view.cells.flatMap(({ peg }) => peg ?? []));
    for (const { peg } of this.placement.boards) if (`@${peg}` !== held) pegs.delete(peg);
    return [...pegs].flatMap((peg) => ["u", "d"].map((side) => ({ kind: "move", target: `@${peg}${side}` })));
  }

  /**
   * Moves an attack board with its men.
   * @param {string} held
   * @param {string} berth
   */
  #hang(held, berth) {
    const [from, to] = [held.slice(1), berth.slice(1, -1)];
    const [old, fresh] = [from, to].map((peg) =>
      this.controller.view.cells.filter((cell) => cell.peg === peg).map(({ name }) => name),
    );
    const men = Object.entries(this.placement.men).map(([name, man]) => [
      fresh[old.indexOf(name)] ?? name,
      man,
    ]);
    const boards = this.placement.boards.map((board) =>
      board.peg === from ? { peg: to, above: berth.endsWith("u") } : board,
    );
    this.change({ men: Object.fromEntries(men), boards });
  }

  /** @returns {Pick<Picture, "placement" | "check" | "last" | "chosen" | "offered">} */
  picture() {
    const held = this.#held;
    const offered = held?.startsWith("@") ? this.#berths(held) : [];
    return {
      placement: this.placement,
      check: null,
      last: [],
      chosen: held ? [{ kind: "pick", target: held }] : [],
      offered,
    };
  }
}
