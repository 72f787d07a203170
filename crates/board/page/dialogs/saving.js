// The position on the board as FEN, and its game as PGN.

/** @import { App } from "../state/app.js" */
/** @import { Part } from "../state/game.js" */
import { ask, exported, Refusal } from "../server/api.js";
import { flattenParts, newPart } from "../state/game.js";
import { withStanding } from "../state/sheet.js";

export class Saving {
  /** @readonly */
  name = "saving";

  /**
   * @param {string} fen
   * @param {string} pgn
   */
  constructor(fen, pgn) {
    this.fen = fen;
    this.pgn = pgn;
  }

  /** @param {App} app */
  static async open(app) {
    if ("record" in app.mode) app.mode.record();
    const position = await app.position();
    if (!position) throw new Refusal("the position on the board cannot be played");
    // A mode with a position of its own does not show the open game.
    const pgn = "position" in app.mode ? written([newPart(position.variant, position.fen)]) : pgnOf(app);
    app.dialog = new Saving(position.fen, await pgn);
  }
}

/** @type {(parts: Part[]) => Promise<string>} */
const written = async (parts) => (await ask("write", flattenParts(parts))).pgn;

/** From the library if it has the game as it is, since only it can add the review. @param {App} app */
async function pgnOf({ desk: { game }, hasLibrary, keeper }) {
  // A game that cannot be kept is the one that most needs saving.
  if (hasLibrary) await keeper.sync(game).catch(() => {});
  const kept = game.revision > 0 && game.unsaved === 0 && (await exported({ ids: [game.id] }));
  return kept || written(game.play ? withStanding(game.parts, game.play) : game.parts);
}
