// The whole page, drawn from the state.

/** @import { App } from "../state/app.js" */
/** @import { Child } from "./dom.js" */
import { Loading } from "../dialogs/loading.js";
import { NewGame } from "../dialogs/new-game.js";
import { Saving } from "../dialogs/saving.js";
import { AnalyseMode } from "../modes/analyse.js";
import { CoachMode } from "../modes/coach.js";
import { LibraryMode } from "../modes/library.js";
import { PlayMode } from "../modes/play.js";
import { PractiseMode } from "../modes/practise.js";
import { analysePanel } from "./analyse.js";
import { coachPage } from "./coach.js";
import { button, primary, sign } from "./controls.js";
import { drawDialogs } from "./dialogs.js";
import { html, part, renew, show } from "./dom.js";
import { libraryPage } from "./library.js";
import { drawMoves } from "./moves.js";
import { half, playPanel } from "./play.js";
import { practisePanel } from "./practise.js";
import { setUpPanel } from "./set-up.js";
import { drawPlayers, drawTable, showsGame } from "./table.js";

/** The parts of the page that a mode fills, by their ids. `sheet` takes the place of the board and all the others. */
const PARTS = /** @type {const} */ ([
  "status",
  "engine",
  "record",
  "detail",
  "steps",
  "notes",
  "aside",
  "sheet",
]);

/** @typedef {Partial<Record<typeof PARTS[number], Child[]>>} Panel */

const TABS = /** @type {const} */ ([
  ["play", "Play"],
  ["analyse", "Analyse"],
  ["practise", "Practise"],
  ["set-up", "Set up"],
  ["library", "Library"],
  ["coach", "Coach"],
]);

/** @type {(app: App) => Panel} */
function panelOf(app) {
  const { mode } = app;
  if (mode instanceof PlayMode) return playPanel(app, mode);
  if (mode instanceof AnalyseMode) return analysePanel(app, mode);
  if (mode instanceof PractiseMode) return practisePanel(app, mode);
  if (mode instanceof LibraryMode) return { sheet: libraryPage(app, mode) };
  return mode instanceof CoachMode ? { sheet: coachPage(app, mode) } : setUpPanel(app, mode);
}

/** @param {App} app */
export function draw(app) {
  const panel = panelOf(app);
  document.body.dataset.mode = app.mode.name;
  drawHeader(app);
  for (const id of PARTS) show(id, panel[id] ?? []);
  part("desk").hidden = panel.sheet !== undefined;
  part("moves").hidden = !showsGame(app);
  show("half", half(app));
  drawTable(app);
  if (showsGame(app)) drawMoves(app);
  drawDialogs(app);
}

/** All that changes while nothing happens. @param {App} app */
export function drawClocks(app) {
  drawPlayers(app);
  show("half", half(app));
}

/** @param {App} app */
function drawHeader(app) {
  const tabs = TABS.map(([name, label]) => {
    const [isCurrent, obstacle] = [app.mode.name === name, app.obstacle(name)];
    return button(label, () => isCurrent || app.enter(name), {
      "aria-current": isCurrent && "page",
      disabled: obstacle !== null,
      title: obstacle,
    });
  });
  renew(part("modes"), tabs);
  renew(part("files"), [
    primary("New game", () => NewGame.open(app)),
    button("Load", () => (app.dialog = new Loading(app))),
    button("Save", () => Saving.open(app)),
  ]);
  const [{ notice }, trouble] = [app, app.trouble()];
  const dismiss = () => app.notify("");
  const act = () => {
    dismiss();
    return notice?.action?.[1]();
  };
  show(
    "notice",
    notice
      ? [
          html("span", {}, notice.text),
          notice.action && button(notice.action[0], act),
          sign("×", "Dismiss", dismiss, { class: "quiet" }),
        ]
      : [],
  );
  const unsaved =
    app.keeper.isFailing && app.desk.game.unsaved > 0 && "This game is not saved. Save gives it as a file.";
  show("offline", [trouble ? `Waiting, with the clocks stopped: ${trouble}.` : unsaved]);
}
