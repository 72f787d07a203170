// Runs tabiya's WebAssembly. `../src/lib.rs` is the other end.
//
// A search is a job, which Binaryen's Asyncify lets us pause. That is how `stop` gets through with no second thread.

/** The kinds of message. */
export const [LINE, REQUEST, CANCEL, ANSWER, REFUSAL, PROGRESS, PANIC] = Array(7).keys();

/** Milliseconds: for which a job runs at a time, and for which one rests. */
const SLICE = 12;
const REST = 4;
const PAGE = 1 << 16;
/** For the locals of a paused job. */
const PAUSE_PAGES = 16;
const [UNWINDING, REWINDING] = [1, 2];

/**
 * @typedef {object} Surroundings
 * @property {(name: string) => Uint8Array} read A network. It throws if there is none.
 * @property {(kind: number, number: number, bytes: Uint8Array) => void} hear It must not send.
 * @property {() => Promise<unknown>} [prepare] It is waited for before a job starts or goes on.
 * @property {(bytes: (start: number, length: number) => Uint8Array) => WebAssembly.Imports} [imports]
 */
/** @typedef {(kind: number, number: number, content?: string | Uint8Array) => void} Send */

/** @type {(bytes: Uint8Array) => string} */
export const text = (bytes) => new TextDecoder().decode(bytes);

/** Lets the messages that have come be handled. A timer would take 4 ms. @returns {Promise<unknown>} */
function breathe() {
  return new Promise((resolve) => {
    if ("setImmediate" in globalThis) return Reflect.get(globalThis, "setImmediate")(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** @type {(module: WebAssembly.Module, surroundings: Surroundings) => Promise<Send>} */
export async function start(module, { read, hear, prepare, imports }) {
  const bytes = (/** @type {number} */ start, /** @type {number} */ length) =>
    new Uint8Array(memory.buffer, start >>> 0, length);
  /** @type {Uint8Array} */
  let opened;
  /** When the job is due for a pause. */
  let deadline = Infinity;
  let [isResting, isPaused, isWorking] = [false, false, false];

  const embedder = {
    /** @param {number} rests */
    stopwatch(rests) {
      const now = performance.now();
      if (wasm.asyncify_get_state() === REWINDING) wasm.asyncify_stop_rewind();
      else if (now > deadline || (rests && deadline < Infinity)) {
        isResting = Boolean(rests);
        wasm.asyncify_start_unwind(locals);
      }
      return now;
    },
    unix_time: Date.now,
    entropy: () => crypto.getRandomValues(new BigInt64Array(1))[0],
    /** @type {(...numbers: number[]) => void} */
    send: (kind, number, start, length) => hear(kind, number, bytes(start, length).slice()),
    /** @type {(start: number, length: number) => number} */
    open(start, length) {
      try {
        return (opened = read(text(bytes(start, length)))).length;
      } catch (error) {
        return -(opened = new TextEncoder().encode(
          error instanceof Error ? error.message : "it cannot be read",
        )).length;
      }
    },
    /** @param {number} start */
    take(start) {
      bytes(start, opened.length).set(opened);
      opened = new Uint8Array();
    },
  };
  const { exports } = await WebAssembly.instantiate(module, { embedder, ...imports?.(bytes) });
  const wasm = /** @type {Record<string, (...numbers: number[]) => number>} */ (exports);
  const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  const locals = memory.grow(PAUSE_PAGES) * PAGE;
  new Uint32Array(memory.buffer, locals, 2).set([locals + 8, locals + PAUSE_PAGES * PAGE]);

  async function work() {
    isWorking = true;
    do {
      if (prepare) await prepare();
      if (isPaused) wasm.asyncify_start_rewind(locals);
      deadline = performance.now() + SLICE;
      wasm.work();
      [deadline, isPaused] = [Infinity, wasm.asyncify_get_state() === UNWINDING];
      if (!isPaused) continue;
      wasm.asyncify_stop_unwind();
      wasm.poll(1);
      await (isResting ? new Promise((resolve) => setTimeout(resolve, REST)) : breathe());
    } while (isPaused || wasm.poll(0));
    isWorking = false;
  }

  return (kind, number, content = "") => {
    const message = typeof content === "string" ? new TextEncoder().encode(content) : content;
    bytes(wasm.input(message.length), message.length).set(message);
    wasm.receive(kind, number);
    if (wasm.poll(Number(isPaused)) && !isWorking) work();
  };
}
