// The board as an online player meets it: by touch on a phone, and on the other sizes of screen.

import assert from "node:assert/strict";
import { inSight, inspect, PHONE } from "./screens.js";
import { eventually, withBrowser } from "./support.js";

const test = withBrowser();
const STUDY = `[White "Ann"] [Black "Bob"] [Date "2026.03.09"] 1. e4 {[%clk 0:05:00]} e5 2. Nf3 f6 3. Nxe5 fxe5 4. Qh5+ g6
  5. Qxe5+ Qe7 6. Qxh8 Qxe4+ 7. Be2 Qxg2 8. Qxg8 Qxh1+ 9. Bf1 Qxh2 10. Qe6+ Kd8 11. Qf6+ Ke8 12. Qxf8+ Kxf8 0-1`;

async function tap(you, ...targets) {
  for (const target of targets) {
    if (target === you.tapped) await you.page.waitForTimeout(400);
    await you.at((you.tapped = target)).tap();
  }
}

async function reply(you, moves) {
  await you.page.route("**/api/move", (route) => route.fulfill({ json: { move: moves.shift() } }));
}

/** The sounds that the page starts, each as its pitch. */
const listen = (you) =>
  you.page.evaluate(() => {
    const { start } = OscillatorNode.prototype;
    window.heard = [];
    OscillatorNode.prototype.start = function (time) {
      window.heard.push(this.frequency.value);
      start.call(this, time);
    };
  });

const OTHERS = [
  { viewport: { width: 720, height: 390 }, hasTouch: true, isMobile: true },
  { viewport: { width: 820, height: 1100 }, hasTouch: true },
  { viewport: { width: 1280, height: 800 } },
];

test(
  "by touch, a game on a clock is played, reviewed and practised, with the board always in sight",
  async (you) => {
    const look = async (name, ...selectors) => {
      await inSight(you, "#board", "#steps", ...selectors);
      await inspect(you, name);
    };
    await reply(you, ["e7e5", "d8h4"]);
    await look("first", "[aria-label=Clock]");
    await you.button("Club").tap();
    await you.button("3+2").tap();
    await you.reads("#white-clock", "3:00");
    await you.reads("#black-name", "tabiya 1600");
    await tap(you, "e7");
    await you.reads("#notice", "It is White's turn");
    await inSight(you, "#board", "#steps", "#notice", "#status .row");
    await tap(you, "f2", "f3");
    await you.hasPlies(2);
    await look("play");
    await tap(you, "g2", "g4");
    await you.reads("#end", /You lost.*Your rating: 1168 \(−32\)/);
    await look("end", "#end", "#status .row");
    await eventually(async () => assert.ok(await you.page.locator("#status .plot").isVisible()));

    await you.button("Review").tap();
    await you.reads("#task", "2. g4?? was a blunder. Find a better move (1 of 1).");
    assert.doesNotMatch(await you.page.locator("main").innerText(), /mate|Qh4/);
    await look("review", "#task", "#status .row");
    await tap(you, "g2", "g4");
    await you.reads("#feedback", "It allows mate in 1.");
    await you.sees("h4, black queen");
    await you.button("Previous move").tap();
    await you.sees("d8, black queen", "g4, white pawn");
    await look("wrong", "#feedback", "#status .row");
    await you.button("Try again").tap();
    await you.sees("g2, white pawn");
    await tap(you, "b1", "c3");
    await you.reads("#feedback", "Solved");
    await you.button("Finish").tap();
    await you.button("See the whole review").tap();
    await you.button("First mistake").tap();
    await you.reads("#verdict", "2. g4?? Blunder. It allows mate in 1.");
    await you.page.locator(".arrow.better").waitFor({ state: "attached" });
    await look("reason", "#verdict > p", "#verdict .row");
    await you.button("Show").tap();
    await you.sees("h4, black queen");
    await look("line", "#glance > p");

    await you.press("Practise", "Practise ahead");
    await you.button("Hint: the theme").tap();
    await you.reads("#hint", /^The theme: .*mate\.$/);
    await you.page.waitForTimeout(600);
    await you.button("Hint: the piece").tap();
    await you.page.locator(".circle.best").waitFor({ state: "attached" });
    await you.page.waitForTimeout(600);
    await you.button("Hint: the move").tap();
    await you.reads("#hint", /Move from \w\d to \w\d/);
    await look("hint", "#hint", "#status .row");
    await you.button("Show the answer").tap();
    await you.reads("#feedback", "The answer");
    await you.button("Last position").tap();
    await you.reads("#spoken", /^White: /);
    await you.button("First position").tap();
    await you.reads("#spoken", "Black: e5");
  },
  PHONE,
);

