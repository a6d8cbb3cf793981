// What each mode of race allows and counts for. samedeal_protocol/modes.py explains the flags.
// Written by `python -m samedeal_protocol.spec`: don't edit.

/** @typedef {"rated" | "daily" | "listed" | "sealed" | "proved" | "countdown" | "clear_beats" | "first_move_due" | "presence_due" | "ends_if_idle" | "outage_pauses" | "undo" | "yields" | "rematch" | "kept_if_played" | "counted"} Flag */

/** @type {Map<string, Flag[]>} */
// biome-ignore format: one row for each mode
const MODES = new Map([
  ["ranked", ["clear_beats", "countdown", "counted", "first_move_due", "listed", "presence_due", "proved", "rated", "rematch"]],
  ["rematch", ["clear_beats", "countdown", "counted", "listed", "presence_due", "proved", "rematch"]],
  ["room", ["clear_beats", "countdown", "counted", "ends_if_idle", "presence_due", "rematch"]],
  ["house", ["clear_beats", "countdown", "counted", "listed", "presence_due", "proved"]],
  ["ghost", ["clear_beats", "countdown", "presence_due"]],
  ["event", ["countdown", "counted", "ends_if_idle", "presence_due", "proved", "sealed"]],
  ["daily", ["counted", "daily", "outage_pauses", "proved", "sealed"]],
  ["past_daily", ["proved"]],
  ["practice", ["kept_if_played", "undo", "yields"]],
]);

/**
 * A mode that this release doesn't know has no flags.
 * @param {string | null | undefined} mode
 * @param {Flag} flag
 */
export const hasFlag = (mode, flag) => MODES.get(mode ?? "")?.includes(flag) ?? false;
