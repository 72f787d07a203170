// What stands in front of the page: the open dialog, and any question to the user.

/** @import { Guide } from "../dialogs/guide.js" */
/** @import { Loading } from "../dialogs/loading.js" */
/** @import { NewGame } from "../dialogs/new-game.js" */
/** @import { Saving } from "../dialogs/saving.js" */
/** @import { App } from "../state/app.js" */
/** @import { Input } from "./controls.js" */
/** @import { Child } from "./dom.js" */
import { Board } from "../board/board.js";
import { MOST_LISTED } from "../dialogs/loading.js";
import { FULL_STRENGTH, LEVEL_STEP, LEVELS } from "../dialogs/new-game.js";
import { AnalyseMode } from "../modes/analyse.js";
import { counted } from "../modes/library.js";
import { DETAILS, isFact, tag, VARIANTS } from "../state/game.js";
import {
  button,
  checkbox,
  download,
  faint,
  field,
  fileButton,
  primary,
  radios,
  row,
  select,
} from "./controls.js";
import { html, part, renew } from "./dom.js";
import { REPEATS } from "./game.js";
import { importing } from "./library.js";

/** @typedef {{title: string, body: Child[], submit?: () => unknown}} Form */

const HASH_SIZES = [16, 64, 256, 1024, 4096];
const RESULTS = { "*": "Unfinished", "1-0": "White won", "0-1": "Black won", "1/2-1/2": "Drawn" };

const illustration = new Board(/** @type {SVGSVGElement} */ (part("illustration").querySelector("svg")));

/** @type {(id: string) => HTMLDialogElement} */
const dialogOf = (id) => /** @type {HTMLDialogElement} */ (part(id));

/** Escape closes them. @param {App} app */
export function listenToDialogs(app) {
  const closers = { dialog: () => (app.dialog = null), question: () => app.question?.answer(null) };
  for (const [id, close] of Object.entries(closers)) {
    // `close` comes too late to keep a redraw from opening it again, and a browser may leave `cancel` out.
    part(id).addEventListener("cancel", ({ target }) => target === part(id) && app.launch(close()));
    part(id).addEventListener("close", () => dialogOf(id).open || app.launch(close()));
  }
}

/** @param {App} app */
export function drawDialogs(app) {
  const [form, { question }] = [formOf(app), app];
  part("illustration").hidden = app.dialog?.name !== "guide";
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    return form?.submit ? form.submit() : (app.dialog = null);
  };
  present(
    "dialog",
    form &&
      html(
        "form",
        { onsubmit, "data-key": app.dialog?.name },
        html("h2", { id: "dialog-title" }, form.title),
        form.body,
      ),
  );
  const answers = question?.answers.map((answer) => primary(answer, () => question.answer(answer))) ?? [];
  present(
    "question",
    question &&
      html(
        "form",
        {},
        html("p", { id: "question-text" }, question.text),
        row(
          button("Cancel", () => question.answer(null)),
          answers,
        ),
      ),
  );
}

/** @type {(id: string, content: HTMLElement | null) => void} */
function present(id, content) {
  renew(part(`${id}-content`), [content]);
  if (!content) dialogOf(id).close();
  else if (!dialogOf(id).open) dialogOf(id).showModal();
}

/** @type {(app: App) => Form | null} */
function formOf(app) {
  switch (app.dialog?.name) {
    case "new-game":
      return newGame(app, app.dialog);
    case "loading":
      return loading(app, app.dialog);
    case "saving":
      return saving(app, app.dialog);
    case "guide":
      return guide(app, app.dialog);
    case "engine":
      return engine(app);
    case "details":
      return details(app);
    default:
      return null;
  }
}

/** @type {(app: App, label?: string) => HTMLElement} */
const close = (app, label = "Close") => button(label, () => (app.dialog = null));

