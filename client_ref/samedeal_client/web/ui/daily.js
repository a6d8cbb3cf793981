// Today's daily: its tile on the home page, and the text that shares a result.

/** @import { DailyInfo } from "#protocol" */
/** @import { Game } from "../games/position.js" */
/** @import { Session } from "../net/session.js" */

import { actions, button, copyable, link, openDialog } from "./controls.js";
import { every, h, setText } from "./dom.js";
import { fullLink, go, path, withQuery } from "./routes.js";
import { hoursAndMinutes, ordinal, plural, raceTime, utcDate } from "./words.js";

const DAY_MS = 86_400_000;
const SQUARES = 10;

/**
 * It names no card and no move, so it spoils nothing.
 * @param {Game} game
 * @param {{date: string, score: number, time_ms: number, streak: number}} result
 */
export function shareBox(game, { date, score, time_ms, streak }) {
  const filled = Math.floor((SQUARES * score) / game.cards);
  const lines = [
    `Samedeal ${game.name} ${date}`,
    "🟩".repeat(filled) + "⬜".repeat(SQUARES - filled),
    `${score}/${game.cards} in ${raceTime(time_ms)} · streak ${streak}`,
    fullLink(""),
  ];
  return copyable("Share your result", lines.join("\n"));
}

/**
 * @param {Game} game
 * @param {string} date
 */
export const dailyBoardPath = (game, date) =>
  withQuery(path("boards"), { game: game.id, board: "daily", date });

/**
 * @param {Session} session
 * @param {Game} game
 * @param {DailyInfo} info
 * @param {AbortSignal} until
 */
export function dailyTile(session, game, { date, closes_at, own, race, streak, total }, until) {
  const left = h("span", "");
  every(1000, until, () => {
    setText(left, `${hoursAndMinutes(closes_at - session.connection.now())} left`);
  });
  const past = link(dailyBoardPath(game, utcDate(Date.parse(date) - DAY_MS)), "Past dailies");
  const status = h("p", "facts", h("b", "", `Streak: ${plural(streak, "day")}`), " · ", left);
  if (own) {
    const result = { date, streak, score: own.score ?? 0, time_ms: own.time_ms ?? 0 };
    const share = () => void openDialog("Today's daily", () => shareBox(game, result));
    const text = `You got ${plural(result.score, "card")} home: ${ordinal(own.rank)} of ${total}.`;
    return [h("p", "", text), status, actions(button("Share", share), past)];
  }
  const start = () =>
    race && session.current?.id === race
      ? go(path("race", race))
      : session.start({ type: "daily", game: game.id });
  return [
    h("p", "", "One deal for everyone, and one attempt each."),
    status,
    actions(button(race ? "Resume the daily" : "Play the daily", start), past),
  ];
}
