import assert from "node:assert/strict";
import { eventually, withBrowser } from "./support.js";

const test = withBrowser();
const TWO = ["Two people"];
const HERE = "Start from the position on the board";
const ROOK = "7k/8/8/8/8/8/R7/K7";

test("the page opens on chess against the engine, with h1 light", async (you) => {
  await you.sees("e2, white pawn", "e4", "d8, black queen");
  assert.equal(await you.page.locator("[data-square]").count(), 64);
  assert.match(await you.at("h1").getAttribute("class"), /light/);
  await you.click("e7");
  await you.reads("#notice", "It is White's turn");
  await you.play("e2-e4");
  await you.hasPlies(2);
  await you.press("Take back");
  await you.sees("e2, white pawn");
  assert.deepEqual(await you.plies(), []);
});

test("castling glides both pieces, en passant takes the pawn, and the picker offers four promotions", async (you) => {
  await you.load("r3k2r/1P1p4/8/4P3/8/8/8/R3K2R b KQkq - 0 1");
  await you.play("d7-d5 e5-d6");
  await you.sees("d5", "d6, white pawn");
  await you.page.evaluate(() => {
    window.glides = 0;
    Element.prototype.animate = () => window.glides++;
  });
  await you.play("e8-g8");
  await you.sees("f8, black rook");
  assert.equal(await you.page.evaluate(() => window.glides), 2);
  await you.page.emulateMedia({ reducedMotion: "reduce" });
  await you.play("e1-a1 g8-g7");
  await you.sees("c1, white king", "d1, white rook", "g7, black king");
  assert.equal(await you.page.evaluate(() => window.glides), 2);
  await you.click("b7", "b8");
  assert.equal(await you.page.getByRole("button", { name: "Promote to" }).count(), 4);
  await you.press("Promote to white knight");
  await you.sees("b8, white knight");
});

test("each ending is announced", async (you) => {
  for (const [ending, fen, moves] of [
    ["1 – 0 White wins by checkmate", "7k/8/6K1/8/8/8/8/R7 w", "a1-a8"],
    ["½ – ½ Draw by stalemate", "7k/8/8/6Q1/8/8/8/K7 w", "g5-g6"],
    ["½ – ½ Draw by insufficient material", "7k/8/8/8/8/8/r7/K7 w", "a1-a2"],
    ["½ – ½ Draw by fifty moves", `${ROOK} w - - 99 80`, "a2-b2"],
    ["½ – ½ Draw by threefold repetition", `${ROOK} w`, "a2-b2 h8-g8 b2-a2 g8-h8 ".repeat(2).trim()],
  ]) {
    await you.startAt(fen);
    await you.play(moves);
    await you.reads(".status", ending);
  }
});

test("running out of time loses unless the other side cannot mate, and ends any question", async (you) => {
  await you.page.clock.install();
  await you.page.reload();
  for (const [side, move, announced] of [
    ["w", "a2-b2", "1 – 0 White wins on time"],
    ["b", "h8-g8", "½ – ½ Draw: White is out of time, and Black cannot mate"],
  ]) {
    await you.startAt(`${ROOK} ${side}`, [], { "Minutes each": "5" });
    await you.play(move);
    await you.hasTurn();
    await you.press("Resign");
    await you.page.clock.fastForward("05:01");
    await you.reads(".status", announced);
    await you.page.locator("#question").waitFor({ state: "hidden" });
  }
});

test("an increment needs minutes, a take-back takes it back, and the form is remembered", async (you) => {
  await you.press("New game");
  await you.page.getByLabel("Increment, in seconds").fill("600");
  await you.reads("#dialog .flaw", "An increment needs minutes");
  await you.start(TWO, { "Minutes each": "5" });
  await you.play("e2-e4");
  await you.reads("#white-clock", "15:00");
  await you.press("Take back");
  await you.reads("#white-clock", /^5:00/);
  await you.page.reload();
  await you.press("New game");
  assert.equal(await you.page.getByLabel("Minutes each").inputValue(), "5");
  assert.ok(await you.page.getByLabel("Two people").isChecked());
});

test("either side resigns or offers a draw, and a double click agrees to nothing", async (you) => {
  await you.start(TWO);
  await you.press("Resign", "Black resigns");
  await you.reads(".status", "1 – 0 White wins by resignation");
  await you.start(TWO);
  await you.press("Draw");
  await you.button("Black offers").dblclick();
  await you.reads("#question", "Player 1, do you accept");
  await you.press("Cancel");
  await you.reads("#notice", "Player 1 declines");
  await you.press("Draw", "White offers", "Accept");
  await you.reads(".status", "½ – ½ Draw by agreement");
  assert.ok(await you.page.locator("#notice").isHidden());
});

