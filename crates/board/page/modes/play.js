// Play: whose turn it is, the engine's moves, the clocks, and how the game ends.

/** @import { App } from "../state/app.js" */
/** @import { Part, Play } from "../state/game.js" */
/** @import { Hand, Journey, Seen } from "../state/scene.js" */
/** @import { Ending, Route, Side } from "../types.js" */
import { ask, pause } from "../server/api.js";
import { charge, restoreClocks, SHORT } from "../state/clock.js";
import {
  capitalised,
  isBlank,
  isChess,
  isLive,
  nameOf,
  newGame,
  newPart,
  other,
  played,
  resultOf,
  SIDES,
  tag,
  withTags,
} from "../state/game.js";
import { arrows, onlooker, sceneOf } from "../state/scene.js";
import { withGoals } from "../state/match.js";
import { sparredWith, stamped, withStanding } from "../state/sheet.js";
import { annotate, enter, flatten, lineEnd, mainLine, nodeAt, nodesAlong, remove } from "../state/tree.js";
import { Premove, Turn } from "../state/turn.js";
import { counted } from "./library.js";

/** Milliseconds: the engine's time with no clock, its least time at a level, a hint's, and the wait after a point. */
const THOUGHT = 1000;
const HESITATION = 600;
const HINT = 500;
const CELEBRATION = 1500;
/** A draw that is agreed in fewer plies says nothing of the players. */
const RATED_DRAW_PLIES = 58;

/** @type {Ending} */
const AGREEMENT = { winner: null, reason: "Draw by agreement" };

/** @type {(loser: Side) => Ending} */
const resignation = (loser) => ({
  winner: other(loser),
  reason: `${capitalised(other(loser))} wins by resignation`,
});

export class PlayMode {
  name = "play";
  /** What takes moves in the game's last position. @type {Hand | null} */
  live = null;
  /** Why play has stopped between two points of a match. @type {Ending | null} */
  interval = null;
  /** Another tab is playing this game, so this one waits to be told to. */
  isStandingBy = false;
  /** Whose time is running, and since when it has not been charged. @type {{side: Side, since: number} | null} */
  running = null;
  /** @type {Journey[]} */
  #hint = [];
  /** They call off whatever was asked in a turn, or in a game or point, that has passed. */
  #turnOver = new AbortController();
  #pointOver = new AbortController();

  /**
   * @param {App} app
   * @param {AbortSignal} leaving
   */
  constructor(app, leaving) {
    this.app = app;
    this.desk = app.desk;
    leaving.addEventListener("abort", () => {
      this.record();
      this.#halt();
    });
  }

  start() {
    if (isLive(this.desk.game)) this.desk.goToEnd();
    return this.proceed();
  }

  settle() {}

  wantsEngine() {
    return this.app.settings.values.evaluate && !this.app.obstacle("analyse");
  }

  /** @returns {Hand | null} */
  hand() {
    const { app, desk } = this;
    if (isLive(desk.game) && desk.isAtEnd()) return this.live;
    const scene = app.scene.value;
    if (isLive(desk.game))
      return (
        scene &&
        onlooker(scene, () => app.notify("You are looking back.", ["Back to the game", () => desk.goToEnd()]))
      );
    // In a game that is over, a move is analysis.
    return scene && onlooker(scene, (target) => app.enter("analyse").hand()?.choose(target));
  }

