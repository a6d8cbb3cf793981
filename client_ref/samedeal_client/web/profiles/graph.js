// A player's rating from race to race.

/** @import { RatingPoint } from "#protocol" */

import { DIVISIONS, lineChart } from "../ui/chart.js";
import { localDate, plural } from "../ui/words.js";

/** @param {RatingPoint[]} points Oldest first; there are at least two. */
export function ratingGraph(points) {
  const ratings = points.map(({ rating }) => rating);
  const [low, high] = [Math.min(...ratings), Math.max(...ratings)];
  let step = 25;
  while (Math.floor(low / step) * step + DIVISIONS * step < high) step += 25;
  const [base, top] = [Math.floor(low / step) * step, DIVISIONS * step];
  const [first, last] = [points[0], points[points.length - 1]];
  const span = last.races - first.races;
  const corners = points.map(
    ({ races, rating }) => `${(100 * (races - first.races)) / span} ${base + top - rating}`,
  );
  return lineChart({
    label: `Rating over ${plural(span, "race")}: from ${first.rating} to ${last.rating}.`,
    base,
    top,
    ticks: [localDate(first.at), plural(span, "race"), localDate(last.at)],
    lines: [{ colour: "colour-0", d: `M${corners.join("L")}`, last: last.rating - base }],
  });
}
