// Beside an analysis: what the library's games played in its position, and what the repertoire has there.

/** @import { AnalyseMode } from "../modes/analyse.js" */
/** @import { Commands } from "../state/commands.js" */
/** @import { Continuation, Side } from "../types.js" */
/** @import { Child } from "./dom.js" */
import { capitalised, SIDES } from "../state/game.js";
import { button, card, faint, row } from "./controls.js";
import { html } from "./dom.js";
import { collectionFilter, occasionFilters } from "./filters.js";
import { percent } from "./openings.js";

const MOST_CONTINUATIONS = 8;
const COLUMNS = ["Move", "Games", "", "Score", "Rating", "Last"];
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

/** @type {(mode: AnalyseMode, act: Commands) => Child} */
export function explorer(mode, act) {
  const [found, filter, narrow] = [mode.explorer.value ?? [], mode.explored(), mode.narrow.bind(mode)];
  const continuation = (
    /** @type {Continuation} */ { uci, san, games, white, draws, black, score, rating, lastYear },
  ) => {
    const share = (/** @type {[string, number]} */ [name, count]) => {
      const width = (100 * count) / (white + draws + black);
      return count > 0 && html("span", { class: name, style: { width: `${width}%` } });
    };
    const label = `White won ${white}, ${draws} drawn, Black won ${black}`;
    const bar = html(
      "span",
      { class: "shares", role: "img", "aria-label": label, title: label },
      Object.entries({ white, draws, black }).map(share),
    );
    return button(
      [
        html("b", {}, san),
        html("span", {}, games < 100_000 ? games.toLocaleString("en") : COMPACT.format(games)),
        bar,
        ...[score === null ? "" : percent(score), rating, lastYear].map((figure) =>
          html("span", {}, String(figure ?? "")),
        ),
      ],
      () => mode.explore(uci),
      {
        class: "continuation",
      },
    );
  };
  return card(
    "In your library",
    found.length > 0 &&
      html(
        "div",
        { class: "continuation faint", "aria-hidden": "true" },
        COLUMNS.map((name) => html("span", {}, name)),
      ),
    html("div", { id: "explorer" }, found.slice(0, MOST_CONTINUATIONS).map(continuation)),
    found.length === 0 && faint(mode.explorer.refusal || "No game goes on from this position."),
    row(
      found.length > 0 && button("Find games with this position", act.findGames),
      !mode.showsFilters && button("Filters", () => (mode.showsFilters = true)),
    ),
    mode.showsFilters &&
      html(
        "div",
        { class: "filters" },
        collectionFilter(filter, narrow, mode.collections.value ?? []),
        occasionFilters(filter, narrow),
      ),
  );
}

/** @type {(mode: AnalyseMode) => Child} */
export function book(mode) {
  const [moves, { variant, moves: played }] = [mode.book.value, mode.desk.shown()];
  const side = (/** @type {Side} */ color) =>
    html(
      "div",
      { class: "head", role: "group", "aria-label": `As ${capitalised(color)}` },
      html(
        "span",
        {},
        `${capitalised(color)}: `,
        moves?.[color].length
          ? moves[color].map((ply) =>
              button(ply.san, () => mode.book.isFresh && mode.play(ply), { class: "ply" }),
            )
          : "no move",
      ),
      row(
        button("Add line", () => mode.addToRepertoire(color), { disabled: played.length === 0 }),
        button("Remove move", () => mode.removeFromRepertoire(color), { disabled: played.length === 0 }),
      ),
    );
  return variant === "chess" && card("In your repertoire", SIDES.map(side));
}
