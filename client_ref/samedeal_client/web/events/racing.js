// An event as it shows on other pages: over its race, on the race's result, and in the banner.

/** @import { EventInfo } from "#protocol" */
/** @import { Race } from "../net/race.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Notice } from "../ui/attention.js" */

import { actions, link } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { currentRoute, path } from "../ui/routes.js";
import { ordinal, plural } from "../ui/words.js";
import { entry } from "./entry.js";
import { isArena } from "./known.js";
import { organiserControls } from "./organiser.js";
import { situationLine } from "./situation.js";
import { ownPlace, roundName } from "./words.js";

/** The banner speaks of an event from this long before it starts. */
const SOON_MS = 15 * 60_000;

/** @param {string} id */
export const backToEvent = (id) => link(path("event", id), "Back to the event", "button primary");

/**
 * Which round of its event a race is.
 * @param {Session} session
 * @param {Race} race
 * @param {AbortSignal} until
 */
export function roundTitle({ events, changed }, { header }, until) {
  function read() {
    const event = events.get(header.event ?? "");
    return event && header.round ? roundName(event, header.round) : "Event";
  }
  return live(changed, until, read, (title) => title);
}

/**
 * Whether a race had only some of its round's players, so that a place in it says little.
 * @param {Session} session
 * @param {Race} race
 */
export function partOfField({ events }, { header }) {
  const event = events.get(header.event ?? "");
  if (!event) return !!header.event;
  return !isArena(event) && event.total > header.players.length;
}

/**
 * What our race earned in its event, and what comes next.
 * @param {Session} session
 * @param {Race} race
 * @param {string} id The event's.
 * @param {AbortSignal} until
 */
export function eventOutcome(session, race, id, until) {
  // Only the tab with the seat is pushed the event, and only until it has finished.
  session.read({ type: "get_event", event: id }, until);
  const results = session.read({ type: "get_event_results", event: id, player: race.me }, until);
  const ownResult = () => results.answer?.results.find((result) => result.race === race.id);

  /** @param {() => EventInfo} latest */
  function draw(latest) {
    const played = () => latest().own?.played;
    let counted = played();
    session.changed.on(() => {
      if (counted !== played()) results.refresh();
      counted = played();
    }, until);
    const earned = live(results.changed, until, ownResult, (result) => {
      if (!result) return null;
      const { round, place, points } = result;
      const how = isArena(latest()) ? "" : `${roundName(latest(), round)}: ${ordinal(place)}, `;
      return h("p", "earned", `${how}+${plural(points, "point")}`);
    });
    return [
      earned,
      live(
        session.changed,
        until,
        () => ownPlace(latest()),
        (place) => place && h("p", "why", place),
      ),
      situationLine(session, latest, until),
      entry(session, latest, until),
      organiserControls(session, latest, until),
    ];
  }
  const lookBack = () => [
    link(path("replay", race.id), "Replay", "button"),
    !race.end?.seed && link(path("analysis", race.id), "Analysis", "button"),
  ];
  return [
    live(
      session.changed,
      until,
      () => !!session.events.get(id),
      () => {
        const known = session.events.get(id);
        return known && draw(() => session.events.get(id) ?? known);
      },
    ),
    actions(
      backToEvent(id),
      live(results.changed, until, ownResult, (result) => result && lookBack()),
    ),
  ];
}

/**
 * A reminder of the event that is about to deal us in, on any page that isn't its own.
 * @param {Session} session
 * @returns {Notice | false}
 */
export function aboutEvent({ events, races, identity, connection }) {
  const { name, args } = currentRoute();
  const event = events.entered.find(
    ({ state, starts_at }) => state === "running" || (starts_at ?? 0) - connection.now() < SOON_MS,
  );
  if (!event || !identity.seated) return false;
  const shown = name === "race" ? races.get(args[0])?.header.event : name === "event" && args[0];
  if (shown === event.event || shown === event.code) return false;
  const text = `You are in \u2068${event.name}\u2069.`;
  const href = path("event", event.code);
  const due = event.state === "open" ? event.starts_at : event.pause_s != null && event.next_at;
  return due ? { text: `${text} Next race in`, due, href } : { text, href };
}
