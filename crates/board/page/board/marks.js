// What is drawn on the board beside squares and men: highlights, the places that a move can go, and arrows.

/** @import { Mark, Picture } from "../state/scene.js" */
/** @import { Step } from "../types.js" */
/** @import { Geometry, Point } from "./geometry.js" */
import { svg } from "../views/dom.js";

/** @type {(points: Point[], attributes: import("../views/dom.js").Attributes) => SVGElement} */
export const polygon = (points, attributes) => svg("polygon", { points: points.join(" "), ...attributes });

/** @type {(from: Point, to: Point) => Point} */
export const halfway = (from, to) => [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];

/**
 * @param {Geometry} geometry
 * @param {string} target A square, or an attack board.
 * @param {string} kind
 */
function tint(geometry, target, kind) {
  const cells = target.startsWith("@") ? geometry.berth(target.slice(1)) : [geometry.cell(target)];
  const isThere = cells.length > 0 && geometry.squares.includes(cells[0]);
  return isThere ? [polygon(geometry.corners(cells), { class: kind })] : [];
}

/**
 * Goes under the men.
 * @param {Geometry} geometry
 * @param {Picture} picture
 */
export function highlights(
  geometry,
  { scene: { arrival, check }, placement, chosen, offered, touched, scoring },
) {
  const spot = (/** @type {Step} */ step) => {
    const { target } = step;
    const kind =
      scoring?.includes(target) || (step.kind === "kick" && geometry.cell(target).goal)
        ? "scores"
        : step.kind;
    // A dot would be hidden by whatever stands there.
    const isRing = kind === "capture" || target in placement.men || target === placement.ball;
    const [[cx, cy], radius] = [
      geometry.centre(target),
      isRing ? 44 * geometry.scale(target) : kind === "scores" ? 26 : 15,
    ];
    const shape = { cx, cy, rx: radius, ry: radius * (geometry.stacked ? 0.62 : 1) };
    return [
      ...tint(geometry, target, `wash ${kind}`),
      svg("ellipse", { class: `spot ${kind} ${isRing ? "ring" : ""}`, "data-mark": target, ...shape }),
    ];
  };
  return [
    ...[...new Set(arrival?.journeys.flat())].flatMap((name) => tint(geometry, name, "last")),
    ...(check ? tint(geometry, check, "check") : []),
    ...(touched ? tint(geometry, touched, "touched") : []),
    ...chosen
      .filter(({ kind }) => kind !== "say" && kind !== "promote")
      .flatMap(({ target }) => tint(geometry, target, "chosen")),
    ...offered.filter(({ kind, target }) => kind !== "pick" && geometry.cells.has(target)).flatMap(spot),
  ];
}

/**
 * A button for each berth that the chosen attack board can move to: the far half of its place for above the
 * peg, and the near half for below.
 * @param {Geometry} geometry
 * @param {Step[]} offered
 */
export function berths(geometry, offered) {
  const targets = offered.filter(({ kind, target }) => kind === "move" && target.startsWith("@"));
  return targets.map(({ target }) => {
    const [peg, above] = [target.slice(1, -1), target.endsWith("u")];
    const [nearLeft, nearRight, farRight, farLeft] = geometry.corners(geometry.berth(peg));
    const [left, right] = [halfway(nearLeft, farLeft), halfway(nearRight, farRight)];
    const half = above ? [left, right, farRight, farLeft] : [nearLeft, nearRight, right, left];
    const [x, y] = halfway(half[0], half[2]);
    const word = above ? "above" : "below";
    const attributes = {
      class: "berth",
      "data-target": target,
      role: "button",
      tabindex: 0,
      "aria-label": `${word} ${peg}`,
    };
    return svg("g", attributes, polygon(half, {}), svg("text", { x, y }, word));
  });
}

/**
 * A file can name squares that the game does not have, and those marks are left out.
 * @param {Geometry} geometry
 * @param {Mark} mark
 */
export function mark(geometry, { from, to, kind }) {
  if (!geometry.cells.has(from) || !geometry.cells.has(to)) return null;
  const [[x, y], [endX, endY]] = [geometry.centre(from), geometry.centre(to)];
  const rx = 45 * geometry.scale(from);
  if (from === to)
    return svg("ellipse", { class: `circle ${kind}`, cx: x, cy: y, rx, ry: geometry.stacked ? 29 : rx });
  const [tip, degrees] = [Math.hypot(endX - x, endY - y), (Math.atan2(endY - y, endX - x) * 180) / Math.PI];
  const d = `M22-7H${tip - 36}V-21L${tip} 0L${tip - 36} 21V7H22z`;
  return svg("path", { class: `arrow ${kind}`, d, transform: `translate(${x} ${y}) rotate(${degrees})` });
}
