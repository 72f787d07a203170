// An answer that follows from the state. It is asked for again whenever its question changes.

/** @import { App } from "./app.js" */
import { pause, Refusal } from "../server/api.js";

/** Milliseconds: longer than a glide, and than the time between the steps of someone in a hurry. */
const LINGERING = 200;

/**
 * For what matters less than the board: it is asked only once the question has stood for a moment.
 * @template Q, A
 * @param {(question: Q, signal: AbortSignal) => Promise<A>} fetch
 * @returns {(question: Q, signal: AbortSignal) => Promise<A>}
 */
export const lingering = (fetch) => (question, signal) =>
  pause(LINGERING, signal).then(() => fetch(question, signal));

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
   * @param {(question: Q) => A | undefined} recall An answer that is at hand, so that nothing is drawn without it.
   */
  constructor(app, fetch, recall = () => undefined) {
    this.app = app;
    this.fetch = fetch;
    this.recall = recall;
  }

  /** @param {Q | null} question With none, nothing is wanted. */
  follow(question) {
    const asked = JSON.stringify(question);
    if (asked === this.#asked) return;
    this.#waiting.abort();
    [this.#asked, this.#waiting, this.isFresh] = [asked, new AbortController(), false];
    if (question === null) return;
    const known = this.recall(question);
    if (known === undefined) this.app.launch(this.#ask(question, this.#waiting.signal));
    else [this.value, this.refusal, this.isFresh] = [known, "", true];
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
