// From mouse, finger and keys to the things on the board that they choose.

/** @import { Board } from "./board.js" */
/** @import { Point } from "./shapes.js" */

/**
 * @typedef {object} Hand
 * @property {(target: string | null, dropped?: boolean) => void} choose Null chooses nothing, and so lets go.
 * @property {() => string | null} holding What has been taken up and not yet set down.
 */

/** Pixels that a press must travel to be a drag. */
const SLACK = 4;
/** @type {Record<string, Point>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {EventTarget | null} element */
function targetOf(element) {
  const found = element instanceof Element ? element.closest("[data-square], [data-target]") : null;
  return found?.getAttribute("data-square") ?? found?.getAttribute("data-target") ?? null;
}

/**
 * @param {Board} board
 * @param {() => Hand} hand
 */
export function listen(board, hand) {
  const { element } = board;
  /** @type {{target: string, start: Point, again: boolean, dragged: boolean} | null} */
  let press = null;
  const under = (/** @type {PointerEvent} */ event) =>
    targetOf(document.elementFromPoint(event.clientX, event.clientY));
  const release = () => {
    if (press) board.carry(press.target);
    press = null;
  };

  element.addEventListener("pointerdown", (event) => {
    release();
    const target = event.button === 0 ? targetOf(event.target) : null;
    const again = target !== null && hand().holding() === target;
    if (!again) hand().choose(target);
    if (target === null || hand().holding() !== target) return;
    press = { target, start: [event.clientX, event.clientY], again, dragged: false };
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    board.plumb(under(event));
    if (!press) return;
    press.dragged ||= Math.hypot(event.clientX - press.start[0], event.clientY - press.start[1]) > SLACK;
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      element.getScreenCTM()?.inverse(),
    );
    if (press.dragged) board.carry(press.target, [x, y]);
  });
  element.addEventListener("pointerup", (event) => {
    const [ended, target] = [press, under(event)];
    release();
    if (!ended || hand().holding() !== ended.target) return;
    if (target !== ended.target) hand().choose(target, true);
    else if (ended.again && !ended.dragged) hand().choose(target);
  });
  element.addEventListener("pointercancel", release);
  element.addEventListener("pointerleave", () => board.plumb(null));
  // The focus is for the keyboard alone, so that after a click the arrow keys still step through the game.
  element.addEventListener("mousedown", (event) => event.preventDefault());
  element.addEventListener("contextmenu", (event) => event.preventDefault());

  element.addEventListener("keydown", (event) => {
    const target = targetOf(event.target);
    if (event.key === "Enter" || event.key === " ") hand().choose(target);
    else if (event.key === "Escape") hand().choose(null);
    else if (event.key in DIRECTIONS && target) board.focus(neighbour(board, target, DIRECTIONS[event.key]));
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
}

/**
 * The nearest square in a direction, across any gap between boards.
 * @param {Board} board
 * @param {string} target
 * @param {Point} direction
 */
function neighbour(board, target, [right, down]) {
  const geometry = board.shown?.geometry;
  if (!geometry) return target;
  const from = geometry.cells.get(target) ?? geometry.squares[0];
  const [x, y] = geometry.at(from);
  const costs = geometry.squares.map((cell) => {
    const [toX, toY] = geometry.at(cell);
    const [ahead, aside] = [
      (toX - x) * right + (toY - y) * down,
      Math.abs((toX - x) * down + (toY - y) * right),
    ];
    return { name: cell.name, cost: ahead > 40 ? ahead + 2 * aside : Infinity };
  });
  return costs.reduce((best, next) => (next.cost < best.cost ? next : best), {
    name: from.name,
    cost: Infinity,
  }).name;
}
