// Joins the state to the browser: its storage, its events, and the views.

import { counted } from "./modes/library.js";
import { PlayMode } from "./modes/play.js";
import { delays } from "./server/api.js";
import { Socket } from "./server/socket.js";
import * as transport from "./server/transport.js";
import { App } from "./state/app.js";
import { Settings } from "./state/settings.js";
import { moveIn, stash, unstash } from "./state/stash.js";
import { listenToDialogs } from "./views/dialogs.js";
import { onHandled } from "./views/dom.js";
import { listenToKeys } from "./views/keys.js";
import { listenToMoves } from "./views/moves.js";
import { draw, drawClocks } from "./views/page.js";
import { listenToBoard } from "./views/table.js";

const TICK = 100;

const [socket, hasLibrary] = [new Socket(), transport.hasLibrary()];
const app = new App({ settings: new Settings(localStorage), socket, hasLibrary, draw });

onHandled((task) => app.launch(task));
for (const listen of [listenToBoard, listenToMoves, listenToDialogs, listenToKeys]) listen(app);
delays.addEventListener("change", () => app.changed());

async function start() {
  const { moved, left } = hasLibrary ? await moveIn(localStorage) : { moved: 0, left: [] };
  await app.resume(await unstash(sessionStorage, (id) => app.keeper.open(id)).catch(() => null));
  app.launch(transport.storageWarning().then((warning) => warning && app.notify(warning)));
  if (moved > 0)
    app.notify(`${counted(moved, "game")} moved from this browser into the library.`, [
      "Show",
      () => app.enter("library"),
    ]);
  if (left.length > 0)
    app.notify(`${counted(left.length, "game")} could not be moved into the library: ${left[0]}.`);

  addEventListener("pagehide", () => stash(sessionStorage, app.tab()));
  addEventListener("focus", () => app.sync());
  addEventListener(
    "beforeunload",
    (event) =>
      hasLibrary &&
      (app.trouble() || app.keeper.isFailing) &&
      app.desk.game.unsaved > 0 &&
      event.preventDefault(),
  );
  setInterval(
    () => app.mode instanceof PlayMode && app.mode.running && (app.mode.tick(), drawClocks(app)),
    TICK,
  );
  await socket.run((finding) => {
    app.analysis.hear(finding);
    app.changed();
  });
}

start().catch((error) => app.launch(Promise.reject(error)));
