// Two tabs, the command line, kills and restores, at random. Nothing that was confirmed as saved may be lost.
//
// A tab is the page's whole state without its views, against a real server. STEPS and SEED choose another run.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate as turn } from "node:timers/promises";
import { NewGame } from "../../crates/board/page/dialogs/new-game.js";
import { ask } from "../../crates/board/page/server/api.js";
import { App } from "../../crates/board/page/state/app.js";
import { unflattenParts } from "../../crates/board/page/state/game.js";
import { course } from "../../crates/board/page/state/merge.js";
import { Settings } from "../../crates/board/page/state/settings.js";
import { stash, unstash } from "../../crates/board/page/state/stash.js";
import { BINARY, Server } from "./support.js";

// Debian's Node lacks it.
Promise.withResolvers ??= () => {
  const parts = {};
  return Object.assign(parts, { promise: new Promise((resolve) => (parts.resolve = resolve)) });
};

const STEPS = Number(process.env.STEPS ?? 2000);
let seed = Number(process.env.SEED ?? 1);
const below = (count) => Math.floor(((seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647) * count);
const pick = (items) => items[below(items.length)];

function storage() {
  const items = new Map();
  return { getItem: (key) => items.get(key) ?? null, setItem: (key, value) => items.set(key, value) };
}

async function openTab(session) {
  const settings = new Settings(storage());
  settings.set({ analyse: false });
  const app = new App({ settings, socket: { send() {} }, hasLibrary: true, draw() {} });
  await app.resume(await unstash(session, (id) => app.keeper.open(id)));
  return app;
}

/** Each game's moves and result, by its id, as the last save that was confirmed had them. */
class Ledger {
  saves = new Map();
  faults = [];
  count = 0;

  confirm({ id, games, state }, revision) {
    // The main line of a study is its owner's to change.
    const { play, isImported } = JSON.parse(state);
    if (!play && !isImported) return;
    const [known, steps] = [this.saves.get(id), course(unflattenParts(games))];
    if (known?.revision >= revision) return;
    if (known && !startsWith(steps, known.steps)) this.faults.push(`${known.steps} became ${steps}`);
    this.saves.set(id, { revision, steps });
    this.count++;
  }
}

const startsWith = (steps, start) => start.every((step, place) => steps[place] === step);

test(`${STEPS} random steps lose no game, move or result`, async (t) => {
  const [server, ledger, imported, realFetch] = [await new Server().start(), new Ledger(), [], fetch];
  let [waiting, isOver] = [0, false];
  globalThis.fetch = async (path, request) => {
    if (isOver) return new Promise(() => {});
    waiting++;
    try {
      const response = await realFetch(new URL(path, server.address), request);
      const text = await response.text();
      const { status, revision } = path.endsWith("library/save") && response.ok ? JSON.parse(text) : {};
      if (status === "saved") ledger.confirm(JSON.parse(request.body), revision);
      return new Response(text, response);
    } finally {
      waiting--;
    }
  };
  t.after(() => ((isOver = true), server.stop()));
  const calm = async () => {
    for (let quiet = 0; quiet < 3; quiet = waiting > 0 ? 0 : quiet + 1) await turn();
  };
  const file = (name) => join(server.folder, name);
  const run = (...words) => String(execFileSync(BINARY, ["library", ...words, "--library", server.library]));

  const sessions = [storage(), storage()];
  const tabs = await Promise.all(sessions.map(openTab));
  const analysing = (app) => (app.mode.name === "analyse" ? app.mode : app.enter("analyse"));
  const playing = (app) => (app.mode.name === "play" ? app.mode : app.enter("play"));
  const move = (app) => {
    const hand = app.mode.hand?.();
    const routes = hand?.picture().scene.routes ?? [];
    const { steps = [] } = routes.find(({ san }) => san.endsWith("#") && below(2)) ?? pick(routes) ?? {};
    if (steps.at(-1)?.kind !== "own-goal") steps.forEach(({ target }) => hand.choose(target));
  };
  const actions = [
    [30, move],
    [8, (app) => (playing(app).isStandingBy ? app.launch(app.mode.proceed()) : move(app))],
    [
      2,
      async (app) => {
        const dialog = (app.dialog = new NewGame(app, null));
        Object.assign(dialog.form, {
          opponent: "person",
          variant: pick(["chess", "chess", "turfwars", "trid"]),
          half: "600",
        });
        await dialog.start();
      },
    ],
    [
      5,
      async (app, place) => {
        const id = below(4) ? tabs[1 - place].desk.game.id : pick([...ledger.saves.keys()]);
        if (ledger.saves.has(id)) app.open(await app.fetch(id));
      },
    ],
    [
      2,
      (app) =>
        playing(app).people().length > 0 &&
        (app.launch(app.mode.resign()), app.question.answer(pick(app.question.answers))),
    ],
    // In a game that is not over, taking back is meant to remove moves.
    [3, (app) => app.desk.game.play?.ending && app.launch(playing(app).takeBack())],
    [4, (app) => analysing(app).comment(`note ${below(1000)}`)],
    [4, (app) => (analysing(app), app.desk[pick(["back", "back", "forward", "first"])]())],
    [3, (app) => analysing(app)[pick(["remove", "promote"])]()],
    [3, (app) => (analysing(app), app.desk[pick(["undo", "redo"])]())],
    [1, (app) => void app.enter("set-up")],
    [3, (app) => app.sync()],
    [
      1,
      async (app, place) => {
        stash(sessions[place], app.tab());
        app.enter("library");
        app.hasLibrary = false;
        tabs[place] = await openTab(sessions[place]);
      },
    ],
  ];
  const chores = [
    () => {
      const pgn = `[White "Guest ${imported.length}"] 1. ${pick(["e4 e5", "d4 d5"])} ${pick(["1-0", "0-1", "*"])}`;
      writeFileSync(file("new.pgn"), pgn);
      run("import", file("new.pgn"));
      imported.push(pgn);
    },
    () => (writeFileSync(file("all.pgn"), run("export") + "1. c4 *"), run("import", file("all.pgn"))),
    () => run("backup", file("backup")),
    () => existsSync(file("backup")) && run("restore", file("backup")),
    () => server.kill().then(() => server.start()),
  ];
  const deck = actions.flatMap(([weight, action]) => Array(weight).fill(action));
  // The first game is against the engine.
  for (const [place, app] of tabs.entries()) await actions[2][1](app, place);

  for (let step = 0; step < STEPS; step++) {
    const [place, app] = pick([...tabs.entries()]);
    if (below(100) === 0) await pick(chores)();
    else await pick(deck)(app, place);
    app.changed();
    // Otherwise the next step races with this one's saves.
    await (below(4) ? calm() : turn());
  }

  await Promise.all(tabs.map((app) => app.keeper.sync(app.desk.game)));
  await server.kill().then(() => server.start());
  assert.deepEqual(ledger.faults, []);
  for (const [id, { steps }] of ledger.saves) {
    const { entry } = await ask("library/open", { id });
    assert.ok(startsWith(course(unflattenParts(entry.games)), steps), id);
  }
  const games = await server.games();
  for (const pgn of imported)
    assert.ok(
      games.includes(pgn.replace("] ", '] [Black "?"] [Result "' + pgn.split(" ").at(-1) + '"] ')),
      pgn,
    );
  assert.match(run("check"), /no damage/);
  assert.ok(ledger.count > STEPS / 10, `only ${ledger.count} saves`);
  t.diagnostic(`${ledger.count} saves of ${ledger.saves.size} games, and ${imported.length} imports`);
});
