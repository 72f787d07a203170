// The buttons, fields and boxes that the views are made of.

/** @import { Attributes, Child } from "./dom.js" */
import { html } from "./dom.js";

/** @typedef {Event & {target: HTMLInputElement}} Input */

/** @type {(label: Child | Child[], onclick: () => unknown, attributes?: Attributes) => HTMLElement} */
export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

/** @type {(label: string, onclick: () => unknown, attributes?: Attributes) => HTMLElement} */
export const primary = (label, onclick, attributes = {}) =>
  button(label, onclick, { class: "primary", ...attributes });

/** A button that shows a sign in place of its name. @type {(sign: Child, name: string, onclick: () => unknown, attributes?: Attributes) => HTMLElement} */
export const sign = (sign, name, onclick, attributes = {}) =>
  button(sign, onclick, { "aria-label": name, title: name, ...attributes });

/** @type {(...children: (Child | Child[])[]) => HTMLElement} */
export const row = (...children) => html("div", { class: "row" }, ...children);

/** @type {(...children: Child[]) => HTMLElement} */
export const faint = (...children) => html("p", { class: "faint" }, children);

/** @type {(title: string, ...children: (Child | Child[])[]) => HTMLElement} */
export const card = (title, ...children) =>
  html(
    "section",
    { class: "card", "aria-label": title, "data-key": title },
    html("h2", {}, title),
    ...children,
  );

/** @type {(label: string, checked: boolean, set: (checked: boolean) => unknown, attributes?: Attributes) => HTMLElement} */
export function checkbox(label, checked, set, attributes = {}) {
  const onchange = (/** @type {Input} */ { target }) => set(target.checked);
  return html(
    "label",
    { class: "tick" },
    html("input", { type: "checkbox", checked, onchange, ...attributes }),
    label,
  );
}

/** @type {(legend: string, choices: Record<string, string>, chosen: string, set: (value: string) => unknown) => HTMLElement} */
export function radios(legend, choices, chosen, set) {
  const radio = (/** @type {[string, string]} */ [value, label]) =>
    html(
      "label",
      { class: "tick" },
      html("input", { type: "radio", name: legend, checked: value === chosen, onchange: () => set(value) }),
      label,
    );
  return html(
    "fieldset",
    { "data-key": legend },
    html("legend", {}, legend),
    Object.entries(choices).map(radio),
  );
}

/** @type {(label: string, value: string, set: (value: string) => unknown, attributes?: Attributes) => HTMLElement} */
export function field(label, value, set, attributes = {}) {
  const oninput = (/** @type {Input} */ { target }) => set(target.value);
  return html(
    "label",
    { class: "field" },
    html("span", {}, label),
    html("input", { value, oninput, ...attributes }),
  );
}

/** @type {(label: string, choices: [value: string, label: string][], value: string, set: (value: string) => unknown) => HTMLElement} */
export function select(label, choices, value, set) {
  const options = choices.map(([value, text]) => html("option", { value }, text));
  const onchange = (/** @type {Input} */ { target }) => set(target.value);
  return html(
    "label",
    { class: "field" },
    html("span", {}, label),
    html("select", { value, onchange, "aria-label": label }, options),
  );
}

/** A row of fields, which Enter sends. @type {(send: () => unknown, ...children: (Child | Child[])[]) => HTMLElement} */
export function form(send, ...children) {
  const onsubmit = (/** @type {Event} */ event) => (event.preventDefault(), send());
  return html("form", { class: "filters", onsubmit }, ...children);
}

/** @type {(label: string) => HTMLElement} */
export const submit = (label) => html("button", {}, label);

/** @type {(label: string, take: (file: File) => unknown) => HTMLElement} */
export function fileButton(label, take) {
  const onchange = (/** @type {Input} */ { target }) => {
    const [file] = target.files ?? [];
    target.value = "";
    return file && take(file);
  };
  return html(
    "label",
    { class: "button" },
    html("input", { type: "file", class: "unseen", onchange }),
    label,
  );
}

/** @type {(label: string, share: number, stop?: () => unknown) => HTMLElement} */
export const progress = (label, share, stop) =>
  html(
    "div",
    { class: "progress" },
    html("label", {}, label, html("progress", { max: 1, value: share || 0 })),
    stop && button("Stop", stop),
  );

/** @type {(name: string, contents: string | Blob) => void} */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents]));
  // A link does nothing in the inert document that `html` makes it in.
  document.adoptNode(html("a", { href, download: name })).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
