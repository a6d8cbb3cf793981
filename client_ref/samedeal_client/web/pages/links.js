// Pages that a link from elsewhere opens: a run to race, a player's key, a server's invitation.

/** @import { Visit } from "../ui/routes.js" */

import { gameById } from "../games/registry.js";
import { askApart } from "../net/connection.js";
import { recall, remember, rememberInTab } from "../net/saved.js";
import { actions, button, form, link, message, playerName, warning } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { offerLesson } from "../ui/games.js";
import { go, path } from "../ui/routes.js";
import { nameField, rename } from "../ui/settings.js";
import { CHOSEN_SEED, raceTime, scoreText } from "../ui/words.js";

/** @param {Visit} visit */
export async function ghostPage({ session, args: [race = "", player] }) {
  const { record } = await session.request({ type: "get_replay", race });
  const run = player ? record.runs.find((each) => each.player.id === player) : record.runs[0];
  if (!run) throw new Error("That player had no run in this race. The link may be cut short.");
  const game = gameById(record.game);
  const feat = `${scoreText(game, run.score)} in ${raceTime(run.time_ms)}`;
  /** @param {(name: string) => string} value */
  async function start(value) {
    await rename(session, value("name"));
    if (await offerLesson(game))
      await session.start({ type: "race_ghost", race, player: run?.player.id });
  }
  return h(
    "div",
    "column narrow panel",
    h("h1", "", "Can you beat this run?"),
    h(
      "p",
      "",
      h("b", "", playerName(run.player)),
      ` got ${feat} at ${game.name}. Race the recording on the same deal, unrated.`,
    ),
    record.chosen_seed && warning(CHOSEN_SEED),
    form(
      "stack",
      start,
      !recall("name") && nameField(session),
      h("button", { type: "submit", class: "button primary big" }, "Race the ghost"),
    ),
    actions(link(path("rules", game.id), "How to play")),
  );
}

/** @param {Visit} visit */
export function keyPage({ args: [token = ""] }) {
  // The key is a secret, and has no business in the address bar or under the Back button.
  history.replaceState(null, "", path("key"));
  if (!token) throw new Error("This link has no key in it. Copy it again from Settings.");
  async function adopt() {
    // A connection is one player's, so the key is tried on another.
    const { player } = await askApart({ type: "identify", token });
    remember("token", token);
    remember("name", player?.name);
    rememberInTab("client", undefined);
    history.replaceState(null, "", path());
    location.reload();
  }
  const replacing = recall("token") && recall("token") !== token;
  const loss =
    " This browser's present player is forgotten: to keep them, first copy their own link from Settings.";
  return message(
    "Bring your player here",
    `This link holds a player's key, with their ratings and streaks.${replacing ? loss : ""}`,
    button("Play as that player", adopt, "primary"),
    link(path(), "Cancel", "button"),
  );
}

/** An invite key is any text, so it is read from the whole address. */
export function invitePage() {
  remember("invite", location.hash);
  go(path(), true);
  return null;
}
