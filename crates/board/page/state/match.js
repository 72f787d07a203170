// A match of Turf Wars as PGN has it: a game for each point, with the match runner's tags.

/** @import { Side } from "../types.js" */
/** @import { Part } from "./game.js" */
import { tag, withTags } from "./game.js";

/** @type {(parts: Part[]) => boolean} */
export const isMatch = ([first]) => tag(first, "Half") !== undefined;

/** The goals after a point, in its colours. @type {(part: Part) => Record<Side, number>} */
export const goalsOf = (part) => ({
  white: Number(tag(part, "WhiteGoals") ?? 0),
  black: Number(tag(part, "BlackGoals") ?? 0),
});

/** @type {(part: Part, goals: number[]) => Part} */
export const withGoals = (part, [WhiteGoals, BlackGoals]) => withTags(part, { WhiteGoals, BlackGoals });

/** Such as `3–1`. Whoever began the match as White comes first, as in the library. @type {(parts: Part[], place?: number) => string} */
export function scoreAfter(parts, place = parts.length - 1) {
  const { white, black } = goalsOf(parts[place]);
  return tag(parts[place], "Half") === tag(parts[0], "Half") ? `${white}–${black}` : `${black}–${white}`;
}

/** The result of the whole game or match. @type {(parts: Part[]) => string} */
export function finalResult(parts) {
  const last = parts[parts.length - 1];
  return isMatch(parts) ? (tag(last, "MatchResult") ?? "*") : last.result;
}

/** The same for people to read. That of a match is its score. @type {(parts: Part[]) => string} */
export const resultText = (parts) =>
  (isMatch(parts) ? scoreAfter(parts) : finalResult(parts)).replaceAll("1/2", "½").replace(/[-–]/, " – ");
