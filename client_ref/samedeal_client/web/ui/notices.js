// Passing words: shown for a moment, or only spoken by a screen reader.

import { Refusal } from "../net/connection.js";
import { h } from "./dom.js";
import { messageOf } from "./explain.js";
import { path } from "./routes.js";

const SHOWN_MS = 4500;

/**
 * @param {Element | null} lines
 * @param {HTMLElement} line
 * @param {number} most
 */
function post(lines, line, most) {
  lines?.append(line);
  if (lines && lines.childElementCount > most) lines.firstElementChild?.remove();
  setTimeout(() => line.remove(), SHOWN_MS);
}

/** An open dialog lies over everything else, so it has its own. */
const toasts = () =>
  [...document.querySelectorAll("dialog[open] .toasts")].at(-1) ??
  document.getElementById("toasts");

/** @param {string} text */
export const announce = (text) =>
  post(document.getElementById("announcements"), h("p", "", text), 5);

/** @param {string} text */
export const toast = (text) => post(toasts(), h("p", "toast", text), 2);

/** @param {unknown} error Its words, and the way back to a race that stood in the way. */
export const complaint = (error) => [
  messageOf(error),
  ...(error instanceof Refusal && error.code === "busy" && error.race
    ? [" ", h("a", { href: path("race", error.race) }, "Go to that race")]
    : []),
];

/** @param {unknown} error */
export const complain = (error) => post(toasts(), h("p", "toast bad", complaint(error)), 2);
