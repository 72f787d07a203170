import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Player, startServer, withBrowser } from "./support.js";

const test = withBrowser();

test("a reload keeps the game, and a second tab plays its own", async (you, { context, server }) => {
  await you.start(["Two people"], { Minutes: "5" });
  await you.play("d2-d4 d7-d5");
  const other = await Player.arrive(context, server.address);
  await other.play("e2-e4");
  await you.page.reload();
  await you.hasPlies(2);
  await you.play("c2-c4");
  assert.deepEqual([await you.plies(), (await other.plies())[0]], [["d4", "d5", "c4"], "e4"]);
  await you.reads("#white-clock", /^4:/);

  await you.page.close();
  await other.press("Load");
  await other.page.getByRole("button", { name: /Player 1 – Player 2/ }).click();
  await other.sees("c4, white pawn");
  assert.deepEqual(other.errors, []);
});

test("a game goes on after the server restarts", async (_, { context, t }) => {
  let server = await startServer();
  t.after(() => server.stop());
  const you = await Player.arrive(context, server.address);
  await server.stop();
  await you.click("e2", "e4");
  await you.reads("#offline", "tabiya is not running");
  server = await startServer(server.port);
  await you.hasPlies(2);
  assert.equal((await you.plies())[0], "e4");
});

test("a game that version 1 stored opens whole", async (you) => {
  const stored = readFileSync(new URL("saved/v1.json", import.meta.url), "utf8");
  await you.page.evaluate((text) => localStorage.setItem(`tabiya.game.${JSON.parse(text).id}`, text), stored);
  await you.press("Load");
  await you.page.getByRole("button", { name: /Turf Wars/ }).click();
  await you.reads("#goals", "White 1 – 0 Black");
  assert.match(await you.saved("pgn"), /1\. Rd5@d8# 1-0[^]*1\.\.\. @e4 \*/);
});

test("names and comments from a PGN stay text, and its notes are saved again", async (you) => {
  const markup = "<img src=x onerror=alert(1)>";
  await you.load(`[White "${markup}"]\n[Event "Club"]\n\n1. e4 {${markup}} (1. d4 d5) *`);
  await you.reads("#white-name", markup);
  await you.reads("#comment", markup);
  await you.play("c7-c5");
  assert.match(await you.saved("pgn"), /\[Event "Club"\][^]*1\. e4 {<img.*>} \( 1\. d4 d5 \) 1\.\.\. c5 \*/);
  assert.equal(await you.page.locator("main img").count(), 0);
});

test("a game from a forum loads, and its bad variation is named and saved", async (you) => {
  await you.load("https://example.org/a/b/c/d\n[pgn]1.♘f3 d5\n2.g3 (2.Qh9 banana) c5 ½–½ agreed[/pgn]");
  await you.hasPlies(4);
  await you.reads("#notice", "line 3: 'Qh9' is not a legal move");
  await you.reads(".status", "½ – ½ Drawn");
  assert.match(await you.saved("pgn"), /2\. g3 {\(2\.Qh9 banana\)} c5 {agreed} 1\/2-1\/2/);
});

test("a Latin-1 file of several games lists them, and names the fault in a bad one", async (you) => {
  const pgn = '[White "Réti"]\r\n\r\n1. Nf3 1-0\r\n\r\n[White "Nobody"]\r\n\r\n1. Nf6 *\r\n';
  await you.press("Load");
  await you.page
    .locator("#file")
    .setInputFiles({ name: "a.pgn", mimeType: "text/plain", buffer: Buffer.from(pgn, "latin1") });
  await you.page.getByRole("button", { name: /Nobody/ }).click();
  await you.reads("#load-flaw", "line 7: 'Nf6' is not a legal move");
  await you.page.getByRole("button", { name: /Réti/ }).click();
  await you.reads(".status", "1 – 0 White won");
  await you.paste("8/8/8/8/8/8/8/K7 w - - 0 1");
  await you.reads("#load-flaw", "a king is missing");
});

test("the page with all its assets is under 300 kB", async (you) => {
  const bytes = await you.page.evaluate(() =>
    performance.getEntries().reduce((sum, entry) => sum + (entry.decodedBodySize ?? 0), 0),
  );
  assert.ok(bytes > 20_000 && bytes < 300_000, `${bytes} bytes`);
});
