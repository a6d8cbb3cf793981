// The home page's offer of an account: only to a guest with something to lose, and until declined.

/** @import { Profile } from "#protocol" */
/** @import { Session } from "../net/session.js" */

import { recall, remember } from "../net/saved.js";
import { actions, button, link } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { path } from "../ui/routes.js";

const MANY_RACES = 5;

/** @param {Profile} profile */
const hasSomethingToLose = ({ ratings, streaks, total }) =>
  ratings.some(({ races }) => races) || streaks.some(({ best }) => best) || total >= MANY_RACES;

/**
 * @param {Session} session
 * @param {string} guest Their id.
 */
function offer(session, guest) {
  function decline() {
    remember("declinedAccount", guest);
    session.changed.emit();
  }
  return h(
    "section",
    { class: "panel suggestion", "aria-label": "Keep your results" },
    h("p", "", "Only this browser knows your results, and it may forget them."),
    actions(
      link(path("account"), "Claim your player", "button primary"),
      button("No thanks", decline, "linklike"),
    ),
  );
}

/**
 * @param {Session} session
 * @param {AbortSignal} until
 */
export const accountOffer = (session, until) =>
  live(
    session.changed,
    until,
    () => {
      const { id, handle } = session.player ?? {};
      return !handle && id !== recall("declinedAccount") && id;
    },
    (guest, shown) => {
      if (!guest) return null;
      const reading = session.read({ type: "get_profile", player: guest, limit: 1 }, shown);
      return live(
        reading.changed,
        shown,
        () => reading.answer && hasSomethingToLose(reading.answer),
        (has) => has && offer(session, guest),
      );
    },
  );
