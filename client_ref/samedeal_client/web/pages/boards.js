// The leaderboards.

/** @import { Entry, Leaderboard } from "#protocol" */
/** @import { Content } from "../ui/dom.js" */
/** @import { Visit } from "../ui/routes.js" */

import { GAMES, gameById } from "../games/registry.js";
import { recall } from "../net/saved.js";
import { actions, button, choice, field, link, pager, playerName, table } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { go, offsetOf, path, withQuery } from "../ui/routes.js";
import { capital, ordinal, raceTime, ratingText, utcDate } from "../ui/words.js";
import { chosenGame } from "./home.js";

const PAGE_SIZE = 20;

/** @type {Map<string, string>} */
const BOARDS = new Map([
  ["rating", "Strength in rated races. A ? marks a rating that is still provisional."],
  ["daily", "One deal a day, by cards home and then by time."],
  ["season", "A month's daily results, added up."],
  ["fastest", "The quickest clears in rated races."],
]);

/**
 * @param {Leaderboard} page
 * @param {boolean} revealed Whether the entries' replays are open.
 * @param {string} [me]
 */
function entries({ board, entries: lines }, revealed, me) {
  const rated = board === "rating";
  /** @param {Entry} entry */
  function figures(entry) {
    if (rated) return [h("b", "", ratingText(entry)), entry.races];
    const time = raceTime(entry.time_ms ?? 0);
    const replay = revealed && entry.race && link(path("replay", entry.race), time);
    return [h("b", "", entry.score), replay || time];
  }
  return table(
    `${capital(board)} leaderboard`,
    ["#Rank", "Player", ...(rated ? ["#Rating", "#Races"] : ["#Cards", "#Time"])],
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

/** @param {Visit} visit */
export async function boardsPage({ session, query }) {
  const game = gameById(query.get("game") ?? chosenGame().id);
  const board = query.get("board") ?? "rating";
  const dated = board === "daily" || board === "season";
  const view = { game: game.id, board, date: query.get("date"), bots: query.get("bots") };
  /** @param {Record<string, string | number | null>} changes */
  const address = (changes) => withQuery(path("boards"), { ...view, ...changes });

  if (recall("token")) await session.connection.identify();
  const page = await session.request({
    type: "get_leaderboard",
    ...view,
    date: dated ? view.date : null,
    bots: !!view.bots,
    offset: offsetOf(query),
    limit: PAGE_SIZE,
    around: query.get("around"),
  });
  const today = utcDate(session.connection.now());
  const date = view.date ?? today;
  const past = board === "daily" && date < today;
  const { own, total, offset = 0 } = page;

  const picker = h("input", { type: "date", value: date, max: today, required: true });
  // Typing a year passes through 0002, 0020 and 0202.
  picker.addEventListener("change", () => {
    if (picker.validity.valid && picker.value >= "2000") go(address({ date: picker.value }), true);
  });
  /** @type {(legend: string, key: keyof typeof view, options: [string, Content][]) => Content} */
  const filter = (legend, key, options) =>
    choice(legend, options, view[key] ?? "", (value) => go(address({ [key]: value }), true));
  const playPast = () => session.start({ type: "past_daily", game: game.id, date });
  return h(
    "div",
    "column",
    h("h1", "", "Leaderboards"),
    h(
      "div",
      "filters",
      filter(
        "Game",
        "game",
        GAMES.map(({ id, name }) => [id, name]),
      ),
      filter("Players", "bots", [
        ["", "People"],
        ["1", "Bots"],
      ]),
    ),
    h(
      "section",
      "panel",
      filter(
        "Leaderboard",
        "board",
        [...BOARDS.keys()].map((name) => [name, capital(name)]),
      ),
      h("p", "muted", BOARDS.get(board)),
      dated &&
        h(
          "div",
          "inline",
          field(board === "daily" ? "Day (UTC)" : "Any day of the month", picker),
          past && button("Play it unranked", playPast, "primary"),
        ),
      own &&
        actions(
          h("b", "", `You are ${ordinal(own.rank)} of ${total.toLocaleString("en")}.`),
          total > PAGE_SIZE && link(address({ around: own.player.id }), "Show those around me"),
        ),
      total
        ? entries(page, board !== "daily" || past, session.player?.id)
        : h("p", "empty-note", "Nobody is on this board yet."),
      pager({ offset, size: PAGE_SIZE, total }, (to) => address({ offset: to })),
    ),
  );
}
