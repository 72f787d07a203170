// What a view can ask of the page as a whole. It is given these, and the state that it draws.

/** @import { PuzzleChoice, Ply, Side, Variant } from "../types.js" */
/** @import { App, Dialog, ModeName } from "./app.js" */
/** @import { Values } from "./settings.js" */
import { Guide } from "../dialogs/guide.js";
import { Loading } from "../dialogs/loading.js";
import { NewGame, quickStart, rematch } from "../dialogs/new-game.js";
import { Saving } from "../dialogs/saving.js";
import { AnalyseMode } from "../modes/analyse.js";
import { isChess } from "./game.js";
import { gameOfLine, opening } from "./line.js";
import { playTyped } from "./typing.js";

/** @typedef {ReturnType<typeof commandsOf>} Commands */

/** @param {App} app */
export const commandsOf = (app) => ({
  enter: (/** @type {ModeName} */ name) => void app.enter(name),
  choose: (/** @type {Partial<Values>} */ changes) => app.choose(changes),
  dismiss: () => app.notify(""),
  position: () => app.position(),
  flip: () => (app.orientation().flipped = !app.orientation().flipped),
  type: (/** @type {string} */ text) => playTyped(app.hand(), text, (text) => app.notify(text)),

  show: (/** @type {Dialog | null} */ dialog) => (app.dialog = dialog),
  load: () => (app.dialog = new Loading(app)),
  save: () => Saving.open(app),
  guide: (/** @type {Variant} */ variant) => Guide.open(app, variant),

  newGame: () => NewGame.open(app),
  playFromHere: () => NewGame.open(app, app.hand()?.picture().placement.turn),
  quickStart: (/** @type {number} */ level, /** @type {number[]} */ clock = []) =>
    quickStart(app, level, clock),
  rematch: () => rematch(app),

  /** Only in chess do mistakes become puzzles. @param {Side} [side] */
  review(side) {
    if (isChess(app.desk.part().variant)) app.enter("review").side = side;
    else app.enter("analyse");
  },
  practise: (/** @type {PuzzleChoice} */ choice, /** @type {string} */ topic) =>
    app.enter("practise").choose(choice, topic),
  lookOn: (/** @type {Ply[]} */ plies, /** @type {number} */ shown) =>
    (app.mode instanceof AnalyseMode ? app.mode : app.enter("analyse")).lookOn(plies, shown),
  /** @type {(moves: string[], side: Side) => Promise<void>} */
  showOpening: async (moves, side) => app.open(await gameOfLine(opening(moves), side === "black")),
  async findGames() {
    const position = await app.position();
    app.enter("library").show({ ...app.explored, position });
  },
});
