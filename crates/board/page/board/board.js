// The one renderer, for every game. Each layer is drawn again only when what it shows has changed.

/** @import { Journey, Mark, Picture } from "../state/scene.js" */
/** @import { Point, Viewpoint } from "./geometry.js" */
import { renew, svg } from "../views/dom.js";
import { Geometry } from "./geometry.js";
import { coordinates, frame, handles, levels, square } from "./ground.js";
import { berths, highlights, mark } from "./marks.js";
import { ball, nameOf, piece } from "./pieces.js";

/** Ten frames at 60 a second. */
const GLIDE = 167;

/**
 * What glides on the way from one picture to the next: a move forward or back, or part of a move.
 * @type {(before: Picture, now: Picture) => Journey[]}
 */
function journeys({ scene: before }, { scene, gliding }) {
  const [was, is] = [before.played.moves, scene.played.moves];
  if (before === scene) return gliding;
  if (String(is.slice(0, -1)) === String(was)) return scene.arrival?.journeys ?? [];
  return String(was.slice(0, -1)) === String(is)
    ? (before.arrival?.journeys ?? []).map(([from, to]) => [to, from])
    : [];
}

export class Board {
  #ground = svg("g");
  #highlights = svg("g", { class: "inert" });
  #men = svg("g", { class: "inert" });
  #marks = svg("g", { class: "inert" });
  #draft = svg("g", { class: "inert" });
  #berths = svg("g");
  #levels = svg("g");
  #drawn = { ground: "", men: "" };
  /** @type {Map<string, SVGElement>} */
  #squares = new Map();
  /** What each square says of itself. @type {WeakMap<SVGElement, string>} */
  #labels = new WeakMap();
  /** The men by their squares, the farthest first, and the ball. @type {Map<string, SVGElement>} */
  #things = new Map();
  /** @type {{picture: Picture, geometry: Geometry} | null} */
  shown = null;

