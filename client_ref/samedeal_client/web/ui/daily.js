// Today's daily: its tile on the home page, and the text that shares a result.

/** @import { DailyInfo } from "#protocol" */
/** @import { Game } from "../games/game.js" */
/** @import { Session } from "../net/session.js" */

import { hasFlag } from "../games/modes.js";
import { liveAnswer } from "./answer.js";
import { actions, button, copyable, link, openDialog } from "./controls.js";
import { every, h, live, setText } from "./dom.js";
import { offerLesson } from "./games.js";
import { fullLink, go, path, withQuery } from "./routes.js";
import {
  hoursAndMinutes,
  localTime,
  ordinal,
  plural,
  raceTime,
  scoreText,
  utcDate,
} from "./words.js";

const DAY_MS = 86_400_000;
const SQUARES = 10;
const ONE_ATTEMPT = "One deal for everyone, and one attempt each.";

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
    fullLink(path("daily", game.id, date)),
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
 * Our unfinished attempt at this game's daily. It may be yesterday's, or in another tab.
 * @param {Session} session
 * @param {Game} game
 */
function unfinishedDaily({ current, identity }, game) {
  const { race, mode, game: played } = current?.header ?? identity.elsewhere ?? {};
  return (hasFlag(mode, "daily") && played === game.id && race) || null;
}

/**
 * @param {Session} session
 * @param {Game} game
 * @param {DailyInfo} info
 * @param {string | null} unfinished
 * @returns {[text: string, action: HTMLElement | null]}
 */
function attempt(session, game, info, unfinished) {
  const { date, own, race, streak, struck, total, time_limit_s } = info;
  if (unfinished) {
    const whose = unfinished === race ? "the" : "yesterday's";
    const resume = () => session.identity.playHere().then(() => go(path("race", unfinished)));
    return [
      "Your attempt is under way, and its clock is running.",
      button(`Resume ${whose} daily`, resume),
    ];
  }
  if (own) {
    const result = { date, streak, score: own.score ?? 0, time_ms: own.time_ms ?? 0 };
    const share = () => void openDialog("Today's daily", () => shareBox(game, result));
    const text = `You got ${scoreText(game, result.score)}: ${ordinal(own.rank)} of ${total}.`;
    return [text, button("Share", share)];
  }
  if (struck) return ["The operator has struck your result from today's leaderboard.", null];
  if (race) return ["You have had today's attempt, and it isn't on the leaderboard.", null];
  const minutes = plural(Math.round(time_limit_s / 60), "minute");
  return [
    `${ONE_ATTEMPT} Its ${minutes} run on if you leave.`,
    button(
      "Play the daily",
      async () => (await offerLesson(game)) && session.start({ type: "daily", game: game.id }),
    ),
  ];
}

/** Unseen words take the room of the answer, so that no button moves from under a finger. */
const placeholder = () => [
  h("p", "", ONE_ATTEMPT, h("span", "filler", " Its 00 minutes run on if you leave.")),
  h(
    "p",
    "facts filler",
    h("b", "", "Streak"),
    h("small", "", "Next deal at 00:00 AM your time · 00 h 00 min left"),
  ),
  actions(h("span", "button filler", "Play")),
];

/**
 * @param {Session} session
 * @param {Game} game
 * @param {AbortSignal} until
 */
export function dailyTile(session, game, until) {
  const reading = session.read({ type: "get_daily", game: game.id }, until);
  const left = h("span", "");
  const showLeft = () =>
    setText(
      left,
      `${hoursAndMinutes((reading.answer?.closes_at ?? 0) - session.connection.now())} left`,
    );
  every(1000, until, showLeft);

  /**
   * @param {DailyInfo} info
   * @param {AbortSignal} shown
   */
  function draw(info, shown) {
    const { date, streak, closes_at, streak_ends_at, race } = info;
    showLeft();
    const past = link(dailyBoardPath(game, utcDate(Date.parse(date) - DAY_MS)), "Past dailies");
    const keep =
      !race && streak_ends_at && ` (play by ${localTime(streak_ends_at, true)} to keep it)`;
    const facts = h(
      "p",
      "facts",
      h("b", "", `Streak: ${plural(streak, "day")}`),
      keep,
      h("small", "", `Next deal at ${localTime(closes_at)} your time · `, left),
    );
    return live(
      session.changed,
      shown,
      () => unfinishedDaily(session, game),
      (unfinished) => {
        const [text, action] = attempt(session, game, info, unfinished);
        return [h("p", "", text), facts, actions(action, past)];
      },
    );
  }
  return liveAnswer(reading, draw, placeholder());
}
