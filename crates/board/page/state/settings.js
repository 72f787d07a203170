// The user's choices, which the browser remembers.

const KEY = "tabiya.settings";

const DEFAULTS = {
  sound: true,
  /** How Tri-D chess is shown. Until it is chosen, one level at a time is for small screens. */
  flat: false,
  oneLevel: /** @type {boolean | null} */ (null),
  /** Whether the engine's lines show in play, and in analysis. */
  evaluate: false,
  analyse: true,
  lines: 3,
  threads: 1,
  hash: 64,
  tablebases: "",
  /** The rating of the people whose moves show beside those lines. */
  people: 1500,
  /** Whether an opponent that plays like a person takes a person's time. */
  unhurried: true,
  /** Whose games the coach looks at. */
  player: "",
  /** Whose repertoire is shown and drilled. */
  repertoire: /** @type {import("../types.js").Side} */ ("white"),
  /** Its numbers are kept as they were typed. */
  newGame: {
    variant: "chess",
    coin: "toss",
    opponent: "engine",
    side: "white",
    style: "human",
    level: "1200",
    minutes: "",
    increment: "",
    half: "10",
    tournament: false,
  },
};

/** @typedef {typeof DEFAULTS} Values */

export class Settings {
  /** @param {Pick<Storage, "getItem" | "setItem">} storage */
  constructor(storage) {
    this.storage = storage;
    /** @type {Values} */
    this.values = { ...DEFAULTS, ...this.#stored() };
    this.values.newGame = { ...DEFAULTS.newGame, ...this.values.newGame };
  }

  #stored() {
    return JSON.parse(this.storage.getItem(KEY) ?? "{}");
  }

  /** What another tab has chosen meanwhile stays. @param {Partial<Values>} changes */
  set(changes) {
    Object.assign(this.values, changes);
    this.storage.setItem(KEY, JSON.stringify({ ...this.#stored(), ...changes }));
  }
}
