// How a game in play is told in its tags, and taken up again from them, so that it outlasts a trip through a file.

/** @import { Side, Standing } from "../types.js" */
/** @import { Game, Part, Play } from "./game.js" */
import { restoreClocks } from "./clock.js";
import { capitalised, newGame, newPlay, resultOf, SIDES, tag, withTags } from "./game.js";
import { finalResult, goalsOf, isMatch, withGoals } from "./match.js";

export const ENGINE_NAME = /^tabiya(?: (\d+))?(?: [AB]| as (.+))?$/;
const TOURNAMENT = "Tournament game";

/** So that two games with the same moves and players are never taken for one. @type {(part: Part) => Part} */
export const stamped = (part) => withTags(part, { TabiyaGame: crypto.randomUUID() });

/** The player whom tabiya stands in for, if it is sparring. @type {(part: Part) => string | undefined} */
export const sparredWith = (part) =>
  SIDES.map((side) => ENGINE_NAME.exec(tag(part, side) ?? "")?.[2]).find(Boolean);

/** A game that is about to be played. @type {(part: Part, play: Play, sparred?: string) => Game} */
export function begin(part, play, sparred) {
  const isAgainstLevel = play.human && play.engines.length === 1 && part.variant === "chess";
  const unrated = sparred ? "sparring" : !isAgainstLevel ? "opponent" : part.fen ? "position" : null;
  return newGame([stamped(withSeats(part, play, sparred))], { ...play, unrated });
}

/** The tags that a game starts with. @type {(part: Part, play: Play, sparred?: string) => Part} */
function withSeats(part, { engines, level, human, clock, match, tournament }, sparred) {
  const name = (/** @type {Side} */ side, /** @type {number} */ place) => {
    if (!engines.includes(side)) return engines.length > 0 ? "You" : `Player ${place + 1}`;
    return ["tabiya", level, engines.length > 1 && "AB"[place], sparred && `as ${sparred}`]
      .filter(Boolean)
      .join(" ");
  };
  return withTags(part, {
    Event: tournament ? TOURNAMENT : "Casual game",
    ...Object.fromEntries(SIDES.map((side, place) => [capitalised(side), name(side, place)])),
    ...(human && engines.length === 1 ? { [`${capitalised(engines[0])}Elo`]: level } : {}),
    TabiyaStyle: human ? "human" : null,
    TimeControl: clock && `${clock.initial / 1000}+${clock.increment / 1000}`,
    Half: match && 1,
  });
}

/** The parts, with how the play now stands. @type {(parts: Part[], play: Play) => Part[]} */
export function withStanding(parts, { match, ending }) {
  const last = withTags(parts[parts.length - 1], { Termination: ending?.reason ?? null });
  if (!match) return parts.with(-1, { ...withTags(last, { Result: null }), result: resultOf(ending) });
  const times = { HalfLength: match.score.length / 1000, HalfLeft: Math.ceil(match.score.left / 1000) };
  const scored = withGoals(withTags(last, { ...times, MatchResult: resultOf(ending) }), match.score.goals);
  return parts.with(-1, scored).map((part, place) => withTags(part, { Round: `1.${place + 1}` }));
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
  const canGoOn = isMatch(parts) ? length > 0 && left >= 0 : engines.length === 1;
  if (!canGoOn || finalResult(parts) !== "*") return null;

  const level = ENGINE_NAME.exec(tag(last, engines[0] ?? "") ?? "")?.[1];
  const play = newPlay({ engines, level: level ? Number(level) : null, loaded: true, unrated: "loaded" });
  play.human = tag(last, "TabiyaStyle") === "human";
  play.tournament = tag(last, "Event") === TOURNAMENT;
  const [initial, increment] = last.clock ?? [0, 0];
  if (initial > 0) play.clock = { initial, increment, white: initial, black: initial };
  restoreClocks(play, parts);
  if (!isMatch(parts)) return { play, standing: null };
  // A point that is over, with none after it, is counted anew when play goes on.
  const { white, black } = goalsOf(last);
  /** @type {[number, number]} */
  const goals = [white - Number(last.result === "1-0"), black - Number(last.result === "0-1")];
  // With no time left the server would end the half at once, and the last point with it.
  const standing = { length, left: Math.max(left, 1), secondHalf: tag(last, "Half") === "2", goals };
  return { play, standing };
}
