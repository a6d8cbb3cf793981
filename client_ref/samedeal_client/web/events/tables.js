// An event's tables, for its page and its projector.

/** @import { EventResult, EventStanding, EventTotal, LiveRun } from "#protocol" */
/** @import { Content } from "../ui/dom.js" */

import { table } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { playerName } from "../ui/players.js";
import { outcomeName, raceTime } from "../ui/words.js";

/** @param {EventTotal} total */
const rankOf = ({ rank, played }) => (played ? h("span", `rank-${rank}`, rank) : "–");

/** @param {EventStanding} standing */
const pointsByRound = ({ by_round }) =>
  by_round.length > 0 &&
  h("small", "by-round", by_round.map((points) => points ?? "–").join(" · "));

/**
 * @param {EventStanding[]} standings
 * @param {{me?: string, over?: boolean, control?: (standing: EventStanding) => Content}} [options]
 */
export function standingsTable(standings, { me, over, control } = {}) {
  const rows = standings.map((standing) => ({
    own: standing.player.id === me,
    cells: [
      rankOf(standing),
      [
        playerName(standing.player, { linked: true, me }),
        !over && standing.status !== "in" && [" ", h("span", "tag", standing.status)],
        !over && standing.doubled && [" ", h("span", "tag doubled", "×2")],
        pointsByRound(standing),
      ],
      standing.score,
      h("b", "", standing.points),
      ...(control ? [control(standing)] : []),
    ],
  }));
  const headings = ["#Place", "Player", "#Score", "#Points", ...(control ? ["#Remove"] : [])];
  return table("Event standings", headings, rows);
}

/**
 * @param {EventTotal[]} totals
 * @param {string} [me]
 */
export const seasonTable = (totals, me) =>
  table(
    "Season table",
    ["#Place", "Player", "#Events", "#Points"],
    totals.map((total) => ({
      own: total.player.id === me,
      cells: [
        rankOf(total),
        playerName(total.player, { linked: true, me }),
        total.played,
        h("b", "", total.points),
      ],
    })),
  );

/**
 * @param {EventResult[]} results
 * @param {{me?: string, more?: (result: EventResult) => Content}} [options]
 */
export const resultsTable = (results, { me, more } = {}) =>
  table(
    "Results",
    ["#Place", "Player", "#Score", "#Points"],
    results.map((result) => ({
      own: result.player.id === me,
      cells: [
        result.place,
        [
          playerName(result.player, { me }),
          h(
            "small",
            "",
            outcomeName(result.outcome),
            " · ",
            raceTime(result.time_ms),
            more?.(result),
          ),
        ],
        result.score,
        h("b", "", `+${result.points}`),
      ],
    })),
  );

/**
 * @param {LiveRun[]} ranking
 * @param {string} [me]
 */
export const liveTable = (ranking, me) =>
  table(
    "Live ranking",
    ["#Place", "Player", "#Score"],
    ranking.map(({ player, score, outcome }, index) => ({
      own: player.id === me,
      cells: [
        index + 1,
        [playerName(player, { me }), outcome && [" ", h("span", "tag", outcomeName(outcome))]],
        h("b", "", score),
      ],
    })),
  );
