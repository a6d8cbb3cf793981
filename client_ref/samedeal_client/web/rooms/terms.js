// A room's terms: showing them, asking for them, and changing them.

/** @import { Room, WatchingRoom } from "#protocol" */
/** @import { Session } from "../net/session.js" */

import { gameById } from "../games/registry.js";
import { field, form, openDialog, select, warning } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { CHOSEN_SEED, clock, OPEN_TABLE, plural } from "../ui/words.js";

const CLOCKS_S = [1, 2, 3, 5, 10, 15, 20, 30, 60].map((minutes) => minutes * 60);
const SEATS = Array.from({ length: 15 }, (_, index) => index + 2);

/** @typedef {Pick<Room, "game" | "seats" | "time_limit_s" | "open_table" | "host_plays">} Terms */

/** @param {Room | WatchingRoom} room */
export function roomTerms({ game, time_limit_s, chosen_seed, open_table }) {
  const terms = [gameById(game).name, time_limit_s && clock(time_limit_s * 1000), "unrated"];
  return [
    h("p", "muted", terms.filter(Boolean).join(" · ")),
    chosen_seed && warning(CHOSEN_SEED),
    open_table && warning(OPEN_TABLE),
  ];
}

/**
 * @param {Session} session
 * @param {Terms} terms
 */
export function termFields(session, { game, seats, time_limit_s }) {
  /** @type {[string, string][]} */
  const games = [...new Set([...session.games, gameById(game)])].map(({ id, name }) => [id, name]);
  /** @type {[number, string][]} */
  const counts = SEATS.map((count) => [count, String(count)]);
  /** @type {[number, string][]} */
  const clocks = [...new Set([...CLOCKS_S, time_limit_s ?? 60])]
    .sort((a, b) => a - b)
    .map((s) => [s, s % 60 ? clock(s * 1000) : plural(s / 60, "minute")]);
  const gameField = select("game", games, game);
  const clockField = select("clock", [["", "The usual"], ...clocks], `${time_limit_s}`);
  // A clock that suited one game says nothing about another.
  gameField.addEventListener("change", () => {
    if (clockField.value === `${time_limit_s}`) clockField.value = "";
  });
  return [
    field("Game", gameField),
    h(
      "div",
      "inline",
      field("Seats", select("seats", counts, `${seats}`)),
      field("Clock", clockField),
    ),
  ];
}

/**
 * @param {string} name
 * @param {string} label
 * @param {boolean} [checked]
 */
export const tick = (name, label, checked) =>
  h("label", "tick", h("input", { type: "checkbox", name, checked }), label);

/** @param {Terms} terms */
export const optionFields = ({ open_table, host_plays }) => [
  tick("open", OPEN_TABLE, open_table),
  tick("sit_out", "Host without playing", !host_plays),
];

/** @param {(name: string) => string} value Of a form with those fields. */
export const chosenTerms = (value) => ({
  game: value("game"),
  seats: Number(value("seats")),
  time_limit_s: Number(value("clock")) || undefined,
  open_table: !!value("open"),
  host_plays: !value("sit_out"),
});

/**
 * @param {Session} session
 * @param {Room} room
 */
export function openTerms(session, room) {
  /** @param {(name: string) => string} value */
  async function change(value) {
    const terms = chosenTerms(value);
    const { games } = await session.request({ type: "list_games" });
    terms.time_limit_s ??= games.find(({ id }) => id === terms.game)?.time_limit_s;
    // The room's own game may be one that is no longer on offer.
    const game = terms.game === room.game ? undefined : terms.game;
    await session.request({ type: "change_room", ...terms, game });
  }
  openDialog("Change the room", (close) =>
    form(
      "stack",
      (value) => change(value).then(close),
      termFields(session, room),
      optionFields(room),
      h("button", { type: "submit", class: "button primary" }, "Save"),
    ),
  );
}
