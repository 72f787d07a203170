// The library's page.

/** @import { LibraryMode } from "../modes/library.js" */
/** @import { Commands } from "../state/commands.js" */
/** @import { Importer } from "../state/importer.js" */
/** @import { Imported, KnownPlayer, Row } from "../types.js" */
/** @import { Input } from "./controls.js" */
/** @import { Child } from "./dom.js" */
import { located } from "../dialogs/loading.js";
import { counted, PAGE } from "../modes/library.js";
import { fileFrom } from "../server/api.js";
import { VARIANTS } from "../state/game.js";
import {
  button,
  card,
  checkbox,
  download,
  faint,
  field,
  fileButton,
  primary,
  progress,
  row,
  select,
  sign,
} from "./controls.js";
import { html } from "./dom.js";
import { collectionFilter, occasionFilters, textFilter } from "./filters.js";
import { REPEATS } from "./game.js";
import { sources } from "./sources.js";

const COLOURS = { "": "Either", white: "White", black: "Black" };
const RESULTS = { "": "Any", "1-0": "White won", "0-1": "Black won", "1/2-1/2": "Drawn", "*": "Unfinished" };
const OWN_RESULTS = { won: "Player won", lost: "Player lost" };
const ENCODINGS = {
  "": "Choose…",
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  gb18030: "Chinese",
  shift_jis: "Japanese",
};
const COLUMNS = ["Players", "Result", "Opening", "Moves", "Clock", "Played"];

const today = () => new Date().toLocaleDateString("sv");

/** Suggestions for a field whose `list` is `players`. @type {(players: KnownPlayer[]) => HTMLElement} */
const playerNames = (players) =>
  html(
    "datalist",
    { id: "players" },
    players.map(({ name, games }) => html("option", { value: name }, counted(games, "game"))),
  );

/** @type {(importer: Importer) => Child} */
export const importing = (importer) =>
  importer.progress &&
  progress(
    `${importer.progress.waits ? "The site asks for a minute’s pause" : "Importing"}: ${counted(importer.progress.games, "game")}`,
    importer.progress.share,
    () => importer.stop(),
  );

/** @type {(mode: LibraryMode, importer: Importer, act: Commands) => Child[]} */
export function libraryPage(mode, importer, act) {
  const [{ value: listing, refusal }, { filter }] = [mode.listing, mode.search];
  const isWhole = Object.keys(filter).every((name) => name === "collection");
  return [
    importing(importer),
    importer.report && report(importer, importer.report),
    filters(mode, act),
    refusal && html("p", { class: "flaw" }, `That cannot be looked for: ${refusal}.`),
    listing && toolbar(mode, listing.total, act),
    Boolean(listing?.total) && table(mode, listing?.rows ?? []),
    listing?.total === 0 &&
      html(
        "p",
        { class: "card empty" },
        isWhole ? "The games that you play, study or import are kept here." : "No game fits that search.",
      ),
    mode.contents.value && sources(mode, mode.contents.value),
    card(
      "Backup",
      faint(
        "One file with all your games, reviews, repertoire, puzzles and progress. Restoring it takes nothing away.",
      ),
      row(
        button("Back up", async () => download(`tabiya-${today()}.sqlite`, await fileFrom("library/backup"))),
        fileButton("Restore a backup", (file) => mode.restoreBackup(file)),
      ),
    ),
  ];
}

/** @type {(importer: Importer, report: Imported) => HTMLElement} */
export function report(importer, { added, updated, duplicates, bad, errors, warnings, garbled, skipped }) {
  const counts = [
    `${counted(added, "game")} added`,
    updated > 0 && `${updated} given new notes`,
    duplicates > 0 && `${counted(duplicates, "duplicate")} skipped`,
    bad > 0 && `${bad} unreadable`,
    skipped > 0 && `${skipped} of other variants left out`,
  ];
  return html(
    "div",
    { id: "import-report", class: "card" },
    html(
      "div",
      { class: "head" },
      html("b", {}, `${counts.filter(Boolean).join(", ")}.`),
      button("Close", () => (importer.report = null)),
    ),
    garbled > 0 &&
      select(
        `${counted(garbled, "game")} with letters that could not be read. Read the file again as`,
        Object.entries(ENCODINGS),
        "",
        async (encoding) => {
          importer.report = await importer.again(encoding);
        },
      ),
    errors.length + warnings.length > 0 &&
      html(
        "ul",
        {},
        errors.map((error) => html("li", { class: "flaw" }, located(error))),
        warnings.map((warning) => html("li", {}, located(warning))),
      ),
  );
}

