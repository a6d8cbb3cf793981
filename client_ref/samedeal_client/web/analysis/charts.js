// The parts of an analysis that need no board: where the time went, and a daily's field.

/** @import { Analysis, DailyField, Player, TimeUse } from "#protocol" */
/** @import { Game } from "../games/game.js" */

import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { playerName } from "../ui/players.js";
import { replayPath } from "../ui/routes.js";
import { clock, dailyDate, ordinal, plural, scoreName } from "../ui/words.js";

const PARTS = /** @type {const} */ ([
  ["first_move_ms", "First move", "colour-4"],
  ["drawing_ms", "Drawing", "colour-2"],
  ["playing_ms", "Playing cards", "colour-0"],
]);

/** @param {number} ms To the nearest second, as the analysis's sentences have it. */
const rounded = (ms) => clock(ms + 500);

/** @param {string} text No line of it will end between a number and its unit. */
const unbroken = (text) => text.replace(/(\d) (s|min)\b/g, "$1\u00a0$2");

/**
 * @param {Analysis} analysis
 * @param {Player} player
 * @param {string | undefined} me
 */
export function timeChart({ race, time, opponent }, player, me) {
  const runs = [{ player, time }, ...(opponent ? [opponent] : [])];
  const longest = Math.max(...runs.map((run) => run.time.total_ms));
  if (!longest) return null;
  const pauses = time.pauses.map(({ seq, ms }) =>
    link(replayPath(race, player.id, seq), `${rounded(ms)} at move ${seq + 1}`),
  );
  /** @param {TimeUse} use */
  function bar(use) {
    const parts = PARTS.map(([field, , colour]) => {
      const part = h("span", colour);
      part.style.width = `${(100 * use[field]) / longest}%`;
      return part;
    });
    const label = PARTS.map(([field, name]) => `${name} ${rounded(use[field])}`).join(", ");
    return h("div", { class: "time-bar", role: "img", "aria-label": label, title: label }, parts);
  }
  return h(
    "section",
    "panel",
    h("h2", "", "Where the time went"),
    runs.map((run) =>
      h(
        "div",
        "",
        h("div", "spread", playerName(run.player, { me }), h("b", "", rounded(run.time.total_ms))),
        bar(run.time),
      ),
    ),
    h(
      "small",
      "actions",
      PARTS.map(([, name, colour]) => h("span", `swatch ${colour}`, name)),
    ),
    h("p", "", unbroken(`${time.text} ${opponent?.text ?? ""}`)),
    pauses.length > 0 && h("div", "actions", "Long pauses:", pauses),
  );
}

/**
 * @param {Game} game
 * @param {DailyField} field
 * @param {number} score The run's.
 */
export function fieldChart(game, { counts, rank, total, date }, score) {
  const most = Math.max(...counts);
  const columns = counts.map((count, each) => {
    const title = `${scoreName(game)} ${each}: ${plural(count, "player")}`;
    const column = h("span", { class: each === score && "own", title });
    column.style.height = count ? `max(3px, ${(100 * count) / most}%)` : "0";
    return column;
  });
  const sum = (/** @type {number[]} */ some) => some.reduce((all, count) => all + count, 0);
  const [fewer, more] = [sum(counts.slice(0, score)), sum(counts.slice(score + 1))];
  const cleared = counts[game.cards];
  const sentences = [
    rank
      ? `This run came ${ordinal(rank)} of ${total.toLocaleString("en")}:`
      : `This run isn't ranked. Of ${plural(total, "player")},`,
    `${more.toLocaleString("en")} scored more, and ${fewer.toLocaleString("en")} less.`,
    `${cleared ? cleared.toLocaleString("en") : "Nobody"} cleared it.`,
  ];
  const label = `How many had each score on ${dailyDate(date)}`;
  return h(
    "section",
    "panel",
    h("h2", "", "The day's field"),
    h(
      "div",
      { role: "img", "aria-label": label },
      h("div", "histogram", columns),
      h("small", "spread", h("span", "", 0), scoreName(game), h("span", "", game.cards)),
    ),
    h("p", "", sentences.join(" ")),
  );
}
