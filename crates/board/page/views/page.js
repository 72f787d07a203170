// The whole page. This alone knows the `App`, and gives each view the state that it draws.

/** @import { App } from "../state/app.js" */
/** @import { Commands } from "../state/commands.js" */
/** @import { Child } from "./dom.js" */
import { AnalyseMode } from "../modes/analyse.js";
import { CoachMode } from "../modes/coach.js";
import { DrillMode } from "../modes/drill.js";
import { LibraryMode } from "../modes/library.js";
import { PlayMode } from "../modes/play.js";
import { PractiseMode } from "../modes/practise.js";
import { PrepareMode } from "../modes/prepare.js";
import { RepertoireMode } from "../modes/repertoire.js";
import { ReviewMode } from "../modes/review.js";
import { isChess } from "../state/game.js";
import { about, forks, glance, heading, notes } from "./analyse.js";
import { coachPage } from "./coach.js";
import { drawDialogs } from "./dialogs.js";
import { part, show } from "./dom.js";
import { book, explorer } from "./explorer.js";
import { choices, engine, entry, legend, points, steps } from "./game.js";
import { drawHeader, drawNotices } from "./header.js";
import { libraryPage } from "./library.js";
import { drawMoves } from "./moves.js";
import { tell } from "./news.js";
import { half, playStatus } from "./play.js";
import { practiseStatus, selection, walkStatus } from "./practise.js";
import { preparePage } from "./prepare.js";
import { drillStatus, repertoirePage } from "./repertoire.js";
import { reviewCard, verdict } from "./review.js";
import { setUpPanel } from "./set-up.js";
import { drawBar, drawBoard, drawPlayers, shownScene } from "./table.js";

/** The parts of the page that a mode fills, by their ids. `sheet` takes the place of the board and all the others. */
const PARTS = /** @type {const} */ ([
  "status",
  "engine",
  "record",
  "detail",
  "entry",
  "steps",
  "notes",
  "aside",
  "sheet",
]);

/** @typedef {Partial<Record<typeof PARTS[number], Child[]>>} Panel */

/** Tri-D's squares are too small there for a thumb, unless one level is shown at a time. */
export const SMALL_SCREEN = matchMedia("(max-width: 40rem), (max-height: 32rem)");

/** @type {(app: App) => {flat: boolean, oneLevel: boolean}} */
const outlook = ({ settings: { values } }) => ({
  flat: values.flat,
  oneLevel: values.oneLevel ?? SMALL_SCREEN.matches,
});

/** @type {(app: App, act: Commands) => Panel} */
function panelOf(app, act) {
  const { mode, desk, reviewer, importer, analysis, hasLibrary } = app;
  if (mode instanceof LibraryMode) return { sheet: libraryPage(mode, importer, act) };
  if (mode instanceof CoachMode) return { sheet: coachPage(mode, app.rating.value, act) };
  if (mode instanceof RepertoireMode) return { sheet: repertoirePage(mode, act) };
  if (mode instanceof PrepareMode) return { sheet: preparePage(mode, importer, act) };
  if (mode instanceof DrillMode) return { status: drillStatus(mode, act), entry: [entry(act)] };

  const [hand, scene, { values }] = [app.hand(), app.scene.value, app.settings];
  const guide = legend(hand?.picture().scene, outlook(app), act);
  const lines = (/** @type {"analyse" | "evaluate"} */ setting) =>
    engine(
      {
        analysis,
        likely: app.likely.fresh(),
        hasPeople: isChess(desk.part().variant),
        values,
        setting,
        isBarred: app.obstacle("analyse") !== null,
      },
      act,
    );
  if (mode instanceof PlayMode)
    return {
      status: playStatus({ mode, scene, rating: app.rating.fresh(), canReview: reviewer.isPossible() }, act),
      engine: lines("evaluate"),
      record: [points(desk)],
      entry: [entry(act)],
      steps: [steps(desk, act)],
      aside: [guide],
    };
  if (mode instanceof AnalyseMode)
    return {
      status: [heading(scene, desk.part().variant), choices(hand)],
      engine: lines("analyse"),
      record: [points(desk)],
      detail: desk.glance ? [glance(mode)] : [verdict(reviewer, mode), forks(desk)],
      entry: [entry(act)],
      steps: [steps(desk, act)],
      notes: notes(mode),
      aside: [
        reviewCard(reviewer, desk, act),
        hasLibrary && explorer(mode, act),
        hasLibrary && book(mode),
        guide,
        about(desk, act),
      ],
    };
  if (mode instanceof PractiseMode) {
    const isWalk = mode instanceof ReviewMode;
    return {
      status: isWalk ? walkStatus(mode, reviewer.state, act) : practiseStatus(mode, act),
      detail: isWalk ? [] : selection(mode, act),
      entry: [mode.practice?.puzzle && entry(act)],
      steps: [steps(mode, act)],
    };
  }
  return { ...setUpPanel(mode, act), aside: [guide] };
}