/** @type {(mode: LibraryMode, act: Commands) => HTMLElement} */
function filters(mode, act) {
  const [{ filter }, { players = [], collections = [] }] = [mode.search, mode.contents.value ?? {}];
  const { player, mine, color, opening, result, variant, position, pawns, eitherColor, ids, deleted } =
    filter;
  const [narrow, isAll] = [mode.narrow.bind(mode), mode.showsAllFilters];
  const by = (/** @type {string} */ name) => (/** @type {unknown} */ value) => mode.narrow({ [name]: value });
  return html(
    "search",
    { class: "card filters" },
    collections.length > 1 &&
      collectionFilter(filter, (changes) => narrow({ ...changes, ids: null }), collections),
    field("Player", player ?? "", (player) => narrow({ player, mine: false }), {
      type: "search",
      list: "players",
    }),
    playerNames(players),
    select("Colour", Object.entries(COLOURS), color ?? "", by("color")),
    field("Opening", opening ?? "", by("opening"), { type: "search", placeholder: "Name, or B20-B99" }),
    select("Result", Object.entries({ ...RESULTS, ...OWN_RESULTS }), result ?? "", by("result")),
    select("Game", Object.entries({ "": "Any", ...VARIANTS }), variant ?? "", by("variant")),
    isAll && [
      ...occasionFilters(filter, narrow),
      textFilter(filter, narrow, "Men on squares", "men", "Nd5 pd6"),
      textFilter(filter, narrow, "Material", "material", "KRP*vKRP*"),
    ],
    html(
      "div",
      { class: "ticks" },
      checkbox("With the position on the board", Boolean(position), async (isOn) =>
        mode.narrow({ position: isOn && (await act.position()) }),
      ),
      isAll &&
        checkbox("With the pawns on the board", Boolean(pawns), async (isOn) =>
          narrow({ pawns: isOn && (await act.position())?.fen }),
        ),
      isAll && checkbox("Patterns with the colours either way", Boolean(eitherColor), by("eitherColor")),
      isAll && checkbox("Played by me", Boolean(mine), (mine) => narrow({ mine, player: "" })),
      checkbox("Deleted games", Boolean(deleted), by("deleted")),
      ids && checkbox("From the last file", true, by("ids")),
      !isAll && button("More filters", () => (mode.showsAllFilters = true)),
    ),
  );
}

/** @type {(mode: LibraryMode, total: number, act: Commands) => HTMLElement} */
function toolbar(mode, total, act) {
  const [{ search }, ids] = [mode, [...mode.ticked]];
  const [first, last] = [search.offset + 1, Math.min(total, search.offset + PAGE)];
  const save = async () => download("games.pgn", await mode.export());
  return html(
    "div",
    { class: "toolbar" },
    html("b", { id: "found", role: "status" }, counted(total, "game")),
    total > PAGE &&
      html(
        "span",
        { class: "pages" },
        sign("‹", "Previous page", () => (search.offset -= PAGE), { disabled: first === 1, ...REPEATS }),
        `${first.toLocaleString("en")}–${last.toLocaleString("en")}`,
        sign("›", "Next page", () => (search.offset += PAGE), { disabled: last === total, ...REPEATS }),
      ),
    html(
      "span",
      { class: "actions" },
      ids.length > 0 &&
        (search.filter.deleted
          ? button(`Restore ${ids.length}`, () => mode.restore(ids))
          : button(`Delete ${ids.length}`, () => mode.remove(ids))),
      button(ids.length > 0 ? `Export ${ids.length}` : "Export all", save, { disabled: total === 0 }),
      primary("Import", act.load),
    ),
  );
}

/** PGN gives it in seconds. @type {(control: string | null) => string} */
const inMinutes = (control) =>
  control?.replace(/^\d+(?=\+[\d.]+$)/, (seconds) => String(Number((Number(seconds) / 60).toFixed(2)))) ?? "";

/** @type {(mode: LibraryMode, rows: Row[]) => HTMLElement} */
function table(mode, rows) {
  const tick = (/** @type {string} */ label, /** @type {string[]} */ ids) =>
    html(
      "label",
      { class: "tick" },
      html("input", {
        type: "checkbox",
        "aria-label": label,
        checked: ids.every((id) => mode.ticked.has(id)),
        onchange: (/** @type {Input} */ { target }) => mode.tick(ids, target.checked),
      }),
    );
  const game = (
    /** @type {Row} */ {
      id,
      white,
      black,
      whiteElo,
      blackElo,
      event,
      result,
      score,
      eco,
      opening,
      variant,
      moves,
      timeControl,
      date,
      time,
    },
  ) => {
    const rated = (/** @type {string | null} */ name, /** @type {number | null} */ elo) =>
      [name ?? "?", elo && !name?.split(" ").includes(String(elo)) && html("small", {}, ` ${elo}`)].filter(
        Boolean,
      );
    const names =
      white || black ? [...rated(white, whiteElo), " – ", ...rated(black, blackElo)] : ["Analysis"];
    const { deleted } = mode.search.filter;
    return html(
      "tr",
      { "data-key": id },
      html("td", {}, tick("Choose", [id])),
      html(
        "td",
        { class: "players" },
        button(/** @type {Child[]} */ (names), () => mode.open(id), { class: "link", disabled: deleted }),
        html("small", {}, event),
      ),
      html(
        "td",
        { class: "result" },
        score?.replace("-", "–") ?? result.replaceAll("1/2", "½").replace("*", "…"),
        score &&
          html(
            "small",
            {},
            ` ${{ "1-0": `${white ?? "White"} won`, "0-1": `${black ?? "Black"} won`, "*": "unfinished" }[result] ?? "drawn"}`,
          ),
      ),
      html("td", { class: "opening" }, opening ? `${eco} ${opening}` : VARIANTS[variant]),
      html("td", { class: "length" }, String(moves), html("small", {}, " moves")),
      html("td", { class: "control" }, inMinutes(timeControl)),
      html("td", { class: "date" }, date, html("small", {}, time && ` ${time.slice(0, 5)}`)),
      html(
        "td",
        { class: "remove" },
        deleted ? button("Restore", () => mode.restore([id])) : button("Delete", () => mode.remove([id])),
      ),
    );
  };
  const all = tick(
    "Choose all on this page",
    rows.map(({ id }) => id),
  );
  return html(
    "table",
    { id: "games", class: "card" },
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        html("th", {}, all),
        COLUMNS.map((name) => html("th", {}, name)),
        html("td"),
      ),
    ),
    html("tbody", {}, rows.map(game)),
  );
}
