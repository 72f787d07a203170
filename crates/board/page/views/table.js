// The board with what stands around it: the players, their clocks, the bar, and the choice of a promotion.

/** @import { Viewpoint } from "../board/geometry.js" */
/** @import { PlayMode } from "../modes/play.js" */
/** @import { Analysis } from "../state/analysis.js" */
/** @import { Desk } from "../state/desk.js" */
/** @import { Reviewer } from "../state/review.js" */
/** @import { Hand, Mark, Seen } from "../state/scene.js" */
/** @import { Side } from "../types.js" */
import { Board } from "../board/board.js";
import { icon, nameOf as manOf, piece, sideOf } from "../board/pieces.js";
import { dial, SHORT, timeLeft } from "../state/clock.js";
import { nameOf, SIDES, ratingOf } from "../state/game.js";
import { goalsOf, isMatch } from "../state/match.js";
import { isMainLine } from "../state/tree.js";
import { sign } from "./controls.js";
import { html, part, renew, show } from "./dom.js";

export const board = new Board(/** @type {SVGSVGElement} */ (part("stage").querySelector("svg")));

export const shownScene = () => board.shown?.picture.scene;

/** @type {(hand: Hand, viewpoint: Viewpoint, marks: Mark[]) => void} */
export function drawBoard(hand, viewpoint, marks) {
  part("table").classList.toggle("flipped", viewpoint.flipped);
  board.show(hand.picture(), viewpoint, marks);
  const { width, height } = board.element.viewBox.baseVal;
  document.body.style.setProperty("--shape", String(width / height));
  drawPromotion(hand);
}

/** Without a scene nobody is shown. @param {{desk: Desk, scene?: Seen, playing: PlayMode | null}} state */
export function drawPlayers({ desk, scene, playing }) {
  for (const side of SIDES)
    renew(part(side), scene ? player(desk, side, scene, clock(desk, playing, side)) : []);
}

/** @type {(desk: Desk, side: Side, scene: Seen, clock: HTMLElement | false) => (HTMLElement | false)[]} */
function player(desk, side, { worths, placement, taken }, clock) {
  const [{ game }, shown] = [desk, desk.part()];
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
    clock,
    Boolean(points) && html("span", { class: "points" }, points),
  ];
}

/** In play it is the running clock, or the timer of a turn, and otherwise what the game records. @type {(desk: Desk, playing: PlayMode | null, side: Side) => HTMLElement | false} */
function clock(desk, playing, side) {
  const play = playing ? desk.game.play : null;
  const isRunning = playing?.running?.side === side;
  const isToMove =
    isRunning ||
    (playing && !play?.ending && desk.isAtEnd() && playing.live?.picture().scene.placement.turn === side);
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

/** It holds still until the engine has an opinion of the new position. @param {{analysis: Analysis, reviewer: Reviewer | null, desk: Desk, scene: Seen}} state */
export function drawBar({ analysis, reviewer, desk, scene: { ending } }) {
  const [bar, reviewed] = [part("bar"), reviewer?.ofMove()];
  bar.hidden = !analysis.isOn && !reviewer?.review();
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
  const cancel = men.length > 0 && sign("×", "Cancel the promotion", () => hand.choose(null));
  show("promotion", [...men.sort((a, b) => rank(a) - rank(b)).map(choice), cancel]);
  if (men.length === 0 || !board.shown) return;
  // It starts on the pawn's square, and runs toward the middle of the board.
  const [{ geometry }, box] = [board.shown, board.element.viewBox.baseVal];
  const square = hand.picture().chosen.findLast(({ target }) => geometry.cells.has(target))?.target;
  const [x, y] = square ? geometry.centre(square) : [box.x + box.width / 2, box.y];
  const shares = {
    "--x": (x - box.x) / box.width,
    "--y": (y - box.y) / box.height,
    "--square": 100 / box.width,
  };
  for (const [name, share] of Object.entries(shares))
    part("promotion").style.setProperty(name, String(share));
  part("promotion").classList.toggle("rising", shares["--y"] > 0.5);
  if (wasHidden) part("promotion").querySelector("button")?.focus();
}
