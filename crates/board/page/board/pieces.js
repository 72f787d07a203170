// The pieces and the ball, each drawn in a box of 100 by 100.

/** @import { Side } from "../types.js" */
import { svg } from "../views/dom.js";

const BASE = "M24 89h52v-5c0-4-3-7-7-7H31c-4 0-7 3-7 7z";

/** @type {Record<string, [name: string, outline: string, details: string]>} */
const SHAPES = {
  p: [
    "pawn",
    "M50 19a11.5 11.5 0 0 0-7 20.5c-5 2-8 5-8 9h8c0 13-4 21-11 28.5h36c-7-7.5-11-15.5-11-28.5h8c0-4-3-7-8-9A11.5 11.5 0 0 0 50 19z",
    "",
  ],
  n: [
    "knight",
    "M31 77c0-13 13-19 18-32-5 5-10 5-14 8-3 3-4 7-8 6-5-1-11-5-10-10 1-5 9-13 12-21 2-5 6-7 9-8l1-10 9 8c19 1 31 20 25 59z",
    "M37 31l-1 2M54 27c9 6 13 19 12 41",
  ],
  b: [
    "bishop",
    "M50 8a5 5 0 0 0-3 9C38 25 31 35 31 45c0 7 4 12 9 15l-4 6h7c-1 5-5 8-11 11h36c-6-3-10-6-11-11h7l-4-6c5-3 9-8 9-15 0-10-7-20-16-28a5 5 0 0 0-3-9z",
    "M57 31l-8 13M42 60h16",
  ],
  r: ["rook", "M27 16h10v8h8v-8h10v8h8v-8h10v17l-8 7 2 29 4 8H29l4-8 2-29-8-7z", "M38 40h24M36 69h28"],
  q: [
    "queen",
    "M31 77l-2-11-13-33a4.5 4.5 0 1 1 3-1l13 19 0-28a4.5 4.5 0 1 1 3 0l10 26 3.5-31a4.5 4.5 0 1 1 3 0L55 49l10-26a4.5 4.5 0 1 1 3 0l0 28 13-19a4.5 4.5 0 1 1 3 1L71 66l-2 11z",
    "M33 66q17-5 34 0",
  ],
  k: [
    "king",
    "M31 77l-1-11C20 57 15 50 17 42c3-11 17-12 25-4 0-5 2-8 5-10v-8h-7v-6h7V7h6v7h7v6h-7v8c3 2 5 5 5 10 8-8 22-7 25 4 2 8-3 15-13 24l-1 11z",
    "M43 40q6 9 7 22 1-13 7-22M34 66q16-5 32 0",
  ],
};

/** @type {(man: string) => Side} */
export const sideOf = (man) => (man === man.toUpperCase() ? "white" : "black");

/** @param {string} man FEN's letter. */
export const nameOf = (man) => `${sideOf(man)} ${SHAPES[man.toLowerCase()][0]}`;

/** @param {string} man */
export function piece(man) {
  const [, outline, details] = SHAPES[man.toLowerCase()];
  const inside = svg("path", { class: "details", d: `${details}M33 77h34` });
  return svg("g", { class: `piece ${sideOf(man)}` }, svg("path", { d: outline + BASE }), inside);
}

export function ball() {
  const patch =
    "M50 40l9.5 7-3.6 11H44.1l-3.6-11zM50 40V28M59.5 47L71 43M56 58l7 10M44 58l-7 10M40.5 47L29 43";
  return svg("g", { class: "ball" }, svg("circle", { cx: 50, cy: 50, r: 22 }), svg("path", { d: patch }));
}

/** @param {SVGElement} drawing */
export const icon = (drawing) =>
  svg("svg", { viewBox: "0 0 100 100", class: "icon", "aria-hidden": "true" }, drawing);
