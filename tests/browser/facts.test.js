// What was played or imported stays as it was, and comes out again.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, eventually, Server, withBrowser } from "./support.js";

const test = withBrowser();

const answer = async (server, route, question) => (await server.ask(route, question)).json();

test("a game begun with New game is rated, and taking back after its end leaves the loss", async (you, {
  server,
}) => {
  await you.start([]);
  await you.play("e2-e4");
  await you.hasPlies(2);
  await you.press("Resign", "Resign");
  await eventually(async () => assert.equal((await answer(server, "coach/rating", {})).games, 1));
  await you.press("Take back");
  await you.play("d2-d4");
  await eventually(async () => assert.match(await server.moves(), /1\. e4 \S+ 0-1 .* 1\. d4 /));
  const { rating, games } = await answer(server, "coach/rating", {});
  assert.deepEqual([rating, games], [1025, 1]);
});

test("a game with the evaluation showing is not rated", async (you, { server }) => {
  await you.page.getByLabel("Evaluation").check();
  await you.play("e2-e4");
  await you.hasPlies(2);
  await you.press("Resign", "Resign");
  await eventually(async () => assert.match(await server.games(), /Result "0-1"/));
  assert.equal((await answer(server, "coach/rating", {})).games, 0);
});

test("an imported main line is neither cut, replaced nor lengthened, even after a reload", async (you, {
  server,
}) => {
  await you.load("1. e4 e5 (1... c5) 2. Nf3 *");
  for (const [reply, san] of [
    ["b8-c6", "Nc6"],
    ["d7-d6", "d6"],
  ]) {
    await you.page.locator("#moves button", { hasText: "c5" }).click();
    await eventually(async () => assert.ok(await you.button("Delete").isEnabled()));
    assert.ok(await you.button("Promote").isDisabled());
    await you.page.locator("#moves button", { hasText: "Nf3" }).first().click();
    await you.sees("f3, white knight");
    assert.ok(await you.button("Delete").isDisabled());
    await you.play(reply);
    await eventually(async () => assert.match(await server.games(), new RegExp(`${san}.*\\) \\*`)));
    await you.page.reload();
  }
});

