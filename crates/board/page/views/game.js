// What Play and Analyse both show of the open game: its points, the steps through it, and the engine's lines.

/** @import { App } from "../state/app.js" */
/** @import { Part } from "../state/game.js" */
/** @import { Ply } from "../types.js" */
/** @import { Child } from "./dom.js" */
import { Guide, GUIDES } from "../dialogs/guide.js";
import { isChess, tag, VARIANTS } from "../state/game.js";
import { isMatch, scoreAfter } from "../state/match.js";
import { lineEnd } from "../state/tree.js";
import { button, card, checkbox, faint, row, sign } from "./controls.js";
import { html, svg } from "./dom.js";
import { numbered } from "./moves.js";
import { handOf, orientation } from "./table.js";

/** Plies of an engine's line that are drawn. */
const LINE_SHOWN = 12;
/** A button that a quick second click is meant for. */
export const REPEATS = { "data-repeats": true };

/** @type {(d: string) => SVGElement} */
const drawing = (d) =>
  svg("svg", { viewBox: "0 0 24 24", class: "sign", "aria-hidden": "true" }, svg("path", { d }));

/** @param {App} app */
export function flip(app) {
  const board = orientation(app);
  board.flipped = !board.flipped;
}

/** @param {App} app */
export function steps(app) {
  const { desk } = app;
  const [back, on] = [desk.canGoBack(), desk.canGoOn()].map((can) => ({ disabled: !can, ...REPEATS }));
  return row(
    sign(drawing("M6 5v14M18 5l-8 7 8 7"), "First position", () => desk.first(), back),
    sign(drawing("M16 5l-8 7 8 7"), "Previous move", () => desk.back(), back),
    sign(drawing("M8 5l8 7-8 7"), "Next move", () => desk.forward(), on),
    sign(drawing("M18 5v14M6 5l8 7-8 7"), "Last position", () => desk.last(), on),
    sign(drawing("M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4"), "Flip", () => flip(app), REPEATS),
  );
}

/** The choices in a move that have no place on the board. @type {(app: App) => Child} */
export function choices(app) {
  const hand = handOf(app);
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

/** A button for each point of a match, with the score after it. @type {(app: App) => Child} */
export function points({ desk }) {
  const { parts } = desk.game;
  if (!isMatch(parts)) return false;
  const point = (/** @type {Part} */ _, /** @type {number} */ place) => [
    tag(parts[place], "Half") !== (parts[place - 1] && tag(parts[place - 1], "Half")) &&
      html("small", {}, `Half ${tag(parts[place], "Half")}`),
    button(scoreAfter(parts, place), () => desk.goTo(lineEnd(parts[place].root), place), {
      "aria-label": `Point ${place + 1}`,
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
 * @param {App} app
 * @param {"analyse" | "evaluate"} setting The one that switches it on.
 * @param {(plies: Ply[], shown: number) => unknown} lookInto
 * @returns {Child[]}
 */
export function engine(app, setting, lookInto) {
  const [{ finding, isOn }, { values }, disabled] = [
    app.analysis,
    app.settings,
    app.obstacle("analyse") !== null,
  ];
  const speed =
    finding && !finding.done
      ? `, ${Math.round(finding.nodesPerSecond / 1000).toLocaleString("en")} kN/s`
      : "";
  const head = html(
    "div",
    { class: "head" },
    checkbox("Evaluation", isOn, (isOn) => app.choose({ [setting]: isOn }), { disabled, role: "switch" }),
    html(
      "small",
      { id: "depth", class: "faint" },
      Boolean(finding?.depth) && `depth ${finding?.depth}${speed}`,
    ),
    sign(
      drawing("M4 7h16M4 17h16M9 4v6M15 14v6"),
      "Engine settings",
      () => (app.dialog = { name: "engine" }),
      { class: "quiet" },
    ),
  );
  const lines = (finding?.lines ?? []).map(({ score, plies }) =>
    html(
      "li",
      {},
      html("b", {}, score),
      line(plies.slice(0, LINE_SHOWN), (shown) => lookInto(plies, shown)),
    ),
  );
  return [
    head,
    isOn && html("ol", { id: "lines", style: { "--lines": values.lines } }, lines),
    isOn && isChess(app.desk.part().variant) && people(app, lookInto),
    finding?.warning && html("p", { class: "flaw" }, `${finding.warning}.`),
  ];
}

/** @type {(app: App, lookInto: (plies: Ply[], shown: number) => unknown) => Child} */
function people({ likely, settings }, lookInto) {
  const moves = (likely.fresh() ?? []).map(({ ply, share }) =>
    button(
      [ply.san, html("small", { class: "faint" }, ` ${(100 * share).toFixed()}%`)],
      () => lookInto([ply], 1),
      { class: "ply" },
    ),
  );
  const title = `What people rated ${settings.values.people} would play`;
  return html("p", { id: "likely", title }, moves.length > 0 && html("b", {}, "People"), moves);
}

/** For the games that people do not know. @type {(app: App) => Child} */
export function legend(app) {
  const scene = handOf(app)?.picture().scene;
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
      checkbox("Flat chart", app.settings.values.flat, (flat) => app.choose({ flat })),
    button("How to play", () => Guide.open(app, variant)),
  );
}
