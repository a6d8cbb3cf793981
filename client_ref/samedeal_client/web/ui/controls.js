// The controls that the pages share.

/** @import { Content } from "./dom.js" */

import { Refusal } from "../net/connection.js";
import { fill, h, svg } from "./dom.js";
import { complain, complaint, toast } from "./notices.js";
import { navigated } from "./routes.js";

/** Strokes in a 24 × 24 box. */
const ICONS = {
  bolt: "M13 2 4 14h7l-1 8 9-12h-7Z",
  friends: "M9 11a4 4 0 1 0 0-8 4 4 0 0 0 0 8ZM2 21c0-8 14-8 14 0M16 3.5c4 1 4 6 0 7M19 15q3 2 3 6",
  calendar: "M4 5h16v16H4ZM4 10h16M8 2v5M16 2v5",
  house: "M3 11 12 3l9 8M5 10v11h14V10M10 21v-6h4v6",
  cards: "M9 3h11v15H9ZM5 7v14h11",
  sliders: "M3 7h9M18 7h3M3 17h3M12 17h9M15 4a3 3 0 1 0 .01 0M9 14a3 3 0 1 0 .01 0",
  check: "m4 13 5 5L20 6",
  lock: "M5 11h14v10H5ZM8 11V7a4 4 0 0 1 8 0v4",
  warning: "M12 3 2 21h20ZM12 10v5M12 18v.1",
  back: "m15 5-7 7 7 7",
  forward: "m9 5 7 7-7 7",
  play: "M7 4v16l13-8Z",
  pause: "M8 5v14M16 5v14",
  flag: "M5 22V3M5 4h14l-3 5 3 5H5",
  undo: "M8 4 3 9l5 5M3 9h11a6 6 0 0 1 0 12h-4",
  bulb: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8ZM10 21h4",
  help: "M8 8a4 4 0 1 1 6 3.5q-2 1-2 3.5M12 20v.1",
  close: "M6 6l12 12M18 6 6 18",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );

/**
 * Run an action once at a time, and show why it failed if it does.
 * @param {HTMLElement} control
 * @param {() => unknown} action
 * @param {(error: unknown) => void} [explain]
 */
async function act(control, action, explain = complain) {
  if (control.classList.contains("working")) return;
  try {
    const outcome = action();
    if (!(outcome instanceof Promise)) return;
    control.classList.add("working");
    await outcome;
  } catch (error) {
    explain(error);
  } finally {
    control.classList.remove("working");
  }
}

/**
 * @param {Content} label
 * @param {() => unknown} action
 * @param {string} [look]
 */
export function button(label, action, look = "") {
  const made = h("button", { type: "button", class: `button ${look}` }, label);
  made.addEventListener("click", () => act(made, action));
  return made;
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} action
 */
export const iconButton = (name, label, action) =>
  Object.assign(button(icon(name), action, "quiet square"), { ariaLabel: label, title: label });

/**
 * @param {string} href
 * @param {Content} label
 * @param {string} [look]
 */
export const link = (href, label, look) => h("a", { href, class: look }, label);

/**
 * @param {string} look
 * @param {(value: (name: string) => string) => unknown} submit
 * @param {Content[]} content
 */
export function form(look, submit, ...content) {
  const made = h("form", look, ...content);
  const problem = h("p", { class: "problem", role: "alert" });
  /** @param {unknown} error It goes under the field that it is about, or else at the end. */
  function explain(error) {
    fill(problem, complaint(error));
    const about = error instanceof Refusal && error.request === "set_name" && "[name=name]";
    const input = about && !made.matches(".inline") && made.querySelector(about);
    if (input) input.closest(".field")?.after(problem);
    else made.append(problem);
    problem.scrollIntoView({ block: "nearest" });
  }
  made.addEventListener("input", () => problem.remove());
  made.addEventListener("submit", (event) => {
    event.preventDefault();
    problem.remove();
    const values = new FormData(made);
    act(made, () => submit((name) => String(values.get(name) ?? "")), explain);
  });
  return made;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) => h("label", "field", h("span", "", label), control);

/**
 * @param {string} name
 * @param {Record<string, string | number | boolean | undefined>} [more]
 */
export const textInput = (name, more = {}) =>
  h("input", {
    name,
    // A phone's keyboard mustn't improve on a code, a key or a seed.
    autocomplete: "off",
    autocapitalize: "off",
    autocorrect: "off",
    spellcheck: "false",
    ...more,
  });

