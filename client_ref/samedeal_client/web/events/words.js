// An event's terms and its state, in a player's words.

/** @import { EventHeader, EventInfo } from "#protocol" */

import { GAMES } from "../games/registry.js";
import { playerLabel } from "../ui/players.js";
import { clock, hoursAndMinutes, ordinal, plural } from "../ui/words.js";
import { isArena } from "./known.js";

export const MOST_PLAYERS = 500;
/** A round that is this late is waiting for players. */
const OVERDUE_MS = 5000;
/** A round that would go on without the organiser is counted down from here. */
const SOON_MS = 180_000;
const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** @type {Record<string, string>} By format. */
export const SCORING = {
  rounds:
    "In each round everyone races the same deal. You get 2 points for each player you beat and " +
    "1 for each tie; a missed round gives none.",
  arena:
    "After each race you are paired again, near you in the standings. A win gives 2 points and a " +
    "draw 1, doubled after two wins in a row. Stopping within 10 moves earns nothing.",
};
export const OPEN_EVENT_TABLE = "Open table: the projector shows the leaders' boards live.";

/** @param {string} id */
export const gameName = (id) => GAMES.find((game) => game.id === id)?.name ?? id;

/**
 * @param {EventHeader} event
 * @param {number} round From 1.
 */
export const gameOfRound = ({ games }, round) => games[(round - 1) % games.length];

/**
 * @param {EventHeader} event
 * @param {number} round
 */
export const roundName = (event, round) =>
  isArena(event) ? "Arena" : `Round ${round} of ${event.rounds}`;

/** @param {EventInfo} event How many of its rounds have been played to the end. */
export const roundsPlayed = ({ standings }) => standings[0]?.by_round.length ?? 0;

/** @param {EventHeader} event */
export const formatName = (event) =>
  isArena(event) ? `${event.minutes}-minute arena` : plural(event.rounds ?? 0, "round");

/** @param {number} ms In the viewer's own zone, which it names. */
export const localMoment = (ms) =>
  new Date(ms).toLocaleString([], {
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });

/** @param {number} ms */
export function timeLeft(ms) {
  if (ms >= 2 * DAY_MS) return plural(Math.round(ms / DAY_MS), "day");
  return ms >= HOUR_MS ? hoursAndMinutes(ms) : clock(ms + 999);
}

/** @param {EventInfo} event A finished one. */
function verdict({ cancelled, round, standings }) {
  if (cancelled) return round ? "This event was called off." : "This event didn't take place.";
  const winners = standings.filter(({ rank, played }) => rank === 1 && played);
  if (winners.length === 1) return `${playerLabel(winners[0].player)} won.`;
  return winners.length ? `${winners.length} players share first place.` : "No race counted.";
}

/**
 * What is happening, or happens next. The time left until `due` follows the text.
 * @param {EventInfo} event
 * @param {number} now
 * @returns {{text: string, due?: number | null}}
 */
export function situation(event, now) {
  const { state, round, size, total, starts_at, next_at, ends_at } = event;
  if (state === "finished") return { text: verdict(event) };
  const dealAt = state === "open" ? starts_at : next_at;
  if (dealAt && now - dealAt > OVERDUE_MS) return { text: "It goes on when two players are here." };
  if (state === "open") {
    if (starts_at) return { text: "It starts in", due: starts_at };
    if (size === MOST_PLAYERS) return { text: "It starts when the organiser is ready." };
    return { text: `It starts with ${plural(size - total, "more player")}.` };
  }
  if (isArena(event)) {
    if (ends_at && ends_at > now) return { text: "The arena ends in", due: ends_at };
    return { text: "Time is up. The races under way are played out, and count." };
  }
  if (event.racing) return { text: `${roundName(event, round)} ends within`, due: ends_at };
  if (round === event.rounds) return { text: "The last round has ended." };
  const next = roundName(event, round + 1);
  const soon = event.pause_s != null || (!!next_at && next_at - now < SOON_MS);
  if (soon) return { text: `${next} starts in`, due: next_at };
  return { text: `${next} starts when the organiser is ready.` };
}

/** @param {EventInfo} event Where we stand in it, once that means something. */
export function ownPlace({ own, total, state }) {
  if (!own?.played) return null;
  const place = `${ordinal(own.rank)} of ${total}, with ${plural(own.points, "point")}.`;
  if (state === "finished") return `You came ${place}`;
  return `You are ${place}${own.doubled ? " Your next race counts double." : ""}`;
}
