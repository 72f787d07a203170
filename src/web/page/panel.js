// What stands around the board: the players, the state of the game, and the list of moves.

/** @import { Controller } from "./controller.js" */
/** @import { Review } from "./shapes.js" */
import { button, capitalised, part } from "./dom.js";
import { points, SIDES, VARIANTS } from "./game.js";
import { icon, nameOf, piece, sideOf } from "./pieces.js";

/** @param {Controller} controller */
export function drawPlayers(controller) {
  const { game, view, ply } = controller;
  const worth = (/** @type {string} */ man) => view.worths[man.toLowerCase()];
  const men = Object.values(controller.frame(ply).placement.men);
  const taken = view.frames.slice(0, ply + 1).flatMap(({ arrival }) => arrival?.taken ?? []);
  for (const side of SIDES) {
    const lead = men.reduce((sum, man) => sum + (sideOf(man) === side ? worth(man) : -worth(man)), 0);
    const trophies = taken.filter((man) => sideOf(man) !== side).sort((a, b) => worth(b) - worth(a));
    part(`${side}-name`).textContent = game.players[side].name;
    part(`${side}-points`).textContent = game.ending ? points(game.ending, side) : "";
    part(`${side}-taken`).replaceChildren(
      ...trophies.map((man) => icon(piece(man))),
      lead > 0 ? `+${lead}` : "",
    );
    part(`${side}-taken`).ariaLabel = `Captured: ${trophies.map(nameOf).join(", ") || "nothing"}`;
  }
  document.body.classList.toggle("flipped", game.flipped);
}

/** @param {Controller} controller */
function state(controller) {
  const [{ game, interval }, side] = [controller, capitalised(controller.side())];
  const ending = game.ending ?? interval;
  if (ending) return ending.reason;
  if (controller.mover().engine) return `${controller.mover().name} is thinking`;
  const { chosen } = controller.turn.entry;
  const kinds = controller.turn.entry.offered().map(({ kind }) => kind);
  if (kinds.includes("kick")) return chosen.length > 0 ? `${side} may kick` : `${side} places the ball`;
  if (game.touched) return `${side} has touched ${game.touched.replace("@", "the board on ")}`;
  return controller.frame().check ? `${side} is in check` : `${side} to move`;
}

/** @param {Controller} controller */
export function drawState(controller) {
  const { ending, variant, tournament, comments } = controller.game;
  const write = (/** @type {string} */ id, /** @type {string} */ text) => {
    // A screen reader speaks each change, even to the same words.
    if (part(id).textContent !== text) part(id).textContent = text;
  };
  write("variant", VARIANTS[variant] + (tournament ? ", tournament rules" : ""));
  write("result", ending ? SIDES.map((side) => points(ending, side)).join(" – ") : "");
  write("state", state(controller));
  write("comment", comments[controller.ply - 1] ?? "");
}

/**
 * Only the entries that have changed are replaced, so that the log announces just the new move.
 * @param {Controller} controller
 * @param {Review | null} review
 */
export function drawMoves(controller, review) {
  const list = part("moves");
  const arrivals = controller.view.frames.flatMap(({ arrival }) => arrival ?? []);
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  arrivals.forEach(({ number, san }, ply) => {
    const [side, judged] = [controller.frame(ply).placement.turn, review?.moves[ply]];
    const attributes = {
      class: `${side} ${judged?.judgement ?? ""}`,
      "data-number": side === "white" || ply === 0 ? number : null,
    };
    const [entry, old] = [
      button(san + (judged?.symbol ?? ""), () => controller.goTo(ply + 1), attributes),
      list.children[ply],
    ];
    if (!old) list.append(entry);
    else if (!old.isEqualNode(entry)) old.replaceWith(entry);
  });
  while (list.children.length > arrivals.length) list.lastChild?.remove();
  const current = list.children[controller.ply - 1];
  current?.setAttribute("aria-current", "true");
  if (current instanceof HTMLElement) list.scrollTop = current.offsetTop - list.clientHeight / 2;
}
