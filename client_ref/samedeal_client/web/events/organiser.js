// What only an event's organiser can do.

/** @import { ClientMessage, EventInfo, Player } from "#protocol" */
/** @import { Session } from "../net/session.js" */
/** @import { Content } from "../ui/dom.js" */

import { actions, button, iconButton, openDialog } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { playerLabel, playerName } from "../ui/players.js";
import { isArena } from "./known.js";

/**
 * @param {Session} session
 * @param {EventInfo} event
 */
export const organising = ({ player }, { organiser, state }) =>
  !!player && player.id === organiser?.id && state !== "finished";

/**
 * @param {Session} session
 * @param {string} deed
 * @param {Content} consequence
 * @param {ClientMessage} request
 */
function confirm(session, deed, consequence, request) {
  openDialog(`${deed}?`, (close) => [
    h("p", "", consequence),
    actions(
      button(deed, () => session.request(request).then(close), "primary"),
      button("Go back", close),
    ),
  ]);
}

/**
 * @param {Session} session
 * @param {string} event
 * @param {Player} player
 */
export const removeButton = (session, event, player) =>
  iconButton("close", `Remove ${playerLabel(player)}`, () =>
    confirm(
      session,
      "Remove the player",
      [playerName(player), " leaves the standings, and can't join again."],
      { type: "remove_entrant", event, player: player.id },
    ),
  );

/** @param {EventInfo} event */
function nextStart(event) {
  if (isArena(event)) return event.state === "open" && "Start the arena";
  return !event.racing && event.round !== event.rounds && `Start round ${event.round + 1}`;
}

/**
 * @param {Session} session
 * @param {() => EventInfo} latest
 * @param {AbortSignal} until
 * @param {{cancellable?: boolean}} [options]
 */
export function organiserControls(session, latest, until, { cancellable } = {}) {
  const { event } = latest();
  const start = () => session.request({ type: "start_event", event });
  const endRound = () => session.request({ type: "end_round", event });
  const cancel = () =>
    confirm(session, "Cancel the event", "It ends for everyone. Races under way don't count.", {
      type: "cancel_event",
      event,
    });
  return live(
    session.changed,
    until,
    () =>
      organising(session, latest()) && {
        starting: latest().total > 1 && nextStart(latest()),
        inRound: latest().racing && !isArena(latest()),
      },
    (can) =>
      can &&
      actions(
        can.starting && button(can.starting, start, "primary"),
        can.inRound && button("End the round", endRound),
        cancellable && button("Cancel the event", cancel, "linklike"),
      ),
  );
}
