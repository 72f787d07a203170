// The board with what stands around it: the players, their clocks, the bar, and the choice of a promotion.

/** @import { App } from "../state/app.js" */
/** @import { Hand, Seen } from "../state/scene.js" */
/** @import { Side } from "../types.js" */
import { Board } from "../board/board.js";
import { listen } from "../board/input.js";
import { icon, nameOf as manOf, piece, sideOf } from "../board/pieces.js";
import { AnalyseMode } from "../modes/analyse.js";
import { PlayMode } from "../modes/play.js";
import { dial, SHORT, timeLeft } from "../state/clock.js";
import { nameOf, SIDES, ratingOf } from "../state/game.js";
import { goalsOf, isMatch } from "../state/match.js";
import { isMainLine } from "../state/tree.js";
import { sign } from "./controls.js";
import { html, part, renew, show } from "./dom.js";

const board = new Board(/** @type {SVGSVGElement} */ (part("stage").querySelector("svg")));

/** @type {(app: App) => Hand | null} */
export const handOf = ({ mode }) => ("hand" in mode ? mode.hand() : null);

/** The modes that show the open game. @type {(app: App) => boolean} */
export const showsGame = ({ mode }) => mode instanceof PlayMode || mode instanceof AnalyseMode;

/** Whatever remembers which way up the board is. @type {(app: App) => {flipped: boolean}} */
export const orientation = ({ mode, desk }) => ("flipped" in mode ? mode : desk.game);

/** @param {App} app */
export function listenToBoard(app) {
  const canvas = () => (app.mode instanceof AnalyseMode ? app.mode : null);
  listen(board, { hand: () => handOf(app), canvas, changed: () => app.changed() });
}

/** @param {App} app */
export function drawTable(app) {
  const [{ mode, analysis, desk, settings }, hand, { flipped }] = [app, handOf(app), orientation(app)];
  part("table").classList.toggle("flipped", flipped);
  if (!hand || !("marks" in mode)) return;
  const picture = hand.picture();
  // Between a move and the server's answer, the board stays as the player left it.
  const isCurrent = !showsGame(app) || JSON.stringify(picture.scene.played) === JSON.stringify(desk.shown());
  const marks = [...(desk.glance?.drawing ? [] : analysis.marks()), ...mode.marks()];
  board.show(picture, { flipped, stacked: !settings.values.flat }, isCurrent ? marks : []);
  const { width, height } = board.element.viewBox.baseVal;
  document.body.style.setProperty("--shape", String(width / height));
  drawPlayers(app);
  drawBar(app, picture.scene);
  drawPromotion(hand);
}

/** @param {App} app */
export function drawPlayers(app) {
  const scene = showsGame(app) && board.shown?.picture.scene;
  for (const side of SIDES) renew(part(side), scene ? player(app, side, scene) : []);
}

/** @type {(app: App, side: Side, scene: Seen) => (HTMLElement | false)[]} */
function player(app, side, { worths, placement, taken }) {
  const [{ game }, shown] = [app.desk, app.desk.part()];
  const worth = (/** @type {string} */ man) => worths[man.toLowerCase()];
  const lead = Object.values(placement.men).reduce(
    (sum, man) => sum + (sideOf(man) === side ? worth(man) : -worth(man)),
    0,
  );
  const trophies = taken.filter((man) => sideOf(man) !== side).sort((a, b) => worth(b) - worth(a));
  const [white, black] = { "1-0": "10", "0-1": "01", "1/2-1/2": "½½" }[shown.result] ?? "";
  const points = isMatch(game.parts) ? String(goalsOf(shown)[side]) : { white, black }[side];
  const label = `Captured: ${trophies.map(manOf).join(", ") || "nothing"}`;
  return [
    html("b", { id: `${side}-name` }, nameOf(shown, side)),
    html("span", { class: "faint" }, ratingOf(shown, side)),
    html(
      "span",
      { id: `${side}-taken`, class: "taken", role: "img", "aria-label": label },
      trophies.map((man) => html("span", {}, icon(piece(man)))),
      lead > 0 && `+${lead}`,
    ),
    clock(app, side),
    Boolean(points) && html("span", { class: "points" }, points),
  ];
}

/** In play it is the running clock, or the timer of a turn, and otherwise what the game records. @type {(app: App, side: Side) => HTMLElement | false} */
function clock({ mode, desk }, side) {
  const play = mode instanceof PlayMode ? desk.game.play : null;
  const isRunning = mode instanceof PlayMode && mode.running?.side === side;
  const isToMove =
    isRunning ||
    (mode instanceof PlayMode &&
      !play?.ending &&
      desk.isAtEnd() &&
      mode.live?.picture().scene.placement.turn === side);
  const turn = play?.match && isToMove ? play.match.score.longestTurn - play.match.turn : null;
  const left = isMatch(desk.game.parts) ? turn : (play?.clock?.[side] ?? timeLeft(desk.line(), side));
  if (left === null) return false;
  const state = isRunning ? `running ${left < SHORT ? "short" : ""}` : "";
  return html(
    "span",
    { id: `${side}-clock`, class: `clock ${state}`, role: "timer" },
    turn !== null && html("small", {}, "This turn "),
    dial(left),
  );
}

/** It holds still until the engine has an opinion of the new position. @type {(app: App, scene: Seen) => void} */
function drawBar({ analysis, reviewer, desk }, { ending }) {
  const [bar, reviewed] = [part("bar"), reviewer.ofMove()];
  bar.hidden = !analysis.isOn && !reviewer.review();
  // The review knows only the game's own positions.
  bar.style.visibility = !analysis.isOn && (desk.glance || !isMainLine(desk.path)) ? "hidden" : "";
  const decided = ending ? { white: 100, black: 0, none: 50 }[ending.winner ?? "none"] : undefined;
  const chances =
    decided ?? (analysis.isOn ? analysis.finding?.lines[0]?.chances : (reviewed?.chances ?? 50));
  if (chances === undefined) return;
  bar.style.setProperty("--chances", `${chances}%`);
  bar.ariaValueNow = chances.toFixed();
}

/** @param {Hand} hand */
function drawPromotion(hand) {
  const rank = (/** @type {string} */ man) => "qrbn".indexOf(man.toLowerCase());
  const men = hand.picture().offered.flatMap(({ kind, target }) => (kind === "promote" ? target : []));
  const wasHidden = part("promotion").hidden;
  const choice = (/** @type {string} */ man) =>
    sign(icon(piece(man)), `Promote to ${manOf(man)}`, () => hand.choose(man));
  show("promotion", men.sort((a, b) => rank(a) - rank(b)).map(choice));
  if (wasHidden) part("promotion").querySelector("button")?.focus();
}
