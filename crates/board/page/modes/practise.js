// Practise: the user's own mistakes, or a loaded set, as puzzles. The server holds the answers and the schedule.

/** @import { App, Position } from "../state/app.js" */
/** @import { Hand, Mark } from "../state/scene.js" */
/** @import { Claim, Debrief, Hint, Practice, Puzzle, PuzzleChoice, Route } from "../types.js" */
import { ask, pause } from "../server/api.js";
import { gameOfLine } from "../state/line.js";
import { claimMarks } from "../state/review.js";
import { onlooker, sceneOf } from "../state/scene.js";
import { lineEnd, mainLine } from "../state/tree.js";
import { Turn } from "../state/turn.js";
import { Pupil } from "./coach.js";
import { counted } from "./library.js";

/** Milliseconds between the moves of a line that is shown. */
const BEAT = 650;
export const DEGREES = /** @type {const} */ (["theme", "piece", "move"]);
const MOST_SET_BYTES = 64 << 20;

/**
 * The solution or a refutation, while it is on the board. A claim's line starts with the last move of `before`.
 * @typedef {{before: string[], moves: string[], shown: number, claim: Claim | null}} Line
 */

export class PractiseMode {
  name = "practise";
  /** @type {PuzzleChoice} */
  choice = {};
  /** What the choice is of, if it was made elsewhere. */
  topic = "";
  /** @type {Practice | null} */
  practice = null;
  /** @type {"solving" | "checking" | "wrong" | "solved" | "revealed"} */
  stage = "solving";
  remark = "";
  /** @type {Debrief | null} */
  debrief = null;
  /** The last for this move, and how many there have been. @type {(Hint & {count: number}) | null} */
  hint = null;
  flipped = false;
  /** @type {Line | null} */
  #line = null;
  /** The moves that were right, with their replies. @type {string[]} */
  #moves = [];
  /** @type {Hand | null} */
  #hand = null;
  /** @type {Mark[]} */
  #marks = [];
  /** @type {number[]} */
  #skipped = [];
  #asked = "";
  #waiting = new AbortController();

