// Keeps the browser's address and history in step with the page. A new mode or game is a new entry, and a step in a game is not.

/** @import { App } from "./state/app.js" */
/** @import { Desk } from "./state/desk.js" */
import { addressOf, visit } from "./state/address.js";
import { isBlank } from "./state/game.js";

/** Milliseconds. Browsers refuse to change the address many times a second. */
const DELAY = 350;

/** What the newest entry shows. There is none while an address is being visited. @type {{mode: string, desk: Desk, address: string} | null} */
let entry = null;
let timer = 0;

/** @type {(address: string) => void} */
const replace = (address) => void (address !== location.hash && history.replaceState(null, "", address));

/** @param {App} app */
export function record(app) {
  if (!entry) return;
  const [old, now] = [entry, { mode: app.mode.name, desk: app.desk, address: addressOf(app) }];
  const isNew = now.mode !== old.mode || (now.desk !== old.desk && !isBlank(old.desk.game));
  entry = now;
  if (now.address === old.address) return;
  clearTimeout(timer);
  if (!isNew) return void (timer = setTimeout(() => replace(now.address), DELAY));
  replace(old.address);
  history.pushState(null, "", now.address);
}

/** @type {(app: App, isVisited: boolean) => Promise<void>} */
export async function arrive(app, isVisited) {
  clearTimeout(timer);
  entry = null;
  try {
    if (isVisited) await visit(app, location.hash);
  } finally {
    entry = { mode: app.mode.name, desk: app.desk, address: addressOf(app) };
    replace(entry.address);
  }
}
