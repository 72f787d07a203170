// Making elements, and bringing those of the page up to date. Text only ever enters as text nodes and attribute values.

/**
 * An attribute that is null or false is left out. `on…` are handlers, `style` holds CSS properties, and
 * `value`, `defaultValue` and `checked` are set as properties.
 * @typedef {Record<string, string | number | boolean | null | undefined | Record<string, string | number> | ((event: never) => unknown)>} Attributes
 */

/** What is false leaves an empty place, so that its neighbours keep theirs. @typedef {Node | string | false | null | undefined} Child */

/** What is not seen in an element's attributes. @type {WeakMap<Node, Record<string, unknown>>} */
const properties = new WeakMap();

/**
 * Most elements are made only to be compared with those of the page. In the page's own document each would cost more
 * the more buttons it has.
 */
const workshop = document.implementation.createHTMLDocument();

/** @type {(task: unknown) => void} */
let afterEvent = () => {};

/** Has what each handler returns passed to a function. @param {typeof afterEvent} listener */
export const onHandled = (listener) => void (afterEvent = listener);

/** @type {(child: Child) => Node} */
const asNode = (child) => (child instanceof Node ? child : workshop.createTextNode(child || ""));

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  /** @type {Record<string, unknown>} */
  const own = {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") own[name] = (/** @type {never} */ event) => afterEvent(value(event));
    else if (["value", "defaultValue", "checked"].includes(name)) own[name] = value;
    else if (value instanceof Object)
      for (const [key, text] of Object.entries(value)) element.style.setProperty(key, String(text));
    else if (value || value === 0 || value === "") element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) element.append(asNode(child));
  if (Object.keys(own).length > 0) properties.set(Object.assign(element, own), own);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Child | Child[])[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) =>
  fill(workshop.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Child | Child[])[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(workshop.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Makes an element's children like these. Those that are there are kept wherever they can be, so that the
 * focus, the scrolling and a click under way survive.
 * @param {Node} parent
 * @param {Child[]} children
 */
export function renew(parent, children) {
  const olds = [...parent.childNodes];
  for (const [place, fresh] of children.map(asNode).entries()) {
    const old = olds[place];
    if (!old) parent.appendChild(fresh);
    else if (old instanceof Text && fresh instanceof Text) {
      if (old.data !== fresh.data) old.data = fresh.data;
    } else if (old.nodeName !== fresh.nodeName || keyOf(old) !== keyOf(fresh)) old.replaceWith(fresh);
    else if (old !== fresh) update(/** @type {HTMLElement} */ (old), /** @type {HTMLElement} */ (fresh));
  }
  for (const old of olds.slice(children.length)) old.remove();
}

/** Elements whose `data-key` differs are never made into each other. @type {(node: Node) => string | null} */
const keyOf = (node) => /** @type {Element} */ (node).getAttribute("data-key");

/** @type {(old: HTMLElement, fresh: HTMLElement) => void} */
function update(old, fresh) {
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const name of fresh.getAttributeNames()) {
    const value = String(fresh.getAttribute(name));
    if (old.getAttribute(name) === value) continue;
    // The page's security policy forbids the attribute, but not the property.
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  renew(old, [...fresh.childNodes]);
  const [before, own] = [properties.get(old), properties.get(fresh)];
  if (!before && !own) return;
  for (const name of Object.keys({ ...before, ...own })) {
    const value = own?.[name] ?? null;
    if (String(Reflect.get(old, name)) !== String(value) || name.startsWith("on"))
      Reflect.set(old, name, value);
  }
  properties.set(old, own ?? {});
}

/** @param {string} id */
export function part(id) {
  const element = document.getElementById(id);
  if (!element) throw new TypeError(`the page has no #${id}`);
  return element;
}

/** Fills a part of the page, and hides it if there is nothing to show. @type {(id: string, children: Child[]) => void} */
export function show(id, children) {
  part(id).toggleAttribute("hidden", !children.some(Boolean));
  renew(part(id), children);
}
