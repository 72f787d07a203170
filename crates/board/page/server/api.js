// Asking the server.

/** @import * as T from "../types.js" */
import { post } from "./transport.js";

/**
 * Each route's question and answer.
 * @typedef {{
 *   start: [T.Toss, T.Start],
 *   scene: [T.Played, T.Scene],
 *   premoves: [T.Played, T.Step[][]],
 *   advice: [T.Attempt, T.Advice],
 *   compose: [T.Composition, T.Start],
 *   spell: [T.Played, T.Ply[]],
 *   score: [T.Standing, T.Scored],
 *   read: [T.Text, T.FlatGame[]],
 *   write: [T.FlatGame[], T.Text],
 *   export: [T.Sheet[], T.Text],
 *   import: [Blob, T.Contents],
 *   "lists-positions": [Blob, boolean],
 *   move: [T.Turn, T.Choice],
 *   draw: [T.Offer, T.Reply],
 *   lines: [T.Study, T.Lines],
 *   "plain-review": [T.Played, T.GameReview],
 *   likely: [T.Poll, T.LikelyMove[]],
 *   "library/open": [T.Wanted, T.Opened],
 *   "library/save": [T.Kept, T.Saved],
 *   "library/delete": [{ids: string[]}, number],
 *   "library/restore": [{ids: string[]}, number],
 *   "library/list": [T.Page, T.Listing],
 *   "library/explore": [T.Filter, T.Continuation[]],
 *   "library/players": [object, T.KnownPlayer[]],
 *   "library/import": [Blob, T.Imported],
 *   "library/restore-backup": [Blob, T.Restored],
 *   "library/progress": [T.Wanted, T.ImportProgress | null],
 *   "library/fetch": [{account: T.Account} | {link: string}, T.Imported],
 *   "library/accounts": [object, T.Account[]],
 *   "library/collections": [object, T.Collection[]],
 *   "library/remove-collection": [{name: string}, number],
 *   "library/names": [object, T.OwnNames],
 *   "library/set-names": [string[], T.OwnNames],
 *   "repertoire/size": [T.Book, T.RepertoireSize],
 *   "repertoire/moves": [T.Played, T.BookMoves],
 *   "repertoire/add": [Blob, T.Added],
 *   "repertoire/add-line": [T.BookLine, T.Added],
 *   "repertoire/add-games": [T.Book, T.Added],
 *   "repertoire/remove": [T.BookLine, null],
 *   "repertoire/check": [T.Book, T.OpeningFault[]],
 *   "repertoire/gaps": [T.Book, T.Gaps],
 *   "repertoire/deviations": [T.Book, T.Deviation[]],
 *   "repertoire/drill": [T.Book, T.Drill],
 *   "repertoire/answer": [T.Recall, T.DrillAnswer],
 *   "opponent/prepare": [T.Filter, T.Dossier],
 *   "opponent/move": [T.Sparring, T.SparMove | null],
 *   "coach/review": [T.Wanted, T.ReviewState],
 *   "coach/start-review": [T.Wanted, T.ReviewProgress],
 *   "coach/review-all": [{filter: T.Filter}, T.ReviewProgress],
 *   "coach/progress": [object, T.ReviewProgress],
 *   "coach/stop": [object, T.ReviewProgress],
 *   "coach/weaknesses": [{filter: T.Filter}, T.Assessment],
 *   "coach/rating": [object, T.OwnRating],
 *   "coach/practice": [T.PuzzleChoice, T.Practice],
 *   "coach/try": [T.PuzzleLine, T.TryAnswer],
 *   "coach/hint": [T.Plea, T.Hint],
 *   "coach/reveal": [T.PuzzleLine, T.Revealed],
 *   "coach/load-set": [Blob, T.LoadedSet],
 *   "coach/remove-set": [{set: string}, null],
 * }} Routes
 */

const RETRY_DELAY = 500;

/** The server's reason for not answering, in words for the player. */
export class Refusal extends Error {}

/** Why each question that cannot get through is still waiting. It sends `change`. */
export const delays = Object.assign(new EventTarget(), {
  causes: /** @type {Map<object, string>} */ (new Map()),
});

/**
 * @param {object} question
 * @param {string} [cause] Without one it waits no longer.
 */
function delay(question, cause) {
  if (delays.causes.get(question) === cause) return;
  if (cause) delays.causes.set(question, cause);
  else delays.causes.delete(question);
  delays.dispatchEvent(new Event("change"));
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} [signal]
 */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal?.throwIfAborted();
}

/**
 * Keeps asking while the server is away or busy, so that a game outlasts a restart.
 * @param {string} path
 * @param {object} question A file is sent as it is, and anything else as JSON.
 * @param {AbortSignal} [signal] Aborting it stops the server's work.
 * @returns {Promise<string>}
 */
async function send(path, question, signal) {
  const body = question instanceof Blob ? question : JSON.stringify(question);
  const request = {};
  try {
    for (;;) {
      const response = await post(path, body, signal).catch(() => null);
      const text = await response?.text().catch(() => undefined);
      signal?.throwIfAborted();
      if (text !== undefined && response?.ok) return text;
      if (text !== undefined && response?.status !== 503) throw new Refusal(text);
      // A file that has changed since it was chosen cannot be sent, however long one waits.
      if (body instanceof Blob)
        await body
          .slice(0, 1)
          .text()
          .catch(() => Promise.reject(new Refusal("the file cannot be read")));
      delay(request, text ?? "tabiya is not running");
      await pause(RETRY_DELAY, signal);
    }
  } finally {
    delay(request);
  }
}

/**
 * @template {keyof Routes} R
 * @param {R | [R, ...(string | number)[]]} route With any further parts of its path.
 * @param {Routes[R][0]} question
 * @param {AbortSignal} [signal]
 * @param {Record<string, string>} [query]
 * @returns {Promise<Routes[R][1]>}
 */
export async function ask(route, question, signal, query) {
  const [name, ...parts] = typeof route === "string" ? [route] : route;
  const path = [name, ...parts.map(encodeURIComponent)].join("/");
  const answer = JSON.parse(
    await send(query ? `${path}?${new URLSearchParams(query)}` : path, question, signal),
  );
  if (answer?.refusal !== undefined) throw new Refusal(answer.refusal);
  return answer;
}

/** @type {(filter: T.Filter) => Promise<string>} */
export const exported = (filter) => send("library/export", filter);

/**
 * @param {"library/backup" | "repertoire/pgn" | "repertoire/polyglot"} route
 * @param {object} question
 */
export async function fileFrom(route, question = {}) {
  const response = await post(route, JSON.stringify(question)).catch(() => null);
  if (!response?.ok) throw new Refusal((await response?.text()) ?? "tabiya is not running");
  return response.blob();
}
