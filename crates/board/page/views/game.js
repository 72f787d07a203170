// What several modes show beside the board: a match's points, the steps through a line, and the engine's lines.

/** @import { Analysis } from "../state/analysis.js" */
/** @import { Commands } from "../state/commands.js" */
/** @import { Desk } from "../state/desk.js" */
/** @import { Part } from "../state/game.js" */
/** @import { Hand, Seen } from "../state/scene.js" */
/** @import { Values } from "../state/settings.js" */
/** @import { LikelyMove, Ply } from "../types.js" */
/** @import { Child } from "./dom.js" */
import { GUIDES } from "../dialogs/guide.js";
import { tag, VARIANTS } from "../state/game.js";
import { isMatch, scoreAfter } from "../state/match.js";
import { lineEnd } from "../state/tree.js";
import { button, card, checkbox, faint, row, sign } from "./controls.js";
import { html, svg } from "./dom.js";
import { numbered } from "./moves.js";

/** Plies of an engine's line that are drawn. */
const LINE_SHOWN = 12;
/** A button that a quick second click is meant for. */
export const REPEATS = { "data-repeats": true };

/** @type {(d: string) => SVGElement} */
const drawing = (d) =>
  svg("svg", { viewBox: "0 0 24 24", class: "sign", "aria-hidden": "true" }, svg("path", { d }));

/** @type {(act: Commands) => HTMLElement} */
export function entry(act) {
  const onsubmit = (/** @type {Event & {target: HTMLFormElement}} */ event) => {
    event.preventDefault();
    const text = String(new FormData(event.target).get("move")).trim();
    if (text && act.type(text)) event.target.reset();
  };
  const label = "Type a move";
  const field = {
    name: "move",
    placeholder: `${label}, such as Nf3`,
    "aria-label": label,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  };
  return html("form", { class: "field", onsubmit }, html("input", field));
}

/** @type {(desk: Pick<Desk, "canGoBack" | "canGoOn" | "first" | "back" | "forward" | "last">, act: Commands) => HTMLElement} */
export function steps(desk, act) {
  const [back, on] = [desk.canGoBack(), desk.canGoOn()].map((can) => ({ disabled: !can, ...REPEATS }));
  return row(
    sign(drawing("M6 5v14M18 5l-8 7 8 7"), "First position", () => desk.first(), back),
    sign(drawing("M16 5l-8 7 8 7"), "Previous move", () => desk.back(), back),
    sign(drawing("M8 5l8 7-8 7"), "Next move", () => desk.forward(), on),
    sign(drawing("M18 5v14M6 5l8 7-8 7"), "Last position", () => desk.last(), on),
    sign(drawing("M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4"), "Flip", act.flip, REPEATS),
  );
}

/** The choices in a move that have no place on the board. @type {(hand: Hand | null) => Child} */
export function choices(hand) {
  const words = hand?.picture().offered.filter(({ kind }) => kind === "say") ?? [];
  return (
    words.length > 0 &&
    html(
      "div",
      { id: "choices", class: "row" },
      words.map(({ target }) => button(target, () => hand?.choose(target))),
    )
  );
}

/** A button for each point of a match, with the score after it. @type {(desk: Desk) => Child} */
export function points(desk) {
  const { parts } = desk.game;
  if (!isMatch(parts)) return false;
  const point = (/** @type {Part} */ _, /** @type {number} */ place) => [
    tag(parts[place], "Half") !== (parts[place - 1] && tag(parts[place - 1], "Half")) &&
      html("small", {}, `Half ${tag(parts[place], "Half")}`),
    button(scoreAfter(parts, place), () => desk.goTo(lineEnd(parts[place].root), place), {
      "aria-label": `Point ${place + 1}: ${scoreAfter(parts, place)}`,
      "aria-pressed": String(place === desk.place),
    }),
  ];
  return html("div", { class: "points-played", role: "group", "aria-label": "Points" }, parts.flatMap(point));
}

/**
 * A line whose moves can be clicked.
 * @param {Ply[]} plies
 * @param {(shown: number) => unknown} onClick
 * @param {number} current How many of them are on the board.
 */
export const line = (plies, onClick, current = 0) =>
  plies.map((ply, place) =>
    button(numbered(ply, place === 0), () => onClick(place + 1), {
      class: "ply",
      "aria-current": place + 1 === current && "true",
    }),
  );

/**
 * @param {{analysis: Analysis, likely: LikelyMove[] | null, hasPeople: boolean, values: Values, setting: "analyse" | "evaluate", isBarred: boolean}} state
 *   The setting is the one that switches it on.
 * @param {Commands} act
 * @returns {Child[]}
 */
export function engine({ analysis: { finding, isOn }, likely, hasPeople, values, setting, isBarred }, act) {
  const speed =
    finding && !finding.done
      ? `, ${Math.round(finding.nodesPerSecond / 1000).toLocaleString("en")} kN/s`
      : "";
  const head = html(
    "div",
    { class: "head" },
    checkbox("Evaluation", isOn, (isOn) => act.choose({ [setting]: isOn }), {
      disabled: isBarred,
      role: "switch",
    }),
    html(
      "small",
      { id: "depth", class: "faint" },
      Boolean(finding?.depth) && `depth ${finding?.depth}${speed}`,
    ),
    sign(drawing("M4 7h16M4 17h16M9 4v6M15 14v6"), "Engine settings", () => act.show({ name: "engine" }), {
      class: "quiet",
    }),
  );
  const lines = (finding?.lines ?? []).map(({ score, plies }) =>
    html(
      "li",
      {},
      html("b", {}, score),
      line(plies.slice(0, LINE_SHOWN), (shown) => act.lookOn(plies, shown)),
    ),
  );
  return [
    head,
    isOn && html("ol", { id: "lines", style: { "--lines": values.lines } }, lines),
    isOn && hasPeople && people(likely ?? [], values.people, act),
    finding?.warning && html("p", { class: "flaw" }, `${finding.warning}.`),
  ];
}

/** @type {(likely: LikelyMove[], rating: number, act: Commands) => Child} */
function people(likely, rating, act) {
  const moves = likely.map(({ ply, share }) =>
    button(
      [ply.san, html("small", { class: "faint" }, ` ${(100 * share).toFixed()}%`)],
      () => act.lookOn([ply], 1),
      { class: "ply" },
    ),
  );
  return html("p", { id: "likely" }, moves.length > 0 && html("b", {}, `People rated ${rating}`), moves);
}

/** For the games that people do not know. @type {(scene: Seen | undefined, outlook: {flat: boolean, oneLevel: boolean}, act: Commands) => Child} */
export function legend(scene, { flat, oneLevel }, act) {
  const variant = scene?.played.variant ?? "chess";
  const guide = GUIDES[variant];
  if (!guide) return false;
  const key = (/** @type {[string, string]} */ [kind, meaning]) =>
    html("li", {}, html("span", { class: `key ${kind}` }), meaning);
  return card(
    VARIANTS[variant],
    faint(guide.aim),
    html("ul", { class: "legend" }, guide.legend.map(key)),
    Boolean(scene?.placement.boards.length) &&
      row(
        checkbox("One level large", oneLevel, (oneLevel) => act.choose({ oneLevel })),
        checkbox("Flat chart", flat && !oneLevel, (flat) => act.choose({ flat, oneLevel: false })),
      ),
    button("How to play", () => act.guide(variant)),
  );
}
