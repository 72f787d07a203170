// The course of a game: whose turn it is, the engine's moves, and how it ends.

/** @import { Ending, Game, Scored, View } from "./shapes.js" */
import { ask, launch, pause } from "./api.js";
import { Clock } from "./clock.js";
import { capitalised, confirmed, part } from "./dom.js";
import { other, played, sheet, SIDES, store } from "./game.js";
import { Turn } from "./turn.js";

/** Milliseconds: the engine's time with no clock, its least time at a level, and the wait after a point. */
const THOUGHT = 1000;
const HESITATION = 600;
const CELEBRATION = 1500;

export class Controller {
  turn = new Turn(this);
  clock = new Clock(() => this.#expire());
  /** The ply that is shown. */
  ply = 0;
  /** Why play has stopped between two points of a match. @type {Ending | null} */
  interval = null;
  /** Calls off whatever was asked about a position that has passed. */
  #waiting = new AbortController();

  /**
   * @param {Game} game
   * @param {View} view
   * @param {() => void} draw
   */
  constructor(game, view, draw) {
    this.game = game;
    this.view = view;
    this.draw = draw;
  }

  /**
   * Takes up a game, in place of the one that was open.
   * @param {Game} game
   */
  async open(game) {
    const view = /** @type {View} */ (await ask("view", played(game)));
    const signal = this.halt();
    if (game !== this.game) store(this.game);
    this.game = game;
    part("notice").textContent = "";
    launch(this.#proceed(view, signal));
  }

  /** Stops the clock and the engine. The signal is for what is done next. */
  halt() {
    this.turn.dropEarlyMove();
    return this.#endTurn();
  }

  #endTurn() {
    this.clock.stop();
    this.turn.end();
    this.#waiting.abort();
    this.#waiting = new AbortController();
    return this.#waiting.signal;
  }

  frame(ply = this.view.frames.length - 1) {
    return this.view.frames[ply];
  }

  /** Whether the server has yet to describe the last change to the game. */
  isBehind() {
    return this.game.moves.length !== this.view.frames.length - 1;
  }

  isAtEnd() {
    return this.ply === this.view.frames.length - 1;
  }

  side() {
    return this.frame().placement.turn;
  }

  mover() {
    return this.game.players[this.side()];
  }

  /** The side that resigns or offers a draw: the mover if that is a person, and else the opponent. */
  personsSide() {
    return [this.side(), other(this.side())].find((side) => !this.game.players[side].engine);
  }

  /** @param {number} ply */
  goTo(ply) {
    this.ply = Math.max(0, Math.min(ply, this.view.frames.length - 1));
    this.draw();
  }

  /** @param {string} target */
  touch(target) {
    this.game.touched = target;
    store(this.game);
  }

  /** @param {string} move */
  play(move) {
    if (this.clock.charge()) return this.#expire();
    const { game } = this;
    const signal = this.#endTurn();
    if (game.clock) game.clock[this.side()] += game.clock.increment;
    if (game.match) game.match.turn = 0;
    game.moves.push(move);
    game.touched = null;
    part("notice").textContent = "";
    launch(this.#refresh(signal));
  }

  /** The plies that are left once a person's last move is taken back, if one may be. */
  takeBackTo() {
    const { game, view } = this;
    if (game.tournament || this.interval || this.isBehind()) return null;
    if (game.ending && (game.match || !view.ending)) return null;
    const ply = view.frames
      .slice(0, -1)
      .findLastIndex(({ placement }) => !game.players[placement.turn].engine);
    return ply < 0 ? null : ply;
  }

  takeBack() {
    const ply = this.takeBackTo();
    if (ply === null) return;
    const signal = this.halt();
    Object.assign(this.game, {
      ...played(this.game, ply),
      comments: this.game.comments.slice(0, ply),
      ending: null,
    });
    launch(this.#refresh(signal));
  }

  async resign() {
    const [side, { game }] = [this.personsSide(), this];
    if (
      !side ||
      !(await confirmed(`Resign the game for ${capitalised(side)}?`, "Resign")) ||
      game !== this.game
    )
      return;
    this.#end({ winner: other(side), reason: `${capitalised(other(side))} wins by resignation` });
  }

  async offerDraw() {
    const [side, { game }] = [this.personsSide(), this];
    if (!side) return;
    const { accepted } = /** @type {{accepted: boolean}} */ (
      game.players[other(side)].engine
        ? await ask("draw", { game: played(game), side: other(side) })
        : { accepted: await confirmed(`${capitalised(side)} offers a draw.`, "Accept") }
    );
    if (game !== this.game) return;
    if (accepted) this.#end({ winner: null, reason: "Draw by agreement" });
    else part("notice").textContent = `${game.players[other(side)].name} declines the draw.`;
  }

  /** @param {AbortSignal} signal */
  async #refresh(signal) {
    store(this.game);
    await this.#proceed(await ask("view", played(this.game), signal), signal);
  }

  /**
   * @param {View} view
   * @param {AbortSignal} signal
   */
  async #proceed(view, signal) {
    const { game } = this;
    // Someone who is looking back through the game stays where they are.
    const isLookingBack =
      !this.isAtEnd() &&
      view.frames[this.view.frames.length - 1]?.fen === this.frame().fen &&
      view.frames.length > this.view.frames.length;
    [this.view, this.interval] = [view, null];
    if (!isLookingBack) this.ply = view.frames.length - 1;
    if (view.ending && game.match && !game.ending) return this.#endPoint(view.ending, signal);
    game.ending ??= view.ending;
    store(game);
    if (!game.ending) this.clock.start(game, this.side());
    this.turn.begin();
    this.draw();
    if (!game.ending && this.mover().engine) await this.#think(signal);
  }

  /** @param {AbortSignal} signal */
  async #think(signal) {
    const [{ level, clock, match, players }, side] = [this.game, this.side()];
    const question = {
      game: played(this.game),
      level,
      time: clock ? null : (match?.score.usualTurn ?? THOUGHT),
      clock: clock && [Math.floor(clock[side]), clock.increment],
      contempt: match?.score.contempt[SIDES.indexOf(side)] ?? 0,
    };
    const hesitates = level !== null || players[other(side)].engine;
    const spare = clock ? clock[side] / 100 : (match?.score.usualTurn ?? Infinity);
    const [{ move }] = await Promise.all([
      /** @type {Promise<{move: string}>} */ (ask("move", question, signal)),
      pause(hesitates ? Math.min(HESITATION, spare) : 0, signal),
    ]);
    this.turn.dropped = false;
    this.play(move);
  }

