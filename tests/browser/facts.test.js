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
  await eventually(async () => assert.match(await server.games(), /1\. e4 \S+ 0-1 .* 1\. d4 /));
  assert.deepEqual(await answer(server, "coach/rating", {}), { rating: 1025, games: 1 });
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
