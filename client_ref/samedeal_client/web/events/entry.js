// A player's own part in an event: joining, pausing and coming back.

/** @import { EventInfo } from "#protocol" */
/** @import { Session } from "../net/session.js" */

import { gameById } from "../games/registry.js";
import { actions, button, form } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { offerLesson } from "../ui/games.js";
import { nameField, rename } from "../ui/settings.js";
import { isArena } from "./known.js";
import { gameOfRound } from "./words.js";

/**
 * The lesson comes first, since a race may begin the moment that we are in.
 * @param {Session} session
 * @param {EventInfo} event
 */
export async function join(session, event) {
  if (!(await offerLesson(gameById(gameOfRound(event, event.round + 1))))) return;
  await session.identity.takeSeat();
  await session.request({ type: "join_event", code: event.code });
}

/**
 * @param {Session} session
 * @param {EventInfo} event
 */
function partOf({ identity }, event) {
  const { own, state, total, size, round, rounds } = event;
  if (state === "finished") return null;
  if (!isArena(event) && round === rounds) return null;
  if (!own) return total < size ? "outside" : "full";
  if (own.status !== "in") return "paused";
  if (!identity.seated) return "elsewhere";
  return state === "open" ? "waiting" : "in";
}

/**
 * @param {Session} session
 * @param {() => EventInfo} latest
 * @param {AbortSignal} until
 */
export function entry(session, latest, until) {
  const leave = () => session.request({ type: "leave_event", event: latest().event });
  const playHere = () => session.identity.playHere();
  /** @param {(name: string) => string} value */
  async function enter(value) {
    await rename(session, value("name"));
    await join(session, latest());
  }
  /** @type {(text: string, control: HTMLElement) => HTMLElement} */
  const line = (text, control) => actions(h("p", "", text), control);
  const onCall = isArena(latest())
    ? "You are in. Your next race opens by itself."
    : "You are in. Each round opens by itself, unless you are in another race then.";
  const views = {
    outside: () =>
      form(
        "inline",
        enter,
        nameField(session),
        h("button", { type: "submit", class: "button gold" }, "Join the event"),
      ),
    full: () => h("p", "", "The event is full. You can watch it here."),
    waiting: () => line(onCall, button("Withdraw", leave)),
    in: () => line(onCall, button("Pause", leave)),
    paused: () =>
      line(
        "You are paused, and keep your points.",
        button("Come back", () => join(session, latest()), "gold"),
      ),
    elsewhere: () =>
      line("You are in, in another tab or on another device.", button("Play here", playHere)),
  };
  return live(
    session.changed,
    until,
    () => partOf(session, latest()),
    (part) => part && views[part](),
  );
}
