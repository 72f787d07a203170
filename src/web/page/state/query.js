// An answer that follows from the state. It is asked for again whenever its question changes.

/** @import { App } from "./app.js" */
import { Refusal } from "../server/api.js";

/** @template Q, A */
export class Query {
  /** The last answer. It may be to an earlier question. @type {A | null} */
  value = null;
  /** Whether it, or the refusal, belongs to the last question. */
  isFresh = false;
  refusal = "";
  #asked = "";
  #waiting = new AbortController();

  /**
   * @param {Pick<App, "changed" | "launch">} app
   * @param {(question: Q, signal: AbortSignal) => Promise<A>} fetch
   */
  constructor(app, fetch) {
    this.app = app;
    this.fetch = fetch;
  }

  /** @param {Q | null} question With none, nothing is wanted. */
  follow(question) {
    const asked = JSON.stringify(question);
    if (asked === this.#asked) return;
    this.#waiting.abort();
    [this.#asked, this.#waiting, this.isFresh] = [asked, new AbortController(), false];
    if (question !== null) this.app.launch(this.#ask(question, this.#waiting.signal));
  }

  /** The answer to the last question, if it has come. */
  fresh() {
    return this.isFresh ? this.value : null;
  }

  /** For when the answer may have changed although the question has not. */
  expire() {
    this.#asked = "";
    this.app.changed();
  }

  /**
   * @param {Q} question
   * @param {AbortSignal} signal
   */
  async #ask(question, signal) {
    try {
      const value = await this.fetch(question, signal);
      signal.throwIfAborted();
      [this.value, this.refusal] = [value, ""];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      [this.value, this.refusal] = [null, error.message];
    }
    this.isFresh = true;
  }
}
