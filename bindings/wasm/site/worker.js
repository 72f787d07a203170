// Answers the board's questions, with the same Rust as `tabiya play` does.

import { ANSWER, CANCEL, LINE, PANIC, PROGRESS, REQUEST, start, text } from "../js/runtime.js";
import { fetchPacked } from "./packing.js";
import { Storage } from "./storage.js";

/**
 * @typedef {object} Letter
 * @property {WebAssembly.Module} [module] It comes first, by itself.
 * @property {number} number
 * @property {string} [path] Of a question.
 * @property {Blob | string} [body]
 * @property {boolean} [cancels]
 * @property {string} [order] To analyse.
 * @property {Blob} [network] For chess, in place of the small one.
 */
/** @typedef {{number: number, status: number, body: BodyInit}} Reply */

const CHESS = "chess-small.nnue";
const PEOPLE = "human.model";

const storage = new Storage();
/** The networks that the questions so far may need, and those that are on their way. */
const [wanted, coming] = [new Set([CHESS]), /** @type {Map<string, Promise<unknown>>} */ (new Map())];
/** @type {Map<string, Uint8Array>} */
const networks = new Map();
let isLibrarian = false;
/** Letters are handled in order. @type {Promise<unknown>} */
let turn = Promise.resolve();
/** @type {import("../js/runtime.js").Send} */
let send;

/** @type {(reply: Reply) => void} */
const reply = (reply) => postMessage(reply);

/** One that cannot be had is refused when it is read, and tried again the next time. */
async function fetchNetworks() {
  for (const name of wanted) {
    if (networks.has(name) || coming.has(name)) continue;
    const keep = (/** @type {Uint8Array} */ bytes) => networks.set(name, bytes);
    coming.set(
      name,
      fetchPacked(name, location.href)
        .then(keep)
        .finally(() => coming.delete(name)),
    );
  }
  await Promise.allSettled(coming.values());
}

/** @param {string} name */
function read(name) {
  const bytes = networks.get(name);
  if (!bytes) throw new Error(`${name} cannot be fetched`);
  return bytes;
}

/** @type {(kind: number, number: number, bytes: Uint8Array) => void} */
function hear(kind, number, bytes) {
  if (kind === PANIC) console.error(text(bytes));
  else if (kind === PROGRESS) reply({ number, status: 200, body: text(bytes) });
  else reply({ number, status: kind === ANSWER ? 200 : 500, body: /** @type {BodyInit} */ (bytes) });
}

async function prepare() {
  await fetchNetworks();
  if (isLibrarian) await storage.hold();
}

/** @param {Letter} letter */
async function handle({ module, number, path = "", body = "", cancels, order, network }) {
  if (module)
    return void (send = await start(module, {
      read,
      hear,
      prepare,
      imports: (bytes) => ({ storage: storage.imports(bytes) }),
    }));
  if (cancels) return send(CANCEL, number);
  const variant = /"variant":"(turfwars|trid)"/.exec(order ?? (typeof body === "string" ? body : ""))?.[1];
  if (variant) wanted.add(`${variant}.nnue`);
  if (network && !networks.has(CHESS)) networks.set(CHESS, new Uint8Array(await network.arrayBuffer()));
  if (order) return fetchNetworks().then(() => send(LINE, 0, order));
  wanted.add(PEOPLE);
  // A first visit starts with this, so the networks come while the visitor looks at the board.
  if (path === "is-lasting") {
    fetchNetworks();
    return reply({ number, status: 200, body: String(Boolean(await storage.handles())) });
  }

  const [route, query] = path.split("?");
  const head = JSON.stringify([
    route.split("/").map(decodeURIComponent),
    Object.fromEntries(new URLSearchParams(query)),
  ]);
  const message = new Uint8Array(await new Blob([head, "\n", body]).arrayBuffer());
  isLibrarian ||= /^(library|coach|repertoire|opponent)\//.test(route);
  // These search at once, and not in a job.
  if (["coach/review", "coach/try", "coach/reveal", "coach/hint"].includes(route)) await fetchNetworks();
  if (isLibrarian) await storage.hold();
  send(REQUEST, number, message);
}

onmessage = (/** @type {MessageEvent<Letter>} */ { data }) => {
  turn = turn
    .then(() => handle(data))
    .catch((error) => {
      if (error instanceof WebAssembly.RuntimeError) reportError(error);
      else reply({ number: data.number, status: 500, body: error.message });
    });
};
// The page hears of an error, but not of a promise that fails.
onunhandledrejection = ({ reason }) => reportError(reason);
