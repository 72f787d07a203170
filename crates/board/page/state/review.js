// The review of the open game. In chess the library makes and keeps it. In the other games it lasts as long as the page.

/** @import { Claim, GameReview, MoveReview, Played, ReviewState } from "../types.js" */
/** @import { App } from "./app.js" */
/** @import { Mark } from "./scene.js" */
import { ask, pause } from "../server/api.js";
import { isChess, played } from "./game.js";
import { Query } from "./query.js";
import { arrows, sceneOf } from "./scene.js";
import { isMainLine, lineEnd } from "./tree.js";

const POLL = 300;

/** What a claim points at. @type {(claim: Claim) => Mark[]} */
export const claimMarks = ({ men, squares, arrows }) => [
  ...squares.map((square) => ({ from: square, to: square, kind: "area" })),
  ...men.map(({ square }) => ({ from: square, to: square, kind: "claim" })),
  ...arrows.map(({ from, to }) => ({ from, to, kind: "claim" })),
];

export class Reviewer {
  /** The game and main line that the state is of. */
  #subject = "";
  /** @type {ReviewState | null} */
  state = null;
  #waiting = new AbortController();
  #isAsked = false;
  /** Those of the other games, by their subjects. One that is wanted but not yet made is null. @type {Map<string, GameReview | null>} */
  #plain = new Map();

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    /** The better line and the reason's for the move that is shown, as they are written. */
    this.lines = new Query(
      app,
      async (/** @type {[Played, MoveReview]} */ [game, { better, proof }], signal) => {
        const spell = async (/** @type {string[]} */ moves) =>
          (await ask("spell", { ...game, moves: [...game.moves, ...moves] }, signal)).slice(
            game.moves.length,
          );
        const journeys = async (/** @type {string[]} */ moves) =>
          (moves.length > 0 &&
            (await sceneOf({ ...game, moves: [...game.moves, ...moves] }, signal)).arrival?.journeys) ||
          [];
        const isRefuted = better.length > 0 && proof.length > 1 && proof[0] !== better[0];
        const [instead, reply] = [
          await journeys(better.slice(0, 1)),
          await journeys(isRefuted ? proof.slice(0, 2) : []),
        ];
        return { better: await spell(better), proof: await spell(proof), instead, reply };
      },
    );
  }

  isPossible() {
    const { variant, root } = this.app.desk.part();
    return (this.app.hasLibrary || !isChess(variant)) && root.children.length > 0;
  }

  review() {
    return this.state?.review ?? null;
  }

  /** What it says of the move that is shown. */
  ofMove() {
    const { path } = this.app.desk;
    return (isMainLine(path) && this.review()?.moves[path.length - 1]) || null;
  }

  /** Drops a review that is of some other game, and looks for this one's. @param {boolean} isWanted */
  follow(isWanted) {
    const { desk } = this.app;
    const part = desk.part();
    const subject =
      isWanted && this.isPossible() ? JSON.stringify([desk.game.id, played(part, lineEnd(part.root))]) : "";
    if (subject !== this.#subject) {
      this.#waiting.abort();
      [this.#subject, this.state, this.#isAsked] = [subject, null, false];
    }
    if (subject && !this.#isAsked && !isChess(part.variant))
      this.app.launch(this.#make(played(part, lineEnd(part.root))));
    else if (subject && !this.#isAsked && desk.game.unsaved === 0) this.app.launch(this.#watch());
    const move = this.ofMove();
    this.lines.follow(
      move?.proof.length || move?.better.length ? [played(part, desk.path.slice(0, -1)), move] : null,
    );
  }

  async start() {
    const { game } = this.app.desk;
    if (isChess(game.parts[0].variant)) {
      await this.app.keeper.sync(game);
      await ask("coach/start-review", { id: game.id });
    } else this.#plain.set(this.#subject, null);
    this.#isAsked = false;
  }

  /** A game that was played to its end is reviewed without being asked for. @param {Played} line */
  async #make(line) {
    [this.#waiting, this.#isAsked] = [new AbortController(), true];
    const subject = this.#subject;
    if (!this.#plain.has(subject) && !this.app.desk.game.play?.ending) return;
    this.state = { state: "running", share: 0, review: null };
    const review = this.#plain.get(subject) ?? (await ask("plain-review", line, this.#waiting.signal));
    this.#plain.set(subject, review);
    this.state = { state: "done", share: 1, review };
  }

  async #watch() {
    this.#waiting.abort();
    [this.#waiting, this.#isAsked] = [new AbortController(), true];
    const [{ id }, { signal }] = [this.app.desk.game, this.#waiting];
    for (;;) {
      this.state = await ask("coach/review", { id }, signal);
      this.app.changed();
      if (["none", "done"].includes(this.state.state)) return;
      await pause(POLL, signal);
    }
  }

  /** The better move, and the claim if it holds in the very position that is shown, or else the reply that it starts with. */
  marks() {
    const claim = this.ofMove()?.claim;
    const holdsHere = claim && claim.stance !== "missed" && claim.ply === 1;
    const { instead = [], reply = [] } = this.lines.fresh() ?? {};
    return [...arrows(instead, "better"), ...(holdsHere ? claimMarks(claim) : arrows(reply, "claim"))];
  }
}
