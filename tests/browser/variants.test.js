import assert from "node:assert/strict";
import { eventually, withBrowser } from "./support.js";

const test = withBrowser();
const SHOT = "k7/8/8/8/3R4/8/8/K7 w d4";

test("Turf Wars: Black places the ball, and a turn may move, kick, or both", async (you) => {
  await you.start(["Turf Wars", "Two people"], { "Minutes a half": "" });
  await you.reads("#state", "Black places the ball");
  assert.equal(await you.marks("kick"), "d4 d5 e4 e5");
  await you.play("d4");
  await you.click("d4");
  await you.reads("#notice", "Move a piece onto it");
  await you.click("d1", "d4");
  await you.page.reload();
  await you.sees("d4, white queen, ball");
  assert.equal(await you.marks("own-goal"), "d1");
  await you.press("End the turn without kicking");
  await you.hasPlies(2);
  await you.play("b8-a6");
  await you.sees("a6, black knight");
  await you.click("d4");
  await you.press("Kick without moving");
  await you.play("h4");
  await you.sees("h4, ball", "d4, white queen");
  assert.deepEqual(await you.plies(), ["@d4", "Qd4", "Na6", "@h4"]);
});

test("Turf Wars: a scoring kick has its mark, walking in scores nothing, and an own goal asks first", async (you) => {
  await you.startAt(SHOT, [], { "Minutes a half": "" });
  await you.click("d4", "d8");
  await you.reads("#notice", "must be kicked in");
  assert.equal(await you.marks("scores"), "e8");
  await you.click("d1");
  await you.press("Cancel");
  await you.click("d1");
  await you.press("Kick");
  await you.reads(".status", "0 – 1 Black wins by an own goal");
});

test("Turf Wars: a match goes through its halves, and comes back whole from a file", async (you, {
  server,
}) => {
  await you.page.clock.install();
  await you.page.reload();
  await you.startAt(SHOT, [], { "Minutes a half": "200" });
  await you.play("d4-d5-d8");
  await you.reads("#state", "Goal for White");
  await you.reads("#state", "Black places the ball");
  await you.press("How to play", "Next");
  await you.page.clock.fastForward("11:00");
  await you.press("Close");
  await you.reads("#black-clock", /This turn 9:/);
  await you.page.clock.fastForward("11:00");
  await you.reads("#notice", "Black took too long over a turn");
  await you.reads("#goals", "Player 1 2 – 0 Player 2");
  await you.hasTurn();
  await you.page.clock.fastForward("03:20:00");
  await you.reads("#half-name", "Second half");
  await you.reads("#black-name", "Player 1");

  await you.load((await you.saved("pgn")).replaceAll("Player 1", "Ann"));
  await you.reads("#black-name", "Ann");
  await you.reads("#half", /Ann 2 – 0 Player 2\s*Second half/);
  await you.reads("#black-clock", "This turn");
  await you.hasTurn();
  await you.page.clock.fastForward("03:21:00");
  await you.reads(".status", "2 – 0 Full time: Ann wins by 2 to 0");
  await you.press(/^Point 1/);
  await you.sees("d8, ball");
  assert.equal(
    (await (await server.ask("library/list", { filter: {}, offset: 0, limit: 9 })).json()).total,
    2,
  );
});

test("Turf Wars: the limit of a turn is told, and a chance of a goal is shown to both sides", async (you) => {
  await you.press("New game");
  await you.page.getByLabel("Turf Wars").check();
  await you.page.getByLabel("Minutes a half").fill("1");
  await you.reads("#dialog", "A turn may take 3 seconds");
  await you.press("Start");
  await you.reads("#black-clock", "This turn 0:03");
  await you.startAt(SHOT.replace(" w ", " b "), [], { "Minutes a half": "" });
  await you.reads("#state", "White threatens a goal");
  await you.play("a8-b8");
  await you.click("d4");
  assert.match(await you.marks("scores"), /^(?!.*a4).*d5/);
});

test("Turf Wars: Save and Take back keep the half's clock, and a match saved just after a goal goes on", async (you) => {
  await you.page.clock.install();
  await you.page.reload();
  await you.startAt("k7/8/8/8/3R4/8/8/K7 b d4", [], { "Minutes a half": "200" });
  await you.play("a8-b8");
  await you.hasTurn();
  await you.page.clock.fastForward("05:00");
  await you.reads("#half-clock", /^3:1[45]/);
  assert.match(await you.saved("pgn"), /HalfLeft "11(6..|700)"/);
  await you.play("a1-a2");
  await you.press("Take back");
  await you.reads("#half-clock", /^3:(19|20)/);
  await you.page.clock.pauseAt((await you.page.evaluate(() => Date.now())) + 1000);
  await you.play("d4-d5-d8");
  await you.reads("#state", "Goal for White");
  const pgn = await you.saved("pgn");
  await you.page.clock.resume();
  await you.load(pgn.replaceAll("Player 1", "Ann"));
  await you.reads("#state", "Black places the ball");
  await you.reads("#goals", "Ann 1 – 0 Player 2");
});

