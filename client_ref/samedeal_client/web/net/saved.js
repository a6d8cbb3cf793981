// What the browser remembers between visits. Where storage is refused, it lasts for the page.

/** @import { SavedRace } from "./race.js" */

/**
 * @typedef {object} Saved
 * @property {string} token
 * @property {string} name
 * @property {boolean} hasAccount Whether the token, and so the name, is an account's.
 * @property {string} invite
 * @property {string} declinedAccount The guest who has said no to the offer of an account.
 * @property {string} game
 * @property {string[]} games Those on offer.
 * @property {string} theme
 * @property {string} deck
 * @property {string} motion
 * @property {string} sound
 * @property {string} hand
 * @property {string[]} lessons The games whose guided minute has been offered.
 * @property {SavedRace[]} races Our latest, newest first.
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

/** @param {"client"} key What this tab alone keeps, across its reloads. */
export function recallInTab(key) {
  try {
    return sessionStorage.getItem(`samedeal.${key}`) || undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {"client"} key
 * @param {string | undefined} value
 */
export function rememberInTab(key, value) {
  try {
    sessionStorage.setItem(`samedeal.${key}`, value ?? "");
  } catch {
    // A reload then counts as a new tab.
  }
}
