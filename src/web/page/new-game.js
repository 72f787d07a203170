// The form that starts a game.

/** @import { Game, Played, Score, Variant } from "./shapes.js" */
import { ask, launch } from "./api.js";
import { field, find, part } from "./dom.js";
import { enginePlayer, newGame } from "./game.js";

const MINUTE = 60_000;
const FULL_STRENGTH = "3100";

/**
 * @param {string} opponent `engine`, `person` or `watch`.
 * @param {boolean} asBlack
 * @param {number | null} level
 * @returns {Partial<Game>}
 */
export function seating(opponent, asBlack, level) {
  if (opponent === "person") return {};
  const [near, far] = [
    opponent === "watch" ? enginePlayer(level) : { name: "You", engine: false },
    enginePlayer(level),
  ];
  const flipped = asBlack && opponent === "engine";
  return { level, flipped, players: flipped ? { white: far, black: near } : { white: near, black: far } };
}

export class NewGameForm {
  #dialog = find("new-game", HTMLDialogElement);
  #form = find("new-game-form", HTMLFormElement);
  /** The position that is on the board. @type {Pick<Played, "variant" | "fen">} */
  #here = { variant: "chess", fen: null };

  /** @param {(game: Game) => Promise<void>} onStart */
  constructor(onStart) {
    this.#form.addEventListener("input", () => this.#adapt());
    this.#form.addEventListener("submit", (event) => {
      const isStart = event.submitter?.id === "start";
      if (isStart)
        launch(
          this.#game().then(([game, notice]) =>
            onStart(game).then(() => (part("notice").textContent = notice)),
          ),
        );
    });
  }

  /**
   * @param {Pick<Played, "variant" | "fen">} here
   * @param {boolean} fromHere
   */
  open(here, fromHere) {
    this.#here = here;
    field(`variant-${here.variant}`).checked = true;
    field("from-here").checked = fromHere;
    this.#adapt();
    this.#dialog.showModal();
  }

  /** @param {string} name */
  #value(name) {
    return String(new FormData(this.#form).get(name) ?? "");
  }

  /** Shows only the fields that apply. */
  #adapt() {
    const [variant, opponent, level] = [
      this.#value("variant"),
      this.#value("opponent"),
      field("level").value,
    ];
    const show = (/** @type {string} */ id, /** @type {boolean} */ applies) => {
      Object.assign(find(id, HTMLFieldSetElement), { hidden: !applies, disabled: !applies });
    };
    show("side-fields", opponent === "engine");
    show("level-fields", opponent !== "person");
    show("clock-fields", variant !== "turfwars");
    show("half-fields", variant === "turfwars");
    show("here-fields", variant === this.#here.variant);
    show("coin-fields", variant === "trid" && !this.#value("here"));
    part("level-name").textContent = level === FULL_STRENGTH ? "full strength" : level;
  }

  /** @returns {Promise<[game: Game, notice: string]>} */
  async #game() {
    const variant = /** @type {Variant} */ (this.#value("variant"));
    const [side, coin, level] = [this.#value("side"), this.#value("coin"), field("level").value];
    const [initial, increment, half] = [
      ["minutes", MINUTE],
      ["increment", 1000],
      ["half", MINUTE],
    ].map(([name, unit]) => Math.round(Number(this.#value(String(name))) * Number(unit)));
    const asBlack = side === "random" ? Math.random() < 0.5 : side === "black";
    const seats = seating(this.#value("opponent"), asBlack, level === FULL_STRENGTH ? null : Number(level));
    const game = newGame({
      variant,
      fen: this.#here.fen,
      tournament: Boolean(this.#value("tournament")),
      ...seats,
    });
    if (initial > 0) game.clock = { initial, increment, white: initial, black: initial };
    if (half > 0)
      game.match = {
        score: /** @type {Score} */ (await ask("score", { length: half, left: half })),
        turn: 0,
        points: [],
      };
    if (this.#value("here")) return [game, ""];
    const start = /** @type {{fen: string, heads?: boolean}} */ (
      await ask("start", { variant, heads: { alpha: true, beta: false }[coin] })
    );
    return [
      { ...game, fen: start.fen },
      coin === "toss" ? `The coin shows ${start.heads ? "heads: Alpha" : "tails: Beta"}.` : "",
    ];
  }
}
