// Puts the page together, and draws it whenever anything changes.

/** @import { Frame, Journey, View } from "./types.js" */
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
import { Table } from "./table.js";

const FIRST_LEVEL = 1200;

const first = restore() ?? newGame(seating("engine", false, FIRST_LEVEL));
const table = new Table(first, /** @type {View} */ (await ask("view", played(first))), draw);
const board = new Board(find("board", SVGSVGElement));
const [analysis, reviewer, loader] = [new Analysis(table), new Reviewer(table), new Loader(table)];
const form = new NewGameForm(async (game) => {
  setUp = null;
  await table.open(game);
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
  const [{ frames }, { ply, turn }] = [table.view, table];
  if (frames[ply + 1]?.fen === drawn?.fen)
    return (drawn?.arrival?.journeys ?? []).map(([from, to]) => [to, from]);
  const isNext = frames[ply - 1]?.fen === drawn?.fen;
  if (!isNext) return turn.dropped ? [] : turn.entry.journeys();
  return frames[ply].arrival?.journeys ?? [];
}

function drawBoard() {
  const [{ game, view, turn }, frame] = [table, table.frame(table.ply)];
  const common = { cells: view.cells, flipped: game.flipped, stacked: !field("flat").checked };
  if (setUp) {
    board.show({ ...common, ...setUp.picture() });
    return board.point([]);
  }
  const entering = table.isAtEnd()
    ? { placement: turn.entry.preview(frame.placement), chosen: turn.chosen(), offered: turn.entry.offered() }
    : { placement: frame.placement, chosen: [], offered: [] };
  board.show({ ...common, ...entering, check: frame.check, last: frame.arrival?.journeys ?? [] }, journeys());
  board.point([...analysis.arrows(), ...reviewer.arrows()]);
  drawn = frame;
}

function drawControls() {
  const { game, ply, interval } = table;
  const isPlaying = !game.ending && !interval && table.personsSide() !== undefined;
  const enabled = {
    first: ply > 0,
    back: ply > 0,
    forward: !table.isAtEnd(),
    last: !table.isAtEnd(),
    hint: isPlaying && !game.tournament && !table.mover().engine,
    "take-back": table.takeBackTo() !== null,
    "offer-draw": isPlaying && !game.match,
    resign: isPlaying,
    "open-set-up": !setUp,
    "open-loading": !setUp,
  };
  for (const [id, isOn] of Object.entries(enabled)) find(id, HTMLButtonElement).disabled = !isOn;
  field("evaluate").disabled = !analysis.isAllowed();
  part("start-review").hidden = !reviewer.canStart();
  part("flat-option").hidden = table.frame().placement.boards.length === 0;
  document.body.classList.toggle("setting-up", setUp !== null);
}

function draw() {
  // Between a move and the server's answer, the board stays as the player left it.
  if (table.isBehind() && !setUp) return;
  if (!setUp) analysis.draw();
  reviewer.draw();
  drawBoard();
  table.turn.drawChoices();
  table.clock.draw(table.game);
  drawPlayers(table);
  drawState(table);
  drawMoves(table, reviewer.review);
  drawControls();
}

/** @type {Record<string, () => unknown>} */
const actions = {
  first: () => table.goTo(0),
  back: () => table.goTo(table.ply - 1),
  forward: () => table.goTo(table.ply + 1),
  last: () => table.goTo(Infinity),
  flip: () => {
    table.game.flipped = !table.game.flipped;
    store(table.game);
    draw();
  },
  flat: draw,
  evaluate: draw,
  hint: () => analysis.hint(),
  "take-back": () => table.takeBack(),
  "offer-draw": () => launch(table.offerDraw()),
  resign: () => launch(table.resign()),
  "start-review": () => launch(reviewer.start()),
  "open-new-game": () => form.open({ variant: table.game.variant, fen: table.frame(table.ply).fen }, false),
  "open-loading": () => loader.open(),
  "open-saving": () => launch(openSaving(table)),
  "open-set-up": () => {
    table.halt();
    analysis.stop();
    setUp = new SetUp(table);
    draw();
  },
  "set-up-clear": () => setUp?.change({ men: {} }),
  "set-up-reset": () => setUp && launch(setUp.reset()),
  "set-up-play": () => setUp?.fen && form.open({ variant: table.game.variant, fen: setUp.fen }, true),
  "set-up-cancel": () => {
    setUp = null;
    launch(table.open(table.game));
  },
  ...Object.fromEntries(SIDES.map((turn) => [`turn-${turn}`, () => setUp?.change({ turn })])),
};
for (const [id, action] of Object.entries(actions)) part(id).addEventListener("click", action);

/** @type {Record<string, string>} */
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", f: "flip" };
addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey || setUp)
    return;
  if (event.key === "Escape") table.turn.choose(null);
  if (!(event.key in KEYS)) return;
  event.preventDefault();
  actions[KEYS[event.key]]();
});
addEventListener("pagehide", () => {
  table.clock.charge();
  store(table.game);
});
listen(board, () => setUp ?? table.turn);
table.ply = table.view.frames.length - 1;
launch(table.open(first));
