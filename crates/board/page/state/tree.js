// A game's moves with their variations. A tree is never changed: each edit makes a new one, which shares the rest.
//
// A line can be thousands of moves long, so nothing here recurses.

/** @import { FlatNode, Notes, Ply } from "../types.js" */

/**
 * Its first child goes on with its line, and the others start variations.
 * @typedef {{ply: Ply | null, notes: Notes, children: Node[]}} Node
 */

/** Which child is taken at each step from the root. @typedef {number[]} Path */

/** A tree, and a place in it. @typedef {[root: Node, path: Path]} Cursor */

/** @type {Notes} */
export const NO_NOTES = {
  glyphs: [],
  preamble: "",
  comment: "",
  shapes: [],
  clock: null,
  commands: [],
  score: null,
};

/** @type {(ply?: Ply | null, notes?: Notes) => Node} */
export const leaf = (ply = null, notes = NO_NOTES) => ({ ply, notes, children: [] });

/** The root first. @type {(root: Node, path: Path) => Node[]} */
export function nodesAlong(root, path) {
  const nodes = [root];
  for (const [depth, index] of path.entries()) nodes.push(nodes[depth].children[index]);
  return nodes;
}

/** @type {(root: Node, path: Path) => Node} */
export const nodeAt = (root, path) => path.reduce((node, index) => node.children[index], root);

/** @type {(root: Node, path: Path) => string[]} */
export const movesAlong = (root, path) => nodesAlong(root, path).flatMap(({ ply }) => ply?.move ?? []);

/** @type {(plies: number) => Path} */
export const mainLine = (plies) => Array(plies).fill(0);

/** @type {(path: Path) => boolean} */
export const isMainLine = (path) => path.every((index) => index === 0);

/** The last move of a line: by default, of the main line. @type {(root: Node, path?: Path) => Path} */
export function lineEnd(root, path = []) {
  const end = [...path];
  for (let node = nodeAt(root, path); node.children.length > 0; node = node.children[0]) end.push(0);
  return end;
}

/** As far as the tree has these moves. @type {(root: Node, moves: string[]) => Path} */
export function follow(root, moves) {
  let node = root;
  const path = [];
  for (const move of moves) {
    const index = node.children.findIndex(({ ply }) => ply?.move === move);
    if (index < 0) break;
    path.push(index);
    node = node.children[index];
  }
  return path;
}

/**
 * The first move of the next or the previous variation, at the nearest fork that has one.
 * @type {(root: Node, path: Path, step: 1 | -1) => Path}
 */
export function neighbour(root, path, step) {
  const nodes = nodesAlong(root, path);
  const fork = path.findLastIndex((index, depth) => nodes[depth].children[index + step]);
  return fork < 0 ? path : [...path.slice(0, fork), path[fork] + step];
}

/** @type {(root: Node, path: Path, changes: Partial<Node>) => Node} */
function change(root, path, changes) {
  const nodes = nodesAlong(root, path);
  return path.reduceRight(
    (child, index, depth) => ({ ...nodes[depth], children: nodes[depth].children.with(index, child) }),
    { ...nodes[path.length], ...changes },
  );
}

/** @type {(root: Node, path: Path, notes: Partial<Notes>) => Node} */
export const annotate = (root, path, notes) =>
  change(root, path, { notes: { ...nodeAt(root, path).notes, ...notes } });

/**
 * Goes to the child that has this move, and makes one if there is none.
 * @param {Cursor} cursor
 * @param {Ply} ply
 * @param {number} from The first child that is looked at.
 * @returns {Cursor}
 */
export function enter([root, path], { move, san, number, side }, from = 0) {
  const { children } = nodeAt(root, path);
  const known = children.findIndex((child, index) => index >= from && child.ply?.move === move);
  if (known >= 0) return [root, [...path, known]];
  const added = [...children, leaf({ move, san, number, side })];
  return [change(root, path, { children: added }), [...path, children.length]];
}

/**
 * The same, but the main line never grows. PGN can go on from a game's last position only by repeating its
 * last move in a variation.
 * @type {(cursor: Cursor, ply: Ply) => Cursor}
 */
export function enterAside([root, path], ply) {
  const { ply: last, children } = nodeAt(root, path);
  const isEnd = last && isMainLine(path) && children.length === 0;
  return enter(isEnd ? enter([root, path.slice(0, -1)], last, 1) : [root, path], ply);
}

/** Takes away a move with all that follows it. @type {(cursor: Cursor) => Cursor} */
export function remove([root, path]) {
  const [parent, [index]] = [path.slice(0, -1), path.slice(-1)];
  return [change(root, parent, { children: nodeAt(root, parent).children.toSpliced(index, 1) }), parent];
}

/** Makes the innermost variation that holds a move the line that it branched from. @type {(cursor: Cursor) => Cursor} */
export function promote([root, path]) {
  const fork = path.findLastIndex((index) => index > 0);
  if (fork < 0) return [root, path];
  const { children } = nodeAt(root, path.slice(0, fork));
  const reordered = [children[path[fork]], ...children.toSpliced(path[fork], 1)];
  return [change(root, path.slice(0, fork), { children: reordered }), path.with(fork, 0)];
}

/** With another tree's main line as its own. Where its own led elsewhere, that is a variation. @type {(root: Node, model: Node) => Node} */
export function withMainLineOf(root, model) {
  const nodes = [root];
  for (const { ply } of nodesAlong(model, lineEnd(model)).slice(1))
    nodes.push(nodes[nodes.length - 1].children.find((child) => child.ply?.move === ply?.move) ?? leaf(ply));
  return nodes.slice(0, -1).reduceRight(
    (next, node, depth) => ({
      ...node,
      children: [next, ...node.children.filter((child) => child !== nodes[depth + 1])],
    }),
    { ...nodes[nodes.length - 1], children: /** @type {Node[]} */ ([]) },
  );
}

/** @type {(root: Node) => FlatNode[]} */
export function flatten(root) {
  const [flat, waiting] = [/** @type {FlatNode[]} */ ([]), [{ node: root, depth: 0 }]];
  for (let next; (next = waiting.pop());) {
    const { node, depth } = next;
    flat.push({ depth, ply: node.ply, notes: node.notes === NO_NOTES ? null : node.notes });
    waiting.push(...node.children.map((child) => ({ node: child, depth: depth + 1 })).reverse());
  }
  return flat;
}

/** @type {(flat: FlatNode[]) => Node} */
export function unflatten(flat) {
  /** @type {Node[]} */
  const line = [];
  for (const { depth, ply, notes } of flat) {
    line[depth] = leaf(ply, notes ?? NO_NOTES);
    line[depth - 1]?.children.push(line[depth]);
  }
  return line[0];
}