/** @type {(app: App, act: Commands) => void} */
export function draw(app, act) {
  const [{ mode, desk, reviewer, analysis }, panel, hand] = [app, panelOf(app, act), app.hand()];
  Object.assign(document.body.dataset, { mode: mode.name, layout: panel.sheet ? "sheet" : "board" });
  drawHeader(
    { current: mode.name, obstacle: (name) => app.obstacle(name), hasSound: app.settings.values.sound },
    act,
  );
  drawNotices(
    { notice: app.notice, trouble: app.trouble(), isUnsaved: app.keeper.isFailing && desk.game.unsaved > 0 },
    act,
  );
  for (const id of PARTS) show(id, panel[id] ?? []);
  part("moves").hidden = !app.showsGame();

  if (hand && "marks" in mode) {
    const [picture, { flipped }, { flat, oneLevel }] = [hand.picture(), app.orientation(), outlook(app)];
    // Between a move and the server's answer, the board stays as the player left it.
    const isCurrent =
      !app.showsGame() || JSON.stringify(picture.scene.played) === JSON.stringify(desk.shown());
    const marks = isCurrent ? [...(desk.glance?.reason ? [] : analysis.marks()), ...mode.marks()] : [];
    drawBoard(
      hand,
      { flipped, stacked: !flat, level: oneLevel ? (app.level ?? (flipped ? 2 : 0)) : undefined },
      marks,
    );
    drawBar({
      analysis,
      reviewer: mode instanceof AnalyseMode ? reviewer : null,
      desk,
      scene: picture.scene,
    });
  }
  drawClocks(app);
  if (app.showsGame()) drawMoves(desk, reviewer.review());
  drawDialogs(
    {
      dialog: app.dialog,
      question: app.question,
      values: app.settings.values,
      importer: app.importer,
      hasLibrary: app.hasLibrary,
      warning: analysis.finding?.warning,
      analyser: mode instanceof AnalyseMode ? mode : null,
    },
    act,
  );
  scrollToNews(
    `${mode.name} ${desk.game.id}`,
    mode instanceof PractiseMode
      ? `${mode.stage} ${mode.practice?.puzzle?.id}`
      : (desk.glance?.reason ??
          reviewer.ofMove()?.gist ??
          (mode instanceof PlayMode && desk.game.play?.ending?.reason)),
  );
}

/** @type {{screen: string, news: unknown}} */
let last = { screen: "", news: null };

/** Shows the top of the panel on a new screen, and when something new is said there. @type {(screen: string, news: unknown) => void} */
function scrollToNews(screen, news) {
  if (screen !== last.screen || (news && news !== last.news))
    for (const id of ["reading", "panel", "sheet"]) part(id).scrollTop = 0;
  last = { screen, news };
}

/** All that changes while nothing happens. @param {App} app */
export function drawClocks(app) {
  const [{ mode, desk }, scene] = [app, shownScene()];
  const playing = mode instanceof PlayMode ? mode : null;
  drawPlayers({ desk, scene: app.showsGame() ? scene : undefined, playing });
  show("half", playing ? half(desk.game) : []);
  const news = {
    scene,
    game: desk.game.id,
    isOver: Boolean(desk.game.play?.ending),
    isShortOfTime: Boolean(playing?.isShortOfTime()),
  };
  tell(news, app.settings.values.sound);
}
