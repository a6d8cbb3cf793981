/** @import { PastRace, Profile } from "#protocol" */
/** @import { Game } from "../games/position.js" */
/** @import { Visit } from "../ui/routes.js" */

import { GAMES } from "../games/registry.js";
import { button, link, pager, playerName, table } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { offsetOf, path, withQuery } from "../ui/routes.js";
import { openSettings } from "../ui/settings.js";
import { ratingChange } from "../ui/summary.js";
import {
  localDate,
  modeName,
  ordinal,
  outcomeName,
  plural,
  raceTime,
  ratingText,
} from "../ui/words.js";

const PAGE_SIZE = 15;

/**
 * @param {Profile} profile
 * @param {Game} game
 */
function record({ ratings, streaks, player }, game) {
  const rating = ratings.find((each) => each.game === game.id);
  const streak = streaks.find((each) => each.game === game.id);
  const view = { game: game.id, around: player.id, bots: player.bot ? 1 : 0 };
  const races = plural(rating?.races ?? 0, "rated race");
  return h(
    "section",
    "panel",
    h("h2", "", game.name),
    h(
      "dl",
      "figures",
      h(
        "div",
        "",
        h("dt", "", rating?.provisional ? "Provisional rating" : "Rating"),
        h("dd", "", rating ? ratingText(rating) : "None"),
        h("dd", "aside", rating?.races ? link(withQuery(path("boards"), view), races) : races),
      ),
      h(
        "div",
        "",
        h("dt", "", "Daily streak"),
        h("dd", "", plural(streak?.current ?? 0, "day")),
        h("dd", "aside", `Best: ${streak?.best ?? 0}`),
      ),
    ),
  );
}

/** @param {PastRace} race */
function historyRow(race) {
  const game = GAMES.find(({ id }) => id === race.game)?.name ?? race.game;
  const others = race.players > 2 && ` and ${race.players - 2} more`;
  return {
    cells: [
      [
        link(path("replay", race.race), modeName(race.mode)),
        race.opponent && [" with ", playerName(race.opponent), others],
        h("small", "", `${game} · ${localDate(race.ended_at)}`),
      ],
      [
        h("b", "", race.players > 1 ? ordinal(race.place) : "Solo"),
        h("small", "", ratingChange(race) || outcomeName(race.outcome)),
      ],
      [h("b", "", race.score), h("small", "", raceTime(race.time_ms))],
    ],
  };
}

/** @param {Visit} visit */
export async function profilePage({ session, args, query, until }) {
  if (!args[0]) await session.connection.identify();
  const [id, offset] = [args[0] || session.player?.id, offsetOf(query)];
  const profile = await session.request({
    type: "get_profile",
    player: id,
    offset,
    limit: PAGE_SIZE,
  });
  const own = profile.player.id === session.player?.id;
  const name = live(
    session.changed,
    until,
    () => (own && session.player) || profile.player,
    (player) => h("h1", "", playerName(player)),
  );
  return h(
    "div",
    "column",
    h(
      "div",
      "spread",
      h("div", "", name, h("p", "muted", `Here since ${localDate(profile.created_at)}`)),
      own && button("Rename", () => openSettings(session)),
    ),
    h(
      "div",
      "halves",
      GAMES.map((game) => record(profile, game)),
    ),
    h(
      "section",
      "panel",
      h("h2", "", "Races"),
      profile.total
        ? table("Races", ["Race", "#Place", "#Cards"], profile.races.map(historyRow))
        : h("p", "empty-note", "No finished races yet."),
      pager({ offset, size: PAGE_SIZE, total: profile.total }, (to) =>
        withQuery(path("player", ...args), { offset: to }),
      ),
    ),
  );
}
