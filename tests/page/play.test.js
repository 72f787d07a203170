import assert from "node:assert/strict";
import { test } from "node:test";
import { charge, dial, restoreClocks } from "../../crates/board/page/state/clock.js";
import {
  flattenParts,
  newGame,
  newPart,
  newPlay,
  tag,
  withTags,
} from "../../crates/board/page/state/game.js";
import { Keeper } from "../../crates/board/page/state/keeper.js";
import { begin, resume, withStanding } from "../../crates/board/page/state/sheet.js";
import { annotate } from "../../crates/board/page/state/tree.js";
import { Premove, Turn } from "../../crates/board/page/state/turn.js";
import { text, tree } from "./support.js";

const clock = () => ({ initial: 60_000, increment: 2000, white: 60_000, black: 60_000 });
const match = () => ({ score: { length: 600_000, left: 1000, longestTurn: 300 }, turn: 0 });
const part = (...lines) => ({ ...newPart("chess", null), root: tree(...lines) });

test("a clock shows hours, and tenths when it is short", () => {
  assert.deepEqual([3_723_000, 60_000, 9_990, -5].map(dial), ["1:02:03", "1:00", "0:09.9", "0:00.0"]);
});

test("a dialog stops the timers of a match, but not a chess clock", () => {
  const [timed, halves] = [newPlay({ clock: clock() }), newPlay({ match: match() })];
  assert.equal(charge(timed, "black", 60_000, true), true);
  assert.deepEqual(
    [true, false, false].map((isCovered) => charge(halves, "white", 200, isCovered)),
    [false, false, true],
  );
  assert.deepEqual([halves.match.score.left, timed.clock.white], [600, 60_000]);
});

test("going back restores each clock from the moves that are left, and clears the turn's timer", () => {
  const play = newPlay({ clock: { ...clock(), white: 70_000, black: 1 }, match: { ...match(), turn: 250 } });
  const root = annotate(tree("a"), [0], { clock: 61_000 });
  restoreClocks(play, [{ ...part(), root }]);
  assert.deepEqual([play.clock.white, play.clock.black, play.match.turn], [61_000, 60_000, 0]);
});

test("a game against tabiya is taken up again from its tags, unless it is over", () => {
  const play = newPlay({ engines: ["white"], level: 1500, clock: clock(), tournament: true });
  const { parts } = begin({ ...part("a"), clock: [60_000, 2000] }, play);
  assert.deepEqual(resume(parts).play, { ...play, loaded: true, unrated: "loaded" });
  assert.equal(resume(withStanding(parts, { ...play, ending: { winner: "white", reason: "" } })), null);
  assert.equal(resume([part("a")]), null);
  const [watched] = begin(part("a"), { ...play, engines: ["white", "black"] }).parts;
  assert.deepEqual([tag(watched, "White"), tag(watched, "Black")], ["tabiya 1500 A", "tabiya 1500 B"]);
});

test("a match that a file leaves just after a goal is taken up with that goal still to count", () => {
  const tags = { Half: 2, WhiteGoals: 0, BlackGoals: 2, HalfLength: 600, HalfLeft: 1, MatchResult: "*" };
  const { standing } = resume([{ ...withTags(part("a"), tags), result: "0-1" }]);
  assert.deepEqual(standing, { length: 600_000, left: 1000, secondHalf: true, goals: [0, 1] });
});

/** White's e5 pawn can step, or take d5 in passing, and the knight can move. */
function turn(progress) {
  const route = (from, to, victim = null) => ({
    move: from + to,
    victim,
    steps: [
      { kind: "pick", target: from },
      { kind: victim ? "capture" : "move", target: to },
    ],
  });
  const scene = {
    cells: [],
    placement: { men: {} },
    routes: [route("e5", "e6"), route("e5", "d6", "d5"), route("g1", "f3")],
  };
  const log = [];
  const room = {
    launch() {},
    notify: (words) => words && log.push(words),
    advise: (_, tried, taken) => taken || log.push(`why ${tried}`),
  };
  const hand = new Turn(room, scene, ({ move }) => log.push(move), {
    tournament: true,
    touched: null,
    steps: [],
    ...progress,
  });
  return (targets) => (targets.split(" ").forEach((target) => hand.choose(target)), log);
}

test("under touch-move the pawn that can be taken in passing binds, and the empty square does not", () => {
  assert.deepEqual(turn()("d6 g1 f3"), ["why d6", "g1f3"]);
  assert.deepEqual(turn()("d5 g1 e5 d6").slice(-2), [
    "Touch-move: the piece on d5 must be captured.",
    "e5d6",
  ]);
  assert.deepEqual(turn({ touched: "g1" })("e5 f3"), ["Touch-move: the piece on g1 must be moved.", "g1f3"]);
});

test("outside a tournament another piece can be taken up, and a try that does nothing asks why", () => {
  assert.deepEqual(turn({ tournament: false })("g1 e5 a1 e5 e6"), ["why e5,a1", "e5e6"]);
});

test("an early move may go where a man of one's own stands", () => {
  const steps = (from, to) => [
    { kind: "pick", target: from },
    { kind: "move", target: to },
  ];
  const early = new Premove({}, [steps("d1", "d4"), steps("d4", "d5"), steps("g1", "f3")]);
  for (const target of ["g1", "d1", "d4"]) early.choose(target);
  assert.deepEqual(early.entry.targets(), ["d1", "d4"]);
});

/** A library of one game, at revision 2. */
function library(...lines) {
  const stored = { id: "a", revision: 2, games: flattenParts([part(...lines)]), state: null };
  const news = [];
  const routes = {
    "library/open": ({ revision }) =>
      revision === stored.revision ? { status: "unchanged" } : { status: "present", entry: { ...stored } },
    "library/save": ({ revision, games }) =>
      revision === stored.revision
        ? { status: "saved", revision: Object.assign(stored, { games, revision: revision + 1 }).revision }
        : { status: "stale" },
  };
  return {
    stored,
    news,
    keeper: new Keeper(
      async (route, question) => routes[route](question),
      (_, what) => news.push(what),
    ),
  };
}

test("a stale tab takes the newer moves, and saves its own beside them", async () => {
  const { stored, news, keeper } = library("a b c");
  const game = { ...newGame([part("a x")]), revision: 1, base: [part("a")], unsaved: 1 };
  await keeper.sync(game);
  assert.deepEqual(
    [text(game.parts[0].root), news, game.revision, game.unsaved],
    ["a b | >x | c", ["merged"], 3, 0],
  );
  assert.equal(stored.games[0].nodes.length, 5);
});

test("a tab that has changed nothing only catches up, and its own save is no news", async () => {
  const { stored, news, keeper } = library("a b");
  const idle = { ...newGame([part("a")]), revision: 1 };
  await keeper.sync(idle);
  assert.deepEqual([text(idle.parts[0].root), news, stored.revision], ["a b", ["overtaken"], 2]);
  await keeper.sync({ ...newGame([part("a b")]), revision: 1, unsaved: 1 });
  assert.equal(news.length, 1);
});

test("a tab that has played on keeps its main line, although another has added a variation meanwhile", async () => {
  const { keeper, news } = library("a b", "a theirs");
  const game = {
    ...newGame([{ ...part("a b c d"), result: "1-0" }]),
    revision: 1,
    base: [part("a b")],
    unsaved: 1,
  };
  await keeper.sync(game);
  const [{ root, result }] = (await keeper.open("a")).parts;
  assert.deepEqual([text(root), result, news], ["a b | >theirs | c d", "1-0", ["annotated"]]);
});
