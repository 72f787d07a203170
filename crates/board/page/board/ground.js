// The parts of the board that men stand on.

/** @import { Geometry, Point } from "./geometry.js" */
/** @import { Cell } from "../types.js" */
import { svg } from "../views/dom.js";
import { LIFT } from "./geometry.js";
import { halfway, polygon } from "./marks.js";

const THICKNESS = 12;

/**
 * @param {Geometry} geometry
 * @param {Cell} cell
 */
export function square(geometry, cell) {
  const { name, column, goal } = cell;
  const shade = (column[0] + column[1]) % 2 === 0 ? "dark" : "light";
  const attributes = { class: `square ${shade}`, "data-square": name, role: "button", tabindex: -1 };
  const corners = geometry.corners([cell]);
  const element = svg("g", attributes, polygon(corners, {}));
  if (goal) {
    const [x, y] = corners[3];
    const net = [20, 40, 60, 80].map((step) => `M${x + step} ${y}v100M${x} ${y + step}h100`).join("");
    element.append(
      svg("path", { class: "net", d: net }),
      svg("rect", { class: "goal", x: x + 3, y: y + 3, width: 94, height: 94 }),
    );
  }
  // Each name starts or ends at a corner, so that it has room to grow.
  const label = (/** @type {Point} */ [x, y], /** @type {string} */ text, /** @type {string} */ corner) =>
    element.append(svg("text", { x, y, class: corner }, text));
  const edge = geometry.flipped ? 7 : 0;
  if (geometry.layered) label(geometry.at(cell, -0.45, -0.44), name, "near");
  else {
    if (cell.rank === edge) label(geometry.at(cell, 0.46, -0.44), name[0], "near right");
    if (cell.file === edge) label(geometry.at(cell, -0.46, 0.47), name[1], "far");
  }
  return element;
}

/**
 * What holds the squares up: the rim of each level and attack board, the posts between levels, and the arms.
 * @param {Geometry} geometry
 */
export function frame(geometry) {
  if (!geometry.layered) return [];
  const rim = (/** @type {Cell[]} */ cells, kind = "") => {
    const corners = geometry.corners(cells);
    const lowered = corners.map(
      ([x, y]) => /** @type {Point} */ ([x, y + (geometry.stacked ? THICKNESS : 0)]),
    );
    return polygon([corners[0], ...lowered.slice(0, 3), ...corners.slice(2)], { class: `rim ${kind}` });
  };
  const levels = geometry.levels();
  const posts = levels.slice(1).flatMap((upper, level) => {
    const lower = levels[level].filter((cell) => upper.some(({ column }) => column[1] === cell.column[1]));
    const [feet, rise] = [geometry.corners(lower), geometry.at(upper[0])[1] - geometry.at(lower[0])[1]];
    return feet.map(([x, y]) => svg("path", { class: "post", d: `M${x} ${y}v${rise}` }));
  });
  const arms = geometry.boards.map(({ peg, above }) => {
    const outward = geometry.outward(geometry.cell(peg));
    const [x, y] = geometry.at(geometry.cell(peg), outward * 0.5);
    const [[left], , [right]] = geometry.corners(geometry.berth(peg));
    const [elbow, height] = [x + 10 * outward, y + (above ? -LIFT : LIFT)];
    return svg("path", {
      class: "arm",
      d: `M${x - 20 * outward} ${y}H${elbow}V${height}H${(left + right) / 2}`,
    });
  });
  return [
    ...(geometry.stacked ? [...posts, ...arms] : []),
    ...levels.map((cells) => rim(cells)),
    ...geometry.boards.map(({ peg }, place) => rim(geometry.berth(peg), place < 2 ? "white" : "black")),
  ];
}

/**
 * A knob beside each attack board, by which it is taken up. It points the way that the board hangs.
 * @param {Geometry} geometry
 */
export function handles(geometry) {
  return geometry.boards.map(({ peg, above }, place) => {
    const [nearLeft, nearRight, farRight, farLeft] = geometry.corners(geometry.berth(peg));
    const outward = geometry.outward(geometry.cell(peg));
    const [x, y] = outward < 0 ? halfway(nearLeft, farLeft) : halfway(nearRight, farRight);
    const owner = place < 2 ? "white" : "black";
    const attributes = {
      class: `handle ${owner}`,
      "data-target": `@${peg}`,
      role: "button",
      tabindex: 0,
      "aria-label": `${owner} attack board ${above ? "above" : "below"} ${peg}`,
      transform: `translate(${x + 32 * outward} ${y})`,
    };
    return svg(
      "g",
      attributes,
      svg("circle", { r: 25 }),
      svg("path", { d: above ? "M-12 8H12L0-13z" : "M-12-8H12L0 13z" }),
    );
  });
}
