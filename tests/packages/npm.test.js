// The npm package, installed in an empty folder. `scripts/package.sh npm` builds it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { BINARY, launchBrowser } from "../browser/support.js";
import { FileServer } from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "tabiya-"));
const archive = readdirSync("dist").find((name) => name.endsWith(".tgz"));
execFileSync("npm", ["install", "--silent", "--offline", "--prefix", folder, resolve("dist", archive)]);
writeFileSync(join(folder, "user.mjs"), 'export * from "tabiya";');
const { createEngine } = await import(join(folder, "user.mjs"));
const [engine, command] = [createEngine(), join(folder, "node_modules/.bin/tabiya")];
after(() => (engine.close(), rmSync(folder, { recursive: true })));

test("the command answers isready and stop in mid-search", async () => {
  const child = spawn(command);
  const next = { "info depth 8": "isready", readyok: "stop", bestmove: "quit" };
  const said = [];
  child.stdin.write("position startpos\ngo infinite\n");
  for await (const line of createInterface(child.stdout)) {
    const cue = Object.keys(next).find((start) => line.startsWith(start) && !said.includes(next[start]));
    if (cue) child.stdin.write(`${said[said.push(next[cue]) - 1]}\n`);
  }
  assert.deepEqual(said, ["isready", "stop", "quit"]);
});

test("with the large network it searches the same nodes as the native build", () => {
  const input = `setoption name EvalFile value ${resolve("nets/chess.nnue")}\nbench 16 1 7\n`;
  const count = (program) => String(execFileSync(program, { input })).match(/Nodes searched *: (\d+)/)[1];
  assert.equal(count(command), count(BINARY));
});

test("it plays all four games, at a level and like a person", async () => {
  for (const variant of ["chess", "chess960", "turfwars", "trid"]) {
    const legal = (await engine.legalMoves({ variant })).map(({ uci }) => uci);
    assert.ok(legal.includes((await engine.move({ variant }, { level: 1000, time: 50 })).move), variant);
  }
  assert.equal(
    (await engine.move({ moves: ["e4", "e5", "Nf3", "Nc6", "Nxe5"] }, { level: 1900, human: true })).san,
    "Nxe5",
  );
  assert.equal((await engine.move({ moves: ["f3", "e5", "g4", "Qh4"] })).move, null);
});

test("analysis streams until the loop is left, and the next request is answered", async () => {
  const ranks = new Set();
  for await (const { rank, depth } of engine.analyse({}, { lines: 2 }))
    if (ranks.add(rank) && depth > 6) break;
  assert.deepEqual([...ranks], [1, 2]);
  assert.equal((await engine.move({ moves: ["f3", "e5", "g4"] }, { depth: 4 })).san, "Qh4#");
});

test("a review gives reasons, and can be called off", async () => {
  const pgn = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0";
  await assert.rejects(engine.review(pgn, { nodes: 1e12, signal: AbortSignal.timeout(200) }), {
    name: "TimeoutError",
  });
  const { judgement, reason } = (await engine.review(pgn, { nodes: 5000 })).moves[5];
  assert.equal(judgement, "blunder");
  assert.match(reason, /Qxf7#/);
});

test("bad input is refused with its cause, and a network is loaded from bytes", async () => {
  await assert.rejects(engine.move({ moves: ["e5"] }), /e5/);
  await assert.rejects(engine.move({}, { deep: 1 }), /deep/);
  await assert.rejects(engine.loadNetwork(new Uint8Array(99)), /network/);
  const fens = ["r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 4 4"];
  const small = await engine.evaluate(fens);
  await engine.loadNetwork(readFileSync("nets/chess.nnue"));
  assert.notDeepEqual(await engine.evaluate(fens), small);
});

test("its types take a right program, and refuse a wrong one", () => {
  const check = (options) => {
    const program = `import { createEngine } from "tabiya"; (await createEngine().move({}, ${options})).san?.length;`;
    writeFileSync(join(folder, "user.mts"), program);
    execFileSync(
      resolve("node_modules/.bin/tsc"),
      "user.mts --strict --noEmit --module nodenext --target es2022".split(" "),
      { cwd: folder },
    );
  };
  check("{ level: 900 }");
  assert.throws(() => check("{ level: 'weak' }"));
});

for (const name of ["chromium", "firefox"])
  test(`${name}: a page drives it as it would Stockfish's worker, and by the API`, async (t) => {
    writeFileSync(join(folder, "index.html"), "<!doctype html><title>A page</title>");
    const [server, browser] = [await new FileServer(folder).start(), await launchBrowser(name)];
    t.after(() => browser.close().then(() => server.stop()));
    const page = await browser.newPage({ viewport: null });
    await page.goto(server.address);
    const last = await page.evaluate(() => {
      const worker = new Worker("node_modules/tabiya/tabiya.js");
      worker.postMessage("go infinite");
      return new Promise((resolve) => {
        worker.onmessage = ({ data }) => {
          if (data.startsWith("info depth 8")) worker.postMessage("isready");
          if (data === "readyok") worker.postMessage("stop");
          if (data.startsWith("bestmove")) resolve(`${crossOriginIsolated} ${data}`);
        };
      });
    });
    assert.match(last, /^false bestmove [a-h][12]/);
    const mate = await page.evaluate(async () => {
      const { createEngine } = await import(new URL("node_modules/tabiya/index.js", location.href));
      return (await createEngine().move({ moves: ["f3", "e5", "g4"] }, { depth: 4 })).san;
    });
    assert.equal(mate, "Qh4#");
  });
