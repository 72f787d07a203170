// Analyse: moving about in a game, adding to it, and saying things about it.

/** @import { App } from "../state/app.js" */
/** @import { Hand, Mark } from "../state/scene.js" */
/** @import { Cursor, Path } from "../state/tree.js" */
/** @import { Claim, Filter, Notes, Played, Ply, Shape, Side } from "../types.js" */
import { ask, pause } from "../server/api.js";
import { isBlank, isFact, newPart, withTags } from "../state/game.js";
import { lingering, Query } from "../state/query.js";
import { claimMarks } from "../state/review.js";
import { sceneOf } from "../state/scene.js";
import { annotate, enter, enterAside, isMainLine, promote, remove } from "../state/tree.js";
import { Turn } from "../state/turn.js";
import { narrowed } from "./library.js";
import { addedText } from "./repertoire.js";

/** Milliseconds, by which a step has been painted. */
const FRAME = 20;

/** Glyphs of one group exclude each other: what is said of the move, and of the position. */
export const GLYPH_GROUPS = [
  [3, 1, 5, 6, 2, 4],
  [18, 16, 14, 10, 13, 15, 17, 19],
];

export class AnalyseMode {
  name = "analyse";
  /** The colour that a finger or the left button draws in, while it does not move men. @type {string | null} */
  pen = null;
  /** @type {Turn | null} */
  #turn = null;

  /**
   * @param {App} app
   * @param {AbortSignal} leaving
   */
  constructor(app, leaving) {
    this.app = app;
    this.desk = app.desk;
    /** What was played here in the library's games. */
    this.explorer = new Query(
      app,
      lingering((/** @type {Filter} */ filter, signal) => ask("library/explore", filter, signal)),
    );
    /** They are asked for once the explorer's filters show. */
    this.collections = new Query(app, (_, signal) => ask("library/collections", {}, signal));
    this.showsFilters = Object.keys(app.explored).length > 0;
    /** What each repertoire has here. */
    this.book = new Query(
      app,
      lingering((/** @type {Played} */ game, signal) => ask("repertoire/moves", game, signal)),
    );
    /** The scenes that a step would need, so that it does not wait for the server. Nor does the last step wait for them. */
    this.neighbours = new Query(app, async (/** @type {Played[]} */ lines, signal) => {
      await pause(FRAME, signal);
      return Promise.all(lines.map((line) => sceneOf(line)));
    });
    leaving.addEventListener("abort", () => {
      this.#turn?.end();
      this.desk.glance = null;
    });
  }

  start() {}

  settle() {
    const scene = this.app.scene.fresh();
    const position = scene && this.app.hasLibrary ? { variant: scene.played.variant, fen: scene.fen } : null;
    this.explorer.follow(position && { ...this.app.explored, position });
    this.collections.follow(this.showsFilters ? {} : null);
    this.book.follow(scene && position?.variant === "chess" ? scene.played : null);
    this.neighbours.follow(scene && this.desk.neighbours());
  }

  wantsEngine() {
    return this.app.settings.values.analyse;
  }

