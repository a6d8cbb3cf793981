// Pages that a link from elsewhere opens: a run to race, a player's key, a server's invitation.

/** @import { Visit } from "../ui/routes.js" */

import { gameById } from "../games/registry.js";
import { tryToken } from "../net/connection.js";
import { recall, remember } from "../net/saved.js";
import { button, link, message, playerName } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { go, path } from "../ui/routes.js";
import { plural, raceTime } from "../ui/words.js";

/** @param {Visit} visit */
export async function ghostPage({ session, args: [race = "", player] }) {
  const { record } = await session.request({ type: "get_replay", race });
  const run = player ? record.runs.find((each) => each.player.id === player) : record.runs[0];
  if (!run) throw new Error("That player had no run in this race.");
  const feat = `${plural(run.score, "card")} home in ${raceTime(run.time_ms)}`;
  const start = () => session.start({ type: "race_ghost", race, player: run.player.id });
  return message(
    "Can you beat this run?",
    [
      h("b", "", playerName(run.player)),
      ` got ${feat} at ${gameById(record.game).name}. Race the recording on the same deal, unrated.`,
    ],
    button("Race the ghost", start, "primary big"),
    link(path("rules"), "How to play"),
  );
}

/** @param {Visit} visit */
export function keyPage({ args: [token = ""] }) {
  // The key is a secret, and has no business in the address bar or under the Back button.
  history.replaceState(null, "", path("key"));
  if (!token) throw new Error("This link has no key in it. Copy it again from Settings.");
  async function adopt() {
    const { player } = await tryToken(token);
    remember("token", token);
    remember("name", player.name);
    history.replaceState(null, "", "#/");
    location.reload();
  }
  const replacing = recall("token") && recall("token") !== token;
  const loss =
    " This browser's present player is forgotten: to keep them, first copy their own link from Settings.";
  return message(
    "Bring your player here",
    `This link holds a player's key, with their ratings and streaks.${replacing ? loss : ""}`,
    button("Play as that player", adopt, "primary"),
    link("#/", "Cancel", "button"),
  );
}

/** @param {Visit} visit */
export function invitePage({ args: [key] }) {
  remember("invite", key);
  go("#/", true);
  return null;
}
