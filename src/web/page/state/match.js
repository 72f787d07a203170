// A match of Turf Wars as PGN has it: a game for each point, with the match runner's tags.

/** @import { Side } from "../types.js" */
/** @import { Part } from "./game.js" */
import { tag, withTags } from "./game.js";

/** @type {(parts: Part[]) => boolean} */
export const isMatch = ([first]) => tag(first, "Half") !== undefined;

/**
 * The goals after each point, in that point's colours.
 * @type {(parts: Part[]) => Record<Side, number>[]}
 */
export function goalsAfter(parts) {
  let [white, black] = [0, 0];
  return parts.map((part, place) => {
    if (place > 0 && tag(part, "Half") !== tag(parts[place - 1], "Half")) [white, black] = [black, white];
    white += Number(part.result === "1-0");
    black += Number(part.result === "0-1");
    return { white, black };
  });
}

/**
 * Numbers the points, and writes the score into each.
 * @param {Part[]} parts
 * @param {string} result The match's, in the last point's colours.
 */
export const withScores = (parts, result) =>
  goalsAfter(parts).map(({ white, black }, place) =>
    withTags(parts[place], {
      Round: `1.${place + 1}`,
      WhiteGoals: white,
      BlackGoals: black,
      MatchResult: place === parts.length - 1 ? result : "*",
    }),
  );

/** The result of the whole game or match. @type {(parts: Part[]) => string} */
export function finalResult(parts) {
  const last = parts[parts.length - 1];
  return isMatch(parts) ? (tag(last, "MatchResult") ?? "*") : last.result;
}
