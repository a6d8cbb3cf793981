// The one thing that most needs the player's attention, with the deadline that it carries. The
// banner, the head of the table and any open dialog all show it.

/** @import { Race } from "../net/race.js" */
/** @import { Session } from "../net/session.js" */

import { aboutEvent } from "../events/racing.js";
import { aboutRematch, answerButtons } from "../rooms/rematch.js";
import { button, link } from "./controls.js";
import { h, live, setText } from "./dom.js";
import { currentRoute, go, path } from "./routes.js";
import { clock } from "./words.js";

/** From here on, the clock is news in a dialog too. */
const CLOCK_NEARLY_OUT_MS = 30_000;
/** An idle player is warned this long before the host can end their run. */
const IDLE_WARNING_MS = 10_000;

/**
 * @typedef {object} Notice
 * @property {string} text The time left until `due` follows it.
 * @property {number} [due] On the server's clock.
 * @property {boolean} [urgent]
 * @property {string} [href] Where to go back to.
 * @property {boolean} [playHere] Whether going back takes the seat from another tab.
 * @property {string} [rematch] The race of which one is offered.
 */

/** @param {Race} race */
const firstMoveDue = ({ run, header }) => (run?.seq === 0 && header.first_move_by) || undefined;

/**
 * @param {Session} session
 * @returns {Notice | false}
 */
function aboutConnection({ connection: { status, silent, stalled, heardAt }, current }) {
  if (stalled) return { text: "The server can't store moves just now. Retrying…", urgent: true };
  if (status !== "lost" && !silent) return false;
  const text = "Connection lost. Reconnecting…";
  const { reconnect_ms, ends_at = Infinity } = current?.header ?? {};
  if (!current || !reconnect_ms) return { text, urgent: true };
  // The server counts from when it notices, which is later, so this is the least time that is left.
  const due = Math.min(heardAt + reconnect_ms, firstMoveDue(current) ?? Infinity, ends_at);
  return { text: "Connection lost. Time left to reconnect:", due, urgent: true };
}

/**
 * @param {Race} race
 * @returns {Notice | false}
 */
function aboutIdling({ header, movedAt, connection }) {
  if (!header.idle_ms) return false;
  const due = Math.max(movedAt, header.starts_at) + header.idle_ms;
  const left = due - connection.now();
  if (left <= 0) return { text: "Move, or the host may end your run." };
  return left < IDLE_WARNING_MS && { text: "Move, or the host may end your run in", due };
}

/**
 * @param {Session} session
 * @param {string | false} shown The race whose page is open.
 * @returns {Notice | false}
 */
function aboutRun({ racing }, shown) {
  if (!racing) return false;
  const href = shown === racing.id ? undefined : path("race", racing.id);
  const due = firstMoveDue(racing);
  if (due && !racing.run?.made) {
    return { text: "Move, or your run ends in", due, urgent: true, href };
  }
  const idle = aboutIdling(racing);
  if (idle) return { ...idle, urgent: true, href };
  const text = "You have a run in progress. Time left:";
  return !!href && { text, due: racing.header.ends_at, href };
}

/**
 * @param {Session} session
 * @param {string | false} shown
 * @returns {Notice | false}
 */
function aboutResult({ races }, shown) {
  const news = [...races.values()]
    .reverse()
    .find((race) => race.end && race.unseen && !race.header.event);
  if (!news || news.id === shown) return false;
  const text = news.end?.daily ? "Your daily has ended." : "Your race has finished.";
  return { text, href: path("race", news.id) };
}

/**
 * @param {Session} session
 * @returns {Notice | false}
 */
export function attention(session) {
  const { identity, current, racing } = session;
  const { name, args } = currentRoute();
  const shown = name === "race" && args[0];
  const { race, room, connected } = identity.elsewhere ?? {};
  const code = session.room?.code ?? room;
  const inRoom = !!code && !(["room", "watch"].includes(name) && args.includes(code));
  const where = connected
    ? "are playing in another tab or on another device"
    : "have a run in progress";
  return (
    (identity.banned && { text: "This player is banned from the server." }) ||
    aboutConnection(session) ||
    aboutRun(session, shown) ||
    (!!race &&
      race !== shown &&
      !(name === "watch" && args[0] && connected) && {
        text: `You ${where}.`,
        href: path("race", race),
        playHere: true,
      }) ||
    (!racing && shown !== session.rematch?.race && name !== "room" && aboutRematch(session)) ||
    (!racing && aboutResult(session, shown)) ||
    (!!current &&
      current.id !== shown && {
        text: "You have a run in progress.",
        href: path("race", current.id),
      }) ||
    aboutEvent(session) ||
    (inRoom && !shown && { text: `You are in room ${code}.`, href: path("room", code) })
  );
}

/**
 * The deadline that will next cost the player something.
 * @param {Session} session
 * @returns {Notice | false}
 */
export function nextDeadline(session) {
  const notice = attention(session);
  if (notice !== false && notice.urgent) return notice;
  const { current, connection } = session;
  const due = current?.header.ends_at;
  const near = !!due && due - connection.now() < CLOCK_NEARLY_OUT_MS;
  return near && { text: "The clock runs out in", due, urgent: true };
}

/** @param {Session} session Bring every notice's time left up to date. */
export function showTimesLeft({ connection }) {
  for (const timer of document.querySelectorAll("[data-due]")) {
    setText(timer, clock(Number(timer.getAttribute("data-due")) - connection.now() + 999));
  }
}

/**
 * @param {Session} session
 * @param {Notice} notice
 */
export function noticeLine(session, { text, due, urgent, href, playHere, rematch }) {
  const left = due && clock(due - session.connection.now() + 999);
  const back = () => session.identity.playHere().then(() => go(href ?? path()));
  return h(
    "p",
    urgent ? "notice urgent" : "notice",
    h("span", "", text, due && [" ", h("b", { "data-due": due, "aria-live": "off" }, left)]),
    href && (playHere ? button("Play here", back, "primary") : link(href, "Go back to it")),
    rematch && answerButtons(session, rematch),
  );
}

/**
 * @param {Session} session
 * @param {AbortSignal} until
 */
export const liveNotice = (session, until) =>
  live(
    session.changed,
    until,
    () => attention(session),
    (notice) => notice && noticeLine(session, notice),
  );