test("Turf Wars: a resigned match stays so when a second tab opens Set up, and its winner is named", async (you, {
  arrive,
  server,
}) => {
  await you.start(["Turf Wars", "Two people"], { "Minutes a half": "200" });
  await you.play("d4");
  const other = await arrive();
  await other.page.evaluate(() =>
    addEventListener("focus", (event) => event.stopImmediatePropagation(), true),
  );
  await other.press("Library");
  await other.page.getByRole("button", { name: /Player 1/ }).click();
  await other.reads("#state", "White to move");
  await you.press("Resign", "White resigns");
  await you.reads("#state", "Player 2 wins by resignation");
  await you.reads("#half-name", "Ended in the first half");
  await eventually(async () => assert.match(await server.games(), /MatchResult "0-1"/));
  await other.press("Set up");
  await other.reads("#notice", "changed in another tab");
  await other.press("Library");
  await other.reads("#games .result", "0–0 Player 2 won");
});

test("Turf Wars: the engine places the ball and replies", async (you) => {
  await you.start(["Turf Wars"]);
  await you.reads("#state", "White to move");
  await you.hasPlies(1);
  await you.play("b1-a3");
  await you.hasPlies(3);
});

test("Tri-D: men move between levels in both views, and a man's head belongs to him", async (you) => {
  await you.start(["Tri-D chess", "Beta", "Two people"]);
  await you.sees("d3, white pawn");
  await you.click("@c2");
  await you.reads("#notice", "just one pawn");
  await you.click("d2");
  const { x, y, width, height } = await you.at("d3").locator("polygon").boundingBox();
  await you.page.mouse.click(x + width / 2, y - height * 0.08);
  assert.equal(await you.marks("move"), "d4 d5 d8 d9");
  await you.play("d9");
  await you.page.getByLabel("Flat chart").check();
  await you.page.reload();
  await you.play("e16-e10 g1-h1");
  await you.sees("d9, white pawn", "e10, black pawn", "h1, white king");
  assert.ok(await you.page.getByLabel("Flat chart").isChecked());
});

test("Tri-D: an attack board moves below a peg, and its pawn promotes on arrival", async (you) => {
  await you.load("8/8/3P1k2/8/8/8/6p1/4b3/8/8/8/8/1P6/8/2R5/3p1K2/8/8 c5u,c8d,f11u,f14d w - 0 1");
  await you.play("@c8-@f2d");
  await you.sees("white attack board below f2", "g1");
  await you.play("@f14-@c14u");
  await you.sees("black attack board above c14");
  await you.click("a5", "@c17u");
  await you.press("Promote to white rook");
  await you.sees("b18, white rook");
  assert.deepEqual(await you.plies(), ["@c8f2d", "@f14c14u", "@c5c17u=R"]);
});

test("Tri-D: no square hides another, wherever the attack boards hang", async (you) => {
  for (const boards of ["c5u,c8d,f11u,f14d", "c2u,c5d,f8u,f11d"]) {
    await you.load(`8/5k2/${"8/".repeat(14)}4PK2/8 ${boards} w`);
    await you.sees(`white attack board above ${boards.slice(0, 2)}`);
    for (const side of ["White's", "Black's"]) {
      const hidden = await you.page.locator("[data-square] > polygon").evaluateAll((squares) =>
        squares.filter((square) => {
          const { x, y, width, height } = square.getBoundingClientRect();
          return [0.2, 0.8].some(
            (down) =>
              !square.parentNode.contains(document.elementFromPoint(x + width / 2, y + height * down)),
          );
        }),
      );
      assert.equal(hidden.length, 0, `${boards} from ${side} side`);
      await you.press("Flip");
    }
  }
});

test("Tri-D: a coin picks the start, and set-up moves an attack board with its men", async (you) => {
  await you.start(["Tri-D chess"]);
  await you.reads("#notice", /The coin shows (heads: Alpha|tails: Beta)/);
  await you.sees("d3, white pawn");
  await you.press("Set up");
  await you.reads("#set-up-verdict", "can be played");
  await you.click("@c2", "@c8d");
  await you.sees("a7, white rook");
  await you.press("Play from here");
  await you.start([]);
  await you.play("d3-d4");
  await you.hasPlies(2);
  assert.match(await you.saved("pgn"), /\[FEN ".* c8d,f2u,c17u,f17u w/);
});
