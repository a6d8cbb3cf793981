// Charts of lines, each of which is named at its end: colours alone can't tell many players apart.

/** @import { Player } from "#protocol" */

import { h, svg } from "./dom.js";
import { playerLabel, playerName } from "./players.js";
import { clock } from "./words.js";

/**
 * @typedef {object} Line
 * @property {Player} [player] Its name, which the only line of a chart can do without.
 * @property {string} colour
 * @property {string} d Its path: 0 to 100 across, and down from the chart's top in its own units.
 * @property {number} last The value that it ends on.
 */

const TICKS_S = [1, 2, 5, 10, 15, 30, 60, 120, 150, 300, 600, 900, 1800];
export const DIVISIONS = 4;
/** The height that a name needs, in per cent of the chart's. A chart of more names is taller. */
const NAME_HEIGHT = 11;

/**
 * Each name as near to its line's end as the others let it be, and joined to it.
 * @param {Line[]} lines
 * @param {number} top
 */
function names(lines, top) {
  const sorted = [...lines].sort((a, b) => b.last - a.last);
  const gap = Math.min(NAME_HEIGHT, 100 / (lines.length - 1));
  let above = -gap;
  const placed = sorted.map((line, index) => {
    const end = 100 - (100 * line.last) / top;
    above = Math.min(Math.max(end, above + gap), 100 - gap * (lines.length - 1 - index));
    return { ...line, end, at: above };
  });
  const joins = placed.map(({ colour, end, at }) =>
    svg("path", { class: `trace ${colour}`, d: `M0 ${end}L1 ${at}` }),
  );
  const labels = placed.map(({ player, at }) => {
    const label = h("span", "", player && playerName(player));
    label.style.top = `${at}%`;
    return label;
  });
  return h(
    "div",
    "names",
    svg("svg", { viewBox: "0 0 1 100", preserveAspectRatio: "none" }, joins),
    h("div", "", labels),
  );
}

/** @param {{label: string, base?: number, top: number, ticks: string[], lines: Line[]}} chart */
export function lineChart({ label, base = 0, top, ticks, lines }) {
  const marks = Array.from({ length: DIVISIONS + 1 }, (_, index) => (index * top) / DIVISIONS);
  const chart = h(
    "div",
    { class: "chart", role: "img", "aria-label": label },
    h(
      "div",
      "scores",
      marks.map((mark) => h("span", "", base + top - mark)),
    ),
    svg(
      "svg",
      { viewBox: `0 0 100 ${top}`, preserveAspectRatio: "none" },
      svg("path", { class: "grid", d: marks.map((mark) => `M0 ${mark}H100`).join("") }),
      lines.map(({ colour, d }) => svg("path", { class: `trace ${colour}`, d })).reverse(),
    ),
    lines.length > 1 && names(lines, top),
    h(
      "div",
      "times",
      ticks.map((tick) => h("span", "", tick)),
    ),
  );
  chart.style.setProperty("--lines", String(lines.length));
  return chart;
}

/**
 * Each run's score over time.
 * @param {{player: Player, colour: string, rises: [number, number][]}[]} runs
 * @param {{game: {cards: number}, openingScore: number}} race
 */
export function scoreChart(runs, { game: { cards }, openingScore }) {
  const ends = runs.map(({ rises }) => rises.at(-1) ?? [0, openingScore]);
  const last = Math.max(1, ...ends.map(([ms]) => ms));
  const tick =
    1000 * (TICKS_S.find((s) => s * 1000 * DIVISIONS >= last) ?? last / 1000 / DIVISIONS);
  const spans = Math.ceil(last / tick);
  // Most races end far from a clear, and would lie flat on a scale of the whole deck.
  const best = Math.max(0, ...ends.map(([, score]) => score)) || cards;
  const top = Math.min(Math.ceil((best + 1) / DIVISIONS) * DIVISIONS, cards);
  const lines = runs.map(({ player, colour, rises }, index) => {
    const steps = rises.map(([ms, score]) => `H${(100 * ms) / (tick * spans)}V${top - score}`);
    const d = `M0 ${top - openingScore}${steps.join("")}H100`;
    return { player, colour, d, last: ends[index][1] };
  });
  const summary = ends.map(
    ([ms, score], index) => `${playerLabel(runs[index].player)} reached ${score} at ${clock(ms)}`,
  );
  const ticks = Array.from({ length: spans + 1 }, (_, index) => clock(index * tick));
  return lineChart({ label: `Scores over time. ${summary.join(". ")}.`, top, ticks, lines });
}
