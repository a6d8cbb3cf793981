// The moments after which a page may be out of date. This is the only list of them.

/** @import { Session } from "./session.js" */

const DAY_MS = 86_400_000;
/** Nothing announces other people's results or an operator's change, so a page in view asks. */
const ASK_EVERY_MS = 20_000;
/** These change what a player's own reads say. */
const NEWS = ["welcome", "renamed", "race_start", "race_end"];

/** @param {Session} session Its `stale` and `reconnected` are emitted from here. */
export function watchForGaps({ connection, events, stale, reconnected }) {
  const today = () => Math.floor(connection.now() / DAY_MS);
  let [day, askedAt] = [today(), Date.now()];
  stale.on(() => {
    [day, askedAt] = [today(), Date.now()];
  });

  let [wasOpen, everTried] = [false, false];
  connection.changed.on(() => {
    const open = connection.status === "open";
    const back = open && !wasOpen && everTried;
    [wasOpen, everTried] = [open, everTried || connection.status !== "connecting"];
    if (!back) return;
    reconnected.emit();
    stale.emit();
  });
  const look = () => !document.hidden && connection.status === "open" && stale.emit();
  // A `race_end` that was asked for is no news, and asking again for it would never end.
  connection.frames.on(
    ({ type, ref }) => NEWS.includes(type) && !(ref && type === "race_end") && look(),
  );
  events.advanced.on(look);
  document.addEventListener("visibilitychange", look);
  addEventListener("focus", look);
  // Another tab of this browser has started a race, seen a result or changed the player.
  addEventListener("storage", look);
  setInterval(() => (day !== today() || Date.now() - askedAt > ASK_EVERY_MS) && look(), 1000);
}
