import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { eventually, withBrowser } from "./support.js";

const test = withBrowser();
const V1 = JSON.parse(readFileSync(new URL("saved/v1.json", import.meta.url), "utf8"));

test("the clocks stop while the server is down, and the game goes on after it", async (you, { server }) => {
  await you.page.clock.install();
  await you.page.reload();
  await you.start([], { "Minutes each": "1" });
  await you.play("e2-e4");
  await you.hasPlies(2);
  await you.reads("#state", "White to move");
  await server.kill();
  await you.reads("#offline", "tabiya is not running");
  await you.page.clock.fastForward("02:00");
  await server.start();
  await you.page.locator("#offline").waitFor({ state: "hidden" });
  await you.play("g1-f3");
  await you.hasPlies(4);
});

test("a saved game against the engine goes on, and a take-back leaves the loaded one whole", async (you, {
  server,
}) => {
  await you.load('[White "You"][Black "tabiya 1200"] 1. e4 e5 2. Nf3 *');
  await you.hasPlies(4);
  await you.press("Take back");
  await you.reads("#notice", "in a copy");
  await you.sees("g1, white knight");
  await eventually(async () => assert.match(await server.games(), /1\. e4 e5 2\. Nf3 \S+ \*.*1\. e4 e5 \*/));
});

test("the games that version 1 stored move into the library whole", async (you, { server }) => {
  const loaded = {
    ...V1,
    id: "b",
    variant: "chess",
    moves: ["e2e4", "c7c5"],
    match: null,
    source: '[Event "Club"] 1. e4 {Mine} e5 *',
  };
  const store = (games) =>
    games.forEach((game) => (localStorage[`tabiya.game.${game.id}`] = JSON.stringify(game)));
  await you.page.evaluate(store, [V1, loaded]);
  await you.page.reload();
  await you.reads("#notice", "2 games moved");
  await you.press("Show");
  await you.page
    .getByRole("row", { name: /Turf Wars/ })
    .getByRole("button", { name: /Player 1/ })
    .click();
  await you.reads("#goals", "Player 1 1 – 0 Player 2");
  await you.reads("#half-clock", /^9:5/);
  const games = await server.games();
  assert.match(games, /1\. Rd5@d8# 1-0.*1\.\.\. @e4 \*/);
  assert.match(games, /\[Event "Club"\].*1\. e4 {Mine} c5 \( 1\.\.\. e5 \)/);
  assert.deepEqual(await you.page.evaluate(() => Object.keys(localStorage)), ["tabiya.settings"]);
});

test("a double click deletes one game, which stays deleted in its tab until that is undone", async (you, {
  arrive,
}) => {
  await you.load('[White "Ann"] 1. e4 *\n\n[White "Bob"] 1. d4 *');
  await you.page.getByRole("button", { name: /Bob/ }).click();
  await you.sees("d4, white pawn");
  const other = await arrive();
  await other.press("Library");
  await other.page
    .getByRole("row", { name: /Bob/ })
    .getByRole("button", { name: "Delete" })
    .dblclick({ delay: 100 });
  await other.reads("#found", /^1 game/);
  await you.page.reload();
  await you.reads("#notice", "has been deleted");
  assert.deepEqual(await you.plies(), []);
  await other.press("Undo");
  await other.reads("#found", "2 games");
});

test("names and comments from a PGN stay text, and its notes are saved again", async (you) => {
  const markup = "<img src=x onerror=alert(1)>";
  await you.load(`[White "${markup}"]\n[Event "Club"]\n\n1. e4 {${markup}} (1. d4 d5) *`);
  await you.reads("#white-name", markup);
  await you.reads("#moves", markup);
  await you.play("c7-c5");
  assert.match(
    await you.saved("pgn"),
    /\[Event "Club"\].*1\. e4 {<img.*>} \( 1\. d4 d5 \) \( 1\. e4 c5 \) \*/,
  );
  await you.press("Library");
  await you.reads("#games", markup);
  assert.equal(await you.page.locator("main img").count(), 0);
});

test("a game from a forum loads once, and its bad variation is named and saved", async (you, { server }) => {
  await you.press("Load");
  await you.page
    .getByLabel("PGN or FEN")
    .fill("https://example.org/a/b/c/d\n[pgn]1.♘f3 d5\n2.g3 (2.Qh9 banana) c5 ½–½ agreed[/pgn]");
  await you.button("Load").dblclick();
  await you.reads("#notice", "line 3: 'Qh9' is not a legal move");
  await you.reads("#result", "½ – ½");
  assert.equal((await server.games()).match(/2\. g3 {\(2\.Qh9 banana\)} c5 {agreed} 1\/2-1\/2/g).length, 1);
});

test("a Latin-1 file of several games lists them and names the fault in a bad one, and positions are chosen from", async (you) => {
  const pgn = '[White "Réti"]\r\n\r\n1. Nf3 1-0\r\n\r\n[White "Nobody"]\r\n\r\n1. Nf6 *\r\n';
  await you.press("Load");
  await you.page
    .getByLabel("Open a file")
    .setInputFiles({ name: "a.pgn", mimeType: "text/plain", buffer: Buffer.from(pgn, "latin1") });
  await you.reads("#import-report", /1 game added, 1 unreadable.*line 7: 'Nf6' is not a legal move/);
  await you.page.getByLabel("Read the file again as").selectOption("windows-1252");
  await you.page.getByLabel("From the last file").click();
  await you.reads("#found", /^1 game/);
  await you.page.getByRole("button", { name: /Réti/ }).click();
  await you.reads("#result", "1 – 0");
  await you.paste("8/8/8/8/8/8/8/K7 w - -\n7k/8/8/8/8/8/8/KQ6 w - -");
  await you.page.getByRole("button", { name: /^1\./ }).click();
  await you.reads("#load-flaw", "a king is missing");
  await you.page.getByRole("button", { name: /^2\./ }).click();
  await you.sees("b1, white queen");
});

test("without the secret the board works, and the library stays shut", async (_, { server, arrive }) => {
  const stranger = await arrive(new URL("/", server.address).href);
  await stranger.reads("#notice", "Games are not kept");
  await stranger.load("1. e4 e5 *");
  await stranger.play("g1-f3");
  assert.match(await stranger.saved("pgn"), /2\. Nf3 \) \*/);
  assert.ok(await stranger.button("Library").isDisabled());
  assert.equal(await server.games(), "");
});

