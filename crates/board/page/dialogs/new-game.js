// The choices that start a game.

/** @import { App, Position } from "../state/app.js" */
/** @import { OwnRating, Scored, Side, Variant } from "../types.js" */
/** @import { Play } from "../state/game.js" */
import { ask } from "../server/api.js";
import { RATINGS } from "../server/constants.js";
import { Query } from "../state/query.js";
import { isBlank, isChess, nameOf, newPart, newPlay, other, SIDES } from "../state/game.js";
import { begin, ENGINE_NAME, sparredWith } from "../state/sheet.js";

const MINUTE = 60_000;
export const LEVEL_STEP = 50;
/** One step past the highest level. */
export const FULL_STRENGTH = RATINGS.engine[1] + 100;
/** The lowest and the highest level of each style. */
export const LEVELS = { human: RATINGS.human, engine: [RATINGS.engine[0], FULL_STRENGTH] };

/** @type {(length: number) => Promise<Scored>} */
const kickOff = (length) => ask("score", { length, left: length, secondHalf: false, goals: [0, 0] });

/** The usual ones, in minutes and seconds. */
export const CLOCKS = [
  [1, 0],
  [3, 2],
  [5, 0],
  [10, 0],
  [15, 10],
];
export const STRENGTHS = { Beginner: 800, Casual: 1200, Club: 1600, Expert: 2000 };

/** @type {(initial: number, increment: number) => Play["clock"]} */
const fullClock = (initial, increment) =>
  initial > 0 ? { initial, increment, white: initial, black: initial } : null;

/** Chess as White, against a person of that rating. @type {(app: App, level: number, clock: number[]) => void} */
export function quickStart(app, level, [minutes = 0, seconds = 0]) {
  const clock = fullClock(minutes * MINUTE, seconds * 1000);
  app.open(begin(newPart("chess", null), newPlay({ engines: ["black"], level, human: true, clock })));
}

/** The open game again, with the colours changed. @param {App} app */
export async function rematch(app) {
  const {
    play: old,
    parts: [first],
  } = app.desk.game;
  if (!old) return;
  const { level, human, tournament, clock, match } = old;
  // The players of a match may have changed colours since its start.
  const engines = SIDES.filter((side) => ENGINE_NAME.test(nameOf(first, other(side))));
  const play = newPlay({
    engines,
    level,
    human,
    tournament,
    clock: clock && fullClock(clock.initial, clock.increment),
  });
  if (match) play.match = { score: await kickOff(match.score.length), turn: 0 };
  app.open(begin(newPart(first.variant, first.fen), play, sparredWith(first)));
}

export class NewGame {
  /** @readonly */
  name = "new-game";
  /** The user's, once the library has said. @type {OwnRating | null} */
  own = null;

  /**
   * @param {App} app
   * @param {Position | null} here The position on the board.
   * @param {Side} [side] With one, the game starts from there, against the engine.
   */
  constructor(app, here, side) {
    this.app = app;
    this.here = here;
    /** How a match with halves of that length would begin. */
    this.kickOff = new Query(app, kickOff);
    this.form = { ...app.settings.values.newGame };
    this.fromHere = side !== undefined && here !== null;
    // The game that the page opens on says nothing of what the user wants.
    const isUnused = app.mode.name === "play" && isBlank(app.desk.game);
    if (here && !isUnused) this.form.variant = here.variant;
    if (this.fromHere) Object.assign(this.form, { opponent: "engine", side });
  }

  /** @type {(app: App, side?: Side) => Promise<void>} */
  static async open(app, side) {
    const dialog = (app.dialog = new NewGame(app, await app.position(), side));
    app.changed();
    if (!app.hasLibrary) return;
    await app.keeper.sync(app.desk.game);
    dialog.own = await ask("coach/rating", {});
  }

  /** Which of the choices apply. */
  applies() {
    const { variant, opponent } = this.form;
    const here = variant === this.here?.variant;
    return {
      here,
      side: opponent === "engine",
      level: opponent !== "person",
      style: opponent !== "person" && isChess(variant),
      half: variant === "turfwars",
      coin: variant === "trid" && !(here && this.fromHere),
    };
  }

  /** @returns {keyof typeof LEVELS} */
  style() {
    return this.applies().style && this.form.style === "human" ? "human" : "engine";
  }

  /** The nearest to the one chosen that the style has. */
  level() {
    const [lowest, highest] = LEVELS[this.style()];
    return Math.min(Math.max(Number(this.form.level), lowest), highest);
  }

  settle() {
    const length = Math.round(Number(this.form.half) * MINUTE);
    this.kickOff.follow(this.applies().half && length > 0 ? length : null);
  }

  matchLevel() {
    if (this.own) this.form.level = String(LEVEL_STEP * Math.round(this.own.rating / LEVEL_STEP));
  }

  /** What is wrong with the choices, if anything. */
  flaw() {
    const { minutes, increment } = this.form;
    return !this.applies().half && Number(increment) > 0 && !Number(minutes)
      ? "An increment needs minutes to be added to."
      : "";
  }

  async start() {
    const [{ app, form }, applies] = [this, this.applies()];
    if (this.flaw() || app.dialog !== this) return;
    const variant = /** @type {Variant} */ (form.variant);
    const side = SIDES.find((side) => side === form.side) ?? SIDES[Math.floor(2 * Math.random())];
    const play = newPlay({
      engines: { engine: [other(side)], watch: SIDES }[form.opponent] ?? [],
      level: applies.level && this.level() < FULL_STRENGTH ? this.level() : null,
      human: this.style() === "human",
      tournament: form.tournament,
    });
    const [initial, half] = [form.minutes, form.half].map((minutes) => Math.round(Number(minutes) * MINUTE));
    const increment = Math.round(Number(form.increment) * 1000);
    app.choose({ newGame: form });
    app.dialog = null;
    if (!applies.half) play.clock = fullClock(initial, increment);
    if (applies.half && half > 0)
      play.match = {
        score: await kickOff(half),
        turn: 0,
      };
    const toss = { variant, heads: applies.coin ? { alpha: true, beta: false }[form.coin] : undefined };
    const isFromHere = applies.here && this.fromHere;
    const start = isFromHere ? { fen: this.here?.fen, heads: false } : await ask("start", toss);
    // Chess from its usual start is not a set-up position.
    const fen = variant === "chess" && !isFromHere ? null : (start.fen ?? null);
    app.open(begin(newPart(variant, fen), play));
    if (applies.coin && form.coin === "toss")
      app.notify(`The coin shows ${start.heads ? "heads: Alpha" : "tails: Beta"}.`);
  }
}