/**
 * @param {string} name
 * @param {[value: string | number, label: string][]} options
 * @param {string} [chosen]
 */
export const select = (name, options, chosen) =>
  h(
    "select",
    { name },
    options.map(([value, label]) => h("option", { value, selected: `${value}` === chosen }, label)),
  );

/**
 * A row of exclusive choices.
 * @param {string} legend
 * @param {[value: string, label: Content][]} options
 * @param {string} chosen
 * @param {(value: string) => void} choose
 * @param {string} [look]
 */
export const choice = (legend, options, chosen, choose, look = "segments") =>
  h(
    "fieldset",
    look,
    h("legend", "unseen", legend),
    options.map(([value, label]) =>
      h(
        "label",
        "",
        h("input", {
          type: "radio",
          name: legend,
          checked: value === chosen,
          onchange: () => choose(value),
        }),
        label,
      ),
    ),
  );

/** @param {Content[]} content */
export const actions = (...content) => h("div", "actions", ...content);

/**
 * A page, or a part of one, that only has something to say.
 * @param {string} title
 * @param {Content} text
 * @param {Content[]} buttons
 */
export const message = (title, text, ...buttons) =>
  h(
    "div",
    "column narrow panel centred",
    h("h1", "", title),
    h("p", "", text),
    actions(...buttons),
  );

/** @param {string} text */
export const warning = (text) => h("p", "warning", icon("warning"), text);

/** A dialog hides the page, so the topmost one shows any deadline in this. banner.js fills it. */
export const dialogNotice = h("div", { class: "notices", role: "status" });

/**
 * @param {string} title
 * @param {(close: () => void) => Content} draw
 */
export function openDialog(title, draw) {
  const dialog = h("dialog", { "aria-label": title });
  const close = () => dialog.close();
  dialog.append(
    dialogNotice,
    h("div", "spread", h("h2", "", title), iconButton("close", "Close", close)),
    h("div", "stack", draw(close)),
    h("div", { class: "toasts", role: "log" }),
  );
  const closed = new AbortController();
  navigated.on(close, closed.signal);
  dialog.addEventListener("close", () => {
    closed.abort();
    dialog.remove();
    [...document.querySelectorAll("dialog[open]")].at(-1)?.prepend(dialogNotice);
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Text to pass on, in a field that shows it and with a button that copies it.
 * @param {string} label
 * @param {string} text
 */
export function copyable(label, text) {
  const rows = text.split("\n").length;
  const box = h(rows > 1 ? "textarea" : "input", { readonly: true, rows: rows > 1 && rows });
  box.value = text;
  box.addEventListener("focus", () => box.select());
  async function copy() {
    box.select();
    // The clipboard's own interface is withheld from plain-HTTP pages.
    const copied =
      document.execCommand("copy") ||
      (await navigator.clipboard?.writeText(text).then(
        () => true,
        () => false,
      ));
    toast(copied ? "Copied." : "The text is selected: copy it from there.");
  }
  return h("div", "inline", field(label, box), button("Copy", copy));
}

/**
 * @param {string} label
 * @param {string[]} headings One that starts with # is for numbers.
 * @param {{cells: Content[], own?: boolean}[]} rows
 */
export function table(label, headings, rows) {
  /** @param {number} column */
  const look = (column) => (headings[column].startsWith("#") ? "number" : "text");
  /** @type {(heading: string, column: number) => HTMLElement} */
  const head = (heading, column) =>
    h("th", { scope: "col", class: look(column) }, heading.replace(/^#/, ""));
  /** @type {(cell: Content, column: number) => HTMLElement} */
  const data = (cell, column) => h("td", look(column), cell);
  return h(
    "table",
    { "aria-label": label },
    h("thead", "", h("tr", "", headings.map(head))),
    h(
      "tbody",
      "",
      rows.map(({ cells, own }) => h("tr", own ? "own" : "", cells.map(data))),
    ),
  );
}

/**
 * @param {{offset: number, size: number, total: number}} page
 * @param {(offset: number) => string} address
 */
export function pager({ offset, size, total }, address) {
  if (total <= size && !offset) return null;
  const [first, last] = [Math.min(offset + 1, total), Math.min(offset + size, total)];
  return h(
    "nav",
    { class: "pager", "aria-label": "Pages" },
    offset > 0 && link(address(Math.max(offset - size, 0)), "Previous", "button"),
    h("span", "muted", `${first}–${last} of ${total.toLocaleString("en")}`),
    last < total && link(address(offset + size), "Next", "button"),
  );
}
