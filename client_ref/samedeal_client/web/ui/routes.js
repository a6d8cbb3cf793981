// Addresses. A page is named in the hash, as #/NAME/ARG?QUERY, so the server serves one document.

/** @import { Session } from "../net/session.js" */
/** @import { Content } from "./dom.js" */

import { decode, unwrap } from "../net/pasted.js";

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

/** A link from a chat may come with a full stop or a bracket, which no part of a route ends in. */
export function currentRoute() {
  const [route, fields] = location.hash.replace(/^#\/?/, "").split("?");
  const [name, ...args] = route.split("/").map((part) => unwrap(decode(part)));
  const query = [...new URLSearchParams(fields)].map(([key, value]) => [key, unwrap(value)]);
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

/**
 * Where the last page of a list starts.
 * @param {number} total
 * @param {number} size
 */
export const lastOffset = (total, size) => Math.max(Math.ceil(total / size) - 1, 0) * size;
