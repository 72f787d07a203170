import assert from "node:assert/strict";
import { withBrowser } from "./support.js";

const test = withBrowser();
const TWO = ["Two people"];
const HERE = "Start from the position on the board";

test("the page opens on chess against the engine, with h1 light", async (you) => {
  await you.sees("e2, white pawn", "e4", "d8, black queen");
  assert.equal(await you.page.locator("[data-square]").count(), 64);
  assert.match(await you.at("h1").getAttribute("class"), /light/);
  await you.click("e7", "e5");
  assert.deepEqual(await you.plies(), []);
  await you.play("e2-e4");
  await you.hasPlies(2);
  await you.press("Take back");
  await you.sees("e2, white pawn");
  assert.deepEqual(await you.plies(), []);
});

test("a game is played to mate, and then reviewed", async (you) => {
  await you.start(TWO);
  await you.play("e2-e4 e7-e5 f1-c4 b8-c6 d1-h5 g8-f6");
  await you.click("h5");
  assert.equal(await you.marks("capture"), "e5 f7 h7");
  await you.play("f7");
  await you.reads("[role=status].status", "1 – 0 White wins by checkmate");
  assert.equal(await you.page.locator("#board .check").count(), 1);
  await you.reads("#white-taken", "+1");
  await you.press("Review the game");
  await you.reads(".faults", /3\.\.\. Nf6\?\? Blunder.*mate/);
  await you.page.locator(".faults button").last().click();
  await you.sees("h5, white queen");
  assert.equal(await you.page.locator(".graph, .arrow.better").count(), 2);
});

test("castling glides both pieces, and en passant takes the pawn", async (you) => {
  await you.load("r3k2r/3p4/8/4P3/8/8/8/R3K2R b KQkq - 0 1");
  await you.play("d7-d5 e5-d6");
  await you.sees("d5", "d6, white pawn");
  await you.page.evaluate(() => {
    window.glides = 0;
    Element.prototype.animate = () => window.glides++;
  });
  await you.play("e8-c8");
  assert.equal(await you.page.evaluate(() => window.glides), 2);
  await you.page.emulateMedia({ reducedMotion: "reduce" });
  await you.play("e1-h1");
  assert.equal(await you.page.evaluate(() => window.glides), 2);
  await you.sees("c8, black king", "d8, black rook", "g1, white king", "f1, white rook");
});

test("the picker offers four promotions", async (you) => {
  await you.load("7k/P7/8/8/8/8/7p/K7 w - - 0 1");
  await you.click("a7", "a8");
  assert.equal(await you.page.locator("#promotion button").count(), 4);
  await you.press("Promote to white knight");
  await you.sees("a8, white knight");
  assert.deepEqual(await you.plies(), ["a8=N"]);
});

for (const [rule, fen, moves] of [
  ["stalemate", "7k/8/8/6Q1/8/8/8/K7 w - - 0 1", "g5-g6"],
  ["insufficient material", "7k/8/8/8/8/8/r7/K7 w - - 0 1", "a1-a2"],
  ["fifty moves", "7k/8/8/8/8/8/R7/K7 w - - 99 80", "a2-b2"],
  ["threefold repetition", "7k/8/8/8/8/8/R7/K7 w - - 0 1", "a2-b2 h8-g8 b2-a2 g8-h8 ".repeat(2).trim()],
]) {
  test(`${rule} is announced`, async (you) => {
    await you.load(fen);
    await you.play(moves);
    await you.reads(".status", `½ – ½ Draw by ${rule}`);
  });
}

test("running out of time loses, unless the other side cannot mate", async (you) => {
  for (const [side, move, announced] of [
    ["w", "a2-b2", "1 – 0 White wins on time"],
    ["b", "h8-g8", "½ – ½ Draw: White is out of time, and Black cannot mate"],
  ]) {
    await you.load(`7k/8/8/8/8/8/R7/K7 ${side} - - 0 1`);
    await you.start([...TWO, HERE], { Minutes: "0.01" });
    await you.play(move);
    await you.reads(".status", announced);
  }
});

