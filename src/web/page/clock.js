// The players' clocks, and the timer of a Turf Wars half. They run only while the page is open.

/** @import { Game, Side } from "./shapes.js" */
import { isCutOff } from "./api.js";
import { part } from "./dom.js";
import { SIDES } from "./game.js";

const TICK = 100;
/** Below this a clock shows tenths, and turns red. */
const SHORT = 10_000;

/** @param {number} milliseconds */
function dial(milliseconds) {
  const seconds = Math.max(0, milliseconds) / 1000;
  const rest =
    milliseconds < SHORT
      ? (Math.floor(seconds * 10) / 10).toFixed(1).padStart(4, "0")
      : String(Math.floor(seconds % 60)).padStart(2, "0");
  return `${Math.floor(seconds / 60)}:${rest}`;
}

export class Clock {
  /** @type {{game: Game, side: Side, since: number} | null} */
  #running = null;

  /** @param {() => void} onExpiry */
  constructor(onExpiry) {
    setInterval(() => {
      const running = this.#running;
      if (running && this.charge()) onExpiry();
      if (running) this.draw(running.game);
    }, TICK);
  }

  /**
   * Nobody is charged for the first move of a game.
   * @param {Game} game
   * @param {Side} side
   */
  start(game, side) {
    const hasBegun = game.moves.length > 0 || Boolean(game.match?.points.length);
    this.#running = hasBegun && (game.clock || game.match) ? { game, side, since: performance.now() } : null;
  }

  stop() {
    this.charge();
    this.#running = null;
  }

  /** Takes off the time since the last charge, and says whether some limit has run out. */
  charge() {
    if (!this.#running) return false;
    const {
      game: { clock, match },
      side,
      since,
    } = this.#running;
    this.#running.since = performance.now();
    const spent = isCutOff() ? 0 : this.#running.since - since;
    if (clock) clock[side] = Math.max(0, clock[side] - spent);
    if (!match) return clock?.[side] === 0;
    match.score.left = Math.max(0, match.score.left - spent);
    match.turn += spent;
    return match.score.left === 0 || match.turn > match.score.longestTurn;
  }

  /** @param {Game} game */
  draw({ clock, match, ending }) {
    for (const side of SIDES) {
      const [element, isRunning] = [part(`${side}-clock`), this.#running?.side === side];
      const left = clock?.[side] ?? (match && isRunning ? match.score.longestTurn - match.turn : null);
      element.hidden = left === null;
      element.textContent = dial(left ?? 0);
      element.className = `clock ${isRunning ? "running" : ""} ${isRunning && Number(left) < SHORT ? "short" : ""}`;
    }
    part("half").hidden = !match;
    if (!match) return;
    const period = ending ? "Full time" : match.score.secondHalf ? "Second half" : "First half";
    part("half-name").textContent = period;
    part("half-clock").textContent = dial(match.score.left);
    part("goals").textContent = `White ${match.score.goals.join(" – ")} Black`;
  }
}
