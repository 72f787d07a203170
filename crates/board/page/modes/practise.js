// Practise: the user's own mistakes, or a loaded set, as puzzles. The server holds the answers and the schedule.

/** @import { App, Position } from "../state/app.js" */
/** @import { Hand, Mark } from "../state/scene.js" */
/** @import { Claim, Debrief, Practice, Puzzle, PuzzleChoice, Route } from "../types.js" */
import { ask, pause } from "../server/api.js";
import { newGame, newPart } from "../state/game.js";
import { claimMarks } from "../state/review.js";
import { onlooker, sceneOf } from "../state/scene.js";
import { enter, lineEnd, mainLine } from "../state/tree.js";
import { Turn } from "../state/turn.js";
import { Pupil } from "./coach.js";
import { counted } from "./library.js";

/** Milliseconds between the moves of a line that is shown. */
const BEAT = 650;
const MOST_SET_BYTES = 64 << 20;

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
  flipped = false;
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
    return this.#marks;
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
    await this.#show(this.#moves, line, signal);
  }

  /** Opens the game that the puzzle is from, or else its position with the moves on the board. */
  async analyse() {
    const { game: id, ply, variant, fen } = this.#puzzle();
    if (id !== null) {
      const { desk } = this.app.enter("analyse", await this.app.fetch(id));
      return desk.goTo(mainLine(Math.min(ply ?? 0, lineEnd(desk.part().root).length)));
    }
    const part = newPart(variant, fen);
    const plies = await ask("spell", this.#hand?.picture().scene.played ?? { variant, fen, moves: [] });
    for (const ply of plies) [part.root] = enter([part.root, lineEnd(part.root)], ply);
    this.app.open({ ...newGame([part]), flipped: this.flipped });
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
    await this.#show(moves, line, signal, claim);
    if (verdict === "right") await this.retry();
  }

  /**
   * Plays a line out, a move at a time.
   * @param {string[]} before
   * @param {string[]} line
   * @param {AbortSignal} signal
   * @param {Claim | null} claim Its line starts with the last move of `before`.
   */
  async #show(before, line, signal, claim = null) {
    for (let shown = 0; shown <= line.length; shown++) {
      if (shown > 0) await pause(this.#marks.length > 0 ? 2 * BEAT : BEAT, signal);
      const scene = await this.#sceneAfter([...before, ...line.slice(0, shown)], signal);
      this.#hand = onlooker(scene, () => this.stage === "wrong" && this.app.launch(this.retry()));
      this.#marks = claim?.ply === shown + 1 ? claimMarks(claim) : [];
      this.app.changed();
    }
  }

  /** @param {AbortSignal} [signal] */
  #ask(signal) {
    const [{ choice }, player] = [this, this.pupil.name()];
    const games =
      choice.set || choice.mistakes ? undefined : (choice.games ?? (player ? { player } : undefined));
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
    return this.#waiting.signal;
  }
}
