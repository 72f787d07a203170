// What the engine's worker does with its messages. A string is a line of UCI, and an object is from `engine.js`.

import { ANSWER, CANCEL, LINE, PANIC, REQUEST, start, text } from "./runtime.js";

/** @typedef {{kind: number, number: number, text?: string, network?: Uint8Array}} Message */

/** What `EvalFile` is set to for a network that came as bytes. */
export const GIVEN = "given network";

/**
 * @param {Promise<WebAssembly.Module>} module
 * @param {(name: string) => Uint8Array} read
 * @param {(message: string | Message) => void} post
 * @param {() => void} quit
 * @returns {(message: string | Message | null) => void} It takes null for the end of the input.
 */
export function serve(module, read, post, quit) {
  /** @type {Uint8Array | undefined} */
  let given;
  /** @type {(kind: number, number: number, bytes: Uint8Array) => void} */
  const hear = (kind, number, bytes) => {
    if (kind === LINE)
      text(bytes)
        .slice(0, -1)
        .split("\n")
        .forEach((line) => post(line));
    else if (kind === PANIC) post(`info string error: ${text(bytes).replaceAll("\n", " ")}`);
    else if (kind === ANSWER && number === 0) quit();
    else post({ kind, number, text: text(bytes) });
  };
  const started = module.then((module) =>
    start(module, { hear, read: (name) => (name === GIVEN && given) || read(name) }),
  );
  return (message) =>
    started.then((send) => {
      if (message === null) send(CANCEL, 0);
      else if (typeof message === "string") send(LINE, 0, `${message}\n`);
      else if (message.network) given = message.network;
      else send(message.kind === CANCEL ? CANCEL : REQUEST, message.number, message.text);
    });
}
