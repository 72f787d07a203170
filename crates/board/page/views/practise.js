// The panel of Practise.

/** @import { PractiseMode } from "../modes/practise.js" */
/** @import { App } from "../state/app.js" */
/** @import { Practice, Puzzle } from "../types.js" */
/** @import { Child } from "./dom.js" */
/** @import { Panel } from "./page.js" */
import { counted } from "../modes/library.js";
import { capitalised } from "../state/game.js";
import { pupil } from "./coach.js";
import { button, faint, fileButton, primary, row, select } from "./controls.js";
import { html } from "./dom.js";
import { choices } from "./game.js";

const HEADINGS = {
  solving: "",
  checking: "",
  wrong: "Not that one",
  solved: "Solved",
  revealed: "The answer",
};

/** Such as "in 3 days". @type {(time: number) => string} */
function when(time) {
  const minutes = Math.max(1, (time - Date.now()) / 60_000);
  const [unit, length] = /** @type {const} */ ([
    ["day", 1440],
    ["hour", 60],
    ["minute", 1],
  ]).find(([, length]) => minutes >= 0.95 * length) ?? ["minute", 1];
  return new Intl.RelativeTimeFormat("en").format(Math.round(minutes / length), unit);
}

/** @type {(app: App, mode: PractiseMode) => Panel} */
export function practisePanel(app, mode) {
  const { practice } = mode;
  if (!practice) return {};
  return {
    status: practice.puzzle ? puzzle(app, mode, practice.puzzle) : nothingDue(app, mode, practice),
    detail: selection(mode, practice),
  };
}

/** @type {(app: App, mode: PractiseMode, puzzle: Puzzle) => Child[]} */
function puzzle(app, mode, { task, source, rating }) {
  const { stage, remark, debrief } = mode;
  const disabled = stage === "checking";
  return [
    html("p", { id: "task", class: stage === "solving" || disabled ? "status" : "faint" }, task),
    html(
      "div",
      { id: "feedback", role: "status", class: stage },
      HEADINGS[stage] && html("p", { class: "status" }, html("b", {}, HEADINGS[stage])),
      html("p", {}, remark),
      debrief &&
        html(
          "p",
          {},
          html("b", {}, debrief.solution),
          debrief.motifs.length > 0 && ` (${debrief.motifs.join(", ")})`,
        ),
      debrief && faint(debrief.remark, ` It comes back ${when(debrief.due)}.`),
    ),
    choices(app),
    debrief
      ? row(
          primary("Next puzzle", () => mode.next()),
          button("Analyse it", () => mode.analyse()),
        )
      : row(
          stage === "wrong" && primary("Try again", () => mode.retry()),
          button("Show the answer", () => mode.reveal(), { disabled }),
          button("Skip", () => mode.next(), { disabled }),
        ),
    faint(source, rating !== null && `, rated ${rating}`),
  ];
}

/** @type {(app: App, mode: PractiseMode, practice: Practice) => Child[]} */
function nothingDue(app, mode, { tally, nextDue }) {
  if (tally.total === 0)
    return [
      html("p", { id: "task", class: "status" }, "No puzzles yet"),
      faint(
        "Each mistake in a reviewed game becomes a puzzle. Load your games, and have the coach review them.",
      ),
      row(primary("Go to the coach", () => app.enter("coach"))),
    ];
  const waiting = tally.new + tally.due;
  return [
    html(
      "p",
      { id: "task", class: "status" },
      waiting > 0 ? `${counted(waiting, "puzzle")} passed over` : "That is all for now",
    ),
    nextDue !== null && faint(`The next puzzle comes back ${when(nextDue)}.`),
    row(
      waiting > 0
        ? primary("Go through them again", () => mode.again())
        : button("Practise ahead", () => mode.again(true)),
    ),
  ];
}

/** @type {(mode: PractiseMode, practice: Practice) => Child[]} */
function selection(mode, { tally, motifs, sets }) {
  const [{ set = "", motif = "" }, { topic }] = [mode.choice, mode];
  const counts = Object.entries({
    New: tally.new,
    Due: tally.due,
    Solved: tally.solved,
    Failed: tally.failed,
  });
  /** @type {(name: string, label?: string) => [string, string]} */
  const option = (name, label = name) => [name, label];
  return [
    html(
      "dl",
      { id: "tally", class: "figures" },
      counts.map(([name, count]) => html("div", {}, html("dt", {}, name), html("dd", {}, String(count)))),
    ),
    topic
      ? row(
          faint(topic),
          button("All mistakes", () => mode.choose({})),
        )
      : select(
          "Puzzles",
          [option("", "Mistakes in my games"), ...sets.map((name) => option(name))],
          set ?? "",
          (set) => (mode.choice = set ? { set } : {}),
        ),
    !set && !topic && pupil(mode.pupil),
    select(
      "Motif",
      [
        option("", "Any"),
        ...motifs.map(({ name, tally }) => option(name, `${capitalised(name)} (${tally.total})`)),
      ],
      motif ?? "",
      (motif) => (mode.choice = { ...mode.choice, motif: motif || undefined }),
    ),
    row(
      fileButton("Load a set", (file) => mode.loadSet(file)),
      set && button("Remove this set", () => mode.removeSet(set)),
    ),
    faint("A set is an EPD suite, a file of Lichess puzzles, or PGN with a FEN tag for each."),
  ];
}
