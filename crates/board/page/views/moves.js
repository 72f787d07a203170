// The list of moves, with their variations, comments, marks and clocks. A step through it redraws nothing but the cursor.

/** @import { Desk } from "../state/desk.js" */
/** @import { Place, Run } from "../state/outline.js" */
/** @import { Node, Path } from "../state/tree.js" */
/** @import { GameReview, MoveReview, Ply } from "../types.js" */
import { dial } from "../state/clock.js";
import { outline, pathOf } from "../state/outline.js";
import { html, part, renew } from "./dom.js";

/** By their numbers in PGN. @type {Record<number, [sign: string, name: string]>} */
export const GLYPHS = {
  1: ["!", "Good move"],
  2: ["?", "Mistake"],
  3: ["!!", "Brilliant move"],
  4: ["??", "Blunder"],
  5: ["!?", "Interesting move"],
  6: ["?!", "Dubious move"],
  7: ["□", "Only move"],
  10: ["=", "Equal"],
  13: ["∞", "Unclear"],
  14: ["+=", "White is slightly better"],
  15: ["=+", "Black is slightly better"],
  16: ["±", "White is better"],
  17: ["∓", "Black is better"],
  18: ["+−", "White is winning"],
  19: ["−+", "Black is winning"],
  22: ["⨀", "White is in zugzwang"],
  23: ["⨀", "Black is in zugzwang"],
  36: ["↑", "White has the initiative"],
  37: ["↑", "Black has the initiative"],
  40: ["→", "White has the attack"],
  41: ["→", "Black has the attack"],
  132: ["⇆", "White has counterplay"],
  133: ["⇆", "Black has counterplay"],
  146: ["N", "Novelty"],
};
/** @type {Record<string, string>} */
const TONES = { "!": "praised", "!!": "praised", "?!": "inaccuracy", "?": "mistake", "??": "blunder" };
/** Variations deeper than this are indented no further. */
const DEEPEST = 5;
/** Rows that the browser skips together while they are out of sight. */
const BLOCK = 16;

/** A move with its number, if it needs one. @type {(ply: Ply, startsLine: boolean) => string} */
export const numbered = ({ number, side, san }, startsLine) =>
  side === "white" ? `${number}. ${san}` : startsLine ? `${number}… ${san}` : san;

/** What the list was made from, and the places of its buttons in their order. */
let drawn = {
  root: /** @type {Node | null} */ (null),
  review: /** @type {GameReview | null} */ (null),
  places: /** @type {Place[]} */ ([]),
  buttons: /** @type {Map<Node, HTMLElement>} */ (new Map()),
};
/** @type {HTMLElement | undefined} */
let current;

/** @param {(path: Path) => void} goTo */
export function onMoveChosen(goTo) {
  part("moves").addEventListener("click", ({ target }) => {
    const pressed = target instanceof Element && target.closest("button");
    const place = drawn.places.find(({ node }) => drawn.buttons.get(node) === pressed);
    if (place) goTo(pathOf(place));
  });
  new ResizeObserver(reveal).observe(part("moves"));
}

/** @type {(desk: Desk, review: GameReview | null) => void} */
export function drawMoves(desk, review) {
  const [list, { root }] = [part("moves"), desk.part()];
  const isNew = root !== drawn.root || review !== drawn.review;
  if (isNew) {
    const runs = outline(root);
    const rows = runs.flatMap((run) => (run.depth > 0 ? variation(run) : mainRun(run, review)));
    const block = (/** @type {number} */ place) =>
      html("div", { class: "rows" }, rows.slice(BLOCK * place, BLOCK * (place + 1)));
    renew(list, [
      comment(root.notes.comment),
      ...Array.from({ length: Math.ceil(rows.length / BLOCK) }, (_, place) => block(place)),
    ]);
    const [places, buttons] = [runs.flatMap(({ places }) => places), list.querySelectorAll("button")];
    drawn = {
      root,
      review,
      places,
      buttons: new Map(places.map(({ node }, place) => [node, buttons[place]])),
    };
  }
  const now = drawn.buttons.get(desk.node());
  if (now === current && !isNew) return;
  current?.removeAttribute("aria-current");
  now?.setAttribute("aria-current", "true");
  current = now;
  // It needs the page's layout, which is best worked out once.
  requestAnimationFrame(reveal);
}

/** Scrolls the list, and never the page, to the move that is shown. */
function reveal() {
  const list = part("moves");
  if (!current) return void (list.scrollTop = 0);
  const [frame, move] = [list.getBoundingClientRect(), current.getBoundingClientRect()];
  const margin = Math.min(60, frame.height / 3);
  const isSeen = move.top >= frame.top + margin && move.bottom <= frame.bottom - margin;
  if (!isSeen) list.scrollTop += move.top - frame.top - frame.height / 2;
  // On a phone the moves of a game in play stand in one row.
  if (move.left < frame.left || move.right > frame.right)
    list.scrollLeft += move.left - frame.left - frame.width / 2;
}

/** @type {(text: string, tag?: string) => HTMLElement | false} */
const comment = (text, tag = "p") => text !== "" && html(tag, { class: "comment" }, text);

/** @type {(node: Node, label: string, reviewed?: MoveReview) => HTMLElement} */
function move({ notes }, label, reviewed) {
  const signs = notes.glyphs.map((glyph) => (glyph <= 6 ? "" : " ") + (GLYPHS[glyph]?.[0] ?? `$${glyph}`));
  if (reviewed?.symbol && !notes.glyphs.some((glyph) => glyph <= 6)) signs.unshift(reviewed.symbol);
  const tone = [TONES[signs[0]], reviewed?.book && "book", notes.shapes.length > 0 && "sketched"];
  return html(
    "button",
    { type: "button", class: tone.filter(Boolean).join(" ") || null },
    label + signs.join(""),
  );
}

/** @type {(run: Run, review: GameReview | null) => (HTMLElement | false)[]} */
function mainRun({ places }, review) {
  const cells = places.flatMap(({ node, plies }, place) => {
    const [{ number, side, san }, { clock, score, preamble }, reviewed] = [
      /** @type {Ply} */ (node.ply),
      node.notes,
      review?.moves[plies - 1],
    ];
    const asides = [reviewed ? reviewed.score : score, clock !== null && dial(clock)].filter(Boolean);
    return [
      comment(preamble),
      (side === "white" || place === 0) && html("span", { class: "number" }, String(number)),
      html(
        "span",
        { class: side },
        move(node, san, reviewed),
        html(
          "small",
          {},
          asides.map((text) => html("span", {}, text)),
        ),
      ),
    ].filter(Boolean);
  });
  return [html("div", { class: "main" }, cells), comment(places[places.length - 1].node.notes.comment)];
}

/** @type {(run: Run) => HTMLElement} */
function variation({ depth, opens, places }) {
  const words = places.flatMap(({ node, parent }, place) => {
    const label = numbered(/** @type {Ply} */ (node.ply), place === 0 || Boolean(parent?.node.notes.comment));
    return [
      comment(node.notes.preamble, "span"),
      move(node, label),
      comment(node.notes.comment, "span"),
    ].filter(Boolean);
  });
  return html("div", { class: `variation depth-${Math.min(depth, DEEPEST)} ${opens ? "opens" : ""}` }, words);
}
