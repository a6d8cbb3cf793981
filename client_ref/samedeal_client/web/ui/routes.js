// Addresses. A page is named in the hash, as #/NAME/ARG?QUERY, so the server serves one document.

/** @import { Session } from "../net/session.js" */
/** @import { Content } from "./dom.js" */

/**
 * @typedef {object} Visit
 * @property {Session} session
 * @property {string[]} args
 * @property {URLSearchParams} query
 * @property {AbortSignal} until Aborts when the player leaves the page.
 */
/** @typedef {(visit: Visit) => Content | Promise<Content>} Page */

/** @param {string[]} parts */
export const path = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;

/**
 * @param {string} base
 * @param {Record<string, string | number | null | undefined>} fields Empty ones are left out.
 */
export function withQuery(base, fields) {
  const given = Object.entries(fields).flatMap(([key, value]) =>
    value ? [[key, `${value}`]] : [],
  );
  return given.length ? `${base}?${new URLSearchParams(given)}` : base;
}

/** @param {string} hash As a link for someone else. */
export const fullLink = (hash) => `${location.origin}${location.pathname}${hash}`;

/** @param {string} part */
function decode(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

export function currentRoute() {
  const [route, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [name, ...args] = route.split("/").map(decode);
  return { name, args, query: new URLSearchParams(query) };
}

/**
 * @param {string} hash
 * @param {boolean} [replace] Whether Back should skip the page that we leave.
 */
export function go(hash, replace = false) {
  if (replace) location.replace(hash);
  else location.hash = hash;
}

/** @param {URLSearchParams} query */
export const offsetOf = (query) =>
  Math.min(Math.max(Math.trunc(Number(query.get("offset"))) || 0, 0), 2 ** 31);
