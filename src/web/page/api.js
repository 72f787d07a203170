// Asking the server.

import { part } from "./dom.js";

const RETRY_DELAY = 500;

/** The server's reason for not answering, in words for the player. */
export class Refusal extends Error {}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} [signal]
 */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal?.throwIfAborted();
}

/** Whether the last question failed to get through. Clocks stop meanwhile. */
export const isCutOff = () => !part("offline").hidden;

/**
 * Keeps asking while the server is away or busy, so that a game outlasts a restart.
 * @template T
 * @param {string} route
 * @param {object} question A file is sent as it is, and anything else as JSON.
 * @param {AbortSignal} [signal] Aborting it stops the server's search.
 * @returns {Promise<T>}
 */
export async function ask(route, question, signal) {
  const body = question instanceof Blob ? question : JSON.stringify(question);
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body, signal };
  for (;;) {
    const response = await fetch(`api/${route}`, request).catch(() => null);
    const text = await response?.text().catch(() => undefined);
    signal?.throwIfAborted();
    part("offline").hidden = text !== undefined && response?.status !== 503;
    if (isCutOff()) {
      part("offline").textContent = `Waiting, with the game saved: ${text ?? "tabiya is not running"}.`;
      await pause(RETRY_DELAY, signal);
      continue;
    }
    const answer = response?.ok ? JSON.parse(String(text)) : { refusal: text };
    if (answer.refusal !== undefined) throw new Refusal(answer.refusal);
    return answer;
  }
}

/**
 * Lets a task run that nobody waits for. A refusal is shown, and being called off is no fault.
 * @param {Promise<unknown>} task
 * @param {string} place The id of the element that shows a refusal.
 */
export function launch(task, place = "notice") {
  task.catch((error) => {
    if (error instanceof Refusal) part(place).textContent = `That cannot be done: ${error.message}.`;
    else if (error.name !== "AbortError") throw error;
  });
}
