// The keys that work anywhere on the page, and what keeps a double click from doing a thing twice.

/** @import { App } from "../state/app.js" */
import { AnalyseMode } from "../modes/analyse.js";
import { flip } from "./game.js";
import { handOf, showsGame } from "./table.js";

/** By the key's name, with `^` before it for Ctrl or Cmd. @type {(app: App) => Record<string, () => unknown>} */
function actions(app) {
  const { desk, mode } = app;
  const anywhere = {
    f: () => flip(app),
    escape: () => {
      handOf(app)?.choose(null);
      desk.goTo(desk.path);
    },
  };
  const walking = {
    home: () => desk.first(),
    arrowleft: () => desk.back(),
    arrowright: () => desk.forward(),
    end: () => desk.last(),
    arrowup: () => desk.sideways(-1),
    arrowdown: () => desk.sideways(1),
  };
  const editing = mode instanceof AnalyseMode && {
    delete: () => mode.remove(),
    "^z": () => desk.undo(),
    "^y": () => desk.redo(),
    "^shift z": () => desk.redo(),
  };
  return { ...anywhere, ...(showsGame(app) && walking), ...editing };
}

/** @param {App} app */
export function listenToKeys(app) {
  addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, shiftKey, altKey, target } = event;
    const isTyping =
      target instanceof Element && target.matches("textarea, select, input:not([type=checkbox])");
    const action =
      actions(app)[`${ctrlKey || metaKey ? "^" : ""}${shiftKey ? "shift " : ""}${key.toLowerCase()}`];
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
