// Puts the page together, and draws it whenever anything changes.

/** @import { Frame, Journey, View } from "./shapes.js" */
import { Analysis } from "./analysis.js";
import { ask, launch } from "./api.js";
import { Board } from "./board.js";
import { field, find, part } from "./dom.js";
import { Loader, openSaving } from "./files.js";
import { newGame, played, restore, SIDES, store } from "./game.js";
import { listen } from "./input.js";
import { NewGameForm, seating } from "./new-game.js";
import { drawMoves, drawPlayers, drawState } from "./panel.js";
import { Reviewer } from "./review.js";
import { SetUp } from "./set-up.js";
import { Controller } from "./controller.js";

const FIRST_LEVEL = 1200;

const first = restore() ?? newGame(seating("engine", false, FIRST_LEVEL));
const controller = new Controller(first, /** @type {View} */ (await ask("view", played(first))), draw);
const board = new Board(find("board", SVGSVGElement));
const [analysis, reviewer, loader] = [
  new Analysis(controller),
  new Reviewer(controller),
  new Loader(controller),
];
const form = new NewGameForm(async (game) => {
  setUp = null;
  await controller.open(game);
});
/** @type {SetUp | null} */
let setUp = null;
/** The frame that was drawn last. @type {Frame | null} */
let drawn = null;

/**
 * What glides on the way to the frame that is now shown: one move forward or back, or part of a move.
 * @returns {Journey[]}
 */
function journeys() {
  const [{ frames }, { ply, turn }] = [controller.view, controller];
  if (frames[ply + 1]?.fen === drawn?.fen)
    return (drawn?.arrival?.journeys ?? []).map(([from, to]) => [to, from]);
  const isNext = frames[ply - 1]?.fen === drawn?.fen;
  if (!isNext) return turn.dropped ? [] : turn.entry.journeys();
  return frames[ply].arrival?.journeys ?? [];
}

function drawBoard() {
  const [{ game, view, turn }, frame] = [controller, controller.frame(controller.ply)];
  const common = { cells: view.cells, flipped: game.flipped, stacked: !field("flat").checked };
  if (setUp) {
    board.show({ ...common, ...setUp.picture() });
    return board.point([]);
  }
  const entering = controller.isAtEnd()
    ? { placement: turn.entry.preview(frame.placement), chosen: turn.chosen(), offered: turn.entry.offered() }
    : { placement: frame.placement, chosen: [], offered: [] };
  board.show({ ...common, ...entering, check: frame.check, last: frame.arrival?.journeys ?? [] }, journeys());
  board.point([...analysis.arrows(), ...reviewer.arrows()]);
  drawn = frame;
}

function drawControls() {
  const { game, ply, interval } = controller;
  const isPlaying = !game.ending && !interval && controller.personsSide() !== undefined;
  const enabled = {
    first: ply > 0,
    back: ply > 0,
    forward: !controller.isAtEnd(),
    last: !controller.isAtEnd(),
    hint: isPlaying && !game.tournament && !controller.mover().engine,
    "take-back": controller.takeBackTo() !== null,
    "offer-draw": isPlaying && !game.match,
    resign: isPlaying,
    "open-set-up": !setUp,
    "open-loading": !setUp,
  };
  for (const [id, isOn] of Object.entries(enabled)) find(id, HTMLButtonElement).disabled = !isOn;
  field("evaluate").disabled = !analysis.isAllowed();
  part("start-review").hidden = !reviewer.canStart();
  part("flat-option").hidden = controller.frame().placement.boards.length === 0;
  document.body.classList.toggle("setting-up", setUp !== null);
}

function draw() {
  // Between a move and the server's answer, the board stays as the player left it.
  if (controller.isBehind() && !setUp) return;
  if (!setUp) analysis.draw();
  reviewer.draw();
  drawBoard();
  controller.turn.drawChoices();
  controller.clock.draw(controller.game);
  drawPlayers(controller);
  drawState(controller);
  drawMoves(controller, reviewer.review);
  drawControls();
}

/** @type {Record<string, () => unknown>} */
const actions = {
  first: () => controller.goTo(0),
  back: () => controller.goTo(controller.ply - 1),
  forward: () => controller.goTo(controller.ply + 1),
  last: () => controller.goTo(Infinity),
  flip: () => {
    controller.game.flipped = !controller.game.flipped;
    store(controller.game);
    draw();
  },
  flat: draw,
  evaluate: draw,
  hint: () => analysis.hint(),
  "take-back": () => controller.takeBack(),
  "offer-draw": () => launch(controller.offerDraw()),
  resign: () => launch(controller.resign()),
  "start-review": () => launch(reviewer.start()),
  "open-new-game": () =>
    form.open({ variant: controller.game.variant, fen: controller.frame(controller.ply).fen }, false),
  "open-loading": () => loader.open(),
  "open-saving": () => launch(openSaving(controller)),
  "open-set-up": () => {
    controller.halt();
    analysis.stop();
    setUp = new SetUp(controller);
    draw();
  },
  "set-up-clear": () => setUp?.change({ men: {} }),
  "set-up-reset": () => setUp && launch(setUp.reset()),
  "set-up-play": () => setUp?.fen && form.open({ variant: controller.game.variant, fen: setUp.fen }, true),
  "set-up-cancel": () => {
    setUp = null;
    launch(controller.open(controller.game));
  },
  ...Object.fromEntries(SIDES.map((turn) => [`turn-${turn}`, () => setUp?.change({ turn })])),
};
for (const [id, action] of Object.entries(actions)) part(id).addEventListener("click", action);

/** @type {Record<string, string>} */
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", f: "flip" };
addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey || setUp)
    return;
  if (event.key === "Escape") controller.turn.choose(null);
  if (!(event.key in KEYS)) return;
  event.preventDefault();
  actions[KEYS[event.key]]();
});
addEventListener("pagehide", () => {
  controller.clock.charge();
  store(controller.game);
});
listen(board, () => setUp ?? controller.turn);
controller.ply = controller.view.frames.length - 1;
launch(controller.open(first));