test("every Download saves its file, and a backup restores a game with its review", async (you, {
  server,
  arrive,
}) => {
  await you.load('[White "Ann"] 1. f3 e5 2. g4 Qh4# 0-1');
  await you.press("Save");
  assert.match(String((await you.download("Download PGN")).buffer), /2\. g4 Qh4# 0-1/);
  await you.press("Close");
  await server.ask("coach/review-all", { filter: {} });
  await eventually(async () => assert.match(await server.games(), /%eval/));
  await you.press("Library");
  assert.match(String((await you.download("Export all")).buffer), /White "Ann"/);
  const backup = await you.download("Back up");
  assert.ok(!backup.buffer.includes(new URL(server.address).pathname.replaceAll("/", "")));

  const fresh = await new Server().start();
  try {
    const other = await arrive(fresh.address);
    await other.press("Library");
    await other.page
      .getByLabel("Restore a backup")
      .setInputFiles({ ...backup, mimeType: "application/octet-stream" });
    await other.reads("#notice", "1 game restored");
    await other.reads("#found", "1 game");
    assert.equal(await fresh.games(), await server.games());
    const puzzle = async (from) => (await answer(from, "coach/practice", {})).puzzle.moves;
    assert.deepEqual(await puzzle(fresh), await puzzle(server));
    if (process.env.SHOT) await other.page.screenshot({ path: process.env.SHOT });
    await other.page.close();
  } finally {
    await fresh.stop();
  }
});

test("after a kill, a copy of the library's file alone has the newest game", async (you, { server }) => {
  await you.start(["Two people"]);
  await you.play("e2-e4 e7-e5");
  await eventually(async () => assert.match(await server.games(), /1\. e4 e5/));
  await server.kill();
  const copy = join(server.folder, "copy");
  copyFileSync(server.library, copy);
  assert.match(String(execFileSync(BINARY, ["library", "export", "--library", copy])), /1\. e4 e5/);
  await server.start();
});

test("a person does not resign a position that is only worse", async (_, { server }) => {
  const moves = "e2e4 e7e5 g1f3 d7d6 f1c4 c8g4 b1c3 g7g6 f3e5".split(" ");
  for (let tries = 0; tries < 40; tries++) {
    const question = { game: { variant: "chess", moves }, level: 1800, human: true };
    assert.equal((await answer(server, "move", question)).manner.resigns, false);
  }
});

test("a rated game counts once, whatever its players are named and however often it is loaded", async (you, {
  server,
}) => {
  await you.play("e2-e4");
  await you.hasPlies(2);
  const [unfinished, resign] = [await you.saved("pgn"), await you.button("Resign").boundingBox()];
  await you.press("Resign", "Resign");
  await you.reads("#state", "resignation");
  const takeBack = await you.button("Take back").boundingBox();
  assert.ok(takeBack.x + takeBack.width <= resign.x);
  await you.press("Analyse", "Details");
  await you.page.getByLabel("White", { exact: true }).fill("Ann");
  await you.press("Close");
  await eventually(async () => assert.match(await server.games(), /White "Ann"/));
  await you.load(unfinished);
  await you.reads("#rated", "loaded from a file");
  await you.press("Resign", "Resign");
  await eventually(async () => assert.equal((await server.games()).match(/Result "0-1"/g).length, 2));
  const { rating, games } = await answer(server, "coach/rating", {});
  assert.deepEqual([rating, games], [1025, 1]);
});

test("two games with the same moves, begun in the same second, stay two in another library", async (you, {
  server,
}) => {
  await you.page.clock.setFixedTime(0);
  for (const count of [1, 2]) {
    await you.start(["Two people"]);
    await you.sees("e2, white pawn");
    await you.play("e2-e4");
    await eventually(async () => assert.equal((await server.games()).match(/1\. e4/g).length, count));
  }
  const [input, other] = [
    await (await server.ask("library/export", {})).text(),
    join(server.folder, "other"),
  ];
  assert.match(
    String(execFileSync(BINARY, ["library", "import", "-", "--library", other], { input })),
    /added 2/,
  );
});

test("a reviewed export is a duplicate at home, and brings its review and puzzles to another library", async (you, {
  server,
}) => {
  await you.load('[White "Ann"] 1. f3 {Mine} e5 2. g4 (2. e4) Qh4# 0-1');
  await you.press("Review the game");
  await you.reads(".reasons", /g4\?\? Ann/);
  assert.equal(await you.button("Go through Black's mistakes").count(), 0);
  const pgn = await (await server.ask("library/export", {})).text();
  assert.match(pgn, /g4 \$4\s.*Blunder/);
  assert.equal((await answer(server, "library/import/x", pgn)).duplicates, 1);
  const fresh = await new Server().start();
  try {
    const [id] = (await answer(fresh, "library/import/x", pgn)).ids;
    assert.equal((await answer(fresh, "coach/review", { id })).state, "done");
    assert.doesNotMatch(JSON.stringify(await answer(fresh, "library/open", { id })), /Blunder|eval|review/);
    await eventually(async () => assert.ok((await answer(fresh, "coach/practice", {})).puzzle));
    assert.equal(await fresh.games(), await server.games());
  } finally {
    await fresh.stop();
  }
});

test("a position that is being set up outlasts a reload and other modes", async (you) => {
  await you.press("Set up");
  await you.sees("e2, white pawn");
  await you.click("d1", "h5");
  await you.sees("h5, white queen");
  await you.page.reload();
  await you.sees("h5, white queen");
  await you.press("Library", "Set up");
  await you.sees("h5, white queen");
  await you.load("1. e4 *");
  await you.press("Set up", "Go back to it");
  await you.sees("h5, white queen", "e2, white pawn");
});
