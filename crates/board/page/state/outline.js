// A tree in the order in which it is read: each move, then the variations on it, then the rest of its line.

/** @import { Node, Path } from "./tree.js" */

/** @typedef {{node: Node, parent: Place | null, index: number, plies: number}} Place */

/**
 * Moves that follow one another with nothing in between.
 * @typedef {object} Run
 * @property {number} depth 0 on the main line, and one more in each variation.
 * @property {boolean} opens Whether a variation starts with it.
 * @property {Place[]} places
 */

/** @type {(parent: Place, index: number) => Place | undefined} */
function child(parent, index) {
  const node = parent.node.children[index];
  return node && { node, parent, index, plies: parent.plies + 1 };
}

/** @type {(place: Place) => Path} */
export function pathOf(place) {
  const path = [];
  for (let at = place; at.parent; at = at.parent) path.push(at.index);
  return path.reverse();
}

/** A comment on the main line ends its run too. @type {(root: Node) => Run[]} */
export function outline(root) {
  const runs = [];
  const waiting = [
    { first: child({ node: root, parent: null, index: 0, plies: 0 }, 0), depth: 0, opens: false },
  ];
  for (let next; (next = waiting.pop());) {
    const { first, depth, opens } = next;
    const places = [];
    for (let place = first; place?.parent; place = child(place, 0)) {
      places.push(place);
      const rivals = place.index === 0 ? place.parent.node.children.length - 1 : 0;
      if (rivals === 0 && (depth > 0 || !place.node.notes.comment)) continue;
      waiting.push({ first: child(place, 0), depth, opens: false });
      for (let index = rivals; index > 0; index--)
        waiting.push({ first: child(place.parent, index), depth: depth + 1, opens: true });
      break;
    }
    if (places.length > 0) runs.push({ depth, opens, places });
  }
  return runs;
}