  /** @param {SVGSVGElement} element */
  constructor(element) {
    this.element = element;
    element.append(
      this.#ground,
      this.#highlights,
      this.#men,
      this.#marks,
      this.#draft,
      this.#berths,
      this.#levels,
    );
    // Names keep a size that can be read, however small the board.
    new ResizeObserver(() => this.#measure()).observe(element);
  }

  /**
   * @param {Picture} picture
   * @param {Viewpoint} viewpoint
   * @param {Mark[]} marks
   */
  show(picture, viewpoint, marks = []) {
    const { scene, placement } = picture;
    const [before, geometry] = [this.shown, new Geometry(scene.cells, placement, viewpoint)];
    this.shown = { picture, geometry };
    const ground = JSON.stringify([
      scene.played.variant,
      placement.boards,
      geometry.flipped,
      geometry.stacked,
      geometry.level,
    ]);
    const drawn = { ground, men: JSON.stringify([ground, placement.men, placement.ball]) };
    if (drawn.ground !== this.#drawn.ground) this.#drawGround(geometry);
    if (drawn.men !== this.#drawn.men) {
      this.#drawMen(geometry, picture);
      if (before?.picture.scene.played.variant === scene.played.variant)
        this.#glide(before, journeys(before.picture, picture));
    }
    this.#drawn = drawn;
    renew(this.#highlights, highlights(geometry, picture));
    renew(
      this.#marks,
      marks.map((one) => mark(geometry, one)),
    );
    renew(this.#berths, berths(geometry, picture.offered));
    this.#label(picture);
  }

  /** Shows a mark that is still being drawn. @param {Mark | null} draft */
  sketch(draft) {
    renew(this.#draft, [this.shown && draft && mark(this.shown.geometry, draft)]);
  }

  /**
   * The square, knob or berth at a point of the window. A man is part of his square, even where he stands up
   * in front of another.
   * @param {Point} point
   */
  targetAt([x, y]) {
    const found = document.elementFromPoint(x, y)?.closest("[data-square], [data-target]");
    const covers = (/** @type {[string, SVGElement]} */ [name, thing]) => {
      const outline = thing.querySelector("path");
      if (name === "ball" || thing.style.translate || thing.getAnimations().length > 0) return false;
      return outline?.isPointInFill(new DOMPoint(x, y).matrixTransform(outline.getScreenCTM()?.inverse()));
    };
    const man = this.shown?.geometry.stacked ? [...this.#things].findLast(covers)?.[0] : undefined;
    return found?.getAttribute("data-target") ?? man ?? found?.getAttribute("data-square") ?? null;
  }

  #measure() {
    const { clientWidth, viewBox } = this.element;
    if (clientWidth > 0)
      this.element.style.setProperty("--pixel", `${(viewBox.baseVal?.width ?? 0) / clientWidth}px`);
  }

  /**
   * Holds the man from a square under the pointer, or with no point puts it back.
   * @param {string} name
   * @param {Point} [point]
   */
  carry(name, point) {
    const [man, home] = [
      this.#things.get(name),
      this.shown?.geometry.cells.has(name) && this.shown.geometry.centre(name),
    ];
    if (!man || !home) return;
    man.style.translate = point ? `${point[0] - home[0]}px ${point[1] - home[1]}px` : "";
    if (point && man.nextSibling) this.#men.append(man);
  }

  /** Marks the squares that lie over and under this one. @param {string | null} name */
  plumb(name) {
    const geometry = this.shown?.geometry;
    const column = name && geometry?.layered ? String(geometry.cells.get(name)?.column) : null;
    for (const [other, square] of this.#squares) {
      square.classList.toggle("plumb", other !== name && String(geometry?.cell(other).column) === column);
    }
  }

  /** Makes a square the one that the Tab key stops at. @param {string} name */
  focus(name) {
    for (const [other, square] of this.#squares) square.tabIndex = other === name ? 0 : -1;
    this.#squares.get(name)?.focus();
  }

  /** @param {Geometry} geometry */
  #drawGround(geometry) {
    const hadFocus = this.element.contains(document.activeElement);
    const box = geometry.viewBox();
    this.element.setAttribute("viewBox", box.join(" "));
    this.element.classList.toggle(
      "turf",
      geometry.squares.some((cell) => cell.goal),
    );
    this.element.classList.toggle("layered", geometry.layered);
    this.#measure();
    this.#squares = new Map(geometry.squares.map((cell) => [cell.name, square(geometry, cell)]));
    this.#ground.replaceChildren(
      ...frame(geometry),
      ...this.#squares.values(),
      coordinates(geometry),
      ...handles(geometry),
    );
    renew(this.#levels, levels(geometry));
    const [[name, first]] = this.#squares;
    first.tabIndex = 0;
    if (hadFocus) this.focus(name);
  }

  /**
   * @param {Geometry} geometry
   * @param {Picture} picture
   */
  #drawMen(geometry, { placement: { men, ball: ballSquare } }) {
    // What has not changed keeps its element, and so finishes any glide.
    const stand = (
      /** @type {string} */ thing,
      /** @type {string} */ name,
      /** @type {string} */ look,
      /** @type {() => SVGElement} */ draw,
    ) => {
      const [old, transform] = [this.#things.get(thing), geometry.stand(name)];
      const key = `${look} ${transform}`;
      return old?.dataset.key === key ? old : svg("g", { "data-key": key }, svg("g", { transform }, draw()));
    };
    const farFirst = Object.keys(men).sort((a, b) => geometry.centre(a)[1] - geometry.centre(b)[1]);
    const things = new Map(
      farFirst.map((name) => [name, stand(name, name, men[name], () => piece(men[name]))]),
    );
    if (ballSquare) {
      const transform = ballSquare in men ? "translate(35 35) scale(0.82)" : null;
      things.set(
        "ball",
        stand("ball", ballSquare, `ball ${transform}`, () => svg("g", { transform }, ball())),
      );
    }
    for (const [name, old] of this.#things) if (things.get(name) !== old) old.remove();
    this.#things = things;
    for (const [place, thing] of [...things.values()].entries()) {
      const there = this.#men.children[place] ?? null;
      if (there !== thing) this.#men.insertBefore(thing, there);
    }
  }

  /**
   * @param {{picture: Picture, geometry: Geometry}} before
   * @param {Journey[]} journeys
   */
  #glide({ picture: { placement: was }, geometry: old }, journeys) {
    if (!this.shown || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const { picture, geometry } = this.shown;
    const slide = (/** @type {SVGElement | undefined} */ element, /** @type {Journey} */ [from, to]) => {
      const [[x, y], [endX, endY]] = [old.centre(from), geometry.centre(to)];
      element?.animate(
        { translate: [`${x - endX}px ${y - endY}px`, "0 0"] },
        { duration: GLIDE, easing: "ease-out" },
      );
    };
    for (const [from, to] of journeys) {
      if (from in was.men && was.men[from] !== picture.placement.men[from])
        slide(this.#things.get(to), [from, to]);
      if (!this.#squares.has(from)) slide(this.#squares.get(to), [from, to]);
    }
    const ballSquare = picture.placement.ball;
    if (was.ball && ballSquare && was.ball !== ballSquare)
      slide(this.#things.get("ball"), [was.ball, ballSquare]);
  }

  /** @param {Picture} picture */
  #label({ placement, chosen, offered }) {
    const offers = new Map(offered.map(({ kind, target }) => [target, kind]));
    for (const [name, square] of this.#squares) {
      const [man, offer] = [placement.men[name], offers.get(name)];
      const words = [name, man && nameOf(man), placement.ball === name && "ball"];
      const [label, isChosen] = [
        words.filter(Boolean).join(", "),
        chosen.some(({ target }) => target === name),
      ];
      const state = `${label} ${isChosen} ${offer}`;
      if (this.#labels.get(square) === state) continue;
      this.#labels.set(square, state);
      square.ariaLabel = label;
      square.ariaPressed = isChosen ? "true" : null;
      square.ariaDescription = offer && offer !== "pick" ? `${offer.replace("-", " ")} here` : null;
      square.classList.toggle("occupied", man !== undefined);
      square.classList.toggle("live", offer !== undefined);
    }
  }
}
