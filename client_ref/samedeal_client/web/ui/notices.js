// Passing words: shown for a moment, or only spoken by a screen reader.

import { h } from "./dom.js";

const SHOWN_MS = 4500;

/**
 * @param {string} region
 * @param {HTMLElement} line
 * @param {number} most
 */
function post(region, line, most) {
  const lines = document.getElementById(region);
  lines?.append(line);
  if (lines && lines.childElementCount > most) lines.firstElementChild?.remove();
  setTimeout(() => line.remove(), SHOWN_MS);
}

/** @param {string} text */
export const announce = (text) => post("announcements", h("p", "", text), 5);

/** @param {string} text */
export const toast = (text) => post("toasts", h("p", "toast", text), 2);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const complain = (error) => post("toasts", h("p", "toast bad", messageOf(error)), 2);
