// Trees as text, for the tests of the page's state. A move is its own name, and the rules are never asked.

import { outline } from "../../crates/board/page/state/outline.js";
import { enter, leaf } from "../../crates/board/page/state/tree.js";

export const ply = (move, depth = 0) => ({
  move,
  san: move,
  number: 1 + (depth >> 1),
  side: depth % 2 ? "black" : "white",
});

/** From its lines, each given from the start. */
export function tree(...lines) {
  const add = (root, line) =>
    line
      .split(" ")
      .map(ply)
      .reduce((at, one) => enter(at, one), [root, []])[0];
  return lines.reduce(add, leaf());
}

/** In reading order, with a `>` for each depth of variation. */
export const text = (root) =>
  outline(root)
    .map(
      ({ depth, places }) =>
        ">".repeat(depth) +
        places.map(({ node }) => node.ply.san + (node.notes.comment && `{${node.notes.comment}}`)).join(" "),
    )
    .join(" | ");
