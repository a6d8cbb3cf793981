// Builds elements. Text only ever becomes text nodes, so a player's name can't become markup.

/** @import { Emitter } from "../net/emitter.js" */

/** @typedef {Node | string | number | false | null | undefined} Piece */
/** @typedef {Piece | Piece[] | (Piece | Piece[])[]} Content */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/** @param {Content[]} content */
const nodesOf = (content) =>
  content
    .flat(2)
    .flatMap((piece) => (piece === false || piece == null ? [] : [piece]))
    .map((piece) => (piece instanceof Node ? piece : String(piece)));

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
function dress(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  element.append(...nodesOf(content));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} [attributes] A string is the class. Functions are `on…` listeners.
 * @param {Content[]} content
 */
export const h = (tag, attributes = {}, ...content) =>
  dress(
    document.createElement(tag),
    typeof attributes === "string" ? { class: attributes || null } : attributes,
    content,
  );

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export const svg = (tag, attributes, ...content) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);

/**
 * Replace an element's content, keeping the keyboard's place in it.
 * @param {Element} element
 * @param {Content[]} content
 */
export function fill(element, ...content) {
  const controls = () => [...element.querySelectorAll("a, button, input, select")];
  const focused = document.activeElement;
  const place = focused ? controls().indexOf(focused) : -1;
  element.replaceChildren(...nodesOf(content));
  if (place < 0) return;
  const next = focused?.isConnected ? focused : (controls()[place] ?? controls()[0]);
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
}

/**
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * A part of a page that is drawn again whenever the value that it shows has changed.
 * @template Value
 * @param {Emitter} changes
 * @param {AbortSignal} until
 * @param {() => Value} read Must give plain data.
 * @param {(value: Value, shown: AbortSignal) => Content} draw `shown` aborts when this drawing goes.
 */
export function live(changes, until, read, draw) {
  const part = h("div", "contents");
  let [shown, drawing] = ["", new AbortController()];
  until.addEventListener("abort", () => drawing.abort());
  const update = () => {
    const value = read();
    const key = JSON.stringify([value]);
    if (key === shown) return;
    shown = key;
    drawing.abort();
    drawing = new AbortController();
    if (until.aborted) drawing.abort();
    fill(part, draw(value, drawing.signal));
  };
  changes.on(update, until);
  update();
  return part;
}

/**
 * Call `tick` now and then at intervals, until `until`.
 * @param {number} ms
 * @param {AbortSignal} until
 * @param {() => void} tick
 */
export function every(ms, until, tick) {
  if (until.aborted) return;
  const timer = setInterval(tick, ms);
  until.addEventListener("abort", () => clearInterval(timer));
  tick();
}

export const prefersStillness = () => document.documentElement.dataset.motion === "reduced";
