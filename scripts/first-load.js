// Measures a first visit to the static site, at 10 Mbit/s and with its files compressed: node scripts/first-load.js

import { launchBrowser, Player } from "../tests/browser/support.js";
import { FileServer } from "../tests/packages/support.js";

const BYTES_A_SECOND = 10e6 / 8;

const [browser, server] = [await launchBrowser(), await new FileServer("dist/site", BYTES_A_SECOND).start()];
const [context, since] = [
  await browser.newContext(),
  (start) => `${((performance.now() - start) / 1000).toFixed(1)} s`,
];
const start = performance.now();
const you = await Player.arrive(context, server.address);
console.log(`The board can be moved on after ${since(start)}`);
await you.play("e2-e4");
await you.hasPlies(2);
console.log(`The engine has moved after ${since(start)}, and ${(server.bytes / 1e6).toFixed(2)} MB`);
await browser.close();
await server.stop();
