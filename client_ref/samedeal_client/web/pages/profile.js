/** @import { PastRace, Profile } from "#protocol" */
/** @import { Game } from "../games/game.js" */
/** @import { Visit } from "../ui/routes.js" */

import { hasFlag } from "../games/modes.js";
import { GAMES } from "../games/registry.js";
import { chosenGame } from "../net/offered.js";
import { dailyCalendar } from "../profiles/calendar.js";
import { figures, recordWords } from "../profiles/figures.js";
import { followButton, followedPanel } from "../profiles/following.js";
import { ratingGraph } from "../profiles/graph.js";
import { liveAnswer } from "../ui/answer.js";
import { actions, button, link, pager, select, table } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { csvButton, exportsLine } from "../ui/exports.js";
import { playerName } from "../ui/players.js";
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
  raceTime,
  utcDate,
} from "../ui/words.js";

const PAGE_SIZE = 15;

/**
 * The most played first. For a newcomer, it is the one that the home page has chosen.
 * @param {Profile} profile
 */
function gamesPlayed({ ratings, streaks, totals = [] }) {
  const lines = [
    ...[...totals].sort((a, b) => b.runs - a.runs),
    ...ratings.filter(({ races }) => races),
    ...streaks.filter(({ best }) => best),
  ];
  const played = lines.flatMap(({ game }) => GAMES.filter(({ id }) => id === game));
  return played.length ? [...new Set(played)] : [chosenGame()];
}

/**
 * @param {Profile} profile With the game's `trend`.
 * @param {Game} game
 * @param {(game: string) => void} choose
 * @param {{month?: number}} place
 */
function gamePanel(profile, game, choose, place) {
  const games = [...new Set([...gamesPlayed(profile), game])];
  const picker = select(
    "game",
    games.map(({ id, name }) => [id, name]),
    game.id,
  );
  picker.ariaLabel = "Game";
  picker.addEventListener("change", () => choose(picker.value));
  const { ratings = [], dailies = [] } = profile.trend ?? {};
  const need = profile.needs?.[game.id];
  return h(
    "section",
    "panel",
    h("h2", games.length > 1 ? "unseen" : "", game.name),
    games.length > 1 && h("div", "spread", picker),
    figures(profile, game),
    need && h("p", "muted", `Needs ${lacking(need)} to be established.`),
    ratings.length > 1 && [h("hr"), h("h3", "", "Rating"), ratingGraph(ratings)],
    dailies.length > 0 && [h("hr"), dailyCalendar(game, profile.player, dailies, place)],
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
        race.opponent && [" with ", playerName(race.opponent, { linked: true }), others],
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
  const game =
    GAMES.find(({ id }) => id === query.get("game")) ??
    gamesPlayed(await session.request({ type: "get_profile", player, limit: 1 }))[0];
  const asked = { player, offset, limit: PAGE_SIZE, game: game.id };
  const reading = session.read({ type: "get_profile", ...asked }, until);
  /** @type {(to: number, shown?: string | null) => string} */
  const address = (to, shown = query.get("game")) =>
    withQuery(path("player", ...args), { game: shown, offset: to });
  const { total, player: whose } = await reading.first();
  if (offset && offset >= total && !until.aborted) {
    go(address(lastOffset(total, PAGE_SIZE)), true);
    return null;
  }
  const isOwn = () => whose.id === session.player?.id;
  const followed = isOwn() && followedPanel(session, until);
  const calendarPlace = {};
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
      isOwn()
        ? actions(
            button("Rename", () => openSettings(session)),
            link(
              path("account"),
              profile.player.handle ? "Account" : "Claim your player",
              "button",
            ),
          )
        : followButton(session, profile.player, !!profile.followed, () => reading.refresh()),
    ),
    profile.head_to_head &&
      h("p", "verdict", h("b", "", "You against them: "), recordWords(profile.head_to_head)),
    gamePanel(profile, game, (id) => go(address(offset, id), true), calendarPlace),
    followed,
    h(
      "section",
      "panel",
      h("h2", "", "Races"),
      profile.total
        ? table("Races", ["Race", "#Place", "#Score"], profile.races.map(historyRow))
        : h("p", "empty-note", "No finished races yet."),
      pager({ offset, size: PAGE_SIZE, total: profile.total }, address),
      profile.total > 0 &&
        exportsLine(
          csvButton(session, { type: "get_history_csv", player: profile.player.id }, [player]),
        ),
    ),
  ];
  return h("div", "column profile", liveAnswer(reading, draw));
}
