// Measures how long the board takes to answer a click while the engine thinks, and the page's weight.
//
// Usage: node scripts/latency.js

import { launchBrowser, Player, startServer } from "../tests/browser/support.js";

const [browser, server] = await Promise.all([launchBrowser(), startServer()]);
try {
  const you = await Player.arrive(await browser.newContext(), server.address);
  const bytes = await you.page.evaluate(() =>
    performance.getEntries().reduce((sum, entry) => sum + (entry.decodedBodySize ?? 0), 0),
  );
  await you.start([], { Level: "3100", Minutes: "90" });
  await you.play("e2-e4");
  // From the press to the task after the next frame.
  await you.page.evaluate(() => {
    window.delays = [];
    addEventListener("pointerdown", ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => window.delays.push(performance.now() - timeStamp))),
    );
  });
  for (let round = 0; round < 20; round++) await you.click("g1", "b1");
  await you.reads("#state", "is thinking");
  const delays = (await you.page.evaluate(() => window.delays)).sort((a, b) => a - b);
  const [median, slowest] = [delays[delays.length >> 1], delays.at(-1)].map((delay) => delay.toFixed());
  console.log(
    `${delays.length} clicks: median ${median} ms, slowest ${slowest} ms; the page is ${bytes} bytes`,
  );
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
