// What stands in front of the page: the open dialog, and any question to the user.

/** @import { Guide } from "../dialogs/guide.js" */
/** @import { Loading } from "../dialogs/loading.js" */
/** @import { NewGame } from "../dialogs/new-game.js" */
/** @import { Saving } from "../dialogs/saving.js" */
/** @import { App } from "../state/app.js" */
/** @import { AnalyseMode } from "../modes/analyse.js" */
/** @import { Commands } from "../state/commands.js" */
/** @import { Importer } from "../state/importer.js" */
/** @import { Values } from "../state/settings.js" */
/** @import { Input } from "./controls.js" */
/** @import { Child } from "./dom.js" */
import { Board } from "../board/board.js";
import { MOST_LISTED } from "../dialogs/loading.js";
import { CLOCKS, FULL_STRENGTH, LEVEL_STEP, LEVELS, STRENGTHS } from "../dialogs/new-game.js";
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
import { OWN_GAMES } from "../server/constants.js";
import { html, part, renew } from "./dom.js";
import { REPEATS } from "./game.js";
import { importing } from "./library.js";

/** @typedef {{title: string, body: Child[], submit?: () => unknown}} Form */

const HASH_SIZES = [16, 64, 256, 1024, 4096];
const RESULTS = { "*": "Unfinished", "1-0": "White won", "0-1": "Black won", "1/2-1/2": "Drawn" };

const illustration = new Board(/** @type {SVGSVGElement} */ (part("illustration").querySelector("svg")));

/** @type {(id: string) => HTMLDialogElement} */
const dialogOf = (id) => /** @type {HTMLDialogElement} */ (part(id));

/** Escape closes them. @param {Record<"dialog" | "question", () => void>} closers */
export function onDialogsClosed(closers) {
  for (const [id, close] of Object.entries(closers)) {
    // `close` comes too late to keep a redraw from opening it again, and a browser may leave `cancel` out.
    part(id).addEventListener("cancel", ({ target }) => target === part(id) && close());
    part(id).addEventListener("close", () => dialogOf(id).open || close());
  }
}

/**
 * @typedef {Pick<App, "dialog" | "question" | "importer" | "hasLibrary"> & {
 *   values: Values,
 *   warning?: string | null,
 *   analyser: AnalyseMode | null,
 * }} State
 */

/** @type {(state: State, act: Commands) => void} */
export function drawDialogs(state, act) {
  const [form, { dialog, question }] = [formOf(state, act), state];
  part("illustration").hidden = dialog?.name !== "guide";
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    return form?.submit ? form.submit() : act.show(null);
  };
  present(
    "dialog",
    form &&
      html(
        "form",
        { onsubmit, "data-key": dialog?.name },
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
  else if (!dialogOf(id).open) {
    dialogOf(id).showModal();
    // The button that takes the focus is at its end.
    dialogOf(id).scrollTop = 0;
  }
}

/** @type {(state: State, act: Commands) => Form | null} */
function formOf({ dialog, values, importer, hasLibrary, warning, analyser }, act) {
  switch (dialog?.name) {
    case "new-game":
      return newGame(dialog, values, act);
    case "loading":
      return loading(dialog, importer, act);
    case "saving":
      return saving(dialog, act);
    case "guide":
      return guide(dialog, act);
    case "engine":
      return engine({ values, hasLibrary, warning }, act);
    case "details":
      return analyser && details(analyser, act);
    default:
      return null;
  }
}

/** @type {(act: Commands, label?: string) => HTMLElement} */
const close = (act, label = "Close") => button(label, () => act.show(null));

/** @type {(dialog: NewGame, values: Values, act: Commands) => Form} */
function newGame(dialog, values, act) {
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
    ...(applies.level ? level(dialog, values, act) : []),
    applies.half && field("Minutes a half", form.half, set("half"), number("None: one point, with no clock")),
    longestTurn !== undefined &&
      faint(
        `A turn may take ${(longestTurn / 1000).toLocaleString("en")} seconds, a twentieth of the half. A longer one concedes a goal.`,
      ),
    !applies.half &&
      row(
        CLOCKS.map((clock) => {
          const [minutes, increment] = clock.map(String);
          const isChosen = form.minutes === minutes && (form.increment || "0") === increment;
          const toggle = () =>
            Object.assign(form, isChosen ? { minutes: "", increment: "" } : { minutes, increment });
          return button(clock.join("+"), toggle, { "aria-pressed": String(isChosen) });
        }),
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
      close(act, "Cancel"),
      html("button", { class: "primary", disabled: dialog.flaw() !== "", autofocus: true }, "Start"),
    ),
  ];
  return { title: "New game", body, submit: () => dialog.start() };
}

