// A line of moves that is not yet a game.

/** @import { Played } from "../types.js" */
/** @import { Game } from "./game.js" */
import { ask } from "../server/api.js";
import { newGame, newPart } from "./game.js";
import { enter, lineEnd } from "./tree.js";

/** Of chess, from the usual start. @type {(moves: string[]) => Played} */
export const opening = (moves) => ({ variant: "chess", fen: null, moves });

/** It is kept only once it is changed. @type {(line: Played, flipped: boolean) => Promise<Game>} */
export async function gameOfLine(line, flipped) {
  const part = newPart(line.variant, line.fen);
  for (const ply of await ask("spell", line)) [part.root] = enter([part.root, lineEnd(part.root)], ply);
  return { ...newGame([part]), flipped };
}
