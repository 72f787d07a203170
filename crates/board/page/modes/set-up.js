// Set up: putting anything anywhere. The server says whether the result can be played.

/** @import { App, Position } from "../state/app.js" */
/** @import { Picture, Seen } from "../state/scene.js" */
/** @import { Composition, Layout, Step, Variant } from "../types.js" */
import { ask } from "../server/api.js";
import { newGame, newPart } from "../state/game.js";
import { Query } from "../state/query.js";
import { sceneOf, still } from "../state/scene.js";

/**
 * A position that is being set up. It outlasts the mode, and a reload.
 * @typedef {Position & {placement: Layout, from: string}} Draft With the position that the mode was entered from.
 */

export class SetUpMode {
  name = "set-up";
  /** A man's letter, `ball`, `move` or `remove`. */
  tool = "move";
  /** The position that it began from, and what stands there now. @type {{scene: Seen, placement: Layout} | null} */
  board = null;
  /** @type {string | null} */
  #held = null;
  #from = "";

  /**
   * @param {App} app
   * @param {AbortSignal} leaving
   */
  constructor(app, leaving) {
    this.app = app;
    this.leaving = leaving;
    this.verdict = new Query(app, (/** @type {Composition} */ question, signal) =>
      ask("compose", question, signal),
    );
  }

  /** @param {Promise<Position | null>} from */
  async start(from) {
    const { variant, fen } = (await from) ?? this.app.desk.part();
    const { draft } = this.app;
    this.#from = JSON.stringify([variant, fen]);
    if (draft?.from === this.#from) return this.#resume(draft);
    await this.#show(variant, fen);
    if (draft)
      this.app.notify("You had set up another position.", [
        "Go back to it",
        () => this.app.mode === this && this.#resume(draft),
      ]);
  }

  /** @param {Draft} draft */
  async #resume({ variant, fen, placement }) {
    await this.#show(variant, fen);
    this.change(placement);
  }

  /** @param {Variant} variant */
  async reset(variant) {
    await this.#show(variant, null);
    this.change({});
  }

  /** @type {(variant: Variant, fen: string | null) => Promise<void>} */
  async #show(variant, fen) {
    const scene = await sceneOf({ variant, fen, moves: [] }, this.leaving);
    [this.board, this.#held, this.tool] = [{ scene, placement: scene.placement }, null, "move"];
  }

  settle() {
    this.verdict.follow(
      this.board && { variant: this.board.scene.played.variant, placement: this.board.placement },
    );
  }

  /** Until something is changed, the position keeps its rights and counters. @returns {Position | null} */
  position() {
    const [{ board }, composed] = [this, this.verdict.fresh()];
    if (!board || !composed) return null;
    const { scene, placement } = board;
    return { variant: scene.played.variant, fen: placement === scene.placement ? scene.fen : composed.fen };
  }

  analyse() {
    const position = this.position();
    if (!position) return;
    this.app.draft = null;
    this.app.open(newGame([newPart(position.variant, position.fen)]));
  }

  hand() {
    return this.board && this;
  }

  marks() {
    return [];
  }

  /** @param {Partial<Layout>} changes */
  change(changes) {
    if (!this.board) return;
    const { scene } = this.board;
    const placement = { ...this.board.placement, ...changes };
    this.board.placement =
      JSON.stringify(placement) === JSON.stringify(scene.placement) ? scene.placement : placement;
    this.app.draft = { variant: scene.played.variant, fen: scene.fen, placement, from: this.#from };
  }

  holding() {
    return this.#held;
  }

  /** @param {string | null} target */
  choose(target, dropped = false) {
    const [held, { tool }, { placement }] = [this.#held, this, this.picture()];
    const men = { ...placement.men };
    this.#held = null;
    if (target && held && this.picture(held).offered.some((step) => step.target === target))
      this.#hang(held, target);
    else if (target?.startsWith("@")) this.#held = target === held || dropped ? null : target;
    else if (held && held in men && (target || dropped)) {
      // A man that is dragged off the board is removed.
      const { [held]: man, ...others } = men;
      this.change({ men: target ? { ...others, [target]: man } : others });
    } else if (target && tool === "move") this.#held = target in men ? target : null;
    else if (target && tool === "ball") this.change({ ball: placement.ball === target ? null : target });
    else if (target) {
      if (tool === "remove" || men[target] === tool) delete men[target];
      else men[target] = tool;
      this.change({ men });
    }
  }

  /**
   * Moves an attack board with its men.
   * @param {string} held
   * @param {string} berth
   */
  #hang(held, berth) {
    const [from, to, { scene, placement }] = [held.slice(1), berth.slice(1, -1), this.picture()];
    const [old, fresh] = [from, to].map((peg) =>
      scene.cells.filter((cell) => cell.peg === peg).map(({ name }) => name),
    );
    const men = Object.entries(placement.men).map(([name, man]) => [fresh[old.indexOf(name)] ?? name, man]);
    const boards = placement.boards.map((board) =>
      board.peg === from ? { peg: to, above: berth.endsWith("u") } : board,
    );
    this.change({ men: Object.fromEntries(men), boards });
  }

  /** An attack board that is held is offered every free peg. @returns {Picture} */
  picture(held = this.#held) {
    const { scene, placement } = /** @type {NonNullable<typeof this.board>} */ (this.board);
    const pegs = new Set(held?.startsWith("@") ? scene.cells.flatMap(({ peg }) => peg ?? []) : []);
    for (const { peg } of placement.boards) if (`@${peg}` !== held) pegs.delete(peg);
    /** @type {Step[]} */
    const offered = [...pegs].flatMap((peg) =>
      ["u", "d"].map((side) => ({ kind: "move", target: `@${peg}${side}` })),
    );
    return {
      ...still({ ...scene, check: null }),
      placement,
      chosen: held ? [{ kind: "pick", target: held }] : [],
      offered,
    };
  }
}
