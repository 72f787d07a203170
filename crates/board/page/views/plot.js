// A line through a series of figures.

import { svg } from "./dom.js";

const PLOT = { width: 360, height: 130, left: 44, top: 10, right: 12, bottom: 24 };
/** More points than this are not marked. */
const MOST_DOTS = 40;

/**
 * @param {string} name
 * @param {number[]} values At least two.
 * @param {{step: number, unit?: string, most?: number, ends: [string, string]}} axes The scale ends at multiples of the step.
 */
export function plot(name, values, { step, unit = "", most = Infinity, ends }) {
  const { width, height, left, top, right, bottom } = PLOT;
  const low = step * Math.floor(Math.min(...values) / step - 0.1);
  const high = Math.min(most, step * Math.ceil(Math.max(...values) / step + 0.1));
  const y = (/** @type {number} */ value) => top + ((height - top - bottom) * (high - value)) / (high - low);
  const places = values.map((value, place) => [
    left + ((width - left - right) * place) / (values.length - 1),
    y(value),
  ]);
  const level = (/** @type {number} */ value) => [
    svg("path", { d: `M${left} ${y(value)}H${width - right}` }),
    svg("text", { x: left - 6, y: y(value) + 4, class: "end" }, `${value}${unit}`),
  ];
  const label = `${name}, from ${values[0].toFixed()}${unit} to ${values[values.length - 1].toFixed()}${unit}`;
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    [low, high].flatMap(level),
    svg("polyline", { points: places.join(" ") }),
    places.length <= MOST_DOTS && places.map(([cx, cy]) => svg("circle", { cx, cy, r: 4 })),
    svg("text", { x: left, y: height - 4 }, ends[0]),
    svg("text", { x: width - right, y: height - 4, class: "end" }, ends[1]),
  );
}

/** @param {import("../types.js").OwnRating} rating It rests on at least one game. */
export const ratingPlot = ({ history }) =>
  plot("Your rating", [history[0].before, ...history.map(({ after }) => after)], {
    step: 50,
    ends: ["Start", `Game ${history.length}`],
  });
