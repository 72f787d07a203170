// The events that belong to no one element: the board's, the keys', and what keeps a double click from doing a thing twice.

/** @import { App } from "./state/app.js" */
/** @import { Commands } from "./state/commands.js" */
import { listen } from "./board/input.js";
import { AnalyseMode } from "./modes/analyse.js";
import { PractiseMode } from "./modes/practise.js";
import { onDialogsClosed } from "./views/dialogs.js";
import { part } from "./views/dom.js";
import { onMoveChosen } from "./views/moves.js";
import { SMALL_SCREEN } from "./views/page.js";
import { board } from "./views/table.js";

/** @type {(app: App, act: Commands) => void} */
export function listenToPage(app, act) {
  const changed = () => app.changed();
  const canvas = () => (app.mode instanceof AnalyseMode ? app.mode : null);
  listen(board, { hand: () => app.hand(), canvas, raise: (level) => (app.level = level), changed });
  onMoveChosen((path) => app.launch(app.desk.goTo(path)));
  onDialogsClosed({
    dialog: () => app.launch(act.show(null)),
    question: () => app.launch(app.question?.answer(null)),
  });
  part("menu").addEventListener("click", () => part("menu").togglePopover(false));
  SMALL_SCREEN.addEventListener("change", changed);
  listenToKeys(app, act);
}

/** By the key's name, with `^` before it for Ctrl or Cmd. @type {(app: App, act: Commands) => Record<string, () => unknown>} */
function actions(app, act) {
  const { desk, mode } = app;
  const anywhere = {
    f: act.flip,
    escape: () => {
      app.hand()?.choose(null);
      desk.goTo(desk.path);
    },
  };
  const line = mode instanceof PractiseMode ? mode : app.showsGame() && desk;
  const stepping = line && {
    home: () => line.first(),
    arrowleft: () => line.back(),
    arrowright: () => line.forward(),
    end: () => line.last(),
  };
  const branching = app.showsGame() && {
    arrowup: () => desk.sideways(-1),
    arrowdown: () => desk.sideways(1),
  };
  const editing = mode instanceof AnalyseMode && {
    delete: () => mode.remove(),
    "^z": () => desk.undo(),
    "^y": () => desk.redo(),
    "^shift z": () => desk.redo(),
  };
  return { ...anywhere, ...stepping, ...branching, ...editing };
}

/** @type {(app: App, act: Commands) => void} */
function listenToKeys(app, act) {
  addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, shiftKey, altKey, target } = event;
    const isTyping =
      target instanceof Element && target.matches("textarea, select, input:not([type=checkbox])");
    const action = actions(app, act)[
      `${ctrlKey || metaKey ? "^" : ""}${shiftKey ? "shift " : ""}${key.toLowerCase()}`
    ];
    if (!action || isTyping || altKey || app.dialog || app.question) return;
    event.preventDefault();
    app.launch(action());
  });

  // The second click would land on whatever the first has put in its place: the next row, or the answer to a question.
  const once = (/** @type {MouseEvent} */ event) => {
    const pressed = event.target instanceof Element && event.target.closest("button:not([data-repeats])");
    if (!pressed || event.detail < 2) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", once, { capture: true });
}
