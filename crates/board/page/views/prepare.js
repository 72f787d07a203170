// The page on an opponent.

/** @import { PrepareMode } from "../modes/prepare.js" */
/** @import { Commands } from "../state/commands.js" */
/** @import { Importer } from "../state/importer.js" */
/** @import { Dossier, OpeningLine, Portrait, Site } from "../types.js" */
/** @import { Child } from "./dom.js" */
import { counted } from "../modes/library.js";
import { capitalised, other } from "../state/game.js";
import { button, card, faint, field, form, primary, row, submit } from "./controls.js";
import { html } from "./dom.js";
import { speedFilter, textFilter } from "./filters.js";
import { importing } from "./library.js";
import { faultText, item, lineLink, list, percent } from "./openings.js";
import { SITES } from "./sources.js";

/** @type {(mode: PrepareMode, importer: Importer, act: Commands) => Child[]} */
export function preparePage(mode, importer, act) {
  const [{ typed, dossier, isAsked }, narrow] = [mode.inquiry, mode.narrow.bind(mode)];
  const found = dossier.fresh();
  const fetch = (/** @type {[string, string]} */ [site, name]) =>
    button(`Fetch from ${name}`, () => mode.fetch(/** @type {Site} */ (site)), { disabled: !typed.player });
  return [
    card(
      "Your next opponent",
      form(
        () => mode.prepare(),
        field("Name", typed.player ?? "", (player) => narrow({ player }), {
          required: true,
          autocapitalize: "off",
        }),
        speedFilter(typed, narrow),
        textFilter(typed, narrow, "Since", "since", "YYYY-MM-DD"),
        submit("Look up"),
        Object.entries(SITES).map(fetch),
      ),
      importing(importer),
      html(
        "p",
        { id: "opponent", role: "status", class: !found && dossier.isFresh && "flaw" },
        found
          ? summary(found)
          : isAsked && (dossier.isFresh ? `${capitalised(dossier.refusal)}.` : "Going through their games…"),
      ),
    ),
    found &&
      html(
        "div",
        { class: "cards wide" },
        found.colors.map((one) => portrait(mode, found, one, act)),
      ),
  ];
}

/** @type {(dossier: Dossier) => string} */
const summary = ({ name, rating, games, since, until }) =>
  `${name}${rating ? `, rated ${rating}` : ""}: ${counted(games, "game")}${since && until ? `, from ${since} to ${until}` : ""}.`;

/** @type {(games: number, score: number | null) => string} */
const record = (games, score) =>
  `${counted(games, "game")}${score === null ? "" : `, scoring ${percent(score)}`}`;

/** @type {(mode: PrepareMode, dossier: Dossier, portrait: Portrait, act: Commands) => HTMLElement} */
function portrait(mode, dossier, { color, games, score, habits, meetings, faults, pointers }, act) {
  const [mine, link] = [
    capitalised(other(color)),
    (/** @type {OpeningLine} */ line) => lineLink(line, other(color), act),
  ];
  const section = (/** @type {string} */ title, /** @type {HTMLElement[]} */ items, otherwise = "") =>
    games > 0 ? [html("h3", {}, title), list(items) || faint(otherwise)] : [];
  return card(
    `They have ${capitalised(color)}`,
    html(
      "div",
      { class: "head" },
      record(games, score),
      row(primary(`Spar as ${mine}`, () => mode.spar(dossier, color))),
    ),
    section(
      "Look at",
      pointers.map(({ line, reason, games }) => item(link(line), `${reason} (${counted(games, "game")})`)),
    ),
    section(
      "They play",
      habits.map(({ line, opening, depth, games, score }) =>
        item(link(line), [opening && `${opening}: `, record(games, score)], false, depth),
      ),
    ),
    section(
      "Against your repertoire",
      meetings.map(({ line, share, games, isUnanswered }) =>
        item(
          link(line),
          `${percent(share)} likely, by ${counted(games, "game")}. ${isUnanswered ? "You have no answer." : "That is new to them."}`,
        ),
      ),
      `You have no repertoire for ${mine}.`,
    ),
    section(
      "They go wrong again and again",
      faults.map((fault) =>
        item(link(fault.line), `In ${fault.games} of ${counted(fault.outOf, "game")}. ${faultText(fault)}`),
      ),
      "No fault is repeated in their openings.",
    ),
  );
}
