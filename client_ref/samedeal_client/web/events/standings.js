// The standings on an event's page, its season table, and both as spreadsheets.

/** @import { EventInfo, EventStanding } from "#protocol" */
/** @import { Session } from "../net/session.js" */

import { Emitter } from "../net/emitter.js";
import { liveAnswer } from "../ui/answer.js";
import { actions, button, link, warning } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { csvButton, embedButton, exportsLine } from "../ui/exports.js";
import { path } from "../ui/routes.js";
import { localDate, plural } from "../ui/words.js";
import { isArena } from "./known.js";
import { eventPath } from "./links.js";
import { longList } from "./long-list.js";
import { organising, removeButton } from "./organiser.js";
import { seasonTable, standingsTable } from "./tables.js";
import { SCORING } from "./words.js";

/** Only the first standings are pushed, so all of them are asked for this often. */
const ALL_EVERY_MS = 5000;

/**
 * @param {Session} session
 * @param {EventInfo} event
 */
const eventExports = (session, { event, code, round, listed }) =>
  exportsLine(
    round > 0 && csvButton(session, { type: "get_event_csv", event }, [code]),
    embedButton(
      path("embed", "events", event),
      "Standings",
      !listed && warning("This event is private, but whoever sees the frame can open it and join."),
    ),
  );

/**
 * @param {Session} session
 * @param {EventInfo} event
 */
function standingsOf(session, event) {
  const { standings, own } = event;
  if (!standings.length) return h("p", "empty-note", "Nobody has joined.");
  const below = own && !standings.some(({ player }) => player.id === own.player.id) ? [own] : [];
  const me = session.player?.id;
  /** @param {EventStanding} standing */
  const remove = ({ player }) => player.id !== me && removeButton(session, event.event, player);
  const control = organising(session, event) ? remove : undefined;
  return standingsTable([...standings, ...below], {
    me,
    control,
    over: event.state === "finished",
  });
}

/**
 * @param {Session} session
 * @param {() => EventInfo} latest
 * @param {AbortSignal} until
 */
export function standingsPanel(session, latest, until) {
  const changed = new Emitter();
  session.changed.on(() => changed.emit(), until);
  /** @type {{answer: EventInfo | null} | null} */
  let all = null;
  function showAll() {
    const reading = session.read({ type: "get_event", event: latest().event }, until, ALL_EVERY_MS);
    reading.changed.on(() => changed.emit(), until);
    all = reading;
    return reading.first();
  }
  const lastTen = isArena(latest()) ? "the last ten races'" : "each round's";
  return h(
    "section",
    "panel",
    live(
      changed,
      until,
      () => ({ event: all?.answer ?? latest(), me: session.player?.id }),
      ({ event }) => [
        h(
          "div",
          "spread",
          h("h2", "", event.state === "open" ? "Players" : "Standings"),
          h("span", "muted", plural(event.total, "player")),
        ),
        standingsOf(session, event),
        event.total > event.standings.length && actions(button(`Show all ${event.total}`, showAll)),
        eventExports(session, event),
      ],
    ),
    h(
      "small",
      "",
      `${SCORING[latest().format] ?? ""} Equal points go by total score, then by time. `,
      `Under a name are ${lastTen} points.`,
    ),
  );
}

/**
 * @param {Session} session
 * @param {EventInfo} event
 * @param {AbortSignal} until
 */
export function seasonPanel(session, event, until) {
  const reading = session.read({ type: "get_series", event: event.event }, until);
  const list = longList(10);
  return h(
    "section",
    "panel",
    h("h2", "", "Season: ", h("bdi", "", event.series)),
    liveAnswer(reading, ({ standings, events }) => {
      if (!standings.length) return h("p", "muted", "The table begins when an event has ended.");
      const me = session.player?.id;
      const others = events.filter((other) => other.event !== event.event);
      return [
        list(standings, (shown) => seasonTable(shown, me)),
        exportsLine(
          csvButton(
            session,
            { type: "get_event_csv", event: event.event, series: true },
            [event.code, "season"],
            "Download the season as CSV",
          ),
        ),
        others.length > 0 &&
          h(
            "details",
            "",
            h("summary", "", "Its other events"),
            others.map((other) =>
              h(
                "p",
                "spread",
                link(eventPath(other), h("bdi", "", other.name)),
                other.starts_at && h("span", "muted", localDate(other.starts_at)),
              ),
            ),
          ),
      ];
    }),
  );
}
