// A club player's week, from fetching their games to sparring with Saturday's opponent.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { inspect, PHONE } from "./screens.js";
import { eventually, Server, withBrowser } from "./support.js";

const game = (white, black, moves, day) =>
  `[Event "Rated rapid game"]\n[White "${white}"]\n[Black "${black}"]\n[WhiteElo "1500"]\n[BlackElo "1550"]\n` +
  `[UTCDate "2026.12.1${day}"]\n[UTCTime "10:00:00"]\n[TimeControl "600+0"]\n\n1. ${moves}\n\n`;

const ANSWERS = {
  "/api/games/user/ann": game("ann", "x", "e4 e5 Bc4 Nf6 1-0", 1) + game("ann", "y", "e4 c6 d4 d5 0-1", 2),
  "/api/games/user/ray": [1, 2, 3].map((day) => game("z", "ray", "e4 e5 Nf3 Qh4 Nxh4 1-0", day)).join(""),
  "/api/study/study123.pgn": "1. e4 e5 2. Nf3 (2. Ba6) Nc6 3. Bc4 *",
};

/** With a stand-in for Lichess. */
class Connected extends Server {
  requests = [];

  async start() {
    this.site = createServer(({ url }, response) => {
      const answer = ANSWERS[url.split("?")[0]];
      this.requests.push(url);
      response.writeHead(answer ? 200 : 404).end(answer);
    }).listen(0, "127.0.0.1");
    await once(this.site, "listening");
    return super.start({ TABIYA_LICHESS: `http://127.0.0.1:${this.site.address().port}` });
  }

  stop() {
    this.site.close();
    return super.stop();
  }
}

const test = withBrowser("chromium", Connected);

async function week(you, { server }) {
  const fill = (label, text) => you.page.getByLabel(label, { exact: true }).fill(text);
  const move = async (from, to) => {
    await you.at(from).and(you.page.locator(".live")).waitFor();
    await you.click(from, to);
  };

  await you.press("Library");
  await fill("Account", "nobody");
  assert.deepEqual(server.requests, []);
  await you.press("Fetch");
  await you.reads("#notice", "Lichess has no player 'nobody'");
  await fill("Account", "ann");
  await you.press("Fetch");
  await you.reads("#import-report", "2 games added");
  await you.press("Load");
  await fill("PGN or FEN", [1, 2, 3].map((day) => game("p", "q", "e4 c6 d4 d5 1-0", day)).join(""));
  await you.page.locator("#dialog").getByLabel("Collection").fill("Reference");
  await you.press("Load");
  await you.reads("#found", "3 games");
  await you.page.getByLabel("Collection", { exact: true }).selectOption("My games");
  await you.press("More filters");
  await fill("Men on squares", "Bc4 nf6");
  await you.reads("#found", "1 game");
  await inspect(you, "week-library");

  await you.press("Repertoire");
  await fill("Moves, or a link to a study", "1. e4 e4");
  await you.press("Add");
  await you.reads("#notice", "line 1: 'e4' is not a legal move");
  await fill("Moves, or a link to a study", "https://lichess.org/study/study123");
  await you.press("Add");
  await you.reads("#notice", "After 1. e4 e5 you now have Nf3 and Ba6");
  await you.reads("#sheet", "You left with 2. Bc4, in place of Nf3 or Ba6");
  await you.reads("#sheet", "Your opponent left with 1... c6");
  await you.press("Check my moves");
  await you.reads('[aria-label="Faults"]', /2\. Ba6Blunder.*bishop/);
  await you.reads('[aria-label="Gaps"]', /rated 1500.*1\. e4 c6In \d+% of your games \(4 of 5 games in/);
  await inspect(you, "week-repertoire");
  await you.press("Remove Ba6");
  await you.reads("#size", "3 positions, along 1 line");

  await you.press("Drill");
  await move("e2", "e4");
  await you.sees("e5, black pawn");
  await move("f1", "c4");
  await you.reads("#feedback", "Your move is Nf3");
  await inspect(you, "week-drill");
  await move("g1", "f3");
  await you.sees("c6, black knight");
  await move("f1", "c4");
  await you.reads("#feedback", "comes back in 10 minutes");
  await you.press("Next line");
  await you.reads("#status", /That is all for now.*in 10 minutes/);

  await you.press("Back to the repertoire", "1. e4 c6");
  await you.reads("#explorer", /d4475%15252026/);
  await you.press("Filters");
  await you.page.getByLabel("Collection", { exact: true }).selectOption("Reference");
  await you.reads("#explorer", /d43100%/);
  await you.play("d2-d4");
  await you.page.getByRole("group", { name: "As White" }).getByRole("button", { name: "Add line" }).click();
  await you.reads("#notice", "2 moves added");
  await inspect(you, "week-explorer");

  await you.press("Prepare");
  await fill("Name", "ray");
  await you.press("Look up");
  await you.reads("#opponent", "no game of 'ray'");
  await you.press("Fetch from Lichess");
  await you.reads("#opponent", "ray, rated 1550: 3 games");
  await you.reads(
    '[aria-label="They have Black"]',
    "They keep going wrong with 2... Qh4?? Answer with Nxh4. (3 games)",
  );
  await inspect(you, "week-prepare");
  await you.press("Spar as White");
  await you.play("e2-e4");
  await you.hasPlies(2);
  await you.play("g1-f3");
  await you.reads("#notice", "ray played Qh4 in 3 of 3 games");
  await inspect(you, "week-spar");
  await you.play("f3-h4");
  await eventually(async () =>
    assert.match(await server.moves(), /"tabiya 1550 as ray".* 3\. Nxh4 (\S+ \*|1-0)/),
  );

  await server.kill();
  await Server.prototype.start.call(server);
  await you.page.reload();
  await you.press("Coach");
  await you.reads("#reviewed", "of 3 games");
  await you.press("Repertoire");
  await you.reads("#size", "4 positions, along 2 lines");
  const { buffer } = await you.download("Download PGN");
  assert.match(String(buffer), /1\. e4 e5 \( 1\.\.\. c6 2\. d4 \) 2\. Nf3 Nc6 3\. Bc4/);
}

test("a player's whole week, on a phone", week, PHONE);
if (process.env.SHOTS) test("the same on a desktop", week);
