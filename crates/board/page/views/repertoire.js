// The repertoire's page, and the panel of a drill.

/** @import { DrillMode } from "../modes/drill.js" */
/** @import { RepertoireMode } from "../modes/repertoire.js" */
/** @import { Commands } from "../state/commands.js" */
/** @import { Deviation, Gap, RepertoireSize, Side } from "../types.js" */
/** @import { Child } from "./dom.js" */
import { counted } from "../modes/library.js";
import { address } from "../state/address.js";
import { capitalised } from "../state/game.js";
import {
  button,
  card,
  download,
  faint,
  field,
  fileButton,
  form,
  primary,
  radios,
  row,
  submit,
} from "./controls.js";
import { html } from "./dom.js";
import { faultText, item, lineLink, list, percent } from "./openings.js";
import { when } from "./practise.js";

/** @type {(mode: RepertoireMode, act: Commands) => Child[]} */
export function repertoirePage(mode, act) {
  const [color, size] = [mode.color(), mode.size.fresh()];
  const isFilled = Boolean(size?.lines || size?.positions);
  const save = (/** @type {"pgn" | "polyglot"} */ kind, /** @type {string} */ end) => async () =>
    download(`repertoire-${color}.${end}`, await mode.file(kind));
  const choose = (/** @type {string} */ side) => {
    mode.wantsCheck = false;
    act.choose({ repertoire: /** @type {Side} */ (side) });
  };
  return [
    card(
      "Your repertoire",
      radios("Colour", { white: "White", black: "Black" }, color, choose),
      html(
        "p",
        { id: "size" },
        size &&
          (isFilled
            ? `Your move in ${counted(size.positions, "position")}, along ${counted(size.lines, "line")}.`
            : "It is empty. Add lines here, or from the board in Analyse."),
      ),
      isFilled &&
        row(
          primary("Drill", () => act.enter("drill")),
          button("Browse", () => mode.browse()),
          button("Download PGN", save("pgn", "pgn")),
          button("Download book", save("polyglot", "bin")),
        ),
      form(
        () => mode.addFile(new Blob([mode.pasted])),
        field("Moves, or a link to a study", mode.pasted, (text) => (mode.pasted = text), {
          required: true,
          autocapitalize: "off",
        }),
        submit("Add"),
        fileButton("Add a file", (file) => mode.addFile(file)),
        button("Add from my games", () => mode.addOwnGames()),
      ),
    ),
    size &&
      isFilled &&
      html(
        "div",
        { class: "cards" },
        conflicts(mode, size, act),
        deviations(mode),
        gaps(mode, act),
        faults(mode, act),
      ),
  ];
}

/** @type {(mode: RepertoireMode, size: RepertoireSize, act: Commands) => Child} */
const conflicts = (mode, { conflicts }, act) =>
  conflicts.length > 0 &&
  card(
    "Where you have two moves",
    list(
      conflicts.map((conflict) =>
        item(
          lineLink(conflict.line, mode.color(), act),
          `${conflict.moves[0]} counts as the main one.`,
          conflict.moves.map((san, place) =>
            button(`Remove ${san}`, () => mode.removeOneOf(conflict, place)),
          ),
        ),
      ),
    ),
  );

/** @type {(mode: RepertoireMode) => Child} */
function deviations(mode) {
  const games = mode.deviations.fresh();
  const game = (
    /** @type {Deviation} */ { game: { id, white, black, date }, leftBy, line, played, expected },
  ) => {
    const href = address("analyse", { game: id, ply: line.moves.length, side: mode.color() });
    const remark = {
      me: `You left with ${played}, in place of ${expected.join(" or ")}.`,
      opponent: `Your opponent left with ${played}.`,
      nobody: `It followed the line to its end: ${line.text}`,
    }[leftBy];
    return item(html("a", { href }, `${white ?? "?"} – ${black ?? "?"}${date ? `, ${date}` : ""}`), remark);
  };
  return card(
    "Where your games left it",
    games?.length === 0 &&
      faint(
        `You have no game as ${capitalised(mode.color())}. The Library fetches games, and has your names.`,
      ),
    list(games?.map(game) ?? []),
  );
}

/** @type {(mode: RepertoireMode, act: Commands) => Child} */
function gaps(mode, act) {
  const found = mode.gaps.fresh();
  const gap = (/** @type {Gap} */ { line, share, games, outOf, isPastEnd, answer, answerUci }) =>
    item(
      lineLink(line, mode.color(), act),
      [
        `In ${percent(share)} of your games`,
        isPastEnd && ", past the end of a line",
        outOf > 0 ? ` (${games} of ${counted(outOf, "game")} in the library).` : " (by the model of people).",
      ],
      button(`Add ${answer}`, () => mode.addLine([...line.moves, answerUci])),
    );
  return card(
    "Gaps",
    found
      ? html(
          "p",
          { id: "covered" },
          `It covers ${percent(found.covered)} of your games to the end of a line, against people rated ${found.rating}.`,
        )
      : faint(mode.gaps.refusal || "Working out what people will play…"),
    list(found?.gaps.map(gap) ?? []),
  );
}

/** @type {(mode: RepertoireMode, act: Commands) => Child} */
function faults(mode, act) {
  const found = mode.faults.fresh();
  if (!mode.wantsCheck) return card("Faults", row(button("Check my moves", () => (mode.wantsCheck = true))));
  return card(
    "Faults",
    !found?.length &&
      faint(found ? "The engine faults none of your moves." : mode.faults.refusal || "Checking…"),
    list(
      found?.map((fault) =>
        item(
          lineLink(fault.line, mode.color(), act),
          faultText(fault),
          button("Remove", () => mode.remove(fault.line.moves)),
        ),
      ) ?? [],
    ),
  );
}

/** @type {(mode: DrillMode, act: Commands) => Child[]} */
export function drillStatus(mode, act) {
  const { drill, stage, remark, misses, color } = mode;
  const back = button("Back to the repertoire", () => act.enter("repertoire"));
  const task = (/** @type {string} */ text) => html("p", { id: "task", class: "status" }, text);
  if (!drill) return [faint("Choosing a line…")];
  if (!drill.line)
    return [
      task(drill.total > 0 ? "That is all for now" : "The repertoire has no move of yours"),
      drill.nextDue !== null && faint(`The next line comes back ${when(drill.nextDue)}.`),
      row(drill.total > 0 && button("Drill ahead", () => mode.next(true)), back),
    ];
  const verdict = misses > 0 ? "What you missed comes back in 10 minutes." : "You knew it all.";
  return [
    task(stage === "done" ? "End of the line" : `Play your move as ${capitalised(color)}`),
    html(
      "p",
      { id: "feedback", role: "status" },
      stage === "done" ? `${verdict} ${drill.line.text}` : remark,
    ),
    row(
      stage === "done"
        ? primary("Next line", () => mode.next())
        : button("Show the move", () => mode.answer(null), { disabled: stage !== "asking" }),
      back,
    ),
    faint(`${drill.due} due and ${drill.new} new, of ${counted(drill.total, "position")}.`),
  ];
}
