// An event's page: before it, during it and afterwards.

/** @import { EventInfo } from "#protocol" */
/** @import { Session } from "../net/session.js" */
/** @import { Visit } from "../ui/routes.js" */

import { copyable, link, warning } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { playerName } from "../ui/players.js";
import { qrCode } from "../ui/qr.js";
import { fullLink, path } from "../ui/routes.js";
import { clock, plural } from "../ui/words.js";
import { entry } from "./entry.js";
import { organisePage } from "./form.js";
import { isArena, watchEvent } from "./known.js";
import { eventPath, projectorPath } from "./links.js";
import { organiserControls } from "./organiser.js";
import { projector } from "./projector.js";
import { resultsPanel } from "./results.js";
import { situationLine } from "./situation.js";
import { seasonPanel, standingsPanel } from "./standings.js";
import { liveTable } from "./tables.js";
import { formatName, gameName, localMoment, OPEN_EVENT_TABLE, ownPlace } from "./words.js";

const LIVE_ROWS = 10;

/** @type {Record<string, string>} */
const ENTRANTS = { bots: "bots only", mixed: "people and bots" };

/** @param {EventInfo} event */
function terms(event) {
  const { games, time_limit_s, entrants, organiser } = event;
  const facts = [
    formatName(event),
    h(
      "span",
      "",
      [...new Set(games)].map((id, index) => [
        index > 0 && ", ",
        link(path("rules", id), gameName(id)),
      ]),
    ),
    time_limit_s && `${clock(time_limit_s * 1000)} a race`,
    ENTRANTS[entrants],
    "unrated",
    organiser && h("span", "", "by ", playerName(organiser)),
  ];
  return h(
    "p",
    "muted",
    facts.filter(Boolean).map((fact, index) => [index > 0 && " · ", fact]),
  );
}

/** @param {EventInfo} event */
function invitation(event) {
  const address = fullLink(eventPath(event));
  return h(
    "section",
    { class: "panel event-invitation", "data-state": event.state },
    h("h2", "", "Invite players"),
    copyable("The event's link", address),
    h(
      "div",
      "scan",
      qrCode(address),
      h(
        "div",
        "stack",
        h("p", "", h("small", "", "Its code"), h("b", "code", event.code)),
        h("small", "", event.listed ? "It is listed on the home page." : "It is private."),
        h("a", { href: projectorPath(event), target: "_blank" }, "Open the projector"),
      ),
    ),
  );
}

/**
 * @param {Session} session
 * @param {() => EventInfo} latest
 * @param {AbortSignal} until
 */
function livePanel(session, latest, until) {
  function read() {
    const races = session.events.liveIn(latest());
    return races && { running: races.running, ranking: races.ranking.slice(0, LIVE_ROWS) };
  }
  const title = () => (isArena(latest()) ? "Racing now" : `Round ${latest().round}, live`);
  return live(
    session.changed,
    until,
    read,
    (races) =>
      races &&
      h(
        "section",
        "panel",
        h(
          "div",
          "spread",
          h("h2", "", title()),
          h("span", "muted", `${plural(races.running, "run")} under way`),
        ),
        liveTable(races.ranking, session.player?.id),
      ),
  );
}

/**
 * @param {Session} session
 * @param {() => EventInfo} latest
 * @param {AbortSignal} until
 */
function overview(session, latest, until) {
  /** @type {<Value>(read: (event: EventInfo) => Value, draw: Parameters<typeof live<Value>>[3]) => HTMLElement} */
  const part = (read, draw) => live(session.changed, until, () => read(latest()), draw);
  const event = latest();
  const afterwards = () => h("p", "centred", link(projectorPath(event), "Show the podium"));
  return h(
    "div",
    "column wide event",
    h(
      "section",
      "felt outcome",
      part(
        ({ starts_at }) => starts_at,
        (time) => h("p", "", time ? localMoment(time) : "Event"),
      ),
      h("h1", "", h("bdi", "", event.name)),
      terms(event),
      situationLine(session, latest, until),
      part(ownPlace, (place) => place && h("p", "why", place)),
      entry(session, latest, until),
      organiserControls(session, latest, until, { cancellable: true }),
    ),
    h("div", "stack", standingsPanel(session, latest, until)),
    h(
      "div",
      "stack",
      livePanel(session, latest, until),
      resultsPanel(session, latest, until),
      part(
        ({ state, cancelled }) => ({ state, cancelled }),
        ({ state, cancelled }) =>
          state === "finished"
            ? !cancelled && afterwards()
            : [event.open_table && warning(OPEN_EVENT_TABLE), invitation(latest())],
      ),
      event.series && seasonPanel(session, event, until),
    ),
  );
}

/** @param {Visit} visit */
export async function eventPage({ session, args: [key, view], until }) {
  if (!key) return organisePage(session);
  const latest = await watchEvent(session, key, until);
  if (until.aborted) return null;
  const projecting = view === "projector";
  history.replaceState(null, "", (projecting ? projectorPath : eventPath)(latest()));
  if (projecting) return projector(session, latest, until);

  // An entrant's races need a tab with the seat, so this one takes it whenever it is free.
  const { identity } = session;
  async function sit() {
    const { own, state } = latest();
    if (own && state !== "finished" && !identity.seated) await identity.sitIfFree();
  }
  session.stale.on(() => sit().catch(() => {}), until);
  await sit();
  return overview(session, latest, until);
}
