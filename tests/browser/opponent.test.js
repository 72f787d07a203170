import assert from "node:assert/strict";
import { eventually, withBrowser } from "./support.js";

const test = withBrowser();

const answer = async (server, route, question) => (await server.ask(route, question)).json();

/** Has the engine answer with these moves and manners, and returns the questions that it is asked. */
async function script(you, answers) {
  const questions = [];
  await you.page.route("**/api/move", (route) => {
    const [move, manner] = answers[questions.push(route.request().postDataJSON()) - 1];
    return route.fulfill({
      json: { move, manner: { time: 0, resigns: false, offersDraw: false, ...manner } },
    });
  });
  return questions;
}

test("chess is played like a person by default, whose resignation gives the user a rating to match", async (you) => {
  const questions = await script(you, [["e7e5", { resigns: true }]]);
  await you.play("e2-e4");
  await you.reads("#state", "White wins by resignation");
  assert.deepEqual([questions[0].human, questions[0].level], [true, 1200]);
  await you.press("New game");
  await you.reads(".own-rating", "Your rating is 1375 on that scale, after 1 game");
  await you.press("Match my level");
  await you.reads("#dialog", "Level: 1400");
});

test("a draw offer stands until the user moves, and a game with a hint is not rated", async (you, {
  server,
}) => {
  await script(you, [["e7e5", { offersDraw: true }], ["b8c6"], ["g8f6", { offersDraw: true }]]);
  await you.play("e2-e4");
  await you.reads("#notice", "tabiya 1200 offers a draw");
  await you.play("g1-f3");
  await you.hasPlies(4);
  assert.equal(await you.button("Accept").count(), 0);
  await you.press("Hint");
  await you.reads("#rated", "Unrated: a hint was given");
  await you.play("f1-c4");
  await you.press("Accept");
  await you.reads("#state", "Draw by agreement");
  await eventually(async () => assert.match(await server.games(), /Result "1\/2-1\/2"/));
  assert.equal((await answer(server, "coach/rating", {})).games, 0);
});

test("it takes its time unless told not to", async (you) => {
  await script(you, [
    ["e7e5", { time: 600_000 }],
    ["e7e5", { time: 600_000 }],
  ]);
  await you.play("e2-e4");
  await you.hasPlies(2);
  await you.start(["Take a person's time over moves"]);
  await you.sees("e2, white pawn");
  await you.play("e2-e4");
  await you.page.waitForTimeout(1500);
  assert.deepEqual(await you.plies(), ["e4"]);
});

test("people's moves show beside the engine's lines", async (you, { server }) => {
  await you.load("1. e4 *");
  await you.page.getByLabel("Evaluation").check();
  await you.reads("#likely", "People");
  await you.page.locator("#likely button").first().click();
  await you.reads("#glance", "e5");
  const game = { variant: "chess", moves: ["e2e4"] };
  assert.ok((await answer(server, "move", { game, level: 1500, human: true })).manner.time >= 400);
  assert.equal((await answer(server, "move", { game, level: 1500 })).manner, null);
});

test("a draw that is agreed at once is not rated", async (you, { server }) => {
  await script(you, [["e7e5", { offersDraw: true }]]);
  await you.play("e2-e4");
  await you.reads("#rated", /^Rated/);
  await you.press("Accept");
  await you.reads("#rated", "a draw was agreed before move 30");
  await eventually(async () => assert.match(await server.games(), /Result "1\/2-1\/2"/));
  assert.equal((await answer(server, "coach/rating", {})).games, 0);
});

test("the engine's lines are of the position that is previewed", async (you) => {
  await you.load("1. e4 *");
  await you.page.getByLabel("Evaluation").check();
  await you.page.locator("#likely button").first().click();
  await you.reads("#lines li .ply", /^2\. /);
  await you.page.locator("#likely button").first().click();
  await you.reads("#glance", /1… e5\s*2\. /);
});