  /**
   * @param {App} app
   * @param {AbortSignal} leaving
   */
  constructor(app, leaving) {
    this.app = app;
    this.pupil = new Pupil(app);
    leaving.addEventListener("abort", () => this.#waiting.abort());
  }

  start() {}

  /** @type {(choice: PuzzleChoice, topic?: string) => void} */
  choose(choice, topic = "") {
    [this.choice, this.topic] = [choice, topic];
  }

  /** Another choice brings another puzzle. */
  settle() {
    const asked = JSON.stringify([this.choice, this.pupil.name()]);
    if (asked === this.#asked || this.pupil.name() === null) return;
    [this.#asked, this.#skipped] = [asked, []];
    this.app.launch(this.next());
  }

  hand() {
    return this.#hand;
  }

  marks() {
    const { from, to } = this.hint ?? {};
    return from ? [{ from, to: to ?? from, kind: "best" }] : this.#marks;
  }

  canGoBack() {
    return this.#line !== null && this.#line.shown > 0;
  }

  canGoOn() {
    return this.#line !== null && this.#line.shown < this.#line.moves.length;
  }

  first() {
    return this.#step(-Infinity);
  }

  back() {
    return this.#step(-1);
  }

  forward() {
    return this.#step(1);
  }

  last() {
    return this.#step(Infinity);
  }

  async askHint() {
    const count = this.hint?.count ?? 0;
    const plea = { puzzle: this.#puzzle().id, moves: this.#moves, degree: DEGREES[count] };
    this.hint = { ...(await ask("coach/hint", plea, this.#waiting.signal)), count: count + 1 };
    this.app.launch(this.#recount());
  }

  advance() {
    this.app.launch(this.next());
  }

  /** Leaves the board to be looked at. */
  rest() {
    this.#begin("checking");
  }

  /** @returns {Position | null} */
  position() {
    const scene = this.#hand?.picture().scene;
    return scene ? { variant: scene.played.variant, fen: scene.fen } : null;
  }

  async next() {
    const signal = this.#begin("checking");
    this.practice = await this.#ask(signal);
    [this.#moves, this.remark, this.debrief] = [[], "", null];
    const { puzzle } = this.practice;
    if (!puzzle)
      return void (this.#hand = onlooker(await sceneOf({ variant: "chess", fen: null, moves: [] }, signal)));
    this.#skipped.push(puzzle.id);
    this.flipped = (await this.#sceneAfter([], signal)).placement.turn === "black";
    await this.retry();
  }

  /** Puzzles that were passed over, or failed, come round again. */
  again(early = false) {
    [this.choice, this.#asked] = [{ ...this.choice, early }, ""];
  }

  /** Goes back to the last position that was right. */
  async retry() {
    const signal = this.#begin("solving");
    this.#hand = new Turn(this.app, await this.#sceneAfter(this.#moves, signal), (route) =>
      this.app.launch(this.#try(route)),
    );
  }

  async reveal() {
    const signal = this.#begin("checking");
    const { line, debrief } = await ask(
      "coach/reveal",
      { puzzle: this.#puzzle().id, moves: this.#moves },
      signal,
    );
    [this.stage, this.remark, this.debrief] = ["revealed", "", debrief];
    this.app.launch(this.#recount());
    await this.#show(
      { before: [], moves: [...this.#moves, ...line], shown: this.#moves.length, claim: null },
      signal,
    );
  }

  /** Opens the game that the puzzle is from, or else its position with the moves on the board. @returns {Promise<void>} */
  async analyse() {
    const { game: id, ply, variant, fen } = this.#puzzle();
    if (id !== null) {
      const { desk } = this.app.enter("analyse", await this.app.fetch(id));
      return desk.goTo(mainLine(Math.min(ply ?? 0, lineEnd(desk.part().root).length)));
    }
    this.app.open(
      await gameOfLine(this.#hand?.picture().scene.played ?? { variant, fen, moves: [] }, this.flipped),
    );
  }

  /** @param {File} file */
  async loadSet(file) {
    const set = file.name.replace(/(\.(epd|csv|pgn|txt|zst|gz|xz|bz2|zip|tar))+$/i, "");
    this.app.notify(`Loading ${set}…`);
    const { added, bad, errors, isCut, garbled } = await ask(
      ["coach/load-set", set],
      file.slice(0, MOST_SET_BYTES),
    );
    const flaw = errors[0]
      ? ` ${counted(bad, "line")} could not be read, such as line ${errors[0].line}: ${errors[0].cause}.`
      : "";
    const names =
      garbled > 0
        ? " Some names are not in UTF-8: for those, add the set with tabiya library add-puzzles --encoding."
        : "";
    this.app.notify(
      `${counted(added, "puzzle")} added${isCut ? ", from the start of the file" : ""}.${flaw}${names}`,
    );
    [this.choice, this.topic, this.#asked] = [{ set }, "", ""];
  }

  /** @param {string} set */
  async removeSet(set) {
    if (
      !(await this.app.askUser(`Remove “${set}”, and your progress in it?`, ["Remove"], this.#waiting.signal))
    )
      return;
    await ask("coach/remove-set", { set });
    this.choice = {};
  }

  /** @param {Route} route */
  async #try({ move }) {
    const [signal, moves] = [this.#begin("checking"), [...this.#moves, move]];
    this.#hand = onlooker(await this.#sceneAfter(moves, signal));
    this.app.changed();
    const { verdict, remark, line, claim, debrief } = await ask(
      "coach/try",
      { puzzle: this.#puzzle().id, moves },
      signal,
    );
    [this.remark, this.debrief] = [remark, debrief];
    if (verdict !== "right") this.stage = verdict;
    this.app.launch(this.#recount());
    if (verdict !== "wrong") this.#moves = [...moves, ...line];
    const isRefuted = verdict === "wrong";
    const [before, shown] = isRefuted ? [moves, 0] : [[], moves.length];
    await this.#show({ before, moves: isRefuted ? line : this.#moves, shown, claim }, signal);
    if (verdict === "right") await this.retry();
  }

  /** Plays a line out, a move at a time. @type {(line: Line, signal: AbortSignal) => Promise<void>} */
  async #show(line, signal) {
    this.#line = line;
    await this.#showPly(line, signal);
    while (line.shown < line.moves.length) {
      await pause(this.#marks.length > 0 ? 2 * BEAT : BEAT, signal);
      line.shown++;
      await this.#showPly(line, signal);
    }
  }

  /** @type {(line: Line, signal: AbortSignal) => Promise<void>} */
  async #showPly({ before, moves, shown, claim }, signal) {
    const scene = await this.#sceneAfter([...before, ...moves.slice(0, shown)], signal);
    signal.throwIfAborted();
    this.#hand = onlooker(scene, () => this.stage === "wrong" && this.app.launch(this.retry()));
    this.#marks = claim?.ply === shown + 1 ? claimMarks(claim) : [];
    this.app.changed();
  }

  /** From the first step that the user takes, the line no longer plays by itself. @param {number} plies */
  async #step(plies) {
    const line = this.#line;
    if (!line || this.stage === "checking") return;
    const signal = this.#begin(this.stage);
    this.#line = Object.assign(line, { shown: Math.max(0, Math.min(line.moves.length, line.shown + plies)) });
    await this.#showPly(line, signal);
  }

  /** @param {AbortSignal} [signal] */
  #ask(signal) {
    const { choice } = this;
    const games = choice.set || choice.mistakes ? undefined : (choice.games ?? this.pupil.games());
    return ask("coach/practice", { ...choice, games, skip: this.#skipped }, signal);
  }

  /** An answer has changed the counts. */
  async #recount() {
    const [{ practice }, { tally, motifs }] = [this, await this.#ask()];
    if (practice) Object.assign(practice, { tally, motifs });
  }

  #puzzle() {
    return /** @type {Puzzle} */ (this.practice?.puzzle);
  }

  /** @type {(moves: string[], signal: AbortSignal) => ReturnType<typeof sceneOf>} */
  #sceneAfter(moves, signal) {
    const { variant, fen, moves: before } = this.#puzzle();
    return sceneOf({ variant, fen, moves: [...before, ...moves] }, signal);
  }

  /** Calls off what was being shown or asked. @param {PractiseMode["stage"]} stage */
  #begin(stage) {
    if (this.#hand instanceof Turn) this.#hand.end();
    this.#waiting.abort();
    [this.#waiting, this.stage, this.#marks] = [new AbortController(), stage, []];
    [this.#line, this.hint] = [null, null];
    return this.#waiting.signal;
  }
}
