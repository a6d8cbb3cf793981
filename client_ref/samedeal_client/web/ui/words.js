// How numbers and the protocol's terms are put to a player.

/** @import { Record as RaceRecord } from "#protocol" */
/** @import { Game } from "../games/game.js" */

import { gameById } from "../games/registry.js";

/** @type {Record<string, string>} */
const MODES = {
  ranked: "Rated race",
  rematch: "Rematch",
  room: "Room race",
  daily: "Daily",
  past_daily: "Past daily",
  practice: "Practice",
  house: "House race",
  ghost: "Ghost race",
};

/** @type {Record<string, string>} */
const OUTCOMES = {
  cleared: "Cleared",
  stuck: "No moves left",
  stopped: "Stopped",
  timeout: "Out of time",
  absent: "Absent",
  beaten: "Beaten to it",
  move_limit: "Move limit",
  voided: "Called off",
};

export const LEVELS = ["easy", "medium", "hard"];

export const WINNABLE =
  "Every deal we choose is winnable with the whole deck known: our solver has found a way. " +
  "You must play before you have seen every card, and can't take a move back, so many races end " +
  "without a clear. They go to the higher score, then to whoever got there first.";
export const LAG_CREDIT =
  "Credit is time spent waiting on the network. It is already taken off a run's time.";
export const CHOSEN_SEED =
  "A player chose this deal's seed, so they may know the cards, and it may not be winnable.";
export const FROM_A_POSITION = "Practice from a position";
export const OPEN_TABLE = "Open table: anyone watching sees every board live.";

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} mode */
export const modeName = (mode) => MODES[mode] ?? capital(mode);

/** @param {string} outcome */
export const outcomeName = (outcome) => OUTCOMES[outcome] ?? capital(outcome);

/**
 * @param {number} count
 * @param {string} noun
 */
export const plural = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {Game} game In most, the score is the cards home.
 * @param {number} score
 */
export const scoreText = (game, score) =>
  game.worth ? plural(score, "point") : `${plural(score, "card")} home`;

/** @param {Game} game */
export const scoreName = (game) => (game.worth ? "Points" : "Cards");

/** @param {number} place */
export function ordinal(place) {
  const teen = Math.floor(place / 10) % 10 === 1;
  return `${place}${(!teen && ["th", "st", "nd", "rd"][place % 10]) || "th"}`;
}

/** @param {number} change */
export const signed = (change) => (change < 0 ? `−${-change}` : `+${change}`);

/** @param {{rating?: number | null, provisional?: boolean | null}} rated */
export const ratingText = ({ rating, provisional }) => `${rating}${provisional ? "?" : ""}`;

/** @param {number} ms As 4:07. */
export function clock(ms) {
  const seconds = Math.max(Math.floor(ms / 1000), 0);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {number} ms As 4:07.3. */
export const raceTime = (ms) => `${clock(ms)}.${Math.floor(ms / 100) % 10}`;

/** @param {number} ms As "0.42 s credit". */
export const lagCredit = (ms) => `${(Math.ceil(ms / 10) / 100).toFixed(2)} s credit`;

/** @param {number} ms As 5 h 12 min. */
export function hoursAndMinutes(ms) {
  const minutes = Math.max(Math.ceil(ms / 60_000), 0);
  return `${minutes >= 60 ? `${Math.floor(minutes / 60)} h ` : ""}${minutes % 60} min`;
}

/** @param {number} ms */
export const utcDate = (ms) => new Date(ms).toISOString().slice(0, 10);

/** @param {number} ms */
export const localDate = (ms) => new Date(ms).toLocaleDateString("en", { dateStyle: "medium" });

/** @param {number} ms */
export const localDateAndTime = (ms) =>
  new Date(ms).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });

/** @param {string} date A daily's, which is the same all over the world. */
export const dailyDate = (date) =>
  new Date(date).toLocaleDateString("en", { dateStyle: "medium", timeZone: "UTC" });

/** @param {RaceRecord} record Its game, mode and day. */
export function recordFacts({ game, mode, head_start, date, starts_at }) {
  const when = date ? dailyDate(date) : starts_at && localDate(starts_at);
  return [gameById(game).name, head_start ? FROM_A_POSITION : modeName(mode), when]
    .filter(Boolean)
    .join(" · ");
}

/**
 * @param {number} ms As the player's own clock shows it.
 * @param {boolean} [withDay]
 */
export const localTime = (ms, withDay) =>
  new Date(ms).toLocaleString([], {
    weekday: withDay ? "short" : undefined,
    hour: "numeric",
    minute: "2-digit",
  });
