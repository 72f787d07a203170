// From mouse, finger and keys to the things on the board that they choose.

/** @import { Hand } from "../state/scene.js" */
/** @import { Shape } from "../types.js" */
/** @import { Board } from "./board.js" */
/** @import { Point } from "./geometry.js" */

/** Where shapes can be drawn. With a `pen`, any press draws. @typedef {{pen: string | null, sketch: (shape: Shape) => void}} Canvas */

/** Pixels that a press must travel to be a drag. */
const SLACK = 4;
/** Milliseconds and pixels within which a second press is half of a double click. */
const DOUBLE = { time: 350, distance: 8 };
/** @type {Record<string, Point>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(event: MouseEvent) => Point} */
const pointOf = ({ clientX, clientY }) => [clientX, clientY];

/** @type {(event: MouseEvent, from: Point) => number} */
const distance = ({ clientX, clientY }, [x, y]) => Math.hypot(clientX - x, clientY - y);

/** Green, or with Shift red, with Alt blue, and with both yellow. @type {(event: MouseEvent) => string} */
const colourOf = ({ shiftKey, ctrlKey, altKey }) => "GRBY"[Number(shiftKey || ctrlKey) + 2 * Number(altKey)];

/**
 * Says of each press whether it only repeats the last, wherever on the page that was. The first may have
 * ended a move or closed a dialog, and the second must not then take up whatever lies there.
 */
function watchRepeats() {
  let last = { time: -Infinity, point: /** @type {Point} */ ([0, 0]), button: 0, isRepeat: false };
  const note = (/** @type {PointerEvent} */ event) => {
    const isRepeat =
      event.timeStamp - last.time < DOUBLE.time && distance(event, last.point) < DOUBLE.distance;
    const { timeStamp: time, button } = event;
    last = { time, point: pointOf(event), button, isRepeat: isRepeat && button === last.button };
  };
  addEventListener("pointerdown", note, { capture: true });
  return () => last.isRepeat;
}

/**
 * @param {Board} board
 * @param {{hand: () => Hand | null, canvas: () => Canvas | null, raise: (level: number) => void, changed: () => void}} page
 */
export function listen(board, { hand, canvas, raise, changed }) {
  const [{ element }, isRepeat] = [board, watchRepeats()];
  /** @type {{target: string, start: Point, again: boolean, dragged: boolean, colour: string | null} | null} */
  let press = null;
  const release = () => {
    if (press) board.carry(press.target);
    board.sketch(null);
    press = null;
  };
  const choose = (/** @type {string | null} */ target, dropped = false) => {
    if (target?.startsWith("level ")) raise(Number(target.at(-1)));
    else hand()?.choose(target, dropped);
    changed();
  };

  element.addEventListener("pointerdown", (event) => {
    release();
    const [target, start] = [board.targetAt(pointOf(event)), pointOf(event)];
    const colour =
      event.button === 2 && canvas() && !hand()?.holding() ? colourOf(event) : (canvas()?.pen ?? null);
    const again = target !== null && hand()?.holding() === target;
    if (!colour && event.button !== 0) return choose(null);
    if (!colour && !again && !isRepeat()) choose(target);
    if (target === null || (!colour && hand()?.holding() !== target)) return;
    press = { target, start, again: again && !isRepeat(), dragged: false, colour };
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    const target = board.targetAt(pointOf(event));
    board.plumb(target);
    if (press?.colour)
      return board.sketch(target ? { from: press.target, to: target, kind: `drawn ${press.colour}` } : null);
    if (!press) return;
    press.dragged ||= distance(event, press.start) > SLACK;
    const { x, y } = new DOMPoint(...pointOf(event)).matrixTransform(element.getScreenCTM()?.inverse());
    if (press.dragged) board.carry(press.target, [x, y]);
  });
  element.addEventListener("pointerup", (event) => {
    const [ended, target] = [press, board.targetAt(pointOf(event))];
    release();
    if (ended?.colour) {
      const cells = board.shown?.geometry.cells;
      if (target && cells?.has(target) && cells.has(ended.target))
        canvas()?.sketch({ colour: ended.colour, from: ended.target, to: target });
      return changed();
    }
    if (!ended || hand()?.holding() !== ended.target) return;
    if (ended.dragged && target !== ended.target) choose(target, true);
    else if (ended.again && !ended.dragged) choose(ended.target);
  });
  element.addEventListener("pointercancel", release);
  element.addEventListener("pointerleave", () => board.plumb(null));
  // The focus is for the keyboard alone, so that after a click the arrow keys step through the game.
  element.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
  element.addEventListener("contextmenu", (event) => event.preventDefault());

  element.addEventListener("keydown", (event) => {
    const { square, target = square ?? null } =
      event.target instanceof SVGElement ? event.target.dataset : {};
    if (event.key === "Enter" || event.key === " ") choose(target);
    else if (event.key === "Escape") choose(null);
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
