// An event's addresses.

/** @import { EventHeader } from "#protocol" */

import { unwrap } from "../net/pasted.js";
import { path } from "../ui/routes.js";

const CODE_LENGTH = 8;

/** @param {Pick<EventHeader, "code">} event */
export const eventPath = ({ code }) => path("event", code);

/** @param {Pick<EventHeader, "code">} event */
export const projectorPath = ({ code }) => path("event", code, "projector");

/**
 * Where a pasted code or link leads, if it is an event's. A room's code is shorter.
 * @param {string} pasted
 */
export function pastedEventPath(pasted) {
  const bare = unwrap(pasted).replace(/[\s-]/g, "");
  const code = pasted.match(/.*\/event\/(\w{8,})/)?.[1] ?? (bare.length === CODE_LENGTH && bare);
  return code ? eventPath({ code }) : null;
}
