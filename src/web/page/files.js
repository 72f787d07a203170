// Loading and saving games and positions.

/** @import { Controller } from "./controller.js" */
/** @import { Game, Imported } from "./shapes.js" */
import { ask, launch, Refusal } from "./api.js";
import { button, field, find, html, part } from "./dom.js";
import { earlierGames, forget, newGame, sheet, SIDES, VARIANTS } from "./game.js";

const MOST_BYTES = 16 << 20;
const MOST_LISTED = 500;

/** @param {string} id */
const area = (id) => find(id, HTMLTextAreaElement);

/** @param {Controller} controller */
export async function openSaving(controller) {
  const { game, view } = controller;
  const sheets = [...(game.match?.points ?? []), sheet(game, game.match ? view.ending : game.ending)];
  const { pgn } = /** @type {{pgn: string}} */ (await ask("export", sheets));
  for (const [kind, text] of Object.entries({ fen: controller.frame(controller.ply).fen, pgn })) {
    const link = find(`download-${kind}`, HTMLAnchorElement);
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([text]));
    area(`saved-${kind}`).value = text;
  }
  find("saving", HTMLDialogElement).showModal();
}

export class Loader {
  #dialog = find("loading", HTMLDialogElement);

  /** @param {Controller} controller */
  constructor(controller) {
    this.controller = controller;
    part("load-text").addEventListener("click", () =>
      launch(this.#read(new Blob([area("pasted").value])), "load-flaw"),
    );
    field("file").addEventListener("change", () => {
      const [file] = field("file").files ?? [];
      if (file) launch(this.#read(file), "load-flaw");
      field("file").value = "";
    });
  }

  open() {
    part("load-flaw").textContent = "";
    const row = (/** @type {Game} */ game) => {
      const names = SIDES.map((side) => game.players[side].name).join(" – ");
      const title = `${new Date(game.date).toLocaleDateString()}, ${VARIANTS[game.variant]}: ${names}. ${game.ending?.reason ?? "Unfinished"}`;
      const remove = () => {
        forget(game);
        item.remove();
      };
      const item = html(
        "li",
        {},
        button(title, () => launch(this.#take(game), "load-flaw")),
        button("Delete", remove),
      );
      return item;
    };
    this.#list(
      "Earlier games",
      earlierGames()
        .filter(({ id }) => id !== this.controller.game.id)
        .map(row),
    );
    this.#dialog.showModal();
  }

  /**
   * @param {string} heading
   * @param {HTMLElement[]} rows
   */
  #list(heading, rows) {
    part("load-heading").textContent = rows.length > 0 ? heading : "";
    part("load-list").replaceChildren(...rows);
  }

  /** @param {Game} game */
  async #take(game) {
    await this.controller.open(game);
    this.#dialog.close();
  }

  /**
   * @param {Blob} file
   * @param {number} [number] Without it, a file of several games is only listed.
   * @returns {Promise<void>}
   */
  async #read(file, number) {
    if (file.size > MOST_BYTES) throw new Refusal("the file is too large: the limit is 16 MiB");
    const { titles, game, flaw } = /** @type {Imported} */ (
      await ask(`import/${this.controller.game.variant}/${number ?? 1}`, file)
    );
    part("load-flaw").textContent = "";
    if (titles.length > 1 && number === undefined) {
      const row = (/** @type {string} */ title, /** @type {number} */ place) =>
        html(
          "li",
          {},
          button(`${place + 1}. ${title}`, () => launch(this.#read(file, place + 1), "load-flaw")),
        );
      const heading = titles.length > MOST_LISTED ? `Choose one of the first ${MOST_LISTED}` : "Choose one";
      return this.#list(heading, titles.slice(0, MOST_LISTED).map(row));
    }
    if (!game) throw new Refusal(flaw);
    const { white, black, warnings = [], ...rest } = game;
    const players = {
      white: { name: white ?? "White", engine: false },
      black: { name: black ?? "Black", engine: false },
    };
    await this.#take(newGame({ ...rest, players }));
    if (warnings.length > 0) part("notice").textContent = `In ${warnings[0]}.`;
  }
}
