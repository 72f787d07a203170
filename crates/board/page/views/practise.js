// The panels of Practise and Review.

/** @import { PractiseMode } from "../modes/practise.js" */
/** @import { ReviewMode } from "../modes/review.js" */
/** @import { Commands } from "../state/commands.js" */
/** @import { Practice, Puzzle, ReviewState } from "../types.js" */
/** @import { Child } from "./dom.js" */
import { counted } from "../modes/library.js";
import { DEGREES } from "../modes/practise.js";
import { capitalised } from "../state/game.js";
import { pupil } from "./coach.js";
import { button, faint, fileButton, primary, progress, row, select } from "./controls.js";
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
export function when(time) {
  const minutes = Math.max(1, (time - Date.now()) / 60_000);
  const [unit, length] = /** @type {const} */ ([
    ["day", 1440],
    ["hour", 60],
    ["minute", 1],
  ]).find(([, length]) => minutes >= 0.95 * length) ?? ["minute", 1];
  return new Intl.RelativeTimeFormat("en").format(Math.round(minutes / length), unit);
}

/** @type {(mode: PractiseMode, act: Commands) => Child[]} */
export function practiseStatus(mode, act) {
  const { practice } = mode;
  if (!practice) return [];
  return practice.puzzle ? puzzle(mode, practice.puzzle, "Next puzzle") : nothingDue(mode, practice, act);
}

/** @type {(mode: ReviewMode, review: ReviewState | null, act: Commands) => Child[]} */
export function walkStatus(mode, review, act) {
  const [mistakes, { place, practice }] = [mode.mistakes(), mode];
  const whole = () => act.enter("analyse");
  if (!mistakes) return [progress("Reviewing the game", review?.share ?? 0)];
  if (place >= mistakes.length)
    return [
      html(
        "p",
        { id: "task", class: "status" },
        place > 0 ? "That was the last mistake" : "No mistakes or blunders",
      ),
      row(primary("See the whole review", whole), button("New game", act.newGame)),
    ];
  const { title, judgement } = mistakes[place];
  const task = `${title} was a ${judgement}. Find a better move (${place + 1} of ${mistakes.length}).`;
  return [
    ...(practice?.puzzle
      ? puzzle(mode, { ...practice.puzzle, task }, place + 1 < mistakes.length ? "Next mistake" : "Finish")
      : []),
    row(button("See the whole review", whole)),
  ];
}

/** @type {(mode: PractiseMode, puzzle: Puzzle, onward: string) => Child[]} */
function puzzle(mode, { task, source, rating }, onward) {
  const { stage, remark, debrief, hint } = mode;
  const [disabled, isOpen, degree] = [stage === "checking", !HEADINGS[stage], DEGREES[hint?.count ?? 0]];
  const theme =
    hint && (hint.motifs.length > 0 ? `The theme: ${hint.motifs.join(", ")}.` : "It has no one theme.");
  const piece =
    hint?.from && (hint.to ? ` Move from ${hint.from} to ${hint.to}.` : ` Move the piece on ${hint.from}.`);
  return [
    html("p", { id: "task", class: "status", hidden: !isOpen }, task),
    html(
      "div",
      { id: "feedback", role: "status", class: stage },
      html(
        "p",
        {},
        !isOpen && html("b", {}, `${HEADINGS[stage]}. `),
        stage === "solved" ? remark.replace("Solved.", "") : remark,
      ),
      html("p", { id: "hint" }, theme, piece),
      debrief &&
        html(
          "p",
          {},
          html("b", {}, debrief.solution),
          debrief.motifs.length > 0 && ` (${debrief.motifs.join(", ")})`,
        ),
    ),
    choices(mode.hand()),
    debrief
      ? row(
          primary(onward, () => mode.advance()),
          button("Analyse it", () => mode.analyse()),
        )
      : row(
          stage === "wrong"
            ? primary("Try again", () => mode.retry())
            : button(`Hint: the ${degree ?? "move"}`, () => mode.askHint(), {
                disabled: disabled || !degree,
              }),
          button("Show the answer", () => mode.reveal(), { disabled }),
          button("Skip", () => mode.advance(), { disabled }),
        ),
    debrief &&
      html("p", { id: "debrief", class: "faint" }, debrief.remark, ` It comes back ${when(debrief.due)}.`),
    faint(source, rating !== null && `, rated ${rating}`),
  ];
}

/** @type {(mode: PractiseMode, practice: Practice, act: Commands) => Child[]} */
function nothingDue(mode, { tally, nextDue }, act) {
  if (tally.total === 0)
    return [
      html("p", { id: "task", class: "status" }, "No puzzles yet"),
      faint(
        "Each mistake in a reviewed game becomes a puzzle. Load your games, and have the coach review them.",
      ),
      row(primary("Go to the coach", () => act.enter("coach"))),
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

/** @type {(mode: PractiseMode, act: Commands) => Child[]} */
export function selection(mode, act) {
  if (!mode.practice) return [];
  const { tally, motifs, sets } = mode.practice;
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
    !set && !topic && pupil(mode.pupil, act),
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
