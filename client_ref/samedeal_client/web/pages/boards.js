// The leaderboards.

/** @import { Leaderboard } from "#protocol" */
/** @import { Session } from "../net/session.js" */
/** @import { Content } from "../ui/dom.js" */
/** @import { Visit } from "../ui/routes.js" */

import { GAMES, gameById } from "../games/registry.js";
import { chosenGame } from "../net/offered.js";
import { liveAnswer } from "../ui/answer.js";
import { actions, button, choice, field, link, pager, select } from "../ui/controls.js";
import { every, fill, h } from "../ui/dom.js";
import { csvButton, embedButton, exportsLine } from "../ui/exports.js";
import { contendersTable, entriesTable } from "../ui/leaderboard.js";
import { lacking } from "../ui/ratings.js";
import { go, lastOffset, offsetOf, path, withQuery } from "../ui/routes.js";
import { capital, ordinal, utcDate } from "../ui/words.js";

const PAGE_SIZE = 20;

/** @type {Map<string, string>} */
const BOARDS = new Map([
  [
    "established",
    "Players with 10 rated races in which both really played, against 5 or more opponents, and a rated race in the last 30 days.",
  ],
  ["rating", "Everyone who has had a rated race. A ? marks a rating that is still provisional."],
  ["daily", "One deal a day, by score and then by time."],
  ["season", "A month's daily results, added up."],
  ["fastest", "The quickest clears in rated races."],
]);

/** @typedef {{game: string, board: string, date: string | null, bots: string | null, followed: string | null}} View */

/**
 * @param {View} view
 * @param {Record<string, string | number | null>} [changes]
 */
const address = (view, changes) => withQuery(path("boards"), { ...view, ...changes });

/** @param {View} view */
const isDated = ({ board }) => board === "daily" || board === "season";

/**
 * @param {Session} session
 * @param {View} view
 * @param {Leaderboard} page
 */
function standings(session, view, page) {
  const { game, board, own, needs, total, date, offset = 0 } = page;
  if (offset && offset >= total) {
    go(address(view, { offset: lastOffset(total, PAGE_SIZE) }), true);
    return null;
  }
  const past = board === "daily" && date && date < utcDate(session.connection.now()) && date;
  const playPast = () => past && session.start({ type: "past_daily", game, date: past });
  return [
    past && actions(button("Play it unranked", playPast, "primary")),
    own &&
      actions(
        h("b", "", `You are ${ordinal(own.rank)} of ${total.toLocaleString("en")}.`),
        total > PAGE_SIZE && link(address(view, { around: own.player.id }), "Show those around me"),
      ),
    needs &&
      actions(
        h("b", "", `For a place here, you need ${lacking(needs)}.`),
        link(path("queue", game), "Race someone"),
      ),
    total > 0 && entriesTable(page, board !== "daily" || !!past, session.player?.id),
    page.contenders && contendersTable(page.contenders, session.player?.id),
    !total && !page.contenders && h("p", "empty-note", "Nobody is on this board yet."),
    page.followed &&
      h("p", "muted", "You, and the players whom you follow. Follow someone from their profile."),
    pager({ offset, size: PAGE_SIZE, total }, (to) => address(view, { offset: to })),
    !page.followed && boardExports(session, view, page),
  ];
}

/**
 * An embed has a date only if one was chosen, and otherwise moves on with the days.
 * @param {Session} session
 * @param {View} view
 * @param {Leaderboard} page
 */
function boardExports(session, view, { game, board, date, bots, total }) {
  const request = /** @type {const} */ ({ type: "get_leaderboard_csv", game, board, date, bots });
  const fields = { date: date && view.date, bots: bots ? "true" : null };
  return exportsLine(
    total > 0 && csvButton(session, request, [game, board, bots && "bots", date]),
    embedButton(withQuery(path("embed", "leaderboards", game, board), fields), "Leaderboard"),
  );
}

/**
 * A date is typed a digit at a time, through other dates, so the field must outlast each of them.
 * @param {Session} session
 * @param {View} view Its date is changed in place.
 * @param {() => void} changed
 * @param {AbortSignal} until
 */
function dayPicker(session, view, changed, until) {
  const picker = h("input", { type: "date", value: view.date, required: true });
  every(1000, until, () => {
    const today = utcDate(session.connection.now());
    if (picker.max === today) return;
    picker.max = today;
    picker.value = view.date ?? today;
  });
  picker.addEventListener("change", () => {
    // Typing a year passes through 0002, 0020 and 0202.
    if (!picker.validity.valid || picker.value < "2000") return;
    view.date = picker.value;
    history.replaceState(null, "", address(view));
    changed();
  });
  picker.addEventListener("blur", () => {
    picker.value = view.date ?? picker.max;
  });
  return field(view.board === "daily" ? "Day (UTC)" : "Any day of the month", picker);
}

/**
 * The games on offer, and the one that is shown even if it no longer is.
 * @param {Session} session
 * @param {View} view
 */
function gamePicker(session, view) {
  const games = GAMES.filter((game) => game.id === view.game || session.games.includes(game));
  const picker = select(
    "game",
    games.map(({ id, name }) => [id, name]),
    view.game,
  );
  picker.ariaLabel = "Game";
  picker.addEventListener("change", () => go(address(view, { game: picker.value }), true));
  return picker;
}

/** @param {Visit} visit */
export async function boardsPage({ session, query, until }) {
  /** @type {View} */
  const view = {
    game: gameById(query.get("game") ?? chosenGame().id).id,
    board: query.get("board") ?? "established",
    date: query.get("date"),
    bots: query.get("bots"),
    followed: query.get("followed"),
  };
  if (view.followed) {
    await session.connection.opened();
    // Whoever is sent such a link without being a player here follows nobody.
    if (!session.player) view.followed = null;
  }
  const shown = h("div", "contents");
  let showing = new AbortController();
  until.addEventListener("abort", () => showing.abort());

  /** @param {{offset?: number, around?: string | null}} [place] */
  function show(place) {
    showing.abort();
    showing = new AbortController();
    const date = isDated(view) ? view.date : null;
    const who = { bots: !!view.bots, followed: view.followed ? true : undefined };
    const reading = session.read(
      { type: "get_leaderboard", ...view, ...place, ...who, date, limit: PAGE_SIZE },
      showing.signal,
    );
    fill(
      shown,
      liveAnswer(reading, (page) => standings(session, view, page)),
    );
    return reading;
  }
  await show({ offset: offsetOf(query), around: query.get("around") }).first();

  /** @type {(legend: string, key: keyof View, options: [string, Content][]) => Content} */
  const filter = (legend, key, options) =>
    choice(legend, options, view[key] ?? "", (value) => go(address(view, { [key]: value }), true));
  return h(
    "div",
    "column",
    h("h1", "", "Leaderboards"),
    h(
      "div",
      "filters",
      h("div", "", gamePicker(session, view)),
      filter("Players", "bots", [
        ["", "People"],
        ["1", "Bots"],
      ]),
      session.player &&
        filter("Among", "followed", [
          ["", "Everyone"],
          ["1", "Followed"],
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
      h("p", "muted", BOARDS.get(view.board)),
      isDated(view) && dayPicker(session, view, show, until),
      shown,
    ),
  );
}