/** @type {(dialog: NewGame, values: Values, act: Commands) => Child[]} */
function level(dialog, values, act) {
  const [{ form, own }, chosen, [min, max]] = [dialog, dialog.level(), LEVELS[dialog.style()]];
  const isHuman = dialog.style() === "human";
  const name =
    chosen < FULL_STRENGTH
      ? `${chosen}${isHuman ? ", as in Lichess rapid" : ", as in engines' rating lists"}`
      : "full strength";
  const range = { type: "range", min, max, step: isHuman ? LEVEL_STEP : 100, "aria-label": "Level" };
  return [
    row(
      Object.entries(STRENGTHS).map(([name, rating]) =>
        button(name, () => (form.level = String(rating)), { "aria-pressed": String(rating === chosen) }),
      ),
    ),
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
      checkbox("Take a person's time over moves", values.unhurried, (unhurried) => act.choose({ unhurried })),
  ];
}

/** @type {(dialog: Loading, importer: Importer, act: Commands) => Form} */
function loading(dialog, importer, act) {
  const { listed, pasted, flaw } = dialog;
  const oninput = (/** @type {Input} */ { target }) => (dialog.pasted = target.value);
  const choice = (/** @type {string} */ title, /** @type {number} */ place) =>
    button(`${place + 1}. ${title}`, () => listed && dialog.load(listed.file, place + 1));
  const body = [
    html("textarea", {
      rows: 7,
      "aria-label": "PGN or FEN",
      placeholder: "Paste games (PGN), a position (FEN), or a link to a Lichess game or study",
      spellcheck: "false",
      value: pasted,
      oninput,
    }),
    dialog.isKept() &&
      field("Collection", dialog.collection, (name) => (dialog.collection = name), {
        placeholder: OWN_GAMES,
      }),
    html("p", { id: "load-flaw", class: "flaw", role: "alert" }, flaw),
    importing(importer),
    row(
      close(act),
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

/** @type {(dialog: Saving, act: Commands) => Form} */
const saving = ({ fen, pgn }, act) => ({
  title: "Save",
  body: [
    html("textarea", { id: "saved-fen", rows: 2, "aria-label": "Position", readonly: true, value: fen }),
    html("textarea", { id: "saved-pgn", rows: 12, "aria-label": "PGN", readonly: true, value: pgn }),
    row(
      close(act),
      button("Download FEN", () => download("position.fen", fen)),
      primary("Download PGN", () => download("game.pgn", pgn)),
    ),
  ],
});

/** @type {(dialog: Guide, act: Commands) => Form} */
function guide(dialog, act) {
  const { lessons, page, variant } = dialog;
  const { title, text, picture } = lessons[page];
  illustration.show(picture, { flipped: false, stacked: true });
  const body = [
    html("h3", {}, `${page + 1} of ${lessons.length}. ${title}`),
    html("p", { class: "lesson" }, text),
    row(
      close(act),
      button("Back", () => dialog.page--, { disabled: page === 0, ...REPEATS }),
      primary("Next", () => dialog.page++, { disabled: page === lessons.length - 1, ...REPEATS }),
    ),
  ];
  return { title: `How to play ${VARIANTS[variant]}`, body };
}

/** @type {(state: Pick<State, "values" | "hasLibrary" | "warning">, act: Commands) => Form} */
function engine({ values, hasLibrary, warning }, act) {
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
      (value) => act.choose({ [name]: Number(value) }),
    );
  const onchange = (/** @type {Input} */ { target }) => act.choose({ tablebases: target.value.trim() });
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
      html("input", { defaultValue: values.tablebases, disabled: !hasLibrary, onchange }),
    ),
    html("p", { class: "flaw" }, warning),
    faint(
      "The engine thinks until you switch it off or close the tab, and remembers deep results for next time.",
    ),
    row(close(act)),
  ];
  return { title: "Engine settings", body };
}

/** @type {(mode: AnalyseMode, act: Commands) => Form} */
function details(mode, act) {
  const part = mode.desk.part();
  // A space that has just been typed must stay.
  const raw = (/** @type {string} */ name) =>
    (tag(part, name) && part.tags.find(([found]) => found === name)?.[1]) || "";
  const body = [
    ...DETAILS.map((name) =>
      field(name, raw(name), (value) => mode.describe({ [name]: value || null }, part.result)),
    ),
    !isFact(mode.desk.game) &&
      select("Result", Object.entries(RESULTS), part.result, (result) => mode.describe({}, result)),
    row(close(act)),
  ];
  return { title: "Details of the game", body };
}
