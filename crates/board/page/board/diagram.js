// A small picture of a position, which takes no moves.

/** @import { Seen } from "../state/scene.js" */
import { still } from "../state/scene.js";
import { svg } from "../views/dom.js";
import { Geometry } from "./geometry.js";
import { shade } from "./ground.js";
import { highlights, polygon } from "./marks.js";
import { piece } from "./pieces.js";

/** @type {(scene: Seen, flipped: boolean) => SVGElement} */
export function diagram(scene, flipped) {
  const geometry = new Geometry(scene.cells, scene.placement, { flipped, stacked: false });
  return svg(
    "svg",
    { class: "board diagram", viewBox: geometry.viewBox().join(" "), "aria-hidden": "true" },
    geometry.squares.map((cell) => polygon(geometry.corners([cell]), { class: `square ${shade(cell)}` })),
    highlights(geometry, still(scene)),
    Object.entries(scene.placement.men).map(([name, man]) =>
      svg("g", { transform: geometry.stand(name) }, piece(man)),
    ),
  );
}
