/** @import { PastRace, Profile } from "#protocol" */
/** @import { Game } from "../games/game.js" */
/** @import { Visit } from "../ui/routes.js" */

import { hasFlag } from "../games/modes.js";
import { GAMES } from "../games/registry.js";
import { chosenGame } from "../net/offered.js";
import { liveAnswer } from "../ui/answer.js";
import { button, link, pager, playerName, table } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { lacking } from "../ui/ratings.js";
import { go, lastOffset, offsetOf, path, withQuery } from "../ui/routes.js";
import { openSettings } from "../ui/settings.js";
import { ratingChange } from "../ui/summary.js";
import {
  dailyDate,
  localDate,
  modeName,
  ordinal,
  outcomeName,
  plural,
  raceTime,
  ratingText,
  utcDate,
} from "../ui/words.js";

const PAGE_SIZE = 15;

/**
 * Those with a rating or a streak. For a newcomer, it is the one that the home page has chosen.
 * @param {Profile} profile
 */
function gamesPlayed({ ratings, streaks }) {
  const lines = [...ratings.filter(({ races }) => races), ...streaks.filter(({ best }) => best)];
  const played = GAMES.filter(({ id }) => lines.some(({ game }) => game === id));
  return played.length ? played : [chosenGame()];
}

/**
 * @param {Profile} profile
 * @param {Game} game
 */
function record({ ratings, streaks, player, needs }, game) {
  const rating = ratings.find((each) => each.game === game.id);
  const streak = streaks.find((each) => each.game === game.id);
  const need = needs?.[game.id];
  const board = need ? "rating" : "established";
  const view = { game: game.id, board, around: player.id, bots: player.bot ? 1 : 0 };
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
    need && h("p", "muted", `Needs ${lacking(need)} to be established.`),
  );
}

/** @param {PastRace} race */
function historyRow(race) {
  const game = GAMES.find(({ id }) => id === race.game)?.name ?? race.game;
  // Release 1.0.0 kept no date with a daily.
  const date = race.date ?? (hasFlag(race.mode, "daily") && utcDate(race.ended_at));
  const day = date ? dailyDate(date) : localDate(race.ended_at);
  const others = race.players > 2 && ` and ${race.players - 2} more`;
  return {
    cells: [
      [
        link(path("replay", race.race), modeName(race.mode)),
        race.opponent && [" with ", playerName(race.opponent), others],
        h("small", "", `${game} · ${day}`),
        race.struck && h("small", "", "The operator struck this result from the leaderboards."),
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
  await session.connection.opened();
  if (!args[0] && !session.player) await session.identity.takeSeat();
  const [player, offset] = [args[0] || session.player?.id, offsetOf(query)];
  const reading = session.read({ type: "get_profile", player, offset, limit: PAGE_SIZE }, until);
  /** @param {number} to */
  const address = (to) => withQuery(path("player", ...args), { offset: to });
  const { total } = await reading.first();
  if (offset && offset >= total && !until.aborted) {
    go(address(lastOffset(total, PAGE_SIZE)), true);
    return null;
  }
  /** @param {Profile} profile */
  const draw = (profile) => [
    h(
      "div",
      "spread",
      h(
        "div",
        "",
        h("h1", "", playerName(profile.player)),
        h("p", "muted", `Here since ${localDate(profile.created_at)}`),
      ),
      player === session.player?.id && button("Rename", () => openSettings(session)),
    ),
    h(
      "div",
      "halves",
      gamesPlayed(profile).map((game) => record(profile, game)),
    ),
    h(
      "section",
      "panel",
      h("h2", "", "Races"),
      profile.total
        ? table("Races", ["Race", "#Place", "#Score"], profile.races.map(historyRow))
        : h("p", "empty-note", "No finished races yet."),
      pager({ offset, size: PAGE_SIZE, total: profile.total }, address),
    ),
  ];
  return h("div", "column", liveAnswer(reading, draw));
}
