// A player's dailies, a month at a time. Each day that is played leads to its board.

/** @import { DailyAttempt, Player } from "#protocol" */
/** @import { Game } from "../games/game.js" */

import { iconButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { path, withQuery } from "../ui/routes.js";
import { dailyDate, plural, raceTime, scoreText, utcDate } from "../ui/words.js";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/** @param {string} date Its month, as a count from the year 0. */
const monthOf = (date) => 12 * Number(date.slice(0, 4)) + Number(date.slice(5, 7)) - 1;

/** @type {(month: number, day: number) => Date} */
const dayIn = (month, day) => new Date(Date.UTC(Math.floor(month / 12), month % 12, day));

/**
 * @param {Game} game
 * @param {Player} player
 * @param {DailyAttempt} attempt
 */
function playedDay(game, player, { date, score, time_ms, struck }) {
  const cleared = score === game.cards;
  const result = `${cleared ? "cleared" : scoreText(game, score)} in ${raceTime(time_ms)}`;
  const said = `${dailyDate(date)}: ${result}${struck ? ", struck by the operator" : ""}`;
  const view = { game: game.id, board: "daily", date, bots: player.bot ? 1 : 0 };
  const day = h(
    "a",
    {
      href: withQuery(path("boards"), view),
      class: struck ? "struck" : cleared ? "cleared" : "played",
      title: said,
    },
    h("span", "unseen", said),
    h("span", { "aria-hidden": "true" }, Number(date.slice(8))),
    h("b", { "aria-hidden": "true" }, cleared && !struck ? "★" : score),
  );
  day.style.setProperty("--share", `${Math.round((100 * score) / game.cards)}%`);
  return day;
}

/**
 * @param {Game} game
 * @param {Player} player
 * @param {DailyAttempt[]} dailies Oldest first; there is at least one.
 * @param {{month?: number}} place The month on show. It outlasts this drawing.
 */
export function dailyCalendar(game, player, dailies, place) {
  const byDate = new Map(dailies.map((attempt) => [attempt.date, attempt]));
  const months = [...new Set(dailies.map(({ date }) => monthOf(date)))];
  const calendar = h("section", { class: "calendar", "aria-label": "Dailies" });

  /** @param {number} month */
  function show(month) {
    place.month = month;
    const dates = Array.from({ length: dayIn(month + 1, 0).getUTCDate() }, (_, index) =>
      utcDate(dayIn(month, index + 1).getTime()),
    );
    const days = dates.map((date, index) => {
      const attempt = byDate.get(date);
      return attempt ? playedDay(game, player, attempt) : h("div", "", h("span", "", index + 1));
    });
    const start = dayIn(month, 1);
    days[0].style.gridColumn = String(start.getUTCDay() || 7);
    /** @type {(icon: "back" | "forward", label: string, to?: number) => HTMLElement} */
    const turn = (icon, label, to) =>
      Object.assign(
        iconButton(icon, label, () => to && show(to)),
        { disabled: !to },
      );
    const name = start.toLocaleDateString("en", {
      month: "long",
      year: "numeric",
      timeZone: "UTC",
    });
    const played = dates.filter((date) => byDate.has(date)).length;
    fill(
      calendar,
      h(
        "div",
        "spread",
        turn("back", "Earlier month", months[months.indexOf(month) - 1]),
        h("h3", "", name, h("small", "", `${plural(played, "day")} played`)),
        turn("forward", "Later month", months[months.indexOf(month) + 1]),
      ),
      h(
        "div",
        "days",
        WEEKDAYS.map((weekday) => h("small", "", weekday)),
        days,
      ),
    );
  }
  show(months.find((month) => month === place.month) ?? months[months.length - 1]);
  return calendar;
}
