// A game as the page stores it. The tab keeps its own, and the browser keeps every game that has a move.

/** @import { Ending, Game, Played, Sheet, Side } from "./shapes.js" */
import { part } from "./dom.js";

const CURRENT = "tabiya";
const ARCHIVED = "tabiya.game.";

/** @type {Side[]} */
export const SIDES = ["white", "black"];
export const VARIANTS = { chess: "Chess", chess960: "Chess960", turfwars: "Turf Wars", trid: "Tri-D chess" };

/** @type {(side: Side) => Side} */
export const other = (side) => (side === "white" ? "black" : "white");

/** @param {number | null} level */
export const enginePlayer = (level) => ({
  name: level === null ? "tabiya" : `tabiya ${level}`,
  engine: true,
});

/**
 * By default, chess between two people.
 * @param {Partial<Game>} settings
 * @returns {Game}
 */
export function newGame(settings) {
  return {
    version: 1,
    id: crypto.randomUUID(),
    date: Date.now(),
    variant: "chess",
    fen: null,
    moves: [],
    players: { white: { name: "Player 1", engine: false }, black: { name: "Player 2", engine: false } },
    level: null,
    clock: null,
    tournament: false,
    touched: null,
    ending: null,
    match: null,
    source: null,
    comments: [],
    flipped: false,
    ...settings,
  };
}

/** @type {(game: Played, plies?: number) => Played} */
export const played = ({ variant, fen, moves }, plies) => ({ variant, fen, moves: moves.slice(0, plies) });

/** @type {(ending: Ending, side: Side) => string} */
export const points = ({ winner }, side) => (winner === null ? "½" : winner === side ? "1" : "0");

/**
 * What the server needs to write the game, or the point under way, as PGN.
 * @param {Game} game
 * @param {Ending | null} ending
 * @returns {Sheet}
 */
export function sheet(game, ending) {
  const { players, clock, match, source } = game;
  const day = new Date(game.date).toLocaleDateString("sv").replaceAll("-", ".");
  /** @type {Sheet["tags"]} */
  const tags = [
    ["White", players.white.name],
    ["Black", players.black.name],
  ];
  if (source === null) tags.push(["Date", day]);
  if (clock) tags.push(["TimeControl", `${clock.initial / 1000}+${clock.increment / 1000}`]);
  if (match)
    tags.push(["Round", `1.${match.points.length + 1}`], ["Half", match.score.secondHalf ? "2" : "1"]);
  const result = ending ? SIDES.map((side) => points(ending, side)).join("-") : "*";
  return { game: played(game), tags, result, source };
}

/** @param {Game} game */
export function store(game) {
  const text = JSON.stringify(game);
  try {
    sessionStorage.setItem(CURRENT, text);
    if (game.moves.length > 0 || game.match?.points.length) localStorage.setItem(ARCHIVED + game.id, text);
  } catch {
    part("notice").textContent =
      "The browser has no room to keep this game. Save it, or delete earlier ones under Load.";
  }
}

/** @type {() => Game | null} */
export const restore = () => JSON.parse(sessionStorage.getItem(CURRENT) ?? "null");

/** @returns {Game[]} The newest first. */
export function earlierGames() {
  const entries = Object.entries(localStorage).filter(([key]) => key.startsWith(ARCHIVED));
  return entries.map(([, text]) => JSON.parse(text)).sort((a, b) => b.date - a.date);
}

/** @param {Game} game */
export const forget = (game) => localStorage.removeItem(ARCHIVED + game.id);
