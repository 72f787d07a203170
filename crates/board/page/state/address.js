// The address of each mode, game and position, such as `#analyse?game=ID&ply=12`.

/** @import { Variant } from "../types.js" */
/** @import { App, ModeName } from "./app.js" */
/** @import { Node, Path } from "./tree.js" */
import { firstGame, isMode } from "./app.js";
import { isBlank, newGame, newPart } from "./game.js";
import { sceneOf } from "./scene.js";

/** The plies along a line, and then for each variation its number and the plies after its first: `12.1.3`. @param {Path} path */
function spell(path) {
  const runs = [0];
  for (const index of path)
    if (index > 0) runs.push(index, 0);
    else runs[runs.length - 1]++;
  return runs.join(".");
}

/** As far as the tree has it. @type {(root: Node, text: string) => Path} */
function read(root, text) {
  const path = [];
  for (const [place, number] of text.split(".").map(Number).entries()) {
    const [index, plies] = place % 2 === 0 ? [0, number] : [number, 1];
    for (let ply = 0; ply < plies; ply++) {
      if (!root.children[index]) return path;
      root = root.children[index];
      path.push(index);
    }
  }
  return path;
}

/** @type {(mode: string, parts?: Record<string, string | number | false | null>) => string} */
export function address(mode, parts = {}) {
  const given = Object.entries(parts).flatMap(([name, value]) =>
    value === false || value === null ? [] : [[name, String(value)]],
  );
  return given.length > 0 ? `#${mode}?${new URLSearchParams(given)}` : `#${mode}`;
}

/** @param {Pick<App, "mode" | "desk">} app */
export function addressOf({ mode: { name }, desk }) {
  const [{ game, place, path }, { variant, fen }] = [desk, desk.part()];
  if (!["play", "analyse", "review"].includes(name)) return address(name);
  if (name !== "analyse") return address(name, { game: !isBlank(game) && game.id });
  if (isBlank(game)) return address(name, { variant, fen });
  return address(name, { game: game.id, point: place > 0 && place + 1, ply: spell(path) });
}

/** A game that no library keeps is never put away by an address. @type {(app: App, address: string) => Promise<void>} */
export async function visit(app, address) {
  const [name, query] = address.slice(1).split("?");
  const [mode, parts, open] = [
    /** @type {ModeName} */ (isMode(name) ? name : "play"),
    new URLSearchParams(query),
    app.desk.game,
  ];
  const { game: id, variant, fen = null, point = "1", ply, side } = Object.fromEntries(parts);
  const mayLeave = app.hasLibrary || isBlank(open);
  let game;
  if (id && id !== open.id && app.hasLibrary) game = await app.fetch(id);
  else if (variant && mayLeave && addressOf({ mode: app.mode, desk: app.desk }) !== address) {
    const { played } = await sceneOf({ variant: /** @type {Variant} */ (variant), fen, moves: [] });
    game = newGame([newPart(played.variant, fen)]);
  } else if (!id && mode === "play" && mayLeave && !(isBlank(open) && open.play)) game = firstGame();
  if (game || mode !== app.mode.name) app.enter(app.obstacle(mode, game) ? "play" : mode, game);

  const { desk } = app;
  const place = desk.game.parts[Number(point) - 1] ? Number(point) - 1 : 0;
  if (ply && id === desk.game.id) desk.goTo(read(desk.game.parts[place].root, ply), place);
  if (side) desk.game.flipped = side === "black";
}
