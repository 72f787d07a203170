// Carrying one tab's work over to a newer version of the game, which another tab has saved.

/** @import { Notes, Ply } from "../types.js" */
/** @import { Cursor, Node } from "./tree.js" */
import { annotate, enter, enterAside, NO_NOTES, nodeAt } from "./tree.js";

/** @type {(a: unknown, b: unknown) => boolean} */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * `theirs` with the moves and notes that `ours` has and `base` lacks. Nothing of `theirs` is lost or reordered,
 * so what we deleted or promoted is not carried over. If we added nothing, it is `theirs` itself.
 * @param {{base: Node | undefined, ours: Node, theirs: Node}} versions
 * @param {boolean} isOver Whether their main line must stay as long as it is.
 */
export function merge({ base, ours, theirs }, isOver) {
  let root = theirs;
  const waiting = [{ node: ours, was: base, line: /** @type {Ply[]} */ ([]) }];
  for (let next; (next = waiting.pop());) {
    const { node, was, line } = next;
    if (node === was) continue;
    const oldNotes = was?.notes ?? NO_NOTES;
    if (!was || !same(node.notes, oldNotes)) {
      const [grown, path] = line.reduce(
        isOver ? enterAside : (at, ply) => enter(at, ply),
        /** @type {Cursor} */ ([root, []]),
      );
      const notes = mergeNotes(oldNotes, node.notes, nodeAt(grown, path).notes);
      root = same(notes, nodeAt(grown, path).notes) ? grown : annotate(grown, path, notes);
    }
    const unmatched = [...(was?.children ?? [])];
    const below = node.children.map((child) => {
      const place = unmatched.findIndex(({ ply }) => ply?.move === child.ply?.move);
      return {
        node: child,
        was: place < 0 ? undefined : unmatched.splice(place, 1)[0],
        line: line.concat(child.ply ?? []),
      };
    });
    waiting.push(...below.reverse());
  }
  return root;
}

/** Where both changed a thing theirs stands, but two comments are both kept. @type {(...versions: Notes[]) => Notes} */
function mergeNotes(base, ours, theirs) {
  const keys = /** @type {(keyof Notes)[]} */ (Object.keys(theirs));
  const notes = /** @type {Notes} */ (
    Object.fromEntries(keys.map((key) => [key, same(theirs[key], base[key]) ? ours[key] : theirs[key]]))
  );
  const isLost = ours.comment !== base.comment && !notes.comment.includes(ours.comment);
  return isLost ? { ...notes, comment: `${notes.comment} ${ours.comment}`.trim() } : notes;
}
