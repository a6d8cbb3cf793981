// Why something failed, or how a run ended, in a player's words. The server's own sentences are
// written for programmers, and name fields and ids.

/** @import { Race } from "../net/race.js" */

import { Refusal } from "../net/connection.js";
import { plural } from "./words.js";

const NAME_RULE = "A name has 1 to 24 characters that can be seen.";
const NO_ROOM = "There is no room with that code. It may have closed.";
const NO_EVENT = "There is no event with that code. It may be too old.";
const NO_RACE = "There is no such race. The link may be cut short, or the race too old.";
const ODD = "The server didn't accept that. Check the link or what you typed.";

/** @type {Record<string, string>} By error code. */
const REFUSALS = {
  offline: "The server can't be reached.",
  not_loaded: "Part of this page hasn't loaded. Reload it when you are online.",
  unavailable: "The server is having trouble. Try again in a moment.",
  unsupported_protocol: "This page is out of date. Reload it.",
  hello_required: "You are playing in another tab or on another device.",
  seat_taken: "You are playing in another tab or on another device.",
  bad_token: "This server doesn't know that key. Copy the whole link again.",
  invite_required: "This server is private, so you need its invite key.",
  banned: "This player is banned from the server.",
  not_started: "The race hasn't started yet.",
  run_over: "Your run has ended.",
  bad_message: ODD,
  bad_seq: ODD,
  illegal_move: ODD,
};

/** @type {Record<string, string>} By request: when what it names is malformed, or isn't there. */
const MISSING = {
  set_name: NAME_RULE,
  join_room: NO_ROOM,
  watch_room: NO_ROOM,
  watch_event: NO_EVENT,
  watch: NO_RACE,
  get_replay: NO_RACE,
  race_ghost: NO_RACE,
  get_analysis: NO_RACE,
  practice_from: NO_RACE,
  rematch: NO_RACE,
  get_hint: NO_RACE,
  get_profile: "There is no such player. The link may be cut short.",
  get_leaderboard: "There is no such leaderboard, or that player isn't on it.",
  identify: REFUSALS.bad_token,
};

/** The server's sentences about a handle or a password are written for players. */
const ABOUT_AN_ACCOUNT = /^(register|recover|change_password|new_recovery_code|delete_account)$/;

/** @param {unknown} error */
export function messageOf(error) {
  if (!(error instanceof Refusal)) {
    // Pages throw plain errors with words for the player. Any other kind is a fault of ours.
    if (error instanceof Error && error.name === "Error") return error.message;
    console.error(error);
    return "Something went wrong on this page. Reload it.";
  }
  const { code, request = "", race, message } = error;
  if (code === "busy" && race) return "Finish or stop the race that you are in first.";
  if (code === "busy") return "You are still waiting for another race, or playing one.";
  if (ABOUT_AN_ACCOUNT.test(request) && code === "bad_message") return message;
  if (code === "bad_token" && request !== "identify") return "This device has been signed out.";
  const missing = ["bad_message", "not_found"].includes(code) && MISSING[request];
  return missing || (REFUSALS[code] ?? message);
}

/** @param {number} ms */
const seconds = (ms) => plural(Math.round(ms / 1000), "second");

/** @param {Race} race Said before the deal, if the race has the rule. */
export const firstMoveRule = ({ header: { first_move_by, starts_at } }) =>
  first_move_by
    ? `Make your first move within ${seconds(first_move_by - starts_at)}, or your run ends.`
    : null;

/** @param {Race} race */
function whyAbsent({ header: { first_move_by, reconnect_ms }, storedMoves }) {
  if (first_move_by && storedMoves === 0) {
    return "You made no first move in time, so your run ended.";
  }
  const away = reconnect_ms ? `for over ${seconds(reconnect_ms)}` : "for too long";
  return `You were disconnected ${away}, so your run ended with the score that it had.`;
}

/**
 * Why our run ended, unless the player ended it, and what of it didn't count.
 * @param {Race} race
 */
export function whyEnded(race) {
  if (race.end?.voided) return [];
  /** @type {Record<string, string>} */
  const reasons = {
    stuck: "No legal move was left.",
    timeout: "The clock ran out.",
    beaten: "Your opponent cleared the deal first.",
    move_limit: "Your run reached the most moves that one may have.",
    absent: whyAbsent(race),
    stopped: race.end?.ended_by_host?.includes(race.me ?? "")
      ? "The host ended your run, with the score that it had."
      : "",
  };
  const lost = race.lostMoves;
  const moves = lost > 1 ? plural(lost, "move") : "move";
  return [
    reasons[race.progressOf(race.me ?? "").outcome ?? ""] || null,
    lost > 0 && `Your last ${moves} didn't reach the server in time, and didn't count.`,
  ].filter((sentence) => typeof sentence === "string");
}

/** @type {Record<string, string>} */
const UNRATED = {
  outage: "the server was down for a while during it",
  not_dealt: "one of you lost the connection before the cards were dealt",
};

/**
 * What the standings alone don't tell.
 * @param {Pick<Race, "end" | "me">} race A finished one.
 */
export function whyResult({ end, me }) {
  if (end?.voided) return [end.voided];
  const [first, second, third] = end?.standings ?? [];
  const because = end?.unrated_because;
  const rival = me && second && !third ? (first.player.id === me ? second : first) : null;
  const level = second && first.score === second.score && first.place !== second.place;
  return [
    rival?.outcome === "absent" && "Your opponent didn't start in time, or lost their connection.",
    level && "With equal scores, whoever got there first wins.",
    !!end?.daily &&
      end.daily.rank === null &&
      "The operator has struck this result from the leaderboard.",
    because && `The race is unrated${because in UNRATED ? `, because ${UNRATED[because]}` : ""}.`,
  ].filter((sentence) => typeof sentence === "string");
}
