// The package, in a browser.

import { Engine } from "./engine.js";

export * from "./engine.js";

/** @param {string | URL} [address] Of `tabiya.js`, if it and the files beside it are served from elsewhere than this module. */
export function createEngine(address = new URL("tabiya.js", import.meta.url)) {
  const worker = new Worker(address);
  return new Engine({
    post: (message) => worker.postMessage(message),
    listen(hear, fail) {
      worker.onmessage = ({ data }) => hear(data);
      worker.onerror = ({ message }) => fail(new Error(message ?? `${address} cannot be loaded`));
    },
    hold() {},
    close: () => worker.terminate(),
  });
}
