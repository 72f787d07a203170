// How a game in play is told in its tags, and taken up again from them, so that it outlasts a trip through a file.

/** @import { Side, Standing } from "../types.js" */
/** @import { Part, Play } from "./game.js" */
import { restoreClocks } from "./clock.js";
import { capitalised, newPlay, resultOf, SIDES, tag, withTags } from "./game.js";
import { finalResult, goalsAfter, isMatch, withScores } from "./match.js";
import { lineEnd, nodesAlong } from "./tree.js";

const ENGINE_NAME = /^tabiya(?: (\d+))?(?: [AB])?$/;
const TOURNAMENT = "Tournament game";

/** The tags that a game starts with. @type {(part: Part, play: Play) => Part} */
export function withSeats(part, { engines, level, human, clock, match, tournament }) {
  const name = (/** @type {Side} */ side, /** @type {number} */ place) => {
    if (!engines.includes(side)) return engines.length > 0 ? "You" : `Player ${place + 1}`;
    return ["tabiya", level, engines.length > 1 && "AB"[place]].filter(Boolean).join(" ");
  };
  // The user's own rating rests on the games in which the engine's side has one.
  const isRated = human && engines.length === 1 && part.variant === "chess" && !part.fen;
  return withTags(part, {
    Event: tournament ? TOURNAMENT : "Casual game",
    ...Object.fromEntries(SIDES.map((side, place) => [capitalised(side), name(side, place)])),
    ...(isRated ? { [`${capitalised(engines[0])}Elo`]: level } : {}),
    TabiyaStyle: human ? "human" : null,
    TimeControl: clock && `${clock.initial / 1000}+${clock.increment / 1000}`,
    Half: match && 1,
  });
}

/** After a hint, a take-back or a move with the evaluation showing, a game no longer counts for the user's rating. @type {(part: Part, play: Play) => Part} */
export const unrated = (part, { engines }) =>
  withTags(part, Object.fromEntries(engines.map((side) => [`${capitalised(side)}Elo`, null])));

/** The parts, with how the play now stands. @type {(parts: Part[], play: Play) => Part[]} */
export function withStanding(parts, { match, ending }) {
  const last = withTags(parts[parts.length - 1], { Termination: ending?.reason ?? null });
  if (!match) return parts.with(-1, { ...withTags(last, { Result: null }), result: resultOf(ending) });
  const times = { HalfLength: match.score.length / 1000, HalfLeft: Math.ceil(match.score.left / 1000) };
  return withScores(parts.with(-1, withTags(last, times)), resultOf(ending));
}

/**
 * An unfinished game against tabiya, or an unfinished match, is played on. Any other is only studied.
 * @param {Part[]} parts
 * @returns {{play: Play, standing: Standing | null} | null} The server makes a score of the standing.
 */
export function resume(parts) {
  const last = parts[parts.length - 1];
  const engines = SIDES.filter((side) => ENGINE_NAME.test(tag(last, side) ?? ""));
  const [length, left] = ["HalfLength", "HalfLeft"].map((name) => Math.round(1000 * Number(tag(last, name))));
  const canGoOn = isMatch(parts) ? length > 0 && left >= 0 && last.result === "*" : engines.length === 1;
  if (!canGoOn || finalResult(parts) !== "*") return null;

  const level = ENGINE_NAME.exec(tag(last, engines[0] ?? "") ?? "")?.[1];
  const play = newPlay({ engines, level: level ? Number(level) : null, loaded: true });
  play.human = tag(last, "TabiyaStyle") === "human";
  play.tournament = tag(last, "Event") === TOURNAMENT;
  const [, initial, increment] = (/^([\d.]+)\+([\d.]+)$/.exec(tag(last, "TimeControl") ?? "") ?? []).map(
    (n) => Math.round(1000 * Number(n)),
  );
  if (initial > 0 && increment >= 0) play.clock = { initial, increment, white: initial, black: initial };
  restoreClocks(play, nodesAlong(last.root, lineEnd(last.root)));
  if (!isMatch(parts)) return { play, standing: null };
  const [{ white, black }] = goalsAfter(parts).slice(-1);
  // With no time left the server would end the half at once, and the last point with it.
  const standing = { length, left: Math.max(left, 1), secondHalf: tag(last, "Half") === "2" };
  return { play, standing: { ...standing, goals: [white, black] } };
}