  /** @param {Ending} ending */
  #end(ending) {
    if (this.game.ending) return;
    this.game.ending = ending;
    launch(this.#refresh(this.halt()));
  }

  #expire() {
    if (this.game.match) launch(this.#endPoint(null, this.halt()));
    else this.#end(this.view.onTime);
  }

  /**
   * Has the server count a point of a match, and resets the board for the next.
   * @param {Ending | null} goal Without one, a clock has run out.
   * @param {AbortSignal} signal
   */
  async #endPoint(goal, signal) {
    const [{ game }, { match }] = [this, this.game];
    if (!match) return;
    const cause = goal
      ? { scorer: goal.winner }
      : { turn: { mover: this.side(), spent: Math.ceil(match.turn) } };
    const standing = { ...match.score, left: Math.ceil(match.score.left), ...cause };
    const { stoppage, swap, ...score } = /** @type {Scored} */ (await ask("score", standing, signal));
    const ending = /** @type {Ending} */ (goal ?? stoppage);
    this.interval = ending;
    this.draw();
    await pause(CELEBRATION, signal);
    if (!score.ending) {
      match.points.push(sheet(game, ending));
      Object.assign(game, { fen: null, moves: [], touched: null });
    }
    if (swap)
      Object.assign(game, {
        players: { white: game.players.black, black: game.players.white },
        flipped: !game.flipped,
      });
    Object.assign(match, { score, turn: 0 });
    game.ending = score.ending;
    part("notice").textContent = score.ending ? "" : `${ending.reason}.`;
    await this.#refresh(signal);
  }
}
