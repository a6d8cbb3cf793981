// Making this browser another player's. A connection is one player's, so it ends in a reload.

/** @import { ClientMessage, Player } from "#protocol" */
/** @import { Session } from "../net/session.js" */

import { recall, remember, rememberInTab } from "../net/saved.js";
import { actions, button, copyable, link, openDialog } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { fullLink, path } from "../ui/routes.js";
import { plural } from "../ui/words.js";

/** @param {{token?: string, player?: Player | null}} next */
export function keepPlayer({ token, player }) {
  remember("token", token);
  remember("name", player?.name);
  remember("hasAccount", player?.handle ? true : undefined);
  rememberInTab("client", undefined);
}

export function startAgain() {
  history.replaceState(null, "", path());
  location.reload();
}

/**
 * Make a request that ends this tab's token. Another tab may have given the browser another
 * player, who stays.
 * @param {Session} session
 * @param {Extract<ClientMessage, {type: "sign_out" | "delete_account"}>} request
 */
export async function leave(session, request) {
  const { token } = session.identity;
  await session.request(request);
  if ((recall("token") ?? token) === token) keepPlayer({});
  startAgain();
}

/**
 * Whether to go on. A guest with results is asked, since their token is the only way back to them.
 * @param {Session} session
 * @returns {Promise<boolean>}
 */
export async function mayReplacePlayer(session) {
  await session.connection.opened();
  const { player, identity } = session;
  if (!player || player.handle) return true;
  const { total } = await session.request({ type: "get_profile", limit: 1 });
  if (!total) return true;
  return new Promise((resolve) => {
    const dialog = openDialog("Leave this guest behind?", (close) => [
      h(
        "p",
        "",
        "This browser plays as ",
        h("bdi", "", player.name),
        `, with ${plural(total, "race")} that won't come along. This link is the only way back:`,
      ),
      copyable("The guest's private link", fullLink(path("key", identity.token ?? ""))),
      actions(
        button("Leave them behind", () => [resolve(true), close()], "primary"),
        link(path("account"), "Claim them instead", "button"),
      ),
    ]);
    dialog.addEventListener("close", () => resolve(false));
  });
}
