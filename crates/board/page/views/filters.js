// The fields that choose among the library's games, in its list and in the explorer.

/** @import { Collection, Filter } from "../types.js" */
/** @import { Child } from "./dom.js" */
import { field, select } from "./controls.js";

/** @typedef {(changes: Record<string, unknown>) => unknown} Narrow */

const SPEEDS = {
  "": "Any",
  bullet: "Bullet",
  blitz: "Blitz",
  rapid: "Rapid",
  classical: "Classical",
  correspondence: "Correspondence",
};
const MOST_RATING = 9999;

/** @type {(filter: Filter, narrow: Narrow, label: string, name: "since" | "until" | "event" | "men" | "material", placeholder: string) => HTMLElement} */
export const textFilter = (filter, narrow, label, name, placeholder) =>
  field(label, filter[name] ?? "", (text) => narrow({ [name]: text }), {
    type: "search",
    placeholder,
    autocapitalize: "off",
  });

/** @type {(filter: Filter, narrow: Narrow) => HTMLElement} */
export const speedFilter = ({ speed }, narrow) =>
  select("Speed", Object.entries(SPEEDS), speed ?? "", (speed) => narrow({ speed }));

/** @type {(filter: Filter, narrow: Narrow, collections: Collection[]) => HTMLElement} */
export function collectionFilter({ collection }, narrow, collections) {
  const names = collections.map(({ name }) => /** @type {[string, string]} */ ([name, name]));
  const chosen = names.find(([name]) => name.toLowerCase() === collection?.toLowerCase())?.[0] ?? "";
  return select("Collection", [["", "All"], ...names], chosen, (collection) => narrow({ collection }));
}

/** @type {(filter: Filter, narrow: Narrow) => Child[]} */
export function occasionFilters(filter, narrow) {
  const rating = (/** @type {string} */ label, /** @type {"minRating" | "maxRating"} */ name) =>
    field(
      label,
      String(filter[name] ?? ""),
      (text) => narrow({ [name]: Math.min(MOST_RATING, Number(text.replace(/\D/g, ""))) }),
      {
        inputmode: "numeric",
      },
    );
  return [
    speedFilter(filter, narrow),
    rating("Rating from", "minRating"),
    rating("Rating up to", "maxRating"),
    textFilter(filter, narrow, "Since", "since", "YYYY-MM-DD"),
    textFilter(filter, narrow, "Until", "until", "YYYY-MM-DD"),
    textFilter(filter, narrow, "Event", "event", ""),
  ];
}
