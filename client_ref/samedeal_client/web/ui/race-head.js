// The head of the table: what is being played, the ping and the clock. A notice takes the title's place, so
// that it neither covers nor moves the cards.

/** @import { Race } from "../net/race.js" */
/** @import { Session } from "../net/session.js" */

import { roundTitle } from "../events/racing.js";
import { liveNotice } from "./attention.js";
import { icon } from "./controls.js";
import { every, h, setText } from "./dom.js";
import { raceClock } from "./racers.js";
import { path } from "./routes.js";
import { modeName } from "./words.js";

/**
 * @param {Session} session
 * @param {Race} race
 * @param {AbortSignal} until
 */
export function raceHead(session, race, until) {
  const { game, header } = race;
  const notes = [
    header.head_start ? "From a position" : header.chosen_seed && "Chosen seed",
    header.open_table && "Open table",
  ];
  const kind = header.event ? roundTitle(session, race, until) : modeName(header.mode);
  const terms = [header.date, ...notes].map((term) => !!term && ` · ${term}`);
  const ping = h("span", "ping");
  every(1000, until, () => {
    const { pingMs } = session.connection;
    setText(ping, pingMs === null ? "" : ` · Ping\u00a0${pingMs}\u00a0ms`);
  });
  return h(
    "div",
    "race-head",
    h("a", { href: path(), class: "button quiet square", "aria-label": "Home" }, icon("back")),
    h(
      "div",
      "title",
      h("div", "terms", h("h1", "", game.name), h("p", "", kind, terms, ping)),
      h("div", { class: "notices", role: "status" }, liveNotice(session, until)),
    ),
    raceClock(race, until),
  );
}
