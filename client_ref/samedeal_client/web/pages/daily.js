// Where a shared daily leads: today's can be played here, and an earlier one from its leaderboard.

/** @import { Visit } from "../ui/routes.js" */

import { gameById } from "../games/registry.js";
import { chosenGame } from "../net/offered.js";
import { actions, link } from "../ui/controls.js";
import { dailyBoardPath, dailyTile } from "../ui/daily.js";
import { h } from "../ui/dom.js";
import { go, path } from "../ui/routes.js";

/** @param {Visit} visit */
export async function dailyPage({ session, args: [id, date], until }) {
  const game = id ? gameById(id) : chosenGame();
  const today = await session.request({ type: "get_daily", game: game.id });
  if (until.aborted) return null;
  if (date && date < today.date) {
    go(dailyBoardPath(game, date), true);
    return null;
  }
  return h(
    "div",
    "column narrow panel",
    h("h1", "", `Today's ${game.name} daily`),
    dailyTile(session, game, until),
    actions(
      link(dailyBoardPath(game, today.date), "Today's leaderboard"),
      link(path("rules", game.id), "How to play"),
    ),
  );
}