test("on a small phone nothing overflows, and the board and its buttons fit together", async (you) => {
  const pgn =
    '[White "Maximiliana Wolfeschlegelsteinhausen"] 1. e4 {[%clk 1:30:00]} d5 2. exd5 c6 3. dxc6 e6 4. cxb7 Ne7 5. bxa8=Q *';
  await you.load(pgn);
  for (const size of [
    { width: 320, height: 568 },
    { width: 667, height: 375 },
  ]) {
    await you.page.setViewportSize(size);
    for (const mode of ["Library", "Coach", "Practise", "Set up", "Play", "Analyse"]) {
      await you.press(mode);
      await you.page.locator("main .card:visible").first().waitFor();
      assert.equal(await you.page.evaluate(() => document.documentElement.scrollWidth), size.width, mode);
    }
    for (const part of [you.page.locator("#board"), you.button("Next move")]) {
      const { y, height } = await part.boundingBox();
      assert.ok(y >= 0 && y + height <= size.height, `${part} at ${size.width}`);
    }
  }
});

test("the page with all its assets is under 400 kB", async (you) => {
  const bytes = await you.page.evaluate(() =>
    performance.getEntries().reduce((sum, entry) => sum + (entry.decodedBodySize ?? 0), 0),
  );
  assert.ok(bytes > 20_000 && bytes < 400_000, `${bytes} bytes`);
});
