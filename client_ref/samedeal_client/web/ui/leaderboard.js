// A leaderboard's tables, for its page and its embed.

/** @import { Entry, Leaderboard } from "#protocol" */

import { gameById } from "../games/registry.js";
import { link, table } from "./controls.js";
import { h } from "./dom.js";
import { playerName } from "./players.js";
import { lacking } from "./ratings.js";
import { path } from "./routes.js";
import { capital, raceTime, ratingText, scoreName } from "./words.js";

/**
 * @param {Leaderboard} page
 * @param {boolean} revealed Whether the entries' replays are open.
 * @param {string} [me]
 */
export function entriesTable({ game, board, entries: lines }, revealed, me) {
  const rated = board === "established" || board === "rating";
  /** @param {Entry} entry */
  function figures(entry) {
    if (rated) return [h("b", "", ratingText(entry)), entry.races];
    const time = raceTime(entry.time_ms ?? 0);
    const replay = revealed && entry.race && link(path("replay", entry.race), time);
    return [h("b", "", entry.score), replay || time];
  }
  return table(
    `${capital(board)} leaderboard`,
    [
      "#Rank",
      "Player",
      ...(rated ? ["#Rating", "#Races"] : [`#${scoreName(gameById(game))}`, "#Time"]),
    ],
    lines.map((entry) => ({
      own: entry.player.id === me,
      cells: [
        h("span", `rank-${entry.rank}`, entry.rank),
        playerName(entry.player, { linked: true, me }),
        ...figures(entry),
      ],
    })),
  );
}

/**
 * @param {Entry[]} lines
 * @param {string} [me]
 */
export const contendersTable = (lines, me) => [
  h("h2", "", "Not yet established"),
  table(
    "Not yet established",
    ["Player", "#Rating"],
    lines.map(({ player, needs, ...rating }) => ({
      own: player.id === me,
      cells: [
        [
          playerName(player, { linked: true, me }),
          needs && h("small", "", `Needs ${lacking(needs)}`),
        ],
        ratingText(rating),
      ],
    })),
  ),
];
