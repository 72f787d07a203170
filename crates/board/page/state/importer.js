// Games on their way into the library.

/** @import { Account, Imported } from "../types.js" */
/** @import { App } from "./app.js" */
import { ask, pause, Refusal } from "../server/api.js";

const POLL = 250;

export class Importer {
  /** While one is under way. @type {{share: number, games: number, waits?: boolean} | null} */
  progress = null;
  /** What came of the last, until it is dismissed. @type {Imported | null} */
  report = null;
  /** The last, and its collection. */
  #last = { file: new Blob(), collection: "" };
  #running = new AbortController();

  /** @param {Pick<App, "changed" | "launch">} app */
  constructor(app) {
    this.app = app;
  }

  /** If the server dies the file is sent again, and what was already stored is skipped. @param {Blob} file */
  run(file, collection = "", encoding = "utf-8") {
    this.#last = { file, collection };
    return this.#run(file.size, (id, signal) =>
      ask(["library/import", id], file, signal, { encoding, collection }),
    );
  }

  /** From Lichess or Chess.com. @param {{account: Account} | {link: string}} source */
  fetch(source, collection = "") {
    return this.#run(Infinity, (id, signal) => ask(["library/fetch", id], source, signal, { collection }));
  }

  /** Mends the games of the last file that were read in the wrong encoding. @param {string} encoding */
  again(encoding) {
    return this.run(this.#last.file, this.#last.collection, encoding);
  }

  /** @type {(size: number, send: (id: string, signal: AbortSignal) => Promise<Imported>) => Promise<Imported>} */
  async #run(size, send) {
    if (this.progress) throw new Refusal("other games are being imported");
    const [id, { signal }] = [crypto.randomUUID(), (this.#running = new AbortController())];
    [this.progress, this.report] = [{ share: 0, games: 0 }, null];
    this.app.launch(this.#watch(id, size, signal));
    try {
      return await send(id, signal);
    } finally {
      this.stop();
    }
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
      if (found) this.progress = { ...found, share: found.bytes / size };
    }
  }
}
