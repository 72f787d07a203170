// Where things are in the picture. A square is 100 units wide.
//
// The flat view is the game's chart. The stacked view sees the levels from the front and above, with each
// attack board slid outward on an arm, so that no square hides another. The third view, for a thumb,
// has one level large, and the other two small above it.

/** @import { Cell, Layout } from "../types.js" */

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{flipped: boolean, stacked: boolean, level?: number}} Viewpoint */

/** Ranks of the chart to a level, and the rows that each level lies behind the one below it. */
const BLOCK = 6;
const STAGGER = 2;
/** In the stacked view: a row's height and its slant, the height of a level, and an attack board's place. */
const DEPTH = 66;
const SLANT = 24;
const STOREY = 456;
export const LIFT = 22;
const ARM = 26;
/** In the flat view, between levels. */
const GAP = 22;
/** The scale of a level that is not the one shown large. */
const SMALL = 0.48;

/** From the bottom one. @type {(cell: Cell) => number} */
const levelOf = (cell) => Math.floor(cell.rank / BLOCK);

export class Geometry {
  /**
   * @param {Cell[]} cells
   * @param {Layout} placement
   * @param {Viewpoint} viewpoint
   */
  constructor(cells, placement, { flipped, stacked, level }) {
    this.cells = new Map(cells.map((cell) => [cell.name, cell]));
    this.boards = placement.boards;
    this.layered = placement.boards.length > 0;
    /** The one that is shown large, if any is. */
    this.level = this.layered ? level : undefined;
    this.stacked = stacked && this.layered && level === undefined;
    this.flipped = flipped;
    this.ranks = Math.max(...cells.map((cell) => cell.rank)) + 1;
    /** The squares that exist now. */
    this.squares = cells.filter((cell) => cell.peg === null || this.boardOf(cell));
  }

  /** @param {Cell} cell */
  boardOf(cell) {
    return this.boards.find((board) => board.peg === cell.peg);
  }

  /** @param {string} name */
  cell(name) {
    const cell = this.cells.get(name);
    if (!cell) throw new RangeError(`there is no cell ${name}`);
    return cell;
  }

  /** The cells of the attack board on a peg, whether one is there or not. @param {string} peg */
  berth(peg) {
    return [...this.cells.values()].filter((cell) => cell.peg === peg);
  }

  /**
   * A point in a cell, counted in squares from its centre: rightward and away from the viewer.
   * @param {Cell} cell
   * @returns {Point}
   */
  at(cell, right = 0, away = 0) {
    const file = (this.flipped ? 7 - cell.file : cell.file) + 0.5 + right;
    const rank = this.flipped ? this.ranks - 1 - cell.rank : cell.rank;
    if (this.level !== undefined)
      return this.#onLevel(levelOf(cell), [100 * file, -100 * ((rank % BLOCK) + 0.5 + away)]);
    const block = this.layered ? Math.floor(rank / BLOCK) : 0;
    if (!this.stacked) return [100 * file, -100 * (rank + 0.5 + away) - GAP * block];

    // From the other side, the levels keep their heights and the top one is the nearest.
    const [level, row] = [levelOf(cell), (rank % BLOCK) + 0.5 + away];
    const board = this.boardOf(cell);
    const lift = board ? (board.above ? LIFT : -LIFT) : 0;
    const arm = cell.peg === null ? 0 : ARM * this.outward(cell);
    return [100 * file + SLANT * (row + STAGGER * block) + arm, -DEPTH * row - STOREY * level - lift];
  }

  /** Where a point of a level's own chart lies. @type {(level: number, point: Point) => Point} */
  #onLevel(level, [x, y]) {
    if (level === this.level) return [x, y];
    const place = level - Number(level > Number(this.level));
    return [SMALL * x + 800 * (1 - SMALL) * place, SMALL * y - 100 * BLOCK - GAP];
  }

  /** The corners of all that a level can hold, where one is shown large. @param {number} level */
  frameOf(level) {
    /** @type {Point[]} */
    const corners = [
      [0, 0],
      [800, 0],
      [800, -100 * BLOCK],
      [0, -100 * BLOCK],
    ];
    return corners.map((corner) => this.#onLevel(level, corner));
  }

  /** @param {string} name */
  scale(name) {
    return this.level === undefined || this.level === levelOf(this.cell(name)) ? 1 : SMALL;
  }

  /** 1 on the right of the picture, and -1 on the left. @param {Cell} cell */
  outward(cell) {
    return cell.file < 4 === this.flipped ? 1 : -1;
  }

  /** @param {string} name */
  centre(name) {
    return this.at(this.cell(name));
  }

  /**
   * The corners of a rectangle of cells: near left, near right, far right, far left.
   * @param {Cell[]} cells
   */
  corners(cells) {
    const order = cells.toSorted((a, b) => (a.rank - b.rank || a.file - b.file) * (this.flipped ? -1 : 1));
    const [first, last] = [order[0], order[order.length - 1]];
    const [wide, deep] = [Math.abs(last.file - first.file) + 0.5, Math.abs(last.rank - first.rank) + 0.5];
    return [
      this.at(first, -0.5, -0.5),
      this.at(first, wide, -0.5),
      this.at(first, wide, deep),
      this.at(first, -0.5, deep),
    ];
  }

  /** The fixed levels, each as its cells. */
  levels() {
    const fixed = this.squares.filter((cell) => cell.peg === null);
    return [...Map.groupBy(fixed, levelOf).values()];
  }

  /** How to place a drawing of 100 by 100 on a square, where in the stacked view it stands upright. @param {string} name */
  stand(name) {
    const [[x, y], scale] = [this.centre(name), this.scale(name)];
    return this.stacked
      ? `translate(${x - 44} ${y - 60}) scale(0.88)`
      : `translate(${x - 50 * scale} ${y - 50 * scale}) scale(${scale})`;
  }

  /** It has room for any attack board, so that the picture keeps its size. */
  viewBox() {
    const corners = [...this.cells.values()].flatMap((cell) => this.corners([cell]));
    const [xs, ys] = [corners.map(([x]) => x), corners.map(([, y]) => y)];
    const [side, end] =
      this.level !== undefined ? [4, 4] : this.layered ? [60, this.stacked ? 70 : 8] : [0, 0];
    const [left, top] = [Math.min(...xs) - side, Math.min(...ys) - end];
    return [left, top, Math.max(...xs) + side - left, Math.max(...ys) + end - top];
  }
}
