// The menu, and the notices. A notice has a place of its own, so that it covers nothing.

/** @import { App, ModeName } from "../state/app.js" */
/** @import { Commands } from "../state/commands.js" */
import { button, primary, sign } from "./controls.js";
import { html, part, renew, show } from "./dom.js";

const TABS = /** @type {const} */ ([
  ["play", "Play"],
  ["analyse", "Analyse"],
  ["practise", "Practise"],
  ["set-up", "Set up"],
  ["library", "Library"],
  ["coach", "Coach"],
  ["repertoire", "Repertoire"],
  ["prepare", "Prepare"],
]);

let drawn = "";

/** @type {(state: {current: string, obstacle: (name: ModeName) => string | null, hasSound: boolean}, act: Commands) => void} */
export function drawHeader({ current, obstacle, hasSound }, act) {
  const state = JSON.stringify([current, hasSound, TABS.map(([name]) => obstacle(name))]);
  if (state === drawn) return;
  drawn = state;
  const tabs = TABS.map(([name, label]) =>
    button(label, () => name === current || act.enter(name), {
      "aria-current": name === current && "page",
      disabled: obstacle(name) !== null,
      title: obstacle(name),
    }),
  );
  renew(part("modes"), tabs);
  renew(part("files"), [
    button("Load", act.load),
    button("Save", act.save),
    button(hasSound ? "Mute" : "Unmute", () => act.choose({ sound: !hasSound })),
  ]);
  renew(part("start"), [primary("New game", act.newGame)]);
}

/** @type {(state: {notice: App["notice"], trouble?: string, isUnsaved: boolean}, act: Commands) => void} */
export function drawNotices({ notice, trouble, isUnsaved }, act) {
  const answer = () => {
    act.dismiss();
    return notice?.action?.[1]();
  };
  show("notice", [
    notice && html("span", {}, notice.text),
    notice?.action && button(notice.action[0], answer),
    notice && sign("×", "Dismiss", act.dismiss, { class: "quiet" }),
  ]);
  const unsaved = isUnsaved && "This game is not saved. Save gives it as a file.";
  show("offline", [trouble ? `Waiting, with the clocks stopped: ${trouble}.` : unsaved]);
}
