// The panel of Set up.

/** @import { SetUpMode } from "../modes/set-up.js" */
/** @import { Commands } from "../state/commands.js" */
/** @import { Side, Variant } from "../types.js" */
/** @import { Child } from "./dom.js" */
/** @import { Panel } from "./page.js" */
import { ball, icon, nameOf, piece } from "../board/pieces.js";
import { capitalised, VARIANTS } from "../state/game.js";
import { button, faint, primary, radios, row, select } from "./controls.js";
import { html } from "./dom.js";
import { REPEATS } from "./game.js";

/** @type {(mode: SetUpMode, act: Commands) => Panel} */
export function setUpPanel(mode, act) {
  if (!mode.board) return {};
  const [{ scene, placement }, { verdict }] = [mode.board, mode];
  const { variant } = scene.played;
  const tool = (/** @type {string} */ name, /** @type {Child} */ face, label = name) =>
    button(face, () => (mode.tool = name), {
      "aria-label": capitalised(label),
      "aria-pressed": String(mode.tool === name),
    });
  const men = [..."KQRBNPkqrbnp"].filter((man) => man.toLowerCase() in scene.worths);
  const disabled = mode.position() === null;
  return {
    status: [
      html(
        "div",
        { id: "palette", style: { "--columns": men.length / 2 } },
        men.map((man) => tool(man, icon(piece(man)), nameOf(man))),
      ),
      html(
        "div",
        { id: "tools", class: "row" },
        tool("move", "Move"),
        tool("remove", "Remove"),
        scene.cells.some(({ goal }) => goal) && tool("ball", icon(ball())),
        button("Flip", act.flip, REPEATS),
      ),
      html(
        "p",
        { id: "set-up-verdict", role: "status", class: verdict.refusal ? "flaw" : "faint" },
        verdict.refusal
          ? `This position cannot be played: ${verdict.refusal}.`
          : "This position can be played.",
      ),
      row(
        primary("Play from here", act.playFromHere, { disabled }),
        button("Analyse it", () => mode.analyse(), { disabled }),
      ),
    ],
    detail: [
      radios("To move", { white: "White", black: "Black" }, placement.turn, (turn) =>
        mode.change({ turn: /** @type {Side} */ (turn) }),
      ),
      select("Game", Object.entries(VARIANTS), variant, (chosen) =>
        mode.reset(/** @type {Variant} */ (chosen)),
      ),
      row(
        button("Clear", () => mode.change({ men: {} })),
        button("Starting position", () => mode.reset(variant)),
      ),
      faint(
        "Choose a piece and then its squares, or move the men that are there. Men on their starting squares keep their rights.",
      ),
    ],
  };
}
