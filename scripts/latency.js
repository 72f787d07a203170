// Measures how long the board takes to draw: a click while the engine thinks, and a step through a game of
// 500 variations. It also gives the page's weight.
//
// Usage: node scripts/latency.js [chromium | firefox]

import { CONTEXTS, launchBrowser, Player, Server } from "../tests/browser/support.js";

const [PLIES, VARIATIONS, VARIATION_PLIES] = [100, 500, 6];

/** From each press to the task after the frame that shows it. */
function watch() {
  const delays = (window.delays = []);
  let pressed = null;
  for (const kind of ["pointerdown", "keydown"])
    addEventListener(kind, ({ timeStamp }) => (pressed = timeStamp), { capture: true });
  new MutationObserver(() => {
    const since = pressed;
    pressed = null;
    if (since !== null) requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - since)));
  }).observe(document.getElementById("board"), { subtree: true, childList: true });
}

async function report(you, what) {
  const delays = (await you.page.evaluate(() => window.delays.splice(0))).sort((a, b) => a - b);
  const [median, most, slowest] = [0.5, 0.95, 1].map((share) =>
    delays[Math.ceil(share * delays.length) - 1].toFixed(),
  );
  console.log(`${delays.length} ${what}: median ${median} ms, 95% within ${most} ms, slowest ${slowest} ms`);
}

/** The same game each time, with a comment on every variation. */
async function bushyGame(server) {
  const routes = async (moves) =>
    (await (await server.ask("scene", { variant: "chess", moves })).json()).routes;
  const [main, text] = [[], []];
  for (let ply = 0; ply < PLIES; ply++) {
    const choices = (await routes(main)).filter(({ san }) => !/[+#x]/.test(san));
    const [played, ...others] = Array.from(
      { length: 1 + VARIATIONS / PLIES },
      (_, n) => choices[(7 * ply + n) % choices.length],
    );
    text.push(played.san);
    for (const first of others) {
      const line = [first];
      for (
        let next;
        line.length < VARIATION_PLIES &&
        (next = (await routes([...main, ...line.map(({ move }) => move)]))[0]);
      )
        line.push(next);
      text.push(`(${line.map(({ san }) => san).join(" ")} {A comment})`);
    }
    main.push(played.move);
  }
  return `[Event "Bushy"]\n\n${text.join(" ")} *`;
}

const name = process.argv[2] ?? "chromium";
const [browser, server] = await Promise.all([launchBrowser(name), new Server().start()]);
try {
  const you = await Player.arrive(await browser.newContext(CONTEXTS[name]), server.address);
  const bytes = await you.page.evaluate(() =>
    performance.getEntries().reduce((sum, entry) => sum + (entry.decodedBodySize ?? 0), 0),
  );
  console.log(`The page is ${bytes} bytes`);
  await you.start(["Like an engine"], { Level: "3100", "Minutes each": "600" });
  await you.play("e2-e4");
  await you.page.evaluate(watch);
  for (let round = 0; round < 20; round++) await you.click("g1", "b1");
  await you.reads("#state", "is thinking");
  await report(you, "clicks while the engine thinks");

  await you.load(await bushyGame(server));
  for (const isOn of [false, true]) {
    // The page forgets the positions that it has seen.
    await you.page.reload();
    await you.page.getByLabel("Evaluation").setChecked(isOn);
    await you.press("First position");
    await you.page.waitForTimeout(500);
    await you.page.evaluate(watch);
    for (let ply = 0; ply < PLIES; ply++) await you.page.keyboard.press("ArrowRight", { delay: 150 });
    await report(
      you,
      `steps through ${(await you.plies()).length} moves, with the engine ${isOn ? "on" : "off"}`,
    );
  }
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
