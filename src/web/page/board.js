// The one renderer, for every game. Each layer is drawn again only when what it shows has changed.

/** @import { Journey, Picture, Point } from "./shapes.js" */
import { renew, svg } from "./dom.js";
import { Geometry } from "./geometry.js";
import { frame, handles, square } from "./ground.js";
import { arrow, berths, highlights } from "./marks.js";
import { ball, nameOf, piece } from "./pieces.js";

/** Ten frames at 60 a second. */
const GLIDE = 167;

export class Board {
  #ground = svg("g");
  #highlights = svg("g", { class: "inert" });
  #men = svg("g", { class: "inert" });
  #arrows = svg("g", { class: "inert" });
  #berths = svg("g");
  #drawn = { ground: "", men: "" };
  /** @type {Map<string, SVGElement>} */
  #squares = new Map();
  /** The men by their squares, and the ball. @type {Map<string, SVGElement>} */
  #things = new Map();
  /** @type {{picture: Picture, geometry: Geometry} | null} */
  shown = null;

  /** @param {SVGSVGElement} element */
  constructor(element) {
    this.element = element;
    element.append(this.#ground, this.#highlights, this.#men, this.#arrows, this.#berths);
  }

  /**
   * @param {Picture} picture
   * @param {Journey[]} journeys What glides, if the men have changed.
   */
  show(picture, journeys = []) {
    const [before, geometry] = [this.shown, new Geometry(picture)];
    const { men, ball: ballSquare, boards } = picture.placement;
    this.shown = { picture, geometry };
    const ground = JSON.stringify([picture.cells, boards, picture.flipped, geometry.stacked]);
    const drawn = { ground, men: JSON.stringify([ground, men, ballSquare]) };
    if (drawn.ground !== this.#drawn.ground) this.#drawGround(geometry);
    if (drawn.men !== this.#drawn.men) {
      this.#drawMen(geometry, picture);
      if (before && journeys.length > 0) this.#glide(before, journeys);
    }
    this.#drawn = drawn;
    this.#highlights.replaceChildren(...highlights(geometry, picture));
    renew(this.#berths, berths(geometry, picture.offered));
    this.#label(picture);
  }

  /** @param {[Journey, string][]} arrows Each with its class. */
  point(arrows) {
    const geometry = this.shown?.geometry;
    if (geometry)
      this.#arrows.replaceChildren(...arrows.map(([journey, kind]) => arrow(geometry, journey, kind)));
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
    document.body.style.setProperty("--shape", String(box[2] / box[3]));
    this.#squares = new Map(geometry.squares.map((cell) => [cell.name, square(geometry, cell)]));
    this.#ground.replaceChildren(...frame(geometry), ...this.#squares.values(), ...handles(geometry));
    const [[name, first]] = this.#squares;
    first.tabIndex = 0;
    if (hadFocus) this.focus(name);
  }

  /**
   * @param {Geometry} geometry
   * @param {Picture} picture
   */
  #drawMen(geometry, { placement: { men, ball: ballSquare } }) {
    const stand = (/** @type {string} */ name, /** @type {SVGElement} */ drawing) =>
      svg("g", {}, svg("g", { transform: geometry.stand(geometry.centre(name)) }, drawing));
    const farFirst = Object.keys(men).sort((a, b) => geometry.centre(a)[1] - geometry.centre(b)[1]);
    const things = new Map(farFirst.map((name) => [name, stand(name, piece(men[name]))]));
    if (ballSquare) {
      const transform = ballSquare in men ? "translate(35 35) scale(0.82)" : null;
      things.set("ball", stand(ballSquare, svg("g", { transform }, ball())));
    }
    // What has not changed keeps its element, and so finishes any glide.
    for (const [name, old] of this.#things) {
      if (old.firstChild?.isEqualNode(things.get(name)?.firstChild ?? null)) things.set(name, old);
    }
    this.#things = things;
    this.#men.replaceChildren(...this.#things.values());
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
      square.ariaLabel = words.filter(Boolean).join(", ");
      square.ariaPressed = chosen.some(({ target }) => target === name) ? "true" : null;
      square.ariaDescription = offer && offer !== "pick" ? `${offer.replace("-", " ")} here` : null;
      square.classList.toggle("live", offer !== undefined);
    }
  }
}
