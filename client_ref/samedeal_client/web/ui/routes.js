// Addresses. A page is at ROOT/NAME/ARG?QUERY, and the server gives the same document for each.
// ROOT/#/NAME/ARG?QUERY opens it too.

/** @import { Session } from "../net/session.js" */
/** @import { Content } from "./dom.js" */

import { Emitter } from "../net/emitter.js";
import { decode, unwrap } from "../net/pasted.js";

/**
 * @typedef {object} Visit
 * @property {Session} session
 * @property {string[]} args
 * @property {URLSearchParams} query
 * @property {AbortSignal} until Aborts when the player leaves the page.
 */
/** @typedef {(visit: Visit) => Content | Promise<Content>} Page */

/** Their addresses hold secrets, so they stay after the #, which a browser sends to nobody. */
const SECRET_PAGES = ["key", "invite", "recover"];
/** The site's own path, which ends in a slash. A proxy may have put it under another. */
const ROOT = new URL(".", document.baseURI).pathname;

/** @type {string[]} The pages that have a path. Any other address may be a secret one, mistyped. */
let publicPages = [];

/** Emits when the player has gone to another address. */
export const navigated = new Emitter();

/** @param {string[]} parts A page's name and its arguments; none for the home page. */
export const path = (...parts) =>
  ROOT +
  (SECRET_PAGES.includes(parts[0]) ? "#/" : "") +
  parts.filter(Boolean).map(encodeURIComponent).join("/");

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

/** @type {(race: string, run: string, move: number) => string} After so many of that run's moves. */
export const replayPath = (race, run, move) => withQuery(path("replay", race), { run, move });

/** @param {string} address From `path`. The result is a link for someone else. */
export const fullLink = (address) => location.origin + address;

/** A link from a chat may come with a full stop or a bracket, which no part of a route ends in. */
export function currentRoute() {
  const { hash, pathname, search } = location;
  const inPath = pathname.slice(ROOT.length).replace(/^index\.html$/, "") + search;
  const [route, fields] = (hash.startsWith("#/") ? hash.slice(2) : inPath).split("?");
  const [name, ...args] = route.split("/").map((part) => unwrap(decode(part)));
  const query = [...new URLSearchParams(fields)].map(([key, value]) => [key, unwrap(value)]);
  return { name, args, query: new URLSearchParams(query) };
}

/**
 * @param {string} address
 * @param {boolean} [replace] Whether Back should skip the page that we leave.
 */
export function go(address, replace = false) {
  if (new URL(address, document.baseURI).href === location.href) return;
  history[replace ? "replaceState" : "pushState"](null, "", address);
  // The caller finishes first, since it may be the page that is being left.
  queueMicrotask(arrive);
}

/** An address after a # becomes its path, so that one copied from the address bar has a preview. */
function arrive() {
  const { name, args, query } = currentRoute();
  if (location.hash.startsWith("#/") && publicPages.includes(name)) {
    history.replaceState(null, "", path(name, ...(name ? args : [])) + (`${query}` && `?${query}`));
  }
  navigated.emit();
}

/** @param {MouseEvent} event A plain click on a link to a page opens it without a reload. */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || link.target || link.hasAttribute("download") || event.defaultPrevented) return;
  if (event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (!link.href.startsWith(fullLink(ROOT))) return;
  event.preventDefault();
  go(link.href);
}

/**
 * Emit `navigated` for the address that the tab was opened at, and for each later one.
 * @param {string[]} pages The names of all of them.
 */
export function startRouting(pages) {
  publicPages = pages.filter((name) => !SECRET_PAGES.includes(name));
  // Relative addresses, such as the socket's, must mean the same wherever the player goes.
  document.head.prepend(Object.assign(document.createElement("base"), { href: ROOT }));
  addEventListener("click", followLink);
  addEventListener("popstate", arrive);
  arrive();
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
