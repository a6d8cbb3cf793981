// Each run's score over time.

import { h, svg } from "./dom.js";
import { clock } from "./words.js";

/** @typedef {{name: string, colour: string, rises: [number, number][]}} Line */

const TICKS_S = [1, 2, 5, 10, 15, 30, 60, 120, 150, 300, 600, 900, 1800];
const DIVISIONS = 4;

/**
 * @param {Line[]} lines
 * @param {{game: {cards: number}, openingScore: number}} race
 */
export function scoreChart(lines, { game: { cards }, openingScore }) {
  const last = Math.max(1, ...lines.map(({ rises }) => rises.at(-1)?.[0] ?? 0));
  const tick =
    1000 * (TICKS_S.find((s) => s * 1000 * DIVISIONS >= last) ?? last / 1000 / DIVISIONS);
  const spans = Math.ceil(last / tick);
  // Most races end far from a clear, and would lie flat on a scale of the whole deck.
  const best = Math.max(0, ...lines.map(({ rises }) => rises.at(-1)?.[1] ?? openingScore)) || cards;
  const top = Math.min(Math.ceil((best + 1) / DIVISIONS) * DIVISIONS, cards);
  /** @param {Line} line */
  const trace = ({ colour, rises }) => {
    const steps = rises.map(([ms, score]) => `H${(100 * ms) / (tick * spans)}V${top - score}`);
    return svg("path", {
      class: `trace ${colour}`,
      d: `M0 ${top - openingScore}${steps.join("")}H100`,
    });
  };
  const marks = Array.from({ length: DIVISIONS + 1 }, (_, index) => (index * top) / DIVISIONS);
  const summary = lines.map(({ name, rises }) => {
    const [ms, score] = rises.at(-1) ?? [0, openingScore];
    return `${name} reached ${score} at ${clock(ms)}`;
  });
  return h(
    "div",
    { class: "chart", role: "img", "aria-label": `Scores over time. ${summary.join(". ")}.` },
    h(
      "div",
      "scores",
      marks.map((mark) => h("span", "", top - mark)),
    ),
    svg(
      "svg",
      { viewBox: `0 0 100 ${top}`, preserveAspectRatio: "none" },
      svg("path", { class: "grid", d: marks.map((mark) => `M0 ${mark}H100`).join("") }),
      lines.map(trace).reverse(),
    ),
    h(
      "div",
      "times",
      Array.from({ length: spans + 1 }, (_, index) => h("span", "", clock(index * tick))),
    ),
  );
}
