// The parts of the board that men stand on.

/** @import { Geometry, Point } from "./geometry.js" */
/** @import { Cell } from "../types.js" */
import { svg } from "../views/dom.js";
import { LIFT } from "./geometry.js";
import { halfway, polygon } from "./marks.js";

const THICKNESS = 12;
const LEVELS = ["Bottom level", "Middle level", "Top level"];

/** @type {(cell: Cell) => string} */
export const shade = ({ column }) => ((column[0] + column[1]) % 2 === 0 ? "dark" : "light");

/**
 * @param {Geometry} geometry
 * @param {Cell} cell
 */
export function square(geometry, cell) {
  const { name, goal } = cell;
  const isSmall = geometry.scale(name) < 1;
  const attributes = {
    class: `square ${shade(cell)} ${isSmall ? "small" : ""}`,
    "data-square": name,
    role: "button",
    tabindex: -1,
  };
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
  if (geometry.layered && !isSmall) element.append(label(geometry.at(cell, -0.45, -0.44), name, "near"));
  return element;
}

/** It starts or ends at a corner, so that it has room to grow. @type {(point: Point, text: string, corner: string) => SVGElement} */
const label = ([x, y], text, corner) => svg("text", { x, y, class: `name ${corner}` }, text);

/** Along two edges of a flat board. @param {Geometry} geometry */
export function coordinates(geometry) {
  const edge = geometry.flipped ? 7 : 0;
  const labels = (geometry.layered ? [] : geometry.squares).flatMap((cell) => [
    ...(cell.rank === edge ? [label(geometry.at(cell, 0.46, -0.44), cell.name[0], "near right")] : []),
    ...(cell.file === edge ? [label(geometry.at(cell, -0.46, 0.47), cell.name[1], "far")] : []),
  ]);
  return svg("g", { class: "inert", "aria-hidden": "true" }, labels);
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
  return geometry.boards.flatMap(({ peg, above }, place) => {
    if (geometry.scale(peg) < 1) return [];
    const [nearLeft, nearRight, farRight, farLeft] = geometry.corners(geometry.berth(peg));
    const outward = geometry.outward(geometry.cell(peg));
    const [x, y] = outward < 0 ? halfway(nearLeft, farLeft) : halfway(nearRight, farRight);
    // On a level that is shown large it is as wide as a square, in the gap between the berths.
    const [middle] = halfway(nearLeft, nearRight);
    const large = `translate(${middle} ${y + 150 * Math.sign(-300 - y)}) scale(2)`;
    const owner = place < 2 ? "white" : "black";
    const attributes = {
      class: `handle ${owner}`,
      "data-target": `@${peg}`,
      role: "button",
      tabindex: 0,
      "aria-label": `${owner} attack board ${above ? "above" : "below"} ${peg}`,
      transform: geometry.level === undefined ? `translate(${x + 32 * outward} ${y})` : large,
    };
    return svg(
      "g",
      attributes,
      svg("circle", { r: 25 }),
      svg("path", { d: above ? "M-12 8H12L0-13z" : "M-12-8H12L0 13z" }),
    );
  });
}

/** Where one level is shown large: its name, and over each of the others a button that shows that one. @param {Geometry} geometry */
export function levels(geometry) {
  if (geometry.level === undefined) return [];
  return LEVELS.map((name, level) => {
    const corners = geometry.frameOf(level);
    const [x, y] = halfway(corners[2], corners[3]);
    if (level === geometry.level) return svg("text", { class: "level inert", x, y: y + 50 }, name);
    const attributes = {
      class: "level",
      "data-target": `level ${level}`,
      role: "button",
      tabindex: 0,
      "aria-label": name,
    };
    return svg("g", attributes, polygon(corners, {}), svg("text", { x, y: y + 24 }, name.split(" ")[0]));
  });
}
