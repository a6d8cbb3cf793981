// What the browser remembers between visits. Where storage is refused, it lasts for the page.

/** @import { RaceHeader } from "./race.js" */

/**
 * @typedef {object} Saved
 * @property {string} token
 * @property {string} name
 * @property {string} invite
 * @property {string} game
 * @property {string} level
 * @property {string} theme
 * @property {string} deck
 * @property {string} motion
 * @property {string} sound
 * @property {string} hand
 * @property {string[]} lessons The games whose guided minute has been offered.
 * @property {{header: RaceHeader, rises: [number, number][]}[]} races Our latest, newest first.
 */

/** @type {Partial<Saved>} */
const unstored = {};

/**
 * @template {keyof Saved} Key
 * @param {Key} key
 * @returns {Saved[Key] | undefined}
 */
export function recall(key) {
  if (key in unstored) return unstored[key];
  try {
    return JSON.parse(localStorage.getItem(`samedeal.${key}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @template {keyof Saved} Key
 * @param {Key} key
 * @param {Saved[Key] | undefined} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`samedeal.${key}`, JSON.stringify(value ?? null));
    delete unstored[key];
  } catch {
    unstored[key] = value;
  }
}