test("people resign and agree draws", async (you) => {
  await you.press("Resign");
  await you.press("Resign");
  await you.reads(".status", "0 – 1 Black wins by resignation");
  await you.start(TWO);
  await you.press("Offer a draw");
  await you.press("Accept");
  await you.reads(".status", "½ – ½ Draw by agreement");
});

test("the engine takes a draw only if it does not stand better", async (you) => {
  for (const [fen, place, answer] of [
    ["q6k/8/8/8/8/8/7P/6K1 w", "#notice", "declines the draw"],
    ["7k/8/8/8/8/8/7P/1Q4K1 w", "#state", "Draw by agreement"],
  ]) {
    await you.load(fen);
    await you.start([HERE]);
    await you.press("Offer a draw");
    await you.reads(place, answer);
  }
});

test("under touch-move a touched piece must move, and a touched rook cannot castle", async (you) => {
  await you.load("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1");
  await you.start([...TWO, HERE, /Tournament/]);
  await you.click("h1", "e1", "a1");
  await you.page.reload();
  await you.reads("#state", "White has touched h1");
  await you.click("e1");
  await you.play("g1");
  await you.click("a1", "e8", "e7");
  await you.play("a8-a1");
  assert.deepEqual(await you.plies(), ["Rg1", "Rxa1+"]);
  for (const id of ["hint", "take-back", "evaluate"])
    assert.ok(await you.page.locator(`#${id}`).isDisabled());
});

test(
  "moves are made by drag, touch and keyboard, on a flipped board too",
  async (you) => {
    await you.start(TWO);
    await you.at("e2").dragTo(you.at("e4"));
    await you.hasPlies(1);
    await you.press("Flip");
    assert.ok((await you.at("a1").boundingBox()).y < (await you.at("a8").boundingBox()).y);
    await you.at("e7").tap();
    await you.at("e5").tap();
    await you.hasPlies(2);
    await you.at("g1").focus();
    for (const key of ["Enter", "ArrowDown", "ArrowDown", "ArrowRight", "Space"])
      await you.page.keyboard.press(key);
    await you.hasPlies(3);
    assert.deepEqual(await you.plies(), ["e4", "e5", "Nf3"]);
    await you.press("First position");
    await you.page.keyboard.press("ArrowRight");
    await you.sees("e4, white pawn", "e7, black pawn");
  },
  { hasTouch: true },
);

test("a move made while the engine thinks is played when it has moved", async (you) => {
  await you.start([], { Level: "3100" });
  await you.play("e2-e4");
  await you.click("g1", "f3");
  await you.hasPlies(3);
  assert.equal((await you.plies())[2], "Nf3");
});

test("a hint and the best lines are arrows", async (you) => {
  await you.load("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1");
  await you.press("Hint");
  await you.page.locator(".arrow.best").waitFor();
  await you.page.getByLabel("Evaluation").check();
  await you.reads("#lines", "#1 1. Ra8#");
  assert.equal(await you.page.locator(".arrow").count(), 3);
  assert.equal(await you.page.getByRole("meter").getAttribute("aria-valuenow"), "100");
});

test("the engine plays itself at Chess960, on a clock", async (you) => {
  await you.start(["Chess960", "Watch tabiya"], { Minutes: "0.2" });
  await you.hasPlies(6);
  assert.match(await you.saved("pgn"), /\[Variant "fischerandom"\]\n\[FEN /);
});

test("set-up says why a position cannot be played", async (you) => {
  await you.press("Set up");
  await you.press("Clear");
  await you.reads("#set-up-verdict", "a king is missing");
  for (const [man, square] of [
    ["White king", "e1"],
    ["Black king", "e8"],
    ["White rook", "e4"],
  ]) {
    await you.press(man);
    await you.click(square);
  }
  await you.reads("#set-up-verdict", "the side that is not to move is in check");
  await you.press("Move");
  await you.at("e4").dragTo(you.at("h1"));
  await you.press("Play from here");
  await you.start(TWO);
  assert.equal(await you.saved("fen"), "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
});
