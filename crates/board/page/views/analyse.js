// The panel of Analyse.

/** @import { AnalyseMode } from "../modes/analyse.js" */
/** @import { Commands } from "../state/commands.js" */
/** @import { Desk } from "../state/desk.js" */
/** @import { Seen } from "../state/scene.js" */
/** @import { Variant } from "../types.js" */
/** @import { Input } from "./controls.js" */
/** @import { Child } from "./dom.js" */
import { GLYPH_GROUPS } from "../modes/analyse.js";
import { capitalised, tag, VARIANTS } from "../state/game.js";
import { finalResult, resultText } from "../state/match.js";
import { button, card, faint, primary, row, sign } from "./controls.js";
import { html } from "./dom.js";
import { line, REPEATS } from "./game.js";
import { GLYPHS, numbered } from "./moves.js";

const PENS = { G: "green", R: "red", B: "blue", Y: "yellow" };

/** @type {(scene: Seen | null, variant: Variant) => Child} */
export function heading(scene, variant) {
  const name = scene?.opening ? `${scene.opening.eco} ${scene.opening.name}` : VARIANTS[variant];
  const state = scene?.ending?.reason ?? (scene && `${capitalised(scene.placement.turn)} to move`);
  return html(
    "p",
    { class: "heading" },
    html("span", { id: "opening" }, name),
    html("span", { id: "state", class: "faint" }, state),
  );
}

/** Where the line divides, a button for each way on. @type {(desk: Desk) => Child} */
export function forks(desk) {
  const { children } = desk.node();
  const ways = children.map(
    ({ ply }, index) => ply && button(numbered(ply, true), () => desk.goTo([...desk.path, index])),
  );
  return (
    children.length > 1 && html("div", { class: "forks", role: "group", "aria-label": "Continuations" }, ways)
  );
}

/** @type {(mode: AnalyseMode) => Child} */
export function glance(mode) {
  const {
    desk,
    desk: { glance },
  } = mode;
  return (
    glance &&
    html(
      "div",
      { id: "glance" },
      html("p", {}, glance.reason),
      row(
        primary("Back to the game", () => desk.goTo(desk.path)),
        button("Add this line", () => mode.adopt()),
      ),
      html(
        "p",
        {},
        line(glance.plies, (shown) => (glance.shown = shown), glance.shown),
      ),
    )
  );
}

/** @type {(mode: AnalyseMode) => Child[]} */
export function notes(mode) {
  const { desk } = mode;
  const [{ ply, notes }, disabled] = [desk.node(), desk.glance !== null];
  const label = ply ? `Comment on ${numbered(ply, true)}` : "Comment on the game";
  const oninput = (/** @type {Input} */ { target }) => mode.comment(target.value);
  const glyph = (/** @type {number} */ number) =>
    sign(...GLYPHS[number], () => mode.mark(number), {
      disabled: disabled || !ply,
      "aria-pressed": String(notes.glyphs.includes(number)),
    });
  const pen = (/** @type {[string, string]} */ [colour, name]) =>
    sign(
      html("span", { class: `key ${colour}` }),
      `Draw in ${name}`,
      () => (mode.pen = mode.pen === colour ? null : colour),
      {
        disabled,
        "aria-pressed": String(mode.pen === colour),
      },
    );
  return [
    html("textarea", {
      id: "comment",
      rows: 2,
      placeholder: label,
      "aria-label": label,
      value: notes.comment,
      disabled,
      oninput,
    }),
    ...GLYPH_GROUPS.map((group) => html("div", { class: "row signs" }, group.map(glyph))),
    html(
      "div",
      { class: "row signs" },
      html("span", { class: "faint" }, "Draw"),
      Object.entries(PENS).map(pen),
      button("Rub out", () => mode.rubOut(), { disabled: disabled || notes.shapes.length === 0 }),
    ),
    row(
      button("Undo", () => desk.undo(), { disabled: desk.past.length === 0, ...REPEATS }),
      button("Redo", () => desk.redo(), { disabled: desk.future.length === 0, ...REPEATS }),
      button("Promote", () => mode.promote(), { disabled: !mode.canPromote() }),
      button("Delete", () => mode.remove(), { disabled: !mode.canRemove(), class: "apart" }),
    ),
  ];
}

/** @type {(desk: Desk, act: Commands) => Child} */
export function about(desk, act) {
  const [part, { parts }] = [desk.part(), desk.game];
  const facts = ["Event", "Site", "Date", "TimeControl"].flatMap((name) => tag(part, name) ?? []);
  const [result, reason] = [finalResult(parts), tag(parts[parts.length - 1], "Termination")];
  return card(
    "The game",
    result !== "*" &&
      html(
        "p",
        { class: "status" },
        html("b", { id: "result" }, resultText(parts)),
        " ",
        html("small", {}, reason),
      ),
    faint(facts.join(" · ")),
    row(
      primary("Play from here", act.playFromHere),
      button("Details", () => act.show({ name: "details" })),
    ),
  );
}
