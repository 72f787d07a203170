// The static site, in both browsers. `scripts/package.sh site` builds it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, eventually, withBrowser } from "../browser/support.js";
import { FileServer } from "./support.js";

const MATE = '[White "Ann"] [Black "Bob"] 1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0';

class Site extends FileServer {
  constructor() {
    super("dist/site");
  }
}

const isInstalled = ({ page }) =>
  eventually(async () => assert.ok(await page.evaluate(() => Boolean(navigator.serviceWorker.controller))));

async function isListed(player, text) {
  await player.press("Library");
  await player.reads("#found", text);
}

for (const name of ["chromium", "firefox"]) {
  const test = withBrowser(name, Site);

  test("a game goes on, and is reviewed and practised, after the server has stopped", async (you, {
    server,
  }) => {
    await you.start([]);
    await you.play("e2-e4");
    await you.hasPlies(2);
    assert.deepEqual(
      server.served.filter((file) => /(chess|turfwars|trid)\.nnue/.test(file)),
      [],
    );
    await isInstalled(you);
    await server.kill();

    await you.page.reload();
    await you.hasPlies(2);
    await you.play("d1-e2");
    await you.hasPlies(4);
    await you.load(MATE);
    await you.press("Coach");
    await you.page.getByLabel("Player", { exact: true }).selectOption("Bob");
    await you.press("Review 1 game");
    await you.reads("#priorities", "3... Nf6??");
    await you.button("Practise this").first().click();
    await you.reads("#task", "Black to play");
    await you.click("g7", "g6");
    await you.reads("#feedback", /Solved/);
    await you.page.reload();
    await isListed(you, "2 games");
  });

  test("positions are analysed, and the other games are played", async (you) => {
    await you.load("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1");
    await you.page.getByLabel("Evaluation").check();
    await you.reads("#lines", /Ra8#/);
    await you.page.getByLabel("Evaluation").uncheck();
    await you.start(["Turf Wars"]);
    await you.hasPlies(1);
    await you.play("b1-a3");
    await you.hasPlies(3);
    await you.start(["Tri-D chess"]);
    await you.play("d3-d4");
    await you.hasPlies(2);
  });

  test("two tabs lose no move", async (you, { arrive }) => {
    await you.start(["Two people"]);
    await you.play("d2-d4");
    await isListed(you, "1 game");
    await you.press("Play");
    const other = await arrive();
    await isListed(other, "1 game");
    await other.page.getByRole("button", { name: /Player 1/ }).click();
    await you.page.evaluate(() =>
      addEventListener("focus", (event) => event.stopImmediatePropagation(), true),
    );
    await other.play("d7-d5 c2-c4");
    await other.saved("pgn");
    await you.page.bringToFront();
    await you.play("g8-f6");
    await you.reads("#notice", "changed in another tab");
    await other.page.reload();
    await other.reads("#moves", /d5.*Nf6.*c4/);
  });
}

const test = withBrowser("chromium", Site);

test("a backup of the site opens on the desktop, and the reverse", async (you, { server }) => {
  const [mine, theirs, pgn] = ["mine.sqlite", "theirs.sqlite", "more.pgn"].map((name) =>
    join(server.folder, name),
  );
  const desktop = (...words) =>
    String(execFileSync(BINARY, ["library", ...words, "--library", mine], { stdio: "pipe" }));
  await you.load(MATE);
  await isListed(you, "1 game");
  writeFileSync(mine, (await you.download("Back up")).buffer);
  desktop("check");
  assert.match(desktop("export"), /Qxf7#/);

  writeFileSync(pgn, '[White "Cy"] 1. d4 d5 *');
  desktop("import", pgn);
  desktop("backup", theirs);
  await you.page.getByLabel("Restore a backup").setInputFiles(theirs);
  await you.reads("#notice", "1 game restored");
  await you.reads("#found", "2 games");
});

test("with a full quota it says that a game is not saved, and saves it once there is room", async (you, {
  server,
}) => {
  await you.load(MATE);
  await isListed(you, "1 game");
  const [browser, { origin }] = [await you.page.context().newCDPSession(you.page), new URL(server.address)];
  await browser.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await you.start(["Two people"]);
  await you.play("d2-d4");
  await you.reads("#offline", "not saved");
  assert.match(await you.saved("pgn"), /1\. d4/);

  await browser.send("Storage.overrideQuotaForOrigin", { origin });
  await you.play("d7-d5");
  await isListed(you, "2 games");
  await you.page.reload();
  await you.reads("#found", "2 games");
});

test("a window that may forget its games says so", (you) => you.reads("#notice", /may delete them/));

test("a new version takes over whole, once the old one's tabs are closed", async (you, {
  server,
  arrive,
}) => {
  await you.load(MATE);
  await isInstalled(you);
  const [root, old] = [
    join(server.folder, "new"),
    readdirSync(server.root).find((name) => name.startsWith("files-")),
  ];
  cpSync(server.root, (server.root = root), { recursive: true });
  renameSync(join(root, old), join(root, "files-new"));
  for (const name of ["index.html", "service-worker.js", "manifest.json"])
    writeFileSync(join(root, name), readFileSync(join(root, name), "utf8").replaceAll(old, "files-new"));
  const versions = ({ page }) =>
    page.evaluate(() => [
      ...new Set(
        performance.getEntriesByType("resource").flatMap(({ name }) => name.match(/files-\w+/) ?? []),
      ),
    ]);

  await you.page.reload();
  await isListed(you, "1 game");
  assert.deepEqual(await versions(you), [old]);
  await eventually(async () =>
    assert.ok(
      await you.page.evaluate(async () => Boolean((await navigator.serviceWorker.getRegistration()).waiting)),
    ),
  );
  await you.page.close();
  await eventually(async () => {
    const later = await arrive();
    await isListed(later, "1 game");
    assert.deepEqual(await versions(later).finally(() => later.page.close()), ["files-new"]);
  });
});
