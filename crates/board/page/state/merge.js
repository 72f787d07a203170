// Bringing together two versions of a game that have a common base, such as those of two tabs.

/** @import { Notes, Ply } from "../types.js" */
/** @import { Part } from "./game.js" */
/** @import { Cursor, Node } from "./tree.js" */
import { DETAILS, tag, withTags } from "./game.js";
import { annotate, enterAside, lineEnd, movesAlong, NO_NOTES, nodeAt, withMainLineOf } from "./tree.js";

/** @type {(a: unknown, b: unknown) => boolean} */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @type {(part: Part) => string[]} */
const movesOf = ({ root }) => movesAlong(root, lineEnd(root));

/** What has been played, and how it has ended. Playing on only adds to its end. @type {(parts: Part[]) => string[]} */
export const course = (parts) =>
  parts
    .flatMap((part) => ["start", ...movesOf(part), part.result, `match ${tag(part, "MatchResult") ?? "*"}`])
    .filter((step) => !step.endsWith("*"));

/**
 * Whether our main line and result are the ones to stand: we changed them, and they did not, or got less far.
 * @type {(base: Part[], ours: Part[], theirs: Part[]) => boolean}
 */
export function leads(...versions) {
  const [base, ours, theirs] = versions.map(course);
  return !same(ours, base) && (same(theirs, base) || same(theirs, ours.slice(0, theirs.length)));
}

/**
 * `trunk` with the variations, notes and details that `other` has added to `base`. A part that gains nothing is
 * the same object.
 * @param {{base: Part[], trunk: Part[], other: Part[]}} versions
 * @returns {Part[]}
 */
export const mergeParts = ({ base, trunk, other }) =>
  trunk.map((part, place) => {
    if (!other[place]) return part;
    const root = merge({ base: base[place]?.root, trunk: part.root, other: other[place].root });
    return withDetails(root === part.root ? part : { ...part, root }, base[place], other[place]);
  });

/**
 * An earlier version of `old`, as it would be if all that has made `old` into `now` had come before.
 * @param {{earlier: Part[], old: Part[], now: Part[]}} versions
 * @returns {Part[]}
 */
export const rebase = ({ earlier, old, now }) =>
  now.map((part, place) => {
    const [then, base] = [earlier[place], old[place]];
    if (!then || !base) return part;
    const trunk = same(movesOf(base), movesOf(part)) ? then.root : withMainLineOf(then.root, part.root);
    const result = then.result === base.result ? part.result : then.result;
    return withDetails(
      { ...part, result, root: merge({ base: base.root, trunk, other: part.root }) },
      base,
      then,
    );
  });

/** Where both changed one, that of `part` stands. @type {(part: Part, base: Part | undefined, other: Part) => Part} */
function withDetails(part, base, other) {
  const isChanged = (/** @type {string} */ name) =>
    base && tag(part, name) === tag(base, name) && tag(other, name) !== tag(base, name);
  const changes = DETAILS.filter(isChanged).map((name) => [name, tag(other, name) ?? null]);
  return changes.length > 0 ? withTags(part, Object.fromEntries(changes)) : part;
}

/**
 * `trunk` with the moves and notes that `other` has and `base` lacks. Nothing of `trunk` is lost or reordered, and
 * its main line does not grow. With no move it can have no variation, and gains only the notes at its start.
 * @param {{base: Node | undefined, trunk: Node, other: Node}} versions
 */
export function merge({ base, trunk, other }) {
  let root = trunk;
  const waiting = [{ node: other, was: base, line: /** @type {Ply[]} */ ([]) }];
  for (let next; (next = waiting.pop());) {
    const { node, was, line } = next;
    if (node === was || (line.length > 0 && trunk.children.length === 0)) continue;
    const oldNotes = was?.notes ?? NO_NOTES;
    if (!was || !same(node.notes, oldNotes)) {
      const [grown, path] = line.reduce(enterAside, /** @type {Cursor} */ ([root, []]));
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

/** Where both changed a thing the trunk's stands, but two comments are both kept. @type {(...versions: Notes[]) => Notes} */
function mergeNotes(base, other, trunk) {
  const keys = /** @type {(keyof Notes)[]} */ (Object.keys(trunk));
  const notes = /** @type {Notes} */ (
    Object.fromEntries(keys.map((key) => [key, same(trunk[key], base[key]) ? other[key] : trunk[key]]))
  );
  const isLost = other.comment !== base.comment && !notes.comment.includes(other.comment);
  return isLost ? { ...notes, comment: `${notes.comment} ${other.comment}`.trim() } : notes;
}
