// The static site's stand-in for the page's `server/transport.js`: workers answer, in place of a server.
//
// One has the rules and the engine's moves, one the library, and one the analysis, so that none waits for another.
// The library is a program of its own, with the readers of files, which a first move does not need.

/** @import { Channel } from "../../../crates/board/page/server/transport.js" */
/** @import { Letter, Reply } from "./worker.js" */
import { fetchPacked } from "./packing.js";

const WARNED = "tabiya.warned";
const LARGE_NETWORK = "chess.nnue";
/** Milliseconds. For so long, on a first visit, the line is left to what the engine needs for its first move. */
const HEAD_START = 6000;
/** The routes of `library.wasm`. */
const LIBRARIANS = /^(library|coach|repertoire|opponent|read|write|export|import|lists-positions)\b/;
/** The library's questions that nobody waits for. */
const UNHURRIED = /^(library\/save|coach\/rating)/;

/** The page is in the folder above. @type {(name: string) => URL} */
const beside = (name) => new URL(`../${name}`, import.meta.url);

// Only a secure page has it.
crypto.randomUUID ??= () => /** @type {any} */ (crypto.getRandomValues(new BigUint64Array(2)).join("-"));

/** It is fetched when it is first needed, and again if that failed. @type {(name: string) => () => Promise<WebAssembly.Module>} */
function program(name) {
  /** @type {Promise<WebAssembly.Module> | undefined} */
  let compiled;
  return () =>
    (compiled ??= fetchPacked(name, beside(""))
      .then(WebAssembly.compile)
      .catch((error) => {
        compiled = undefined;
        throw error;
      }));
}

/** A worker that is started when it is first needed, and again if it has failed. */
class Helper {
  /** @type {Promise<Worker> | undefined} */
  #worker;
  #count = 0;
  /** @type {Map<number, (reply: Reply) => void>} */
  askers = new Map();

  /** @param {() => Promise<WebAssembly.Module>} compile */
  constructor(compile) {
    this.compile = compile;
  }

  /** @param {Omit<Letter, "module">} letter */
  async post(letter) {
    const module = await this.compile();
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

const [board, library] = [program("board.wasm"), program("library.wasm")];
const [player, analyst, librarian] = [new Helper(board), new Helper(board), new Helper(library)];

/** Ends the engine's head start. @type {(value?: unknown) => void} */
let hurry;
const libraryHasCome = new Promise((resolve) => (hurry = resolve)).then(library).catch(() => {});
setTimeout(() => hurry(), navigator.serviceWorker?.controller ? 0 : HEAD_START);
// A tab that is left may be closed, or its game looked for in another.
document.addEventListener("visibilitychange", () => hurry());
// It fetches all the files, for use offline.
libraryHasCome.then(() => navigator.serviceWorker?.register("service-worker.js")).catch(() => {});

export const hasLibrary = () => true;

export async function storageWarning() {
  const isLasting = await (await player.ask({ path: "is-lasting" })).json();
  if (!isLasting) return "This window cannot keep games. Before you close it, use Back up in the Library.";
  if (localStorage.getItem(WARNED) || (await navigator.storage.persisted())) return "";
  localStorage.setItem(WARNED, "yes");
  return "Games are kept in this browser, which may delete them, as a private window does. The Library can back them up.";
}

/** Firefox asks the user, so it waits until there is something to keep. */
let hasAskedToPersist = false;

/** @type {(path: string, body?: Blob | string, signal?: AbortSignal) => Promise<Response>} */
export async function post(path, body, signal) {
  if (!LIBRARIANS.test(path)) return player.ask({ path, body }, signal);
  if (!UNHURRIED.test(path)) hurry();
  const keeps = /^(library|repertoire)\/(save|import|restore|add)/.test(path);
  if (keeps && !hasAskedToPersist) {
    hasAskedToPersist = true;
    navigator.storage?.persist?.();
  }
  const warn = (/** @type {Event} */ event) => keeps && event.preventDefault();
  addEventListener("beforeunload", warn);
  await libraryHasCome;
  removeEventListener("beforeunload", warn);
  signal?.throwIfAborted();
  return librarian.ask({ path, body }, signal);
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
    network = new Blob([await fetchPacked(LARGE_NETWORK, beside(""))]);
    analyst.close("");
    if (isWanted) send(last);
  }
  /** @type {any} */
  const channel = { send };
  analyst.askers.set(0, ({ status, body }) => status === 200 && channel.onmessage({ data: body }));
  setTimeout(() => channel.onopen());
  return channel;
}
