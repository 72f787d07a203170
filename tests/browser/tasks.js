// Whole tasks, as a user would go through them. Each browser has a test file that runs them.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "./support.js";

const STUDY = `[White "Ann"] [Black "Bob"] 1. e4 {[%clk 0:05:00] Best by test} e5 {[%clk 0:04:58]} 2. Bc4 $5
  {[%cal Gc4f7]} (2. Nf3 Nc6) 2... Nc6 3. Qh5 Nf6 4. Qxf7# 1-0`;
const MANY = 12_000;

export function tasks(test) {
  test("a game is studied: variations, comments, marks, arrows and the engine's lines are all saved", async (you) => {
    const { page } = you;
    await you.load(STUDY);
    await you.reads("#moves", /e45:00.*Best by test.*Bc4!\?.*2\. Nf3/);
    await page.keyboard.press("Home");
    for (const key of ["ArrowRight", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
    await page.locator(".arrow.drawn").waitFor({ state: "attached" });
    await you.reads("#black-clock", "4:58");
    await you.reads("#opening", "Bishop's Opening");
    await page.keyboard.press("ArrowDown");
    await you.sees("f3, white knight");

    await you.play("d7-d6 d2-d4");
    await page.locator("#comment").fill("The Philidor");
    await you.press("Good move", "Draw in red");
    await you.click("e5");
    await you.press("Draw in red", "Promote", "Delete", "Undo");
    await you.sees("d4, white pawn");
    await page.reload();
    await you.sees("d4, white pawn");
    await you.reads("#moves", /2\. Nf3d6.*Nc6.*3\. d4!The Philidor/);

    await page.getByLabel("Evaluation").check();
    await you.reads("#depth", /depth \d\d/);
    await page.locator("#lines li").first().getByRole("button").nth(1).click();
    const line = await page.locator("#glance .ply").allTextContents();
    await you.press("Add this line");
    await page.getByLabel("Evaluation").uncheck();
    const pgn = await you.saved("pgn");
    assert.match(pgn, /1\. e4 {\[%clk 0:05:00\] Best by test}.*2\. Bc4 \$5 {\[%cal Gc4f7\]}/);
    assert.ok(
      pgn.includes(
        `( 2. Nf3 d6 ( 2... Nc6 ) 3. d4 $1 {[%csl Re5] The Philidor} ${line[0].replace("3… ", "")} ${line[1]}`,
      ),
      pgn,
    );

    await you.press("Play from here");
    await you.start([]);
    await you.reads("#white-name, #black-name", "tabiya 1200");
    await you.press("Library");
    await page.getByRole("button", { name: /Ann/ }).click();
    await you.reads("#white-name", "Ann");
    assert.equal(await you.saved("pgn"), pgn);
  });

  test("a game that is open in two tabs loses no move", async (you, { server, arrive }) => {
    await you.start(["Two people"]);
    await you.play("d2-d4");
    await eventually(async () => assert.match(await server.games(), /1\. d4 \*/));
    const other = await arrive();
    await other.press("Library");
    await other.page.getByRole("button", { name: /Player 1/ }).click();
    // A tab looks for news when it gets the focus. This one is to move without knowing.
    await you.page.evaluate(() =>
      addEventListener("focus", (event) => event.stopImmediatePropagation(), true),
    );
    await other.play("d7-d5 c2-c4");
    await eventually(async () => assert.match(await server.games(), /2\. c4 \*/));
    await you.page.bringToFront();
    await you.play("g8-f6");
    await you.reads("#notice", "changed in another tab");
    await you.sees("c4, white pawn");
    await eventually(async () => assert.match(await server.games(), /1\. d4 d5 \( 1\.\.\. Nf6 \) 2\. c4 \*/));
    await other.page.reload();
    await other.reads("#moves", "Nf6");
  });

  test("an import outlasts kill -9 with nothing lost or doubled, and its games are found and exported", async (you, {
    server,
  }) => {
    const moves = ["1. e4 c5 2. Nf3 d6 1-0", "1. Nf3 c5 2. e4 Nc6 0-1", "1. d4 d5 2. c4 e6 1/2-1/2"];
    const games = Array.from(
      { length: MANY },
      (_, number) => `[White "Player ${number}"]\n[Black "Zoë"]\n\n${moves[number % 3]}\n\n`,
    );
    const [file, total] = [
      join(server.folder, "many.pgn"),
      async () =>
        (await (await server.ask("library/list", { filter: {}, offset: 0, limit: 1 })).json()).total,
    ];
    writeFileSync(file, games.join(""));
    await you.press("Load");
    await you.page.getByLabel("Open a file").setInputFiles(file);
    await eventually(async () => assert.ok((await total()) > 0));
    await server.kill();
    await you.reads("#dialog", "Importing");
    await server.start();
    await you.reads("#import-report", /games added, [\d,]+ duplicates skipped/);
    await you.reads("#found", "12,000 games");
    assert.equal(new Set((await server.games()).match(/Player \d+/g)).size, MANY);

    await you.press("Analyse");
    await you.play("e2-e4 c7-c5 g1-f3");
    await you.reads("#explorer", /Nc64,000100%d64,0000%/);
    await you.press("Find games with this position");
    await you.reads("#found", "8,001 games");
    await you.page.getByLabel("Result").selectOption("0-1");
    await you.page.getByLabel("Opening").fill("sicilian");
    await you.page.getByLabel("Player", { exact: true }).fill("player 1000");
    await you.reads("#found", /^1 game/);
    // Playwright cannot take a download from Debian's Firefox. In Chromium, facts.test.js takes the real one.
    await you.page.evaluate(() => (URL.createObjectURL = (blob) => ((window.download = blob), "#")));
    await you.page.evaluate(() => (HTMLAnchorElement.prototype.click = () => {}));
    await you.press("Export all");
    const exported = await eventually(() => you.page.evaluate(() => window.download.text()));
    assert.deepEqual(exported.match(/Player \d+|Nc6/g), ["Player 1000", "Nc6"]);
  });

  test("a game is imported and reviewed, its weakness is practised, and a restart keeps it all", async (you, {
    server,
  }) => {
    await you.load(STUDY);
    await you.press("Coach");
    await you.page.getByLabel("Player", { exact: true }).selectOption("Bob");
    await you.press("Review 1 game");
    await you.reads("#priorities", "1. ");
    await you.page
      .locator("#priorities")
      .getByRole("link", { name: "3... Nf6?? against Ann" })
      .first()
      .click();
    await you.reads("#verdict", "Nf6?? Blunder. It allows mate in 1.");
    await you.page.locator(".arrow.better").waitFor({ state: "attached" });
    await you.press("Show");
    await you.page.locator(".claim").first().waitFor({ state: "attached" });
    assert.match(await you.saved("pgn"), /Nf6 \$4 {\[%eval #1\] Blunder/);

    await you.sees("f6, black knight");
    assert.ok(await you.page.locator("#table.flipped").isVisible());
    await you.press("Coach");
    await you.reads(".bar", /as Black \(1 game\)/);
    await you.button("Practise this").first().click();
    await you.reads("#task", "Black to play");
    await you.click("a7", "a6");
    await you.reads("#feedback", "Not that one. It allows mate in 1.");
    await you.sees("f7, white queen");
    await you.reads("#tally", /New0.*Failed1/);
    await you.press("Try again");
    await you.sees("a7, black pawn");
    await you.click("g7", "g6");
    await you.reads(
      "#status",
      /Solved.*The move in the game, 3... Nf6\?\?, was a blunder.*comes back in 10 minutes/,
    );

    await server.kill();
    await server.start();
    await you.page.reload();
    await you.reads("#task", "That is all for now");
    await you.reads("#tally", /New0.*Failed1/);
    await you.press("Analyse");
    await you.reads(".reasons", "Nf6??");
    await you.load(STUDY.replace("Ann", "Cy").replace("2... Nc6", "2... Bc5"));
    await you.button("Review the game").waitFor();
  });
}