  marks() {
    return this.desk.isAtEnd() ? arrows(this.#hint, "best") : [];
  }

  /** The sides that may resign or offer a draw now, whoever is to move. */
  people() {
    const { play } = this.desk.game;
    return play && !play.ending && !this.interval ? SIDES.filter((side) => !play.engines.includes(side)) : [];
  }

  /** Charges the mover, and ends the game or point if a limit has run out. Says whether one has. */
  tick() {
    const [{ app, running }, { play }] = [this, this.desk.game];
    if (!running || !play) return false;
    const spent = app.trouble() || app.dialog?.name === "guide" ? 0 : performance.now() - running.since;
    running.since = performance.now();
    if (!charge(play, running.side, spent, Boolean(app.dialog ?? app.question))) return false;
    this.running = null;
    const { scene } = /** @type {Hand} */ (this.live).picture();
    app.launch(play.match ? this.#endPoint(play, null, running.side) : this.#end(play, scene.onTime));
    return true;
  }

  /** Whether a person's clock is running, with little left. */
  isShortOfTime() {
    const side = this.running?.side;
    return (
      side !== undefined &&
      this.people().includes(side) &&
      (this.desk.game.play?.clock?.[side] ?? Infinity) < SHORT
    );
  }

  /** Writes the running clocks into the game. */
  record() {
    if (this.running && !this.tick()) this.#change(this.desk.game.parts);
  }

  standBy() {
    this.#halt();
    return this.proceed(true);
  }

  /** Starts on the game's last position. */
  async proceed(standsBy = false) {
    const { play } = this.desk.game;
    const [signal, game] = [this.#endTurn(), played(this.#last(), lineEnd(this.#last().root))];
    [this.isStandingBy, this.interval] = [standsBy, null];
    if (!play || play.ending) return;
    const scene = await sceneOf(game, signal);
    signal.throwIfAborted();
    const [side, early] = [
      scene.placement.turn,
      this.live instanceof Premove ? this.live.entry.targets() : [],
    ];
    // Version 2 saved a point as over before it was counted.
    const { result } = this.#last();
    const winner = SIDES.find((winner) => resultOf({ winner }) === result) ?? null;
    const ending =
      scene.ending ?? (play.match && result !== "*" ? { winner, reason: "The point is over" } : null);
    if (ending) {
      this.live = onlooker(scene);
      if (standsBy) return;
      return play.match ? this.#endPoint(play, ending, side) : this.#end(play, ending);
    }
    if (play.engines.includes(side)) this.live = onlooker(scene);
    else {
      if (early.length > 0) play.steps = early;
      this.live = new Turn(this.app, scene, (route) => this.#move(play, route), play);
    }
    // Nobody is charged for the first move.
    if (!standsBy && !isBlank(this.desk.game) && (play.clock || play.match))
      this.running = { side, since: performance.now() };
    this.app.changed();
    if (this.live instanceof Turn) await this.live.finish();
    else if (!standsBy)
      await Promise.all([this.#think(play, scene, signal), this.#allowPremoves(play, scene, signal)]);
  }

  canHint() {
    return (
      this.live instanceof Turn &&
      this.people().length > 0 &&
      this.desk.isAtEnd() &&
      !this.desk.game.play?.tournament
    );
  }

  async hint() {
    const { lines } = await ask("lines", { game: this.desk.played(), time: HINT }, this.#turnOver.signal);
    this.#hint = lines[0]?.journeys ?? [];
    this.app.unrate("hint");
  }

  /** The ply of a person's last move, if it may be taken back. */
  takeBackTo() {
    const [{ play }, { root }] = [this.desk.game, this.#last()];
    if (!play || play.tournament || this.interval || (play.ending && play.match)) return null;
    const ply = nodesAlong(root, lineEnd(root)).findLastIndex(
      ({ ply }) => ply && !play.engines.includes(ply.side),
    );
    return ply < 0 ? null : ply;
  }

  takeBack() {
    const [ply, { desk }, { game }, part] = [this.takeBackTo(), this, this.desk, this.#last()];
    if (ply === null || !game.play) return;
    this.#halt();
    const [path, before] = [mainLine(ply), mainLine(ply - 1)];
    const cut = flatten(nodeAt(part.root, before));
    const isStudied = cut.some(({ depth, notes }, place) => depth !== place || (depth > 0 && notes?.comment));
    const isCopied = game.play.loaded || game.play.ending !== null || isStudied;
    const play = { ...structuredClone(game.play), ending: null, touched: null, steps: [], loaded: false };
    if (isCopied) desk.game = { ...newGame(game.parts), flipped: game.flipped };
    desk.game.play = play;
    let { root } = part;
    while (nodeAt(root, before).children.length > 0) [root] = remove([root, path]);
    const parts = game.parts.with(-1, { ...part, root });
    restoreClocks(play, parts);
    play.unrated ??= "take-back";
    this.#change(isCopied ? parts.with(0, stamped(parts[0])) : parts);
    desk.goToEnd();
    this.app.notify(isCopied ? "The game as it was stays in the library. You are playing on in a copy." : "");
    return this.proceed();
  }

  async resign() {
    const [people, { play }] = [this.people(), this.desk.game];
    const answers = people.length > 1 ? people.map((side) => `${capitalised(side)} resigns`) : ["Resign"];
    const question = `${people.length > 1 ? "Who resigns" : "Resign"} the ${play?.match ? "match" : "game"}?`;
    const answer = await this.app.askUser(question, answers, this.#pointOver.signal);
    if (!answer || !play) return;
    return this.#end(play, resignation(people[answers.indexOf(answer)]));
  }

  async offerDraw() {
    const [{ app }, people, { play }, { signal }, part] = [
      this,
      this.people(),
      this.desk.game,
      this.#pointOver,
      this.#last(),
    ];
    const answers =
      people.length > 1 ? people.map((side) => `${capitalised(side)} offers`) : ["Offer a draw"];
    app.notify("");
    const answer = await app.askUser(
      people.length > 1 ? "Who offers a draw?" : "Offer a draw?",
      answers,
      signal,
    );
    if (!answer || !play) return;
    const side = other(people[answers.indexOf(answer)]);
    const accepted = play.engines.includes(side)
      ? (await ask("draw", { game: played(part, lineEnd(part.root)), side }, signal)).accepted
      : await app.askUser(`${nameOf(part, side)}, do you accept a draw?`, ["Accept"], signal);
    if (accepted) return this.#end(play, AGREEMENT);
    app.notify(`${nameOf(part, side)} declines the draw.`);
  }

  #last() {
    return this.desk.game.parts[this.desk.game.parts.length - 1];
  }

  /** Stores what play has made of the game. @param {Part[]} parts */
  #change(parts) {
    const { game } = this.desk;
    const old = game.parts;
    game.parts = game.play ? withStanding(parts, game.play) : parts;
    this.desk.follow(old);
    this.desk.save();
    this.app.changed();
  }

  /** Stops the clock and the engine. The signal is for the next turn. */
  #endTurn() {
    [this.running, this.#hint] = [null, []];
    if (this.live instanceof Turn) this.live.end();
    this.#turnOver.abort();
    this.#turnOver = new AbortController();
    return this.#turnOver.signal;
  }

  /** The same, and withdraws every question and any early move. */
  #halt() {
    this.#pointOver.abort();
    this.#pointOver = new AbortController();
    this.live &&= onlooker(this.live.picture().scene);
    return this.#endTurn();
  }

  /** @type {(play: Play, route: Route) => void} */
  #move(play, route) {
    if (this.tick()) return;
    const [{ clock, match }, part] = [play, this.#last()];
    if (clock) clock[route.side] += clock.increment;
    if (match) match.turn = 0;
    [play.touched, play.steps] = [null, []];
    const [root, path] = enter([part.root, lineEnd(part.root)], route);
    const left = clock?.[route.side] ?? match?.score.left;
    const timed = left === undefined ? root : annotate(root, path, { clock: Math.floor(left / 100) * 100 });
    this.#change(this.desk.game.parts.with(-1, { ...part, root: timed }));
    this.app.launch(this.proceed());
  }

  /** @type {(play: Play, scene: Seen, signal: AbortSignal) => Promise<void>} */
  async #allowPremoves({ engines, tournament }, scene, signal) {
    if (engines.length > 1 || tournament) return;
    this.live = new Premove(scene, await ask("premoves", scene.played, signal));
    this.app.changed();
  }

  /** @type {(play: Play, scene: Seen, signal: AbortSignal) => Promise<void>} */
  async #think(play, { played: game, placement: { turn }, routes }, signal) {
    const { level, human, clock, match, engines } = play;
    const question = {
      game,
      level,
      human,
      time: clock ? null : (match?.score.usualTurn ?? THOUGHT),
      clock: clock && /** @type {[number, number]} */ ([Math.floor(clock[turn]), clock.increment]),
      contempt: match?.score.contempt[SIDES.indexOf(turn)] ?? 0,
    };
    const spare = clock ? clock[turn] / 100 : (match?.score.usualTurn ?? Infinity);
    const hesitation = level !== null || engines.length > 1 ? Math.min(HESITATION, spare) : 0;
    const player = this.app.hasLibrary && game.variant === "chess" && sparredWith(this.#last());
    const choose = async () => {
      const own = player ? await ask("opponent/move", { player, game }, signal) : null;
      return own ? { move: own.uci, manner: null, own } : { ...(await ask("move", question, signal)), own };
    };
    const [{ move, manner, own }] = await Promise.all([choose(), pause(hesitation, signal)]);
    if (player)
      this.app.notify(
        own ? `${player} played ${own.san} in ${own.games} of ${counted(own.outOf, "game")}.` : "",
      );
    if (manner && this.app.settings.values.unhurried) await pause(manner.time - hesitation, signal);
    if (manner?.resigns) return this.#end(play, resignation(turn));
    this.#move(play, /** @type {Route} */ (routes.find((route) => route.move === move)));
    if (manner?.offersDraw && engines.length === 1) this.#hearOffer(play, turn);
  }

  /** It stands until the user moves. @type {(play: Play, side: Side) => void} */
  #hearOffer(play, side) {
    const { signal } = this.#turnOver;
    const accept = () => signal.aborted || this.#end(play, AGREEMENT);
    this.app.notify(`${nameOf(this.#last(), side)} offers a draw.`, ["Accept", accept]);
    const { notice } = this.app;
    signal.addEventListener("abort", () => this.app.notice === notice && this.app.notify(""));
  }

  /** @type {(play: Play, ending: Ending) => void} */
  #end(play, ending) {
    this.#halt();
    const last = this.#last();
    if (ending === AGREEMENT && lineEnd(last.root).length < RATED_DRAW_PLIES) play.unrated ??= "early-draw";
    // The players of a match have had both colours.
    const named = (/** @type {string} */ side) => nameOf(last, side === "White" ? "white" : "black");
    const reason = play.match ? ending.reason.replace(/White|Black/, named) : ending.reason;
    Object.assign(play, { ending: { ...ending, reason }, touched: null, steps: [] });
    this.interval = null;
    this.app.notify("");
    this.#change(this.desk.game.parts);
    const { reviewer } = this.app;
    if (play.engines.length < 2 && isChess(last.variant) && reviewer.isPossible())
      this.app.launch(reviewer.start());
  }

  /**
   * Has the server count a point of a match, and goes on to the next. That is saved at once, and shown after a pause.
   * @param {Play} play
   * @param {Ending | null} goal Without one, a timer has run out.
   * @param {Side} mover
   */
  async #endPoint(play, goal, mover) {
    const [{ match }, { game }, signal] = [play, this.desk, this.#halt()];
    if (!match) return;
    const cause = goal
      ? { scorer: goal.winner ?? undefined }
      : { turn: { mover, spent: Math.ceil(match.turn) } };
    const left = goal && !goal.winner ? 0 : Math.ceil(match.score.left);
    const score = await ask("score", { ...match.score, left, ...cause }, signal);
    const ending = /** @type {Ending} */ (goal ?? score.stoppage);
    const [place, timed] = [game.parts.length - 1, withStanding(game.parts, play)];
    const over = { ...withTags(timed[place], { Result: null }), result: resultOf(ending) };
    const parts = timed.with(place, withGoals(over, score.swap ? score.goals.toReversed() : score.goals));
    Object.assign(play, { match: { score, turn: 0 }, touched: null, steps: [] });
    if (score.ending) {
      game.parts = parts;
      return this.#end(play, score.ending);
    }
    const [White, Black] = (score.swap ? SIDES.toReversed() : SIDES).map((side) => nameOf(over, side));
    const tags = { Event: tag(over, "Event") ?? null, White, Black, Half: score.secondHalf ? 2 : 1 };
    if (score.swap) [play.engines, game.flipped] = [play.engines.map(other), !game.flipped];
    this.interval = ending;
    this.#change([...parts, withTags(newPart(over.variant, null), tags)]);
    this.desk.goTo(lineEnd(over.root), place);
    await pause(CELEBRATION, signal);
    this.desk.goToEnd();
    this.app.notify(`${ending.reason}.`);
    await this.proceed();
  }
}
