// The package, under Node.

import { Worker } from "node:worker_threads";
import { Engine } from "../engine.js";

export * from "../engine.js";

/** An idle engine does not keep the process alive. */
export function createEngine() {
  const worker = new Worker(new URL("worker.js", import.meta.url), { execArgv: [] });
  return new Engine({
    post: (message) => worker.postMessage(message),
    listen: (hear, fail) => void worker.on("message", hear).on("error", fail).unref(),
    hold: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    close: () => void worker.terminate(),
  });
}
