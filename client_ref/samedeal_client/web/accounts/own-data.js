// Downloading a player's data, and deleting it.

/** @import { Player } from "#protocol" */
/** @import { Session } from "../net/session.js" */

import { actions, button, openDialog } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { utcDate } from "../ui/words.js";
import { knownHandle, passwordField, passwordForm } from "./fields.js";
import { leave } from "./switching.js";

/** @param {Session} session */
async function downloadData(session) {
  let page = await session.request({ type: "export_data" });
  const { data } = page;
  // By race, since one that ends meanwhile pushes another onto two pages.
  const [races, replays] = [new Map(), new Map()];
  while (page.next) {
    page = await session.request({ type: "export_data", cursor: page.next });
    for (const past of page.races) races.set(past.race, past);
    for (const record of page.replays) replays.set(record.race, record);
  }
  const whole = { ...data, races: [...races.values()], replays: [...replays.values()] };
  download(`samedeal-${utcDate(Date.now())}.json`, JSON.stringify(whole), "application/json");
}

/**
 * @param {Session} session
 * @param {Player} player
 */
function askToDelete(session, { handle }) {
  /** @param {string} [password] */
  const erase = (password) => leave(session, { type: "delete_account", password });
  openDialog("Delete your player?", (close) => [
    h(
      "p",
      "",
      "Your ratings, streaks and history go for good. Others' replays show an anonymous player.",
    ),
    handle
      ? passwordForm(
          "Delete for good",
          (value) => erase(value("current-password")),
          knownHandle(handle),
          passwordField("Password", "current-password"),
        )
      : actions(
          button("Keep my player", close, "primary"),
          button("Delete for good", () => erase()),
        ),
  ]);
}

/**
 * @param {Session} session
 * @param {Player} player
 */
export const dataPanel = (session, player) =>
  h(
    "section",
    "panel",
    h("h2", "", "Your data"),
    h("p", "", "The download is one JSON file, with your ratings, your history and your replays."),
    actions(
      button("Download my data", () => downloadData(session)),
      button("Delete my player", () => askToDelete(session, player), "linklike"),
    ),
  );
