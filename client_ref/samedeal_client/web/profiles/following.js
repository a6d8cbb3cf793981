// Following players, to see the boards among them.

/** @import { Player } from "#protocol" */
/** @import { Session } from "../net/session.js" */

import { liveAnswer } from "../ui/answer.js";
import { actions, button, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { playerName } from "../ui/players.js";
import { path, withQuery } from "../ui/routes.js";

/**
 * @param {Session} session
 * @param {Player} player
 * @param {boolean} followed
 * @param {() => Promise<void>} changed
 */
export function followButton(session, player, followed, changed) {
  async function toggle() {
    if (!session.player) await session.identity.takeSeat();
    await session.request({ type: followed ? "unfollow" : "follow", player: player.id });
    await changed();
  }
  return followed ? button("Unfollow", toggle) : button("Follow", toggle, "primary");
}

/**
 * For the player's own profile. It shows once they follow someone.
 * @param {Session} session
 * @param {AbortSignal} until
 */
export function followedPanel(session, until) {
  /** @type {(board: string, label: string) => HTMLElement} */
  const among = (board, label) =>
    link(withQuery(path("boards"), { board, followed: 1 }), label, "button");
  return liveAnswer(
    session.read({ type: "list_followed" }, until),
    ({ players }) =>
      players.length > 0 &&
      h(
        "section",
        "panel",
        h("h2", "", "Players you follow"),
        h(
          "ul",
          "followed",
          players.map((player) => h("li", "", playerName(player, { linked: true }))),
        ),
        actions(among("daily", "Daily among them"), among("established", "Ratings among them")),
      ),
  );
}
