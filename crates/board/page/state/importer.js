// A file on its way into the library.

/** @import { Imported } from "../types.js" */
/** @import { App } from "./app.js" */
import { ask, pause, Refusal } from "../server/api.js";

const POLL = 250;

export class Importer {
  /** While one is under way. @type {{share: number, games: number} | null} */
  progress = null;
  /** What came of the last, until it is dismissed. @type {Imported | null} */
  report = null;
  /** The last. */
  #file = new Blob();
  #running = new AbortController();

  /** @param {Pick<App, "changed" | "launch">} app */
  constructor(app) {
    this.app = app;
  }

  /** If the server dies the file is sent again, and what was already stored is skipped. @param {Blob} file */
  async run(file, encoding = "utf-8") {
    if (this.progress) throw new Refusal("another file is being imported");
    const [id, { signal }] = [crypto.randomUUID(), (this.#running = new AbortController())];
    [this.progress, this.report] = [{ share: 0, games: 0 }, null];
    this.#file = file;
    this.app.launch(this.#watch(id, file.size, signal));
    try {
      return await ask(["library/import", id], file, signal, { encoding });
    } finally {
      this.stop();
    }
  }

  /** Mends the games of the last file that were read in the wrong encoding. @param {string} encoding */
  again(encoding) {
    return this.run(this.#file, encoding);
  }

  /** The games so far stay. */
  stop() {
    this.#running.abort();
    this.progress = null;
    this.app.changed();
  }

  /** @type {(id: string, size: number, signal: AbortSignal) => Promise<never>} */
  async #watch(id, size, signal) {
    for (;;) {
      this.app.changed();
      await pause(POLL, signal);
      const found = await ask("library/progress", { id }, signal);
      if (found) this.progress = { share: found.bytes / size, games: found.games };
    }
  }
}
