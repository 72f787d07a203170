// The open game, and the place in it that is being looked at.

/** @import { Played, Ply } from "../types.js" */
/** @import { Game, Part } from "./game.js" */
/** @import { Mark } from "./scene.js" */
/** @import { Cursor, Path } from "./tree.js" */
import { played } from "./game.js";
import { rebase } from "./merge.js";
import { follow, isMainLine, lineEnd, movesAlong, neighbour, nodeAt, nodesAlong } from "./tree.js";

/**
 * A line that is looked into without being added to the game.
 * @typedef {object} Glance
 * @property {Path} from
 * @property {Ply[]} plies
 * @property {number} shown How many of them have been played.
 * @property {string} [reason] What it is shown for.
 * @property {{after: number, marks: Mark[]}} [drawing] What it shows after so many.
 */

/** @typedef {{parts: Part[], place: number, path: Path}} Version */

export class Desk {
  /** Which of the game's parts. */
  place = 0;
  /** @type {Path} */
  path = [];
  /** @type {Glance | null} */
  glance = null;
  /** @type {Version[]} */
  past = [];
  /** @type {Version[]} */
  future = [];
  /** Edits of one kind in a row are undone together. */
  #lastEdit = "";

  /**
   * @param {Game} game
   * @param {() => void} save
   */
  constructor(game, save) {
    this.game = game;
    this.save = save;
    this.goToEnd();
  }

  part() {
    return this.game.parts[this.place];
  }

  /** @returns {Cursor} */
  cursor() {
    return [this.part().root, this.path];
  }

  node() {
    return nodeAt(...this.cursor());
  }

  line() {
    return nodesAlong(...this.cursor());
  }

  played() {
    return played(this.part(), this.path);
  }

  /** The position on the board. @returns {Played} */
  shown() {
    if (!this.glance) return this.played();
    const { from, plies, shown } = this.glance;
    const start = played(this.part(), from);
    return { ...start, moves: [...start.moves, ...plies.slice(0, shown).map(({ move }) => move)] };
  }

  /** The positions one step on and one step back. @returns {Played[]} */
  neighbours() {
    const paths = this.node().children.length > 0 ? [[...this.path, 0]] : [];
    return [...paths, this.path.slice(0, -1)].map((path) => played(this.part(), path));
  }

  /** Whether the board shows the last move of the game. */
  isAtEnd() {
    const isLastPart = this.place === this.game.parts.length - 1;
    return isLastPart && !this.glance && isMainLine(this.path) && this.node().children.length === 0;
  }

  /** @param {Path} path */
  goTo(path, place = this.place) {
    [this.path, this.place, this.glance, this.#lastEdit] = [path, place, null, ""];
  }

  goToEnd() {
    const place = this.game.parts.length - 1;
    this.goTo(lineEnd(this.game.parts[place].root), place);
  }

  canGoBack() {
    return this.glance !== null || this.path.length > 0;
  }

  canGoOn() {
    return this.glance ? this.glance.shown < this.glance.plies.length : this.node().children.length > 0;
  }

  back() {
    if (this.glance && this.glance.shown > 1) this.glance.shown--;
    else this.goTo(this.glance ? this.path : this.path.slice(0, -1));
  }

  forward() {
    if (!this.canGoOn()) return;
    if (this.glance) this.glance.shown++;
    else this.goTo([...this.path, 0]);
  }

  first() {
    this.goTo([]);
  }

  last() {
    if (this.glance) this.glance.shown = this.glance.plies.length;
    else this.goTo(lineEnd(...this.cursor()));
  }

  /** @param {1 | -1} step */
  sideways(step) {
    this.goTo(neighbour(...this.cursor(), step));
  }

  /**
   * Changes the part that is shown, in a way that can be undone.
   * @param {Part} part
   * @param {Path} path
   */
  edit(part, path, kind = "") {
    if (!kind || kind !== this.#lastEdit) this.past.push(this.#version());
    this.future = [];
    this.#restore({ parts: this.game.parts.with(this.place, part), place: this.place, path });
    this.#lastEdit = kind;
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /**
   * The game has changed in a way that cannot be undone. Whoever was at its end stays there, and anyone else
   * as near to their position as it now allows.
   * @param {Part[]} old
   */
  follow(old) {
    const [{ parts }, { root }] = [this.game, old[this.place]];
    const wasAtEnd = this.place === old.length - 1 && String(this.path) === String(lineEnd(root));
    const rebased = (/** @type {Version} */ { parts: earlier, place, path }) => {
      const [now, at] = [rebase({ earlier, old, now: parts }), Math.min(place, parts.length - 1)];
      return { parts: now, place: at, path: follow(now[at].root, movesAlong(earlier[place].root, path)) };
    };
    [this.past, this.future] = [this.past.map(rebased), this.future.map(rebased)];
    if (wasAtEnd || this.place >= parts.length) this.goToEnd();
    else this.goTo(follow(parts[this.place].root, movesAlong(root, this.path)));
  }

  #version() {
    return { parts: this.game.parts, place: this.place, path: this.path };
  }

  /** @type {(from: Version[], to: Version[]) => void} */
  #travel(from, to) {
    const version = from.pop();
    if (!version) return;
    to.push(this.#version());
    this.#restore(version);
  }

  /** @param {Version} version */
  #restore({ parts, place, path }) {
    this.game.parts = parts;
    this.goTo(path, place);
    this.save();
  }
}
