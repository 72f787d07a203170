// The stream of analysis. It is always open, so the page learns at once when the server goes, and comes back.

/** @import { Finding, Order } from "../types.js" */
/** @import { Channel } from "./transport.js" */
import { ask, pause } from "./api.js";
import { connect } from "./transport.js";

const REST = 200;

export class Socket {
  /** @type {Channel | null} */
  #open = null;
  /** A new connection is given the last one again. @type {Order | null} */
  #order = null;

  /**
   * Runs for as long as the page does.
   * @param {(finding: Finding) => void} onFinding
   */
  async run(onFinding) {
    for (;;) {
      const socket = connect();
      socket.onmessage = ({ data }) => onFinding(JSON.parse(data));
      socket.onopen = () => {
        this.#open = socket;
        if (this.#order) this.send(this.#order);
      };
      await new Promise((resolve) => (socket.onclose = resolve));
      this.#open = null;
      // Firefox waits longer after each socket that fails, so a plain question finds out when to try.
      await ask("start", { variant: "chess" });
      await pause(REST);
    }
  }

  /** @param {Order} order */
  send(order) {
    this.#order = order;
    this.#open?.send(JSON.stringify(order));
  }
}