  /** @returns {Hand | null} */
  hand() {
    const scene = this.app.scene.fresh();
    if (scene && (scene !== this.#turn?.scene || this.#turn.isOver())) {
      this.#turn?.end();
      this.#turn = new Turn(this.app, scene, (route) => this.play(route));
    } else if (!scene) this.#turn?.end();
    return this.#turn;
  }

  /** @returns {Mark[]} */
  marks() {
    const { glance } = this.desk;
    if (glance) return glance.drawing?.after === glance.shown ? glance.drawing.marks : [];
    const own = this.desk
      .node()
      .notes.shapes.map(({ from, to, colour }) => ({ from, to, kind: `drawn ${colour}` }));
    return [...this.app.reviewer.marks(), ...own];
  }

  /** Plays a move on the board: after the line that is being looked into, if there is one. @param {Ply} ply */
  play(ply) {
    const { glance, path } = this.desk;
    this.#add(glance?.from ?? path, [...(glance?.plies.slice(0, glance.shown) ?? []), ply]);
  }

  /** Plays one of the explorer's moves. @param {string} move */
  explore(move) {
    const route = this.app.scene.fresh()?.routes.find((route) => route.move === move);
    if (route && this.explorer.isFresh) this.play(route);
  }

  explored() {
    return this.app.explored;
  }

  /** @param {Record<string, unknown>} changes */
  narrow(changes) {
    this.app.explored = narrowed(this.app.explored, changes);
  }

  /** The moves that lead to the position on the board. @param {Side} color */
  async addToRepertoire(color) {
    this.app.notify(addedText(await ask("repertoire/add-line", { color, game: this.desk.shown() })));
    this.book.expire();
  }

  /** The last of them. @param {Side} color */
  async removeFromRepertoire(color) {
    const line = { color, game: this.desk.shown() };
    await ask("repertoire/remove", line);
    this.app.notify("The move is taken out.", ["Undo", () => ask("repertoire/add-line", line)]);
  }

  /**
   * Shows a line without adding it.
   * @param {Ply[]} plies
   * @param {number} shown
   * @param {Path} from
   * @param {{reason?: string, claim?: Claim | null}} purpose
   */
  lookInto(plies, shown, from = this.desk.path, { reason, claim } = {}) {
    this.desk.glance = {
      from,
      plies,
      shown,
      reason,
      drawing: claim ? { after: claim.ply, marks: claimMarks(claim) } : undefined,
    };
  }

  /** Shows a line that starts from the position on the board. @type {(plies: Ply[], shown: number) => void} */
  lookOn(plies, shown) {
    const { glance } = this.desk;
    const before = glance?.plies.slice(0, glance.shown) ?? [];
    this.lookInto([...before, ...plies], before.length + shown, glance?.from);
  }

  /** Adds the whole line that is being looked into, and stays at the move that is shown. */
  adopt() {
    const { desk } = this;
    if (!desk.glance) return;
    const { from, plies, shown } = desk.glance;
    this.#add(from, plies);
    if (!desk.glance) desk.goTo(desk.path.slice(0, from.length + shown));
  }

  /** The moves of a game that was played or imported stay as they were. */
  canPromote() {
    const { path, game, glance } = this.desk;
    const forks = path.filter((index) => index > 0).length;
    return !glance && forks > Number(isFact(game));
  }

  canRemove() {
    const { path, game, glance } = this.desk;
    return !glance && path.length > 0 && !(isFact(game) && isMainLine(path));
  }

  promote() {
    if (this.canPromote()) this.#edit(promote(this.desk.cursor()));
  }

  remove() {
    if (this.canRemove()) this.#edit(remove(this.desk.cursor()));
  }

  /** @param {string} comment */
  comment(comment) {
    this.#annotate({ comment }, "comment");
  }

  /** Gives the move a glyph, or takes away one that it has. @param {number} glyph */
  mark(glyph) {
    const { glyphs } = this.desk.node().notes;
    const group = GLYPH_GROUPS.find((group) => group.includes(glyph)) ?? [];
    const others = glyphs.filter((other) => !group.includes(other));
    this.#annotate({ glyphs: glyphs.includes(glyph) ? others : [...others, glyph].sort((a, b) => a - b) });
  }

  /** Drawing a shape again rubs it out. @param {Shape} shape */
  sketch(shape) {
    if (this.desk.glance) return;
    const { shapes } = this.desk.node().notes;
    const old = shapes.find(({ from, to }) => from === shape.from && to === shape.to);
    const others = shapes.filter((other) => other !== old);
    this.#annotate({ shapes: old?.colour === shape.colour ? others : [...others, shape] });
  }

  rubOut() {
    this.#annotate({ shapes: [] });
  }

  /** @type {(tags: Record<string, string | null>, result: string) => void} */
  describe(tags, result) {
    const part = this.desk.part();
    this.desk.edit(
      { ...withTags(part, result === part.result ? tags : { ...tags, Result: null }), result },
      this.desk.path,
      "details",
    );
  }

  /** @type {(from: Path, plies: Ply[]) => void} */
  #add(from, plies) {
    this.#claim();
    const [{ game }, { root, result }] = [this.desk, this.desk.part()];
    const isSealed = isFact(game) || result !== "*";
    // PGN has no variation without a move to stand beside, so such a line is only shown.
    if (isSealed && root.children.length === 0) return this.lookInto(plies, plies.length, from);
    const step = isSealed ? enterAside : (/** @type {Cursor} */ at, /** @type {Ply} */ ply) => enter(at, ply);
    this.#edit(plies.reduce(step, /** @type {Cursor} */ ([root, from])));
  }

  /** @type {(notes: Partial<Notes>, kind?: string) => void} */
  #annotate(notes, kind) {
    this.#claim();
    this.#edit([annotate(...this.desk.cursor(), notes), this.desk.path], kind);
  }

  /** A game that was never begun becomes a sheet for analysis. */
  #claim() {
    const { game } = this.desk;
    const [{ variant, fen }] = game.parts;
    if (game.play && isBlank(game)) [game.play, game.parts] = [null, [newPart(variant, fen)]];
  }

  /** @type {(cursor: Cursor, kind?: string) => void} */
  #edit([root, path], kind) {
    const part = this.desk.part();
    if (root === part.root) this.desk.goTo(path);
    else this.desk.edit({ ...part, root }, path, kind);
  }
}
