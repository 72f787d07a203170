// The repertoire's page: its lines, its gaps and faults, and where the user's games left it.

/** @import { App } from "../state/app.js" */
/** @import { Added, Book, Conflict } from "../types.js" */
import { located } from "../dialogs/loading.js";
import { ask, fileFrom } from "../server/api.js";
import { newGame, unflattenParts } from "../state/game.js";
import { opening } from "../state/line.js";
import { Query } from "../state/query.js";
import { counted } from "./library.js";

/** @type {(added: Added) => string} */
export function addedText({ moves, unreached, conflicts: [conflict], bad, errors }) {
  return [
    `${counted(moves, "move")} added.`,
    conflict &&
      `${conflict.line.text ? `After ${conflict.line.text}` : "At the start"} you now have ${conflict.moves.join(" and ")}.`,
    unreached > 0 && `No line leads to ${unreached} of them yet.`,
    bad > 0 && `${counted(bad, "line")} could not be read, such as ${located(errors[0])}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export class RepertoireMode {
  name = "repertoire";
  pasted = "";
  /** A check takes long, so it waits to be asked for. */
  wantsCheck = false;
  #changes = 0;

  /**
   * @param {App} app
   * @param {AbortSignal} leaving
   */
  constructor(app, leaving) {
    this.app = app;
    this.size = new Query(app, (/** @type {Book} */ book, signal) => ask("repertoire/size", book, signal));
    this.gaps = new Query(app, (/** @type {Book} */ book, signal) => ask("repertoire/gaps", book, signal));
    this.faults = new Query(app, (/** @type {Book} */ book, signal) => ask("repertoire/check", book, signal));
    this.deviations = new Query(app, (/** @type {Book} */ book, signal) =>
      ask("repertoire/deviations", book, signal),
    );
    leaving.addEventListener("abort", () =>
      [this.gaps, this.faults].forEach((search) => search.follow(null)),
    );
  }

  start() {}

  color() {
    return this.app.settings.values.repertoire;
  }

  settle() {
    const book = { color: this.color(), ...{ changes: this.#changes } };
    this.size.follow(book);
    const filled = this.size.fresh()?.lines || this.size.fresh()?.positions ? book : null;
    this.gaps.follow(filled);
    this.deviations.follow(filled);
    this.faults.follow(this.wantsCheck ? filled : null);
  }

  /** PGN, or a link to a study. @param {Blob} file */
  async addFile(file) {
    this.#hear(await ask(["repertoire/add", this.color()], file));
    this.pasted = "";
  }

  async addOwnGames() {
    this.#hear(await ask("repertoire/add-games", { color: this.color() }));
  }

  /** @param {string[]} moves */
  async addLine(moves) {
    this.#hear(await ask("repertoire/add-line", { color: this.color(), game: opening(moves) }));
  }

  /** Of its last move. @param {string[]} moves */
  async remove(moves) {
    const line = { color: this.color(), game: opening(moves) };
    await ask("repertoire/remove", line);
    this.#changes++;
    this.app.notify("The move is taken out.", [
      "Undo",
      async () => this.#hear(await ask("repertoire/add-line", line)),
    ]);
  }

  /** @type {(conflict: Conflict, place: number) => Promise<void>} */
  async removeOneOf({ line }, place) {
    const { move } = (await ask("repertoire/moves", opening(line.moves)))[this.color()][place];
    await this.remove([...line.moves, move]);
  }

  /** @param {"pgn" | "polyglot"} kind */
  file(kind) {
    return fileFrom(`repertoire/${kind}`, { color: this.color() });
  }

  /** A copy of it, with all its variations. */
  async browse() {
    const games = await ask("read", { pgn: await (await this.file("pgn")).text() });
    this.app.open({ ...newGame(unflattenParts(games)), flipped: this.color() === "black" });
    this.app.desk.first();
  }

  /** @param {Added} added */
  #hear(added) {
    [this.#changes, this.wantsCheck] = [this.#changes + 1, false];
    this.app.notify(addedText(added));
  }
}
