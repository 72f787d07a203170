// Lists of opening lines, each of which opens on the board.

/** @import { Commands } from "../state/commands.js" */
/** @import { OpeningFault, OpeningLine, Side } from "../types.js" */
/** @import { Child } from "./dom.js" */
import { button } from "./controls.js";
import { html } from "./dom.js";

/** Of a share from 0 to 1. @type {(share: number) => string} */
export const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;

/** @type {(line: OpeningLine, side: Side, act: Commands) => HTMLElement} */
export const lineLink = ({ text, moves }, side, act) =>
  button(text || "The start", () => act.showOpening(moves, side), { class: "link" });

/** @type {(title: Child, remark: Child | Child[], action?: Child | Child[], depth?: number) => HTMLElement} */
export const item = (title, remark, action = false, depth = 0) =>
  html("li", { style: { "--depth": depth } }, html("div", {}, title, html("small", {}, remark)), action);

/** @type {(items: HTMLElement[]) => Child} */
export const list = (items) => items.length > 0 && html("ul", { class: "openings" }, items);

/** @type {(fault: OpeningFault) => string} */
export const faultText = ({ remark, better }) =>
  better && !remark.includes(better) ? `${remark} Better is ${better}.` : remark;
