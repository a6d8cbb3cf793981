// How an event came out: its podium, and a chart of the leaders' points.

/** @import { EventInfo, EventResult, EventStanding } from "#protocol" */

import { DIVISIONS, lineChart } from "../ui/chart.js";
import { h } from "../ui/dom.js";
import { playerLabel, playerName } from "../ui/players.js";
import { plural } from "../ui/words.js";

const CHARTED = 8;

/** @param {EventStanding[]} standings */
export const podium = (standings) =>
  h(
    "ol",
    { class: "podium", "aria-label": "Podium" },
    standings
      .filter(({ played }) => played)
      .slice(0, 3)
      .map(({ rank, player, points }) =>
        h(
          "li",
          "",
          playerName(player),
          h("div", `step step-${rank}`, h("b", "", rank), plural(points, "point")),
        ),
      ),
  );

/**
 * The leaders' points after each round. It counts back from the totals, since a long arena's
 * earliest results aren't sent.
 * @param {EventInfo} event
 * @param {EventResult[] | null} results An arena's. Rounds have their points in the standings.
 */
export function pointsChart({ standings }, results) {
  const leaders = standings.filter(({ played }) => played).slice(0, CHARTED);
  if (!leaders.length) return null;
  const rounds = [...new Set(results?.map(({ round }) => round))].sort((a, b) => a - b);
  /** @param {EventStanding} standing */
  function gains({ player, by_round }) {
    if (!results) return by_round;
    const own = results.filter((result) => result.player.id === player.id);
    return rounds.map((round) => own.find((result) => result.round === round)?.points);
  }
  const steps = gains(leaders[0]).length || 1;
  const top = Math.ceil((leaders[0].points || 1) / DIVISIONS) * DIVISIONS;
  const lines = leaders.map((standing, index) => {
    const totals = [standing.points];
    for (const gain of [...gains(standing)].reverse()) totals.unshift(totals[0] - (gain ?? 0));
    const corners = totals.map((total, step) => `${(100 * step) / steps} ${top - total}`);
    const colour = `colour-${index}`;
    return {
      player: standing.player,
      colour,
      last: standing.points,
      d: `M${corners.join("L")}`,
    };
  });
  const numbered = Array.from(
    { length: steps },
    (_, index) => `${steps > 10 ? "" : "R"}${index + 1}`,
  );
  const summary = lines.map(({ player, last }) => `${playerLabel(player)} reached ${last}`);
  return lineChart({
    label: `Points over the event. ${summary.join(". ")}.`,
    top,
    ticks: results ? ["Earlier", "End"] : ["", ...numbered],
    lines,
  });
}