for (const context of [PHONE, ...OTHERS]) {
  const { width, height } = context.viewport;
  test(
    `every screen can be used at ${width} × ${height}`,
    async (you) => {
      await inspect(you, "lobby");
      await you.press("New game");
      await inSight(you, "#dialog button.primary");
      await inspect(you, "new-game");
      await you.start(["Turf Wars", "Two people"]);
      await you.reads("#state", "places the ball");
      await inspect(you, "turf-wars");
      await you.press("How to play");
      await inSight(you, "#dialog button.primary");
      await inspect(you, "guide");
      await you.press("Close");
      await you.start(["Tri-D chess", "Alpha"]);
      await you.click("d3");
      await inSight(you, "#steps");
      await inspect(you, "tri-d");

      await you.load(STUDY);
      await you.page.getByLabel("Evaluation").check();
      await you.reads("#lines", /\d/);
      await you.press("Review the game");
      await you.press("First mistake", "Next mistake");
      await inSight(you, "#board", "#steps", "#verdict > p");
      await inspect(you, "analyse");
      await you.page.getByLabel("Evaluation").uncheck();
      await you.press("Coach");
      await you.page.locator(".finding .diagram").first().waitFor();
      await you.reads(".finding", "against Bob, 2026-03-09");
      if (height > width) await inSight(you, "#priorities");
      await inspect(you, "coach");
      await you.press("Library");
      await you.reads("#games", "Ann");
      await inspect(you, "library");
      await you.press("Set up");
      await you.reads("#set-up-verdict", "can be played");
      await inspect(you, "set-up");
      if (context !== PHONE) return;
      for (const name of ["Load", "Save", "Menu"]) {
        await you.press(name);
        await you.page.locator("dialog[open], :popover-open").waitFor();
        await inspect(you, name);
        await you.page.keyboard.press("Escape");
      }
    },
    context,
  );
}

test(
  "a thumb moves between the levels of Tri-D chess, and takes up an attack board",
  async (you) => {
    await you.start(["Tri-D chess", "Alpha", "Two people"]);
    await tap(you, "d3", "level 1");
    await tap(you, await you.page.locator("#board .live:not(.small)").first().getAttribute("data-square"));
    await you.hasPlies(1);
    await tap(you, "level 2", "@c17");
    await you.reads("#notice", "just one pawn");
  },
  PHONE,
);

test("the promotion picker opens at the pawn's square, and can be cancelled", async (you) => {
  await you.startAt("7k/1P6/8/8/8/8/6p1/K7 w");
  for (const [from, to, side] of [
    ["b7", "b8", "white"],
    ["g2", "g1", "black"],
  ]) {
    await you.click(from, to);
    const [square, queen] = [
      await you.at(to).boundingBox(),
      await you.button(`Promote to ${side} queen`).boundingBox(),
    ];
    assert.ok(Math.hypot(square.x - queen.x, square.y - queen.y) < 6);
    await you.press("Cancel the promotion");
    await you.sees(`${from}, ${side} pawn`);
    await you.click(from, to);
    await you.press(`Promote to ${side} knight`);
  }
});

