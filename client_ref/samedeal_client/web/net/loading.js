// Modules that are loaded when they are needed. One can fail to come, or be of a later release
// than those that the page has. A browser asks for a module only once, so only a reload mends that.

/** @import { Session } from "./session.js" */

import { Refusal } from "./connection.js";

/**
 * Put around every `import()`, so that a failure has words for the player.
 * @template Loaded
 * @param {Promise<Loaded>} loading
 */
export const loaded = (loading) =>
  loading.catch((error) => {
    console.warn(error);
    throw new Refusal({ code: "not_loaded" });
  });

/**
 * Reload only if that neither loses moves nor ends on the browser's own error page.
 * @param {Session} session
 * @param {AbortSignal} [until]
 */
export async function reloadIfSafe(session, until) {
  const answer = await fetch(document.baseURI, { cache: "no-store" }).catch(() => null);
  if (!answer?.ok) throw new Refusal({ code: "offline" });
  await session.changed.until(() => session.current?.run?.settled ?? true);
  if (!until?.aborted) location.reload();
}
