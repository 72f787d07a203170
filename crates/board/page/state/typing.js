// A move that is typed. It takes the steps that a pointer would, so the same rules hold for it.

/** @import { Route } from "../types.js" */
/** @import { Hand } from "./scene.js" */

/** @type {(text: string) => string} */
const bare = (text) =>
  text
    .replaceAll("0-0-0", "OOO")
    .replaceAll("0-0", "OO")
    .replace(/[\s+#=x!?-]/g, "");

/** Letter case counts only where it must, as between the b-pawn and a bishop. @type {(routes: Route[], text: string) => Route[]} */
function named(routes, text) {
  const among = (/** @type {(text: string) => string} */ fold) =>
    routes.filter(({ san, move }) => [san, move].some((name) => fold(bare(name)) === fold(bare(text))));
  const exact = among(String);
  const found = exact.length > 0 ? exact : among((text) => text.toLowerCase());
  return [...new Map(found.toReversed().map((route) => [route.move, route])).values()];
}

/** Says whether the text names one legal move. @type {(hand: Hand | null, text: string, notify: (text: string) => void) => boolean} */
export function playTyped(hand, text, notify) {
  if (!hand) return false;
  const [route, ...others] = named(hand.picture().scene.routes, text);
  if (!route) notify(`“${text}” is not a legal move here.`);
  else if (others.length > 0)
    notify(`“${text}” could be ${[route, ...others].map(({ san }) => san).join(" or ")}.`);
  else for (const target of [null, ...route.steps.map(({ target }) => target)]) hand.choose(target);
  return route !== undefined && others.length === 0;
}
