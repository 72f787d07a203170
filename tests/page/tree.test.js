import assert from "node:assert/strict";
import { test } from "node:test";
import { Desk } from "../../crates/board/page/state/desk.js";
import { newGame, newPart } from "../../crates/board/page/state/game.js";
import { merge } from "../../crates/board/page/state/merge.js";
import {
  annotate,
  enter,
  enterAside,
  flatten,
  lineEnd,
  neighbour,
  promote,
  remove,
  unflatten,
} from "../../crates/board/page/state/tree.js";
import { ply, text, tree } from "./support.js";

const BUSHY = tree("a b c d", "a x y", "a x z", "a w");

test("a tree reads as each move, its variations, and then the rest of its line", () => {
  assert.equal(text(BUSHY), "a b | >x y | >>z | >w | c d");
});

test("a move that is there is gone to, and any other becomes a variation", () => {
  assert.deepEqual(enter([BUSHY, [0]], ply("x")), [BUSHY, [0, 1]]);
  const [root, path] = enter([BUSHY, [0, 0]], ply("e"));
  assert.deepEqual([text(root), path], ["a b | >x y | >>z | >w | c | >e | d", [0, 0, 1]]);
});

test("analysis after a game's last move leaves its main line as long as it was", () => {
  const once = enterAside([tree("a b"), [0, 0]], ply("c"));
  const [root] = enterAside([once[0], [0, 0]], ply("d"));
  assert.deepEqual([text(root), lineEnd(root)], ["a b | >b c | >>d", [0, 0]]);
});

test("promoting lifts one level at a time, and removing takes all that follows", () => {
  const once = promote([BUSHY, [0, 1, 1]]);
  assert.deepEqual([text(once[0]), once[1]], ["a b | >x z | >>y | >w | c d", [0, 1, 0]]);
  assert.equal(text(promote(once)[0]), "a x | >b c d | >w | z | >y");
  assert.equal(text(remove([BUSHY, [0, 0]])[0]), "a x | >w | y | >z");
  assert.equal(text(BUSHY), "a b | >x y | >>z | >w | c d");
});

test("up and down go to the nearest fork that has another variation", () => {
  assert.deepEqual(neighbour(BUSHY, [0, 0, 0, 0], 1), [0, 1]);
  assert.deepEqual(neighbour(BUSHY, [0, 1, 1], 1), [0, 2]);
  assert.deepEqual(neighbour(BUSHY, [0, 0], -1), [0, 0]);
});

test("the longest game is flattened, read back, changed and outlined", () => {
  const flat = Array.from({ length: 12_001 }, (_, depth) => ({
    depth,
    ply: depth ? ply("m") : null,
    notes: null,
  }));
  const root = unflatten(flat);
  assert.deepEqual(flatten(root), flat);
  assert.ok(text(annotate(root, lineEnd(root), { comment: "end" })).endsWith("m m{end}"));
  assert.deepEqual(unflatten(flatten(BUSHY)), BUSHY);
});

test("a merge adds the other's work beside the main line, and brings back nothing that was deleted", () => {
  const base = tree("a b", "a old");
  const other = annotate(tree("a b mine", "a old"), [0], { comment: "ours" });
  const trunk = annotate(tree("a b c d"), [0], { comment: "theirs" });
  assert.equal(text(merge({ base, other, trunk })), "a{theirs ours} | b c | >mine | d");
  assert.equal(merge({ base, other: tree("a b c", "a old"), trunk }), trunk);
  assert.equal(text(merge({ base, other: tree("a b mine"), trunk: tree("a b") })), "a b | >b mine");
});

test("undo outlasts a change from elsewhere, and takes back nothing of it", () => {
  const desk = new Desk(newGame([{ ...newPart("chess", null), root: tree("a b") }]), () => {});
  desk.edit({ ...desk.part(), root: tree("a b", "a mine") }, [0, 1]);
  const old = desk.game.parts;
  desk.game.parts = [{ ...old[0], root: tree("a b c", "a mine", "theirs"), result: "1-0" }];
  desk.follow(old);
  desk.undo();
  assert.deepEqual([text(desk.part().root), desk.part().result], ["a | >theirs | b c", "1-0"]);
});

test("undo and redo bring back the tree with its cursor, and typing is undone as one", () => {
  let saves = 0;
  const desk = new Desk(newGame([{ ...newPart("chess", null), root: BUSHY }]), () => saves++);
  desk.goTo([0, 1]);
  for (const comment of ["h", "hi"])
    desk.edit({ ...desk.part(), root: annotate(...desk.cursor(), { comment }) }, desk.path, "comment");
  const [root, path] = remove(desk.cursor());
  desk.edit({ ...desk.part(), root }, path);
  desk.undo();
  assert.equal(desk.node().notes.comment, "hi");
  desk.undo();
  assert.deepEqual([desk.part().root, desk.past], [BUSHY, []]);
  desk.redo();
  assert.deepEqual([desk.node().notes.comment, saves], ["hi", 6]);
});