/** @type {(app: App, dialog: NewGame) => Form} */
function newGame(app, dialog) {
  const [{ form }, applies] = [dialog, dialog.applies()];
  const set = (/** @type {keyof typeof form} */ name) => (/** @type {unknown} */ value) =>
    Object.assign(form, { [name]: value });
  const number = (/** @type {string} */ placeholder) => ({
    type: "number",
    min: 0,
    max: 600,
    step: "any",
    placeholder,
  });
  const longestTurn = dialog.kickOff.fresh()?.longestTurn;
  const body = [
    radios("Game", VARIANTS, form.variant, set("variant")),
    applies.coin &&
      radios(
        "Starting position",
        { toss: "Toss a coin", alpha: "Alpha", beta: "Beta" },
        form.coin,
        set("coin"),
      ),
    radios(
      "Players",
      { engine: "Play tabiya", person: "Two people", watch: "Watch tabiya" },
      form.opponent,
      set("opponent"),
    ),
    applies.side &&
      radios("Your side", { white: "White", black: "Black", random: "Either" }, form.side, set("side")),
    applies.style &&
      radios("Style", { human: "Like a person", engine: "Like an engine" }, form.style, set("style")),
    ...(applies.level ? level(app, dialog) : []),
    applies.half && field("Minutes a half", form.half, set("half"), number("None: one point, with no clock")),
    longestTurn !== undefined &&
      faint(
        `A turn may take ${(longestTurn / 1000).toLocaleString("en")} seconds, a twentieth of the half. A longer one concedes a goal.`,
      ),
    !applies.half &&
      row(
        field("Minutes each", form.minutes, set("minutes"), number("No clock")),
        field("Increment, in seconds", form.increment, set("increment"), number("0")),
      ),
    html("p", { class: "flaw", role: "alert" }, dialog.flaw()),
    applies.here &&
      checkbox("Start from the position on the board", dialog.fromHere, (isOn) => (dialog.fromHere = isOn)),
    checkbox("Tournament: touch-move, no hints or take-backs", form.tournament, set("tournament")),
    row(
      close(app, "Cancel"),
      html("button", { class: "primary", disabled: dialog.flaw() !== "", autofocus: true }, "Start"),
    ),
  ];
  return { title: "New game", body, submit: () => dialog.start() };
}

/** @type {(app: App, dialog: NewGame) => Child[]} */
function level(app, dialog) {
  const [{ form, own }, chosen, [min, max]] = [dialog, dialog.level(), LEVELS[dialog.style()]];
  const isHuman = dialog.style() === "human";
  const name =
    chosen < FULL_STRENGTH
      ? `${chosen}${isHuman ? ", as in Lichess rapid" : ", as in engines' rating lists"}`
      : "full strength";
  const range = { type: "range", min, max, step: isHuman ? LEVEL_STEP : 100, "aria-label": "Level" };
  return [
    field(`Level: ${name}`, String(chosen), (level) => (form.level = level), range),
    isHuman &&
      html(
        "div",
        { class: "own-rating" },
        faint(
          own?.games
            ? `Your rating is ${own.rating} on that scale, after ${counted(own.games, "game")}.`
            : "Finish a game with no hint or take-back to get a rating.",
        ),
        button("Match my level", () => dialog.matchLevel(), { disabled: !own?.games }),
      ),
    isHuman &&
      checkbox("Take a person's time over moves", app.settings.values.unhurried, (unhurried) =>
        app.choose({ unhurried }),
      ),
  ];
}

/** @type {(app: App, dialog: Loading) => Form} */
function loading(app, dialog) {
  const { listed, pasted, flaw } = dialog;
  const oninput = (/** @type {Input} */ { target }) => (dialog.pasted = target.value);
  const choice = (/** @type {string} */ title, /** @type {number} */ place) =>
    button(`${place + 1}. ${title}`, () => listed && dialog.load(listed.file, place + 1));
  const body = [
    html("textarea", {
      rows: 7,
      "aria-label": "PGN or FEN",
      placeholder: "Paste games (PGN) or a position (FEN)",
      spellcheck: "false",
      value: pasted,
      oninput,
    }),
    html("p", { id: "load-flaw", class: "flaw", role: "alert" }, flaw),
    importing(app),
    row(
      close(app),
      fileButton("Open a file", (file) => dialog.load(file)),
      html("button", { class: "primary" }, "Load"),
    ),
    listed &&
      html(
        "h3",
        {},
        listed.titles.length > MOST_LISTED ? `Choose one of the first ${MOST_LISTED}` : "Choose one",
      ),
    listed && html("div", { id: "load-list" }, listed.titles.slice(0, MOST_LISTED).map(choice)),
  ];
  return { title: "Load", body, submit: () => dialog.load(new Blob([pasted])) };
}

