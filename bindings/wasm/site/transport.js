// The static site's stand-in for the page's `server/transport.js`: workers answer, in place of a server.
//
// One has the rules and the engine's moves, one the library, and one the analysis, so that none waits for another.

/** @import { Channel } from "../../../crates/board/page/server/transport.js" */
/** @import { Letter, Reply } from "./worker.js" */

const WARNED = "tabiya.warned";
const LARGE_NETWORK = "chess.nnue";

/** The page is in the folder above. @type {(name: string) => URL} */
const beside = (name) => new URL(`../${name}`, import.meta.url);

// Only a secure page has it.
crypto.randomUUID ??= () => /** @type {any} */ (crypto.getRandomValues(new BigUint64Array(2)).join("-"));

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;
const compile = () =>
  (compiled ??= fetch(beside("site.wasm"))
    .then((response) => response.arrayBuffer())
    .then(WebAssembly.compile)
    .catch((error) => {
      compiled = undefined;
      throw error;
    }));

/** A worker that is started when it is first needed, and again if it has failed. */
class Helper {
  /** @type {Promise<Worker> | undefined} */
  #worker;
  #count = 0;
  /** @type {Map<number, (reply: Reply) => void>} */
  askers = new Map();

  /** @param {Omit<Letter, "module">} letter */
  async post(letter) {
    const module = await compile();
    this.#worker ??= Promise.resolve(new Worker(beside("worker.js"))).then((worker) => {
      worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) =>
        this.askers.get(data.number)?.(data);
      worker.onerror = ({ message }) => this.close(message ?? "a worker cannot be loaded");
      worker.postMessage({ module });
      return worker;
    });
    (await this.#worker).postMessage(letter);
  }

  /** @type {(letter: Omit<Letter, "number">, signal?: AbortSignal) => Promise<Response>} */
  async ask(letter, signal) {
    const number = ++this.#count;
    try {
      /** @type {Reply} */
      const { status, body } = await new Promise((resolve, reject) => {
        this.askers.set(number, resolve);
        signal?.addEventListener(
          "abort",
          () => this.askers.has(number) && reject(void this.post({ number, cancels: true })),
        );
        this.post({ ...letter, number }).catch(reject);
      });
      return new Response(body, { status });
    } finally {
      this.askers.delete(number);
    }
  }

  /** @param {string} cause */
  close(cause) {
    this.#worker?.then((worker) => worker.terminate());
    this.#worker = undefined;
    for (const [number, tell] of this.askers) tell({ number, status: 500, body: cause });
  }
}

const [player, librarian, analyst] = [new Helper(), new Helper(), new Helper()];

export const hasLibrary = () => true;

export async function storageWarning() {
  const isLasting = await (await librarian.ask({ path: "is-lasting" })).json();
  // It fetches the networks, which must not hold up the rules.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
  if (!isLasting) return "This window cannot keep games. Before you close it, use Back up in the Library.";
  if (localStorage.getItem(WARNED) || (await navigator.storage.persisted())) return "";
  localStorage.setItem(WARNED, "yes");
  return "Games are kept in this browser, which may delete them, as a private window does. The Library can back them up.";
}

/** Firefox asks the user, so it waits until there is something to keep. */
let hasAskedToPersist = false;

/** @type {(path: string, body?: Blob | string, signal?: AbortSignal) => Promise<Response>} */
export function post(path, body, signal) {
  if (/^(library|repertoire)\/(save|import|restore|add)/.test(path) && !hasAskedToPersist) {
    hasAskedToPersist = true;
    navigator.storage?.persist?.();
  }
  return (/^(library|coach|repertoire|opponent)\//.test(path) ? librarian : player).ask(
    { path, body },
    signal,
  );
}

/** Analysis starts with the small network, and goes on with the large one once that has come. @returns {Channel} */
export function connect() {
  /** @type {Promise<unknown> | undefined} */
  let fetching;
  /** @type {Blob | undefined} */
  let network;
  let [last, isWanted] = ["", false];
  const send = (/** @type {string} */ order) => {
    [last, isWanted] = [order, JSON.parse(order).game !== null];
    analyst.post({ number: 0, order, network }).catch(() => {});
    if (isWanted && !Reflect.get(navigator, "connection")?.saveData) fetching ??= upgrade().catch(() => {});
  };
  async function upgrade() {
    const response = await fetch(beside(LARGE_NETWORK));
    if (!response.ok) return;
    network = await response.blob();
    analyst.close("");
    if (isWanted) send(last);
  }
  /** @type {any} */
  const channel = { send };
  analyst.askers.set(0, ({ status, body }) => status === 200 && channel.onmessage({ data: body }));
  setTimeout(() => channel.onopen());
  return channel;
}
