// What the engine makes of the position that is being looked at.

/** @import { Socket } from "../server/socket.js" */
/** @import { Finding, Played } from "../types.js" */
/** @import { Values } from "./settings.js" */
import { arrows } from "./scene.js";

export class Analysis {
  /** For the position that was asked about last. @type {Finding | null} */
  finding = null;
  isOn = false;
  #number = 0;
  #asked = "null";

  /** @param {Pick<Socket, "send">} socket */
  constructor(socket) {
    this.socket = socket;
  }

  /**
   * @param {Played | null} game With none the engine stops.
   * @param {Values} settings
   */
  follow(game, { lines, threads, hash, tablebases }) {
    const order = { game, lines, threads, hash, tablebases };
    const asked = JSON.stringify(game && order);
    if (asked === this.#asked) return;
    [this.#asked, this.finding, this.isOn] = [asked, null, game !== null];
    this.socket.send({ number: ++this.#number, ...order });
  }

  /** @param {Finding} finding */
  hear(finding) {
    if (finding.number === this.#number) this.finding = finding;
  }

  marks() {
    return (this.finding?.lines ?? []).flatMap(({ journeys }, rank) =>
      arrows(journeys, rank ? "other" : "best"),
    );
  }
}
