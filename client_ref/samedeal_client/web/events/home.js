// Events on the home page: those that are coming or running, and the ways to make one.

/** @import { EventHeader } from "#protocol" */
/** @import { Game } from "../games/game.js" */
/** @import { Session } from "../net/session.js" */

import { link } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { offerLesson } from "../ui/games.js";
import { go, path } from "../ui/routes.js";
import { plural } from "../ui/words.js";
import { join } from "./entry.js";
import { eventPath } from "./links.js";
import { longList } from "./long-list.js";
import { formatName, gameName, localMoment } from "./words.js";

const BEST_OF_THREE = { name: "Best of three", format: "rounds", rounds: 3, size: 2, pause_s: 10 };

/**
 * @param {Session} session
 * @param {Game} game
 */
export async function bestOfThree(session, game) {
  if (!(await offerLesson(game))) return;
  const event = await session.request({
    type: "create_event",
    ...BEST_OF_THREE,
    games: [game.id],
  });
  await join(session, event);
  go(eventPath(event));
}

/** @param {EventHeader & {own: boolean}} event */
function listedEvent(event) {
  const { name, state, starts_at, games, total, own } = event;
  const when = state === "running" ? "Under way" : starts_at ? localMoment(starts_at) : "Open";
  const terms = [formatName(event), [...new Set(games)].map(gameName).join(", ")];
  const content = [
    h("span", "spread", h("b", "", h("bdi", "", name)), own && h("span", "tag", "yours")),
    h("span", "", `${when} · ${plural(total, "player")}`),
    h("small", "", terms.join(" · ")),
  ];
  return h("li", "", link(eventPath(event), content, "panel"));
}

/**
 * @param {Session} session
 * @param {AbortSignal} until
 */
export function eventList(session, until) {
  const reading = session.read({ type: "list_events" }, until);
  const list = longList(6);
  function read() {
    const { own = [], events = [] } = reading.answer ?? {};
    const others = events.filter(({ event }) => !own.some((mine) => mine.event === event));
    return [...own, ...others].map((event) => ({ ...event, own: own.includes(event) }));
  }
  const organise = () => link(path("event"), "Organise an event");
  return live(reading.changed, until, read, (events) =>
    events.length
      ? h(
          "section",
          "stack event-list",
          h("div", "spread", h("h2", "", "Events"), organise()),
          list(events, (shown) => h("ul", "listed halves", shown.map(listedEvent))),
        )
      : h("p", "centred muted", "A club night or an arena? ", organise()),
  );
}
