// Pages that a link from elsewhere opens: a run to race, and a server's invitation.

/** @import { Visit } from "../ui/routes.js" */

import { gameById } from "../games/registry.js";
import { recall, remember } from "../net/saved.js";
import { actions, form, link, warning } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { offerLesson } from "../ui/games.js";
import { playerName } from "../ui/players.js";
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

/** An invite key is any text, so it is read from the whole address. */
export function invitePage() {
  remember("invite", location.hash);
  go(path(), true);
  return null;
}
