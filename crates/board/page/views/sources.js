// Where the library's games come from: accounts, collections, and the user's own names.

/** @import { LibraryMode } from "../modes/library.js" */
/** @import { Account, Collection, OwnNames, Site } from "../types.js" */
/** @import { Child } from "./dom.js" */
import { counted } from "../modes/library.js";
import { OWN_GAMES } from "../server/constants.js";
import { button, card, faint, field, form, row, select, submit } from "./controls.js";
import { html } from "./dom.js";

export const SITES = { lichess: "Lichess", "chess.com": "Chess.com" };

/** @type {(mode: LibraryMode, contents: {accounts: Account[], collections: Collection[], own: OwnNames}) => Child} */
export const sources = (mode, { accounts, collections, own }) =>
  html(
    "div",
    { class: "cards" },
    fetching(mode, accounts),
    names(mode, own),
    collections.length > 1 && others(mode, collections),
  );

/** @type {(mode: LibraryMode, accounts: Account[]) => HTMLElement} */
function fetching(mode, accounts) {
  const { account } = mode;
  return card(
    "Fetch games",
    form(
      () => mode.sync({ ...account }),
      select(
        "Site",
        Object.entries(SITES),
        account.site,
        (site) => (account.site = /** @type {Site} */ (site)),
      ),
      field("Account", account.name, (name) => (account.name = name), {
        required: true,
        autocapitalize: "off",
      }),
      field("Into", account.collection, (name) => (account.collection = name), { placeholder: OWN_GAMES }),
      submit("Fetch"),
    ),
    row(
      accounts.map((known) => button(`Sync ${known.name} on ${SITES[known.site]}`, () => mode.sync(known))),
    ),
  );
}

/** @type {(mode: LibraryMode, own: OwnNames) => HTMLElement} */
const names = (mode, { names, isGuess }) =>
  card(
    "Your names",
    faint(`The coach and your repertoire go by these, among ${OWN_GAMES}.`),
    form(
      () => mode.saveNames(),
      field(
        "Names, with ; between them",
        mode.typedNames ?? (isGuess ? "" : names.join("; ")),
        (text) => (mode.typedNames = text),
        {
          placeholder: names[0],
        },
      ),
      submit("Save names"),
    ),
  );

/** @type {(mode: LibraryMode, collections: Collection[]) => HTMLElement} */
const others = (mode, collections) =>
  card(
    "Collections",
    collections.map(({ name, games }) =>
      html(
        "div",
        { class: "head" },
        `${name}: ${counted(games, "game")}`,
        name !== OWN_GAMES &&
          button("Remove", () => mode.removeCollection(name), { "aria-label": `Remove ${name}` }),
      ),
    ),
  );