test("moves are typed, said aloud and sounded, unless the page is muted, and a rematch changes colours", async (you) => {
  const type = async (text) => {
    await you.page.getByLabel("Type a move").fill(text);
    await you.page.keyboard.press("Enter");
  };
  const heard = (pitch) =>
    eventually(async () => assert.ok((await you.page.evaluate(() => window.heard)).includes(pitch)));
  await listen(you);
  await reply(you, ["d7d5", "a7a6", "c7c6", "e2e4"]);
  await type("e5");
  await you.reads("#notice", "“e5” is not a legal move");
  for (const [move, pitch, plies] of [
    ["E2E4", 260, 2],
    ["exd5", 190, 4],
  ]) {
    await type(move);
    await heard(pitch);
    await you.hasPlies(plies);
    await you.reads("#state", "White to move");
  }
  await type("bb5");
  await you.reads("#spoken", "White: bishop b5 check");
  await heard(880);
  await you.hasPlies(6);
  await you.press("Resign", "Resign");
  await heard(784);

  await you.press("Mute");
  await you.page.evaluate(() => (window.heard.length = 0));
  await you.press("Rematch");
  await you.reads("#white-name", "tabiya 1200");
  await you.hasPlies(1);
  await you.page.waitForTimeout(200);
  assert.deepEqual(await you.page.evaluate(() => window.heard), []);
});

test("no clock runs behind the guide, and a short one sounds", async (you) => {
  await you.page.clock.install();
  await you.page.reload();
  await listen(you);
  await you.start(["Tri-D chess", "Alpha", "Two people"], { "Minutes each": "1" });
  await you.play("d3-d4");
  await you.hasTurn();
  await you.press("How to play");
  await you.reads("#dialog", "Climb as you go");
  await you.page.clock.fastForward("02:00");
  await you.press("Close");
  await you.reads("#black-clock", /^0:5/);
  await you.page.clock.fastForward(51_000);
  await eventually(async () => assert.ok((await you.page.evaluate(() => window.heard)).includes(1180)));
});

test("each mode, game and position has an address, and Back goes back within the page", async (you, {
  server,
}) => {
  const { page } = you;
  await you.load("1. e4 e5 (1... c5 2. Nf3) 2. Nf3 *");
  await page.locator("#moves .variation").getByText("2. Nf3").click();
  await page.waitForURL(/#analyse\?game=.*&ply=1\.1\.1$/);
  const position = page.url();
  await you.press("Library", "Coach");
  await page.goBack();
  await you.reads("#found", "1 game");
  await page.goBack();
  await you.sees("c5, black pawn", "f3, white knight");
  await page.goForward();
  await you.reads("#found", "1 game");

  await page.goto("about:blank");
  await page.goto(position.replace("1.1.1", "2.9.999999999"));
  await you.sees("e5, black pawn", "g1, white knight");
  await page.goto(`${server.address}#analyse?variant=chess&fen=7k/8/8/8/8/8/R7/K7+w`);
  await you.sees("a2, white rook", "h8, black king");
  await page.goto(`${server.address}#analyse?game=unknown`);
  await you.reads("#notice", "cannot be done");
});

test("Turf Wars and Tri-D games are reviewed, with the reasons that the rules make plain", async (you) => {
  await you.load('[Variant "Turf Wars"] [FEN "r1b1kb1r/8/5n2/8/1R6/8/8/1NBQKBNR w b4"] 1. Nh3 *');
  await you.sees("b4, white rook, ball");
  await you.press("Review the game");
  await you.reads("#verdict", /Blunder\. It misses a goal\..*Better: R/);
  await you.page.locator(".graph").waitFor();
  await you.load(
    '[Variant "Tri-D"] [FEN "8/8/2k5/8/8/8/8/8/8/8/8/8/8/3r4/3R4/8/5K2/8 c2u,f2u,c17u,f17u w - 0 1"] 1. Kf3 *',
  );
  await you.sees("d4, white rook");
  await you.press("Review the game");
  await you.reads("#verdict", /Blunder\. It loses a rook\./);
});