test("the engine takes a draw only if it does not stand better", async (you) => {
  for (const [fen, place, answer] of [
    ["q6k/8/8/8/8/8/7P/6K1 w", "#notice", "declines the draw"],
    ["7k/8/8/8/8/8/7P/1Q4K1 w", "#state", "Draw by agreement"],
  ]) {
    await you.load(fen);
    await you.start([HERE]);
    await you.press("Draw", "Offer a draw");
    await you.reads(place, answer);
  }
});

test("under touch-move a touched piece must move, through a reload, and a double click touches nothing", async (you) => {
  await you.startAt("r3k2r/1P6/8/8/8/8/8/R3K2R w KQkq - 0 1", [/Tournament/]);
  await you.click("h1", "e1");
  await you.reads("#notice", "the piece on h1 must be moved");
  await you.page.reload();
  await you.reads("#state", "White has touched h1");
  await you.at("h7").dblclick();
  await you.reads("#state", "Black to move");
  await you.page.waitForTimeout(400);
  await you.click("h7");
  await you.page.locator("#board .touched").waitFor();
  await you.play("h8-h7");
  await you.click("b7", "b8");
  await you.page.reload();
  await you.press("Promote to white rook");
  await you.hasPlies(3);
  assert.deepEqual(await you.plies(), ["Rh7", "Rxh7", "b8=R+"]);
  for (const name of ["Hint", "Take back", "Analyse"]) assert.ok(await you.button(name).isDisabled());
  assert.ok(await you.page.getByLabel("Evaluation").isDisabled());
});

test(
  "moves are made by drag, touch and keyboard, on a flipped board too",
  async (you) => {
    await you.start(TWO);
    await you.at("e2").dragTo(you.at("e4"));
    await you.reads("#state", "Black to move");
    await you.press("Flip");
    assert.ok((await you.at("a1").boundingBox()).y < (await you.at("a8").boundingBox()).y);
    await you.at("e7").tap();
    await you.at("e5").tap();
    await you.reads("#state", "White to move");
    await you.at("g1").focus();
    for (const key of ["Enter", "ArrowDown", "ArrowDown", "ArrowRight", "Space"])
      await you.page.keyboard.press(key);
    await you.hasPlies(3);
    assert.deepEqual(await you.plies(), ["e4", "e5", "Nf3"]);
    await you.press("First position");
    await you.page.keyboard.press("ArrowRight");
    await you.sees("e4, white pawn", "e7, black pawn");
    await you.click("e7");
    await you.reads("#notice", "You are looking back");
    assert.ok(await you.button("Hint").isDisabled());
  },
  { hasTouch: true },
);

test("a recapture made while the engine thinks is played when it has moved", async (you) => {
  await you.load("3r3k/6pp/8/8/8/8/4Q3/K2R4 w");
  await you.start([HERE]);
  let answer;
  await you.page.route("**/api/move", (route) => (answer = () => route.fulfill({ json: { move: "d8d1" } })));
  await you.play("a1-b1");
  await you.at("e2").and(you.page.locator(".live")).waitFor();
  await you.click("e2", "d1");
  await eventually(() => answer());
  await you.hasPlies(3);
  assert.deepEqual(await you.plies(), ["Kb1", "Rxd1+", "Qxd1"]);
});

test("a hint is an arrow for its own position only", async (you) => {
  await you.startAt("6k1/5ppp/8/8/8/8/8/R3K3 w");
  await you.press("Hint");
  await you.page.locator(".arrow.best").waitFor();
  await you.play("a1-a2");
  await you.press("Take back");
  await you.sees("a1, white rook");
  assert.equal(await you.page.locator(".arrow").count(), 0);
});

test("in Chess960 a castling mark rings its rook, and two engines have two names", async (you) => {
  await you.load(
    '[Variant "Chess960"][FEN "brnknqrb/pppppppp/8/8/8/8/PPPPPPPP/BRNKNQRB w KQkq - 0 1"] 1. c3 Nb6 2. Nb3 *',
  );
  await you.sees("b3, white knight");
  await you.click("d8");
  assert.equal(await you.marks("ring"), "b8");
  await you.start(["Chess960", "Watch tabiya"], { "Minutes each": "0.2" });
  await you.reads("#black-name", "tabiya 1200 B");
  await you.hasPlies(6);
  assert.match(await you.saved("pgn"), /\[White "tabiya 1200 A"\].*\[FEN .*%clk/);
});

test("set-up says why a position cannot be played, and Save and New game take its position", async (you) => {
  await you.press("Set up", "Clear");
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
  await you.page.waitForTimeout(400);
  await you.at("e4").dragTo(you.at("h1"));
  await you.reads("#set-up-verdict", "can be played");
  const fen = "4k3/8/8/8/8/8/8/4K2R w K - 0 1";
  assert.ok((await you.saved("pgn")).includes(fen));
  await you.start([...TWO, HERE]);
  await you.reads("#state", "White to move");
  assert.equal(await you.saved("fen"), fen);
});
