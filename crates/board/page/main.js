// Joins the state to the browser: its storage, its events, and the views.

import { listenToPage } from "./events.js";
import { arrive, record } from "./history.js";
import { counted } from "./modes/library.js";
import { PlayMode } from "./modes/play.js";
import { delays } from "./server/api.js";
import { Socket } from "./server/socket.js";
import * as transport from "./server/transport.js";
import { App } from "./state/app.js";
import { commandsOf } from "./state/commands.js";
import { Settings } from "./state/settings.js";
import { moveIn, stash, unstash } from "./state/stash.js";
import { onHandled } from "./views/dom.js";
import { draw, drawClocks } from "./views/page.js";

const TICK = 100;

const [socket, hasLibrary] = [new Socket(), transport.hasLibrary()];
const app = new App({
  settings: new Settings(localStorage),
  socket,
  hasLibrary,
  draw: () => (draw(app, act), record(app)),
});
const act = commandsOf(app);

onHandled((task) => app.launch(task));
listenToPage(app, act);
delays.addEventListener("change", () => app.changed());

async function start() {
  const { moved, left } = hasLibrary ? await moveIn(localStorage) : { moved: 0, left: [] };
  const tab = await unstash(sessionStorage, (id) => app.keeper.open(id)).catch(() => null);
  await app.resume(tab);
  // After a reload the tab knows better than its address, which lags a little.
  const isReloaded = tab && performance.getEntriesByType("navigation")[0]?.toJSON().type === "reload";
  app.launch(arrive(app, location.hash !== "" && !isReloaded));
  addEventListener("popstate", () => app.launch(arrive(app, true)));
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