/** @type {(app: App, dialog: Saving) => Form} */
const saving = (app, { fen, pgn }) => ({
  title: "Save",
  body: [
    html("textarea", { id: "saved-fen", rows: 2, "aria-label": "Position", readonly: true, value: fen }),
    html("textarea", { id: "saved-pgn", rows: 12, "aria-label": "PGN", readonly: true, value: pgn }),
    row(
      close(app),
      button("Download FEN", () => download("position.fen", fen)),
      primary("Download PGN", () => download("game.pgn", pgn)),
    ),
  ],
});

/** @type {(app: App, dialog: Guide) => Form} */
function guide(app, dialog) {
  const { lessons, page, variant } = dialog;
  const { title, text, picture } = lessons[page];
  illustration.show(picture, { flipped: false, stacked: true });
  const body = [
    html("h3", {}, `${page + 1} of ${lessons.length}. ${title}`),
    html("p", { class: "lesson" }, text),
    row(
      close(app),
      button("Back", () => dialog.page--, { disabled: page === 0, ...REPEATS }),
      primary("Next", () => dialog.page++, { disabled: page === lessons.length - 1, ...REPEATS }),
    ),
  ];
  return { title: `How to play ${VARIANTS[variant]}`, body };
}

/** @type {(app: App) => Form} */
function engine(app) {
  const { values } = app.settings;
  const counting = (/** @type {number} */ most) => Array.from({ length: most }, (_, place) => place + 1);
  const choice = (
    /** @type {string} */ label,
    /** @type {"lines" | "threads" | "hash" | "people"} */ name,
    /** @type {number[]} */ numbers,
  ) =>
    select(
      label,
      numbers.map((number) => [String(number), String(number)]),
      String(values[name]),
      (value) => app.choose({ [name]: Number(value) }),
    );
  const onchange = (/** @type {Input} */ { target }) => app.choose({ tablebases: target.value.trim() });
  const body = [
    row(
      choice("Lines", "lines", counting(5)),
      choice("Threads", "threads", counting(Math.max(navigator.hardwareConcurrency, values.threads))),
      choice("Table, in MiB", "hash", HASH_SIZES),
    ),
    choice(
      "Show the moves of people rated",
      "people",
      counting(21).map((step) => 500 + 100 * step),
    ),
    html(
      "label",
      { class: "field" },
      html("span", {}, "Folder of Syzygy tablebases"),
      html("input", { defaultValue: values.tablebases, disabled: !app.hasLibrary, onchange }),
    ),
    html("p", { class: "flaw" }, app.analysis.finding?.warning),
    faint(
      "The engine thinks until you switch it off or close the tab, and remembers deep results for next time.",
    ),
    row(close(app)),
  ];
  return { title: "Engine settings", body };
}

/** @type {(app: App) => Form | null} */
function details(app) {
  const [{ mode }, part] = [app, app.desk.part()];
  if (!(mode instanceof AnalyseMode)) return null;
  // A space that has just been typed must stay.
  const raw = (/** @type {string} */ name) =>
    (tag(part, name) && part.tags.find(([found]) => found === name)?.[1]) || "";
  const body = [
    ...DETAILS.map((name) =>
      field(name, raw(name), (value) => mode.describe({ [name]: value || null }, part.result)),
    ),
    !isFact(app.desk.game) &&
      select("Result", Object.entries(RESULTS), part.result, (result) => mode.describe({}, result)),
    row(close(app)),
  ];
  return { title: "Details of the game", body };
}
